"""The last pass of each command in a project: a record each, and the snapshots that they share.

Whoever changes a project's folder of them holds `locked`.
"""

import os
from contextlib import AbstractContextManager, suppress
from typing import NamedTuple

from epl_run.model import Setup
from epl_run.project import Project, short_key
from epl_run.store import documents, pass_notes
from epl_run.system import clock, files, places

EXPIRY_SECONDS = 30 * clock.DAY
_ENDING = ".pass"


class LastPass(NamedTuple):
    root: str
    command: tuple[str, ...]
    key: str
    cwd: str
    at: float
    started_ns: int  # both by the clock that stamps files
    ended_ns: int
    reflog_size: int
    variables: dict[str, int]  # a short digest of each value, by name
    # The background fills these in.
    snapshot: str = ""
    setup: Setup | None = None

    @property
    def name(self) -> str:
        """The same for every pass that takes this one's place."""
        return short_key(f"{self.cwd}\n{self.key}")

    @property
    def has_expired(self) -> bool:
        return clock.now() - self.at > EXPIRY_SECONDS


def locked(project: Project) -> AbstractContextManager[None]:
    return files.locked(pass_notes.lock_of(project))


def save(passed: LastPass) -> None:
    documents.save(_path(passed), passed)


def remove(passed: LastPass) -> None:
    files.remove(_path(passed))


def of_project(project: Project) -> list[LastPass]:
    """Return those that have their snapshot, the oldest first."""
    return _load_all(pass_notes.folder_of(project), _ENDING)


def only_noted(project: Project) -> list[LastPass]:
    """Return those that the background has yet to copy, the oldest first."""
    return _load_all(pass_notes.folder_of(project), pass_notes.ENDING)


def projects() -> list[Project]:
    """Return those that have a pass, or a note of one."""
    roots: set[str] = set()
    for key in files.names_in(places.state("passes")):
        passes = _load_all(places.state("passes", key), (_ENDING, pass_notes.ENDING))
        roots.update(passed.root for passed in passes)
    return [Project(root) for root in sorted(roots)]


def bytes_held(project: Project) -> int:
    folder = pass_notes.folder_of(project)
    total = 0
    for name in files.names_in(folder):
        with suppress(OSError):
            total += os.path.getsize(f"{folder}/{name}")
    return total


def forget(project: Project) -> None:
    """Remove all of a project's passes, with their copies. This takes the lock."""
    folder = pass_notes.folder_of(project)
    if not os.path.isdir(folder):
        return
    with locked(project):
        for name in files.names_in(folder):
            files.remove(f"{folder}/{name}")
        with suppress(OSError):  # another pass has just left a note
            files.remove_empty_folder(folder)


def forget_all() -> None:
    for project in projects():
        forget(project)


def _path(passed: LastPass) -> str:
    return f"{pass_notes.folder_of(Project(passed.root))}/{passed.name}{_ENDING}"


def _load_all(folder: str, endings: str | tuple[str, ...]) -> list[LastPass]:
    names = [name for name in files.names_in(folder) if name.endswith(endings)]
    loaded = [documents.load(f"{folder}/{name}", LastPass) for name in names]
    return sorted(filter(None, loaded), key=lambda passed: passed.ended_ns)
