"""The guardrails that a closed cycle earns."""

from collections.abc import Sequence

from epl_run.guardrails import recurring
from epl_run.learning import review
from epl_run.learning.lesson import Lesson
from epl_run.learning.timeline import Timeline
from epl_run.signatures.fingerprint import fingerprint


def earn_guardrails(timeline: Timeline, lessons: Sequence[Lesson], *, is_critical: bool) -> None:
    first_run = timeline.runs[0]
    first = fingerprint(first_run.errors[0], first_run.command)
    needed_a_command = any(lesson.commands for lesson in lessons)
    recurring.learn_from_first_error(first, is_due=is_critical or needed_a_command)

    by_fingerprint = {fingerprint(lesson.error, first_run.command): lesson for lesson in lessons}
    for later, lesson in by_fingerprint.items():
        if later != first and recurring.keeps_coming(later):
            recurring.learn_from_later_error(later, review.facts_of_the_mend(lesson))

    for error_fingerprint, lesson in by_fingerprint.items():
        if review.may_follow_a_save(lesson) and (pattern := recurring.pattern_of(error_fingerprint)):
            from epl_run.learning import after_pulls  # most fixes have no commands

            after_pulls.guard_against_the_next(timeline, lesson, pattern)
