"""Where HEAD has been, and what is in the stash.

Most repositories keep this in plain files, which are far quicker to read than git is to ask. Reftable ones do not.
"""

import os
from itertools import pairwise
from typing import NamedTuple

from epl_run.project import Project
from epl_run.system import files
from epl_run.system.git_command import ask


class Move(NamedTuple):
    """One entry of the reflog: HEAD went from the old commit to the new."""

    old: str
    new: str
    message: str  # "commit (amend): Subject", or "reset: moving to HEAD~"
    at: int = 0  # in seconds

    @property
    def action(self) -> str:
        action, _, _ = self.message.replace(":", " ").partition(" ")
        return action


def size(project: Project) -> int:
    """Return how long HEAD's reflog is, which marks a moment for `moves`: in bytes, or with reftable in entries."""
    if project.uses_reftable():
        return _count_entries(project, "HEAD")
    path = _path_of_heads_log(project)
    if not os.path.isfile(path):
        return 0
    return os.path.getsize(path)


def moves(project: Project, start: int, stop: int) -> list[Move]:
    """Return the moves between two sizes of the reflog, the oldest first."""
    if start >= stop:
        return []
    if project.uses_reftable():
        return _moves_by_git(project, start)[: stop - start]
    reflog = files.read(_path_of_heads_log(project)) or b""
    found = []
    for line in os.fsdecode(reflog[start:stop]).split("\n"):
        fields, _, message = line.partition("\t")
        match fields.split():
            case [old, new, *_author, seconds, _zone] if seconds.isdecimal():
                found.append(Move(old, new, message, int(seconds)))
    return found


def _moves_by_git(project: Project, start: int) -> list[Move]:
    """git does not print the commit that a move left, so that is taken from the entry before it."""
    count = size(project) - start
    entries = _entries(project, "HEAD", "--format=%H %gd %gs", "--date=unix", f"--max-count={count + 1}")
    if len(entries) == count:  # they go back to the first commit
        entries.insert(0, "")
    found = []
    for earlier, entry in pairwise(entries):
        old, _, _ = earlier.partition(" ")
        new, selector, message = entry.split(" ", 2)
        found.append(Move(old, new, message, _seconds_in(selector)))
    return found


def stash_count(project: Project) -> int:
    if project.uses_reftable():
        return _count_entries(project, "refs/stash")
    folder = project.common_git_folder()
    if folder is None:
        return 0
    stash_log = files.read(f"{folder}/logs/refs/stash") or b""
    return stash_log.count(b"\n")


def is_new_branch(project: Project, branch: str, since_ns: int) -> bool:
    """Return whether the branch was created since then. One with no reflog is taken to be old."""
    from epl_run.system.birth_time import birth_ns  # not at the top, as a failing run loads this module

    if born_ns := birth_ns(f"{project.common_git_folder()}/logs/refs/heads/{branch}"):
        return born_ns >= since_ns

    entries = _entries(project, f"refs/heads/{branch}", "--format=%gd", "--date=unix")
    if not entries:
        return False
    return _seconds_in(entries[0]) >= since_ns // 1_000_000_000


def _seconds_in(selector: str) -> int:
    """It reads "fix@{1767225600}"."""
    _, _, seconds = selector.removesuffix("}").rpartition("{")
    return int(seconds)


def _entries(project: Project, reference: str, *options: str) -> list[str]:
    """Return a line for each entry of a reflog, the oldest first."""
    output = ask(project.root, "log", "--walk-reflogs", "--no-show-signature", *options, reference, "--")
    *lines, _unended = os.fsdecode(output or b"").split("\n")
    return lines[::-1]


def _count_entries(project: Project, reference: str) -> int:
    return int(ask(project.root, "rev-list", "--walk-reflogs", "--count", reference, "--") or 0)


def _path_of_heads_log(project: Project) -> str:
    return f"{project.git_folder()}/logs/HEAD"
