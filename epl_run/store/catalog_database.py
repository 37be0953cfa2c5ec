"""The tables of the catalog: each pattern, the words of each fix, and all the words that there are.

A search reads the words of every fix, which takes a tenth of a second for 100,000. An inverted index would be quicker,
but FTS5 keeps deleted words in its pages, and finds no part of a word.
"""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from epl_run.store import database

MIGRATIONS = (
    """
    CREATE TABLE IF NOT EXISTS files (id TEXT PRIMARY KEY, stamp INTEGER) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS records (id TEXT PRIMARY KEY, stamp INTEGER, vetted_by INTEGER, packed TEXT);
    CREATE TABLE IF NOT EXISTS fixes (
        id TEXT, number INTEGER, uid TEXT, last_seen TEXT, subject_due_in TEXT, main_words TEXT, words TEXT);
    CREATE TABLE IF NOT EXISTS punctuated (fix INTEGER PRIMARY KEY, pieces TEXT);
    CREATE TABLE IF NOT EXISTS vocabulary (word TEXT PRIMARY KEY, uses INTEGER) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS by_id ON fixes (id);
    CREATE INDEX IF NOT EXISTS with_subject_due ON fixes (last_seen) WHERE subject_due_in NOT NULL
    """,
)
# A longer word is data, and nobody types it from memory. It is still found if it is spelt right.
MAX_VOCABULARY_LENGTH = 40
# A command that finds another one writing would otherwise read every file again.
BUSY_MILLISECONDS = 5000


class FixWords(NamedTuple):
    number: int
    uid: str
    last_seen: str
    subject_due_in: str | None  # the project in which its commit has yet to be found
    main_words: set[str]  # of its error and its summary
    words: set[str]
    punctuated: set[str]


class Entry(NamedTuple):
    """What the catalog holds of one file."""

    id: str
    stamp: int | None  # None for a file that is gone
    fixes: Sequence[FixWords] = ()
    packed: str | None = None


class Record(NamedTuple):
    id: str
    stamp: int
    packed: str


class Term(NamedTuple):
    """One thing to look for, in lower case."""

    text: str
    words: tuple[str, ...]  # those in the text
    may_be_inside: bool  # whether it counts within a longer word

    @property
    def is_one_word(self) -> bool:
        return self.words == (self.text,)


# The points of a fix, when its pattern was last seen, that pattern's id, and the fix's number and uid.
Holder = tuple[int, str, str, int, str]


class CatalogDatabase(database.Cache):
    def __init__(self, path: str, rebuild: Callable[[], None]) -> None:
        super().__init__(path, MIGRATIONS, rebuild)

    def stamps(self) -> dict[str, int]:
        return dict(self._rows("SELECT id, stamp FROM files"))

    def stamps_of(self, ids: Sequence[str]) -> dict[str, int]:
        return dict(self._rows(f"SELECT id, stamp FROM files WHERE id IN ({database.placeholders(len(ids))})", *ids))

    def records(self, masking_rules: int) -> dict[str, tuple[str, bool]]:
        """Return, by id, each packed pattern and whether it has been vetted by these rules."""
        rows = self._rows("SELECT id, packed, vetted_by FROM records")
        return {pattern_id: (packed, vetted_by == masking_rules) for pattern_id, packed, vetted_by in rows}

    def records_of(self, ids: Sequence[str]) -> list[Record]:
        query = f"SELECT id, stamp, packed FROM records WHERE id IN ({database.placeholders(len(ids))})"
        return [Record(*row) for row in self._rows(query, *ids)]

    def not_vetted(self, masking_rules: int) -> list[str]:
        return self._column("SELECT id FROM records WHERE vetted_by IS NOT ?", masking_rules)

    def mark_vetted(self, records: Sequence[Record], masking_rules: int) -> None:
        """The stamp tells that a record has not been replaced since it was looked at."""
        values = [(masking_rules, record.id, record.stamp) for record in records]

        def write(connection: sqlite3.Connection) -> None:
            with connection:
                connection.executemany("UPDATE records SET vetted_by = ? WHERE id = ? AND stamp = ?", values)

        if values:
            self._run(write)

    def holders(self, wanted: Sequence[Sequence[Term]]) -> list[Holder]:
        """Return the fixes that hold one term of each group."""
        values = _Values()
        conditions = [_holds_any(terms, values) for terms in wanted]
        points = [_points(terms, values) for terms in wanted]
        query = f"SELECT {' + '.join(points)}, last_seen, id, number, uid FROM fixes WHERE {' AND '.join(conditions)}"
        return self._rows(query, *values)

    def holds(self, term: Term) -> bool:
        values = _Values()
        query = f"SELECT 1 FROM fixes WHERE {_holds(term, values)} LIMIT 1"
        return bool(self._rows(query, *values))

    def awaiting_a_subject(self, limit: int) -> list[tuple[str, str]]:
        """Return the pattern's id and the project's path for the last seen of those fixes."""
        query = "SELECT id, subject_due_in FROM fixes WHERE subject_due_in NOT NULL ORDER BY last_seen DESC LIMIT ?"
        return self._rows(query, limit)

    def words_of_length(self, shortest: int, longest: int) -> list[str]:
        query = "SELECT group_concat(word, ' ') FROM vocabulary WHERE length(word) BETWEEN ? AND ?"
        return (self._first(query, shortest, longest) or "").split()

    def uses_of(self, word: str) -> int:
        """Count the fixes that hold the word."""
        return int(self._first("SELECT uses FROM vocabulary WHERE word = ?", word) or 0)

    def update(self, entries: Sequence[Entry], is_current: Callable[[Entry], bool]) -> None:
        """`is_current` is asked under the lock, so that what has been forgotten since it was read is not put back."""

        def write(connection: sqlite3.Connection) -> None:
            uses: Counter[str] = Counter()
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                for entry in filter(is_current, entries):
                    uses.subtract(_delete(connection, entry.id))
                    uses.update(_insert(connection, entry))
                _add_uses(connection, uses)

        self._run(write)

    def wait_for_writers(self) -> None:
        self.update([], bool)

    def _connected(self) -> sqlite3.Connection:
        is_new = self.connection is None
        connection = super()._connected()
        if is_new:
            connection.execute(f"PRAGMA busy_timeout = {BUSY_MILLISECONDS}")
        return connection

    def _discard_file(self) -> None:
        """A copy that was set aside would be as large as the store, and tell nothing that its files do not."""
        database.remove(self.path)


class _Values(list[str]):
    """The values of a query. Search text goes in only as one of these, and only to `instr`, so it is never syntax."""

    def found_in(self, column: str, text: str) -> str:
        """Return the SQL that tells whether the column has this text."""
        self.append(text)
        return f"instr({column}, ?{len(self)})"


def _holds_any(terms: Sequence[Term], values: _Values) -> str:
    return "(" + " OR ".join(_holds(term, values) for term in terms) + ")"


def _holds(term: Term, values: _Values) -> str:
    if term.may_be_inside:
        conditions = [values.found_in("words", word) for word in term.words]
    else:
        conditions = [_has_whole_words("words", term, values)]
    if not term.is_one_word:
        conditions.append(values.found_in("(SELECT pieces FROM punctuated WHERE fix = fixes.rowid)", term.text))
    return " AND ".join(conditions)


def _has_whole_words(column: str, term: Term, values: _Values) -> str:
    conditions = [values.found_in(column, f" {word} ") for word in term.words]
    return " AND ".join(conditions) or "TRUE"


def _points(terms: Sequence[Term], values: _Values) -> str:
    """A whole word or part counts for more than letters within one, and most in the error or the summary."""
    in_main = " OR ".join(_has_whole_words("main_words", term, values) for term in terms)
    anywhere = " OR ".join(_has_whole_words("words", term, values) for term in terms)
    return f"CASE WHEN {in_main} THEN 3 WHEN {anywhere} THEN 2 ELSE 0 END"


def _delete(connection: sqlite3.Connection, pattern_id: str) -> list[str]:
    """Return the words that have lost a use."""
    if not connection.execute("DELETE FROM files WHERE id = ?", (pattern_id,)).rowcount:
        return []
    connection.execute("DELETE FROM records WHERE id = ?", (pattern_id,))
    words = []
    for row, text in connection.execute("SELECT rowid, words FROM fixes WHERE id = ?", (pattern_id,)).fetchall():
        words += text.split()
        connection.execute("DELETE FROM punctuated WHERE fix = ?", (row,))
    connection.execute("DELETE FROM fixes WHERE id = ?", (pattern_id,))
    return words


def _insert(connection: sqlite3.Connection, entry: Entry) -> list[str]:
    """Return the words that have gained a use."""
    if entry.stamp is not None:
        connection.execute("INSERT INTO files VALUES (?, ?)", (entry.id, entry.stamp))
    if entry.packed:
        connection.execute("INSERT INTO records VALUES (?, ?, 0, ?)", (entry.id, entry.stamp, entry.packed))
    words: list[str] = []
    for fix in entry.fixes:
        words += fix.words
        facts = database.storable_values((entry.id, str(fix.number), fix.uid, fix.last_seen, fix.subject_due_in))
        values = (*facts, _joined(fix.main_words), _joined(fix.words))
        row = connection.execute("INSERT INTO fixes VALUES (?, ?, ?, ?, ?, ?, ?)", values).lastrowid
        connection.execute("INSERT INTO punctuated VALUES (?, ?)", (row, _joined(fix.punctuated)))
    return words


def _joined(words: Iterable[str]) -> str:
    """Spaces stand for the edges of a word."""
    return database.storable(f" {' '.join(words)} ")


def _add_uses(connection: sqlite3.Connection, uses: Counter[str]) -> None:
    """A word goes with its last use."""
    changes = [(word, count) for word, count in uses.items() if count and len(word) <= MAX_VOCABULARY_LENGTH]
    upsert = "INSERT INTO vocabulary VALUES (?, ?) ON CONFLICT (word) DO UPDATE SET uses = uses + excluded.uses"
    connection.executemany(upsert, changes)
    lessened = [(word,) for word, count in changes if count < 0]
    connection.executemany("DELETE FROM vocabulary WHERE word = ? AND uses <= 0", lessened)
