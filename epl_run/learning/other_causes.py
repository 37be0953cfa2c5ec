"""A fix that is not an edit, but a changed command line."""

import shlex

from epl_run.learning.lesson import Lesson
from epl_run.learning.timeline import Timeline
from epl_run.toolchains.invocation import Invocation


def mended_by_arguments(timeline: Timeline, lesson: Lesson, last_failure: int, mended: int) -> Lesson | None:
    """Return the lesson with the new command line in it, or None if that did not change in a way that matters."""
    next_run = timeline.run_at(mended)
    if not next_run:
        return None
    old = Invocation(timeline.runs[last_failure].command)
    new = Invocation(next_run.command)
    has_same_flags = sorted(old.telling_words()) == sorted(new.telling_words())
    if has_same_flags and not new.corrects(old, lesson.error.message):
        return None
    commands = [*lesson.commands, shlex.join(next_run.command)]
    if lesson.is_fix:
        return lesson._replace(commands=commands)
    return lesson._replace(commands=commands, kind="arguments")
