"""From a run's errors to its suggestions, the best first."""

from collections.abc import Callable, Sequence
from typing import get_args

from epl_run.diagnostics.not_started import is_failure_to_start
from epl_run.model import Confidence, Error, Fix, Pattern, Suggestion
from epl_run.project import Project
from epl_run.recall import commits, matching, other_programs, voices
from epl_run.recall.sameness import is_rejected
from epl_run.recall.surroundings import Surroundings
from epl_run.signatures.signature import signature
from epl_run.store.opening import open_shared
from epl_run.store.patterns import PatternStore

MAX_SUGGESTIONS = 3
MAX_ERRORS_LOOKED_UP = 10
MAX_FIXES_WEIGHED = 40
# The points for wording that matches exactly. Those for a fix's fit are added to them.
CLOSENESS_POINTS = 10
_SUREST_FIRST = get_args(Confidence)


def suggest(
    store: PatternStore,
    errors: Sequence[Error],
    project: Project,
    command: Sequence[str],
    folder: str,
    *,
    output: Sequence[str] = (),
    with_silent: bool = False,
) -> list[Suggestion]:
    """Return what a run prints, the best first, and then what it leaves out only because the tool has printed it.

    `folder` is where the command ran, within the project, and `output` has the lines that it printed.
    """
    stores = _stores_with_fixes(store, project)
    if not stores or not errors:
        return []
    here = Surroundings(project)
    checker = voices.Checker(project, folder)
    first_error, *later_errors = _distinct(errors)[:MAX_ERRORS_LOOKED_UP]
    settled = None if with_silent else _settled_by_the_same_words(stores, first_error, here, command, checker)
    rankings = [settled or checker.check_in_turn(_ranking(stores, first_error, here, command))]
    for error in later_errors:
        if not follows_from(error, first_error):
            rankings.append(checker.check_in_turn(only_sure(_ranking(stores, error, here, command))))

    suggestions = voices.without_echoes(first_different(voices.as_told(rankings)), output)
    if with_silent:
        return first_different(_with_loosely_related(suggestions, stores, first_error, command))
    told = [suggestion for suggestion in suggestions if suggestion.shown or suggestion.is_tools_own]
    # Only the best fix is printed in full, and a run has time for no more than one look at git.
    if told and told[0].shown == "fix" and not told[0].is_tools_own:
        told[0] = commits.in_suggestion(store, told[0])
    return told


def _settled_by_the_same_words(
    stores: list[PatternStore], error: Error, here: Surroundings, command: Sequence[str], checker: voices.Checker
) -> list[Suggestion] | None:
    """If the error has come back and its likeliest fix holds, nothing that a fuzzy search could find is better."""
    likeliest = _ranking(stores, error, here, command, matching.in_the_same_words)[:1]
    if not likeliest or likeliest[0].confidence not in ("highest", "high") or likeliest[0].kinship != "same":
        return None
    checked = checker.check_in_turn(likeliest)
    return checked if checked[0].is_promised else None


def ranked_for(store: PatternStore, error: Error, project: Project, command: Sequence[str]) -> list[Suggestion]:
    """Return every candidate for one error, the likeliest first, and none of them checked."""
    return _ranking(_stores_with_fixes(store, project), error, Surroundings(project), command)


def _stores_with_fixes(own: PatternStore, project: Project) -> list[PatternStore]:
    stores = (own, open_shared(project))
    return [store for store in stores if store and store.index.has_fixes()]


def _distinct(errors: Sequence[Error]) -> list[Error]:
    """Return the first error of each message and test."""
    first_of: dict[str, Error] = {}
    for error in errors:
        key = signature(error.message).exact + (error.test or "")
        first_of.setdefault(key, error)
    return list(first_of.values())


def only_sure(ranking: list[Suggestion]) -> list[Suggestion]:
    """Later errors often only follow from the first, so they need a surer match."""
    return [suggestion for suggestion in ranking if suggestion.confidence in ("highest", "high")]


def follows_from(error: Error, first_error: Error) -> bool:
    """A line that the first error broke off leaves its work half done, and may fail otherwise when it runs again."""
    return any((place.file, place.line) == (error.file, error.line) for place in first_error.stack)


def first_different(suggestions: list[Suggestion], *, after: Sequence[Suggestion] = ()) -> list[Suggestion]:
    """Return the first few whose advice differs. Those that they come `after` are all kept."""
    chosen = list(after)
    for suggestion in suggestions:
        if len(chosen) >= MAX_SUGGESTIONS:
            break
        if not any(voices.same_advice(suggestion, other) for other in chosen):
            chosen.append(suggestion)
    return chosen


def _ranking(
    stores: list[PatternStore],
    error: Error,
    here: Surroundings,
    command: Sequence[str],
    candidates: Callable[[PatternStore, Error, Sequence[str]], list[Pattern]] = matching.candidates,
) -> list[Suggestion]:
    suggestions = []
    for store in stores:
        for pattern in candidates(store, error, command):
            suggestions += _matching_fixes(pattern, error, here, command)
    suggestions = _without_shared_copies(suggestions)
    if is_failure_to_start(error, command):
        suggestions = list(filter(other_programs.may_let_it_start, suggestions))
    # The fit may read the project's files, and serves only to choose between fixes.
    if len(suggestions) > 1:
        suggestions = [_with_fit(suggestion, here) for suggestion in suggestions]
    return sorted(suggestions, key=_rank)


def _matching_fixes(pattern: Pattern, error: Error, here: Surroundings, command: Sequence[str]) -> list[Suggestion]:
    is_vague = signature(error.message).vague
    suggestions = []
    for fix in _fixes_worth_weighing(pattern, error):
        if is_vague:
            in_same_project = here.clones.learned(fix)
            match = matching.match_vague(pattern, error, fix.error, command, in_same_project)
        else:
            match = matching.match(pattern, error, fix.error)
        if match:
            suggestions.append(_suggestion(pattern, fix, error, match))
    return suggestions


def _fixes_worth_weighing(pattern: Pattern, error: Error) -> list[Fix]:
    """Of very many fixes, those for the very same message and the latest are worth the time."""

    def is_for_same_message(fix: Fix) -> bool:
        return fix.error is not None and fix.error.message == error.message

    likeliest_last = sorted(pattern.fixes, key=is_for_same_message)
    return likeliest_last[-MAX_FIXES_WEIGHED:]


def _suggestion(pattern: Pattern, fix: Fix, error: Error, match: matching.Match) -> Suggestion:
    if is_rejected(fix, error):
        match = match._replace(confidence="low", reason=f"{match.reason}, but you rejected it")
    return Suggestion(
        pattern,
        fix,
        error,
        match.confidence,
        match.reason,
        score=CLOSENESS_POINTS * match.closeness,
        learned_for=_other_name(error, pattern.error_of(fix)),
        kinship=match.kinship,
    )


def _other_name(error: Error, learned: Error) -> str | None:
    """Return the name that the fix was learned for, if this error is about another."""
    mine = signature(error.message)
    theirs = signature(learned.message)
    if mine.vague or not mine.names or not theirs.names:
        return None
    their_name = theirs.names[0]
    if their_name in mine.names:
        return None
    return their_name


def _without_shared_copies(suggestions: list[Suggestion]) -> list[Suggestion]:
    """Leave out the project's copy of a fix that the person's own store has too."""
    own_uids = {each.fix.uid for each in suggestions if not _is_shared(each)}
    return [each for each in suggestions if not (_is_shared(each) and each.fix.uid in own_uids)]


def _is_shared(suggestion: Suggestion) -> bool:
    return suggestion.fix.source == "project"


def _with_loosely_related(
    matched: list[Suggestion], stores: list[PatternStore], error: Error, command: Sequence[str]
) -> list[Suggestion]:
    suggestions = list(matched)
    for store in stores:
        for pattern, match in matching.loosely_related(store, error, command):
            is_listed = any(other.pattern.id == pattern.id for other in suggestions)
            if pattern.usual_fix and not is_listed:
                related = _suggestion(pattern, pattern.usual_fix, error, match)
                suggestions.append(voices.silenced(related, "the errors have too little in common"))
    return suggestions


def _with_fit(suggestion: Suggestion, here: Surroundings) -> Suggestion:
    from epl_run.recall.fit import fit  # most errors have one fix at most

    points = fit(suggestion.pattern, suggestion.fix, suggestion.error, here)
    return suggestion._replace(score=suggestion.score + points)


def _rank(suggestion: Suggestion) -> tuple[int, float, bool, int]:
    """Order by confidence and then by score. Of equals, the person's own fix comes first, and then the latest."""
    return (
        _SUREST_FIRST.index(suggestion.confidence),
        -suggestion.score,
        _is_shared(suggestion),
        -suggestion.fix.number,
    )
