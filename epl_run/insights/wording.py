"""Phrases that several reports share."""

from collections.abc import Sequence

from epl_run.insights.history import History
from epl_run.insights.time_lost import total_seconds_lost
from epl_run.store.history_briefs import Brief
from epl_run.store.kb.antipattern import Antipattern

MAX_CYCLES_NAMED = 4


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h"


def times(count: int) -> str:
    if count == 1:
        return "once"
    return f"{count} times"


def command_of_key(key: str) -> str:
    """Return the key under which the history holds a command, such as `npm:test`, as it would be typed."""
    return key.replace(":", " ", 1)


def cycles_evidence(history: History, cycles: Sequence[Brief]) -> str:
    """Return text such as "2 cycles, 5 min lost: ERR-2026-1225-001, ERR-2026-1225-004"."""
    lost = duration(total_seconds_lost(cycles))
    latest_ids = ", ".join(entry.id for entry in history.entries_of(cycles[-MAX_CYCLES_NAMED:]))
    noun = "cycle" if len(cycles) == 1 else "cycles"
    evidence = f"{len(cycles)} {noun}, {lost} lost: {latest_ids}"
    if len(cycles) > MAX_CYCLES_NAMED:
        evidence += f" and {len(cycles) - MAX_CYCLES_NAMED} earlier"
    return evidence


def antipattern_evidence(antipattern: Antipattern) -> str:
    sources = ", ".join(antipattern.sources)
    return f"{antipattern.id}, seen {antipattern.occurrence_count} times by {sources}"
