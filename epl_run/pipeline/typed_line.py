"""The steps for a line that was typed at the shell: note what may be a fix."""

import os
import shlex
from contextlib import suppress

from epl_run import redact
from epl_run.pipeline import guarding, line_notes
from epl_run.pipeline.line_notes import Note
from epl_run.pipeline.records import LineFacts, Observation
from epl_run.pipeline.subject import Subject
from epl_run.project import Project
from epl_run.store import typed_commands
from epl_run.toolchains.invocation import Invocation
from epl_run.toolchains.lines import commands_in

_JUST_BEFORE_SECONDS = 0.001


def note_earlier_steps(subject: Subject, observation: Observation, line: str) -> None:
    """Note what ran before a wrapped command on its line, as the command may close the cycle before any prompt."""
    notes = line_notes.before_run(line, observation.line_facts, observation.argv, observation.cwd)
    with suppress(OSError):  # a store that cannot be written still gives its advice
        _add(subject.project, observation.started - _JUST_BEFORE_SECONDS, notes, observation.line_facts)


def note_ended_line(subject: Subject, observation: Observation, line: str) -> None:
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
        guarding.note_mending_commands(project, [Invocation(words) for words in commands_in(note.text)])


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
