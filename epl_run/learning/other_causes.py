"""Fixes that lie in how the command was run: another command line, or another environment."""

import shlex

from epl_run.changes import kinds
from epl_run.learning.clues import Clues, Evidence
from epl_run.learning.environment import ChangedEnvironment
from epl_run.learning.lesson import Lesson
from epl_run.learning.timeline import Timeline
from epl_run.model import Error, Run
from epl_run.syntax import languages
from epl_run.toolchains.invocation import Invocation


def mended_by_named_variable(timeline: Timeline, lesson: Lesson, failed: Run, later: Run) -> Lesson | None:
    """Return the lesson as it should be if a variable that the error speaks of was set, or else None."""
    clues = Clues(lesson.error)
    if any(clues.evidence(edit) == Evidence.DIRECT for edit in lesson.edits):
        return None
    settings = _environment(timeline, failed, later).commands_named_by(lesson.error)
    if not settings:
        return None
    near_edits = [edit for edit in lesson.edits if clues.evidence(edit) >= Evidence.NEAR]
    named_commands = [line for line in lesson.commands if clues.command_evidence(line) == Evidence.DIRECT]
    return lesson._replace(edits=near_edits, commands=named_commands + settings)


def with_how_it_was_run(timeline: Timeline, lesson: Lesson, failed: Run, later: Run) -> Lesson:
    """Add what differs between the two runs, to a lesson whose error points at nothing else."""
    settings = _environment(timeline, failed, later).commands()
    if settings or _has_other_arguments(lesson, failed, later):
        lesson = lesson._replace(edits=[edit for edit in lesson.edits if not kinds.is_prose(edit.path)])
    lesson = lesson._replace(commands=[*lesson.commands, *settings])
    if not _has_other_arguments(lesson, failed, later) and not _is_started_otherwise(lesson, failed, later):
        return lesson
    commands = [*lesson.commands, shlex.join(later.command)]
    if lesson.is_fix:
        return lesson._replace(commands=commands)
    return lesson._replace(commands=commands, kind="arguments")


def without_edits_beside_a_new_start(lesson: Lesson, failed: Run, later: Run) -> Lesson:
    """That `python -m pytest` finds a module which `pytest` did not is likelier than that some other code mended it."""
    without_edits = lesson._replace(edits=[])
    are_of_old_code = all(edit.change.before and languages.of_file(edit.path) for edit in lesson.edits)
    is_about_paths = any("path" in "".join(edit.added).lower() for edit in lesson.edits)
    if are_of_old_code and not is_about_paths and _is_started_otherwise(without_edits, failed, later):
        return without_edits
    return lesson


def _environment(timeline: Timeline, failed: Run, later: Run) -> ChangedEnvironment:
    typed = timeline.typed_commands(failed.started, later.started)
    return ChangedEnvironment(timeline.project, failed, later, typed)


def _has_other_arguments(lesson: Lesson, failed: Run, later: Run) -> bool:
    old = Invocation(failed.command)
    new = Invocation(later.command)
    if old.job != new.job:
        return False  # their flags cannot be compared
    if lesson.is_fix:
        # A word that was merely dropped, such as `clean`, is less likely to be the fix than what else changed.
        return not set(new.telling_words()) <= set(old.telling_words())
    return sorted(old.telling_words()) != sorted(new.telling_words())


def _is_started_otherwise(lesson: Lesson, failed: Run, later: Run) -> bool:
    """`uv run pytest` and `.venv/bin/pytest` find packages that a plain `pytest` does not."""
    if lesson.is_fix or not _may_need_another_start(lesson.error):
        return False
    is_same_job = Invocation(failed.command).job == Invocation(later.command).job
    return is_same_job and how_started(failed) != how_started(later)


def _may_need_another_start(error: Error) -> bool:
    # A test runner reports a module that it cannot import as a failed test.
    return error.category == "environment" or "No module named" in error.message


def how_started(run: Run) -> tuple[str, ...]:
    """Return the words of the command up to its program, and that program."""
    argument_count = len(Invocation(run.command).arguments)
    return run.command[: len(run.command) - argument_count]
