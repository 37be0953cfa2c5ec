"""Runs of a project's own scripts and programs, whose status may depend on their input as much as on their code."""

import os
import re

from epl_run.changes import kinds
from epl_run.changes.edits import Edit
from epl_run.diagnostics.usage import is_usage_error
from epl_run.learning.lesson import Lesson
from epl_run.learning.timeline import Timeline
from epl_run.model import Error, Run
from epl_run.syntax.words import has_word
from epl_run.toolchains import effects, lines, own_programs, shell_scripts
from epl_run.toolchains.command import Command
from epl_run.toolchains.invocation import Invocation
from epl_run.toolchains.tool import CHANGES

# After so long without a run, what has changed is another day's work.
STALE_SECONDS = 8 * 60 * 60
_SILENT_FAILURE = r"`.*` exited with status \d+"
# Parts of words, since scripts have names such as "makemigrations", "regen.py" and "initdb".
_SETS_UP = r"migrat|gen|init|setup|config|bootstrap|build|compile|install|sync|load|collect|seed|create|db"


def has_other_input(failed: Run, later: Run) -> bool:
    """Return whether a script was given one more thing to do or to read, though it had not asked for one."""
    old = Invocation(failed.command).command
    new = Invocation(later.command).command
    if not own_programs.runs_one(old) or is_usage_error(failed.errors[0]):
        return False
    return len(new.operands) > len(old.operands) and not _has_new_flag(failed, later)


def _has_new_flag(failed: Run, later: Run) -> bool:
    """The value of a flag that epl does not know is read as an operand."""
    return any(word.startswith("-") and word not in failed.command for word in later.command)


def is_started_another_way(failed: Run, later: Run) -> bool:
    """Return whether one is `./x.py` and the other `python x.py`, and that cannot be why only one failed."""
    if failed.errors[0].category == "environment" or failed.cwd != later.cwd:
        return False
    old = Invocation(failed.command, failed.cwd).command
    new = Invocation(later.command, later.cwd).command
    return own_programs.are_one_run(old, new)


def was_called_wrongly(failed: Run, later: Run) -> bool:
    """Return whether a program printed its usage, and is now run with arguments that do not close its cycle."""
    old = Invocation(failed.command, failed.cwd)
    new = Invocation(later.command, later.cwd)
    if not own_programs.runs_one(old.command) or not is_usage_error(failed.errors[0]):
        return False
    return new.job == old.job and new.arguments != old.arguments and not new.covers(old)


def without_other_work(timeline: Timeline, lesson: Lesson, failed: Run) -> Lesson:
    """Narrow down the lesson of an error that points at none of its edits."""
    invocation = Invocation(failed.command, failed.cwd)
    later = timeline.run_at(lesson.end)
    if later is None or not own_programs.runs_one(invocation.command):
        return lesson
    has_other_arguments = Invocation(later.command).arguments != invocation.arguments
    is_stale = later.started - failed.started > STALE_SECONDS
    if is_stale or (has_other_arguments and is_usage_error(lesson.error)):
        return lesson._replace(edits=[])
    command = invocation.command
    text = own_programs.text_of(command)
    mentioned = " ".join([text, command.program_word, *command.arguments])
    must_name_every_file = _reads_only_what_it_names(command) or _may_have_only_answered(command, text, lesson.error)

    def is_within_reach(edit: Edit) -> bool:
        must_be_named = must_name_every_file or kinds.is_prose(edit.path)
        return not must_be_named or has_word(mentioned, _stem(edit.path))

    return lesson._replace(edits=list(filter(is_within_reach, lesson.edits)))


def _reads_only_what_it_names(command: Command) -> bool:
    return shell_scripts.is_self_contained(shell_scripts.lines_of(command))


def _may_have_only_answered(command: Command, text: str, error: Error) -> bool:
    """A status with no message may be an answer, as to "is the server up?". A binary does not show what it reads."""
    is_readable = bool(text) and "\0" not in text
    was_silent = re.fullmatch(_SILENT_FAILURE, error.message) is not None
    return is_readable and was_silent and effects.effect_of(command) == CHANGES


def _stem(path: str) -> str:
    stem, _ = os.path.splitext(os.path.basename(path))
    return stem


def without_bystanders(commands: list[str]) -> list[str]:
    """Of several lines that an error says nothing about, leave out the scripts whose names tell of no setting up."""
    if len(commands) == 1:
        return commands
    return [line for line in commands if not _is_bystander(line)]


def _is_bystander(line: str) -> bool:
    commands = [Invocation(words).command for words in lines.commands_in(line)]
    if ">" in line or not all(map(own_programs.runs_one, commands)):
        return False
    return not re.search(_SETS_UP, line) and effects.effect_of_name(line) != CHANGES
