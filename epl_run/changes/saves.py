"""Tell a person's saves from a watched command's own writes."""

import os
import queue
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress

from epl_run.changes import kinds
from epl_run.changes.ignore import IgnoreRules
from epl_run.changes.listing import MAX_GIT_FILE_BYTES, folders_of_the_store, walk
from epl_run.changes.watcher import EVENTS_LOST, Watcher
from epl_run.project import Project
from epl_run.records import encoding
from epl_run.syntax import languages
from epl_run.system import clock, files

QUIET_SECONDS = 0.2
MAX_BYTES_HASHED = 1_000_000
# A file that appears this soon after the command started or printed is probably its own.
BUSY_NS = 1_000_000_000
# Nobody saves this soon after a run has started, run after run.
AT_ONCE_NS = 100_000_000
# Two writes came at the same moment of their runs if they differ by less than this.
SAME_MOMENT_NS = 400_000_000


class Saves:
    """No portable call says who wrote a file, so this goes by when it changed, and whether that recurs."""

    def __init__(self, project: Project, ignore: list[str]) -> None:
        self.project = project
        # Files that do not exist yet must be judged too, so git's list of ignored files would not do.
        gitignore = encoding.decode(files.read(project.path(".gitignore"), MAX_GIT_FILE_BYTES) or b"")
        self._rules = IgnoreRules([*gitignore.split("\n"), *ignore])
        self._store_folders = folders_of_the_store(project)

        self._existing: set[str] = set()
        for folder, names in walk(project):
            self._existing.update(folder + name for name in names)
        self._written_by_command: set[str] = set()
        self._offsets_ns: dict[str, int] = {}  # how far into a run each file last changed
        self._digests: dict[str, int] = {}

        self._events: queue.SimpleQueue[str] = queue.SimpleQueue()
        self.watcher = Watcher(project, self._events.put)
        self.pending: set[str] = set()  # changed, and not judged yet
        self._last_event = 0.0

        self._started_ns = 0
        self._busy_ns = 0  # when the command last started or printed
        self._ended_ns: int | None = 0  # None while it runs

    def run_started(self) -> None:
        self._started_ns = clock.file_time_ns()
        self._busy_ns = self._started_ns
        self._ended_ns = None

    def run_printed(self) -> None:
        self._busy_ns = clock.file_time_ns()

    def run_ended(self) -> None:
        self._ended_ns = time.time_ns()  # newer kernels stamp a file that was just looked at from the exact clock

    @property
    def _is_running(self) -> bool:
        return self._ended_ns is None

    def take(self, wait: float = 0) -> list[str]:
        """Return the person's saves, once the files have been quiet for a moment. `wait` is in seconds."""
        for path in self._new_events(wait):
            self._add_pending(path)
        if time.monotonic() - self._last_event < QUIET_SECONDS:
            return []
        settled = self.pending
        self.pending = set()
        return sorted(path for path in settled if path == EVENTS_LOST or self._note_change(path))

    def _new_events(self, wait: float) -> Iterator[str]:
        with suppress(queue.Empty):
            if wait:
                yield self._events.get(timeout=wait)
            while True:
                yield self._events.get_nowait()

    def _add_pending(self, path: str) -> None:
        if self._rules.ignores(path) or kinds.is_probably_output(path) or path.startswith(self._store_folders):
            return
        self.pending.add(path)
        # A command that keeps writing its own file must not put off the quiet moment for ever.
        is_command_at_work = self._is_running and path in self._written_by_command
        if not is_command_at_work:
            self._last_event = time.monotonic()

    def _note_change(self, path: str) -> bool:
        """Remember what a file's change tells, and return whether the person made it."""
        full_path = self.project.path(path)
        is_new = path not in self._existing
        if not os.path.isfile(full_path):
            self._existing.discard(path)
            return not is_new and path not in self._written_by_command
        self._existing.add(path)
        try:
            changed_ns = os.stat(full_path).st_ctime_ns
            content_changed = self._update_digest(path)
        except OSError:
            return False

        if changed_ns < self._started_ns:
            return False  # the run has seen it
        if self._ended_ns is not None and changed_ns > self._ended_ns:
            self._written_by_command.discard(path)
            return True
        if self._looks_written_by_command(path, changed_ns, is_new=is_new):
            self._written_by_command.add(path)
        self._offsets_ns[path] = changed_ns - self._started_ns
        return content_changed and path not in self._written_by_command

    def _update_digest(self, path: str) -> bool:
        """Return whether the file's content differs from when it was last read."""
        with open(self.project.path(path), "rb") as file:
            digest = zlib.crc32(file.read(MAX_BYTES_HASHED))
        earlier = self._digests.get(path)
        self._digests[path] = digest
        return digest != earlier

    def _looks_written_by_command(self, path: str, changed_ns: int, *, is_new: bool) -> bool:
        """Judge a change that came during a run, which may have ended since."""
        offset_ns = changed_ns - self._started_ns
        earlier_offset_ns = self._offsets_ns.get(path)
        recurs = earlier_offset_ns is not None and abs(offset_ns - earlier_offset_ns) < SAME_MOMENT_NS
        if self._is_running:
            appeared_while_busy = is_new and changed_ns - self._busy_ns < BUSY_NS
            return appeared_while_busy or (recurs and offset_ns < AT_ONCE_NS)
        is_source = languages.of_file(path) is not None or kinds.is_config(path)
        return is_new or recurs or not is_source
