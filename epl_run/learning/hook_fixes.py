"""The fix of an error that a git hook found.

The next commit may hold other files, have another message or come after hours of other work. That it passes shows
little, so only what the error points at is kept.
"""

import re

from epl_run.changes import git
from epl_run.changes.edits import Edit
from epl_run.learning.clues import Clues, Evidence
from epl_run.learning.failed_tests import is_failed_test
from epl_run.learning.lesson import Lesson
from epl_run.learning.timeline import Timeline
from epl_run.syntax.regex_table import Entry, RegexTable
from epl_run.toolchains import lines
from epl_run.toolchains.invocation import Invocation

_GETS_ROUND_THE_HOOK = RegexTable(
    Entry("its file", r"\b(?:rm|mv|chmod \w*-x) .*(?:\.git/hooks|\.husky)", "rm .git/hooks/pre-commit"),
    Entry("its folder", r"(?i:core\.hooksPath)", "git config core.hooksPath /dev/null"),
    Entry("its manager", r"\b(?:pre-commit|lefthook|husky) uninstall", "pre-commit uninstall", "pre-commit install"),
)
# "ruff format .", "make fmt" and "npx eslint --fix src".
_MENDS_STYLE = r"\b(?:format|(?:go)?fmt|fix|black|isort|prettier)\b"


def only_what_is_pointed_at(timeline: Timeline, lesson: Lesson, clues: Clues) -> Lesson:
    commands = [line for line in lesson.commands if _may_mend(line, clues)]
    was_mended_by_a_formatter = any(re.search(_MENDS_STYLE, line) for line in commands)
    if was_mended_by_a_formatter or _was_left_out_of_the_commit(timeline, lesson):
        return lesson._replace(edits=[], commands=commands)
    return lesson._replace(edits=_mending_edits(timeline, lesson, clues), commands=commands)


def _mending_edits(timeline: Timeline, lesson: Lesson, clues: Clues) -> list[Edit]:
    if is_failed_test(lesson.error):
        return lesson.edits
    edits = _not_the_hooks(timeline, lesson)
    if any(clues.evidence(edit) == Evidence.DIRECT for edit in edits):
        return lesson.edits  # the others were kept only because that one needs them
    return [edit for edit in edits if clues.is_at_fault_line(edit) or clues.evidence(edit) == Evidence.NEAR]


def _was_left_out_of_the_commit(timeline: Timeline, lesson: Lesson) -> bool:
    """Most hooks check only what is staged, so the file at fault may be as broken as before."""
    passed = timeline.passing_run
    if passed is None or lesson.error.file is None or Invocation(passed.command).job != "git:commit":
        return False
    status = git.status(timeline.project.root)
    return status is not None and lesson.error.file in {*status.modified, *status.untracked}


def _not_the_hooks(timeline: Timeline, lesson: Lesson) -> list[Edit]:
    """A hook that names a file and rewrites it has mended it, and any later edit there is other work."""
    if lesson.error.line:
        return lesson.edits
    rewritten = timeline.snapshots[lesson.start].written_since(timeline.runs[lesson.start].started_ns)
    return [edit for edit in lesson.edits if edit.path not in rewritten]


def _may_mend(line: str, clues: Clues) -> bool:
    jobs = {Invocation(words).job for words in lines.commands_in(line)}
    only_stages_or_commits = jobs <= {"git:add", "git:commit", "git:push", "git:restore", "git:reset", "git:stash"}
    if only_stages_or_commits or _GETS_ROUND_THE_HOOK.search(line):
        return False
    return clues.command_evidence(line) > Evidence.NONE or re.search(_MENDS_STYLE, line) is not None
