"""Which commit made a hunk, and whether it came by a pull, a merge or a switch."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from epl_run import redact
from epl_run.causes.suspect import Commit, Suspect
from epl_run.changes import reflog
from epl_run.changes.compare import contents
from epl_run.changes.edits import Edit, differing_spans
from epl_run.changes.snapshot import Snapshot, Snapshots
from epl_run.learning.wording import shortened
from epl_run.records import diffs
from epl_run.system.git_command import ask

MAX_COMMITS_OF_A_FILE = 100
MAX_SUBJECT = 80
# What the reflog calls a move, and what a person would.
_ARRIVALS = {"checkout": "switch", "am": "patch", "clone": "pull"}
_HEADER = "--format=%x00%m %H %ae %s"
_PLAIN_DIFF = ("--no-ext-diff", "--no-textconv", "--no-renames", "--no-color", "--no-show-signature", "--unified=0")


class _Touch(NamedTuple):
    """What one commit did to a file, seen from the pass towards the failure."""

    commit: Commit
    author: str
    removed: Counter[str]
    added: Counter[str]


class Arrivals:
    def __init__(self, snapshots: Snapshots, old: Snapshot, new: Snapshot) -> None:
        self._snapshots = snapshots
        self._root = snapshots.project.root
        self._new = new
        self._old_head = old.heads.get("")
        self._new_head = new.heads.get("")
        self._moves = reflog.moves(snapshots.project, old.reflog_size, new.reflog_size)
        self._touches: dict[str, list[_Touch]] = {}
        self._arrival_of: dict[str, str] = {}

    def attribute(self, suspect: Suspect) -> Suspect:
        """Return the suspect with its commit, if it has one."""
        has_moved = self._old_head and self._new_head and self._old_head != self._new_head
        if not has_moved or suspect.edit is None or self._is_uncommitted(suspect.edit):
            return suspect
        touch = self._touch_that_made(suspect.edit.unmasked)
        if touch is None:
            return suspect
        if self._is_own_work(touch):
            return suspect._replace(commit=touch.commit)
        commit = touch.commit._replace(arrival=self._how_it_came(touch.commit))
        return suspect._replace(kind="commit" if suspect.kind == "edit" else suspect.kind, commit=commit)

    def _is_uncommitted(self, edit: Edit) -> bool:
        if edit.path not in self._new.entries:
            return False
        committed = contents(self._snapshots, self._new._replace(entries={}), [edit.path])[edit.path]
        if committed is None or edit.of_file:
            return committed != edit.change.after
        spans = differing_spans(self._snapshots.text_of(committed.data).lines, edit.unmasked.change.new)
        return any(_overlap(span.new_start, span.new_stop, edit) for span in spans)

    def _touch_that_made(self, edit: Edit) -> _Touch | None:
        """That is the one with the most of its lines, and of equals the latest."""
        touches = self._touches_of(edit.path)
        if edit.of_file:
            return next(iter(touches), None)
        removed, added = _counted(edit.removed), _counted(edit.added)

        def lines_in_common(touch: _Touch) -> int:
            return (touch.removed & removed).total() + (touch.added & added).total()

        if best := max(filter(lines_in_common, touches), key=lines_in_common, default=None):
            return best
        # A merge shows no lines, nor does a commit whose files a partial clone lacks.
        return next((touch for touch in touches if not touch.removed and not touch.added), None)

    def _touches_of(self, path: str) -> list[_Touch]:
        if path not in self._touches:
            which = (f"--max-count={MAX_COMMITS_OF_A_FILE}", f"{self._old_head}...{self._new_head}", "--", path)
            output = ask(self._root, "log", "--left-right", _HEADER, *_PLAIN_DIFF, *which)
            output = output or ask(self._root, "log", "--left-right", _HEADER, "--no-show-signature", *which) or b""
            _, *records = output.decode(errors="surrogateescape").split("\0")
            self._touches[path] = [_touch_in(record) for record in records if record.startswith(("< ", "> "))]
        return self._touches[path]

    def _is_own_work(self, touch: _Touch) -> bool:
        """A rebase gives a commit a new id, so one that was made since the pass is known by its subject."""
        if touch.commit.is_taken_away or touch.author != self._own_address:
            return False
        made = [move.message.partition(": ")[2] for move in self._moves if move.action == "commit"]
        return not self._moves or touch.commit.subject in map(_subject, made)

    @cached_property
    def _own_address(self) -> str:
        identity = ask(self._root, "var", "GIT_AUTHOR_IDENT") or b""
        return identity.decode(errors="surrogateescape").partition("<")[2].partition(">")[0]

    def _how_it_came(self, commit: Commit) -> str:
        """Name the first move after which the commit was there, or was gone."""
        if commit.id not in self._arrival_of:
            moves = [move for move in self._moves if move.action != "commit"]
            # Each look starts git, so it is spared where all moves are of one kind.
            if len({move.action for move in moves}) > 1:
                moves = [move for move in moves if self._brings_or_takes(move, commit)][-1:] or moves
            action = moves[-1].action if moves else "commit"
            self._arrival_of[commit.id] = _ARRIVALS.get(action, action)
        return self._arrival_of[commit.id]

    def _brings_or_takes(self, move: reflog.Move, commit: Commit) -> bool:
        without, with_it = (move.new, move.old) if commit.is_taken_away else (move.old, move.new)
        return commit.id.encode() in (ask(self._root, "rev-list", f"{without}..{with_it}") or b"")


def _overlap(start: int, stop: int, edit: Edit) -> bool:
    """A deletion has no lines, only a place."""
    if start == stop or edit.new_start == edit.new_stop:
        return start <= edit.new_stop and edit.new_start <= stop
    return start < edit.new_stop and edit.new_start < stop


def _counted(lines: list[str]) -> Counter[str]:
    return Counter(line.rstrip("\r\n") for line in lines)


def _subject(text: str) -> str:
    return shortened(redact.mask(text.strip()), MAX_SUBJECT)


def _touch_in(record: str) -> _Touch:
    header, _, diff = record.partition("\n")
    side, commit_id, author, subject = header.split(" ", 3)
    blocks = [block for file in diffs.parse(diff) for block in file.blocks]
    removed = _counted([line for block in blocks for line in block.removed])
    added = _counted([line for block in blocks for line in block.added])
    if side == "<":
        return _Touch(Commit(commit_id, _subject(subject), is_taken_away=True), author, added, removed)
    return _Touch(Commit(commit_id, _subject(subject)), author, removed, added)
