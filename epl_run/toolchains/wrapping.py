"""Which typed commands the shell hook hands to epl.

tools/hook_lists.py writes these rules into each hook, which goes through a command's words as `is_wrapped` does.
"""

import os
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from epl_run.toolchains import hook_lists, tools
from epl_run.toolchains.tool import LAUNCHES, NO_OPERAND, Job, Tool

# What a word means to the tool before it.
FLAG = "flag"  # nothing; go on to the next word
VALUE = "value"  # the next word is its value
SUBCOMMAND = "subcommand"  # go on by the rules of "TOOL-WORD"
LAUNCH = "launch"  # a subcommand that starts a program; go on by the rules of `env`
PROGRAM = "program"  # the tool only starts this program
WRAP = "wrap"
IF_CHOSEN = "if-chosen"  # wrap it only if the user or the project has listed the tool
BARE = "bare"

# On the hook's list, this stands for a project's own executables.
OWN_EXECUTABLES = "./*"
ANY_TOOL = "*"
# A command is read as if it stood behind `env`, which also takes variables and then a program.
FIRST_TOOL = "env"
# A library that is preloaded for the command would be loaded into epl too.
_VARIABLES_THAT_BYPASS = ("EPL_DISABLE=*", "LD_PRELOAD=*", "DYLD_INSERT_LIBRARIES=*")
_DURATIONS = tuple(f"{digit}*" for digit in range(10))


class Rule(NamedTuple):
    meaning: str
    words: tuple[str, ...]  # in which `*` stands for any text; the empty word is the end of the command


def is_wrapped(words: Sequence[str], listed: Collection[str], chosen: Collection[str]) -> bool:
    """`chosen` holds those of the listed names that the user or the project gave."""
    tool = FIRST_TOOL
    is_listed = is_chosen = False
    meaning = FLAG
    for word in [*words, NO_OPERAND]:
        meaning = FLAG if meaning == VALUE else meaning_of(tool, word)
        if meaning == SUBCOMMAND:
            tool = f"{tool}-{word}"
        elif meaning == LAUNCH:
            tool = FIRST_TOOL
        elif meaning == PROGRAM:
            tool = _without_version(os.path.basename(word))
            is_chosen = is_listed or _is_among(word, chosen)  # all that `uv run` starts is uv's work
            is_listed = is_listed or _is_among(word, listed)
            if not is_listed and tool not in launchers():
                return False
        elif meaning not in (FLAG, VALUE):
            break
    return is_listed and (meaning == WRAP or (meaning == IF_CHOSEN and is_chosen))


def meaning_of(tool: str, word: str) -> str:
    for rule in rules().get(tool) or rules()[ANY_TOOL]:
        if any(fnmatchcase(word, pattern) for pattern in rule.words):
            return rule.meaning
    return BARE


@cache
def launchers() -> list[str]:
    """Return the programs that the hook looks behind, and does not wrap for their own sake."""
    return [program for tool in tools.all_tools() for program in tool.looked_behind]


@cache
def rules() -> dict[str, list[Rule]]:
    """Return the rules by the name of a program, less its version. The first rule that holds a word counts."""
    table = {}
    for tool in tools.all_tools():
        for program in {_without_version(name) for name in tool.wrapped + tool.looked_behind}:
            table.update(_rules_from(program, tool, []))
    usual = _rules_of(Tool(""), [])
    special = {name: table[name] for name in sorted(table) if table[name] != usual}
    return {**special, ANY_TOOL: usual}


def _rules_from(name: str, tool: Tool, subcommand: list[str]) -> dict[str, list[Rule]]:
    table = {name: _rules_of(tool, subcommand)}
    for word in _subcommands_with_rules(tool, subcommand):
        table.update(_rules_from(f"{name}-{word}", tool, [*subcommand, word]))
    return table


def _rules_of(tool: Tool, subcommand: list[str]) -> list[Rule]:
    job = tool.subcommands.get(" ".join(subcommand), tool.job)
    if job.effect == LAUNCHES:
        return _rules_of_launcher(tool)
    return [rule for rule in _rules_of_program(tool, job, subcommand) if rule.words]


def _rules_of_launcher(tool: Tool) -> list[Rule]:
    found = []
    if FIRST_TOOL in tool.programs:
        found.append(Rule(FLAG, ("EPL_DISABLE=", "EPL_DISABLE=0")))
        found.append(Rule(BARE, _VARIABLES_THAT_BYPASS))
    if tool.looked_behind:
        found.append(Rule(VALUE, _flags_with_values(tool, tool.job)))
    durations = _DURATIONS if "timeout" in tool.programs else ()
    return [*found, Rule(FLAG, ("-*", "*=*", *durations)), Rule(PROGRAM, ("*",))]


def _rules_of_program(tool: Tool, job: Job, subcommand: list[str]) -> list[Rule]:
    wrapped = _next_words(tool.wrapped_with, subcommand)
    looking = hook_lists.git_looking() if "git" in tool.programs else []
    launching = [name for name, job in tool.subcommands.items() if job.effect == LAUNCHES]
    bare = _next_words(tool.bare_with, subcommand)
    # Where any operand gets the same answer, it does no harm to take a flag's value for one.
    needs_its_operand = bool(wrapped) or NO_OPERAND in bare
    return [
        Rule(BARE, ("--version", *bare, *looking)),
        Rule(IF_CHOSEN, _next_words(tool.unwrapped_with, subcommand)),
        Rule(SUBCOMMAND, _subcommands_with_rules(tool, subcommand)),
        Rule(LAUNCH, _next_words(launching, subcommand)),
        Rule(WRAP, wrapped),
        Rule(VALUE, _flags_with_values(tool, job) if needs_its_operand else ()),
        Rule(FLAG, ("-*",)),
        Rule(IF_CHOSEN if wrapped and NO_OPERAND not in bare else WRAP, ("*",)),
    ]


def _next_words(entries: list[str], subcommand: list[str]) -> tuple[str, ...]:
    """Return the last words of those entries, such as "compose up", that start with the subcommand."""
    found = []
    for entry in entries:
        *start, last = entry.split(" ")
        if start == subcommand:
            found.append(last)
    return tuple(found)


def _subcommands_with_rules(tool: Tool, subcommand: list[str]) -> tuple[str, ...]:
    entries = tool.wrapped_with + tool.unwrapped_with + tool.bare_with
    starts = {entry.rpartition(" ")[0] for entry in entries if " " in entry}
    return _next_words(sorted(starts), subcommand)


def _flags_with_values(tool: Tool, job: Job) -> tuple[str, ...]:
    return tuple(sorted({*tool.flags.spellings_with_values(), *job.flags.spellings_with_values()}))


def _is_among(word: str, names: Collection[str]) -> bool:
    name = os.path.basename(word)
    if word in names or name in names or _without_version(name) in names:
        return True
    is_relative_path = "/" in word and not word.startswith(("/", "~"))
    return is_relative_path and (OWN_EXECUTABLES in names or f"./{word}" in names or word.removeprefix("./") in names)


def _without_version(name: str) -> str:
    return name.rstrip("0123456789.-")
