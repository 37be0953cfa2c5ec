"""A shell's line as its simple commands, with their redirections and the operators between them."""

import os
import re
import shlex

_QUOTED = r"""'[^']*'|"(?:\\.|[^"\\])*"|\\."""
_SUBSTITUTION = r"\$\([^()]*\)|`[^`]*`"
_WORD = rf"""(?:{_QUOTED}|{_SUBSTITUTION}|[^\s'"\\&|;()<>`])+"""
_REDIRECTION = r"(?:\d*|&)(?:>>|>&|>\||>|<<<|<<-?|<&|<)"
_OPERATOR = r"&&|\|\||\|&|[&|;()\n]"
_TOKEN = rf"(?P<comment>#.*)|(?P<redirection>{_REDIRECTION})|(?P<operator>{_OPERATOR})|(?P<word>{_WORD})"
_KEYWORDS = ("if", "then", "elif", "else", "fi", "while", "until", "do", "done", "{", "}", "!")


class SimpleCommand:
    def __init__(self, operator: str) -> None:
        self.operator = operator  # what stands before it, or "" at the start of the line
        self.words: list[str] = []
        self.writes: list[str] = []  # the files that its output is sent to


def simple_commands(line: str) -> list[SimpleCommand]:
    """Return the line's commands in order, after those inside any `$(...)`."""
    substituted = []
    commands = [SimpleCommand("")]
    redirection = ""
    for token in re.finditer(_TOKEN, line.replace("\\\n", " ")):
        if token["operator"]:
            commands.append(SimpleCommand(token["operator"]))
        elif token["word"]:
            _add_word(commands[-1], token["word"], redirection)
            substituted += _commands_inside(token["word"])
        redirection = token["redirection"] or ""
    return substituted + commands


def chain_of(line: str, folder: str) -> list[tuple[list[str], str]]:
    """Return the commands of `a && b`, each with its folder, or none if the line could pass while one of them fails."""
    commands = simple_commands(line)
    if "$" in line or "`" in line or any(command.operator not in ("", "&&") for command in commands):
        return []
    chain = []
    for command in commands:
        if command.words[:1] == ["cd"]:
            folder = os.path.normpath(os.path.join(folder, *command.words[1:2]))
        elif command.words:
            chain.append((command.words, folder))
    return chain


def _commands_inside(word: str) -> list[SimpleCommand]:
    if word.startswith("'"):
        return []
    lines = [found.removeprefix("$")[1:-1] for found in re.findall(_SUBSTITUTION, word)]
    return [command for line in lines for command in simple_commands(line)]


def _add_word(command: SimpleCommand, typed: str, redirection: str) -> None:
    try:
        word = " ".join(shlex.split(typed))
    except ValueError:  # a quote is not closed inside `$(...)`
        word = typed
    if not redirection:
        if command.words or typed not in _KEYWORDS:
            command.words.append(word)
        return
    names_a_stream = redirection.endswith("&") and (word.isdigit() or word == "-")
    if ">" in redirection and not names_a_stream:
        command.writes.append(word)
