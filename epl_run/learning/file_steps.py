"""Typed commands that only wrote files of the project, and so stand or fall with those files' edits."""

import os

from epl_run.changes.edits import Edit
from epl_run.toolchains.shell_syntax import SimpleCommand, simple_commands

_PRINTING = ("echo", "printf", "cat")
_WRITING_THE_LAST = ("cp", "mv", "ln")
_WRITING_ALL = ("touch", "rm", "tee")


def without_other_work(commands: list[str], kept: list[Edit], all_edits: list[Edit]) -> list[str]:
    """Leave out the lines whose whole effect is on changed files that are no part of the fix."""
    if not kept:
        return commands
    left_out = _names_of(all_edits) - _names_of(kept)
    return [line for line in commands if not _writes_only(line, left_out)]


def _names_of(edits: list[Edit]) -> set[str]:
    return {os.path.basename(edit.path) for edit in edits}


def _writes_only(line: str, names: set[str]) -> bool:
    for command in simple_commands(line):
        written = {os.path.basename(path) for path in _files_written(command)}
        if not written or not written <= names:
            return False
    return True


def _files_written(command: SimpleCommand) -> list[str]:
    """Return nothing for a command that may do more than write files."""
    program, *operands = [word for word in command.words if not word.startswith("-")] or [""]
    if program in _PRINTING:
        return list(command.writes)
    if program in _WRITING_THE_LAST:
        return operands[-1:]
    if program in _WRITING_ALL:
        return operands
    return []
