"""Each project's latest applies, with what it takes to undo them."""

from collections.abc import Sequence
from typing import NamedTuple

from epl_run.project import Project
from epl_run.store import documents
from epl_run.store.setbacks import Trial
from epl_run.system import clock, files, places

EXPIRY_SECONDS = 14 * clock.DAY
MAX_STEPS_KEPT = 10


class Written(NamedTuple):
    """Enough to restore one file, without a copy of the parts that did not change."""

    path: str
    before: str  # the file's digest, or nothing if there was no file
    after: str
    mode: int = 0  # as it was before
    head: int = 0  # how many bytes at the start did not change
    tail: int = 0  # and at the end
    middle: str = ""  # the bytes that were between those, in hex


class FixMade(NamedTuple):
    fix_id: str
    category: str
    trial: Trial | None = None


class Applied(NamedTuple):
    """One `epl apply`. With `--all`, a file is among `files` once for each round that wrote it."""

    fix_id: str
    category: str
    at: float
    files: tuple[Written, ...]
    folders: tuple[str, ...] = ()  # those that it made
    pid: int = 0  # names the half-written files that a kill may have left
    trial: Trial | None = None
    more_fixes: tuple[FixMade, ...] = ()

    @property
    def fixes(self) -> tuple[FixMade, ...]:
        return FixMade(self.fix_id, self.category, self.trial), *self.more_fixes

    @property
    def paths(self) -> list[str]:
        return list(dict.fromkeys(written.path for written in self.files))


class _Log(NamedTuple):
    steps: tuple[Applied, ...] = ()


def load(project: Project) -> list[Applied]:
    """Return the steps that can still be undone, the latest last."""
    log = documents.load(_path(project), _Log) or _Log()
    return [step for step in log.steps if clock.now() - step.at < EXPIRY_SECONDS]


def save(project: Project, steps: Sequence[Applied]) -> None:
    if not steps:
        remove(project)
        return
    latest = tuple(steps[-MAX_STEPS_KEPT:])
    documents.save(_path(project), _Log(latest), durable=True)


def remove(project: Project) -> None:
    files.remove(_path(project))


def _path(project: Project) -> str:
    return places.state("undo", f"{project.key}.json")
