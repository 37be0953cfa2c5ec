"""Hunks that look like everyday harmless work. Any of them may still be a cause, so this only lowers their rank."""

import re
from collections import Counter

from epl_run.changes.edits import Edit
from epl_run.learning.edit_code import added_code, removed_code
from epl_run.model import Error
from epl_run.syntax import outline
from epl_run.syntax.common_ends import common_ends

# The two halves of a swapped `if` are at most this many lines apart.
MAX_LINES_APART = 20
# Example: logger.debug(total)
# Example: if (verbose) console.error('here');
_LOGGING = r"(?i)(?:log|console)\w*(?:\([^()]*\))?\.(?:debug|info|warn|error|trace|log|print)\w*\(.*\);?\s*$"
# Example: raise ValueError("no such flag")
_RAISING = r"\b(?:raise|throw|panic|Errorf|errors\.New)\b"
_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_PART = rf"{_STRING}|\w+|[=!]==?|[<>]=?|[-+*/%&|^!]"
_NEGATIONS = {"not", "!", "!=", "!=="}
_EQUALITIES = {"==", "===", "!=", "!=="}
# Turning a branch round or naming a value adds and drops these.
_SCAFFOLDING = {*_NEGATIONS, *_EQUALITIES, "else", "return", "const", "let", "var"}


def only_logs(hunk: Edit) -> bool:
    lines = added_code(hunk)
    return bool(lines) and not removed_code(hunk) and all(re.search(_LOGGING, line) for line in lines)


def rewords_a_message(hunk: Edit, error: Error) -> bool:
    """A test may well check an exception's words, but then they are in its error or in its code."""
    old, new = "".join(removed_code(hunk)), "".join(added_code(hunk))
    if not re.search(_RAISING, old) or re.sub(_STRING, "", old) != re.sub(_STRING, "", new):
        return False
    said = f"{error.message} {error.details} {error.context}"
    return not any(text[1:-1][:20] in said for text in re.findall(_STRING, old + new))


def is_a_refactoring(hunk: Edit, hunks: list[Edit]) -> bool:
    """Return whether all the parts of the old code are still there, put together in a way that keeps its meaning."""
    old, new = removed_code(hunk), added_code(hunk)
    if old and (_swaps_sides_of_equality(old, new) or _names_or_repeats_a_value(old, new)):
        return True
    near = [other for other in hunks if other.change is hunk.change and abs(other.start - hunk.start) < MAX_LINES_APART]
    return any(_turns_a_branch_round({hunk, other}) for other in near)


def _parts(lines: list[str]) -> list[str]:
    return re.findall(_PART, "".join(lines))


def _swaps_sides_of_equality(old_lines: list[str], new_lines: list[str]) -> bool:
    old, new = _parts(old_lines), _parts(new_lines)
    head, tail = common_ends(old, new)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    return any(part in _EQUALITIES and new == [*old[at + 1 :], part, *old[:at]] for at, part in enumerate(old))


def _names_or_repeats_a_value(old_lines: list[str], new_lines: list[str]) -> bool:
    """As `f(a + b)` becomes `sum = a + b; f(sum)`, or `n += 1` becomes `n = n + 1`."""
    old, new = Counter(_parts(old_lines)), Counter(_parts(new_lines))
    assigned = outline.defined_in([line.replace(":=", "=") for line in new_lines])
    gained = set(new - old) - {"const", "let", "var"}
    return not old - new and bool(gained) and gained <= assigned


def _turns_a_branch_round(hunks: set[Edit]) -> bool:
    """A condition that is only negated is a classic slip, so other lines must have moved with it."""
    old = [line for hunk in hunks for line in removed_code(hunk)]
    new = [line for hunk in hunks for line in added_code(hunk)]
    old_parts, new_parts = Counter(_parts(old)), Counter(_parts(new))
    differing = {*(old_parts - new_parts), *(new_parts - old_parts)}
    is_negated = not differing.isdisjoint(_NEGATIONS)
    has_more_lines = len(new) > len(hunks) or len(old) > len(hunks)
    return is_negated and differing <= _SCAFFOLDING and has_more_lines and not any(map(_is_whole_by_itself, hunks))


def _is_whole_by_itself(hunk: Edit) -> bool:
    """One line for another, with no line of code that it lacks or gains."""
    return len(removed_code(hunk)) == len(added_code(hunk)) == 1
