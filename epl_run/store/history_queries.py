"""What the rest of epl may ask the history. Reports ask through history_reports."""

import json
import sqlite3
from operator import attrgetter
from typing import NamedTuple

from epl_run.model import Json, Run
from epl_run.project import short_key
from epl_run.store import database, history, spool

# Rows are stored nearly in order, which Python's sort uses and SQLite's does not.
_BY_TIME = attrgetter("at", "position")


class CycleRow(NamedTuple):
    id: str
    log_id: str
    at: float
    root: str
    facts: Json
    position: int  # in the table


def cycles_with_fingerprint(fingerprint: str) -> list[CycleRow]:
    return history.use(lambda connection: cycles_where(connection, "fingerprint = ?", short_key(fingerprint)))


def cycles_with_later_error(fingerprint: str) -> list[CycleRow]:
    key = short_key(fingerprint)
    rows = history.use(lambda connection: cycles_where(connection, "instr(facts, ?)", key))
    return [row for row in rows if key in row.facts.get("errors", ())]


def latest_pass_before(time: float, root: str, key: str) -> float | None:
    query = "SELECT at FROM runs WHERE root = ? AND key = ? AND outcome = 'pass' AND at < ? ORDER BY rowid DESC LIMIT 1"
    rows = history.rows(query, root, key[: spool.MAX_KEY_LENGTH], time)
    return float(rows[0][0]) if rows else None


def cycles_of_project(root: str) -> list[CycleRow]:
    return history.use(lambda connection: cycles_where(connection, "root = ?", database.storable(root)))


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


def cycles_where(connection: sqlite3.Connection, where: str, *values: object) -> list[CycleRow]:
    """Return the cycles in the order of time. This takes SQL, so it is for store/ alone."""
    query = f"SELECT id, log_id, at, root, rowid, facts FROM cycles WHERE {where}"
    rows = connection.execute(query, values).fetchall()
    # One call for all rows is several times quicker than one for each.
    facts_texts = [text for *_, text in rows]
    all_facts = json.loads("[" + ",".join(facts_texts) + "]")
    cycles = []
    for (cycle_id, log_id, at, root, position, _), facts in zip(rows, all_facts, strict=True):
        cycles.append(CycleRow(cycle_id, log_id, at, root, facts, position))
    return sorted(cycles, key=_BY_TIME)
