"""An error that came with pulled files, and that a command mended, will come with the next such pull."""

import shlex

from epl_run.changes import pulled
from epl_run.guardrails import renewing
from epl_run.guardrails.tripwires import AFTER_A_PULL
from epl_run.learning.command_inputs import inputs_among
from epl_run.learning.fixes import fix_from
from epl_run.learning.lesson import Lesson
from epl_run.learning.timeline import Timeline
from epl_run.model import Pattern
from epl_run.store import history_queries
from epl_run.toolchains.invocation import Invocation


def guard_against_the_next(timeline: Timeline, lesson: Lesson, pattern: Pattern) -> None:
    project = timeline.project
    failed = timeline.runs[lesson.start]
    key = Invocation(failed.command, failed.cwd).key
    last_pass = history_queries.latest_pass_before(failed.started, project.root, key)
    changed = pulled.since(project, last_pass, timeline.snapshots[lesson.start].reflog_size)
    fix = fix_from(lesson, timeline) if changed else None
    if fix is None:
        return
    consequence = f"that led to {pattern.id} {AFTER_A_PULL}"
    checks = {}
    for command in fix.placed_commands:
        for path in inputs_among(changed, command, project):
            checks[path] = renewing.stale_check(project.root, path, command, fix.files, consequence)
    if checks:
        renewing.renew(pattern, shlex.join(failed.command), list(checks.values()), is_mended=True)
