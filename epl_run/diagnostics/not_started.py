"""Tell a command whose own program could not be started from one that ran and failed."""

import os
import re
from collections.abc import Sequence

from epl_run.model import Error, Run
from epl_run.toolchains.command import is_assignment

# Programs that start another from the same PATH and folder, each with its flags that take a value.
_LAUNCHERS = {"env": ("-u", "--unset"), "nice": ("-n", "--adjustment"), "time": ("-f", "-o")}
# "-p", "-10" and "-n10". After another flag, such as env's `-i` or `-C`, the program may be looked for elsewhere.
_HARMLESS_FLAG = r"-[pv-]|-n?-?\d+"
_REASON = r"(?:command not found|Permission denied|No such file|.*bad interpreter)"


def without_launchers(words: Sequence[str]) -> tuple[str, ...]:
    """Return the words from the program on: `pytest -q` of `X=1 nice -n 5 pytest -q`."""
    rest = list(words)
    value_flags: tuple[str, ...] = ()
    while rest:
        word = rest[0]
        if word in value_flags:
            del rest[:2]
        elif is_assignment(word) or re.fullmatch(_HARMLESS_FLAG, word):
            del rest[0]
        elif os.path.basename(word) in _LAUNCHERS:
            value_flags = _LAUNCHERS[os.path.basename(word)]
            del rest[0]
        else:
            break
    has_unknown_flag = bool(rest) and rest[0].startswith("-")
    return () if has_unknown_flag else tuple(rest)


def program_of(words: Sequence[str]) -> str:
    """Return the program as it was typed, or "" if there is none that is sure."""
    return "".join(without_launchers(words)[:1])


def is_failure_to_start(error: Error, command: Sequence[str]) -> bool:
    """Return whether the error says that the command's own program is not there, or may not be run."""
    program = program_of(command)
    if error.file or not program:
        return False
    # A launcher puts its own name in front, and quotes the program's.
    complaint = rf"(?:\w+: )?['‘]?(?:\./)?{re.escape(program.removeprefix('./'))}['’]?: {_REASON}"
    return re.match(complaint, error.message) is not None


def bad_interpreter_in(error: Error) -> str | None:
    """Return the interpreter that a script could not be started with, if the error names one."""
    found = re.search(r": (\S+): bad interpreter", error.message)
    return found[1] if found else None


def never_started(run: Run) -> bool:
    return bool(run.errors) and is_failure_to_start(run.errors[0], run.command)


def starts_program_of(run: Run, failed: Run) -> bool:
    """Return whether the run started the very program that the failed one could not, whatever came of it."""
    return never_started(failed) and not never_started(run) and is_same_program(run, failed)


def is_same_program(one: Run, other: Run) -> bool:
    return _name_or_full_path(one) == _name_or_full_path(other)


def _name_or_full_path(run: Run) -> str:
    program = program_of(run.command)
    if "/" in program:
        return os.path.normpath(os.path.join(run.cwd, program))
    return program
