"""The shape of a piece of code: its tokens with the variables' names and the literals' values left out."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from epl_run.syntax.outline import KEYWORDS
from epl_run.syntax.similarity import share_in_common

VARIABLE = "<variable>"
MAX_CHARACTERS = 600

_TOKEN = re.compile(
    r"""(?P<text>"(?:\\.|[^"\\$])*"|'(?:\\.|[^'\\])*')|(?P<number>\d[\w.]*)|(?P<name>@?\w+)|[=!<>+-]=+|->|::|\S"""
)
_CHAIN_START = re.compile(r"(?<![\w.>@])@?[A-Za-z_]\w*")
# A member, or brackets with up to two more pairs within them.
_IN_BRACKETS = r"(?:[^()\[\]]|[(\[](?:[^()\[\]]|[(\[][^()\[\]]*[)\]])*[)\]])*+"
_LINK = re.compile(rf"(?:\??\.|->)\w+|\[{_IN_BRACKETS}\]|\({_IN_BRACKETS}\)")
_UNCALLED_MEMBER = r"\.\w++(?!\()"


class Token(NamedTuple):
    text: str
    shape: str


def tokens_of(code: str) -> list[Token]:
    """The name of a function or a member says what the code does, so it stays."""
    code = code[:MAX_CHARACTERS]
    tokens = []
    for found in _TOKEN.finditer(code):
        shape = found[0]
        if found.lastgroup in ("text", "number"):
            shape = f"<{found.lastgroup}>"
        elif found["name"] and _is_variable(found):
            shape = VARIABLE
        tokens.append(Token(found[0], shape))
    return tokens


def _is_variable(found: re.Match[str]) -> bool:
    is_called = found.string.startswith(("(", "!("), found.end())
    is_member = found.string.endswith((".", "->", "::"), 0, found.start())
    return not is_called and not is_member and found[0] not in KEYWORDS


def shape_of(code: str) -> list[str]:
    return [token.shape for token in tokens_of(code)]


def likeness(one: str, other: str) -> float:
    """Return 1 for the same shape, down to 0 for nothing in common."""
    if not one.strip() or not other.strip():
        return 0
    return share_in_common(shape_of(one), shape_of(other))


def variables_in(code: str) -> list[str]:
    return list(dict.fromkeys(token.text for token in tokens_of(code) if token.shape == VARIABLE))


def called_in(code: str) -> set[str]:
    return set(re.findall(r"(\w+)!?\(", code[:MAX_CHARACTERS])) - KEYWORDS


def corresponding_variables(one: str, other: str) -> dict[str, str]:
    """Return each variable of one piece with the one that stands in its place in the other, where just one does."""
    mine, theirs = tokens_of(one), tokens_of(other)
    matcher = SequenceMatcher(None, shape_of(one), shape_of(other), autojunk=False)
    counterparts: dict[str, set[str]] = {}
    for start, other_start, size in matcher.get_matching_blocks():
        if size < 2:  # any variable lines up with any other
            continue
        for token, other_token in zip(mine[start : start + size], theirs[other_start:], strict=False):
            if token.shape == VARIABLE:
                counterparts.setdefault(token.text, set()).add(other_token.text)
    return {name: found.pop() for name, found in counterparts.items() if len(found) == 1}


def chain_at(line: str, column: int | None, names: list[str]) -> str:
    """Return the run of members, items and calls that an error is in: at its column, at its name, or else the first.

    What a call is passed is left out. In `print(rows[i + 1].split(","))`, the chain at `rows` is `rows[i + 1].split()`.
    """
    chains = [found for start in _CHAIN_START.finditer(line[:MAX_CHARACTERS]) if (found := _chain_from(line, start))]
    for text, _, _ in reversed(chains):
        up_to_a_name = [re.match(rf".*(?<!\w){re.escape(name)}(?!\w)(?:\(\)|['\"]?\])?", text) for name in names]
        if any(up_to_a_name):
            return max((found[0] for found in up_to_a_name if found), key=len)
    if column:
        at_column = [text for text, start, end in chains if start < column <= end]
        return at_column[-1] if at_column else ""
    return next((text for text, _, _ in chains if re.search(r"[.\[]", text)), "")


def _chain_from(line: str, start: re.Match[str]) -> tuple[str, int, int] | None:
    """Return the chain's text, start and end."""
    if start[0] in KEYWORDS and start[0] not in ("self", "this"):
        return None
    text = start[0]
    position = start.end()
    while link := _LINK.match(line, position):
        text += "()" if link[0].startswith("(") else link[0]
        position = link.end()
    return text, start.start(), position


def chain_likeness(one: str, other: str) -> float:
    """As `likeness`, but a member that is not called counts as any other."""
    return likeness(*(re.sub(_UNCALLED_MEMBER, ".member", chain) for chain in (one, other)))
