"""The catalog holds a store's patterns and their words, ready to be read. This module keeps it in step with them.

Unlike the index, it is no part of a run: whoever reads it first brings it up to date.
"""

import os
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from stat import S_ISREG
from typing import TypeVar

from epl_run.model import Fix, Pattern
from epl_run.problems import Problem, TakenByRoot
from epl_run.store import packed_patterns, searched_text
from epl_run.store.catalog_database import CatalogDatabase, Entry, FixWords
from epl_run.store.patterns import PatternStore
from epl_run.system import apart

# With a new version, every file is read again. Raise its number when a file would give another entry.
VERSION = zlib.crc32(f"1 {packed_patterns.LAYOUT}".encode())
BATCH = 500
MAX_CHECKED_ALONE = 5000
T = TypeVar("T")

# Takes the number of files to read, and gives a function to call with the number just done.
Progress = Callable[[int], AbstractContextManager[Callable[[int], None]]]


@contextmanager
def no_progress(steps: int) -> Iterator[Callable[[int], None]]:
    yield lambda done: None


class Catalog:
    def __init__(self, store: PatternStore) -> None:
        self.store = store
        self.database = CatalogDatabase(store.catalog_path(), self.update)

    def update(self, progress: Progress = no_progress, seconds: float = float("inf")) -> None:
        """Read the files that have changed, for as long as `seconds` allows."""
        self._catch_up(self.outdated_ids(), progress, seconds)

    def update_beside(self, work: Callable[[], T], progress: Progress) -> T:
        """Update, and return what `work` finds in the index. It runs while the files are checked, to save time."""
        outdated_ids = self._start_check()
        result = work()
        changes_before = self.store.index.change_count
        self._catch_up(outdated_ids(), progress, float("inf"))
        if self.store.index.change_count == changes_before:
            return result
        return work()  # a file had been edited by hand

    def outdated_ids(self) -> list[str]:
        """Return the ids of the files that have been added, edited or deleted since they were read."""
        return self._start_check()()

    def _start_check(self) -> Callable[[], list[str]]:
        """Return a function that gives the outdated ids. Many files are checked by another process meanwhile."""
        stamps = self.database.stamps()

        def changed_ids() -> list[str]:
            return [pattern_id for pattern_id, stamp in stamps.items() if stamp != self._stamp(pattern_id)]

        wait_for_changed: Callable[[], list[str]] = changed_ids
        if len(stamps) > MAX_CHECKED_ALONE:
            with suppress(OSError):  # there may be no room for another process
                wait_for_changed = apart.started(changed_ids, "checked the pattern files")
        added_ids = [pattern_id for pattern_id in self.store.ids() if pattern_id not in stamps]
        return lambda: wait_for_changed() + added_ids

    def _catch_up(self, outdated: list[str], progress: Progress, seconds: float) -> None:
        # The index first: a file that the catalog has read is not looked at again.
        self.store.refresh_files(outdated)
        deadline = time.monotonic() + seconds
        with progress(len(outdated)) as advance:
            for start in range(0, len(outdated), BATCH):
                if time.monotonic() > deadline:
                    return
                batch = outdated[start : start + BATCH]
                self.read(batch)
                advance(len(batch))

    def read(self, ids: list[str]) -> None:
        """Bring these few files up to date."""
        held = self.database.stamps_of(ids)  # another process may be at the same work
        entries = []
        for pattern_id in ids:
            stamp = self._stamp(pattern_id)
            if stamp != held.get(pattern_id):
                entries.append(self._entry(pattern_id, stamp))
        if entries:
            self.database.update(entries, lambda entry: entry.stamp in (None, self._stamp(entry.id)))

    def _entry(self, pattern_id: str, stamp: int | None) -> Entry:
        try:
            pattern = self.store.read_as_written(pattern_id)._replace(id=pattern_id)
        except TakenByRoot:
            raise
        except Problem:
            return Entry(pattern_id, stamp)
        except OSError:  # that may pass, so the file is tried again next time
            return Entry(pattern_id, None)
        fixes = [_words_of(pattern, fix) for fix in pattern.fixes]
        return Entry(pattern_id, stamp, fixes, packed_patterns.pack(pattern))

    def _stamp(self, pattern_id: str) -> int | None:
        """Return a number that changes whenever the file does, or None if there is no such file."""
        try:
            status = os.stat(self.store.path(pattern_id))
        except OSError:
            return None
        if not S_ISREG(status.st_mode):
            return None
        return hash((VERSION, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


def is_worth_preparing(store: PatternStore) -> bool:
    """Tell whether the store is so large that its first search would keep someone waiting."""
    return store.index.count_files() > BATCH


def erase_outdated_text() -> None:
    """Leave nothing in the index or the catalog that the user's pattern files no longer hold."""
    store = PatternStore(None)
    store.refresh_if_needed()
    store.index.compact()
    if not os.path.lexists(store.catalog_path()):
        return
    catalog = Catalog(store)
    catalog.database.rebuild = lambda: None  # an empty one has nothing to erase
    catalog.database.wait_for_writers()
    outdated = catalog.outdated_ids()
    catalog.database.update([Entry(pattern_id, None) for pattern_id in outdated], lambda entry: True)
    catalog.database.compact()


def _words_of(pattern: Pattern, fix: Fix) -> FixWords:
    lines = searched_text.lines_of(pattern, fix)
    text = "\n".join(line.text for line in lines)
    main_text = "\n".join(line.text for line in lines if line.field in ("error", "code", "summary"))
    return FixWords(
        fix.number,
        fix.uid,
        pattern.last_seen or "",
        subject_due_in=fix.project_path if fix.diff and not fix.commit_subject else None,
        main_words=searched_text.words_in(main_text),
        words=searched_text.words_in(text),
        punctuated=searched_text.punctuated_in(text),
    )
