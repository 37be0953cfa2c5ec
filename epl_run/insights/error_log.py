"""A cycle as an entry of the error log."""

from collections.abc import Iterable

from epl_run.insights.entries import Entry
from epl_run.model import Json
from epl_run.problems import Problem
from epl_run.system import clock
from epl_run.toolchains.cautions import with_caution


def find(entries: Iterable[Entry], log_id: str) -> Entry:
    wanted = log_id.upper()
    for entry in entries:
        if entry.id == wanted:
            return entry
    raise Problem(f"there is no entry {log_id}; `epl log` shows those that exist")


def as_record(entry: Entry) -> Json:
    """Return the entry as `epl log --json` prints it. The text and Markdown are made from this too."""
    facts = entry.facts
    return {
        "id": entry.id,
        "date": facts.get("date") or clock.stamp(entry.at),
        "command": facts.get("command"),
        "severity": facts.get("severity"),
        "taxonomy": facts.get("taxonomy"),
        "what_happened": facts.get("what_happened") or facts.get("message"),
        "root_cause": facts.get("root_cause"),
        "tried": facts.get("tried", []),
        "resolution": entry.resolution or None,
        "seconds_lost": facts.get("seconds_lost"),
        "prevention": prevention(entry),
        "seen_before": entry.seen_before,
        "project": entry.project_name,
        "category": facts.get("category"),
        "needs_root_cause": entry.is_serious and not facts.get("root_cause"),
    }


def prevention(entry: Entry) -> str | None:
    """Return how to avoid the error next time, in the person's own words if they gave any."""
    facts = entry.facts
    if own_words := facts.get("prevention"):
        return str(own_words)
    if mending_commands := facts.get("commands"):
        advice = f"Run `{'; '.join(mending_commands)}` before `{facts.get('command')}`"
        return with_caution(advice, [command for command in entry.placed_commands if command.line in mending_commands])
    if entry.is_serious and entry.has_message:
        cause = facts.get("root_cause") or facts["message"]
        return f"Check for: {cause}"
    return None
