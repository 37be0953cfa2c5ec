"""Move the spool's lines into the history's tables.

Each line arrives once, though this process is killed or a run is still appending. For that, the spool is first
renamed to a batch, and the table `moved` holds how many bytes of that batch have been stored.
"""

import json
import os
import sqlite3
import time
from collections.abc import Mapping
from contextlib import suppress

from epl_run.model import Json
from epl_run.project import short_key
from epl_run.store import database, spool
from epl_run.system import files


def move_in(connection: sqlite3.Connection, max_rows: Mapping[str, int]) -> None:
    """Move every batch, also those that a killed process left. A table past its `max_rows` loses the oldest."""
    spool_path = spool.path()
    if os.path.exists(spool_path):
        files.rename(spool_path, f"{spool_path}.{time.time_ns()}")

    folder, spool_name = os.path.split(spool_path)
    for name in files.names_in(folder):
        if name.startswith(f"{spool_name}."):
            _move_batch(connection, f"{folder}/{name}", max_rows)


def _move_batch(connection: sqlite3.Connection, path: str, max_rows: Mapping[str, int]) -> None:
    name = os.path.basename(path)
    bytes_moved = _bytes_moved(connection, name)
    # A run that opened the spool before it was renamed may still add to it, so read until nothing is new.
    while True:
        whole_batch = files.read(path) or b""
        new_data = whole_batch[bytes_moved:]
        if not new_data:
            break
        bytes_moved += len(new_data)
        with connection:
            _insert_lines(connection, new_data)
            connection.execute("DELETE FROM moved")
            connection.execute("INSERT INTO moved VALUES (?, ?)", (name, bytes_moved))
            _drop_oldest(connection, max_rows)
    files.remove(path)


def _bytes_moved(connection: sqlite3.Connection, batch_name: str) -> int:
    row = connection.execute("SELECT size FROM moved WHERE name = ?", (batch_name,)).fetchone()
    if row is None:
        return 0
    (size,) = row
    return int(size)


def _drop_oldest(connection: sqlite3.Connection, max_rows: Mapping[str, int]) -> None:
    for table, limit in max_rows.items():
        connection.execute(f"DELETE FROM {table} WHERE rowid <= (SELECT max(rowid) FROM {table}) - {limit}")


def _insert_lines(connection: sqlite3.Connection, data: bytes) -> None:
    for line in data.split(b"\n"):
        # A line may have been cut short by a crash or a full disk.
        with suppress(ValueError, KeyError, TypeError, AttributeError):
            _insert_event(connection, json.loads(line))


def _insert_event(connection: sqlite3.Connection, event: Json) -> None:
    kind = event.pop("kind")
    del event["version"]
    at = event.pop("at")
    root = database.storable(event.pop("root"))

    if kind == "run":
        _insert_run(connection, at, root, event)
    elif kind == "cycle":
        cycle_id = event.pop("id")
        add_to_cycle(connection, cycle_id, at, root, facts=event)
    elif kind == "suggestion":
        values = (at, root, event["fix"], event["event"], event["category"])
        connection.execute("INSERT INTO suggestions VALUES (?, ?, ?, ?, ?)", values)


def _insert_run(connection: sqlite3.Connection, at: float, root: str, run: Json) -> None:
    values = (
        at,
        run["seconds"],
        root,
        database.storable(run["cwd"]),
        json.dumps(run["command"]),
        database.storable(run["key"]),
        run["exit"],
        run["outcome"],
        run["cycle"],
    )
    connection.execute("INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", values)


def add_to_cycle(connection: sqlite3.Connection, cycle_id: str, at: float, root: str, facts: Json) -> None:
    """Add facts to a cycle's row. Only facts that hold a fingerprint can start a new row."""
    facts_text = json.dumps(facts)
    updated = connection.execute("UPDATE cycles SET facts = json_patch(facts, ?) WHERE id = ?", (facts_text, cycle_id))
    if updated.rowcount or "fingerprint" not in facts:
        return
    values = (cycle_id, _next_log_id(connection, at), at, root, short_key(facts["fingerprint"]), facts_text)
    connection.execute("INSERT INTO cycles VALUES (?, ?, ?, ?, ?, ?)", values)


def _next_log_id(connection: sqlite3.Connection, at: float) -> str:
    """Return that day's next id, such as ERR-2026-0131-002."""
    prefix = time.strftime("ERR-%Y-%m%d-", time.localtime(at))
    # The number starts at the 15th character, and `~` sorts after every digit.
    query = "SELECT max(cast(substr(log_id, 15) AS INTEGER)) FROM cycles WHERE log_id BETWEEN ? AND ?"
    (highest,) = connection.execute(query, (prefix, f"{prefix}~")).fetchone()
    number = (highest or 0) + 1
    return f"{prefix}{number:03}"
