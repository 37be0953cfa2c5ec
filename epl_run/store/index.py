"""The index of the pattern files. It holds nothing of its own, so any trouble is met by rebuilding it."""

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from epl_run.problems import NewerFormat
from epl_run.store import database
from epl_run.system import places

USUAL_LIMIT = 20
MIGRATIONS = (
    """
    CREATE TABLE IF NOT EXISTS meta (name TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE IF NOT EXISTS files (id TEXT PRIMARY KEY, stamp TEXT, problem TEXT);
    CREATE TABLE IF NOT EXISTS keys (
        id TEXT, normalized TEXT, loose TEXT, keywords TEXT, code TEXT, scope TEXT, category TEXT,
        command TEXT, last_seen TEXT, has_fixes INTEGER, archived INTEGER, count INTEGER);
    CREATE INDEX IF NOT EXISTS with_problem ON files (id) WHERE problem NOT NULL;
    CREATE INDEX IF NOT EXISTS by_id ON keys (id);
    CREATE INDEX IF NOT EXISTS by_normalized ON keys (normalized, scope);
    CREATE INDEX IF NOT EXISTS by_loose ON keys (loose, last_seen);
    CREATE INDEX IF NOT EXISTS by_keywords ON keys (keywords, last_seen);
    CREATE INDEX IF NOT EXISTS by_code ON keys (code, last_seen);
    CREATE INDEX IF NOT EXISTS by_scope ON keys (scope, last_seen)
    """,
    """
    CREATE TABLE IF NOT EXISTS uids (id TEXT PRIMARY KEY, uid TEXT, has_own_name INTEGER);
    CREATE INDEX IF NOT EXISTS by_uid ON uids (uid)
    """,
)
# Of the files with one uid, the one that keeps it.
_ORIGINAL = "SELECT id FROM uids WHERE uid = copy.uid ORDER BY has_own_name DESC, length(id), id LIMIT 1"
_HAS_A_TWIN = "SELECT 1 FROM uids WHERE uid = ? AND id != ? LIMIT 1"


class Key(NamedTuple):
    """One way to find a pattern. The fields are the columns of `keys` after the id, in their order."""

    normalized: str
    loose: str
    keywords: str
    code: str
    scope: str
    category: str
    command: str
    last_seen: str
    has_fixes: bool
    archived: bool
    occurrences: int


class Indexed(NamedTuple):
    """What the index holds about one pattern file."""

    id: str
    stamp: str | None  # None for a file that is gone
    keys: Sequence[Key] = ()
    problem: str | None = None
    uid: str = ""  # as the file has it
    has_own_name: bool = True  # whether the file is named after the id or uid in it, as a copy is not


class Index(database.Cache):
    """Finds the ids of patterns. A "mended" pattern is one that has a fix."""

    def __init__(self, rebuild: Callable[[], None]) -> None:
        super().__init__(places.state("index.db"), MIGRATIONS, rebuild)
        self.change_count = 0  # of the entries that this process has written

    def with_fingerprint(self, normalized: str, scope: str, limit: int = USUAL_LIMIT) -> list[str]:
        # The + keeps SQLite from going through every key with this scope, which most have in common.
        return self._latest("normalized = ? AND +scope = ?", normalized, scope, limit=limit)

    def with_uid(self, uid: str) -> list[str]:
        return self._column("SELECT id FROM uids WHERE uid = ?", uid)

    def with_wording(self, loose: str) -> list[str]:
        return self._latest("loose = ?", loose)

    def fixed_with_wording(self, loose: str) -> list[str]:
        return self._latest("loose = ? AND has_fixes", loose)

    def fixed_with_scope(self, scope: str) -> list[str]:
        return self._latest("scope = ? AND has_fixes", scope)

    def fixed_with_code(self, code: str, limit: int) -> list[str]:
        return self._latest("code = ? AND has_fixes", code, limit=limit)

    def fixed_with_keywords(self, keywords: str, limit: int) -> list[str]:
        return self._latest("keywords = ? AND has_fixes", keywords, limit=limit)

    def fixed_with_all_words(self, words: Sequence[str], limit: int) -> list[str]:
        # Spaces stand for the edges of a word, and for the quotes around a name.
        holds_word = "instr(' ' || keywords || ' ' || lower(replace(normalized, '''', ' ')) || ' ', ?)"
        # This rules out most keys at less cost. A wildcard in the word only lets more through.
        may_hold_word = "(keywords LIKE ?1 OR normalized LIKE ?1)"
        conditions = [may_hold_word, *[holds_word] * len(words), "has_fixes"]
        whole_words = [f" {word} " for word in words]
        return self._latest(" AND ".join(conditions), f"%{max(words, key=len)}%", *whole_words, limit=limit)

    def fixed_with_most_words(self, words: Sequence[str], limit: int) -> list[str]:
        """Return the ids of the patterns that hold two or more of the words, those with the most first."""
        if not words:
            return []
        held = " + ".join(["(instr(text, ?) > 0)"] * len(words))
        # "LIMIT -1" makes SQLite work out each text and each sum once.
        query = f"""WITH texts AS (SELECT id, lower(normalized) AS text FROM keys WHERE has_fixes LIMIT -1)
            SELECT id FROM (SELECT id, text, {held} AS held FROM texts LIMIT -1)
            WHERE held > 1 ORDER BY held DESC, length(text) LIMIT {limit}"""
        return self._column(query, *words)

    def fixed_in_job(self, category: str, job: str) -> list[str]:
        return self._latest("category = ? AND command = ? AND has_fixes", category, job)

    def all_keywords(self) -> list[str]:
        return self._column("SELECT DISTINCT keywords FROM keys")

    def has_fixes(self) -> bool:
        return bool(self._rows("SELECT 1 FROM keys WHERE has_fixes LIMIT 1"))

    def count_listed(self) -> int:
        """Count the patterns that `epl list` shows."""
        return self._count("SELECT count(DISTINCT id) FROM keys WHERE has_fixes AND NOT archived")

    def met_once_before(self, stamp: str, limit: int) -> list[str]:
        """Return the ids of listed patterns that were met only once, the oldest first."""
        query = """SELECT DISTINCT id FROM keys WHERE has_fixes AND NOT archived AND count <= 1
            AND last_seen != '' AND last_seen < ? ORDER BY last_seen, length(id), id LIMIT ?"""
        return self._column(query, stamp, limit)

    def archived(self) -> list[str]:
        return self._column("SELECT DISTINCT id FROM keys WHERE archived ORDER BY length(id), id")

    def problems(self) -> list[str]:
        return self._column("SELECT problem FROM files WHERE problem NOT NULL ORDER BY id")

    def is_copy(self, pattern_id: str, uid: str) -> bool:
        query = f"SELECT 1 FROM uids AS copy WHERE id = ? AND uid = ? AND id != ({_ORIGINAL})"
        return bool(self._rows(query, pattern_id, uid))

    def copies(self) -> list[str]:
        """Return the ids of the files that were copied by hand, and still have their original's uid."""
        repeated = "SELECT uid FROM uids GROUP BY uid HAVING count(*) > 1"
        return self._column(f"SELECT id FROM uids AS copy WHERE uid IN ({repeated}) AND id != ({_ORIGINAL})")

    def first_of_a_newer_format(self) -> str | None:
        query = "SELECT id FROM files WHERE problem NOT NULL AND instr(problem, ?) LIMIT 1"
        return self._first(query, NewerFormat.ENDING)

    def has_at_most_files(self, limit: int) -> bool:
        return self._count(f"SELECT count(*) FROM (SELECT 1 FROM files LIMIT {limit + 1})") <= limit

    def count_files(self) -> int:
        return self._count("SELECT count(*) FROM files")

    def file_stamps(self) -> dict[str, str]:
        return dict(self._rows("SELECT id, stamp FROM files"))

    def stamp_of(self, pattern_id: str) -> str | None:
        return self._first("SELECT stamp FROM files WHERE id = ?", pattern_id)

    def meta(self, name: str) -> str | None:
        return self._first("SELECT value FROM meta WHERE name = ?", name)

    def update(self, entries: Iterable[Indexed], meta: dict[str, str]) -> None:
        entries = list(entries)  # they are written again if the first try fails

        def write(connection: sqlite3.Connection) -> None:
            with connection:
                for entry in entries:
                    _replace_entry(connection, entry)
                    if entry.uid and connection.execute(_HAS_A_TWIN, (entry.uid, entry.id)).fetchone():
                        connection.execute("DELETE FROM meta WHERE name = 'copies'")
                connection.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", meta.items())

        self._run(write)
        self.change_count += len(entries)

    def _latest(self, where: str, *values: object, limit: int = USUAL_LIMIT) -> list[str]:
        """Return the ids of the patterns with such a key, the last seen first."""
        ids = self._column(f"SELECT id FROM keys WHERE {where} ORDER BY last_seen DESC LIMIT {limit}", *values)
        return list(dict.fromkeys(ids))


def _replace_entry(connection: sqlite3.Connection, entry: Indexed) -> None:
    connection.execute("DELETE FROM files WHERE id = ?", (entry.id,))
    connection.execute("DELETE FROM keys WHERE id = ?", (entry.id,))
    connection.execute("DELETE FROM uids WHERE id = ?", (entry.id,))
    if entry.uid:
        connection.execute("INSERT INTO uids VALUES (?, ?, ?)", (entry.id, entry.uid, entry.has_own_name))
    if entry.stamp:
        values = database.storable_values((entry.id, entry.stamp, entry.problem))
        connection.execute("INSERT INTO files VALUES (?, ?, ?)", values)
    for key in entry.keys:
        values = database.storable_values((entry.id, *key))
        connection.execute(f"INSERT INTO keys VALUES ({database.placeholders(len(values))})", values)
