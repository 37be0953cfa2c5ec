"""Whether an error is one that every use of a name must have, whatever the values that it meets."""

import re

from epl_run.model import Error
from epl_run.syntax import names
from epl_run.syntax.regex_table import Entry, RegexTable
from epl_run.syntax.words import has_word

_NOTICE = r"\b(?:(?:is|are|was|were|been) (?:removed|renamed|moved)|deprecated|no longer)\b"
GONE = RegexTable(
    Entry(
        "a member that is not there",
        r"\bno (?:\w+ ){0,2}(?:attribute|member|method|field|module|export|property|function|variant|item)\b",
        "module 'numpy' has no attribute 'float'",
        "no rows were found",
    ),
    Entry(
        "an argument that is not taken",
        r"\b(?:unexpected|unknown|invalid|unrecognized|unsupported) (?:keyword|option|field|parameter|property)",
        "connect() got an unexpected keyword argument 'timeout'",
        "invalid literal for int()",
    ),
    Entry("what cannot be found", r"\bcannot (?:import|find|resolve)\b", "cannot import name 'Mapping'"),
    Entry("an import that fails", r"\bunresolved (?:import|name|reference)\b", "unresolved import `rand::Rng`"),
    Entry(
        "what does not exist",
        r"\b(?:does not exist (?:on|in)|does not provide an export|not exported|is not (?:defined|a function))\b",
        "'timeout' does not exist in type 'Options'",
        "table users does not exist",
    ),
    Entry("an undeclared name", r"\bundefined[: ]|\bundeclared\b|\bimplicit declaration\b", "undefined: ioutil"),
    Entry(
        "a library's own notice",
        _NOTICE,
        "`regex` is removed. use `pattern` instead",
    ),
    lower_case=True,
)
# A member of nothing is missing because of the value, and not because of the name.
_OF_NOTHING = r"\b(?:NoneType|nil|NilClass|null)\b|\bof undefined\b"
_REQUIRED = r"(?i)\b(?:must|required|requires|missing)\b"
_DEPRECATED = r"(?i)deprecat"


def is_gone(name: str, error: Error) -> bool:
    message, *_ = re.split(r"[Dd]id you mean", error.message)
    return has_word(message, name) and bool(GONE.search(message)) and not re.search(_OF_NOTHING, message)


def is_required(name: str, error: Error) -> bool:
    return has_word(error.message, name) and requires_something(error)


def requires_something(error: Error) -> bool:
    return bool(re.search(_REQUIRED, error.message))


def is_a_notice(error: Error) -> bool:
    return bool(re.search(_NOTICE, error.message, re.IGNORECASE))


def is_only_deprecated(error: Error) -> bool:
    """What such an error is about still exists."""
    return bool(re.search(_DEPRECATED, error.message))


def mentions(error: Error, word: str) -> bool:
    return has_word(f"{error.message}\n{error.details}", word)


def mentions_package(error: Error, package: str) -> bool:
    """An error may come from a package's core, as from `pydantic_core`."""
    return re.search(rf"\b{re.escape(package)}(?![A-Za-z0-9])", f"{error.message}\n{error.details}") is not None


def may_be_a_slip(old: str, new: str, error: Error) -> bool:
    return not is_a_notice(error) and (old.lower() == new.lower() or names.nearly_spelled(old, [new]) is not None)


def is_from_a_compiler(error: Error) -> bool:
    """What a type lacks, all of its values lack. At run time, two tables of one type have other columns."""
    return error.category in ("type", "build")
