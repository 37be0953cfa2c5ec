"""End a cycle, or take attempts out of it, with nothing learned."""

from collections.abc import Sequence

from epl_run.learning.named_files import named_by_runs
from epl_run.project import Project
from epl_run.store import cycles, spool
from epl_run.store.cycles import Attempt, Cycle
from epl_run.store.undo_log import Applied
from epl_run.system import clock


def discard(cycle: Cycle, reason: str) -> str:
    """Close the cycle, and return what the log says of it. It counts towards no guardrail. Hold the lock."""
    resolution = f"{reason}; nothing was learned"
    spool.add(
        "cycle",
        id=cycle.id,
        at=cycle.first.started,
        root=cycle.root,
        closed=clock.now(),
        discarded=True,
        severity="minor",
        resolution=resolution,
    )
    cycles.close(cycle)
    return resolution


def drop_attempts(cycle: Cycle, dropped: Sequence[Attempt], reason: str) -> None:
    """The cycle is discarded if it has no others. Hold the lock."""
    kept = tuple(attempt for attempt in cycle.attempts if attempt not in dropped)
    if kept:
        cycles.save(cycle._replace(attempts=kept))
    else:
        discard(cycle, reason)


def forget_runs_with_patch(project: Project, step: Applied) -> None:
    """epl's own patch has been taken back, so the failures that it caused are nobody's mistake."""
    with cycles.locked(project):
        for cycle in cycles.of_project(project):
            patched = [attempt for attempt in cycle.attempts if attempt.run.started > step.at]
            is_older = len(patched) < len(cycle.attempts)
            if patched and (is_older or _may_come_from(step, cycle)):
                drop_attempts(cycle, patched, "epl's patch was taken back")


def _may_come_from(step: Applied, cycle: Cycle) -> bool:
    """An error that lies in other files is the person's own, though it was first met while the patch was there."""
    named = named_by_runs([cycle.latest])
    is_failed_test = any(error.test for error in cycle.latest.errors)
    return is_failed_test or not named or any(written.path in named for written in step.files)
