"""Take the text of forgotten patterns and fixes out of the history. The figures stay."""

import json
import sqlite3
from collections.abc import Mapping, Sequence

from epl_run.model import Fix, Json
from epl_run.store import history
from epl_run.toolchains.lines import words_of

# What the cycle of a forgotten pattern may keep: figures, and no text.
_HARMLESS_FACTS = (
    "closed",
    "category",
    "revisions",
    "seconds_lost",
    "estimate",
    "patterns",
    "severity",
    "saved",
    "discarded",
    "had_a_gap",
    "periods",
    "saves",
    "severity_by_rework",
)
# What the cycle of a forgotten fix loses.
_FACTS_OF_THE_FIX = (
    "resolution",
    "resolution_as_made",
    "tried",
    "commands",
    "command_folders",
    "removed",
    "root_cause",
    "proven_cause",
    "cause_in_fix",
)
_BLANK_RUNS = "UPDATE runs SET command = '[]', key = ''"


def forget(uid_by_name: Mapping[str, str], fixes: Sequence[Fix]) -> None:
    """Scrub the history. `uid_by_name` leads from a fingerprint, a cycle's id or any uid to a forgotten pattern."""

    def scrub(connection: sqlite3.Connection) -> None:
        _scrub_cycles(connection, uid_by_name, fixes)
        _blank_runs_of_fixes(connection, fixes)

    history.use(scrub)


def _scrub_cycles(connection: sqlite3.Connection, uid_by_name: Mapping[str, str], fixes: Sequence[Fix]) -> None:
    summaries = {fix.summary for fix in fixes if fix.source != "imported"}
    for cycle_id, facts_text in connection.execute("SELECT id, facts FROM cycles").fetchall():
        facts = json.loads(facts_text)
        resolution = facts.get("resolution", "")
        if uid := _forgotten_pattern_of(cycle_id, facts, uid_by_name):
            _keep_only_figures(connection, cycle_id, facts, uid)
        elif any(summary in resolution for summary in summaries):
            kept = {key: value for key, value in facts.items() if key not in _FACTS_OF_THE_FIX}
            _set_facts(connection, cycle_id, kept)


def _forgotten_pattern_of(cycle_id: str, facts: Json, uid_by_name: Mapping[str, str]) -> str | None:
    names = (cycle_id, facts.get("fingerprint", ""), *facts.get("patterns", ()))
    for name in names:
        if uid := uid_by_name.get(name):
            return uid
    return None


def _keep_only_figures(connection: sqlite3.Connection, cycle_id: str, facts: Json, pattern_uid: str) -> None:
    kept = {key: value for key, value in facts.items() if key in _HARMLESS_FACTS}
    _set_facts(connection, cycle_id, kept | {"fingerprint": pattern_uid})
    connection.execute(f"{_BLANK_RUNS} WHERE cycle = ?", (cycle_id,))


def _set_facts(connection: sqlite3.Connection, cycle_id: str, facts: Json) -> None:
    connection.execute("UPDATE cycles SET facts = ? WHERE id = ?", (json.dumps(facts), cycle_id))


def _blank_runs_of_fixes(connection: sqlite3.Connection, fixes: Sequence[Fix]) -> None:
    """Blank the runs of the commands that these fixes consist of."""
    stored_commands = []
    for fix in fixes:
        stored_commands += [json.dumps(words_of(line)) for line in fix.commands]
    query = f"{_BLANK_RUNS} WHERE command IN (SELECT value FROM json_each(?))"
    connection.execute(query, (json.dumps(stored_commands),))
