"""Refuse TOML that would cost far more than its size, before a parser sees it.

tomllib takes memory by the square of a key's parts, and about a kilobyte for each table, which two bytes can open.
tomlkit is slower still. So the text is first cut down to its skeleton, in one pass, and that is measured.
"""

import re

from epl_run.records import toml_comments
from epl_run.records.plain import Invalid

MAX_KEY_DEPTH = 32
MAX_NESTING = 128
MAX_WORD_LENGTH = 1000  # of a number, or a key without quotes
# Any file may have this many tables and lists. A large one, such as a backup, may have one for every so many bytes.
USUAL_MAX_TABLES = 20_000
BYTES_PER_TABLE = 20
# For tomlkit, whose time doubles with every few parts of a key.
MAX_EDITED_KEY_PARTS = 6
MAX_EDITED_DOTS = 300
MAX_EDITED_VALUES = 30_000

_NESTED_TOO_DEEPLY = f"it is nested deeper than the limit of {MAX_NESTING}"
_STRING_OR_COMMENT = f"{toml_comments.ANY_STRING}|#.*"
# a.b.c, and also a number such as 1.5
_DOTTED = r"(?<![\w.-])[\w-]*+(?:\.[\w-]*+)++"
# a.b.c=
_DOTTED_ASSIGNMENT = rf"{_DOTTED}="
_LONG_WORD = rf"(?<![\w-])[\w-]{{{MAX_WORD_LENGTH + 1}}}"
_BRACKET = r"[\[\]{}]"


def check_text(text: str) -> None:
    """Raise Invalid unless tomllib can parse the text in time and memory that go by its size."""
    skeleton = _skeleton(text)
    if _most_parts(skeleton) > MAX_KEY_DEPTH:
        raise Invalid("", f"a key has more than the limit of {MAX_KEY_DEPTH} parts")
    if re.search(_LONG_WORD, skeleton):
        raise Invalid("", f"a number or key is longer than the limit of {MAX_WORD_LENGTH:,} characters")

    tables = skeleton.count(".") + skeleton.count("[") + skeleton.count("{")
    max_tables = max(USUAL_MAX_TABLES, len(text) // BYTES_PER_TABLE)
    if tables > max_tables:
        raise Invalid("", f"it holds more than the limit of {max_tables:,} tables and lists for a file of its size")
    if tables > MAX_NESTING:
        _check_nesting(skeleton)


def check_depth(value: object, keys_above: int = 0, levels_above: int = 0) -> None:
    """Raise Invalid for data that is too deep, as a header, a key and inline tables may add up to."""
    if not isinstance(value, dict | list):
        return
    if isinstance(value, dict):
        keys_above += 1
        value = list(value.values())
    if keys_above > MAX_KEY_DEPTH:
        raise Invalid("", f"its tables are nested deeper than the limit of {MAX_KEY_DEPTH}")
    if levels_above > MAX_NESTING:
        raise Invalid("", _NESTED_TOO_DEEPLY)
    for item in value:
        check_depth(item, keys_above, levels_above + 1)


def suits_tomlkit(text: str) -> bool:
    skeleton = _skeleton(text)
    dots = sum(key.count(".") for key in re.findall(_DOTTED_ASSIGNMENT, skeleton))
    values = sum(skeleton.count(sign) for sign in ",\n[{")
    return _most_parts(skeleton) <= MAX_EDITED_KEY_PARTS and dots <= MAX_EDITED_DOTS and values <= MAX_EDITED_VALUES


def _skeleton(text: str) -> str:
    """Put a letter for each string and comment, and drop the blanks, so that `"a" . 'b'` is `s.s`."""
    return re.sub(_STRING_OR_COMMENT, "s", text).replace(" ", "").replace("\t", "")


def _most_parts(skeleton: str) -> int:
    most_dots = max((found.group().count(".") for found in re.finditer(_DOTTED, skeleton)), default=0)
    return most_dots + 1


def _check_nesting(skeleton: str) -> None:
    depth = 0
    for bracket in re.finditer(_BRACKET, skeleton):
        depth += 1 if bracket.group() in "[{" else -1
        if depth > MAX_NESTING:
            raise Invalid("", _NESTED_TOO_DEEPLY)
