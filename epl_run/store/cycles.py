"""Open cycles: a folder each, holding its attempts and their snapshots.

Two terminals may run one command at once, so whoever reads a cycle in order to change or close it holds `locked`.
"""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import NamedTuple

from epl_run import redact
from epl_run.model import Run
from epl_run.problems import Problem
from epl_run.project import Project
from epl_run.store import cycle_names, documents
from epl_run.system import clock, files, places

EXPIRY_SECONDS = 14 * clock.DAY
# A commit or a push on another day is of other work.
GIT_EXPIRY_SECONDS = 8 * 60 * 60
# A folder with no record may be one that another run is still filling.
UNFINISHED_SECONDS = 600


class Attempt(NamedTuple):
    run: Run
    snapshot: str


class Offer(NamedTuple):
    """A fix that was shown or applied, in the form that it took here."""

    fix_id: str
    edits: tuple[str, ...]  # a digest of each changed line, and of each command


class Cycle(NamedTuple):
    """The failed runs of a command that has not passed since."""

    id: str
    name: str  # of its folder
    root: str
    attempts: tuple[Attempt, ...]
    branch: str | None = None
    dropped_attempts: int = 0
    counted: tuple[str, ...] = ()  # errors whose pattern has been counted
    settled: tuple[str, ...] = ()  # errors whose fix has been stored already
    taught: tuple[str, ...] = ()  # a digest of each edit of those fixes
    patterns: tuple[str, ...] = ()  # the uids of the patterns that it has taught while open
    shown: tuple[str, ...] = ()  # fixes that have been shown as fixes
    offers: tuple[Offer, ...] = ()
    credited: tuple[str, ...] = ()  # the uids of the fixes that have been counted as having worked
    stashes_when_put_away: int = 0  # how many entries the stash had when the command passed with this work in it

    @property
    def project(self) -> Project:
        return Project(self.root)

    @property
    def folder(self) -> str:
        return f"{self.project.cycles_folder}/{self.name}"

    @property
    def first(self) -> Run:
        return self.attempts[0].run

    @property
    def latest(self) -> Run:
        return self.attempts[-1].run

    def with_offer(self, fix_id: str, edits: tuple[str, ...]) -> "Cycle":
        offer = Offer(fix_id, edits)
        if not edits or offer in self.offers:
            return self
        return self._replace(offers=(*self.offers, offer))


def locked(project: Project) -> AbstractContextManager[None]:
    return _locked(project.key)


def _locked(project_key: str) -> AbstractContextManager[None]:
    # The lock lies outside the cycles' folder, which goes with the last cycle.
    return files.locked(places.state("cycle-locks", project_key))


def change(cycle: Cycle, changed: Callable[[Cycle], Cycle]) -> None:
    """Change the cycle as it is now, unless it has been closed meanwhile. This takes the lock."""
    with locked(cycle.project):
        if current := reloaded(cycle):
            save(changed(current))


def reloaded(cycle: Cycle) -> Cycle | None:
    return _load(cycle.folder)


def save(cycle: Cycle) -> None:
    documents.save(record_path(cycle.folder), cycle)

    # The shell hooks read `root` to tell, without starting a process, whether a cycle is open here.
    project_folder = cycle.project.cycles_folder
    if not os.path.exists(f"{project_folder}/root"):
        files.write(f"{project_folder}/typed", b"")  # private, for bash to pass a line through
        files.write(f"{project_folder}/root", os.fsencode(cycle.root) + b"\n")


def of_project(project: Project) -> list[Cycle]:
    return _open_cycles_in(project.cycles_folder)


def of_failure(project: Project, failed: Run) -> Cycle | None:
    """Return the open cycle that this run is an attempt of."""
    for cycle in of_project(project):
        if any(attempt.run.started == failed.started for attempt in cycle.attempts):
            return cycle
    return None


def everywhere() -> list[Cycle]:
    top = places.state("cycles")
    found = []
    for project_key in files.names_in(top):
        found += _open_cycles_in(f"{top}/{project_key}")
    return found


def close(cycle: Cycle) -> None:
    _remove_cycle(cycle.folder)


def remove_unfinished() -> None:
    """Remove the copies of source that runs made, but were killed before they could record their cycle."""
    for project_key in files.names_in(places.state("cycles")):
        for folder in _cycle_folders(places.state("cycles", project_key)):
            if not os.path.exists(record_path(folder)):
                _remove_unless_being_filled(folder, project_key)


def _remove_unless_being_filled(folder: str, project_key: str) -> None:
    # A run holds the lock until it has written the record. If it takes too long, it is at least alive.
    with suppress(Problem), _locked(project_key):
        if not os.path.exists(record_path(folder)):
            _remove_cycle(folder)


def record_path(folder: str) -> str:
    return f"{folder}/cycle.json"


def _load(folder: str) -> Cycle | None:
    cycle = documents.load(record_path(folder), Cycle)
    return cycle and cycle._replace(attempts=tuple(map(_masked_as_today, cycle.attempts)))


def _masked_as_today(attempt: Attempt) -> Attempt:
    """An older epl may have left a secret in the command, which would then never equal that of a pass."""
    run = attempt.run
    return attempt._replace(run=run._replace(command=redact.mask_words(run.command)))


def _open_cycles_in(project_folder: str) -> list[Cycle]:
    """Return the open cycles, the oldest first. The others are removed on the way."""
    found = []
    for folder in _cycle_folders(project_folder):
        cycle = _load(folder)
        if cycle and _is_open(cycle):
            found.append(cycle)
            continue
        with suppress(OSError):
            may_be_unfinished = cycle is None and _seconds_untouched(folder) <= UNFINISHED_SECONDS
            if not may_be_unfinished:
                _remove_cycle(folder)
    return sorted(found, key=lambda cycle: cycle.first.started)


def _is_open(cycle: Cycle) -> bool:
    if not cycle.attempts:
        return False
    lifetime = GIT_EXPIRY_SECONDS if cycle_names.is_of(cycle.name, "git") else EXPIRY_SECONDS
    is_recent = clock.now() - cycle.latest.started < lifetime
    return is_recent and os.path.isdir(cycle.root)


def _seconds_untouched(folder: str) -> float:
    return clock.file_time_ns() / 1e9 - os.path.getmtime(folder)


def _cycle_folders(project_folder: str) -> list[str]:
    paths = [f"{project_folder}/{name}" for name in files.names_in(project_folder)]
    return [path for path in paths if os.path.isdir(path)]


def _remove_cycle(folder: str) -> None:
    files.remove(record_path(folder))
    _remove_flat_folder(folder)

    # The project's folder goes with its last cycle, which is the monitor's cue to exit.
    project_folder = os.path.dirname(folder)
    if not _cycle_folders(project_folder):
        _remove_flat_folder(project_folder)
        with suppress(OSError):
            files.remove_empty_folder(os.path.dirname(project_folder))


def _remove_flat_folder(folder: str) -> None:
    """Remove a folder of plain files. It stays if there is a folder in it, such as another run's new cycle."""
    with suppress(OSError):
        for name in files.names_in(folder):
            files.remove(f"{folder}/{name}")
        files.remove_empty_folder(folder)
