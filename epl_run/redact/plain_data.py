"""Mask a record that was stored or received, as plain data. An older epl knew fewer secrets."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from epl_run import redact
from epl_run.redact import mask, mask_words
from epl_run.redact.diffs import mask_diff

_DIFF_KEYS = ("diff", "full_diff", "patch")
_COMMAND_KEY = "command"
# epl finds things by these, so it must have them whole.
_PLACE_KEYS = ("project_path", "root", "cwd")


def mask_data(data: Any, known: Sequence[str] = ()) -> Any:
    """Return the data with every string masked. A secret that one string gives away goes from the others too."""
    if _is_clean(data, known):
        return data
    return _masked(data, "", [*known, *_secrets_of_each_text(data)])


def secrets_in(data: Any) -> list[str]:
    """Return those that can be masked wherever else they stand."""
    if _is_clean(data, ()):
        return []
    return _secrets_of_each_text(data)


def _secrets_of_each_text(data: Any) -> list[str]:
    return [secret for text in texts_in(data) for secret in redact.secrets_in(text)]


def _is_clean(data: Any, known: Sequence[str]) -> bool:
    """One look at everything is many times quicker than one at each string."""
    all_text = "\n".join(texts_in(data))
    return mask(all_text, known) == all_text


def _masked(value: Any, key: str, known: list[str]) -> Any:
    if key in _PLACE_KEYS:
        return value
    if isinstance(value, dict):
        return {mask(name): _masked(item, name, known) for name, item in value.items()}
    if _is_words(value, key):
        return [mask(word, known) for word in mask_words(value)]
    if isinstance(value, list | tuple):
        return [_masked(item, key, known) for item in value]
    if not isinstance(value, str):
        return value
    return mask_diff(value, known) if key in _DIFF_KEYS else mask(value, known)


def texts_in(value: Any, key: str = "") -> Iterator[str]:
    if key in _PLACE_KEYS or not value:
        return
    if isinstance(value, dict):
        for name, item in value.items():
            yield from texts_in(item, name)
    elif _is_words(value, key):
        yield " ".join(value)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from texts_in(item, key)
    elif isinstance(value, str):
        yield _without_signs(value) if key in _DIFF_KEYS else value


def _without_signs(diff: str) -> str:
    return re.sub(r"(?m)^[-+ ]", "", diff)


def _is_words(value: Any, key: str) -> bool:
    return key == _COMMAND_KEY and isinstance(value, list | tuple) and all(isinstance(word, str) for word in value)
