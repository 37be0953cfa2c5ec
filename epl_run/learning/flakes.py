"""Whether an error that went with no change that epl saw may be said to have gone by itself."""

from epl_run.diagnostics.not_started import never_started
from epl_run.learning import variables
from epl_run.learning.clues import Clues
from epl_run.learning.lesson import Lesson
from epl_run.learning.other_causes import how_started
from epl_run.learning.timeline import Timeline
from epl_run.model import Error, Run
from epl_run.repair.missing import missing_in
from epl_run.system import context
from epl_run.toolchains.invocation import Invocation

# The same files and the same tools give these errors every time.
_STEADY_CATEGORIES = ("environment", "type", "lint")


def went_away_by_itself(timeline: Timeline, lesson: Lesson) -> bool:
    """Return True only if nothing changed, and epl could have seen it if something had."""
    later = timeline.run_at(lesson.end)
    if lesson.is_fix or later is None or _may_have_been_edited_away(lesson):
        return False
    if later.round or timeline.runs[lesson.start].round:  # a save may have landed inside the round
        return False
    if never_started(timeline.runs[lesson.start]):  # it was installed where epl did not see
        return False
    if lesson.error.category == "git":  # no snapshot shows git's settings, its index or the remote
        return False
    if not _were_run_alike(timeline.runs[lesson.start], later):
        return False
    sees_typed_commands = "EPL_HOOK" in context.environment()
    if _needs_a_change(lesson.error) and not sees_typed_commands:
        return False
    return not timeline.may_have_missed_a_change


def _may_have_been_edited_away(lesson: Lesson) -> bool:
    """A lesson also has no fix when its edits could not be told apart."""
    clues = Clues(lesson.error)
    return not all(clues.rules_out(edit.unmasked) for edit in lesson.all_edits)


def _were_run_alike(one: Run, other: Run) -> bool:
    if variables.differing(one.variables, other.variables):
        return False
    is_same_job = Invocation(one.command).job == Invocation(other.command).job
    return is_same_job and one.cwd == other.cwd and how_started(one) == how_started(other)


def _needs_a_change(error: Error) -> bool:
    return error.category in _STEADY_CATEGORIES or missing_in(error) is not None
