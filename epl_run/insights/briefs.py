"""Sum a cycle up in what reports count and group it by."""

from epl_run.insights.entries import Entry
from epl_run.insights.time_lost import time_lost
from epl_run.project import short_key
from epl_run.store.history_briefs import Brief, Ending, RunStart
from epl_run.store.history_queries import CycleRow


def brief_of(row: CycleRow, runs: list[RunStart]) -> Brief:
    entry = Entry(row)
    facts = entry.facts
    lost = time_lost(entry, runs)
    return Brief(
        id=row.id,
        at=row.at,
        root=row.root,
        error=short_key(entry.text("fingerprint")),
        later_errors=" ".join(facts.get("errors") or ()) or None,
        seen_before=facts.get("seen_before"),
        has_message=entry.has_message,
        category=entry.text("category"),
        key=entry.text("key"),
        framework=facts.get("framework"),
        file=facts.get("file"),
        ending=_ending(entry),
        saved_at=facts["closed"] if facts.get("saved") else None,
        revisions=facts.get("revisions", 0),
        seconds_lost=lost.seconds,
        periods=lost.packed_periods,
        is_timed=entry.is_timed,
        estimate=facts.get("estimate"),
        had_a_fix_shown=facts.get("fix_shown"),
    )


def _ending(entry: Entry) -> Ending:
    if not entry.is_closed:
        return "open"
    if entry.was_discarded:
        return "discarded"
    if entry.was_fixed:
        return "fixed"
    if entry.facts.get("flaky"):
        return "flaky"
    return "other"
