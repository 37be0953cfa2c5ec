"""What the text of a project's shell script tells about it."""

import re

from epl_run.toolchains import lines, own_programs, tools
from epl_run.toolchains.command import Command
from epl_run.toolchains.invocation import Invocation

_SHELLS = ("sh", "bash", "zsh", "dash")
# A glob, a walk through folders or another script may reach any file.
_REACHES_FURTHER = r"\*|`|\$\(|\s-\w*[rR]|\b(?:find|source|rg|ag|tar|rsync)\b|(?:^|[;&|])\s*\. "
_SYNTAX = r"\b(?:if|then|elif|else|fi)\b|^\s*set\s.*|\s!\s"


def lines_of(command: Command) -> list[str]:
    """Return the lines of code of the shell script that a command runs, or none if it runs no such thing."""
    interpreter = command.program if command.script else own_programs.interpreter_of(command)
    if interpreter not in _SHELLS or not own_programs.runs_one(command):
        return []
    code = [line for line in own_programs.text_of(command).splitlines() if not line.lstrip().startswith("#")]
    return [re.sub(_SYNTAX, " ", line) for line in code if line.strip()]


def is_self_contained(code: list[str]) -> bool:
    """Return whether a script runs only plain Unix programs, on files that it names."""
    if not code or any(re.search(_REACHES_FURTHER, line) for line in code):
        return False
    plain_tools = tools.tools_in("unix")
    invocations = [Invocation(words) for line in code for words in lines.commands_in(line)]
    return all(invocation.command.tool in plain_tools for invocation in invocations if invocation.program)


def only_looks(code: list[str]) -> bool:
    invocations = [Invocation(words) for line in code for words in lines.commands_in(line)]
    all_look = all(invocation.only_looks for invocation in invocations)
    return bool(invocations) and all_look and not any(map(lines.changes_something, code))
