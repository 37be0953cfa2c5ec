"""Which files the person has saved while a command ran, and how the project stood at a moment.

No portable call says who wrote a file, so this goes by what kind of file it is and by when it changed. It looks only
when the command prints, so an idle command costs nothing.
"""

import os
import time
from collections import Counter, deque
from collections.abc import Iterable
from typing import NamedTuple

from epl_run.changes import git, kinds
from epl_run.changes.held import HeldFiles
from epl_run.changes.snapshot import ABSENT, KEYS, TEXT
from epl_run.project import Project
from epl_run.syntax import languages

MAX_SAVES_KEPT = 1000
MAX_FILES_REMEMBERED = 2000
# An editor that saves several files at once is done within this time.
ONE_SAVE_SECONDS = 0.05
# A tool writes its files within this time of printing about them.
BESIDE_OUTPUT_SECONDS = 0.5
_AN_INSTANT = 0.0001

# The endings of compiled files, with those of the sources that they lie beside.
_COMPILED_FROM = {
    (".js", ".mjs", ".cjs", ".jsx", ".d.ts", ".js.map", ".d.ts.map"): (".ts", ".tsx", ".mts", ".cts", ".coffee"),
    (".css", ".css.map"): (".scss", ".sass", ".less", ".styl"),
}


class Clock:
    def now(self) -> float:
        return time.time()

    def written_at(self, full_path: str) -> float | None:
        try:
            return os.lstat(full_path).st_ctime
        except OSError:
            return None


class Write(NamedTuple):
    at: float
    path: str
    is_new: bool


class Look(NamedTuple):
    at: float
    files: HeldFiles


class Activity(NamedTuple):
    """What the command has been doing, up to the line that it prints `now`."""

    now: float
    last_output: float  # before this line, leaving requests aside
    is_starting: bool  # whether it has not come to rest yet
    is_at_work: bool  # whether it has printed since it last rested, and shown no error
    is_answer: bool  # whether the line says that a round begins
    requests: tuple[float, ...]  # when the latest were logged


class Saves:
    def __init__(self, project: Project, ignore: list[str], clock: Clock, began: float) -> None:
        self.project = project
        self.outputs: set[str] = set()  # the files that the command writes
        self._ignore = ignore
        self.clock = clock
        self.began = began
        self._saves: deque[Write] = deque(maxlen=MAX_SAVES_KEPT)
        self._unjudged: list[Write] = []
        self._saved_at_rest: set[str] = set()
        self._times_written_in_rounds: Counter[str] = Counter()
        self._seconds_to_look = 0.0
        self.latest = self._look_after(None)

    def look(self, patience: float = 0) -> None:
        """Look at the files, unless less than `patience` times the length of the last look has passed since."""
        if self.clock.now() - self.latest.at >= patience * self._seconds_to_look:
            self.latest = self._look_after(self.latest)

    def judge(self, activity: Activity) -> None:
        """Sort what was written up to the activity's moment into saves and outputs."""
        due = [write for write in self._unjudged if write.at <= activity.now]
        self._unjudged = [write for write in self._unjudged if write.at > activity.now]
        for write in due:
            if self._is_the_commands(write, activity):
                self._add_output(write.path)
            else:
                self._saves.append(write)
                self.outputs.discard(write.path)

    def between(self, start: float, stop: float) -> list[Write]:
        return [save for save in self._saves if start < save.at <= stop]

    def was_written_after(self, path: str, moment: float) -> bool:
        """Ask the file itself, since a save may have come after the latest look."""
        at = self._written_at(path)
        return path not in self.outputs and (at is None or at > moment)

    def files_at(self, moment: float, earlier: Look) -> HeldFiles | None:
        """Return the files as they stood then, or None if no look was made in time."""
        for look in (earlier, self.latest):
            start, stop = sorted([moment, look.at])
            may_be_saves = [write for write in self._unjudged if start < write.at <= stop]
            if not self.between(start, stop) and all(self._is_surely_output(write.path) for write in may_be_saves):
                return look.files
        return None

    def _look_after(self, earlier: Look | None) -> Look:
        began = self.clock.now()
        files = HeldFiles(self.project, self._ignore)
        look = Look(self.clock.now(), files)
        self._seconds_to_look = look.at - began
        writes = self._writes_between(earlier, look)
        self._unjudged = sorted([*self._unjudged, *writes])[-MAX_SAVES_KEPT:]
        return look

    def _writes_between(self, earlier: Look | None, look: Look) -> list[Write]:
        new = look.files.snapshot.entries
        if earlier is None:
            return self._writes_since(self.began, [path for path, entry in new.items() if entry.kind != ABSENT])
        old = earlier.files.snapshot.entries
        changed = [path for path in new if path not in old or old[path].metadata != new[path].metadata]
        existing = earlier.files.existing_among(changed)
        # A write in the midst of the earlier look, which that missed, counts as coming just after it.
        times = {path: max(self._time_of(path, earlier.at), earlier.at + _AN_INSTANT) for path in changed}
        writes = [Write(at, path, is_new=path not in existing) for path, at in times.items()]
        # git now holds these. They may only have been committed, or have been taken back or checked out.
        checked_out = git.changed_between(self.project.root, earlier.files.head, look.files.head)[:MAX_SAVES_KEPT]
        return writes + self._writes_since(earlier.at, {*old, *checked_out} - new.keys())

    def _writes_since(self, moment: float, paths: Iterable[str]) -> list[Write]:
        writes = [Write(self._time_of(path, moment), path, is_new=False) for path in paths]
        return [write for write in writes if write.at > moment]

    def _time_of(self, path: str, since: float) -> float:
        """A deletion leaves no time to read."""
        return self._written_at(path) or since + ONE_SAVE_SECONDS / 2

    def _written_at(self, path: str) -> float | None:
        return self.clock.written_at(self.project.path(path))

    def _is_the_commands(self, write: Write, activity: Activity) -> bool:
        path = write.path
        if self._is_surely_output(path):
            return True
        is_source = languages.of_file(path) is not None or kinds.is_config(path)
        if not is_source and any(abs(write.at - at) < BESIDE_OUTPUT_SECONDS for at in activity.requests):
            return True
        if not self._came_in_a_round(write, activity):
            self._note_save_at_rest(path, activity)
            return False
        if path in self._saved_at_rest:
            return False
        if activity.is_starting or write.is_new or not is_source or path in self.outputs:
            return True
        # A person may save in the midst of a round, but not the same file round after round.
        self._times_written_in_rounds[path] += 1
        return self._times_written_in_rounds[path] > 1

    def _note_save_at_rest(self, path: str, activity: Activity) -> None:
        if activity.is_starting:  # some tools write their files before their first line
            self._times_written_in_rounds[path] += 1
        elif len(self._saved_at_rest) < MAX_FILES_REMEMBERED:
            self._saved_at_rest.add(path)

    def _came_in_a_round(self, write: Write, activity: Activity) -> bool:
        if write.at <= activity.last_output:
            return True
        follows_a_save = bool(self.between(activity.last_output, write.at - ONE_SAVE_SECONDS))
        if activity.is_answer and not follows_a_save and activity.now - write.at < BESIDE_OUTPUT_SECONDS:
            return False
        is_just_after_output = activity.is_at_work or write.at - activity.last_output < BESIDE_OUTPUT_SECONDS
        if is_just_after_output and (write.is_new or write.path in self.outputs or not self._is_text(write.path)):
            return True
        # Some tools print nothing until they have written their files.
        is_just_before_output = activity.now - write.at < BESIDE_OUTPUT_SECONDS
        return follows_a_save and is_just_before_output

    def _is_surely_output(self, path: str) -> bool:
        return kinds.is_probably_output(path) or self._lies_beside_its_source(path)

    def _lies_beside_its_source(self, path: str) -> bool:
        for endings, source_endings in _COMPILED_FROM.items():
            stems = [path.removesuffix(ending) for ending in endings if path.endswith(ending)]
            sources = [stem + ending for stem in stems for ending in source_endings]
            if any(os.path.isfile(self.project.path(source)) for source in sources):
                return True
        return False

    def _is_text(self, path: str) -> bool:
        entry = self.latest.files.snapshot.entries.get(path)
        return entry is None or entry.kind in (TEXT, KEYS)

    def _add_output(self, path: str) -> None:
        # What lies in a folder for output is known as such anyway, and its names may never repeat.
        if len(self.outputs) < MAX_FILES_REMEMBERED and not kinds.is_probably_output(path):
            self.outputs.add(path)
