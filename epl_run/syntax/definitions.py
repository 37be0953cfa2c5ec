"""A file's functions, types and constants, with the lines of each. It is rough, and so quick enough for a project."""

import re
from functools import cached_property
from typing import Literal

from epl_run.syntax import comment_styles, languages, outline
from epl_run.syntax.regex_table import Entry, RegexTable
from epl_run.syntax.tokens import is_import

Kind = Literal["file", "type", "function", "value"]

_MODIFIERS = r"(?:(?:export|default|pub(?:\(\w+\))?|async|static|unsafe|public|private|protected|final|abstract) +)*"
# Each is matched at the start of a line, after its indentation. Its one group holds the name, and tells the kind.
HEADERS = RegexTable(
    Entry(
        "a function after a keyword, and perhaps after Go's receiver",
        rf"{_MODIFIERS}(?:local |const |override )?(?:def|defp|function\*?|fn|fun|func|sub|macro_rules!) +"
        r"(?:\([^)]*\) )?(?:\w+[.:])*(?P<function>\w+)",
        "pub async fn total() {",
    ),
    Entry(
        "a type, or Rust's methods for one",
        rf"{_MODIFIERS}(?:class|struct|enum|trait|interface|type|module|object|impl(?:<.*?>)?(?: .+ for)?) +"
        r"(?P<type>\w+)(?![^\n]*\) *\{)",
        "impl<T> Display for Cart<T> {",
    ),
    Entry(
        "a function that is assigned, or is an object's entry",
        rf"{_MODIFIERS}(?:const |let |var )?(?:\w+\.)*(?!exports\b)(?P<function_assigned>\w+) *[=:] *(?:async *)?"
        r"(?:function\b|(?:\w+|\([^()\n]*\))[^=\n]{0,40}=>)",
        "Cart.prototype.total = function () {",
    ),
    Entry(
        "a value",
        rf"{_MODIFIERS}(?:const |let |var |val )?(?:\w+\.)*(?!exports\b)(?P<value>\w+)(?: *:[^=\n]+)? *=(?!=)",
        "RATE: int = 2",
        "rate == 2",
    ),
    Entry("a macro", r"# *define +(?P<value_of_macro>\w+)", "#define RATE 2"),
    Entry("an import under a new name", r"(?:import|from) [^\n]* as (?P<value_renamed>\w+)", "import numpy as np"),
    Entry("a default import", r"import (?P<value_imported>\w+) from ", "import cart from './basket'"),
    Entry(
        "a function in the style of C, or a method",
        r"(?!(?:if|else|for|foreach|while|switch|catch|return|new|function|match|do)\b)"
        r"(?:[\w:<>\[\],]++[ *&]++){0,8}(?:\w+::)*[#*~]?(?P<function_like_c>\w+)(?:<[\w, ]+>)? ?"
        r"\((?:[^(){};]|\([^()]*+\)|\{[^{}\n]*+\})*+\)[^(){};=\n]*+\s*\{",
        "static int *total(Cart cart)\n{",
    ),
)
_HEADER = rf"(?m)^[ \t]*+(?:{HEADERS.expression})"
_KINDS: dict[str, Kind] = {"function": "function", "type": "type", "value": "value"}


class Definition:
    """Its lines are start..stop, counted from 0. A file is the definition that holds all its others."""

    def __init__(self, name: str, kind: Kind, path: str, lines: list[str], start: int, stop: int) -> None:
        self.name = name
        self.kind = kind
        self.path = path
        self.start = start
        self.stop = stop
        self.parent: Definition | None = None
        self.children: list[Definition] = []
        self._lines = lines

    @property
    def full_name(self) -> str:
        """Its name, after that of the type or function that holds it."""
        if self.parent is None or self.parent.kind == "file":
            return self.name
        return f"{self.parent.name}.{self.name}"

    @cached_property
    def own_text(self) -> str:
        """Its code without comments, and without the definitions within it. A file's imports are left out too."""
        lines = []
        position = self.start
        for child in self.children:
            lines += self._lines[position : child.start]
            position = child.stop
        lines += self._lines[position : self.stop]
        if self.kind == "file":
            lines = [line for line in lines if not is_import(line)]
        return comment_styles.without_comments("".join(lines), self.path)

    def at(self, index: int) -> "Definition":
        """Return the innermost definition that holds a line."""
        for child in self.children:
            if child.start <= index < child.stop:
                return child.at(index)
        return self

    def walk(self) -> list["Definition"]:
        return [self, *(inner for child in self.children for inner in child.walk())]


def read(lines: list[str], path: str, name: str) -> Definition:
    """Return the file as a definition of this name."""
    file = Definition(name, "file", path, lines, 0, len(lines))
    if not languages.of_file(path):
        return file
    holder = file
    for index, kind, defined in _headers("".join(lines)):
        while holder.parent and index >= holder.stop:
            holder = holder.parent
        is_local = kind == "value" and holder.kind != "type" and bool(outline.indent_of(lines[index]))
        if is_local:
            continue
        definition = Definition(defined, kind, path, lines, index, min(outline.block_end(lines, index), holder.stop))
        definition.parent = holder
        holder.children.append(definition)
        holder = definition
    return file


def _headers(text: str) -> list[tuple[int, Kind, str]]:
    """Return the line, kind and name of all that looks like the start of a definition."""
    headers = []
    index = position = 0
    for found in re.finditer(_HEADER, text):
        index += text.count("\n", position, found.start())
        position = found.start()
        group = found.lastgroup or ""
        headers.append((index, _KINDS[group.partition("_")[0]], found[group]))
    return headers
