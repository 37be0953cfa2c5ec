"""A command line as simple commands, whose words can be replaced while the rest stays as it was typed."""

import os
import re
import shlex
from typing import NamedTuple

from epl_run.repair.whereabouts import joined
from epl_run.repair.workspace import Contradicted, Declined
from epl_run.syntax.regex_table import Entry, RegexTable
from epl_run.toolchains.invocation import Invocation
from epl_run.toolchains.lines import words_of

_TOKENS = RegexTable(
    Entry("output and its target", r"(?P<output>[\d&]?>>?\s*&?[^\s&|;()]+)", "2>&1"),
    Entry("separator", r"(?P<separator>[&|;()\n]+)", "&&"),
    Entry("word", r"""(?:\\.|'[^']*'|"(?:\\.|[^"\\])*"|\$\([^)]*\)|[^\s&|;()<>])+""", "'a b'c"),
)
# The words after these are not what a command acts on.
_VALUE_FLAGS = (
    "-o", "--output", "--index-url", "--extra-index-url", "--find-links", "--target", "--registry", "--prefix",
    "--filter", "--workspace", "--group", "--extra", "--features", "--python", "--version", "--constraint", "--mode",
)  # fmt: skip


class NotHere(Declined):
    """Something that a command needs is not in the folder where it would run. It may be in another."""


class Word(NamedTuple):
    text: str  # without its quotes
    start: int
    stop: int

    @property
    def is_literal(self) -> bool:
        """Whether the shell takes it as it stands."""
        return not re.search(r"[$`*?{]|^~", self.text)


class Step:
    """One simple command. The rules for its program change its words, and note here what they found."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        invocation = Invocation([word.text for word in words])
        self.program = invocation.program  # without what only starts it, such as sudo or `python -m`
        first_argument = len(words) - len(invocation.arguments)
        self.program_word = words[first_argument - 1]
        self.arguments = words[first_argument:]
        self.folder = ""  # where it would run here, within the project
        self.folder_there = ""
        self.is_alone = True  # whether it is all that the fix runs
        self.scripts_run: list[str] = []  # the project's files that say what it does
        self.data_read: list[str] = []  # those that it copies or loads
        self.changes: dict[Word, str] = {}
        self.answers_the_name = False  # whether it is known to bear on what this error names
        self.is_guess = False
        self.needs_the_patch = False  # whether it installs what only the fix's patch declares
        self.is_certain = True  # whether it can be relied on to work here

    @property
    def texts(self) -> list[str]:
        return [word.text for word in self.arguments]

    @property
    def flags(self) -> list[str]:
        return [text for text in self.texts if text.startswith("-")]

    @property
    def operands(self) -> list[Word]:
        operands = []
        previous = ""
        for word in self.arguments:
            if not word.text.startswith("-") and previous not in _VALUE_FLAGS:
                operands.append(word)
            previous = word.text
        return operands

    @property
    def subcommand(self) -> str:
        if not self.operands:
            return ""
        return self.operands[0].text

    def values_of(self, *flags: str) -> list[Word]:
        pairs = zip(self.arguments, self.arguments[1:], strict=False)
        return [value for flag, value in pairs if flag.text in flags]

    def path_of(self, word: Word) -> str:
        """Return the path that the word stands for, once any change has been made to it."""
        if word in self.changes:
            return joined(self.folder, " ".join(words_of(self.changes[word])))
        return joined(self.folder, word.text)

    def replace(self, word: Word, text: str) -> None:
        """Put untrusted text in the word's place, as one word that is no option."""
        if not text or text.startswith(("-", "+", "=")) or not text.isprintable():
            raise Contradicted("this error's name cannot be put in a command")
        if text != word.text:
            self.changes[word] = shlex.quote(text)

    def replace_with_path(self, word: Word, path: str) -> None:
        """Make the word stand for a path within the project."""
        if self.path_of(word) == path:
            return
        if self.folder.startswith(("/", "..")):
            raise Declined("it runs outside this project")
        relative = os.path.relpath(f"/{path}", f"/{self.folder}")
        if relative.startswith(("-", "+", "=")):
            relative = f"./{relative}"
        self.replace(word, relative)


def steps_of(line: str) -> list[Step]:
    groups: list[list[Word]] = [[]]
    for token in _TOKENS.compiled.finditer(line):
        if token["separator"]:
            groups.append([])
        elif not token["output"]:
            text = " ".join(words_of(token.group()))
            groups[-1].append(Word(text, token.start(), token.end()))
    return [Step(words) for words in groups if words]


def rewritten(line: str, steps: list[Step]) -> str:
    """Return the line with the changes of its steps. A word that is replaced by nothing takes its space along."""
    changes: dict[Word, str] = {}
    for step in steps:
        changes |= step.changes
    for word in sorted(changes, key=lambda word: word.start, reverse=True):
        before = line[: word.start]
        if not changes[word]:
            before = before.rstrip(" ")
        line = before + changes[word] + line[word.stop :]
    return line
