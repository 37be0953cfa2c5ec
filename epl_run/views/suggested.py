"""The lines in which a failed run tells of its fixes, or of its hint. They do without rich, which is slow to import."""

from epl_run.model import Suggestion
from epl_run.views.advice import warning_of, what_the_commit_did, what_to_do, what_was_done, with_warning
from epl_run.views.headlines import commit_subject, with_code
from epl_run.views.text import BOLD, DIM, YELLOW, one_line, plural, styled, wrapped_for_stderr

_FOUND = "Known error pattern found"
_PROMISE = "Try: epl apply"
MAX_WITH_WARNING = 1000


def fix_lines(fixes: list[Suggestion], undone_in: str | None) -> list[str]:
    """Return the best fix in full, and a line for each other. `undone_in` is a file that has lost the best one."""
    best, *others = fixes
    lines = _best_lines(best, undone_in)
    for other in others:
        lines.append(f"  Also {_reference(other)}: {_in_brief(other)}")
    return [wrapped_for_stderr(line) for line in lines]


def hint_line(hint: Suggestion) -> str:
    which = one_line(hint.pattern.id)
    line = f"epl: a similar error was mended before ({which}), but that fix may not fit here. See: epl last"
    return styled(line, DIM)


def reminder_line(best: Suggestion) -> str:
    return styled(f"epl: still {_reference(best)}: {_in_brief(best)}", DIM)


def _in_brief(suggestion: Suggestion) -> str:
    return one_line(with_warning(suggestion, limit=200), MAX_WITH_WARNING)


def _offer_to_apply(best: Suggestion) -> str:
    heading = styled(f"{_FOUND} ({one_line(best.pattern.id)}):", YELLOW)
    return f"{heading} the tool's fix fits here. {_PROMISE}"


def _best_lines(best: Suggestion, undone_in: str | None) -> list[str]:
    if best.is_tools_own:
        return [_offer_to_apply(best), *_warning_lines(best), *_companion_lines(best)]
    lines = [
        "",
        _heading(best),
        f"  Error: {one_line(with_code(best.error.message, best.error.code), limit=200)}",
        f"  Usual fix: {styled(one_line(what_to_do(best)), BOLD)}",
        *_warning_lines(best),
    ]
    if best.fix.source == "repository":
        lines.append(f"  A commit {one_line(what_the_commit_did(best.fix))}")
    elif done := what_was_done(best):
        lines.append(f"  Last fix applied: {one_line(done)}")
    if subject := commit_subject(best.fix):
        lines.append(f"  Committed as: {subject}")
    if best.learned_for and not best.is_adapted:
        lines.append(f"  It was learned for another name: '{one_line(best.learned_for, limit=80)}'.")
    if undone_in:
        lines.append(f"  This fix was undone: {one_line(undone_in)} reads again as it did before it.")
    return [*lines, *_companion_lines(best), _next_step(best)]


def _companion_lines(best: Suggestion) -> list[str]:
    if not best.is_promised or len(best.fix.learned_with) < 2 or best.learned_for:
        return []
    others = plural(len(best.fix.learned_with) - 1, "other fix", "other fixes")
    return [f"  It was learned with {others}. For all that hold here: epl apply --all"]


def _warning_lines(best: Suggestion) -> list[str]:
    warning = warning_of(best)
    if not warning:
        return []
    line = f"  Warning: {one_line(warning)}."
    if best.is_withheld:
        line += " epl will not run it."
    return [styled(line, YELLOW)]


def _heading(best: Suggestion) -> str:
    pattern = best.pattern
    if best.fix.source == "project":
        about = f"{pattern.id}, shared in this project"
    elif best.fix.source == "repository":
        about = f"{pattern.id}, from this project's history"
    else:
        about = f"{pattern.id}, seen {plural(pattern.occurrence_count, 'time')}"
    return styled(f"{_FOUND} ({one_line(about)}):", YELLOW)


def _next_step(best: Suggestion) -> str:
    step = f"See: epl show {_reference(best)}"
    if best.is_promised:
        step = _PROMISE
    origin = "that commit" if best.fix.source == "repository" else "an earlier fix"
    return styled(f"  This comes from {origin}, so check it. {step}", DIM)


def _reference(suggestion: Suggestion) -> str:
    """Return the id to type: the pattern's, unless it has several fixes."""
    if len(suggestion.pattern.fixes) > 1:
        return one_line(suggestion.fix_id)
    return one_line(suggestion.pattern.id)
