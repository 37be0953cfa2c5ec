"""Whether a failed command was only mistyped."""

import os
import re

from rapidfuzz.distance import DamerauLevenshtein

from epl_run.toolchains.command import Command

_COMPLAINTS = (
    "no rule", "no such", "no module named", "no matching", "no test", "no files", "not found", "not exist", "not a ",
    "not find", "n't find", "cannot find", "unable to", "n't open", "cannot open", "not open", "n't read", "missing",
    "unknown", "unrecogni", "unexpected", "invalid", "illegal", "bad option", "not defined", "did you mean",
    "did not match", "not match any", "has no attribute", "does not contain", "know how to", "not in ", "no bin ",
    "no example ", "no targets",
)  # fmt: skip
# A word up to this long is another word once two of its letters differ.
_SHORT_WORD = 5


def corrects(passed: Command, failed: Command, message: str) -> bool:
    changed = _changed_words(passed, failed)
    if len(changed) != 1:
        return False
    wrong, meant = _differing_parts(*changed[0])
    if _exists(failed, wrong) or not _complains_of(message, wrong):
        return False
    return _is_near(wrong, meant) or (_looks_like_path(wrong) and _exists(passed, meant.partition("::")[0]))


def _changed_words(passed: Command, failed: Command) -> list[tuple[str, str]]:
    is_comparable = passed.program == failed.program and len(passed.arguments) == len(failed.arguments)
    if not is_comparable or passed.cwd != failed.cwd:
        return []
    return [(old, new) for old, new in zip(failed.arguments, passed.arguments, strict=True) if old != new]


def _differing_parts(wrong: str, meant: str) -> tuple[str, str]:
    """A message names just the flag, or just the value, of `--flag=value`."""
    wrong_name, equals, wrong_value = wrong.partition("=")
    meant_name, _, meant_value = meant.partition("=")
    if not equals or not wrong.startswith("-"):
        return wrong, meant
    if wrong_name == meant_name:
        return wrong_value, meant_value
    if wrong_value == meant_value:
        return wrong_name, meant_name
    return wrong, meant


def _exists(command: Command, path: str) -> bool:
    return bool(path) and os.path.exists(os.path.join(command.folder, path))


def _complains_of(message: str, word: str) -> bool:
    # Tools print a flag with fewer dashes than were typed, a path in full, and a test without its module.
    bare = word.lstrip("-").removeprefix("./").rstrip("/")
    names = [bare, bare.rpartition(".")[2]] if "attribute" in message else [bare]
    is_named = any(name and re.search(rf"(?<![\w.]){re.escape(name)}(?![\w/-]|\.\w)", message) for name in names)
    return is_named and any(complaint in message.lower() for complaint in _COMPLAINTS)


def _is_near(wrong: str, meant: str) -> bool:
    is_other_version = re.sub(r"[\d.]", "", wrong) == re.sub(r"[\d.]", "", meant)
    if is_other_version:
        return False
    allowed = 1 if len(wrong) <= _SHORT_WORD else 2
    return DamerauLevenshtein.distance(wrong.lower(), meant.lower()) <= allowed


def _looks_like_path(word: str) -> bool:
    has_ending = os.path.splitext(word)[1][1:].isalpha()
    return "::" not in word and ("/" in word or has_ending)
