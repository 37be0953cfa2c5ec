"""Copy a project's files as they were at a pass, though the copying starts only after it.

A file that has been written since is *late*. Its text at the pass is lost, so an older text stands in for it. That
may show too much as changed, but never too little.
"""

import os
from collections.abc import Iterable

from epl_run import redact
from epl_run.changes import git, kinds, reflog
from epl_run.changes.compare import contents
from epl_run.changes.listing import Listing
from epl_run.changes.snapshot import ABSENT, TEXT, UNCOPIED, Content, Entry, Snapshot, Snapshots
from epl_run.changes.unseen import changed_ns
from epl_run.project import Project
from epl_run.redact import secret_files
from epl_run.store import pass_notes
from epl_run.store.last_passes import LastPass
from epl_run.syntax import languages

MAX_TRIES = 3
# A file that was there, with a text that is not known.
_UNKNOWN = Entry(UNCOPIED)


class PassCopies(Snapshots):
    """These outlast any cycle, so their secrets are masked."""

    def __init__(self, project: Project, ignore: list[str]) -> None:
        super().__init__(project, pass_notes.folder_of(project), ignore)
        self._secrets_of_env_files = secret_files.secrets_in_env_files(project.root)

    def as_at(self, passed: LastPass, previous: Snapshot | None) -> Snapshot:
        """`previous` is the project's latest snapshot, whose copies are used again where they still hold."""
        now, left_commit = self._take_at_rest(passed, previous)
        then = now._replace(entries=dict(now.entries), taken_ns=passed.started_ns, reflog_size=passed.reflog_size)
        if left_commit:
            then = then._replace(heads=now.heads | {"": left_commit})

        known = {*now.entries, *(previous.entries if previous else ())}
        late = sorted(path for path in known if self._is_late(path, passed))
        self._put_back(late, then, previous)
        self._mark_those_that_would_not_show(late, then, now)
        return then

    def _take_at_rest(self, passed: LastPass, previous: Snapshot | None) -> tuple[Snapshot, str | None]:
        """Return the files as they are, and the commit that HEAD has left. In `make && git pull`, git is at work."""
        left_commit = self._commit_left_since(passed)
        touched = self._touched_since(passed, left_commit)
        for _ in range(MAX_TRIES):
            now = self.take(previous, touched=touched)
            as_taken = left_commit, touched
            left_commit = self._commit_left_since(passed)
            touched = self._touched_since(passed, left_commit)
            if (left_commit, touched) == as_taken:
                break
        return now, left_commit

    def _commit_left_since(self, passed: LastPass) -> str | None:
        moves = reflog.moves(self.project, passed.reflog_size, reflog.size(self.project))
        return moves[0].old if moves and moves[0].old.strip("0") else None

    def _touched_since(self, passed: LastPass, left_commit: str | None) -> list[str]:
        """git calls a file clean that has been committed, stashed or restored since the pass."""
        root = self.project.root
        if not self.project.git_folder():
            return []
        written = [path for path in git.tracked_files(root) if changed_ns(f"{root}/{path}") >= passed.started_ns]
        committed = git.changed_between(root, left_commit, "HEAD") if left_commit else []
        return written + committed

    def _is_late(self, path: str, passed: LastPass) -> bool:
        """Its time is read after its text, so a write in between counts too."""
        full_path = self.project.path(path)
        written_ns = changed_ns(full_path)
        if not written_ns:
            return _folder_changed_ns(full_path) >= passed.ended_ns
        # The person may have gone on typing while the command ran. Any other file is taken for its output.
        is_code = languages.of_file(path) is not None and not kinds.is_probably_output(path)
        return written_ns >= (passed.started_ns if is_code else passed.ended_ns)

    def _put_back(self, late: list[str], then: Snapshot, previous: Snapshot | None) -> None:
        """Give each late file its latest known text: that of the pass before, or else the commit's."""
        commit = then._replace(entries={})
        committed = contents(self, commit, late)
        for path in late:
            was_listed = then.entries.pop(path, _UNKNOWN).kind != ABSENT
            if previous and path in previous.entries and (previous.heads == then.heads or not committed[path]):
                then.entries[path] = previous.entries[path]
            elif was_listed and not committed[path] and not previous:
                then.entries[path] = _UNKNOWN

    def _mark_those_that_would_not_show(self, late: list[str], then: Snapshot, now: Snapshot) -> None:
        """`git stash` gives a file the very text that stands in for it."""
        stand_ins = contents(self, then, late)
        for path, content in contents(self, now, late).items():
            if content and content == stand_ins[path]:
                then.entries[path] = _UNKNOWN

    def _paths_to_look_at(self, listing: Listing, known: Iterable[str], named: set[str], touched: set[str]) -> set[str]:
        """A file that has been committed since the pass before needs no copy any more."""
        return super()._paths_to_look_at(listing, (), named, touched)

    def _read(self, path: str, entry: Entry) -> Content:
        content = super()._read(path, entry)
        if content.kind != TEXT:
            return content
        masked = redact.mask(content.data.decode(errors="surrogateescape"), self._secrets_of_env_files)
        return content._replace(data=masked.encode(errors="surrogateescape"))


def _folder_changed_ns(full_path: str) -> int:
    """Return when a file may have been deleted, which is when the nearest folder that is left last changed."""
    folder = os.path.dirname(full_path)
    return changed_ns(folder) or _folder_changed_ns(folder)
