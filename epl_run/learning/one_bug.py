"""One bug is one lesson, however many tests it fails and however many errors follow from it."""

from epl_run.learning.clues import Clues, Evidence
from epl_run.learning.edit_traits import changes_only_imports
from epl_run.learning.lesson import Lesson
from epl_run.signatures.signature import names_what_is_missing, signature


def add_or_merge(found: list[Lesson], lesson: Lesson) -> None:
    """Add a lesson to those found so far, or make it part of the one that is about the same bug."""
    for position, other in enumerate(found):
        if _is_same_error(lesson, other) or _are_tests_that_share_an_edit(lesson, other):
            found[position] = _merged(other, lesson, more_edits_from=Evidence.NONE)
            return
        if _is_same_bug(lesson, other):
            found[position] = _merged(other, lesson, more_edits_from=Evidence.NEAR)
            return
    found.append(lesson)


def _merged(first: Lesson, later: Lesson, more_edits_from: Evidence) -> Lesson:
    clues = Clues(later.error)
    more = [edit for edit in later.edits if edit not in first.edits and clues.evidence(edit) >= more_edits_from]
    if later.start != first.start:  # its edits are of files as they were at another moment
        changes = {edit.text_change for edit in more}
        more = [edit for edit in first.all_edits if edit.text_change in changes and edit not in first.edits]
    return first._replace(edits=first.edits + more, other_errors=(*first.other_errors, later.error))


def _is_same_error(one: Lesson, other: Lesson) -> bool:
    """One message in several places is one error, whose fix is all their edits."""
    has_same_message = signature(one.error.message).exact == signature(other.error.message).exact
    came_and_went_together = (one.start, one.end) == (other.start, other.end)
    return has_same_message and one.error.test == other.error.test and came_and_went_together


def _are_tests_that_share_an_edit(one: Lesson, other: Lesson) -> bool:
    if not one.error.test or not other.error.test or (one.start, one.end) != (other.start, other.end):
        return False
    return any(edit in other.edits and not changes_only_imports(edit) for edit in one.edits)


def _is_same_bug(later: Lesson, first: Lesson) -> bool:
    if not later.is_fix or later.end != first.end or _each_lacks_its_own_package(later, first):
        return False
    if not set(later.commands) <= set(first.commands):
        return False
    if not later.edits:
        return True
    if not first.edits:
        return False
    # Two lessons that start at different moments have edits of their own, which may read alike.
    likeliest = later.edits[0]
    changes = [edit.text_change for edit in first.edits]
    if likeliest.text_change == changes[0]:
        return later.start != first.start or likeliest == first.edits[0]
    return _is_wholly_part_of(first, later)


def _is_wholly_part_of(first: Lesson, later: Lesson) -> bool:
    """Return whether the first fix holds all of the later one, and has at least as good a claim to it."""
    if not set(later.edits) <= set(first.edits):
        return False
    likeliest = later.edits[0]
    return Clues(first.error).weight(likeliest) >= Clues(later.error).weight(likeliest) and not _has_own_line(later)


def _has_own_line(lesson: Lesson) -> bool:
    """Two errors whose edits are each at their own line are two mistakes."""
    line = lesson.error.line
    likeliest = lesson.edits[0]
    is_in_its_file = likeliest.change.old_path == lesson.error.file
    return is_in_its_file and line is not None and likeliest.start < line <= likeliest.stop


def _each_lacks_its_own_package(one: Lesson, other: Lesson) -> bool:
    """One install may bring two packages, and either may be the one that is missing next time."""
    messages = (one.error.message, other.error.message)
    are_about_missing_names = all(names_what_is_missing(message) for message in messages)
    return are_about_missing_names and len({signature(message).normalized for message in messages}) > 1
