"""TOML that gives back any text exactly, and keeps a person's comments."""

import re
import tomllib
from collections.abc import Callable
from typing import Any

from epl_run.model import Json
from epl_run.problems import Problem
from epl_run.records import encoding, toml_comments, toml_limits
from epl_run.records.plain import Invalid, plain_key

# Takes a document as a person may have written it, and returns it as epl would write it.
Normalize = Callable[[Json], Json]

# TOML cannot hold the lone surrogates that stand for undecodable bytes. Each is written as this
# private-use character and its number in hex.
_ESCAPE = "\U0010fffd"
_NEEDS_ESCAPE = f"[\ud800-\udfff{_ESCAPE}]"
_ESCAPED = f"{_ESCAPE}(?P<number>00d[89a-f][0-9a-f]{{2}}|10fffd)"
# TOML allows none in a comment, but a backup or a broken file may have one there.
_CONTROL_CHARACTER = r"[\x00-\x08\x0b-\x1f\x7f]"
# max-patterns = 50
_BARE_KEY = r"[ \t]*(?P<key>[\w-]+)[ \t]*="


def loads(data: bytes) -> Json:
    return _parse(encoding.decode(data))


def parse(text: str) -> Json:
    """Return any TOML as plain data, or raise Invalid. All of epl parses TOML here, so that the limits hold."""
    toml_limits.check_text(text)
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise Invalid("", str(error)) from error
    toml_limits.check_depth(document)
    return document


def dumps(document: Json) -> bytes:
    import tomli_w

    escaped = map_text(document, _escape)
    # tomli-w turns CRLF into LF inside a multi-line string.
    has_carriage_return = "\\r" in repr(escaped)
    return tomli_w.dumps(escaped, multiline_strings=not has_carriage_return).encode(errors="replace")


def rewrite(previous: str, document: Json, normalize: Normalize = dict) -> bytes:
    """Return the document as TOML, with the comments of `previous`, the file's text so far, in their places."""
    try:
        toml_limits.check_depth(document)
        data = _with_comments_of(previous, document, normalize)
        toml_limits.check_text(data.decode())
    except Invalid as error:  # unknown keys from an import may be anything
        raise Problem(f"this cannot be stored, as epl would not read it back: {error}") from None
    return data


def _with_comments_of(previous: str, document: Json, normalize: Normalize) -> bytes:
    if "#" not in previous:
        return dumps(document)
    leading_block, rest = toml_comments.split_leading_block(previous)
    if toml_comments.find_all(rest):
        return _edit_in_place(previous, document, normalize)
    # tomlkit is slow to import, and a file with no comments below its first key can do without it.
    if "#" not in leading_block:
        return dumps(document)
    if not rest or leading_block.endswith("\n\n"):
        return _dumps_below(leading_block, document)
    if first := re.match(_BARE_KEY, rest):
        return _dumps_below(leading_block, _with_key_first(document, first["key"]))
    # The comments are about the first table.
    return _edit_in_place(previous, document, normalize)


def comments_in(data: bytes) -> str:
    """Return the comments, each on a line of its own."""
    comments = toml_comments.find_all(encoding.decode(data))
    return "".join(f"{comment.strip()}\n" for comment in comments)


def with_line(error: Invalid, data: bytes) -> str:
    """Return the error's message, with the line of the key that it is about."""
    if not error.key:
        return str(error)
    text = encoding.decode(data)
    assignment = re.search(rf"(?im)^[ \t]*{re.escape(error.key)}[ \t]*=", text)
    if not assignment:
        return str(error)
    line = text.count("\n", 0, assignment.start()) + 1
    return f"{error} (at line {line})"


def map_text(value: Any, change: Callable[[str], str]) -> Any:
    """Return plain data with every key and string changed. None is left out, as TOML has no null."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {change(key): map_text(item, change) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [map_text(item, change) for item in value if item is not None]
    return value


def _parse(text: str) -> Json:
    document = parse(text)
    if _ESCAPE in text:
        return dict(map_text(document, _unescape))
    return document


def _edit_in_place(previous: str, document: Json, normalize: Normalize) -> bytes:
    from epl_run.records import toml_editing

    before = _read_back(previous, normalize)
    if before is None:
        return _with_comments_at_the_top(previous, document)
    text = toml_editing.edit(previous, map_text(before, _escape), map_text(document, _escape))
    if text is None:
        # There is no telling which of the later comments belong to a fix that is being forgotten.
        leading_block, _ = toml_comments.split_leading_block(previous)
        return _dumps_below(leading_block, document)
    intended = _read_back(dumps(document).decode(), normalize)
    if intended is None or not toml_editing.is_same(_read_back(text, normalize), intended):
        return _with_comments_at_the_top(text, document)
    return text.encode(errors="replace")


def _read_back(text: str, normalize: Normalize) -> Json | None:
    """Return what epl would make of the text, or None if it would refuse it."""
    try:
        return normalize(_parse(text))
    except (Invalid, Problem):
        return None


def _with_comments_at_the_top(text: str, document: Json) -> bytes:
    return _dumps_below("\n".join(toml_comments.find_all(text)), document)


def _with_key_first(document: Json, key: str) -> Json:
    """A comment at the top of a file may be about its first key."""
    for name in (key, plain_key(key)):
        if name in document:
            return {name: document[name]} | document
    return document


def _dumps_below(comments: str, document: Json) -> bytes:
    comments = re.sub(_CONTROL_CHARACTER, "", comments)
    if comments and not comments.endswith("\n"):
        comments += "\n"
    return comments.encode(errors="replace") + dumps(document)


def _escape(text: str) -> str:
    if text.isascii():
        return text
    return re.sub(_NEEDS_ESCAPE, lambda found: f"{_ESCAPE}{ord(found.group()):06x}", text)


def _unescape(text: str) -> str:
    return re.sub(_ESCAPED, lambda found: chr(int(found["number"], 16)), text)
