"""Find the commands of a typed line that the shell could not start, and say why."""

import errno
import os
import shutil
from typing import NamedTuple

from epl_run.diagnostics.not_started import program_of
from epl_run.pipeline import line_steps
from epl_run.pipeline.line_courses import Turn, courses_of, is_literal
from epl_run.pipeline.records import LineFacts
from epl_run.system import context
from epl_run.terminal import launch
from epl_run.toolchains.command import is_assignment
from epl_run.toolchains.lines import commands_in

# The shell's own words, and the functions that tools commonly give it. None is on PATH, and none is missing.
_SHELL_WORDS = {
    "cd", "pushd", "popd", "export", "source", ".", ":", "set", "unset", "exit", "eval", "alias", "hash", "rehash",
    "ulimit", "umask", "command", "builtin", "if", "then", "for", "do", "done", "fi",
    "deactivate", "workon", "conda", "nvm", "sdk", "module",
}  # fmt: skip


class Fault(NamedTuple):
    """Why a program cannot start, in the status and the words of `epl run`."""

    status: int
    reason: str


class MissingCommand(NamedTuple):
    words: tuple[str, ...]
    folder: str
    fault: Fault

    @property
    def message(self) -> str:
        return f"{program_of(self.words)}: {self.fault.reason}"

    def explains(self, status: int) -> bool:
        """Shells do not agree on the status for a bad interpreter."""
        return status == self.fault.status or launch.BAD_INTERPRETER in self.fault.reason


def ending(line: str, facts: LineFacts, cwd: str) -> MissingCommand | None:
    """Return the missing command at which the line ended, if it can have ended at no other."""
    parsed = line_steps.parse(line, dict(facts.aliases))
    if parsed is None:
        return None
    found = set()
    for course in courses_of(parsed, facts.folder):
        is_possible = not any(turn.passed and _missing_in(turn, cwd) for turn in course.turns)
        if is_possible and course.turns:
            found.update(_missing_in(course.turns[-1], cwd))
    return found.pop() if len(found) == 1 else None


def anywhere_in(line: str, cwd: str) -> list[MissingCommand]:
    """Return every missing command of a line of any shape, the last first."""
    found = [_if_missing(tuple(words), cwd) for words in reversed(commands_in(line))]
    return [command for command in found if command]


def can_be_executed(program: str, folder: str) -> bool:
    return _located(program, folder, os.X_OK) is not None


def _missing_in(turn: Turn, cwd: str) -> list[MissingCommand]:
    found = [_if_missing(words, turn.folder or cwd) for words in turn.step.commands]
    return [command for command in found if command]


def _if_missing(words: tuple[str, ...], folder: str) -> MissingCommand | None:
    while words and is_assignment(words[0]):  # the shell takes these, and they are no part of the command
        words = words[1:]
    words = tuple(context.expand_home(word) for word in words)
    program = program_of(words)
    if not program or program in _SHELL_WORDS or not is_literal((program,)):
        return None
    fault = _fault_of(program, folder)
    return MissingCommand(words, os.path.realpath(folder), fault) if fault else None


def _fault_of(program: str, folder: str) -> Fault | None:
    if executable := _located(program, folder, os.X_OK):
        interpreter = launch.interpreter_of(executable)
        if interpreter and not os.path.exists(os.path.join(folder, interpreter)):
            return Fault(launch.NOT_FOUND, launch.bad_interpreter_reason(executable))
        return None
    if _located(program, folder, os.F_OK):
        return Fault(launch.NOT_EXECUTABLE, os.strerror(errno.EACCES))
    if "/" not in program:
        return Fault(launch.NOT_FOUND, "command not found")
    if os.path.isdir(os.path.join(folder, program)):
        return Fault(launch.NOT_EXECUTABLE, os.strerror(errno.EISDIR))
    return Fault(launch.NOT_FOUND, os.strerror(errno.ENOENT))


def _located(program: str, folder: str, mode: int) -> str | None:
    sought = os.path.join(folder, program) if "/" in program else program
    return shutil.which(sought, mode, path=context.environment().get("PATH"))
