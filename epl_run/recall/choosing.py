"""The one suggestion that a command such as `apply` or `reject` is about."""

from epl_run.model import Fix, Pattern, Suggestion
from epl_run.problems import Problem
from epl_run.project import Project
from epl_run.recall.precedents.found import as_suggestion
from epl_run.recall.revisiting import Failure
from epl_run.store.opening import store_of
from epl_run.store.patterns import PatternStore, fix_named

MAX_ERRORS_TRIED = 20


def best_for(failure: Failure) -> Suggestion:
    """Return the best match, which may be a hint or a silent one."""
    if not failure.suggestions:
        raise Problem("no stored fix matches the latest failure")
    return failure.suggestions[0]


def first_shown(failure: Failure) -> Suggestion:
    """Return what the run printed first, or would have, though it may have been taken back since."""
    for told in failure.run.told:
        if told.voice and (suggestion := failure.as_told(told)):
            return suggestion
    if failure.run.shown:
        return named(failure, failure.run.shown[0])
    best = best_for(failure)
    if not best.shown:
        raise Problem("nothing was suggested for the latest failure; `epl last` shows the weaker matches")
    return best


def named(failure: Failure, reference: str) -> Suggestion:
    """Return the suggestion for a pattern's or a fix's id, whether or not it matches an error of the run."""
    precedent = failure.run.precedent
    if precedent and reference == precedent.id:
        listed = [suggestion for suggestion in failure.suggestions if suggestion.fix_id == reference]
        return next(iter(listed), as_suggestion(precedent, failure.errors[0]))
    unmatched = named_alone(failure.store, failure.project, reference)
    pattern = unmatched.pattern
    fix = fix_named(pattern, reference)

    listed = [suggestion for suggestion in failure.suggestions if _is_of(suggestion, pattern, fix)]
    # One fix may have been shown for two errors, and been applied to the first.
    for suggestion in listed:
        if suggestion.is_promised:
            return suggestion
    if listed:
        return listed[0]
    for error in failure.errors[:MAX_ERRORS_TRIED]:
        for candidate in failure.candidates(error):
            if _is_of(candidate, pattern, fix):
                return candidate
    return unmatched._replace(error=failure.errors[0])


def named_alone(store: PatternStore, project: Project, reference: str) -> Suggestion:
    """Return the suggestion for an id where nothing has failed. It answers the error that the fix was learned for."""
    pattern, _ = store_of(reference, project, store).resolve(reference)
    fix = fix_named(pattern, reference) or pattern.usual_fix
    if not fix:
        raise Problem(f"{pattern.id} has no fix: that error went away by itself")
    return Suggestion(pattern, fix, pattern.error_of(fix), "low", "you named it")


def _is_of(suggestion: Suggestion, pattern: Pattern, fix: Fix | None) -> bool:
    """With no fix given, any of the pattern's will do."""
    if suggestion.pattern.uid != pattern.uid:
        return False
    return fix is None or suggestion.fix.uid == fix.uid
