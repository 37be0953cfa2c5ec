"""A pattern as the catalog holds it: JSON with its fields in order, which is read thirty times as fast as its file."""

import json
from typing import Any

from epl_run.model import Error, Fix, Pattern, Place

# Text that changes with the order of the fields.
LAYOUT = repr((Pattern._fields, Fix._fields, Error._fields, Place._fields))

_FIXES = Pattern._fields.index("fixes")
_ERROR = Fix._fields.index("error")
_STACK = Error._fields.index("stack")


def _positions_of_tuples(kind: Any) -> list[int]:
    return [kind._fields.index(name) for name, default in kind._field_defaults.items() if default == ()]


_PATTERN_TUPLES = _positions_of_tuples(Pattern)
_FIX_TUPLES = _positions_of_tuples(Fix)


def pack(pattern: Pattern) -> str | None:
    """Return None if JSON would not give it back the same, as with a date under a key that epl does not know."""
    try:
        text = json.dumps(pattern, separators=(",", ":"))
    except TypeError:
        return None
    return text if unpack(text) == pattern else None


def unpack(text: str) -> Pattern | None:
    """Return None if the text is damaged."""
    try:
        values = json.loads(text)
        values[_FIXES] = map(_fix_from, values[_FIXES])
        return Pattern._make(_with_tuples(values, _PATTERN_TUPLES))
    except (ValueError, TypeError, LookupError):
        return None


def sign_of(secret: str) -> str:
    """Return text that is in every packed pattern that holds the secret. It may span the words of a command."""
    longest_piece = max(secret.split(), key=len, default="")
    return json.dumps(longest_piece)[1:-1]


def _fix_from(values: list[Any]) -> Fix:
    if error := values[_ERROR]:
        error[_STACK] = tuple(map(Place._make, error[_STACK]))
        values[_ERROR] = Error._make(error)
    return Fix._make(_with_tuples(values, _FIX_TUPLES))


def _with_tuples(values: list[Any], positions: list[int]) -> list[Any]:
    for position in positions:
        values[position] = tuple(values[position])
    return values
