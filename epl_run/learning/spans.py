"""How long each error of a timeline lasted."""

from collections import Counter
from typing import NamedTuple

from epl_run.changes.edits import Edit
from epl_run.learning.describing import env_keys
from epl_run.learning.edit_traits import is_debugging
from epl_run.learning.hiding import is_further_on, is_hidden
from epl_run.learning.timeline import Timeline
from epl_run.model import Error
from epl_run.repair.spreading.breakage import GONE
from epl_run.signatures.breadth import is_assertion
from epl_run.signatures.signature import Identity, identity

MAX_TRIED = 10


class Span(NamedTuple):
    """An error, and the first and last moments whose runs had it."""

    error: Error
    first: int
    last: int
    was_first_error: bool = False  # in at least one run


def spans_of(timeline: Timeline) -> list[Span]:
    spans: dict[object, Span] = {}
    for moment, run in enumerate(timeline.failed_runs):
        occurrences: Counter[object] = Counter()
        for position, error in enumerate(run.errors):
            # The same words twice in a file are two errors.
            which = _lasting_identity(error)
            occurrences[which] += 1
            key = (which, occurrences[which])
            span = spans.get(key, Span(error, first=moment, last=moment))
            spans[key] = span._replace(last=moment, was_first_error=span.was_first_error or position == 0)
    return list(spans.values())


def _lasting_identity(error: Error) -> Identity:
    """A test that still fails its check has the same bug, though the values in the message are now others."""
    if error.test and is_assertion(error):
        return Identity("", error.file, error.test)
    return identity(error)


def mended_at(timeline: Timeline, span: Span) -> int:
    """Return the first moment without the error whose edits lasted: a wrong edit may only have hidden it."""
    for moment in range(span.last + 1, timeline.now):
        later_errors = timeline.runs[moment].errors
        if is_hidden(span.error, later_errors) and not _has_got_further(timeline, span, moment):
            continue
        if all(_lasted(timeline, edit, moment) for edit in _tries(timeline, span, moment)):
            return moment
    return timeline.now


def _has_got_further(timeline: Timeline, span: Span, moment: int) -> bool:
    """After an upgrade, one line fails after another, and each is a fault of its own.

    Once a test runs, that is sure only of a name that was missing or gone. Any other fix may have a second half.
    """
    errors = [error for error in timeline.runs[moment].errors if error.test == span.error.test]
    if not errors or (span.error.test and not GONE.search(span.error.message)):
        return False
    edits = timeline.unmasked_edits(span.last, moment)
    return is_further_on(errors[0], span.error, edits)


def _tries(timeline: Timeline, span: Span, moment: int) -> list[Edit]:
    """Return the edits made between the error's first showing and the moment. A debugging print tries nothing."""
    return [edit for edit in timeline.unmasked_edits(span.first, moment) if edit.of_file or not is_debugging(edit)]


def _lasted(timeline: Timeline, edit: Edit, moment: int) -> bool:
    """Return whether an edit that had been made by this moment still stands now."""
    for later in timeline.unmasked_edits(moment, timeline.now):
        if later.change.old_path == edit.path and _undoes(later, edit):
            return False
    return True


def _undoes(later: Edit, earlier: Edit) -> bool:
    if earlier.of_file:
        return later.of_file and not only_adds_keys(later)
    rewrites_its_lines = later.start < earlier.new_stop and earlier.new_start < later.stop
    puts_back_what_it_removed = bool(earlier.removed) and later.added == earlier.removed
    return rewrites_its_lines or puts_back_what_it_removed


def only_adds_keys(edit: Edit) -> bool:
    """A .env file is one edit, but a second variable does not take the first one back."""
    old_keys, new_keys = env_keys(edit.change.before), env_keys(edit.change.after)
    return bool(old_keys) and old_keys.items() <= new_keys.items()


def edits_taken_back(timeline: Timeline, span: Span, mended: int) -> list[Edit]:
    """Return the edits that were made while the error lasted, and that did not stay."""
    edits = []
    for moment in range(span.first + 1, mended):
        made = _tries(timeline, span, moment)[:MAX_TRIED]
        edits += [edit for edit in made if not _lasted(timeline, edit, moment)]
    return edits
