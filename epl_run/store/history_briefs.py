"""A brief of each cycle, and indexes of the runs, so that a report need not read the whole history.

They hold nothing of their own. The first report makes them, so no run waits for that and the format stays as it is.
Triggers drop a brief once its cycle changes, is forgotten or gets another run, whichever epl does that.
"""

import sqlite3
from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from epl_run.store import database, history_queries
from epl_run.store.history_queries import CycleRow

Ending = Literal["open", "discarded", "flaky", "fixed", "other"]


class Brief(NamedTuple):
    """What reports count and group a cycle by. When a field or its meaning changes, give the table a new number."""

    id: str
    at: float
    root: str
    error: str  # a short key of its first error's fingerprint
    later_errors: str | None  # those of its other errors, with spaces between
    seen_before: bool | None  # only if the person has said so
    has_message: bool
    category: str
    key: str
    framework: str | None
    file: str | None
    ending: Ending
    saved_at: float | None  # when `epl save` closed it
    revisions: int
    seconds_lost: float
    periods: bytes | None  # when that time was lost, unless it was all at once from the start
    is_timed: bool
    estimate: float | None
    had_a_fix_shown: bool | None  # None if that was not recorded


class RunStart(NamedTuple):
    at: float
    root: str


# It is given a cycle, and the runs of all projects that started between its failure and its end.
Summarize = Callable[[CycleRow, list[RunStart]], Brief]

_TABLE = "briefs_1"
_COLUMNS = ", ".join(Brief._fields)
# An index has the columns of its WHERE too, or SQLite would look up each row.
_SCHEMA = f"""
    CREATE INDEX IF NOT EXISTS runs_by_start ON runs (at, outcome, root);
    CREATE INDEX IF NOT EXISTS runs_by_end ON runs (at + seconds, at, seconds, root, outcome) WHERE outcome != 'other';
    CREATE INDEX IF NOT EXISTS passes_by_command ON runs (root, key, at, outcome) WHERE outcome = 'pass';
    CREATE INDEX IF NOT EXISTS closing_passes ON runs (at, root, cycle, outcome)
        WHERE outcome = 'pass' AND cycle NOT NULL;

    CREATE TABLE IF NOT EXISTS {_TABLE} ({_COLUMNS}, closed REAL, position INTEGER,
        PRIMARY KEY (at, position, id)) WITHOUT ROWID;
    CREATE UNIQUE INDEX IF NOT EXISTS {_TABLE}_by_id ON {_TABLE} (id);
    CREATE INDEX IF NOT EXISTS {_TABLE}_by_end ON {_TABLE} (closed);
    CREATE TRIGGER IF NOT EXISTS {_TABLE}_on_change AFTER UPDATE ON cycles
        BEGIN DELETE FROM {_TABLE} WHERE id = +old.id; END;
    CREATE TRIGGER IF NOT EXISTS {_TABLE}_on_delete AFTER DELETE ON cycles
        BEGIN DELETE FROM {_TABLE} WHERE id = +old.id; END;
    CREATE TRIGGER IF NOT EXISTS {_TABLE}_on_run AFTER INSERT ON runs
        BEGIN DELETE FROM {_TABLE} WHERE closed >= new.at; END;
"""
# This reads only the two indexes of ids.
_WITHOUT_A_BRIEF = f"id IN (SELECT id FROM cycles EXCEPT SELECT id FROM {_TABLE})"


def bring_up_to_date(connection: sqlite3.Connection, summarize: Summarize) -> None:
    connection.executescript(f"BEGIN; {_SCHEMA} COMMIT")
    counts = f"SELECT (SELECT count(*) FROM cycles) = (SELECT count(*) FROM {_TABLE})"
    (is_complete,) = connection.execute(counts).fetchone()
    if is_complete:
        return
    insert = f"INSERT INTO {_TABLE} VALUES ({database.placeholders(len(Brief._fields) + 2)})"
    with connection:
        connection.execute("BEGIN IMMEDIATE")  # so that no cycle changes between its reading and its brief
        for cycle in history_queries.cycles_where(connection, _WITHOUT_A_BRIEF):
            closed = cycle.facts.get("closed")
            brief = summarize(cycle, _runs_between(connection, cycle.at, closed))
            connection.execute(insert, database.storable_values((*brief, closed, cycle.position)))


def _runs_between(connection: sqlite3.Connection, start: float, stop: float | None) -> list[RunStart]:
    if stop is None:
        return []
    rows = connection.execute("SELECT at, root FROM runs WHERE at BETWEEN ? AND ?", (start, stop))
    return list(map(RunStart._make, rows))


def load(connection: sqlite3.Connection) -> list[Brief]:
    """Return them in the order of time, and those of one moment in the order that they were logged."""
    query = f"SELECT {_COLUMNS} FROM {_TABLE} ORDER BY at, position"
    as_brief = partial(tuple.__new__, Brief)  # twice as quick as `_make`
    return list(map(as_brief, connection.execute(query)))
