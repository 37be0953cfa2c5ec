"""A cycle as an entry of the error log."""

from collections.abc import Sequence

from epl_run.insights.entries import MAJOR_SECONDS, Entry
from epl_run.insights.history import History
from epl_run.insights.remedies import Remedies, step_to_take_first
from epl_run.model import Json
from epl_run.problems import Problem
from epl_run.store.history_briefs import Brief
from epl_run.system import clock

SERIOUS = ("critical", "major")


def find(history: History, log_id: str) -> tuple[Entry, Json]:
    """Return the entry with this id, and its record."""
    for row in history.reader.cycle_with_log_id(log_id.upper()):
        cycles = [cycle for cycle in history.all_cycles if cycle.id == row.id]
        for record in records_of(history, cycles):
            return Entry(row), record
    raise Problem(f"there is no entry {log_id}; `epl log` shows those that exist")


def records_of(history: History, cycles: Sequence[Brief]) -> list[Json]:
    """Return the cycles as `epl log --json` prints them. The text and Markdown are made from these too."""
    remedies = Remedies(history)
    seconds_by_id = {cycle.id: cycle.seconds_lost for cycle in cycles}
    records = []
    for entry in history.entries_of(cycles):
        seen_before = entry.cycle_id in history.seen_before
        records.append(_record(entry, seconds_by_id[entry.cycle_id], remedies, seen_before=seen_before))
    return records


def _record(entry: Entry, seconds_lost: float, remedies: Remedies, *, seen_before: bool) -> Json:
    facts = entry.facts
    severity = _severity(entry, seconds_lost)
    return {
        "id": entry.id,
        "date": facts.get("date") or clock.stamp(entry.at),
        "command": facts.get("command"),
        "severity": severity,
        "taxonomy": facts.get("taxonomy"),
        "what_happened": facts.get("what_happened") or facts.get("message"),
        "root_cause": facts.get("root_cause"),
        "tried": facts.get("tried", []),
        "resolution": entry.resolution or None,
        "seconds_lost": seconds_lost if "seconds_lost" in facts else None,
        "prevention": _prevention(entry, severity, remedies),
        "seen_before": seen_before,
        "project": entry.project_name,
        "category": facts.get("category"),
        "needs_root_cause": severity in SERIOUS and not facts.get("root_cause"),
    }


def _severity(entry: Entry, seconds_lost: float) -> str | None:
    """A cycle is not major for time that turns out to have been spent in other projects."""
    severity: str | None = entry.facts.get("severity")
    if entry.is_corrected("severity") or seconds_lost > MAJOR_SECONDS:
        return severity
    return entry.text("severity_by_rework") or severity


def _prevention(entry: Entry, severity: str | None, remedies: Remedies) -> str | None:
    """Return how to avoid the error next time, in the person's own words if they gave any."""
    if own_words := entry.text("prevention"):
        return own_words
    if step := step_to_take_first(entry):
        return step
    if severity in SERIOUS and entry.was_fixed:
        return remedies.for_entry(entry)
    return None
