"""The user's patterns: a TOML file each, found through the index."""

import os
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TypeVar

from epl_run.model import Error, Fix, Pattern
from epl_run.problems import NewerFormat, Problem, TakenByRoot
from epl_run.project import short_key
from epl_run.records import encoding
from epl_run.signatures.fingerprint import fingerprint
from epl_run.store import hand_copies, pattern_file, pattern_keys
from epl_run.store.index import Index, Indexed
from epl_run.system import files, places

# Up to this many files, checking each one's times is cheaper than a wrong answer.
ALWAYS_CHECKED = 500
JUST_NOW_SECONDS = 0.1
INDEX_BATCH = 500
MACHINE_NAME_LENGTH = 8
T = TypeVar("T")

# err-001
_HANDLE = r"err-(?P<number>\d{1,9})"
# err-001, ERR1, 1
_SHORT_HANDLE = r"(?i)(?:err-?)?(?P<number>\d{1,9})"
# The .2 of err-001.2
_FIX_SUFFIX = r"\.(?P<number>\d{1,9})$"


def new_uid() -> str:
    return os.urandom(12).hex()


class PatternStore:
    """`seconds` limits the time spent on indexing files that changed."""

    def __init__(self, seconds: float | None) -> None:
        self.folder = places.data("patterns")
        self.seconds = seconds
        self._refreshed_at = -JUST_NOW_SECONDS
        self.index = Index(self.refresh)
        self._loaded: dict[str, Pattern | None] = {}

    @cached_property
    def machine(self) -> str:
        """Its name in the counts. A copy of the file is another machine, or their counts would hide each other."""
        path = places.state("machine")
        token = files.read(path)
        if not token:
            token = os.urandom(8).hex().encode()
            files.write(path, token)
        return short_key(f"{token!r} {os.stat(path).st_ino}")[:MACHINE_NAME_LENGTH]

    def path(self, pattern_id: str) -> str:
        return f"{self.folder}/{pattern_id}.toml"

    def ids(self) -> list[str]:
        ids = [name.removesuffix(".toml") for name in files.names_in(self.folder) if _is_pattern_file(name)]
        return sorted(ids, key=len)

    def exists(self) -> bool:
        return os.path.isdir(self.folder)

    def catalog_path(self) -> str:
        return places.state("catalog.db")

    def has(self, pattern_id: str) -> bool:
        return os.path.lexists(self.path(pattern_id))

    def read(self, pattern_id: str) -> Pattern:
        """A file that was copied by hand is a pattern of its own."""
        pattern = self.read_as_written(pattern_id)._replace(id=pattern_id)
        is_copy = self.index.is_copy(pattern_id, pattern.uid)
        return hand_copies.as_pattern_of_its_own(pattern) if is_copy else pattern

    def read_as_written(self, pattern_id: str) -> Pattern:
        return pattern_file.read_as_written(self.path(pattern_id))

    def text_of(self, pattern_id: str) -> str:
        """Return the text of the pattern's file, which is empty if there is none."""
        return encoding.decode(files.read(self.path(pattern_id)) or b"")

    def get(self, pattern_id: str) -> Pattern | None:
        """Return the pattern as its file has it, or None if that is missing or broken."""
        if pattern_id not in self._loaded:
            try:
                self._loaded[pattern_id] = self.read(pattern_id)
            except TakenByRoot:  # it is whole, and must not seem to be gone
                raise
            except (OSError, Problem):
                self._loaded[pattern_id] = None
        return self._loaded[pattern_id]

    def all(self) -> list[Pattern]:
        return self.get_each(self.ids())

    def handle_of(self, reference: str) -> str:
        """Return the handle of the pattern that `err-001`, `err-001.2` or just `1` names."""
        ids = self.ids()
        name = re.sub(_FIX_SUFFIX, "", reference)
        if name in ids:
            return name
        if short := re.fullmatch(_SHORT_HANDLE, name):
            name = handle_with(int(short["number"]))
        if name in ids:
            return name
        if name.startswith("shared-"):
            raise Problem(f"{name} is not in your store; `epl list --shared` shows the files in .epl/patterns")
        raise Problem(f"there is no pattern {reference}; `epl list --all` shows those that exist")

    def resolve(self, reference: str) -> tuple[Pattern, Fix | None]:
        pattern = self.read(self.handle_of(reference))
        return pattern, fix_named(pattern, reference)

    def get_each(self, ids: Sequence[str]) -> list[Pattern]:
        return [pattern for pattern in map(self.get, ids) if pattern]

    def may_have_pattern_for(self, error: Error, command: Sequence[str]) -> bool:
        """This reads no file, and so goes by the index alone."""
        normalized, _, scope = fingerprint(error, command).partition("\n")
        return bool(self.index.with_fingerprint(normalized, scope, limit=1))

    def patterns_for(self, error: Error, command: Sequence[str]) -> list[Pattern]:
        """Return the error's own patterns, the oldest first. There is more than one only until they are merged."""
        normalized, _, scope = fingerprint(error, command).partition("\n")
        found = []
        for pattern in self.get_each(self.index.with_fingerprint(normalized, scope)):
            # The index may be behind a file that was edited by hand.
            is_current = any(key.normalized == normalized for key in pattern_keys.keys_of(pattern))
            has_other_code = pattern.error_code and error.code and pattern.error_code != error.code
            if is_current and not has_other_code:
                found.append(pattern)
        return sorted(found, key=lambda pattern: (len(pattern.id), pattern.id))

    def problems(self) -> list[str]:
        return self.index.problems()

    def check_format(self) -> None:
        """A store that a newer epl has written to is not this one's to change."""
        if pattern_id := self.index.first_of_a_newer_format():
            raise NewerFormat(self.path(pattern_id))

    def refresh_if_needed(self) -> None:
        folder_changed = self.index.meta("folder") != self._stamp(self.folder)
        # A run opens the store and then writes to it, and no hand edits a file between the two.
        has_just_looked = self.seconds is not None and time.monotonic() - self._refreshed_at < JUST_NOW_SECONDS
        if folder_changed or (not has_just_looked and self.index.has_at_most_files(ALWAYS_CHECKED)):
            self.refresh()

    def refresh(self) -> None:
        """Index the files that changed. What does not fit in `seconds` is left for the background."""
        began = self._refreshed_at = time.monotonic()
        folder_stamp = self._stamp(self.folder)
        unvisited = self.index.file_stamps()
        batch = []
        for pattern_id in self.ids():
            stamp = self._stamp(self.path(pattern_id))
            if unvisited.pop(pattern_id, None) == stamp:
                continue
            batch.append(self._index_entry(pattern_id, stamp))
            if self._is_out_of_time(began):
                self.index.update(batch, {"folder": ""})
                return
            if len(batch) >= INDEX_BATCH:
                self.index.update(batch, {})
                batch = []
        batch += [Indexed(gone, None) for gone in unvisited]
        if batch or self.index.meta("folder") != folder_stamp:
            self.index.update(batch, {"folder": folder_stamp})

    def refresh_files(self, ids: Sequence[str]) -> None:
        """Do as `refresh` does, for a caller that knows that no other file has been edited."""
        for pattern_id in ids:
            self._loaded.pop(pattern_id, None)
        if len(ids) > INDEX_BATCH:
            self.refresh()
            return
        entries = []
        for pattern_id in ids:
            stamp = self._stamp(self.path(pattern_id))
            if stamp and stamp != self.index.stamp_of(pattern_id):
                entries.append(self._index_entry(pattern_id, stamp))
        if entries:
            self.index.update(entries, {})

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the lock. Read a pattern again inside it before changing it."""
        import tomli_w  # noqa: F401  (not while others wait)

        with files.locked(places.data("lock")):
            self._loaded.clear()
            self.refresh_if_needed()
            self.check_format()
            self._write_uids_of_copied_files()
            yield

    def lacks_a_uid(self, pattern: Pattern) -> bool:
        """Tell whether a uid is not in the file, but follows from its text, and so would change with the next edit.

        Save such a pattern before it leaves the machine.
        """
        text = self.text_of(pattern.id)
        return pattern.uid not in text or any(fix.uid not in text for fix in pattern.fixes)

    def in_batches(self, items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
        """Hold the lock for each batch, and let a waiting run in between two."""
        for start in range(0, len(items), size):
            if start > 0:
                time.sleep(2 * files.LOCK_POLL)
            with self.writing():
                yield items[start : start + size]

    def save(self, pattern: Pattern, comments_from: str | None = None) -> Pattern:
        """Write the pattern, under the next free handle if it has none."""
        texts = {} if comments_from is None else {pattern.uid: comments_from}
        (saved,) = self.save_all([pattern], texts)
        return saved

    def save_all(self, patterns: Sequence[Pattern], comments_from: Mapping[str, str] = {}) -> list[Pattern]:
        """A file keeps its comments, unless `comments_from` has, by uid, another text to take them from."""
        needs_handles = not all(pattern.id for pattern in patterns)
        number = self.highest_number() if needs_handles else 0
        with self._changing() as changed:
            for pattern in patterns:
                if not pattern.id:
                    number += 1
                    pattern = pattern._replace(id=handle_with(number), uid=pattern.uid or new_uid())
                self._write(pattern, comments_from.get(pattern.uid), is_one_of_many=len(patterns) > 1)
                changed[pattern.id] = pattern
        return [pattern for pattern in changed.values() if pattern]

    def change(self, pattern_id: str, how: Callable[[Pattern], Pattern]) -> Pattern | None:
        with self.writing():
            pattern = self.get(pattern_id)
            if not pattern:
                return None
            return self.save(how(pattern))

    def delete(self, *patterns: Pattern) -> None:
        """Delete the patterns. Their handles are never given out again."""
        self.mark_forgotten([pattern.id for pattern in patterns])
        with self._changing() as changed:
            for pattern in patterns:
                files.remove(self.path(pattern.id))
                changed[pattern.id] = None

    def mark_forgotten(self, ids: Sequence[str]) -> None:
        """Remember these as forgotten."""
        if ids:
            lines = "".join(f"{name}\n" for name in ids)
            files.append(places.data("forgotten"), lines.encode(errors="replace"))

    def forgotten(self) -> set[str]:
        data = files.read(places.data("forgotten")) or b""
        return set(encoding.decode(data).split())

    def highest_number(self) -> int:
        handles = [*self.ids(), *self.forgotten()]
        return max(map(number_in, handles), default=0)

    def _write_uids_of_copied_files(self) -> None:
        """Until a copy has its own uids in its file, it would take its original's place if that were forgotten."""
        if self.index.meta("copies") == "none":  # the search for them goes through the whole index
            return
        if copies := self.get_each(self.index.copies()):
            self.save_all(copies)
        self.index.update([], {"copies": "none"})

    def _write(self, pattern: Pattern, comments_from: str | None, *, is_one_of_many: bool) -> None:
        path = self.path(pattern.id)
        old = files.read(path)
        if comments_from is None:
            comments_from = encoding.decode(old or b"")
        data = pattern_file.dumps(pattern, comments_from)
        if len(data) > pattern_file.MAX_BYTES:
            limit = f"{pattern_file.MAX_BYTES:,} bytes"
            raise Problem(f"{pattern.id} would pass the limit of {limit}; forget some of its fixes")
        # Many new files at once come from an import or a remote, which still has them.
        has_copy_elsewhere = old is None and is_one_of_many
        files.write(path, data, durable=not has_copy_elsewhere)

    @contextmanager
    def _changing(self) -> Iterator[dict[str, Pattern | None]]:
        """Keep the index current through epl's own changes, so that the next run need not scan."""
        was_current = self.index.meta("folder") == self._stamp(self.folder)
        changed: dict[str, Pattern | None] = {}
        yield changed
        self._loaded |= changed
        entries = []
        for pattern_id, pattern in changed.items():
            stamp = self._stamp(self.path(pattern_id)) or None
            keys = pattern_keys.keys_of(pattern) if pattern else ()
            entries.append(Indexed(pattern_id, stamp, keys, uid=pattern.uid if pattern else ""))
        meta = {"folder": self._stamp(self.folder)} if was_current else {}
        self.index.update(entries, meta)

    def _is_out_of_time(self, began: float) -> bool:
        return self.seconds is not None and time.monotonic() - began > self.seconds

    def _index_entry(self, pattern_id: str, stamp: str) -> Indexed:
        try:
            pattern = self.read_as_written(pattern_id)
            keys = pattern_keys.keys_of(pattern)
        except TakenByRoot:
            raise
        except (OSError, Problem) as error:
            return Indexed(pattern_id, stamp, problem=str(error))
        has_own_name = pattern_file.stem_of(self.path(pattern_id)) in (pattern.id, pattern.uid)
        return Indexed(pattern_id, stamp, keys, uid=pattern.uid, has_own_name=has_own_name)

    def _stamp(self, path: str) -> str:
        """Return text that changes whenever the file or folder does. It is empty if that is missing."""
        try:
            status = os.stat(path)
        except OSError:
            return ""
        return f"{pattern_keys.VERSION} {status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def handle_with(number: int) -> str:
    return f"err-{number:03}"


def number_in(handle: str) -> int:
    """Return the number of a handle such as err-001, or 0 for any other name."""
    if not handle.startswith("err-"):  # as most of the forgotten names are uids
        return 0
    found = re.fullmatch(_HANDLE, handle)
    return int(found["number"]) if found else 0


def fix_named(pattern: Pattern, reference: str) -> Fix | None:
    """Return the fix that the number after the dot names, or None if there is no dot."""
    suffix = re.search(_FIX_SUFFIX, reference)
    if not suffix:
        return None
    for fix in pattern.fixes:
        if fix.number == int(suffix["number"]):
            return fix
    fix_ids = ", ".join(pattern.fix_id(fix) for fix in pattern.fixes) or "none"
    raise Problem(f"{pattern.id} has no fix {suffix['number']}; it has {fix_ids}")


def _is_pattern_file(name: str) -> bool:
    return name.endswith(".toml") and not name.startswith(".") and name.isprintable()
