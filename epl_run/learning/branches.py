"""Whether what is checked out goes on from a state that failed. A failing run may ask, so this loads little."""

from epl_run.changes import git, reflog
from epl_run.changes.reflog import Move
from epl_run.changes.snapshot import Snapshot
from epl_run.project import DETACHED, Project


def continues(project: Project, cycle_branch: str | None, at_failure: Snapshot) -> bool:
    """Return whether this is the branch that failed, or a new branch or detached HEAD that started where it stood."""
    branch = project.branch()
    failed_commit = at_failure.heads.get("")
    is_same_branch = branch == cycle_branch and branch != DETACHED
    if is_same_branch or branch is None or failed_commit is None:
        return True

    moves = reflog.moves(project, at_failure.reflog_size, reflog.size(project))
    if not _stays_with_the_work(moves) or _was_left_in_the_stash(project, at_failure):
        return False
    if not moves and not git.is_ancestor(project.root, failed_commit, "HEAD"):  # the reflog is turned off
        return False
    return _is_since_the_failure(project, cycle_branch, branch, at_failure, moves)


def _is_since_the_failure(
    project: Project, cycle_branch: str | None, branch: str, at_failure: Snapshot, moves: list[Move]
) -> bool:
    if branch == DETACHED or _was_renamed(cycle_branch, branch, moves):
        return True
    return reflog.is_new_branch(project, branch, at_failure.taken_ns)


def _stays_with_the_work(moves: list[Move]) -> bool:
    """Return whether HEAD was never switched to another commit, or has come back to the one that it left."""
    left_at = None
    for move in moves:
        if move.action != "checkout":
            continue
        left_at = left_at or move.old
        if move.new == left_at:
            left_at = None
    return left_at is None


def _was_left_in_the_stash(project: Project, at_failure: Snapshot) -> bool:
    if not at_failure.entries or reflog.stash_count(project) <= at_failure.stashes:
        return False
    status = git.status(project.root)
    return status is not None and not status.modified


def _was_renamed(old_name: str | None, new_name: str, moves: list[Move]) -> bool:
    name = old_name
    for move in moves:
        _, is_renaming, renamed = move.message.partition(f"renamed refs/heads/{name} to refs/heads/")
        if is_renaming:
            name = renamed
    return name == new_name
