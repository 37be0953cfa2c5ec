"""What git's index says of the working files: how each was when git last looked at it."""

import os
import re
from contextlib import suppress
from typing import NamedTuple

from epl_run.project import Project
from epl_run.system import files
from epl_run.system.git_command import ask, limited_to

_SECOND_NS = 1_000_000_000
# git writes this version only when an entry has a flag such as skip-worktree.
_HEADER_WITH_FLAGS = b"DIRC\0\0\0\3"
# One file in the output of `git ls-files --stage --debug -z`. Stage 0 is a file with no conflict.
_ENTRY = (
    r"\d+ (?P<blob>\w+) 0\t(?P<path>[^\0]*)\0"
    r"\s*ctime: (?P<ctime>\d+:\d+)\s*mtime: (?P<mtime>\d+:\d+)\s*dev: \d+\s*ino: (?P<inode>\d+)"
    r"\s*uid: \d+\s*gid: \d+\s*size: (?P<size>\d+)"
)


class Indexed(NamedTuple):
    path: str
    blob_id: str
    changed_ns: int
    modified_ns: int
    inode: int
    size: int


def entries(root: str, paths: list[str]) -> list[Indexed]:
    output = ask(root, "ls-files", "--stage", "--debug", "-z", *limited_to(paths))
    wanted = set(paths)
    matches = re.finditer(_ENTRY, os.fsdecode(output or b""))
    return [_indexed(match) for match in matches if match["path"] in wanted]


def _indexed(match: re.Match[str]) -> Indexed:
    return Indexed(
        path=match["path"],
        blob_id=match["blob"],
        changed_ns=_nanoseconds(match["ctime"]),
        modified_ns=_nanoseconds(match["mtime"]),
        inode=int(match["inode"]),
        size=int(match["size"]),
    )


def _nanoseconds(time: str) -> int:
    seconds, _, nanoseconds = time.partition(":")
    return int(seconds) * _SECOND_NS + int(nanoseconds)


def just_written(repository: Project, paths: list[str]) -> list[str]:
    """Return those of the files that were written in the second before the index, and are still as it has them."""
    recent = {}
    with suppress(OSError):
        indexed_ns = os.stat(f"{repository.git_folder()}/index").st_mtime_ns
        for path in paths:
            status = os.lstat(repository.path(path))
            if 0 <= indexed_ns - status.st_mtime_ns < _SECOND_NS:
                recent[path] = (status.st_ctime_ns, status.st_mtime_ns, status.st_size)
    if not recent:
        return []
    indexed = entries(repository.root, list(recent))
    return [entry.path for entry in indexed if recent[entry.path] == (entry.changed_ns, entry.modified_ns, entry.size)]


def skipped_files(repository: Project) -> list[str]:
    """Return the files that were marked with --skip-worktree, whose changes `git status` does not show."""
    folder = repository.git_folder()
    has_flags = files.read(f"{folder}/index", len(_HEADER_WITH_FLAGS)) == _HEADER_WITH_FLAGS
    # A sparse checkout marks in the same way all that it leaves out.
    if not has_flags or os.path.exists(f"{folder}/info/sparse-checkout"):
        return []
    records = os.fsdecode(ask(repository.root, "ls-files", "-t", "-z") or b"").split("\0")
    return [record.removeprefix("S ") for record in records if record.startswith("S ")]
