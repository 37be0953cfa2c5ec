"""What a report may ask the history. Runs are counted where they lie, and never read as a whole."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

from epl_run.store import database, history, history_briefs, history_queries
from epl_run.store.history_briefs import Brief, Summarize
from epl_run.store.history_queries import CycleRow

T = TypeVar("T")
# With these words, `_ask` narrows a query of the runs to a period.
_IN_PERIOD = "at >= :since AND (:root IS NULL OR root = :root)"
_PASSES = f"FROM runs WHERE outcome = 'pass' AND {_IN_PERIOD}"

# From a moment, leap to the start of the earliest-ending run that leaves no gap before it, until there is none.
_SITTING_START = f"""
    WITH RECURSIVE reached(moment) AS (
        SELECT max(at) FROM runs INDEXED BY runs_by_start WHERE outcome != 'other' AND at < :before AND {_IN_PERIOD}
        UNION ALL
        SELECT (
            SELECT at FROM runs INDEXED BY runs_by_end
            WHERE outcome != 'other' AND at + seconds > moment - :gap AND at < moment AND {_IN_PERIOD}
            ORDER BY at + seconds LIMIT 1
        ) FROM reached WHERE moment NOT NULL
    ) SELECT min(moment) FROM reached
"""


class Period(NamedTuple):
    """The part of the history from a time on, of one project or of all."""

    root: str | None = None
    since: float = 0

    def holds(self, at: float, root: str) -> bool:
        return at >= self.since and (self.root is None or root == self.root)


class Pass(NamedTuple):
    number: int  # its row
    at: float
    root: str
    key: str


class Event(NamedTuple):
    """Something became of a suggestion. insights/showings.py has the kinds."""

    at: float
    root: str
    fix: str
    kind: str
    category: str


class Reader:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    @cached_property
    def briefs(self) -> list[Brief]:
        with history.access():
            return history_briefs.load(self._connection)

    def cycles(self, ids: Sequence[str]) -> list[CycleRow]:
        return self._cycles_where("id IN (SELECT value FROM json_each(?))", json.dumps(ids))

    def cycle_with_log_id(self, log_id: str) -> list[CycleRow]:
        return self._cycles_where("log_id = ?", database.storable(log_id))

    def severities_in_job(self, root: str, job: str) -> dict[str, str | None]:
        """Return the severity that each cycle of a job was given, by the cycle's id."""
        query = "SELECT id, json_extract(facts, '$.job', '$.corrections.severity', '$.severity') FROM cycles"
        severities = {}
        for cycle_id, facts in self._rows(f"{query} WHERE root = ?", (database.storable(root),)):
            its_job, by_hand, by_epl = json.loads(facts)
            if its_job == job:
                severities[cycle_id] = by_hand or by_epl
        return severities

    def events(self) -> list[Event]:
        return self._events("true")

    def events_of_fixes_that_had(self, kinds: Sequence[str]) -> list[Event]:
        fixes = f"SELECT fix FROM suggestions WHERE event IN ({database.placeholders(len(kinds))})"
        return self._events(f"fix IN ({fixes})", *kinds)

    def _events(self, where: str, *values: str) -> list[Event]:
        """Return them in the order that they were logged."""
        query = f"SELECT at, root, fix, event, category FROM suggestions WHERE {where} ORDER BY rowid"
        rows = self._rows(query, values)
        return list(map(partial(tuple.__new__, Event), rows))

    def roots(self) -> set[str]:
        """Return the projects in which something has passed or failed."""
        rows = self._rows("SELECT DISTINCT root FROM runs WHERE outcome = 'pass'")
        return {root for (root,) in rows} | {brief.root for brief in self.briefs}

    def count_passes(self, period: Period, before: float = float("inf")) -> int:
        ((count,),) = self._ask(f"SELECT count(*) {_PASSES} AND at < :before", period, before=before)
        return int(count)

    def time_of_last_pass(self, period: Period, before: float) -> float | None:
        rows = self._ask(f"SELECT at {_PASSES} AND at < :before ORDER BY at DESC LIMIT 1", period, before=before)
        return rows[0][0] if rows else None

    def latest_passes(self, period: Period, limit: int) -> list[Pass]:
        """Return them in the order of time."""
        query = f"SELECT rowid, at, root, key {_PASSES} ORDER BY at DESC, rowid DESC LIMIT :limit"
        return list(map(Pass._make, reversed(self._ask(query, period, limit=limit))))

    def closing_passes(self, period: Period) -> list[tuple[int, float, str]]:
        """Return the number and time of each pass that closed a cycle, with that cycle's id."""
        return self._ask(f"SELECT rowid, at, cycle {_PASSES} AND cycle NOT NULL", period)

    def next_pass(self, root: str, key: str, since: float) -> Pass | None:
        query = """
            SELECT rowid, at, root, key FROM runs WHERE outcome = 'pass' AND root = ? AND key = ? AND at >= ?
            ORDER BY at, rowid LIMIT 1
        """
        rows = self._rows(query, (root, key, since))
        return Pass._make(rows[0]) if rows else None

    def start_of_sitting(self, period: Period, before: float, gap: float) -> float | None:
        """Return when the sitting of the last run before a time began. Runs that neither passed nor failed are none."""
        ((start,),) = self._ask(_SITTING_START, period, before=before, gap=gap)
        return None if start is None else float(start)

    def _ask(self, query: str, period: Period, **values: float) -> list[Any]:
        root = period.root and database.storable(period.root)
        return self._rows(query, {"root": root, "since": period.since, **values})

    def _rows(self, query: str, values: Sequence[object] | dict[str, object] = ()) -> list[Any]:
        with history.access():
            return self._connection.execute(query, values).fetchall()

    def _cycles_where(self, where: str, value: str) -> list[CycleRow]:
        with history.access():
            return history_queries.cycles_where(self._connection, where, value)


def read(summarize: Summarize, report: Callable[[Reader], T]) -> T:
    """Call `report` on a history whose briefs are up to date. `summarize` makes those that are missing."""

    def with_briefs(connection: sqlite3.Connection) -> T:
        with history.access():
            prepared = _with_briefs(connection, summarize)
        with closing(prepared):
            return report(Reader(prepared))

    return history.use_at_length(with_briefs)


def _with_briefs(connection: sqlite3.Connection, summarize: Summarize) -> sqlite3.Connection:
    """If the history cannot be written, as on a full disk, return a copy of it in memory."""
    try:
        history_briefs.bring_up_to_date(connection, summarize)
    except sqlite3.OperationalError as error:
        connection.rollback()
        if database.is_corrupt(error):
            raise
        connection = _copy_of(connection)
        history_briefs.bring_up_to_date(connection, summarize)
    return connection


def _copy_of(connection: sqlite3.Connection) -> sqlite3.Connection:
    with connection:
        # `backup` would wait for ever for a lock, so take it first.
        connection.execute("BEGIN")
        connection.execute("SELECT count(*) FROM moved").fetchall()
        copy = sqlite3.connect(database.IN_MEMORY)
        connection.backup(copy)
    return copy
