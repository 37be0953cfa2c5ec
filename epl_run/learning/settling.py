"""Keep a cycle from storing a fix that has been stored already, by another cycle or by a narrower pass."""

from collections.abc import Sequence

from epl_run.changes.edits import Edit, by_name
from epl_run.learning import storable
from epl_run.learning.clues import Clues, Evidence
from epl_run.learning.lesson import Lesson
from epl_run.model import Error
from epl_run.project import short_key
from epl_run.signatures.signature import identity, signature
from epl_run.store.cycles import Cycle


def with_errors_settled(cycle: Cycle, errors: Sequence[Error]) -> Cycle:
    return cycle._replace(settled=(*cycle.settled, *map(_error_key, errors)))


def with_lessons_settled(cycle: Cycle, lessons: Sequence[Lesson]) -> Cycle:
    for lesson in lessons:
        cycle = with_errors_settled(cycle, lesson.errors)
        cycle = cycle._replace(taught=(*cycle.taught, *map(_edit_key, storable.within_limits(lesson.edits))))
    return cycle


def with_errors_unsettled(cycle: Cycle, errors: Sequence[Error]) -> Cycle:
    """These errors have shown again, so their next fix is a new one."""
    returned = {key for error in errors for key in _keys_of(error)}
    return cycle._replace(settled=tuple(key for key in cycle.settled if key not in returned))


def is_settled(cycle: Cycle, error: Error) -> bool:
    return any(key in cycle.settled for key in _keys_of(error))


def still_to_store(cycle: Cycle, lesson: Lesson) -> Lesson | None:
    """Return the lesson without what has been stored already, or None if that was all of it."""
    unsettled = _without_settled_errors(cycle, lesson)
    if unsettled is None:
        return None
    stored = _taught_among(unsettled.edits, cycle)
    if unsettled.error.test and unsettled.edits:  # what mended one test is the likeliest to have mended the next
        stored += _taught_among(unsettled.all_edits, cycle)
    if not stored:
        return unsettled
    return _without_stored_edits(unsettled, stored)


def _without_settled_errors(cycle: Cycle, lesson: Lesson) -> Lesson | None:
    """Two failed tests may have been taken for one bug, though only one of them has had its fix."""
    errors = [error for error in lesson.errors if not is_settled(cycle, error)]
    if len(errors) == len(lesson.errors):
        return lesson
    is_a_test_left = bool(errors and errors[0].test)
    if not is_a_test_left or not _taught_among(lesson.edits, cycle):
        return None
    return lesson._replace(error=errors[0], other_errors=tuple(errors[1:]))


def _taught_among(edits: list[Edit], cycle: Cycle) -> list[Edit]:
    if not cycle.taught:  # to make an edit's key takes masking its file
        return []
    taught = set(cycle.taught)
    if storable.can_be_masked(edits):
        return [edit for edit in edits if _edit_key(edit) in taught]
    # An edit with no secret in it has the same key unmasked, and a fix of this size has stored its files by name.
    return [edit for edit in edits if taught & {_edit_key(edit.unmasked), _edit_key(by_name(edit.change))}]


def _without_stored_edits(lesson: Lesson, stored: list[Edit]) -> Lesson | None:
    clues = Clues(lesson.error)
    rest = [edit for edit in lesson.edits if edit not in stored]
    best_of_rest = max((clues.evidence(edit.unmasked) for edit in rest), default=Evidence.NONE)
    if lesson.error.test:
        # The bug that failed another test has failed this one too, unless this one points at an edit of its own.
        best_of_stored = max(clues.evidence(edit.unmasked) for edit in stored)
        has_its_own_fix = best_of_rest >= Evidence.NEAR or best_of_rest > best_of_stored
        return lesson._replace(edits=rest) if has_its_own_fix else None
    # Another tool's words for the same bug are worth keeping, but not the fix of a like error elsewhere.
    lies_elsewhere = all(edit.path not in clues.files for edit in stored)
    if best_of_rest == Evidence.DIRECT and lies_elsewhere:
        return lesson._replace(edits=rest)
    return lesson


def _keys_of(error: Error) -> tuple[str, str]:
    """A cycle of the first release has the wording alone."""
    return _error_key(error), signature(error.message).exact


def _error_key(error: Error) -> str:
    return f"#{short_key(repr(tuple(identity(error))))}"


def _edit_key(edit: Edit) -> str:
    return short_key(repr(tuple(edit.text_change)))
