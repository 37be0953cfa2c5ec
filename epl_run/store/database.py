"""Open one of epl's SQLite files."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from epl_run.problems import NewerFormat
from epl_run.system import files, ownership

BUSY_SECONDS = 1.0
IN_MEMORY = ":memory:"
SET_ASIDE = ".corrupt"
_JOURNAL = "-journal"
# How the messages start with which SQLite reports damage as if it were some other error.
_SIGNS_OF_DAMAGE = ("no such", "unsupported file", "Could not decode")


@contextmanager
def as_owner(path: str) -> Iterator[None]:
    """Every use of a database goes in this block, since SQLite opens the journal by itself."""
    with ownership.as_owner(path), ownership.as_owner(path + _JOURNAL):
        yield


def connect(path: str, migrations: tuple[str, ...]) -> sqlite3.Connection:
    """Open a database, create it if need be, and bring its tables up to date."""
    if path != IN_MEMORY:
        os.close(files.open_private(path, os.O_RDONLY))  # SQLite would create it readable by all
    connection = sqlite3.connect(path, timeout=BUSY_SECONDS)
    try:
        _prepare(connection, path, migrations)
    except BaseException:
        connection.close()
        raise
    return connection


def _prepare(connection: sqlite3.Connection, path: str, migrations: tuple[str, ...]) -> None:
    # The format's version is the number of migrations applied.
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > len(migrations):
        raise NewerFormat(path)
    connection.execute("PRAGMA secure_delete = ON")  # what is forgotten must not linger in free pages
    for new_version, script in enumerate(migrations[version:], start=version + 1):
        connection.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {new_version}; COMMIT")


def is_corrupt(error: sqlite3.Error) -> bool:
    # Its subclasses stand for other trouble, such as a lock or a full disk.
    if type(error) is sqlite3.DatabaseError:
        return True
    return str(error).startswith(_SIGNS_OF_DAMAGE)


def set_aside(path: str) -> None:
    files.remove(path + _JOURNAL)
    if os.path.exists(path):
        files.rename(path, path + SET_ASIDE)


def storable(text: str) -> str:
    """Escape the lone surrogates that stand for undecodable bytes, which SQLite refuses."""
    if text.isascii():
        return text
    return text.encode(errors="backslashreplace").decode()


def storable_values(values: Iterable[object]) -> list[object]:
    result = []
    for value in values:
        if isinstance(value, str):
            value = storable(value)
        result.append(value)
    return result


def placeholders(count: int) -> str:
    return ", ".join("?" * count)
