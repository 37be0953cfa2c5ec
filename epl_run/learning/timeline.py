"""What the person changed between one failure and the next, and between the last failure and now."""

import os
from collections.abc import Callable, Sequence
from functools import cache, cached_property

from epl_run.changes import git, kinds, unseen
from epl_run.changes.compare import compare
from epl_run.changes.edits import Edit, changes_only_blanks, edits_of
from epl_run.changes.file_change import FileChange
from epl_run.changes.snapshot import UNCOPIED, Content, Snapshot, Snapshots
from epl_run.learning import git_runs
from epl_run.learning.authorship import Authorship, Journal, is_generated, is_source
from epl_run.learning.named_files import named_by_runs
from epl_run.learning.shortlist import Shortlist
from epl_run.learning.suspects import MAX_EDITS_COMPARED
from epl_run.model import Run
from epl_run.project import is_too_wide
from epl_run.syntax import languages

# A snapshot's time is read from a clock that may lag this far behind the time of a file that was just written.
CLOCK_TICK_NS = 10_000_000

# Returns the command lines that were typed between two times, given in seconds.
TypedCommands = Callable[[float, float], list[str]]


def _nothing_typed(start: float, stop: float) -> list[str]:
    return []


class Timeline:
    """A project at a series of moments, which are numbered from 0.

    There is a snapshot for each moment: one for each run that failed, and a last one for `now`.
    `runs` has the failed runs in order, and then the run that passed, if there was one.
    With no runs, it only tells what changed, as from a remembered pass to a failure.
    `reader` reads the files of the snapshots, and only when a change is asked for.
    """

    def __init__(
        self,
        reader: Snapshots,
        snapshots: Sequence[Snapshot],
        runs: Sequence[Run],
        journal: Journal = (),
        typed_commands: TypedCommands = _nothing_typed,
    ) -> None:
        self.reader = reader
        self.project = reader.project
        self.snapshots = snapshots
        self.runs = runs
        self.journal = journal
        self.typed_commands = typed_commands
        self.now = len(snapshots) - 1
        self.failed_runs = runs[: self.now]
        self._named_files = named_by_runs(self.failed_runs)
        self._authorship = Authorship(snapshots, runs, journal, self._named_files)
        # Each takes two moments. Asked again, it returns the very same list.
        self.changes = cache(self._changes)
        self.edits = cache(self._edits)
        self.unmasked_edits = cache(self._unmasked_edits)

    def run_at(self, moment: int) -> Run | None:
        """Return the run of a moment. There is none for now, unless one has passed."""
        if moment < len(self.runs):
            return self.runs[moment]
        return None

    @property
    def passing_run(self) -> Run | None:
        return self.run_at(self.now)

    @property
    def is_stashed(self) -> bool:
        """Return whether the work that failed is in git's stash, rather than mended."""
        last_failure = self.now - 1
        at_failure = self.snapshots[last_failure]
        if self.snapshots[self.now].stashes <= at_failure.stashes:
            return False
        status = git.status(self.project.root)
        if not status:
            return False
        changed = {change.path for change in self.changes(last_failure, self.now)}
        clean_again = at_failure.entries.keys() - {*status.modified, *status.untracked}
        put_away = changed & clean_again
        if not put_away:
            return False
        return put_away == changed or not put_away.isdisjoint(self._named_files)

    @property
    def may_have_missed_a_change(self) -> bool:
        """Return whether something that no snapshot shows may have changed since the last failure. This is slow."""
        at_failure = self.snapshots[self.now - 1]
        now = self.snapshots[self.now]
        if at_failure.is_partial or now.is_partial or at_failure.heads != now.heads:
            return True
        # What changed during a run is that run's own doing, as with a cache.
        start_ns = at_failure.taken_ns + CLOCK_TICK_NS
        return unseen.has_ignored_file_changed(self.project, self.reader.ignore, start_ns, self._passing_started_ns)

    @property
    def _passing_started_ns(self) -> int:
        """Return when the passing run started, or with none, when the last snapshot was taken."""
        if self.passing_run:
            return self.passing_run.started_ns
        return self.snapshots[self.now].taken_ns + CLOCK_TICK_NS

    def _changes(self, start: int, stop: int) -> list[FileChange]:
        """Return the files that the person changed between two moments."""
        sure, doubtful = [], []
        for change in compare(self.reader, self.snapshots[start], self.snapshots[stop], self._named_files):
            if self._authorship.is_output(change):
                continue
            if self._authorship.is_doubtful(change):
                doubtful.append(change)
            else:
                sure.append(change)
        if any(not kinds.is_prose(change.path) for change in sure):
            return sure
        # The rest counts only when nothing else changed that could mend an error.
        if doubtful:
            return sure + doubtful
        return sure + (self._saved_while_failing(start, stop) or self._unlisted_changes(start, stop))

    def _unlisted_changes(self, start: int, stop: int) -> list[FileChange]:
        """Return the changes that git was told to overlook, or that lie among too many files to list."""
        old = self.snapshots[start]
        new = self.snapshots[stop]
        if stop != self.now or new.is_of_commit or is_too_wide(self.project.root):
            return []
        paths = unseen.touched_and_unlisted(self.project, old, new, self._passing_started_ns)
        if not paths:
            return []
        fuller = self.reader.take(new, named=paths, touched=paths)
        changes = compare(self.reader, old, fuller)
        return [change for change in changes if change.path in paths and not self._authorship.is_output(change)]

    def _saved_while_failing(self, start: int, stop: int) -> list[FileChange]:
        """Return the files saved during the run at `start`, which that run's snapshot already holds."""
        run = self.run_at(start)
        if run is None or git_runs.runs_hooks(run):  # hooks rewrite files, and put unstaged ones away and back
            return []
        written = self.snapshots[start].written_since(run.started_ns)
        saved = {path for path in written if self._authorship.runs_that_wrote(path) == 1}
        if not saved or stop != self.now:
            return []
        changes = compare(self.reader, self._as_last_known(start, saved), self.snapshots[stop])
        changes = [change for change in changes if change.path in saved and self._is_hand_written(change, run)]
        return [_with_unknown_past(change) for change in changes]

    def _is_hand_written(self, change: FileChange, run: Run) -> bool:
        """Return whether a file that changed during the run is likelier the person's work than the command's."""
        if not change.after or kinds.is_probably_output(change.path) or is_generated(change):
            return False
        if is_source(change):
            return change.is_text or bool(languages.of_file(change.path))
        if not change.is_text or _may_be_a_commands_note(change.path):
            return False
        # A command that fails may well leave a report or a marker behind, but that is a new file.
        return bool(change.before) or _existed_at(self.project.path(change.path), run.started_ns)

    def _as_last_known(self, moment: int, paths: set[str]) -> Snapshot:
        """Return the snapshot of a moment, with these files as the snapshot before it, or else git, has them."""
        snapshot = self.snapshots[moment]
        entries = {path: entry for path, entry in snapshot.entries.items() if path not in paths}
        if moment > 0:
            earlier_entries = self.snapshots[moment - 1].entries
            for path in paths & earlier_entries.keys():
                entries[path] = earlier_entries[path]
        return snapshot._replace(entries=entries)

    def _edits(self, start: int, stop: int) -> list[Edit]:
        """Return the edits of the shortlist's files between two moments, those of the file saved last first."""
        examined = [change for change in self.changes(start, stop) if change.path not in self.shortlist.left_out]
        edits = edits_of(self._latest_first(examined))
        if len(edits) > MAX_EDITS_COMPARED:  # not all will be weighed, and a formatter's must not crowd out the fix
            edits.sort(key=changes_only_blanks)
        return edits

    def _unmasked_edits(self, start: int, stop: int) -> list[Edit]:
        """Return the same edits for judging, which needs no masking. Nothing of these may be stored."""
        return [edit.unmasked for edit in self.edits(start, stop)]

    @cached_property
    def shortlist(self) -> Shortlist:
        errors = [error for run in self.failed_runs for error in run.errors]
        steps = [self._latest_first(self.changes(moment, moment + 1)) for moment in reversed(range(self.now))]
        return Shortlist(self.project, errors, steps)

    def left_out(self, start: int, stop: int) -> list[FileChange]:
        """Return the changes that `edits` leaves out. A file has one for each run before which it changed."""
        if not self.shortlist.left_out:
            return []
        paths = {change.path for change in self.changes(start, stop)} & self.shortlist.left_out
        steps = [self.changes(moment, moment + 1) for moment in range(start, stop)]
        return [change for step in steps for change in step if change.path in paths]

    def _latest_first(self, changes: list[FileChange]) -> list[FileChange]:
        return sorted(changes, key=lambda change: self._last_saved_ns.get(change.path, 0), reverse=True)

    @cached_property
    def _last_saved_ns(self) -> dict[str, int]:
        """Return when each file was last saved: by the journal, and by file times for what the monitor missed."""
        times = {path: entry.changed_ns for path, entry in self.snapshots[self.now].entries.items()}
        for saved_ns, path in self.journal:
            times[path] = saved_ns
        return times


def _may_be_a_commands_note(path: str) -> bool:
    _, extension = os.path.splitext(path)
    return extension in ("", ".txt", ".out") or kinds.is_lockfile(path)


def _existed_at(full_path: str, time_ns: int) -> bool:
    from epl_run.system.birth_time import birth_ns  # not at the top, as it loads ctypes

    born_ns = birth_ns(full_path)
    return born_ns is not None and born_ns < time_ns


def _with_unknown_past(change: FileChange) -> FileChange:
    """A file with no earlier content may well have been there, so it is known by name only."""
    if change.before:
        return change
    return FileChange(change.path, Content(UNCOPIED), change.after)
