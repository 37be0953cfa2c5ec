"""Fixes that lie in how the command was run: another command line, or another environment."""

import shlex

from epl_run.learning.clues import Clues, Evidence
from epl_run.learning.environment import ChangedEnvironment
from epl_run.learning.lesson import Lesson
from epl_run.learning.timeline import Timeline
from epl_run.model import Run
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
    lesson = lesson._replace(commands=[*lesson.commands, *settings])
    if not _has_other_arguments(lesson, failed, later) and not _is_started_otherwise(lesson, failed, later):
        return lesson
    commands = [*lesson.commands, shlex.join(later.command)]
    if lesson.is_fix:
        return lesson._replace(commands=commands)
    return lesson._replace(commands=commands, kind="arguments")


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
    if lesson.is_fix or lesson.error.category != "environment":
        return False
    is_same_job = Invocation(failed.command).job == Invocation(later.command).job
    return is_same_job and how_started(failed) != how_started(later)


def how_started(run: Run) -> tuple[str, ...]:
    """Return the words of the command up to its program, and that program."""
    argument_count = len(Invocation(run.command).arguments)
    return run.command[: len(run.command) - argument_count]
