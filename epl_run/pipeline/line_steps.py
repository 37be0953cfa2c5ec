"""Take a typed line apart into the steps that `;`, `&&` and `||` join, where bash and zsh surely read it so."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

from epl_run.toolchains.lines import words_of

# One character of a word, or a quoted or substituted stretch of it. A substitution inside another is not known.
_SUBSTITUTION = r"""\$\((?:[^()'"`\\]|'[^']*'|"[^"()]*")*\)|\$\{[^{}'"`]*\}|`[^`]*`"""
_DOUBLE_QUOTED = rf'"(?:\\.|{_SUBSTITUTION}|\$(?![({{])|[^"\\$`])*+"'
_WORD_PART = rf"""\\.|'[^']*'|{_DOUBLE_QUOTED}|{_SUBSTITUTION}|\$(?![({{'])|[^\s;&|()<>'"\\$`]"""
_TOKENS = {
    "blank": r"[ \t]+|\\\n|#[^\n;&|]*(?=\n|$)",  # zsh may take a comment for words, so it must hold no operator
    "unknown": r"<<(?!<)|;;|#",
    "redirection": r"\d*(?:<<<|&>>?|>[>|&]?|<[>&]?)",
    "joint": r"&&|\|\||[;\n]",
    "pipe": r"\|&?",
    "bracket": r"[()]|[{}](?=[\s;&|)]|$)",
    "word": rf"(?:{_WORD_PART})++",
}
_TOKEN = "|".join(f"(?P<{kind}>{expression})" for kind, expression in _TOKENS.items())
_CLOSING = {"(": ")", "{": "}"}
# After one of these, the joints no longer tell what runs.
_CONTROL_WORDS = {
    "if", "then", "for", "foreach", "while", "until", "do", "repeat", "select", "case", "function", "coproc",
    "!", "[[", "exit", "return", "exec",
}  # fmt: skip
_ASSIGNMENT = r"\w+="


class Step(NamedTuple):
    """One command, or one pipeline."""

    start: int  # its place in the line
    text: str
    meaning: str  # the text with its aliases expanded
    commands: tuple[tuple[str, ...], ...]  # the words of each, without redirections and what is set in front


class Group(NamedTuple):
    """A whole line, or what stands between brackets."""

    parts: list[tuple[str, Step | Group]]  # each with the joint before it, which for the first is ";"
    is_subshell: bool = False

    def steps(self) -> list[Step]:
        found = []
        for _, part in self.parts:
            found += part.steps() if isinstance(part, Group) else [part]
        return found


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


class _Unsure(Exception):
    pass


def parse(line: str, aliases: Mapping[str, str]) -> Group | None:
    """Return None for a line with a loop, a here-document, a background job or anything else that is not plain."""
    try:
        return _Parser(line, aliases).group(closing="")
    except (_Unsure, RecursionError):
        return None


def _tokens_of(line: str) -> deque[_Token]:
    """Return the tokens, and last an empty bracket that closes the line."""
    expression = re.compile(_TOKEN, re.DOTALL)
    tokens: deque[_Token] = deque()
    position = 0
    while position < len(line):
        found = expression.match(line, position)
        if not found or found.lastgroup in (None, "unknown"):
            raise _Unsure
        if found.lastgroup != "blank":
            tokens.append(_Token(str(found.lastgroup), found[0], position))
        position = found.end()
    tokens.append(_Token("bracket", "", position))
    return tokens


class _Parser:
    def __init__(self, line: str, aliases: Mapping[str, str]) -> None:
        self.line = line
        self.aliases = aliases
        self.tokens = _tokens_of(line)

    def group(self, closing: str) -> Group:
        parts: list[tuple[str, Step | Group]] = []
        joint = ";"
        while self.tokens[0].text != closing:
            if self.tokens[0].text == "\n":
                self.tokens.popleft()
                continue
            parts.append((joint, self._part()))
            if self.tokens[0].kind == "joint":
                joint = self.tokens.popleft().text.replace("\n", ";")
            elif self.tokens[0].text != closing:
                raise _Unsure
        self.tokens.popleft()
        return Group(parts, is_subshell=closing == ")")

    def _part(self) -> Step | Group:
        opening = self.tokens[0].text
        if opening not in _CLOSING:
            return self._step()
        is_arithmetic = self.line.startswith("((", self.tokens.popleft().start)
        if is_arithmetic:
            raise _Unsure
        return self.group(_CLOSING[opening])

    def _step(self) -> Step:
        commands: list[list[_Token]] = [[]]
        while self.tokens[0].kind in ("word", "redirection", "pipe"):
            token = self.tokens.popleft()
            if token.kind == "pipe":
                commands.append([])
            else:
                commands[-1].append(token)
        if not all(commands):
            raise _Unsure
        first, last = commands[0][0], commands[-1][-1]
        return Step(
            start=first.start,
            text=self._text(first, last),
            meaning=" | ".join(self._meaning(command) for command in commands),
            commands=tuple(self._words(command) for command in commands),
        )

    def _text(self, first: _Token, last: _Token) -> str:
        return self.line[first.start : last.start + len(last.text)]

    def _meaning(self, command: list[_Token]) -> str:
        name = command[0].text
        return self.aliases.get(name, name) + self._text(command[0], command[-1]).removeprefix(name)

    def _words(self, command: list[_Token]) -> tuple[str, ...]:
        words = []
        previous_kind = ""
        for token in command:
            if token.kind == "word" and previous_kind != "redirection":
                words.append(token.text)
            previous_kind = token.kind
        while words and (words[0] == "time" or re.match(_ASSIGNMENT, words[0])):
            del words[0]
        if not words:
            return ()
        if words[0] in _CONTROL_WORDS:
            raise _Unsure
        words[0] = self.aliases.get(words[0], words[0])
        return tuple(words_of(" ".join(words)))
