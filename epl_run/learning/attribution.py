"""Give each error of a timeline the change that made it go away."""

from collections.abc import Collection

from epl_run.changes.edits import Edit, TextChange
from epl_run.diagnostics.classify import is_syntax
from epl_run.learning import file_steps, one_bug, other_causes, relevance, typed_steps
from epl_run.learning.clues import Clues, Evidence
from epl_run.learning.describing import describe
from epl_run.learning.edit_traits import is_debugging
from epl_run.learning.git_history import mended_by_history
from epl_run.learning.lesson import Lesson
from epl_run.learning.links import with_matching_brackets, with_new_definitions
from epl_run.learning.rivals import without_their_fixes
from epl_run.learning.spans import MAX_TRIED, Span, edits_taken_back, mended_at, spans_of
from epl_run.learning.timeline import Timeline
from epl_run.model import Error
from epl_run.signatures.signature import Identity, identity

MAX_EARLIER_EDITS_WEIGHED = 100


def lessons(timeline: Timeline, only: Collection[Identity] | None = None) -> list[Lesson]:
    """Return what became of each error, in the order that they first showed.

    `only` names the errors that are known to be mended, if the others may not be.
    """
    # The errors that went first claim their edits first, and a run's first error before those after it.
    spans = sorted(spans_of(timeline), key=lambda span: (span.last, not span.was_first_error))
    found: list[Lesson] = []
    for span in spans:
        if only is not None and not _ends_as_one_of(only, span, timeline):
            continue
        lesson = _lesson_of(timeline, span, rivals=_rivals_of(span, spans), claimed=_text_changes(found))
        if not lesson or _only_reverts(timeline, lesson):
            continue
        if not span.was_first_error and _follows_from_syntax_error(lesson, found):
            continue
        one_bug.add_or_merge(found, lesson)
    return sorted(found, key=lambda lesson: lesson.start)


def _ends_as_one_of(errors: Collection[Identity], span: Span, timeline: Timeline) -> bool:
    """A test is known by its name and file here, since its message may have changed since it first failed."""
    is_in_latest_run = span.last == timeline.now - 1
    which = identity(span.error)
    return is_in_latest_run and any((other.file, other.test) == (which.file, which.test) for other in errors)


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
    all_edits = _without_tidying(timeline, span, timeline.edits(span.first, mended))
    commands = typed_steps.candidates(timeline, span, mended)

    recent = _overlapping(all_edits, timeline.edits(span.last, mended))
    if recent or commands:
        candidates = recent + _earlier_parts_of_the_fix(all_edits, recent, claimed, clues)
    else:
        # Nothing was done since the error last showed, so any edit may have been the fix.
        candidates = all_edits
    own_edits = without_their_fixes(rivals, candidates, clues)
    earlier = [edit for edit in all_edits if recent and edit not in recent and edit.text_change not in claimed]
    relevant = relevance.select(clues, own_edits, commands, earlier)
    if not span.was_first_error and not _has_its_own_fix(clues, relevant, claimed):
        return None

    edits = with_new_definitions(relevant.edits, all_edits)
    edits = with_matching_brackets(edits, all_edits)
    lesson = Lesson(
        span.error,
        edits=edits,
        commands=file_steps.without_other_work(relevant.commands, relevant.edits, all_edits),
        all_edits=all_edits,
        tried=_failed_attempts(timeline, span, mended),
        start=span.first,
        end=mended,
    )
    if corrected := mended_by_history(timeline, lesson, mended, clues):
        return corrected
    return _with_other_causes(timeline, lesson, span, relevant.evidence)


def _without_tidying(timeline: Timeline, span: Span, edits: list[Edit]) -> list[Edit]:
    """Leave out the removal of debugging prints that were added earlier in the cycle."""
    if span.first == 0:
        return edits
    prints = [edit.text_change for edit in timeline.edits(0, span.first) if is_debugging(edit)]
    removals = {TextChange(path, removed=added, added="") for path, _, added in prints}
    return [edit for edit in edits if edit.text_change not in removals]


def _with_other_causes(timeline: Timeline, lesson: Lesson, span: Span, evidence: Evidence) -> Lesson:
    """Compare how the command was run before and after. `evidence` is that for the lesson as it stands."""
    failed = timeline.runs[span.last]
    later = timeline.run_at(lesson.end)
    if later is None:
        return lesson
    if corrected := other_causes.mended_by_named_variable(timeline, lesson, failed, later):
        return corrected
    if lesson.is_fix and evidence > Evidence.NONE:
        return lesson
    return other_causes.with_how_it_was_run(timeline, lesson, failed, later)


def _failed_attempts(timeline: Timeline, span: Span, mended: int) -> list[str]:
    """Return, in words, the edits that were taken back and the commands after which the error was still there."""
    attempts = [describe(edit) for edit in edits_taken_back(timeline, span, mended)]
    attempts += [f"Ran: {line}" for line in typed_steps.tried_in_vain(timeline, span)]
    distinct = list(dict.fromkeys(attempts))
    return distinct[:MAX_TRIED]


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


def _has_its_own_fix(clues: Clues, relevant: relevance.Relevant, claimed: set[TextChange]) -> bool:
    """An error that only followed from another would teach that other's fix under the wrong name."""
    if relevant.evidence == Evidence.DIRECT:
        return True
    if relevant.evidence == Evidence.NONE:
        return False
    if clues.error.test:
        # Tests that fail together mostly have one cause. Each further guess is one more chance of a wrong one.
        return any(edit.text_change in claimed or clues.evidence(edit) >= Evidence.NEAR for edit in relevant.edits)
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
