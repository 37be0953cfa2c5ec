"""A project's own scripts and programs, whether an interpreter is given them or they are run by their path."""

import os

from epl_run.toolchains import places, tools
from epl_run.toolchains.command import Command

_MAX_FIRST_LINE = 200


def runs_one(command: Command) -> bool:
    """Whether it is such as `python app.py` or `./a.out`. A script of package.json and inline code are not."""
    if command.script is None:
        return _is_run_by_path(command)
    is_inline = command.has("-c", "-e", "-E", "-p", "-r")
    return command.tool.job_prefix != "npm" and not is_inline


def are_one_run(one: Command, other: Command) -> bool:
    """Whether one is `./x.py a`, and the other hands `x.py a` to the interpreter that its first line names."""
    direct, interpreted = (one, other) if one.script is None else (other, one)
    if interpreted.script is None or interpreter_of(direct) != interpreted.program:
        return False
    is_same_file = direct.relative(direct.program_word) == interpreted.relative(interpreted.script)
    has_same_words = interpreted.arguments == [interpreted.script, *direct.arguments]
    return is_same_file and has_same_words and direct.settings == interpreted.settings


def text_of(command: Command) -> str:
    return places.text_of(command.cwd, command.script or command.program_word)


def interpreter_of(command: Command) -> str | None:
    if not _is_run_by_path(command):
        return None
    first_line = _first_line(os.path.join(command.cwd, command.program_word))
    if not first_line.startswith("#!"):
        return None
    programs = [tools.program_named(word) for word in first_line[2:].split() if not word.startswith("-")]
    return next((program for program in programs if program != "env"), None)


def _is_run_by_path(command: Command) -> bool:
    return "/" in command.program_word and not command.tool.programs


def _first_line(path: str) -> str:
    if not os.path.isfile(path):  # opening a named pipe would wait for ever
        return ""
    try:
        with open(path, "rb") as file:
            return file.readline(_MAX_FIRST_LINE).decode(errors="replace")
    except OSError:
        return ""
