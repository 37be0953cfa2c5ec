"""Give each error of a timeline the change that made it go away."""

from collections import defaultdict
from collections.abc import Collection

from epl_run.changes.edits import Edit, TextChange, by_name
from epl_run.diagnostics.classify import is_syntax
from epl_run.diagnostics.not_started import never_started
from epl_run.learning import (
    file_steps,
    git_remedies,
    git_runs,
    hook_fixes,
    one_bug,
    other_causes,
    relevance,
    script_runs,
    starting,
    storable,
    typed_steps,
    unexamined,
)
from epl_run.learning.clues import Clues, Evidence
from epl_run.learning.describing import describe
from epl_run.learning.edit_traits import is_debugging
from epl_run.learning.git_history import mended_by_history
from epl_run.learning.lesson import Lesson
from epl_run.learning.links import with_matching_brackets, with_new_definitions
from epl_run.learning.rivals import without_their_fixes
from epl_run.learning.spans import MAX_TRIED, Span, edits_taken_back, mended_at, only_adds_keys, spans_of
from epl_run.learning.timeline import Timeline
from epl_run.model import Error
from epl_run.repair.importing.wording import missing_name
from epl_run.repair.missing import missing_in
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
    return sorted(map(_masked, found), key=lambda lesson: lesson.start)


def _masked(lesson: Lesson) -> Lesson:
    """Edits are judged with their secrets in them, and leave here without. A file is masked when it is first read."""
    edits = [edit.masked for edit in lesson.edits]
    return lesson._replace(edits=edits, all_edits=[edit.masked for edit in lesson.all_edits])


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
    if never_started(timeline.runs[span.last]):
        return starting.lesson_of(timeline, span)
    mended = mended_at(timeline, span)
    if git_runs.is_gits_own(span.error, timeline.runs[span.last]):
        return git_remedies.lesson_of(timeline, span, mended) if span.was_first_error else None
    clues = Clues(span.error, timeline.project)
    all_edits = _without_tidying(timeline, span, timeline.unmasked_edits(span.first, mended))
    commands = typed_steps.candidates(timeline, span, mended)

    latest = timeline.unmasked_edits(span.last, mended)
    recent = _overlapping(all_edits, latest)
    if recent or commands:
        candidates = recent + _earlier_parts_of_the_fix(all_edits, recent, claimed, clues)
    else:
        # Nothing was done since the error last showed, so any edit may have been the fix.
        candidates = all_edits
    own_edits = without_their_fixes(rivals, candidates, clues)
    earlier = _unclaimed_earlier(all_edits, recent, claimed) if recent else []
    relevant = relevance.select(clues, own_edits, commands, earlier)
    if not span.was_first_error and not _has_its_own_fix(clues, relevant, claimed):
        return None

    edits = with_new_definitions(relevant.edits, all_edits)
    edits = with_matching_brackets(edits, all_edits)
    if not storable.can_be_masked(edits):  # only the first file will keep its lines
        edits.sort(key=lambda edit: edit.change.old_path != span.error.file)
    left_out = timeline.left_out(span.first, mended)
    edits += unexamined.parts_of(edits, left_out, timeline.shortlist, clues)
    lesson = Lesson(
        span.error,
        edits=edits,
        commands=file_steps.without_other_work(relevant.commands, relevant.edits, all_edits),
        all_edits=all_edits + [by_name(change) for change in left_out],
        tried=_failed_attempts(timeline, span, mended),
        start=span.first,
        end=mended,
    )
    in_doubt = _files_in_doubt(timeline, lesson, span, clues)
    if corrected := mended_by_history(timeline, lesson, clues, in_doubt):
        return corrected
    if in_doubt:
        lesson = lesson._replace(edits=[], commands=[line for line in lesson.commands if clues.command_evidence(line)])
    failed = timeline.runs[span.last]
    if git_runs.runs_hooks(failed):
        return hook_fixes.only_what_is_pointed_at(timeline, lesson, clues)
    if relevant.evidence == Evidence.NONE:
        lesson = script_runs.without_other_work(timeline, lesson, failed)
    return _with_other_causes(timeline, lesson, span, relevant.evidence, may_guess=not in_doubt)


def _files_in_doubt(timeline: Timeline, lesson: Lesson, span: Span, clues: Clues) -> set[str]:
    """Return the files that were not examined, and that may have mended the error instead of the lesson's fix."""
    left_out = timeline.left_out(span.last, lesson.end)
    if not left_out:
        return set()
    # The error outlasted any earlier edit, so that cannot be all of the fix.
    recent = _overlapping(lesson.edits, timeline.unmasked_edits(span.last, lesson.end))
    if unexamined.explains_the_error(clues, recent, lesson.commands, timeline.shortlist):
        return set()
    in_the_fix = {edit.path for edit in lesson.edits}
    others = [change for change in left_out if change.path not in in_the_fix]
    return unexamined.possible_fixes(others, timeline.shortlist, clues)


def _without_tidying(timeline: Timeline, span: Span, edits: list[Edit]) -> list[Edit]:
    """Leave out the removal of debugging prints that were added earlier in the cycle."""
    if span.first == 0:
        return edits
    earlier = [edit for edit in timeline.unmasked_edits(0, span.first) if not edit.of_file]
    prints = [edit.text_change for edit in earlier if is_debugging(edit)]
    removals = {TextChange(path, removed=added, added="") for path, _, added in prints}
    return [edit for edit in edits if edit.text_change not in removals]


def _with_other_causes(
    timeline: Timeline, lesson: Lesson, span: Span, evidence: Evidence, *, may_guess: bool
) -> Lesson:
    """Compare how the command was run before and after. `evidence` is that for the lesson as it stands."""
    failed = timeline.runs[span.last]
    later = timeline.run_at(lesson.end)
    if later is None:
        return lesson
    if corrected := other_causes.mended_by_named_variable(timeline, lesson, failed, later):
        return corrected
    if evidence < Evidence.NEAR:
        lesson = other_causes.without_edits_beside_a_new_start(lesson, failed, later)
    if not may_guess or (lesson.is_fix and evidence > Evidence.NONE):
        return lesson
    return other_causes.with_how_it_was_run(timeline, lesson, failed, later)


def _failed_attempts(timeline: Timeline, span: Span, mended: int) -> list[str]:
    """Return, in words, the edits that were taken back and the commands after which the error was still there."""
    taken_back = edits_taken_back(timeline, span, mended)
    taken_back = storable.within_limits(taken_back, storable.MAX_BYTES_MASKED_FOR_ATTEMPTS)
    attempts = [describe(edit) for edit in taken_back]
    attempts += [f"Ran: {line}" for line in typed_steps.tried_in_vain(timeline, span)]
    distinct = list(dict.fromkeys(attempts))
    return distinct[:MAX_TRIED]


def _overlapping(edits: list[Edit], latest: list[Edit]) -> list[Edit]:
    """Return the edits that overlap one of the latest. Both lists must end at the same moment."""
    same = set(latest)
    by_path = defaultdict(list)
    for other in latest:
        by_path[other.path].append(other)
    found = []
    for edit in edits:
        if edit in same or any(_overlap(edit, other) for other in by_path[edit.path]):
            found.append(edit)
    return found


def _overlap(one: Edit, other: Edit) -> bool:
    if one.of_file or other.of_file:
        return True
    if one.added and other.added:
        return one.new_start < other.new_stop and other.new_start < one.new_stop
    # A deletion has no new lines, so it is enough that they meet.
    return one.new_start <= other.new_stop and other.new_start <= one.new_stop


def _unclaimed_earlier(all_edits: list[Edit], recent: list[Edit], claimed: set[TextChange]) -> list[Edit]:
    are_recent = set(recent)
    return [edit for edit in all_edits if edit not in are_recent and edit.text_change not in claimed]


def _earlier_parts_of_the_fix(
    all_edits: list[Edit], recent: list[Edit], claimed: set[TextChange], clues: Clues
) -> list[Edit]:
    """Return the earlier edits that stayed and that the error points at. Each may be one half of the fix."""
    weighed = _unclaimed_earlier(all_edits, recent, claimed)[:MAX_EARLIER_EDITS_WEIGHED]
    # What is missing has no halves: an edit that merely lies near, and did not help, is other work.
    is_about_a_missing_thing = missing_name(clues.error) or missing_in(clues.error)
    has_been_supplied = is_about_a_missing_thing and any(clues.evidence(edit) == Evidence.DIRECT for edit in recent)
    least = Evidence.DIRECT if has_been_supplied else Evidence.NEAR
    return [edit for edit in weighed if clues.evidence(edit) >= least and not is_debugging(edit)]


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
    if lesson.start == 0 or not lesson.edits or only_adds_keys(lesson.edits[0]):
        return False
    likeliest = lesson.edits[0].text_change
    opposite = TextChange(likeliest.path, removed=likeliest.added, added=likeliest.removed)
    return any(edit.text_change == opposite for edit in timeline.unmasked_edits(0, lesson.start))


def _follows_from_syntax_error(lesson: Lesson, found: list[Lesson]) -> bool:
    """After code that does not parse, a compiler says all sorts of things about the same line."""
    if not lesson.edits or is_syntax(lesson.error):
        return False
    syntax_lessons = [other for other in found if is_syntax(other.error)]
    return _text_changes([lesson]) <= _text_changes(syntax_lessons)
