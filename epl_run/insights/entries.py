"""The history, read into memory for a report."""

import os
from bisect import insort
from typing import NamedTuple, TypeVar

from epl_run.model import Json, PlacedCommand
from epl_run.project import short_key
from epl_run.store import history_queries
from epl_run.store.history_queries import CycleRow, Event, RunRow
from epl_run.toolchains.cautions import with_caution

# A sitting ends when nothing has run for this long.
SITTING_GAP_SECONDS = 30 * 60


class Entry:
    """One cycle: a command failed, and perhaps passed later.

    `facts` is what learning/ recorded about it, with the person's corrections in place of what epl worked out.
    Any fact may be missing: an open cycle has few, and a forgotten one has lost its text.
    """

    __slots__ = ("at", "cycle_id", "expected_seconds", "facts", "id", "root", "seen_before")

    def __init__(self, row: CycleRow) -> None:
        self.cycle_id = row.id
        self.id = row.log_id  # such as ERR-2026-1225-001
        self.at = row.at
        self.root = row.root
        self.facts: Json = row.facts
        if "proven_cause" in row.facts:
            self.facts = row.facts | {"root_cause": row.facts["proven_cause"]}
        if "corrections" in row.facts:
            self.facts = self.facts | row.facts["corrections"]
        # These two depend on earlier cycles, so they are filled in once all have been read.
        self.seen_before = False
        self.expected_seconds: float | None = None

    def text(self, name: str) -> str:
        """Return a fact that is text, or "" if it is missing."""
        return self.facts.get(name) or ""

    @property
    def placed_commands(self) -> list[PlacedCommand]:
        """The commands that mended the cycle. An entry of the first release has no folders for them."""
        folders = dict.fromkeys(self.facts.get("commands") or (), "") | self.facts.get("command_folders", {})
        return [PlacedCommand.from_stored(line, folder) for line, folder in folders.items()]

    @property
    def resolution(self) -> str:
        """How the cycle ended, with the folder and the warning of any command that this tells of."""
        text = self.text("resolution")
        is_own_words = self.facts.get("corrections", {}).get("resolution")
        if not text or is_own_words:
            return text
        return with_caution(text, self.placed_commands)

    @property
    def is_closed(self) -> bool:
        return "closed" in self.facts

    @property
    def was_discarded(self) -> bool:
        """Whether it was a slip, or was given up or dropped by hand, and so says nothing of its error."""
        return bool(self.facts.get("discarded"))

    @property
    def is_timed(self) -> bool:
        """Whether the time to the fix is known. After an idle gap, only the person can say what it was."""
        if "closed" not in self.facts or self.was_discarded:
            return False
        if self.facts.get("had_a_gap"):
            return "seconds_lost" in self.facts.get("corrections", ())
        return True

    @property
    def is_serious(self) -> bool:
        return self.facts.get("severity") in ("critical", "major")

    @property
    def has_message(self) -> bool:
        """Whether the error's text is there. `epl forget` removes it."""
        return "message" in self.facts

    @property
    def was_fixed(self) -> bool:
        return bool(self.facts.get("fixed"))

    @property
    def seconds_lost(self) -> float:
        return self.facts.get("seconds_lost") or 0

    @property
    def project_name(self) -> str:
        return os.path.basename(self.root)


class History(NamedTuple):
    """Each list is in the order of time."""

    runs: list[RunRow]
    entries: list[Entry]
    events: list[Event]

    def narrowed(self, root: str | None = None, since: float = 0) -> "History":
        """Return the part from `since` on, of one project or of all."""
        return History(
            runs=_narrowed(self.runs, root, since),
            entries=_narrowed(self.entries, root, since),
            events=_narrowed(self.events, root, since),
        )

    def sitting_starts(self) -> list[float]:
        starts = []
        busy_until = float("-inf")
        for run in self.runs:
            started = run.at
            if started - busy_until >= SITTING_GAP_SECONDS:
                starts.append(started)
            ended = started + run.seconds
            if ended > busy_until:  # much quicker than max()
                busy_until = ended
        return starts

    def start_of_last_sittings(self, count: int) -> float:
        """Return when the first of the last `count` sittings began, or 0 if nothing has run."""
        return min(self.sitting_starts()[-count:], default=0)


Record = TypeVar("Record", RunRow, Entry, Event)


def _narrowed(records: list[Record], root: str | None, since: float) -> list[Record]:
    recent = [record for record in records if record.at >= since]
    if root is None:
        return recent
    return [record for record in recent if record.root == root]


def load(*, with_runs: bool = True) -> History:
    rows = history_queries.everything(with_runs=with_runs)
    return History(rows.runs, _entries(rows.cycles), rows.events)


def with_fingerprint(fingerprint: str) -> list[Entry]:
    return _entries(history_queries.cycles_with_fingerprint(fingerprint))


def of_project(root: str) -> list[Entry]:
    return _entries(history_queries.cycles_of_project(root))


def _entries(rows: list[CycleRow]) -> list[Entry]:
    entries = [Entry(row) for row in rows]
    _fill_in_seen_before(entries)
    _fill_in_expected_seconds(entries)
    return entries


def _fill_in_seen_before(entries: list[Entry]) -> None:
    first_errors: set[str] = set()
    later_errors: set[str] = set()  # those that were not the first of their cycle, which are stored as short keys
    for entry in entries:
        fingerprint = entry.text("fingerprint")
        is_known = fingerprint in first_errors or short_key(fingerprint) in later_errors
        entry.seen_before = entry.facts.get("seen_before", is_known)
        first_errors.add(fingerprint)
        later_errors.update(entry.facts.get("errors", ()))


def _fill_in_expected_seconds(entries: list[Entry]) -> None:
    """A fix is expected to take the person's estimate, or else the median of that error's earlier fixes."""
    times_by_error: dict[str, list[float]] = {}
    for entry in entries:
        earlier_times = times_by_error.setdefault(entry.text("fingerprint"), [])
        entry.expected_seconds = entry.facts.get("estimate") or _median_of_sorted(earlier_times)
        if entry.is_timed:
            insort(earlier_times, entry.seconds_lost)


def _median_of_sorted(values: list[float]) -> float | None:
    """`statistics.median` would sort the values again for every cycle."""
    count = len(values)
    if count == 0:
        return None
    return (values[(count - 1) // 2] + values[count // 2]) / 2
