"""Open the history of runs, cycles and suggestions, which is kept in SQLite.

`use` and `rows` take SQL, so they are for store/ alone. The rest of epl asks through history_queries
and history_reports.
"""

import os
import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, closing
from typing import Any, TypeVar

from epl_run.problems import Problem
from epl_run.store import database, history_spool
from epl_run.system import files, places

T = TypeVar("T")
MAX_ROWS = {"runs": 200_000, "cycles": 50_000, "suggestions": 100_000}
MIGRATIONS = (
    """
    CREATE TABLE IF NOT EXISTS runs (
        at REAL, seconds REAL, root TEXT, cwd TEXT, command TEXT, key TEXT, exit INTEGER, outcome TEXT, cycle TEXT);
    CREATE TABLE IF NOT EXISTS cycles (
        id TEXT PRIMARY KEY, log_id TEXT, at REAL, root TEXT, fingerprint TEXT, facts TEXT);
    CREATE INDEX IF NOT EXISTS cycles_by_log_id ON cycles (log_id);
    CREATE INDEX IF NOT EXISTS cycles_by_fingerprint ON cycles (fingerprint);
    CREATE TABLE IF NOT EXISTS suggestions (at REAL, root TEXT, fix TEXT, event TEXT, category TEXT);
    CREATE TABLE IF NOT EXISTS moved (name TEXT PRIMARY KEY, size INTEGER)
    """,
)


def use(action: Callable[[sqlite3.Connection], T]) -> T:
    """Call `action` in one transaction, on a history that is up to date."""

    def in_one_transaction(connection: sqlite3.Connection) -> T:
        with access(), connection:
            return action(connection)

    return use_at_length(in_one_transaction)


def use_at_length(action: Callable[[sqlite3.Connection], T]) -> T:
    """The same for an action that does other work too, such as importing. It must put each query in `access`."""
    path = _path()
    try:
        return _use_or_start_anew(path, action)
    except sqlite3.Error as error:
        raise Problem(f"cannot use the history in {path}: {error}") from None


def access() -> AbstractContextManager[None]:
    return database.as_owner(_path())


def _path() -> str:
    return places.state("history.db")


def rows(query: str, *values: object) -> list[Any]:
    parameters = database.storable_values(values)
    return use(lambda connection: connection.execute(query, parameters).fetchall())


def catch_up() -> None:
    """Move the spool's lines into the database, as any use of it does."""
    use(lambda connection: None)


def check() -> None:
    """Read every page, so that damage anywhere is found and set aside."""
    use(_check_pages)


def dump(known_secrets: tuple[str, ...]) -> dict[str, list[str]]:
    from epl_run.store import history_dump  # not at the top, as it loads all that masking needs

    return use(lambda connection: history_dump.read(connection, known_secrets))


def restore(tables: dict[str, list[str]]) -> None:
    from epl_run.store import history_dump

    use(lambda connection: history_dump.add(connection, tables))


def check_dump(tables: dict[str, list[str]]) -> None:
    """Raise Invalid unless the dump can be restored."""
    from epl_run.store import history_dump

    with closing(database.connect(database.IN_MEMORY, MIGRATIONS)) as connection:
        history_dump.rehearse(connection, tables)


def _use_or_start_anew(path: str, action: Callable[[sqlite3.Connection], T]) -> T:
    try:
        return _use_file(path, action)
    except sqlite3.Error as error:
        if not database.is_corrupt(error):
            raise
    database.set_aside(path)
    return _use_file(path, action)


def _use_file(path: str, action: Callable[[sqlite3.Connection], T]) -> T:
    with ExitStack() as at_the_end:
        with database.as_owner(path):
            connection = at_the_end.enter_context(closing(database.connect(path, MIGRATIONS)))
            if os.access(path, os.W_OK):
                with files.locked(places.state("history.lock")):
                    history_spool.move_in(connection, MAX_ROWS)
        return action(connection)


def _check_pages(connection: sqlite3.Connection) -> None:
    (verdict,) = connection.execute("PRAGMA quick_check").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError("damaged")
