"""A command as one line of text, the way it is typed or stored."""

import shlex

from epl_run.toolchains.invocation import Invocation
from epl_run.toolchains.shell_syntax import SimpleCommand, simple_commands

_SEPARATORS = "&|;()"


def words_of(line: str) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError:  # a quote is not closed
        return line.split()


def job_of(command: str | None) -> str:
    return Invocation(words_of(command or "")).job


def commands_in(line: str) -> list[list[str]]:
    """Return the simple commands of a line, each as its words."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars=_SEPARATORS)
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError:  # a quote is not closed
        return [line.split()]
    commands: list[list[str]] = [[]]
    for word in words:
        is_separator = word != "" and word.strip(_SEPARATORS) == ""
        if is_separator:
            commands.append([])
        else:
            commands[-1].append(word)
    # The end of `2>&1` looks like a command of its own.
    return [command for command in commands if command and not command[0].isdigit()]


def changes_something(line: str) -> bool:
    """Whether a typed line could be a fix, judged with its flags, redirections, pipes and assignments."""
    return any(_changes_something(command) for command in _without_logging(line))


def only_builds(line: str) -> bool:
    """Whether a line rebuilds, and at most looks or checks besides."""
    commands = _without_logging(line)
    others = [command for command in commands if not Invocation(command.words).only_builds]
    return len(others) < len(commands) and not any(_changes_something(command) for command in others)


def _without_logging(line: str) -> list[SimpleCommand]:
    """Return a line's commands, less any `tee` that only keeps the output of a build or a check."""
    commands: list[SimpleCommand] = []
    for command in simple_commands(line):
        is_piped_to_tee = command.operator in ("|", "|&") and command.words[:1] == ["tee"]
        if not (is_piped_to_tee and _writes_a_log(Invocation(commands[-1].words))):
            commands.append(command)
    return commands


def _writes_a_log(invocation: Invocation) -> bool:
    only_checks = bool(invocation.program) and not invocation.only_looks and not invocation.may_change_state
    return only_checks or invocation.only_builds


def _changes_something(command: SimpleCommand) -> bool:
    is_shell_syntax = command.words[:1] in (["for"], ["case"], ["esac"])
    invocation = Invocation([] if is_shell_syntax else command.words)
    only_sets_variables = bool(invocation.settings) and not invocation.program
    writes_a_file = any(not path.startswith("/dev/") for path in command.writes)
    return invocation.may_change_state or only_sets_variables or (writes_a_file and not _writes_a_log(invocation))
