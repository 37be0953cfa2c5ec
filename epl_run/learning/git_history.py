"""What git did between a failure and a pass."""

from epl_run.changes import git, reflog
from epl_run.changes.edits import Edit
from epl_run.changes.reflog import Move
from epl_run.changes.snapshot import Snapshot
from epl_run.learning import git_runs
from epl_run.learning.abandoned import undoing_edits
from epl_run.learning.branches import continues
from epl_run.learning.clues import Clues, Evidence
from epl_run.learning.lesson import Lesson
from epl_run.learning.timeline import Timeline
from epl_run.toolchains.lines import words_of

_BRINGING_ACTIONS = ("pull", "merge", "rebase", "reset", "cherry-pick")
_UPDATE_SUBMODULES = "git submodule update --init --recursive"


def carries_cycle(cycle_branch: str | None, timeline: Timeline) -> bool:
    """Return whether what is checked out now goes on from the state that last failed."""
    failed = timeline.failed_runs[-1]
    if git_runs.is_gits_own(failed.errors[0], failed):  # a stash, or another branch, may be just what it took
        return True
    at_failure = timeline.snapshots[timeline.now - 1]
    return continues(timeline.project, cycle_branch, at_failure) and not timeline.is_stashed


def gave_up(timeline: Timeline, lesson: Lesson) -> bool:
    """Return whether the error went because the work that had it was thrown away with git."""
    undoing = undoing_edits(timeline, lesson)
    if not undoing:
        return False
    clues = Clues(lesson.error)
    for_giving_up = max(clues.evidence(edit.unmasked) for edit in undoing)
    for_a_mend = [clues.evidence(edit.unmasked) for edit in set(lesson.edits).difference(undoing)]
    for_a_mend += [clues.command_evidence(line) for line in lesson.commands if "git" not in words_of(line)]
    return for_giving_up >= max(for_a_mend, default=Evidence.NONE)


def mended_by_history(timeline: Timeline, lesson: Lesson, clues: Clues, in_doubt: set[str]) -> Lesson | None:
    """Return the lesson as it should be if a pull, rebase or reset brought any of its edits, or else None.

    `in_doubt` has the files that were not examined, and may be the fix instead of these edits.
    """
    before = timeline.snapshots[lesson.start]
    after = timeline.snapshots[lesson.end]
    if submodules := _updated_submodules(timeline.project.root, before, after):
        return _mended_by_submodules(lesson, submodules, clues)
    all_moves = reflog.moves(timeline.project, before.reflog_size, after.reflog_size)
    commits = _moves_by(("commit",), all_moves)
    moves = _moves_by(_BRINGING_ACTIONS, all_moves)
    if not moves:
        return None
    brought = _files_brought(timeline.project.root, before, moves, commits)
    own_edits = [edit for edit in lesson.edits if edit.path not in brought]
    if own_edits == lesson.edits or not in_doubt <= brought:
        return None
    if pointed_at := _pointed_at(own_edits, clues):
        return lesson._replace(edits=pointed_at)
    return lesson._replace(commands=[f"git {moves[-1].action}"], kind="history")


def _moves_by(actions: tuple[str, ...], moves: list[Move]) -> list[Move]:
    return [move for move in moves if move.action in actions]


def _pointed_at(own_edits: list[Edit], clues: Clues) -> list[Edit]:
    """An edit of the person's own that the error points at is likelier to be the fix than what git brought."""
    return [edit for edit in own_edits if clues.evidence(edit) >= Evidence.NEAR]


def _updated_submodules(root: str, before: Snapshot, after: Snapshot) -> tuple[str, ...]:
    """Return the folders of the submodules that were brought to the commit which the project already asked for."""
    commit = before.heads.get("")
    moved = [folder for folder, head in after.heads.items() if folder and head != before.heads.get(folder)]
    if not commit or not moved:
        return ()
    wanted = git.submodule_commits(root, commit, moved)
    return tuple(folder for folder in moved if folder in wanted and wanted[folder] == after.heads[folder])


def _mended_by_submodules(lesson: Lesson, submodules: tuple[str, ...], clues: Clues) -> Lesson:
    own_edits = [edit for edit in lesson.edits if not edit.path.startswith(submodules)]
    if pointed_at := _pointed_at(own_edits, clues):
        return lesson._replace(edits=pointed_at)
    typed = [line for line in lesson.commands if "submodule" in words_of(line)]
    return lesson._replace(edits=[], commands=typed or [_UPDATE_SUBMODULES])


def _files_brought(root: str, before: Snapshot, moves: list[Move], commits: list[Move]) -> set[str]:
    """Return the files that the moves changed, and that the person did not write as well."""
    status = git.status(root)
    if not status:
        return set()
    dirty_now = {*status.modified, *status.untracked}
    dirty_before = set(before.entries)
    moved = _files_changed_by(root, moves)
    written = _files_changed_by(root, commits) | (dirty_now - dirty_before)
    return moved - written


def _files_changed_by(root: str, moves: list[Move]) -> set[str]:
    paths: set[str] = set()
    for move in moves:
        paths.update(git.changed_between(root, move.old, move.new))
    return paths


def only_settles_a_conflict(lesson: Lesson) -> bool:
    """Which side to keep is a new choice each time, so nothing of it can be used again."""
    removed = [line for edit in lesson.edits for line in edit.removed]
    return not lesson.commands and any(line.startswith(("<<<<<<< ", ">>>>>>> ")) for line in removed)
