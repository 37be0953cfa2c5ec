"""The steps for a typed line with a program that the shell could not start."""

import os
import re
import shutil

from epl_run import redact
from epl_run.pipeline.news import Advice
from epl_run.pipeline.records import Observation, Report
from epl_run.pipeline.subject import Subject
from epl_run.system import context
from epl_run.terminal.launch import NOT_EXECUTABLE
from epl_run.toolchains.lines import commands_in

_SHELL_WORDS = {"cd", "export", "source", ".", "if", "then", "for", "do", "done", "fi", "set", "unset", "exit"}
_ASSIGNMENT = r"\w+="


def look_up(subject: Subject, observation: Observation, line: str) -> Report:
    for words in reversed(commands_in(redact.mask(line))):
        program = _missing_program(words)
        if program is None:
            continue
        report = _look_up(subject, observation, words, program)
        if report.advice:
            return report
    return Report()


def _missing_program(words: list[str]) -> str | None:
    """Return the program that a command names, if the shell could not have run it."""
    names = [word for word in words if not re.match(_ASSIGNMENT, word)]
    if not names or not names[0] or names[0] in _SHELL_WORDS:
        return None
    program = names[0]
    sought = os.path.join(context.cwd(), program) if "/" in program else program
    if shutil.which(sought, path=context.environment().get("PATH")):
        return None
    return program


def _shell_message(program: str, status: int) -> str:
    """The shell's own message was not captured, so it is made up again."""
    if status == NOT_EXECUTABLE:
        return f"{program}: Permission denied"
    if "/" in program:
        return f"{program}: No such file or directory"
    return f"{program}: command not found"


def _look_up(subject: Subject, observation: Observation, words: list[str], program: str) -> Report:
    """No cycle is opened, since most missing commands are typos."""
    # A line that passed is far more common, and its prompt should not wait for these.
    from epl_run.learning import feedback
    from epl_run.model import Error
    from epl_run.pipeline.advice import remember_shown
    from epl_run.pipeline.runs import run_of
    from epl_run.recall.ranking import suggest
    from epl_run.store.opening import open_store

    project = subject.project
    error = Error(_shell_message(program, observation.status), category="environment", tool="shell")
    found = suggest(open_store(in_a_run=True), [error], project, words, project.folder_of(observation.cwd))
    sure = [suggestion for suggestion in found if suggestion.shown and suggestion.confidence in ("highest", "high")]
    if observation.status != NOT_EXECUTABLE:
        # What installed another program is no help with this one.
        sure = [suggestion for suggestion in sure if not suggestion.learned_for]
    if not sure:
        return Report()

    report = Report(errors=(error,), advice=Advice(project.root, sure))
    run = run_of(subject, observation, report.errors)._replace(command=tuple(words))
    try:
        remember_shown(project, run, report.advice, cycle=None)
        if sure[0].shown == "fix":
            feedback.log(project, sure[0].fix_id, error.category, "shown")
    except Exception as trouble:  # a store that cannot be written still gives its advice
        return report._replace(trouble=trouble)
    return report
