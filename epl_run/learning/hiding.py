"""Whether a half-made fix only hid a failed test's error, by breaking something that comes before it."""

from collections.abc import Sequence

from epl_run.changes import kinds
from epl_run.changes.edits import Edit
from epl_run.learning.edit_code import new_code
from epl_run.learning.failed_tests import is_failed_test, places_of
from epl_run.model import Error
from epl_run.signatures.breadth import is_assertion
from epl_run.syntax import outline


def is_hidden(error: Error, later_errors: Sequence[Error], edits: list[Edit]) -> bool:
    """`edits` were made between the last run with this error and the later one."""
    if not is_failed_test(error):
        return False
    no_test_ran = bool(error.test) and not any(later.test for later in later_errors)
    if no_test_ran:
        return True
    for later in later_errors:
        got_no_further = later.test == error.test and _line_in_test(later) <= _line_in_test(error)
        if got_no_further and (is_assertion(error) or _is_in_edited_function(later, edits)):
            return True
    return False


def _line_in_test(error: Error) -> int:
    return max((place.line or 0 for place in places_of(error) if kinds.is_test(place.file)), default=0)


def _is_in_edited_function(error: Error, edits: list[Edit]) -> bool:
    for edit in edits:
        lines = new_code(edit.change).lines
        if edit.path != error.file or not edit.added or not error.line or error.line > len(lines):
            continue
        function = outline.enclosing(lines, error.line - 1)
        if function is not None and function <= edit.new_start < outline.block_end(lines, function):
            return True
    return False
