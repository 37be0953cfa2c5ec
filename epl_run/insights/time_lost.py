"""The time that a cycle cost, without what was spent in other projects, and the time that several cost together."""

import struct
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from epl_run.insights.entries import Entry
from epl_run.store.history_briefs import Brief, RunStart

Span = tuple[float, float]
_PACKED_SPAN = struct.Struct("<dd")


class TimeLost(NamedTuple):
    seconds: float
    periods: list[Span] | None  # None if it was all at once from the start, and empty if that is not known

    @property
    def packed_periods(self) -> bytes | None:
        """The periods as a brief holds them."""
        if self.periods is None:
            return None
        return b"".join(_PACKED_SPAN.pack(*period) for period in self.periods)


def time_lost(entry: Entry, runs: Sequence[RunStart]) -> TimeLost:
    """`runs` are those of all projects while the cycle was open."""
    lacks_its_periods = entry.facts.get("had_a_gap") and "periods" not in entry.facts  # an earlier release logged it
    if entry.is_corrected("seconds_lost") or lacks_its_periods:
        return TimeLost(entry.seconds_lost, [])
    logged = entry.facts.get("periods")
    away = _spans_elsewhere(entry, runs)
    if not away:
        return TimeLost(entry.seconds_lost, logged)
    periods = []
    for period in logged or [(entry.at, entry.at + entry.seconds_lost)]:
        periods += _without(period, away)
    return TimeLost(sum(stop - start for start, stop in periods), periods)


def _spans_elsewhere(entry: Entry, runs: Sequence[RunStart]) -> list[Span]:
    """Return the time from each run in another project to the next, where nothing was run or saved here between them.

    Only the start of a run shows where the person was: a build or a server goes on without them.
    """
    signs = [(run.at, run.root != entry.root) for run in runs]
    signs += [(saved, False) for saved in entry.facts.get("saves", ())]
    spans = []
    away_since = None
    for at, is_elsewhere in sorted(signs):
        if is_elsewhere and away_since is not None:
            spans.append((away_since, at))
        away_since = at if is_elsewhere else None
    return spans


def _without(period: Span, away: list[Span]) -> list[Span]:
    start, stop = period
    parts = []
    for left, came_back in away:
        if left >= stop:
            break
        if left > start:
            parts.append((start, left))
        start = max(start, came_back)
    if start < stop:
        parts.append((start, stop))
    return parts


def total_seconds_lost(cycles: Iterable[Brief]) -> float:
    """A time in which several of the cycles were open counts once."""
    total = 0.0
    periods = []
    for cycle in cycles:
        total += cycle.seconds_lost
        if cycle.periods is None:
            periods.append((cycle.at, cycle.at + cycle.seconds_lost))
        else:
            periods += _PACKED_SPAN.iter_unpack(cycle.periods)
    return total - _overlap(periods)


def _overlap(periods: list[Span]) -> float:
    overlap = 0.0
    counted_until = float("-inf")
    for start, stop in sorted(periods):
        if start < counted_until:
            overlap += min(stop, counted_until) - start
        if stop > counted_until:  # much quicker than max()
            counted_until = stop
    return overlap
