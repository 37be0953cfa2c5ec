"""Give each error of a timeline the change that made it go away."""

from epl_run.changes.edits import Edit, TextChange
from epl_run.diagnostics.classify import is_syntax
from epl_run.learning import relevance
from epl_run.learning.clues import Clues, Evidence
from epl_run.learning.edit_traits import is_debugging
from epl_run.learning.git_history import mended_by_history
from epl_run.learning.lesson import Lesson
from epl_run.learning.links import with_matching_brackets
from epl_run.learning.other_causes import mended_by_arguments
from epl_run.learning.rivals import without_their_fixes
from epl_run.learning.spans import Span, candidate_commands, failed_attempts, mended_at, spans_of
from epl_run.learning.timeline import Timeline
from epl_run.model import Error
from epl_run.signatures.signature import signature

MAX_EARLIER_EDITS_WEIGHED = 100


def lessons(timeline: Timeline) -> list[Lesson]:
    """Return what became of each error, in the order that they first showed."""
    # The errors that went first claim their edits first, and a run's first error before those after it.
    spans = sorted(spans_of(timeline), key=lambda span: (span.last, not span.was_first_error))
    found: list[Lesson] = []
    for span in spans:
        lesson = _lesson_of(timeline, span, rivals=_rivals_of(span, spans), claimed=_text_changes(found))
        if not lesson or _only_reverts(timeline, lesson):
            continue
        if not span.was_first_error and _follows_from_syntax_error(lesson, found):
            continue
        _add_or_merge(found, lesson)
    return sorted(found, key=lambda lesson: lesson.start)


def _rivals_of(span: Span, spans: list[Span]) -> list[Error]:
    """Return the other errors that first showed in the same run."""
    return [other.error for other in spans if other is not span and other.first == span.first]


def _text_changes(found: list[Lesson]) -> set[TextChange]:
    changes: set[TextChange] = set()
    for lesson in found:
        changes.update(edit.text_change for edit in lesson.edits)
    return changes


def _lesson_of(timeline: Timeline, span: Span, rivals: list[Error], claimed: set[TextChange]) -> Lesson | None:
    """Return None for an error that only followed from another. `claimed` has the edits of the lessons so far."""
    mended = mended_at(timeline, span)
    clues = Clues(span.error, timeline.project)
    all_edits = timeline.edits(span.first, mended)
    commands = candidate_commands(timeline, span, mended)

    recent = _overlapping(all_edits, timeline.edits(span.last, mended))
    if recent or commands:
        candidates = recent + _earlier_parts_of_the_fix(all_edits, recent, claimed, clues)
    else:
        # Nothing was done since the error last showed, so any edit may have been the fix.
        candidates = all_edits
    own_edits = without_their_fixes(rivals, candidates, clues)
    relevant = relevance.select(clues, own_edits, commands)
    if not span.was_first_error and not _has_its_own_fix(span.error, relevant, claimed):
        return None

    lesson = Lesson(
        span.error,
        edits=with_matching_brackets(relevant.edits, all_edits),
        commands=relevant.commands,
        all_edits=all_edits,
        tried=failed_attempts(timeline, span, mended),
        start=span.first,
    )
    if corrected := mended_by_history(timeline, lesson, mended, clues):
        return corrected
    if lesson.is_fix and relevant.evidence > Evidence.NONE:
        return lesson
    return mended_by_arguments(timeline, lesson, span.last, mended) or lesson


def _overlapping(edits: list[Edit], latest: list[Edit]) -> list[Edit]:
    """Return the edits that overlap one of the latest. Both lists must end at the same moment."""
    found = []
    for edit in edits:
        if any(_overlap(edit, other) for other in latest):
            found.append(edit)
    return found


def _overlap(one: Edit, other: Edit) -> bool:
    if one.path != other.path:
        return False
    if one.of_file or other.of_file:
        return True
    if one.added and other.added:
        return one.new_start < other.new_stop and other.new_start < one.new_stop
    # A deletion has no new lines, so it is enough that they meet.
    return one.new_start <= other.new_stop and other.new_start <= one.new_stop


def _earlier_parts_of_the_fix(
    all_edits: list[Edit], recent: list[Edit], claimed: set[TextChange], clues: Clues
) -> list[Edit]:
    """Return the earlier edits that stayed and that the error points at. Each may be one half of the fix."""
    stayed = [edit for edit in all_edits if edit not in recent and edit.text_change not in claimed]
    weighed = stayed[:MAX_EARLIER_EDITS_WEIGHED]
    return [edit for edit in weighed if clues.evidence(edit) >= Evidence.NEAR and not is_debugging(edit)]


def _has_its_own_fix(error: Error, relevant: relevance.Relevant, claimed: set[TextChange]) -> bool:
    """An error that only followed from another would teach that other's fix under the wrong name."""
    if relevant.evidence == Evidence.DIRECT:
        return True
    if relevant.evidence == Evidence.NONE:
        return False
    if error.test:
        return True
    return any(edit.text_change not in claimed for edit in relevant.edits)


def _only_reverts(timeline: Timeline, lesson: Lesson) -> bool:
    """An attempt at another error caused this one, and was taken back: that is "tried", not a fix."""
    if lesson.start == 0 or not lesson.edits:
        return False
    likeliest = lesson.edits[0].text_change
    opposite = TextChange(likeliest.path, removed=likeliest.added, added=likeliest.removed)
    return any(edit.text_change == opposite for edit in timeline.edits(0, lesson.start))


def _follows_from_syntax_error(lesson: Lesson, found: list[Lesson]) -> bool:
    """After code that does not parse, a compiler says all sorts of things about the same line."""
    if not lesson.edits or is_syntax(lesson.error):
        return False
    syntax_lessons = [other for other in found if is_syntax(other.error)]
    return _text_changes([lesson]) <= _text_changes(syntax_lessons)


def _add_or_merge(found: list[Lesson], lesson: Lesson) -> None:
    """One message in several places is one error, whose fix is all their edits."""
    for position, other in enumerate(found):
        if _is_same_error(lesson, other):
            more = [edit for edit in lesson.edits if edit not in other.edits]
            found[position] = other._replace(edits=other.edits + more)
            return
    found.append(lesson)


def _is_same_error(one: Lesson, other: Lesson) -> bool:
    has_same_message = signature(one.error.message).exact == signature(other.error.message).exact
    # A timeline has one list of edits for each pair of moments.
    came_and_went_together = one.all_edits is other.all_edits
    return has_same_message and one.error.test == other.error.test and came_and_went_together
