"""What became of a suggestion: it was shown, applied, rejected, undone or rolled back.

insights/showings.py reads the events that are logged here.
"""

from collections.abc import Callable, Sequence

from epl_run import config
from epl_run.model import Error, Fix, Pattern, Run, Suggestion, increment
from epl_run.project import Project
from epl_run.recall.sameness import is_rejected, opaque_key
from epl_run.store import cycles, last_failure, setbacks, spool
from epl_run.store.cycles import Cycle
from epl_run.store.opening import store_of
from epl_run.store.patterns import PatternStore
from epl_run.store.setbacks import Trial
from epl_run.system import clock


def reject(
    store: PatternStore, project: Project, chosen: Suggestion, trial: Trial | None, *, was_named: bool = False
) -> None:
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
    _log_rejection(project, chosen, is_a_hint=not has_failed and not was_named)


def _log_rejection(project: Project, chosen: Suggestion, *, is_a_hint: bool) -> None:
    """A hint counts only once it has been applied. Any other fix counts as shown, though no run printed it."""
    failed = last_failure.load(project)
    cycle = failed and cycles.of_failure(project, failed)
    was_applied = cycle and any(offer.fix_id == chosen.fix_id for offer in cycle.offers)
    if is_a_hint and not was_applied:
        return
    if cycle:
        log_in_cycle(cycle, chosen.fix_id, "offered", chosen.error.category)
    log(project, chosen.fix_id, chosen.error.category, "rejected")


def _message_to_keep(project: Project, chosen: Suggestion) -> str:
    """The fix may be synced, or shared through the project, and then the error's words must not go with it."""
    is_private = project.is_among(config.load().local_only_projects)
    if is_private or chosen.fix.source == "project":
        return opaque_key(chosen.error)
    return chosen.error.message


def note_applied(project: Project, failed: Run, trial: Trial) -> None:
    """Tell the failure's cycle of the fix, so that a pass can credit it even if no run has shown it."""
    category = _category_of(trial, failed)
    cycle = cycles.of_failure(project, failed)
    if cycle is None:
        _log_at(failed.started, project, trial.fix_id, category, "applied")
        return
    cycles.change(cycle, lambda current: current.with_offer(trial.fix_id, trial.edits))
    log_in_cycle(cycle, trial.fix_id, "applied", category)


def _category_of(trial: Trial, failed: Run) -> str:
    for error in failed.errors:
        if opaque_key(error) == trial.error_key:
            return error.category
    return failed.errors[0].category


def note_rolled_back(store: PatternStore, project: Project, chosen: Suggestion, trial: Trial) -> None:
    setbacks.add(project, trial, "rolled back")
    log(project, chosen.fix_id, chosen.error.category, "rolled back")
    if trial.was_shown:
        change_fix(store, chosen.pattern.id, chosen.fix.uid, lambda fix: _failed(fix, store.machine))


def note_shown(project: Project, run: Run, fixes: Sequence[Suggestion], cycle: Cycle | None) -> None:
    """Log the first fix for each of the run's errors. One of the others counts once the person acts on it."""
    first_by_error: dict[Error, Suggestion] = {}
    for suggestion in fixes:
        first_by_error.setdefault(suggestion.error, suggestion)
    for error, suggestion in first_by_error.items():
        if cycle is None:
            _log_at(run.started, project, suggestion.fix_id, error.category, "shown")
        elif suggestion.fix_id not in cycle.shown:
            log_in_cycle(cycle, suggestion.fix_id, "offered", error.category)


def log_in_cycle(cycle: Cycle, fix_id: str, event: str, category: str | None = None) -> None:
    """The event gets the time at which the cycle began. That is how a fix counts once, however often it comes up."""
    _log_at(cycle.first.started, cycle.project, fix_id, category or cycle.first.errors[0].category, event)


def log(project: Project, fix_id: str, category: str, event: str) -> None:
    _log_at(clock.now(), project, fix_id, category, event)


def _log_at(at: float, project: Project, fix_id: str, category: str, event: str) -> None:
    spool.add("suggestion", at=at, root=project.root, fix=fix_id, event=event, category=category)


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
