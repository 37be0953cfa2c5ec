"""Which of the names on the shell hook's list are really recorded, from what the hook tells in EPL_SHELL_FACTS."""

import os
import re
import shutil
from typing import NamedTuple

from epl_run import redact
from epl_run.system import context
from epl_run.toolchains.lines import commands_in
from epl_run.toolchains.wrapping import OWN_EXECUTABLES

_BETWEEN_FACTS = "\x1e"
_BETWEEN_FIELDS = "\x1f"
# The hooks hand over this much of a function, and look into none that is longer.
MAX_FUNCTION_LENGTH = 3000


class HookedName(NamedTuple):
    name: str
    is_recorded: bool
    obstacle: str | None = None  # a sentence on the alias or function in its place
    mend: str | None = None


class _Shell:
    """Each fact is a kind, a name and a text."""

    def __init__(self, facts: str) -> None:
        texts: dict[str, dict[str, str]] = {"listed": {}, "unwrapped": {}, "alias": {}, "function": {}}
        for fact in facts.split(_BETWEEN_FACTS):
            kind, _, rest = fact.partition(_BETWEEN_FIELDS)
            name, _, text = rest.partition(_BETWEEN_FIELDS)
            texts.setdefault(kind, {})[name] = text
        unwrapped = texts["unwrapped"].get("", "").split()
        self.listed = sorted(set(texts["listed"].get("", "").split()) - set(unwrapped))
        self.aliases = texts["alias"]
        self.functions = texts["function"]


def hooked_names() -> list[HookedName] | None:
    """Return the listed names that mean something in the shell, or None if the hook has told nothing."""
    facts = context.environment().get("EPL_SHELL_FACTS")
    if not facts:
        return None
    shell = _Shell(facts)
    found = []
    for name in shell.listed:
        if name in shell.aliases:
            found.append(_behind_alias(name, shell))
        elif name in shell.functions:
            found.append(_behind_function(name, name, shell))
        elif name == OWN_EXECUTABLES or shutil.which(name, path=context.environment().get("PATH")):
            found.append(HookedName(name, is_recorded=True))
    return found


def _behind_alias(name: str, shell: _Shell) -> HookedName:
    text = shell.aliases[name]
    first_word = text.partition(" ")[0]
    if first_word in shell.functions:
        return _behind_function(name, first_word, shell)
    for words in commands_in(text):
        is_bypass = words[0] == "command" or "EPL_DISABLE=1" in words
        if not is_bypass and any(_is_listed(word, shell) for word in words):
            return HookedName(name, is_recorded=True)
    return _hidden(name, f"it is an alias for `{redact.mask(text)}`")


def _is_listed(word: str, shell: _Shell) -> bool:
    is_own_executable = word.startswith("./") and OWN_EXECUTABLES in shell.listed
    return is_own_executable or os.path.basename(word).rstrip("0123456789.") in shell.listed or word in shell.listed


def _behind_function(name: str, function: str, shell: _Shell) -> HookedName:
    body = shell.functions[function]
    what = "a function" if function == name else f"an alias for the function {function}"
    if re.search(r"\b(?:unset\s+-f|unfunction|functions\s+(?:-e|--erase))\b", body):
        obstacle = f"{name} may not be recorded yet: it is {what} that goes when first used"
        return HookedName(name, False, obstacle, mend=f"use {name} once")
    calls_the_program = re.search(rf"(?:\bcommand\s+|^\s*\\?){re.escape(name)}\s", body + "\n", re.MULTILINE)
    if calls_the_program and len(body) < MAX_FUNCTION_LENGTH:
        return HookedName(name, True, f"{name} is {what}, and is recorded when that starts {name}")
    return _hidden(name, f"it is {what}, in which epl finds no call of {name}")


def _hidden(name: str, reason: str) -> HookedName:
    return HookedName(name, False, f"{name} is not recorded: {reason}", mend=f"type `epl run -- {name} …`")
