"""The part of the history that a report is about."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeVar

from epl_run.insights.briefs import brief_of
from epl_run.insights.entries import Entry
from epl_run.insights.showings import CORRECTIONS, Showing, showings_in
from epl_run.store import history_reports
from epl_run.store.history_briefs import Brief
from epl_run.store.history_reports import Event, Period, Reader

T = TypeVar("T")
# A sitting ends when nothing has run for this long.
SITTING_GAP_SECONDS = 30 * 60
EVERYTHING = Period()


def read(report: Callable[[Reader], T]) -> T:
    """Call `report` with a reader, which works only until it returns."""
    return history_reports.read(brief_of, report)


class History:
    """Each list is in the order of time."""

    def __init__(self, reader: Reader, period: Period = EVERYTHING) -> None:
        self.reader = reader
        self.period = period
        self.all_cycles = reader.briefs  # also those outside the period

    @cached_property
    def cycles(self) -> list[Brief]:
        if self.period == EVERYTHING:
            return self.all_cycles
        return [cycle for cycle in self.all_cycles if self.period.holds(cycle.at, cycle.root)]

    @cached_property
    def showings(self) -> list[Showing]:
        """The fixes that were shown in the period, each with all that has become of it since."""
        return self._showings_in(self.reader.events())

    def corrected_showings(self) -> list[Showing]:
        """This is quicker than a search of `showings`."""
        showings = self._showings_in(self.reader.events_of_fixes_that_had(CORRECTIONS))
        return [showing for showing in showings if showing.was_corrected]

    def _showings_in(self, events: list[Event]) -> list[Showing]:
        return [showing for showing in showings_in(events) if self.period.holds(showing.at, showing.root)]

    @cached_property
    def seen_before(self) -> set[str]:
        """The ids of the cycles whose error had been met before, in any project."""
        ids = set()
        errors_met: set[str] = set()
        for cycle in self.all_cycles:
            if cycle.seen_before or (cycle.seen_before is None and cycle.error in errors_met):
                ids.add(cycle.id)
            errors_met.add(cycle.error)
            if cycle.later_errors:
                errors_met.update(cycle.later_errors.split())
        return ids

    def entries_of(self, cycles: Sequence[Brief]) -> list[Entry]:
        """Return the cycles with all of their facts, which are many times slower to read than their briefs."""
        return list(map(Entry, self.reader.cycles([cycle.id for cycle in cycles])))

    def latest_sitting(self) -> "History":
        since = max(self.period.since, self.start_of_last_sittings(1))
        return History(self.reader, self.period._replace(since=since))

    def start_of_last_sittings(self, count: int) -> float:
        """Return when the first of the last `count` sittings began, or 0 if nothing has run."""
        earliest = None
        for _ in range(count):
            before = float("inf") if earliest is None else earliest
            start = self.reader.start_of_sitting(self.period, before, SITTING_GAP_SECONDS)
            if start is None:
                break
            earliest = start
        return earliest or 0
