"""Ask git, only with commands that leave the repository as it is."""

import io
import os
from typing import NamedTuple

from epl_run.changes.ignore import folders_above
from epl_run.system.git_command import ask

# For more paths than this, the whole tree is listed instead, so that the command line stays short.
MAX_PATHS_AS_ARGUMENTS = 199
# A .gitignore can hold a pattern that stalls git too, and there is another way to find what is ignored.
IGNORED_TIMEOUT = 2

_STATUS = (
    "status",
    "--porcelain=v2",
    "--branch",
    "-z",
    "-uall",
    "--no-renames",
    "--no-ahead-behind",
    "--ignored=matching",
    "--ignore-submodules=all",
)
_LIST_IGNORED = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
# The kinds of record in git's status, and how many fields lie between the kind and the path.
_CHANGED, _UNMERGED, _UNTRACKED, _IGNORED = "1", "u", "?", "!"
_FIELDS_BEFORE_PATH = {_CHANGED: 7, _UNMERGED: 9}
_HEAD_RECORD = "# branch.oid "


class Status(NamedTuple):
    head: str | None  # None before the first commit
    modified: list[str]
    untracked: list[str]  # a nested repository is one name, ending in a slash
    ignored: list[str]


class Blob(NamedTuple):
    mode: int
    id: str
    size: int


def _records(output: bytes | None) -> list[str]:
    """Split the output of a command that was given -z, which ends each record with a NUL."""
    *records, _unended = os.fsdecode(output or b"").split("\0")
    return records


def status(root: str) -> Status | None:
    """Return None if git is missing, or does not take the folder for a repository."""
    output = ask(root, *_STATUS)
    if output is None:
        return None
    head = None
    modified, untracked, ignored = [], [], []
    for record in _records(output):
        kind, _, rest = record.partition(" ")
        if record.startswith(_HEAD_RECORD) and "(initial)" not in record:
            head = record.removeprefix(_HEAD_RECORD)
        elif kind in (_CHANGED, _UNMERGED):
            *_fields, path = rest.split(" ", _FIELDS_BEFORE_PATH[kind])
            modified.append(path)
        elif kind == _UNTRACKED:
            untracked.append(rest)
        elif kind == _IGNORED:
            ignored.append(rest)
    return Status(head, modified, untracked, ignored)


def ignored_paths(root: str) -> set[str] | None:
    """Return what git ignores, or None if it cannot say. A folder ends in a slash, and stands for all that it holds."""
    output = ask(root, *_LIST_IGNORED, timeout=IGNORED_TIMEOUT)
    if output is None:
        return None
    listed = _records(output)
    ignored = set(listed)
    # git also lists a folder that only happens to hold nothing but ignored files, and then lists those too.
    for path in listed:
        ignored.difference_update(folders_above(path))
    return ignored


def changed_between(root: str, old: str | None, new: str | None) -> list[str]:
    """Return the files that differ between two commits. None stands for the time before the first commit."""
    if old == new:
        return []
    if old and new:
        return _records(ask(root, "diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new))
    only_commit = old or new or ""
    return _records(ask(root, "ls-tree", "-r", "-z", "--name-only", only_commit))


def tracked_files(root: str) -> list[str]:
    return _records(ask(root, "ls-files", "-z"))


def heeds_modes(root: str) -> bool:
    return ask(root, "config", "--type=bool", "core.fileMode") != b"false\n"


def submodule_commits(root: str, commit: str, folders: list[str]) -> dict[str, str]:
    """Return the commit that each of these submodules should be at. A folder ends in a slash."""
    paths = [folder.removesuffix("/") for folder in folders]
    found = {}
    for record in _records(ask(root, "ls-tree", "-z", commit, "--", *paths)):
        fields, _, path = record.partition("\t")
        _mode, kind, commit_id = fields.split()
        if kind == "commit":
            found[f"{path}/"] = commit_id
    return found


def is_ancestor(root: str, old: str, new: str) -> bool:
    """A commit counts as its own ancestor."""
    return old == new or ask(root, "merge-base", "--is-ancestor", old, new) is not None


def limited_to(paths: list[str]) -> list[str]:
    """Return the arguments that keep a listing to these paths, or none if they are too many."""
    if len(paths) > MAX_PATHS_AS_ARGUMENTS:
        return []
    return ["--", *paths]


def blobs(root: str, commit: str, paths: list[str]) -> dict[str, Blob]:
    """Return the blob of each of these files that the commit holds."""
    wanted = set(paths)
    found = {}
    for record in _records(ask(root, "ls-tree", "-r", "-l", "-z", commit, *limited_to(paths))):
        fields, _, path = record.partition("\t")
        mode, kind, blob_id, size = fields.split()
        if kind == "blob" and path in wanted and size.isdigit():
            found[path] = Blob(int(mode, 8), blob_id, int(size))
    return found


def contents(root: str, blob_ids: list[str]) -> dict[str, bytes]:
    """Return the data of each of these blobs that git has."""
    if not blob_ids:
        return {}
    output = ask(root, "cat-file", "--batch", given="\n".join(blob_ids).encode())
    stream = io.BytesIO(output or b"")
    found = {}
    for header in stream:
        match header.decode().split():
            case [blob_id, _kind, size]:  # otherwise it is "ID missing", with no data
                found[blob_id] = stream.read(int(size))
                stream.readline()  # a newline follows the data
    return found


def filtered(root: str, paths: list[str]) -> set[str]:
    """Return the files that git stores in another form than the tree shows, as with LFS or another encoding."""
    if not paths:
        return set()
    given = b"".join(os.fsencode(path) + b"\0" for path in paths)
    records = iter(_records(ask(root, "check-attr", "-z", "--stdin", "filter", "working-tree-encoding", given=given)))
    found = set()
    for path, _attribute, value in zip(records, records, records, strict=False):  # three records an attribute
        if value not in ("unspecified", "unset"):
            found.add(path)
    return found
