"""A shell's command line as its simple commands, with how they are joined and where their output goes."""

import re
import shlex
from typing import NamedTuple

from epl_run.syntax.regex_table import Entry, RegexTable

# Stands in a word for the output of a command, which only the shell can know.
_SUBSTITUTED = "$…"
_SUBSTITUTIONS = RegexTable(
    Entry("parentheses", r"[$<>]\((?P<line>(?:[^()]|\([^()]*\))*)\)", "rm $(ls)"),
    Entry("backquotes", r"`(?P<quoted_line>[^`]*)`", "rm `ls`"),
)
_TOKENS = RegexTable(
    Entry("a comment", r"(?P<comment>#[^\n]*)", "# why"),
    Entry("a redirection", r"(?P<redirection>[\d&]?(?:>[>|&]?|<(?:<<|[<&>])?))", "2>&1"),
    Entry("a separator", r"(?P<separator>&&|\|\||[&|;()\n])", "&&"),
    Entry("a word", r"""(?P<word>(?:\\.|'[^']*'|"(?:\\.|[^"\\])*"|[^\s&|;()<>])+)""", "'a b'c"),
    flags=re.DOTALL,
)
_OVERWRITING = (">", ">|", "&>", ">&")


class SimpleCommand(NamedTuple):
    words: list[str]  # without their quotes
    overwritten: list[str]  # the targets of its `>`
    joined_by: list[str]  # the separators between it and the command before


def is_literal(word: str) -> bool:
    """Return whether the word can stand only for itself. Quotes are no help, since a program may expand it too."""
    return not re.search(r"[$`*?\[{]|^[~!=]", word)


def substituted_lines(line: str) -> list[str]:
    """Return the lines within `$(...)` and the like, which run before the command that holds them."""
    return [found["line"] or found["quoted_line"] or "" for found in _SUBSTITUTIONS.compiled.finditer(line)]


def simple_commands(line: str) -> list[SimpleCommand]:
    line = _SUBSTITUTIONS.compiled.sub(_SUBSTITUTED, line.replace("\\\n", ""))
    commands = [SimpleCommand([], [], [])]
    redirection = None
    for token in _TOKENS.compiled.finditer(line):
        if token["separator"]:
            _separate(commands, token["separator"])
        elif token["word"]:
            _add_word(commands[-1], _unquoted(token["word"]), redirection)
        redirection = token["redirection"]
    return [command for command in commands if command.words or command.overwritten]


def _separate(commands: list[SimpleCommand], separator: str) -> None:
    if commands[-1].words or commands[-1].overwritten:
        commands.append(SimpleCommand([], [], []))
    commands[-1].joined_by.append(separator)


def _add_word(command: SimpleCommand, word: str, redirection: str | None) -> None:
    if redirection is None:
        command.words.append(word)
        return
    operator = redirection.lstrip("0123456789")
    names_a_descriptor = operator == ">&" and (word.isdigit() or word == "-")
    if operator in _OVERWRITING and not names_a_descriptor:
        command.overwritten.append(word)


def _unquoted(word: str) -> str:
    try:
        return " ".join(shlex.split(word))
    except ValueError:  # a quote is not closed
        return word.strip("'\"")
