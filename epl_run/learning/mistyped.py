"""A command that failed because it was mistyped teaches nothing."""

import re

from epl_run.learning import discarding, script_runs
from epl_run.model import Run
from epl_run.project import Project
from epl_run.store import cycles
from epl_run.syntax.regex_table import Entry, RegexTable
from epl_run.toolchains.invocation import Invocation

_COMPLAINTS = RegexTable(
    Entry("not known", r"\b(?:unknown|unrecogni[sz]ed|invalid|unexpected|bad)\b", "unrecognized arguments: --bogus"),
    Entry("not there", r"not found|no such|not exist|cannot find|no match", "file or directory not found: tset.py"),
    lower_case=True,
)
# Whatever stands between the words of a message, and not within a flag or a path.
_BETWEEN_WORDS = r"""[\s'"`‘’“”,;()]+|:\s|[:.]$"""


def forget_those_put_right(project: Project, run: Run) -> None:
    """Take out of the open cycles each last attempt that this run shows to have been a slip. Hold the lock."""
    for cycle in cycles.of_project(project):
        if _puts_right(run, cycle.latest):
            discarding.drop_attempts(cycle, cycle.attempts[-1:], "The command was mistyped")


def _puts_right(run: Run, failed: Run) -> bool:
    if run.cwd != failed.cwd or run.command == failed.command:
        return False
    new = Invocation(run.command, run.cwd)
    old = Invocation(failed.command, failed.cwd)
    if new.corrects(old, failed.errors[0].message) or script_runs.was_called_wrongly(failed, run):
        return True
    return new.job == old.job and _complains_of_dropped_word(failed, set(old.arguments) - set(new.arguments))


def _complains_of_dropped_word(failed: Run, dropped: set[str]) -> bool:
    error = failed.errors[0]
    if error.line or not _COMPLAINTS.search(error.message):
        return False
    # A test's id is reported with the full path of its file.
    words = [word.removeprefix("./") for word in re.split(_BETWEEN_WORDS, error.message)]
    return any(word.removeprefix("./") in words for word in dropped)
