"""Open one of epl's SQLite files."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from epl_run.problems import NewerFormat
from epl_run.system import files, ownership

T = TypeVar("T")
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


def remove(path: str) -> None:
    files.remove(path + _JOURNAL)
    files.remove(path)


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


class Cache:
    """A database that holds nothing of its own. `rebuild` fills it again after it has had to start empty."""

    def __init__(self, path: str, migrations: tuple[str, ...], rebuild: Callable[[], None]) -> None:
        self.path = path
        self.migrations = migrations
        self.rebuild = rebuild
        self.connection: sqlite3.Connection | None = None
        self._unusable_path: str | None = None  # of the file that memory stands in for

    def compact(self) -> None:
        """Leave nothing of deleted rows in the file. One that has moved between pages may have left a copy."""
        self._run(lambda connection: connection.execute("VACUUM"))
        if self._unusable_path:
            remove(self._unusable_path)

    def _count(self, query: str) -> int:
        (count,) = self._column(query)
        return int(count)

    def _first(self, query: str, *values: object) -> str | None:
        found = self._column(query, *values)
        return found[0] if found else None

    def _column(self, query: str, *values: object) -> list[str]:
        return [value for (value,) in self._rows(query, *values)]

    def _rows(self, query: str, *values: object) -> list[Any]:
        parameters = storable_values(values)
        return self._run(lambda connection: connection.execute(query, parameters).fetchall())

    def _run(self, action: Callable[[sqlite3.Connection], T]) -> T:
        """Call `action`. If the file gives trouble, start an empty one and call it again."""
        was_open = self.connection is not None
        try:
            with as_owner(self.path):
                return action(self._connected())
        except (sqlite3.Error, OSError, NewerFormat) as error:
            if self.path == IN_MEMORY:
                raise
            self._start_anew(error)
        # The first query is that of a refresh, which will fill it.
        if was_open:
            self.rebuild()
        return self._run(action)

    def _connected(self) -> sqlite3.Connection:
        if self.connection is None:
            self.connection = connect(self.path, self.migrations)
            self.connection.execute("PRAGMA synchronous = OFF")
        return self.connection

    def _start_anew(self, error: Exception) -> None:
        """Replace a corrupt file. One that is locked, read-only or newer is left, and memory serves."""
        if self.connection:
            self.connection.close()
        self.connection = None

        if isinstance(error, sqlite3.Error) and is_corrupt(error):
            with suppress(OSError):
                self._discard_file()
                return
        self._unusable_path = self.path
        self.path = IN_MEMORY

    def _discard_file(self) -> None:
        set_aside(self.path)
