"""The commits that may have done away with what an error lacks, the latest first. git only reads."""

import os
import time
from collections.abc import Iterator
from typing import NamedTuple

from epl_run.model import Error
from epl_run.project import Project
from epl_run.recall.precedents.wanted import Wanted
from epl_run.syntax import languages
from epl_run.system.git_command import ask

# Commits are searched in batches, so that a recent one is found at once and a slow search loses little.
FIRST_BATCH = 25
LARGEST_BATCH = 800
_LISTING = ("--stdin", "-r", "-z", "--name-only", "--no-renames", "--no-ext-diff", "--no-textconv")


class Candidate(NamedTuple):
    id: str
    paths: list[str]  # the files in which a line with the name changed


def candidates(project: Project, error: Error, wanted: Wanted, most: int, deadline: float) -> Iterator[Candidate]:
    limited_to: list[str] = []
    if wanted.kind == "call":
        from epl_run.recall.precedents import signatures

        limited_to = signatures.files_that_define_callee(project, error, wanted)
        if not limited_to:
            return
    # A changed parameter may be on a line of its own, without the function's name.
    pickaxe = [] if limited_to else _lines_with(wanted.name, error)
    commits = ("--no-merges", f"--max-count={most}", "HEAD", "--", *limited_to)
    listed = ask(project.root, "rev-list", *commits, timeout=_left(deadline)) or b""
    found = 0
    for batch in _batches(listed.split()):
        if time.monotonic() > deadline:
            return
        given = b"\n".join(batch) + b"\n"
        output = ask(project.root, "diff-tree", *_LISTING, *pickaxe, given=given, timeout=_left(deadline), globs=True)
        for candidate in _candidates_in(output or b"", set(batch)):
            if found and time.monotonic() > deadline:
                return
            found += 1
            yield candidate


def _lines_with(name: str, error: Error) -> list[str]:
    """Keeping to the error's language halves the time."""
    globs = [f"*.{extension}" for extension in languages.extensions_like(error.file)]
    return [f"-G(^|[^A-Za-z0-9_]){name}($|[^A-Za-z0-9_])", "--", *globs]


def _left(deadline: float) -> float:
    return max(deadline - time.monotonic(), 0)


def _batches(commits: list[bytes]) -> Iterator[list[bytes]]:
    start, size = 0, FIRST_BATCH
    while start < len(commits):
        yield commits[start : start + size]
        start += size
        size = min(2 * size, LARGEST_BATCH)


def _candidates_in(output: bytes, commits: set[bytes]) -> list[Candidate]:
    """git prints a commit's id, and then its files."""
    found = []
    for record in output.split(b"\0"):
        if record in commits:
            found.append(Candidate(record.decode(), []))
        elif record and found:
            found[-1].paths.append(os.fsdecode(record))
    return found
