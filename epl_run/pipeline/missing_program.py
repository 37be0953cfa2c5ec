"""The steps for a typed line that ended with status 126 or 127.

A program whose later pass epl will see fails as if under `epl run`. Any other is only looked up, since most are typos.
"""

import os
import re

from epl_run import redact
from epl_run.diagnostics.not_started import program_of
from epl_run.learning import feedback
from epl_run.model import Error
from epl_run.pipeline import missing_commands
from epl_run.pipeline.advice import remember_shown
from epl_run.pipeline.missing_commands import MissingCommand
from epl_run.pipeline.news import Advice
from epl_run.pipeline.records import LineFacts, Observation, Report
from epl_run.pipeline.runs import run_of
from epl_run.pipeline.subject import Subject
from epl_run.project import Project
from epl_run.recall.ranking import suggest
from epl_run.store import last_failure
from epl_run.store.opening import open_store
from epl_run.system import clock
from epl_run.terminal.launch import NOT_EXECUTABLE, NOT_FOUND
from epl_run.toolchains import wrapping
from epl_run.toolchains.lines import commands_in

# The longest that epl is taken to need from a command's end to the prompt.
SECONDS_TO_THE_PROMPT = 10
_BYPASS = r"\bEPL_DISABLE=[^0\s]"


def would_be_wrapped(words: tuple[str, ...], folder: str, facts: LineFacts) -> bool:
    """Return whether the shell hook would hand these words to `epl run`, once their program can start."""
    path = os.path.join(folder, program_of(words))
    is_projects_own = os.path.isfile(path) and Project.around(folder).relative(path) is not None
    # A path that leads to no file is most likely a typo.
    listed = [name for name in facts.wrapped if name != wrapping.OWN_EXECUTABLES or is_projects_own]
    return wrapping.is_wrapped(words, listed, facts.chosen)


def as_failed_run(observation: Observation, line: str) -> Observation | None:
    """Return what `epl run` would have observed of the line's missing program, or None if that opens no cycle."""
    facts = observation.line_facts
    missing = missing_commands.ending(line, facts, observation.cwd)
    if missing is None or not missing.explains(observation.status) or re.search(_BYPASS, line):
        return None
    if not would_be_wrapped(missing.words, missing.folder, facts):
        return None
    if _was_recorded_already(observation, line, missing.folder):
        return None
    return Observation(
        argv=missing.words,
        cwd=missing.folder,
        environment=observation.environment,
        output=os.fsencode(f"epl: {missing.message}\n"),
        status=missing.fault.status,
        started=observation.started,
        started_ns=clock.file_time_ns(),
    )


def look_up(subject: Subject, observation: Observation, line: str) -> Report:
    if _was_recorded_already(observation, line, observation.cwd):
        return Report()
    for missing in missing_commands.anywhere_in(redact.mask(line), observation.cwd):
        if missing.explains(observation.status):
            report = _look_up(subject, observation, missing)
            if report.advice:
                return report
    return Report()


def _was_recorded_already(observation: Observation, line: str, folder: str) -> bool:
    """Return whether the status is that of a command which `epl run` has seen, and has advised on."""
    for name, status in observation.line_facts.runs[-1:]:
        if status == observation.status and missing_commands.can_be_executed(name, folder):
            return True

    # The shell does not tell of a command in a subshell or a pipeline, nor of a typed `epl run`.
    failed = last_failure.load(Project.around(folder))
    if failed is None or failed.exit_code not in (NOT_EXECUTABLE, NOT_FOUND):
        return False
    ran_under_epl = failed.seconds > 0
    has_just_ended = observation.started - (failed.started + failed.seconds) < SECONDS_TO_THE_PROMPT
    texts = [line, *(text for name, text in observation.line_facts.aliases)]
    is_on_the_line = any(program_of(failed.command) in words for words in commands_in(" ; ".join(texts)))
    return ran_under_epl and has_just_ended and is_on_the_line


def _look_up(subject: Subject, observation: Observation, missing: MissingCommand) -> Report:
    project = subject.project
    error = Error(redact.mask(missing.message), category="environment", tool="shell")
    found = suggest(open_store(in_a_run=True), [error], project, missing.words, project.folder_of(observation.cwd))
    sure = [suggestion for suggestion in found if suggestion.shown and suggestion.confidence in ("highest", "high")]
    if observation.status != NOT_EXECUTABLE:
        # What installed another program is no help with this one.
        sure = [suggestion for suggestion in sure if not suggestion.learned_for]
    if not sure:
        return Report()

    advice = Advice(project.root, sure)
    report = Report(errors=(error,), advice=advice)
    run = run_of(subject, observation, report.errors)._replace(command=missing.words)
    try:
        remember_shown(project, run, advice, cycle=None)
        feedback.note_shown(project, run, advice.fixes, cycle=None)
    except Exception as trouble:  # a store that cannot be written still gives its advice
        return report._replace(trouble=trouble)
    return report
