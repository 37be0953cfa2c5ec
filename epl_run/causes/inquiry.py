"""Compare a failure with the last pass of its command, and put what has changed in order of suspicion."""

from collections.abc import Iterator
from functools import cached_property

from epl_run.causes import differences, keeping, lockfiles, weighing
from epl_run.causes.arrivals import Arrivals
from epl_run.causes.passes import last_pass_of
from epl_run.causes.surroundings import Surroundings
from epl_run.causes.suspect import Suspect, Tie
from epl_run.changes import kinds
from epl_run.changes.file_change import FileChange
from epl_run.changes.snapshot import Snapshot, Snapshots
from epl_run.config import Config
from epl_run.learning.named_files import named_by_error
from epl_run.model import Run
from epl_run.project import Project
from epl_run.redact import secret_files
from epl_run.signatures.signature import identity
from epl_run.store import cycles, last_passes, pass_notes
from epl_run.syntax import languages


class Inquiry:
    """With no pass to go by, the last commit stands in for one."""

    def __init__(
        self, project: Project, failed: Run, config: Config, most_files: int = differences.MAX_FILES_EXAMINED
    ) -> None:
        self._most_files = most_files
        keeping.catch_up(project)
        self.project = project
        self.failed = failed
        self.error = failed.errors[0]
        self.cycle = cycles.of_failure(project, failed)
        self.snapshots = Snapshots(project, self.cycle.folder if self.cycle else "", config.ignore_files)
        self.at_failure = self._snapshot_of_failure()

        self._passes = last_passes.of_project(project) if config.remember_passes else []
        self.passed = last_pass_of(failed, self._passes)
        self.at_pass = self._snapshot_of_pass()
        if self.at_pass is None:
            self.passed = None
            self.at_pass = self._last_commit()

    @cached_property
    def changes(self) -> list[FileChange]:
        if self.at_pass is None:
            return []
        changes = differences.changes_between(self.snapshots, self.at_pass, self.at_failure, self.error)
        # What the failing run wrote is an effect of the cause, at most.
        written = self.at_failure.written_since(self.failed.started_ns) if self.failed.started_ns else set()
        if not self.cycle:  # the files are those of now, and the person may have saved some since
            written = {path for path in written if not languages.of_file(path)}
        return [change for change in changes if change.path not in written]

    @cached_property
    def suspects(self) -> list[Suspect]:
        """The likeliest is first. None has its commit yet."""
        surroundings = Surroundings(self.project, self.failed, self.error)
        suspects = surroundings.since(self.passed) if self.passed else []
        in_files = []
        for change in self.changes:
            if secret_files.is_env_file(change.path):
                suspects += surroundings.in_env_file(change) if self.passed else []
            elif lockfile := lockfiles.not_installed(self.project, self.failed, change, self._passes):
                suspects.append(lockfile)
            else:
                in_files.append(change)
        suspects += self._cleared_by_an_earlier_failure(list(self._weighed(in_files)))
        return sorted(suspects, key=lambda suspect: -suspect.weight)

    def with_commits(self, suspects: list[Suspect]) -> Iterator[Suspect]:
        """Each file costs a look at git's log."""
        return map(self._arrivals.attribute, suspects) if self._arrivals else iter(suspects)

    @cached_property
    def _arrivals(self) -> Arrivals | None:
        return Arrivals(self.snapshots, self.at_pass, self.at_failure) if self.at_pass else None

    def _weighed(self, changes: list[FileChange]) -> Iterator[Suspect]:
        hunks, whole_files = differences.hunks_of(changes, self.error, self.at_failure.entries, self._most_files)
        saved_ns = {path: entry.changed_ns for path, entry in self.at_failure.entries.items()}
        if hunks:
            yield from weighing.weigh(self.error, self.project, hunks, saved_ns)
        yield from map(weighing.unexamined, whole_files)

    def _cleared_by_an_earlier_failure(self, suspects: list[Suspect]) -> list[Suspect]:
        """A hunk that was made after the error first came is an attempt to mend it, or other work."""
        first = self._snapshot_of_first_failure()
        if first is None or self.at_pass is None:
            return suspects
        made_since = differences.changes_between(self.snapshots, first, self.at_failure, self.error)
        paths = {change.path for change in made_since if not kinds.is_lockfile(change.path)}
        earlier = differences.changes_between(self.snapshots, self.at_pass, first, self.error)
        edits_then = differences.edits_in(earlier, paths)

        def judged(suspect: Suspect) -> Suspect:
            edit = suspect.edit
            if edit is None or edit.path not in paths or any(differences.meet(edit, then) for then in edits_then):
                return suspect
            return suspect._replace(reason="it came after the error", weight=weighing.HARMLESS, tie=Tie.UNLIKELY)

        return list(map(judged, suspects))

    def _snapshot_of_failure(self) -> Snapshot:
        for attempt in self.cycle.attempts if self.cycle else ():
            if attempt.run.started == self.failed.started and (snapshot := self._load(attempt.snapshot)):
                return snapshot
        return self.snapshots.take(None, named_by_error(self.error))

    def _snapshot_of_first_failure(self) -> Snapshot | None:
        """Return that of the first of the latest attempts that all had this error, unless that is this one."""
        first = None
        for attempt in reversed(self.cycle.attempts if self.cycle else ()):
            is_since_the_pass = not self.passed or attempt.run.started_ns >= self.passed.ended_ns
            if not is_since_the_pass or identity(self.error) not in map(identity, attempt.run.errors):
                break
            first = attempt
        if first is None or first.run.started == self.failed.started:
            return None
        return self._load(first.snapshot)

    def _load(self, name: str) -> Snapshot | None:
        try:
            return self.snapshots.load(name)
        except (ValueError, TypeError):
            return None

    def _snapshot_of_pass(self) -> Snapshot | None:
        if self.passed is None:
            return None
        try:
            snapshot = self.snapshots.borrow(pass_notes.folder_of(self.project), self.passed.snapshot)
        except (ValueError, TypeError):
            return None
        return snapshot if self.snapshots.has_packs_of(snapshot) else None

    def _last_commit(self) -> Snapshot | None:
        if not self.at_failure.heads.get(""):
            return None
        return self.at_failure._replace(name="", entries={}, taken_ns=0)
