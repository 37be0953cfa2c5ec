"""knowledge_base.toml, the source of truth."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from epl_run.model import Json
from epl_run.problems import Problem
from epl_run.records import encoding, toml_text
from epl_run.records.plain import Invalid, from_plain, plain_key
from epl_run.store import pattern_file
from epl_run.store.kb.antipattern import Antipattern, from_document, to_document
from epl_run.system import files, places

VERSION = 1
MAX_ENTRIES = 500
MAX_BYTES = 10_000_000
HEADER = "# The antipattern knowledge base of epl. You may edit it; comments stay where you put them.\n"

# KB-001
_ID = r"KB-(?P<number>\d{1,9})"
# KB-001, kb1, 1
_SHORT_REFERENCE = r"(?i)(?:kb-?)?(?P<number>\d{1,9})"


class Full(Problem):
    def __init__(self) -> None:
        super().__init__(
            f"the knowledge base holds at most {MAX_ENTRIES} entries, so nothing was added and nothing dropped;"
            " make room with `epl kb remove ID`"
        )


class Book:
    def __init__(self, document: Json) -> None:
        document = pattern_file.without_version(document, path(), VERSION)
        known = {plain_key(key): value for key, value in document.items()}
        self.highest_number = from_plain(int, known.get("highest_number", 0), "highest_number")
        self.other_keys = {
            key: value for key, value in document.items() if plain_key(key) not in ("entries", "highest_number")
        }
        listed = from_plain(list[object], known.get("entries", []), "entries")
        self.entries = [from_document(each, f"entries[{number}]") for number, each in enumerate(listed, 1)]
        self._give_missing_ids()
        self._check_ids_are_distinct()

    def named(self, reference: str) -> Antipattern:
        """Return the entry that `KB-001`, `kb-1` or just `1` names."""
        usual_spelling = reference.upper()
        if short := re.fullmatch(_SHORT_REFERENCE, reference):
            usual_spelling = _id_for(int(short["number"]))
        for name in (reference, usual_spelling):
            for entry in self.entries:
                if entry.id == name:
                    return entry
        raise Problem(f"there is no entry {reference}; `epl kb query` lists those that exist")

    def next_id(self) -> str:
        self.highest_number = self._highest() + 1
        return _id_for(self.highest_number)

    def add(self, entry: Antipattern) -> Antipattern:
        """Add the entry, under its own id if it has one that is free, and return it as added."""
        if len(self.entries) >= MAX_ENTRIES:
            raise Full
        if not entry.id or any(other.id == entry.id for other in self.entries):
            entry = entry._replace(id=self.next_id())
        self.entries.append(entry)
        return entry

    def replace(self, entry: Antipattern) -> Antipattern:
        for position, other in enumerate(self.entries):
            if other.id == entry.id:
                self.entries[position] = entry
        return entry

    def remove(self, entry: Antipattern) -> None:
        self.highest_number = self._highest()  # an id is never given out again
        self.entries.remove(entry)

    def document(self) -> Json:
        document: Json = {"version": VERSION, "highest_number": self._highest()} | self.other_keys
        if self.entries:
            document["entries"] = [_table_of(entry) for entry in self.entries]
        return document

    def _give_missing_ids(self) -> None:
        for position, entry in enumerate(self.entries):
            if not entry.id:
                self.entries[position] = entry._replace(id=self.next_id())

    def _check_ids_are_distinct(self) -> None:
        for name, count in Counter(entry.id for entry in self.entries).items():
            if count > 1:
                raise Invalid("", f"two entries have the id {name}")

    def _highest(self) -> int:
        highest = max(self.highest_number, 0)
        for entry in self.entries:
            if found := re.fullmatch(_ID, entry.id):
                highest = max(highest, int(found["number"]))
        return highest


def path() -> str:
    return places.data("knowledge_base.toml")


def load() -> Book:
    return _parse(files.read(path()) or b"")


def readable() -> list[Antipattern]:
    """Return the entries, or none if the file is broken, which `epl doctor` reports."""
    try:
        return load().entries
    except Problem:
        return []


def locked() -> AbstractContextManager[None]:
    return files.locked(places.data("knowledge_base.lock"))


@contextmanager
def changing() -> Iterator[Book]:
    """Nothing is written if the block raises, or if the result would not read back."""
    with locked():
        data = files.read(path()) or b""
        book = _parse(data)
        before = book.document()
        yield book
        after = book.document()
        if after != before:
            previous = encoding.decode(data) if data else HEADER
            rewritten = toml_text.rewrite(previous, after, _normalize)
            _parse(rewritten)
            files.write(path(), rewritten, durable=True)


def _parse(data: bytes) -> Book:
    if len(data) > MAX_BYTES:
        raise Problem(f"{path()}: larger than the limit of {MAX_BYTES:,} bytes")
    try:
        return Book(toml_text.loads(data))
    except Invalid as error:
        raise Problem(f"{path()}: {toml_text.with_line(error, data)}") from None


def _normalize(document: Json) -> Json:
    return Book(document).document()


def _id_for(number: int) -> str:
    return f"KB-{number:03}"


def _table_of(entry: Antipattern) -> Json:
    return {key: value for key, value in to_document(entry).items() if value != []}
