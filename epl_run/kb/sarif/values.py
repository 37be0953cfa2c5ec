"""The values in a report. It is untrusted, and any part of it may be missing or of the wrong type."""

from functools import lru_cache
from typing import Any

from epl_run import redact
from epl_run.diagnostics.log import joined

MAX_TEXT_LENGTH = 5000
# Text is masked before it is cut, since half a secret is not known for one. This only bounds the work.
MAX_LENGTH_MASKED = 20_000


def at(value: Any, *path: str | int) -> Any:
    """Return what these keys and indexes lead to, or None if they lead nowhere."""
    try:
        for step in path:
            value = value[step]
    except (KeyError, IndexError, TypeError):
        return None
    return value


def items(value: Any, *path: str | int) -> list[Any]:
    """Return the list at a path, or an empty one."""
    found = at(value, *path)
    return found if isinstance(found, list) else []


def item(values: list[Any], index: object) -> Any:
    """Return an item by an index that the report gives. There, -1 stands for none."""
    if type(index) is not int or index < 0:  # `isinstance` would let true through
        return None
    return at(values, index)


def unmasked(value: Any, *path: str | int) -> str:
    """Return the text or number at a path, or "" if there is none. It is for look-ups, and must not be stored."""
    found = at(value, *path)
    if not isinstance(found, str | int | float):
        return ""
    return str(found)[:MAX_LENGTH_MASKED]


def text(value: Any, *path: str | int) -> str:
    """Return the text or number at a path as one masked line, or "" if there is none."""
    found = unmasked(value, *path)
    return _as_masked_line(found) if found else ""


@lru_cache(maxsize=1000)  # most texts, such as a rule's, come up again with each result
def _as_masked_line(found: str) -> str:
    storable = found.encode(errors="replace").decode()  # JSON can spell half a character
    return joined(redact.mask(storable))[:MAX_TEXT_LENGTH]
