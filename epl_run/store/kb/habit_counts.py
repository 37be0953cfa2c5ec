"""habits.json: the findings that are being counted, and when each entry's advice was last shown."""

from contextlib import AbstractContextManager
from typing import NamedTuple

from epl_run.store import documents
from epl_run.store.kb.antipattern import Example
from epl_run.system import files, places


class Pending(NamedTuple):
    """A habit that has been seen, but not often enough to have an entry."""

    times: int = 0
    files: tuple[str, ...] = ()  # opaque keys
    wording: str = ""  # what its messages have in common
    first_seen: str | None = None
    example: Example | None = None
    sources: tuple[str, ...] = ()  # the tools that have reported it


class HabitCounts(NamedTuple):
    pending: dict[str, Pending]  # by the key of the habit, with the most recently seen last
    reminded: dict[str, float]  # when the advice was shown, by the id of the entry


def locked() -> AbstractContextManager[None]:
    """Lock the counts and every project's open findings, which change together. Take it before the book's lock."""
    return files.locked(places.state("habits.lock"))


def load() -> HabitCounts:
    return documents.load(_path(), HabitCounts) or HabitCounts(pending={}, reminded={})


def save(counts: HabitCounts) -> None:
    documents.save(_path(), counts)


def forget_text() -> None:
    """Drop the wording and example of every pending habit. The numbers stay."""
    counts = load()
    if not counts.pending:
        return
    pending = {key: habit._replace(wording="", example=None) for key, habit in counts.pending.items()}
    save(counts._replace(pending=pending))


def _path() -> str:
    return places.state("habits.json")
