"""Mask the history's commands and cycles by today's rules."""

import sqlite3
from functools import partial
from typing import NamedTuple

from epl_run.store import database, history, remasking
from epl_run.store.remasking import Known

_SET_RUNS = "UPDATE runs SET command = ?, key = ? WHERE command = ? AND key = ?"
_SET_CYCLE = "UPDATE cycles SET facts = ? WHERE id = ?"


class _Update(NamedTuple):
    statement: str
    values: tuple[str, ...]
    shown: str


def masked_texts(known: Known) -> list[str]:
    """Return the pieces of JSON that scrubbing would change, as they would read."""
    return [update.shown for update in history.use(partial(_updates, known))]


def scrub(known: Known) -> None:
    def run_updates(connection: sqlite3.Connection) -> None:
        for update in _updates(known, connection):
            connection.execute(update.statement, database.storable_values(update.values))

    history.use(run_updates)


def _updates(known: Known, connection: sqlite3.Connection) -> list[_Update]:
    updates = []
    for command, key in connection.execute("SELECT DISTINCT command, key FROM runs").fetchall():
        new = remasking.run_columns(command, key, known)
        if new != (command, key):
            updates.append(_Update(_SET_RUNS, (*new, command, key), shown=f'{{"command": {new[0]}}}'))
    for cycle_id, facts in connection.execute("SELECT id, facts FROM cycles").fetchall():
        masked = remasking.json_file(facts, known)
        if masked != facts:
            updates.append(_Update(_SET_CYCLE, (masked, cycle_id), shown=masked))
    return updates
