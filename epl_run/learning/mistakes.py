"""How grave a mistake was, and what kind it was, for the error log."""

import re
from itertools import chain

from epl_run.changes import kinds
from epl_run.changes.edits import Edit
from epl_run.diagnostics.classify import is_syntax
from epl_run.learning.edit_code import is_cosmetic, without_blanks
from epl_run.learning.lesson import Lesson
from epl_run.learning.timeline import Timeline
from epl_run.syntax import languages
from epl_run.syntax.tokens import is_import

# How much of the touched files was rewritten.
MAJOR_SHARE = 0.5
CRITICAL_SHARE = 0.9
# A share of a very small file says nothing about how much work was lost.
MIN_MAJOR_LINES = 8
MIN_CRITICAL_LINES = 15

# These are looked for in any letter case.
_UNKNOWN_API_PHRASES = (
    "has no attribute",
    "has no member",
    "no method named",
    "no member named",
    "is not a function",
    "unexpected keyword",
    "not a member",
    "does not exist on type",
    "positional argument",
    "cannot import name",
    "deprecated",
    "unknown option",
    "unknown command",
    "unknown flag",
)
_STYLE_RULES = (
    r"^[EW][1-5]\d\d$",  # pycodestyle's layout: E501
    r"^I\d{3}$",  # the order of imports: I001
    r"^D\d{3}$",  # docstrings: D100
    r"^C0\d{3}$",  # pylint's conventions: C0114
    r"^Q\d{3}$",  # quotes: Q000
    r"format|style|indent|quotes|semi|spac",  # a rule with a name: no-trailing-spaces
)


def severity_by_rework(timeline: Timeline, lessons: list[Lesson]) -> str:
    """Return the severity, whatever time the cycle took."""
    edits = _own_code_edits(timeline, lessons)
    touched_files = {edit.change for edit in edits}
    reworked = sum(len(without_blanks(edit.removed)) for edit in edits)
    written = sum(len(without_blanks(change.old)) for change in touched_files)
    # Of the files that were not examined, none is taken to have been written again.
    written += sum(change.old_data.count(b"\n") for change in timeline.left_out(0, timeline.now))
    if _is_redone(reworked, written):
        return "critical"
    if _is_largely_reworked(reworked, written):
        return "major"
    if lessons and all(_is_about_style(lesson) for lesson in lessons):
        return "cosmetic"
    return "minor"


def _is_redone(reworked: int, written: int) -> bool:
    return reworked >= MIN_CRITICAL_LINES and reworked >= CRITICAL_SHARE * written


def _is_largely_reworked(reworked: int, written: int) -> bool:
    return reworked >= MIN_MAJOR_LINES and reworked > MAJOR_SHARE * written


def _own_code_edits(timeline: Timeline, lessons: list[Lesson]) -> list[Edit]:
    """Return the edits that changed code. What a pull or a reset brought is not work done again."""
    if all(lesson.kind == "history" for lesson in lessons):
        return []
    edits = timeline.unmasked_edits(0, timeline.now)
    return [edit for edit in edits if languages.of_file(edit.path) and not is_cosmetic(edit)]


def _is_about_style(lesson: Lesson) -> bool:
    error = lesson.error
    if error.category != "lint":
        return False
    if lesson.edits and all(is_cosmetic(edit.unmasked) for edit in lesson.edits):
        return True
    return _has_any(_STYLE_RULES, error.code or error.message)


def taxonomy(lesson: Lesson) -> str:
    """Return the kind of mistake. It is never Comprehension or Judgment: only the person knows their intent."""
    if lesson.kind == "arguments":
        return "Knowledge: unknown API"
    if lesson.kind == "history" and lesson.error.category == "git":
        return "Process: wrong order"
    if lesson.commands:
        return "Process: skipped step"
    return _taxonomy_of_edits(lesson)


def _taxonomy_of_edits(lesson: Lesson) -> str:
    error = lesson.error
    if is_syntax(error) or _is_about_style(lesson):
        return "Execution: syntax"
    if all(kinds.is_config(edit.path) for edit in lesson.edits):
        if error.category == "environment":
            return "Process: skipped step"
        return "Knowledge: framework gap"
    if _is_about_unknown_api(error.message):
        return "Knowledge: unknown API"
    if _adds_import(lesson.edits) or error.category in ("environment", "network"):
        return "Execution: integration"
    return "Execution: logic"


def _is_about_unknown_api(message: str) -> bool:
    # None has no attributes at all, so there the mistake is one of logic.
    return _has_any(_UNKNOWN_API_PHRASES, message) and "NoneType" not in message


def _has_any(expressions: tuple[str, ...], text: str) -> bool:
    return re.search("|".join(expressions), text, re.IGNORECASE) is not None


def _adds_import(edits: list[Edit]) -> bool:
    added_lines = chain.from_iterable(edit.unmasked.added for edit in edits)
    return any(is_import(line) for line in added_lines)
