"""The name of the function that a line is in."""

import re
from typing import NamedTuple

from epl_run.syntax import languages, names, outline, roles, trees
from epl_run.syntax.nodes import Node

MAX_CHARACTERS_PARSED = 400_000
# "def total", "function M.total" and "fun Cart.total"; or else the last word before a bracket.
_NAME_IN_HEADER = (
    r"\b(?:def|defp|function|fn|fun|func|proc|sub|subroutine)\s+(?:\w+[.:])*(?P<name>\w+)",
    r"^\s*(?!(?:else|return|new|await)\b)\w[\w:<>*&\[\],? ]* \*?(?P<name>\w+)\([^;]*$",
)


class Function(NamedTuple):
    name: str
    first_line: int  # counted from 0


def function_at(lines: list[str], index: int, path: str) -> Function | None:
    """Return the innermost function with a name that holds the start of a line."""
    if not languages.of_file(path):
        return None
    text = "".join(lines)
    if len(text) > MAX_CHARACTERS_PARSED:
        return _by_outline(lines, index)
    tree = trees.parse(text, path)
    if tree.language is None:
        return _by_outline(lines, index)
    offset = sum(map(len, lines[:index])) + len(outline.indent_of(lines[index]))
    node = tree.root.at(offset)
    if function := _named_function_around(node):
        return function
    if tree.root.has_error:  # a syntax error may have hidden the function from the parser
        return _by_outline(lines, index)
    return None


def _named_function_around(node: Node) -> Function | None:
    for outer in (node, *node.ancestors()):
        if roles.is_function(outer) and (name := _name_of(outer)):
            return Function(name, outer.line - 1)
    return None


def _name_of(function: Node) -> str | None:
    """A function with no name of its own goes by what it is assigned to."""
    name = names.name_of(function)
    holder = function.parent
    if name is None and holder and function.field in ("value", "right"):
        name = holder.child("name", "left", "key", "property", "pattern")
    if name is None or holder is None or holder.kind == "keyword_argument":
        return None
    last_word = re.search(r"[\w$]+[?!]?$", name.text)
    if last_word is None or last_word[0] == "exports":
        return None
    return last_word[0]


def _by_outline(lines: list[str], index: int) -> Function | None:
    headers = outline.headers_above(lines, index, outline.indent_of(lines[index]))
    for number in (index, *headers):
        for expression in _NAME_IN_HEADER:
            if found := re.search(expression, lines[number][: outline.MAX_LINE_LENGTH]):
                return Function(found["name"], number)
    return None
