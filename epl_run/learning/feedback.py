"""What became of a suggestion: it was shown, applied, rejected, undone or rolled back."""

from collections.abc import Callable

from epl_run import config
from epl_run.learning import discarding
from epl_run.model import Fix, Pattern, Run, Suggestion, increment
from epl_run.project import Project
from epl_run.recall.sameness import is_rejected, opaque_key
from epl_run.store import cycles, setbacks, spool
from epl_run.store.opening import store_of
from epl_run.store.patterns import PatternStore
from epl_run.store.setbacks import Trial
from epl_run.store.undo_log import Applied
from epl_run.system import clock


def reject(store: PatternStore, project: Project, chosen: Suggestion, trial: Trial | None) -> None:
    """Record that a fix is wrong for this error, unless that is known already. With no failure, there is no trial."""
    if is_rejected(chosen.fix, chosen.error):
        return
    message = _message_to_keep(project, chosen)
    # A hint says that the fix may not fit, so it has not failed if it does not.
    has_failed = trial is None or trial.was_shown

    def rejected(fix: Fix) -> Fix:
        if has_failed:
            fix = _failed(fix, store.machine)
        return fix._replace(rejected_for=(*fix.rejected_for, message))

    change_fix(store_of(chosen.pattern.id, project, store), chosen.pattern.id, chosen.fix.uid, rejected)
    if trial:
        setbacks.add(project, trial, "rejected")
    if has_failed:
        log(project, chosen.fix_id, chosen.error.category, "rejected")


def _message_to_keep(project: Project, chosen: Suggestion) -> str:
    """The fix may be synced, or shared through the project, and then the error's words must not go with it."""
    is_private = project.is_among(config.load().local_only_projects)
    if is_private or chosen.fix.source == "project":
        return opaque_key(chosen.error)
    return chosen.error.message


def note_applied(project: Project, failed: Run, trial: Trial) -> None:
    """Tell the failure's cycle of the fix, so that a pass can credit it even if no run has shown it."""
    if cycle := cycles.of_failure(project, failed):
        cycles.change(cycle, lambda current: current.with_offer(trial.fix_id, trial.edits))


def note_undone(project: Project, step: Applied) -> None:
    discarding.forget_runs_with_patch(project, step)
    if step.trial:
        setbacks.add(project, step.trial, "undone")
    if step.trial is None or step.trial.was_shown:
        log(project, step.fix_id, step.category, "undone")


def note_rolled_back(store: PatternStore, project: Project, chosen: Suggestion, trial: Trial) -> None:
    setbacks.add(project, trial, "rolled back")
    if trial.was_shown:
        change_fix(store, chosen.pattern.id, chosen.fix.uid, lambda fix: _failed(fix, store.machine))


def log(project: Project, fix_id: str, category: str, event: str) -> None:
    spool.add("suggestion", at=clock.now(), root=project.root, fix=fix_id, event=event, category=category)


def _failed(fix: Fix, machine: str) -> Fix:
    return fix._replace(failed=increment(fix.failed, machine))


def change_fix(store: PatternStore, pattern_id: str, fix_uid: str, change: Callable[[Fix], Fix]) -> None:
    """Change the fix as the store has it now, which may be newer than a suggestion's copy."""

    def change_pattern(pattern: Pattern) -> Pattern:
        fixes = []
        for fix in pattern.fixes:
            if fix.uid == fix_uid:
                fix = change(fix)
            fixes.append(fix)
        return pattern._replace(fixes=tuple(fixes))

    store.change(pattern_id, change_pattern)
