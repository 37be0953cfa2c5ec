"""Tell the rare error that an edit of a comment mends."""

import re

from epl_run.changes.edits import Edit
from epl_run.learning.edit_code import old_code
from epl_run.model import Error
from epl_run.syntax import outline
from epl_run.syntax.regex_table import Entry, RegexTable
from epl_run.syntax.tokens import identifiers

# Each is searched for in an error's code and message.
ABOUT_A_COMMENT = RegexTable(
    Entry("a comment", r"(?<!['\"`.])\bcomment(?:s|ed)?\b(?!['\"`(])", "Missing space in comment", "name 'comment'"),
    Entry("documentation", r"doc-?string|doc-?test|[jt]sdoc|javadoc|rustdoc|documentation for", "Missing docstring"),
    Entry("a doctest", r"failed example|\(line \d+\)|\b(?:un|safety_|missing_\w*)doc", "Failed example:"),
    Entry("a rule of pydocstyle's", r"\b(?:d|doc|dar)[1-5]\d\d\b", "D400 First line should end with a period"),
    Entry("a long line", r"line.(?:is )?too.long|max.len|line.length|longer than \d+ char", "E501 Line too long"),
    Entry("blanks", r"trailing.(?:white)?space|contains whitespace", "W291 Trailing whitespace"),
    Entry("spelling", r"spell|\btypos?\b|\w ==> \w|` should be `", "teh ==> the"),
    Entry("a note to oneself", r"\b(?:todo|fixme)\b", "W0511: TODO: round it", "todos is not defined"),
    Entry("a file's header", r"copyright|licen[cs]e header|spdx", "Missing copyright notice"),
    Entry("an encoding", r"non-(?:ascii|utf-8)|unmappable character|unicode error", "Non-UTF-8 code starting with"),
    lower_case=True,
)
_CHECKS = ("lint", "build", "type")


def is_about_comment_in(error: Error, edit: Edit) -> bool:
    """Return whether the error may be about the comment that an edit changes, adds or removes."""
    if error.file and error.file != edit.change.old_path:
        return False
    if not error.line or error.line > len(edit.change.old):
        return _has_wording(error) or _is_unformatted(error)
    index = error.line - 1
    if _has_wording(error) or _is_all_comment(edit, index):
        return _is_beside(edit, index) or _documents(edit, index)
    return _is_checked_on_its_line(error, edit, index)


def _has_wording(error: Error) -> bool:
    return ABOUT_A_COMMENT.search(f"{error.code or ''} {error.test or ''} {error.message}") is not None


def _is_checked_on_its_line(error: Error, edit: Edit, index: int) -> bool:
    is_at_line = edit.start <= index < edit.stop
    return is_at_line and error.category in _CHECKS and (_is_unformatted(error) or _quotes_comment(error, edit))


def _is_unformatted(error: Error) -> bool:
    return error.category == "lint" and re.search(r"(?i)format|style|prettier", error.message) is not None


def _is_all_comment(edit: Edit, index: int) -> bool:
    return bool(edit.change.old[index].strip()) and not old_code(edit.change).lines[index].strip()


def _is_beside(edit: Edit, index: int) -> bool:
    """Return whether no code lies between the edit and a line."""
    lines = old_code(edit.change).lines
    between = lines[edit.stop : index] + lines[index + 1 : edit.start]
    return not any(line.strip() and not line.lstrip().startswith(("@", "#[", "#!")) for line in between)


def _documents(edit: Edit, index: int) -> bool:
    """Return whether the edit follows the signature, of several lines, that starts at a line."""
    lines = old_code(edit.change).lines
    header = outline.enclosing(lines, edit.start, outline.indent_of((edit.removed + edit.added)[0]))
    return header == index and lines[edit.start - 1].rstrip().endswith(":")


def _quotes_comment(error: Error, edit: Edit) -> bool:
    quoted_words = set(re.findall(r"""['"`](\w+)['"`]""", error.message))
    gone = identifiers("".join(edit.removed)) - identifiers("".join(edit.added))
    in_code = identifiers("".join(old_code(edit.change).lines[edit.start : edit.stop]))
    return bool(quoted_words & (gone - in_code))
