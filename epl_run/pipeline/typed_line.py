"""The steps for a line that was typed at the shell: note what may be a fix, and look up a missing program."""

import os
import re
import shlex
import shutil
from contextlib import suppress

from epl_run import redact
from epl_run.pipeline import guarding, line_notes
from epl_run.pipeline.line_notes import Note
from epl_run.pipeline.news import Advice
from epl_run.pipeline.records import LineFacts, Observation, Report
from epl_run.pipeline.subject import Subject
from epl_run.project import Project
from epl_run.store import typed_commands
from epl_run.system import context
from epl_run.terminal.launch import NOT_EXECUTABLE
from epl_run.toolchains.invocation import Invocation
from epl_run.toolchains.lines import commands_in

_SHELL_WORDS = {"cd", "export", "source", ".", "if", "then", "for", "do", "done", "fi", "set", "unset", "exit"}
_ASSIGNMENT = r"\w+="
_JUST_BEFORE_SECONDS = 0.001


def after_typed_line(subject: Subject, observation: Observation, line: str) -> Report:
    """The hook reports a line that passed, and one with a program that was not found or could not be run."""
    if observation.status == 0:
        _note_ended_line(subject, observation, line)
        return Report()
    for words in reversed(commands_in(redact.mask(line))):
        program = _missing_program(words)
        if program is None:
            continue
        report = _look_up(subject, observation, words, program)
        if report.advice:
            return report
    return Report()


def note_earlier_steps(subject: Subject, observation: Observation, line: str) -> None:
    """Note what ran before a wrapped command on its line, as the command may close the cycle before any prompt."""
    if not os.path.isdir(subject.project.cycles_folder):
        return
    notes = line_notes.before_run(line, observation.line_facts, observation.argv, observation.cwd)
    with suppress(OSError):  # a store that cannot be written still gives its advice
        _add(subject.project, observation.started - _JUST_BEFORE_SECONDS, notes, observation.line_facts)


def _note_ended_line(subject: Subject, observation: Observation, line: str) -> None:
    facts = observation.line_facts
    for project in _projects_of(subject, facts):
        if os.path.isdir(project.cycles_folder):
            _add(project, observation.started, line_notes.at_prompt(line, facts, observation.cwd), facts)


def _projects_of(subject: Subject, facts: LineFacts) -> list[Project]:
    """Return the project in which the line ended and, if that is another, the one in which it was entered."""
    if facts.folder is None:
        return [subject.project]
    entered = Subject((), os.path.realpath(facts.folder))
    if entered.is_ignored or entered.project.root == subject.project.root:
        return [subject.project]
    return [subject.project, entered.project]


def _add(project: Project, at: float, notes: list[Note], facts: LineFacts) -> None:
    for note in notes:
        text, folder = _placed_in(project, note, facts.folder)
        typed_commands.add(project, at, redact.mask(text), folder)
        guarding.note_mending_commands(project, {Invocation(words).key for words in commands_in(note.text)})


def _placed_in(project: Project, note: Note, entered: str | None) -> Note:
    """A fix can name only a folder of its project, so a command that left the project keeps its `cd`."""
    if note.folder is None or entered is None:
        return note
    entered = os.path.realpath(entered)
    folder = os.path.realpath(note.folder)
    has_left = _is_within(entered, project.root) and not _is_within(folder, project.root)
    if not has_left:
        return Note(note.text, folder)
    is_next_door = _is_within(folder, os.path.dirname(project.root))
    way_there = os.path.relpath(folder, entered) if is_next_door else folder
    return Note(f"cd {shlex.quote(way_there)} && {note.text}", entered)


def _is_within(folder: str, top: str) -> bool:
    return os.path.commonpath([folder, top]) == top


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
