"""Whether a half-made fix may only have hidden a failed test's error, by breaking something that comes before it."""

from collections.abc import Sequence

from epl_run.changes import kinds
from epl_run.learning.failed_tests import is_failed_test, places_of
from epl_run.learning.failing import MAX_ERRORS_LEARNED
from epl_run.model import Error


def is_hidden(error: Error, later_errors: Sequence[Error]) -> bool:
    if not is_failed_test(error):
        return False
    no_test_ran = bool(error.test) and not any(later.test for later in later_errors)
    in_same_test = [later for later in later_errors if later.test == error.test]
    may_be_cut_off = len(later_errors) >= MAX_ERRORS_LEARNED and not in_same_test
    got_no_further = any(_line_in_test(later) <= _line_in_test(error) for later in in_same_test)
    return no_test_ran or may_be_cut_off or got_no_further


def _line_in_test(error: Error) -> int:
    return max((place.line or 0 for place in places_of(error) if kinds.is_test(place.file)), default=0)
