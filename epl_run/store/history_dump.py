"""The history in a backup: for each table, its rows as lines of JSON."""

import json
import sqlite3
from typing import Any

from epl_run import redact
from epl_run.records.plain import Invalid
from epl_run.store import database, remasking
from epl_run.store.history_spool import add_to_cycle

_TABLES = ("runs", "cycles", "suggestions")
_CYCLE_COLUMNS = ("id", "log_id", "at", "root", "fingerprint", "facts")


def read(connection: sqlite3.Connection, known: remasking.Known) -> dict[str, list[str]]:
    tables = {}
    for table in _TABLES:
        rows = connection.execute(f"SELECT * FROM {table} ORDER BY rowid")
        tables[table] = [json.dumps(_masked(table, row, known)) for row in rows]
    return tables


def add(connection: sqlite3.Connection, tables: dict[str, list[str]]) -> None:
    """Add the rows that are not there yet."""
    for table in _TABLES:
        known_rows = {_identity(table, row) for row in connection.execute(f"SELECT * FROM {table}")}
        for line in tables.get(table, ()):
            row = _masked(table, tuple(json.loads(line)))
            if _identity(table, row) in known_rows:
                continue
            if table == "cycles":
                _add_cycle(connection, row)
            else:
                _insert(connection, table, row)


def rehearse(scratch: sqlite3.Connection, tables: dict[str, list[str]]) -> None:
    """Add the rows to a database that will be thrown away, and raise Invalid if one is damaged."""
    try:
        add(scratch, tables)
    except (ValueError, TypeError, KeyError, sqlite3.Error) as error:
        raise Invalid("history", f"a row is damaged ({error})") from None


def _identity(table: str, row: tuple[Any, ...]) -> tuple[Any, ...]:
    """Two copies of a run are one, though only one of them is masked."""
    if table != "runs":
        return row
    at, seconds, root, cwd, _command, _key, *outcome = row
    return (at, seconds, root, cwd, *outcome)


def _masked(table: str, row: tuple[Any, ...], known: remasking.Known = ()) -> tuple[Any, ...]:
    """An older epl knew fewer secrets."""
    if table == "runs":
        at, seconds, root, cwd, command, key, *outcome = row
        return (at, seconds, root, cwd, *remasking.run_columns(command, key, known), *outcome)
    if table == "cycles":
        *others, facts = row
        return (*others, remasking.json_file(facts, known))
    return row


def _add_cycle(connection: sqlite3.Connection, row: tuple[Any, ...]) -> None:
    """Add a cycle's row. Each machine numbers its own log, so another cycle may have its log id already."""
    cycle = dict(zip(_CYCLE_COLUMNS, row, strict=False))
    is_taken = connection.execute("SELECT 1 FROM cycles WHERE log_id = ?", (cycle.get("log_id"),)).fetchone()
    if is_taken:
        add_to_cycle(connection, cycle["id"], cycle["at"], cycle["root"], _facts_to_add(connection, cycle))
    else:
        _insert(connection, "cycles", row)


def _facts_to_add(connection: sqlite3.Connection, cycle: dict[str, Any]) -> dict[str, Any]:
    """A masked fact does not replace the one that it is a copy of."""
    facts: dict[str, Any] = json.loads(cycle["facts"])
    if not connection.execute("SELECT 1 FROM cycles WHERE id = ?", (cycle["id"],)).fetchone():
        return facts
    return {name: fact for name, fact in facts.items() if redact.MASK not in json.dumps(fact)}


def _insert(connection: sqlite3.Connection, table: str, row: tuple[Any, ...]) -> None:
    connection.execute(f"INSERT OR IGNORE INTO {table} VALUES ({database.placeholders(len(row))})", row)
