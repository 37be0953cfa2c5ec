"""Choose the code that a sentence about an edit quotes, and fit it in."""

import re

from epl_run.syntax.common_ends import common_ends
from epl_run.syntax.expressions import Difference, Sides

# These are lengths of text.
MAX_QUOTED = 60
MAX_SHOWN_WHOLE = 50
KEPT_AT_START = 20
KEPT_BEFORE_DIFFERENCE = 16

_STRING = r"""'[^']*'|"[^"]*\""""
# "total", "json.dumps" and "str(n)", but neither a number nor a word such as "true".
_NAME_OR_CALL = r"(?!(?i:true|false|none|null|nil|and|or|yes|no|on|off)$)[A-Za-z_][\w.]*(?:\([^()]*\))?"


def differing_parts(difference: Difference, *, in_function: bool) -> Sides:
    """Return what to quote of each side. Outside a function, a name or a short line says enough."""
    least = difference.least
    are_operands = all(re.fullmatch(f"{_NAME_OR_CALL}|{_STRING}", side) for side in least)
    if in_function:
        is_telling = any(side.endswith((")", "'", '"')) for side in least)
        if are_operands and is_telling and not difference.is_within_a_chain:
            return least
    elif are_operands:
        return least
    elif _are_short_statements(difference):
        return difference.lines
    return difference.whole_expression()


def _are_short_statements(difference: Difference) -> bool:
    """Return whether the lines are short, and hold the whole expression."""
    is_short = max(map(len, difference.lines)) <= MAX_SHOWN_WHOLE
    return is_short and difference.whole_expression().after in difference.lines.after


def change_clause(sides: Sides) -> str:
    """Return "Change `a` to `b`"."""
    before, after = cut_around_difference(sides, MAX_QUOTED)
    return f"Change {quoted(before)} to {quoted(after)}"


def cut_around_difference(sides: Sides, limit: int) -> Sides:
    """Shorten both sides, leaving out the middle of a long common start so that the difference still shows."""
    common_length, _ = common_ends(*sides)
    common = sides.before[:common_length]
    is_hidden = len(common) > max(limit - KEPT_AT_START, KEPT_AT_START + KEPT_BEFORE_DIFFERENCE)
    if is_hidden and max(map(len, sides)) > limit:
        start = _up_to_a_word(common, KEPT_AT_START)
        resumed = len(_up_to_a_word(common, len(common) - KEPT_BEFORE_DIFFERENCE))
        sides = Sides(f"{start}…{sides.before[resumed:]}", f"{start}…{sides.after[resumed:]}")
    return Sides(cut(sides.before, limit), cut(sides.after, limit))


def cut(text: str, limit: int) -> str:
    """Shorten text, between two words if it can be."""
    if len(text) <= limit:
        return text
    return _up_to_a_word(text, limit - 1).rstrip() + "…"


def _up_to_a_word(text: str, length: int) -> str:
    """Return the start of the text, without the part of a word that this length would cut through."""
    if not re.fullmatch(r"\w\w", text[length - 1 : length + 1]):
        return text[:length]
    return re.sub(r"(?<=\W)\w{1,12}$", "", text[:length])


def quoted(text: str) -> str:
    """Return the text in backticks, unless it is a string and has quotes of its own."""
    short = cut(text, MAX_QUOTED)
    if re.fullmatch(_STRING, short):
        return short
    return f"`{short}`"


def describe_white_space(old: str, new: str, line: str, name: str) -> str:
    if old != new and old.replace("\r\n", "\n") == new:
        return f"Change the line ends from CRLF to LF in {name}"
    if new.startswith("\t") and not old.startswith("\t"):
        return f"Indent {line} with a tab in {name}"
    if old.lstrip() == new.lstrip():
        return f"Change the indentation of {line} in {name}"
    return f"Change the spacing of {line} in {name}"
