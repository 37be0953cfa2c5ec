"""Whether a half-made fix may only have hidden a failed test's error, by breaking something that comes before it."""

from collections.abc import Sequence

from epl_run.changes import kinds
from epl_run.changes.edits import Edit
from epl_run.learning.failed_tests import is_failed_test, places_of
from epl_run.learning.failing import MAX_ERRORS_LEARNED
from epl_run.model import Error, Place
from epl_run.repair.importing.wording import missing_name
from epl_run.syntax.words import has_word


def is_hidden(error: Error, later_errors: Sequence[Error]) -> bool:
    if not is_failed_test(error):
        return False
    no_test_ran = bool(error.test) and not any(later.test for later in later_errors)
    in_same_test = [later for later in later_errors if later.test == error.test]
    may_be_cut_off = len(later_errors) >= MAX_ERRORS_LEARNED and not in_same_test
    got_no_further = any(_line_in_test(later) <= _line_in_test(error) for later in in_same_test)
    return no_test_ran or may_be_cut_off or got_no_further


def is_further_on(later: Error, earlier: Error, edits: Sequence[Edit]) -> bool:
    """Return whether the program got past the earlier error, to one that the edits since then did not bring about."""
    if _may_come_from(edits, later):
        return False
    outermost_first = zip(reversed(places_of(earlier)), reversed(places_of(later)), strict=False)
    for old, new in outermost_first:
        if old.file != new.file or not old.line or not new.line:
            return False
        old_line_now = old.line + _lines_added_above(old, edits)
        if new.line != old_line_now:
            return new.line > old_line_now
    return False


def _may_come_from(edits: Sequence[Edit], error: Error) -> bool:
    missing = missing_name(error)
    for edit in edits:
        is_on_a_new_line = edit.path == error.file and edit.new_start < (error.line or 0) <= edit.new_stop
        if is_on_a_new_line or (missing and has_word("".join(edit.removed), missing)):
            return True
    return False


def _lines_added_above(place: Place, edits: Sequence[Edit]) -> int:
    above = [edit for edit in edits if edit.path == place.file and edit.stop < (place.line or 0)]
    return sum(len(edit.added) - len(edit.removed) for edit in above)


def _line_in_test(error: Error) -> int:
    return max((place.line or 0 for place in places_of(error) if kinds.is_test(place.file)), default=0)
