"""What the rest of epl may ask the history."""

import json
import sqlite3
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from epl_run.model import Json, Run
from epl_run.project import short_key
from epl_run.store import database, history

# Rows are stored nearly in order, which Python's sort uses and SQLite's does not.
_BY_TIME = attrgetter("at")


class RunRow(NamedTuple):
    at: float
    seconds: float
    root: str
    key: str
    passed: bool
    cycle: str | None


class CycleRow(NamedTuple):
    id: str
    log_id: str
    at: float
    root: str
    facts: Json


class Event(NamedTuple):
    """A suggestion was shown, rejected or undone."""

    at: float
    root: str
    fix: str
    kind: str
    category: str


class Rows(NamedTuple):
    runs: list[RunRow]
    cycles: list[CycleRow]
    events: list[Event]


def everything(*, with_runs: bool) -> Rows:
    """Return each table in the order of time. Runs that neither passed nor failed are left out."""

    def read(connection: sqlite3.Connection) -> Rows:
        runs = _runs(connection) if with_runs else []
        return Rows(runs, _cycles(connection, where="true"), _events(connection))

    return history.use(read)


def cycles_with_fingerprint(fingerprint: str) -> list[CycleRow]:
    return history.use(lambda connection: _cycles(connection, "fingerprint = ?", short_key(fingerprint)))


def cycles_of_project(root: str) -> list[CycleRow]:
    return history.use(lambda connection: _cycles(connection, "root = ?", database.storable(root)))


def latest_run(root: str) -> Run | None:
    """Return the project's latest run, without its errors, which the history does not hold."""
    return _latest_run("root = ?", root)


def latest_run_anywhere() -> Run | None:
    return _latest_run("true")


def count_runs() -> int:
    ((count,),) = history.rows("SELECT count(*) FROM runs")
    return int(count)


def _latest_run(where: str, *values: object) -> Run | None:
    query = f"SELECT command, cwd, at, seconds, exit FROM runs WHERE {where} ORDER BY rowid DESC LIMIT 1"
    rows = history.rows(query, *values)
    if not rows:
        return None
    command, cwd, at, seconds, exit_code = rows[0]
    return Run(tuple(json.loads(command)), cwd, at, seconds, exit_code)


def _runs(connection: sqlite3.Connection) -> list[RunRow]:
    query = "SELECT at, seconds, root, key, outcome = 'pass', cycle FROM runs WHERE outcome != 'other'"
    as_run = partial(tuple.__new__, RunRow)  # twice as quick as `_make`
    return sorted(map(as_run, connection.execute(query)), key=_BY_TIME)


def _cycles(connection: sqlite3.Connection, where: str, *values: object) -> list[CycleRow]:
    rows = connection.execute(f"SELECT id, log_id, at, root, facts FROM cycles WHERE {where}", values).fetchall()
    # One call for all rows is several times quicker than one for each.
    facts_texts = [text for *_, text in rows]
    all_facts = json.loads("[" + ",".join(facts_texts) + "]")
    cycles = []
    for (cycle_id, log_id, at, root, _), facts in zip(rows, all_facts, strict=True):
        cycles.append(CycleRow(cycle_id, log_id, at, root, facts))
    return sorted(cycles, key=_BY_TIME)


def _events(connection: sqlite3.Connection) -> list[Event]:
    rows = connection.execute("SELECT at, root, fix, event, category FROM suggestions ORDER BY at")
    return list(map(Event._make, rows))
