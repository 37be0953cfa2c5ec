"""Mask what is stored again, by today's rules: on its way out of the store, or to scrub it.

`known` has secrets that were found elsewhere in the store, as a message may quote one with nothing to give it away.
"""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache, partial

from epl_run import redact
from epl_run.model import Pattern
from epl_run.records import toml_comments, toml_text
from epl_run.records.plain import Invalid, from_plain, to_plain
from epl_run.redact.plain_data import mask_data, secrets_in, texts_in
from epl_run.store import spool
from epl_run.toolchains.invocation import Invocation

Known = tuple[str, ...]


def secrets_of(patterns: Iterable[Pattern]) -> Known:
    return tuple({secret for stored in patterns for secret in secrets_in(to_plain(stored))})


def pattern(stored: Pattern, known: Known = ()) -> Pattern:
    plain = to_plain(stored)
    masked = mask_data(plain, known)
    return stored if masked == plain else from_plain(Pattern, masked)


def toml_file(text: str, known: Known = ()) -> str:
    """Mask its values and its comments. A file with no secret comes back as it is."""
    try:
        document = toml_text.loads(text.encode(errors="replace"))
    except Invalid:
        return redact.mask(text, known)
    masked_document = mask_data(document, known)
    with_masked_comments = toml_comments.masked(text, partial(redact.mask, known=known))
    has_same_comments = toml_comments.find_all(with_masked_comments) == toml_comments.find_all(text)
    if masked_document == document and has_same_comments:
        return text
    return toml_text.rewrite(with_masked_comments, masked_document).decode()


def json_file(text: str, known: Known = ()) -> str:
    try:
        document = json.loads(text)
    except ValueError:
        return redact.mask(text, known)
    masked = mask_data(document, known)
    return text if masked == document else json.dumps(masked)


def lines_in(text: str) -> list[str]:
    """Return the lines of a file's strings and comments, as a person would read them: without escapes."""
    with suppress(ValueError):
        return "\n".join(texts_in(json.loads(text))).split("\n")
    with suppress(Invalid):
        document = toml_text.loads(text.encode(errors="replace"))
        return "\n".join([*texts_in(document), *toml_comments.find_all(text)]).split("\n")
    return re.split("[\n\0\x1f]", text)


@lru_cache(maxsize=4096)
def run_columns(command: str, key: str, known: Known = ()) -> tuple[str, str]:
    """Mask the `command` and `key` of a run in the history. The key is made of the command's words."""
    words = tuple(json.loads(command))
    masked = tuple(redact.mask(word, known) for word in redact.mask_words(words))
    if masked == words:
        return command, key
    return json.dumps(masked), Invocation(masked).key[: spool.MAX_KEY_LENGTH]
