"""Parse source into a tree: with tree-sitter where epl has a grammar, and by lines and brackets otherwise."""

import os
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from epl_run.syntax import languages, plain_trees
from epl_run.syntax.nodes import Node
from epl_run.syntax.words import places_of

if TYPE_CHECKING:
    from tree_sitter import Node as RawNode
    from tree_sitter import Parser

MAX_LINE_LENGTH = 1000  # of a line that is searched for its statements


class _Grammar(NamedTuple):
    module: str
    function: str = "language"


_GRAMMARS = {
    "python": _Grammar("tree_sitter_python"),
    "javascript": _Grammar("tree_sitter_javascript"),
    "typescript": _Grammar("tree_sitter_typescript", "language_typescript"),
    "c": _Grammar("tree_sitter_c"),
    "c++": _Grammar("tree_sitter_cpp"),
    "rust": _Grammar("tree_sitter_rust"),
    "go": _Grammar("tree_sitter_go"),
    "java": _Grammar("tree_sitter_java"),
    "ruby": _Grammar("tree_sitter_ruby"),
    "shell": _Grammar("tree_sitter_bash"),
}
# File endings that their language's grammar does not read.
_GRAMMARS_BY_ENDING = {
    ".tsx": _Grammar("tree_sitter_typescript", "language_tsx"),
    ".h": _GRAMMARS["c++"],  # a header may be in either language
    ".json": _GRAMMARS["javascript"],
    ".vue": None,
    ".svelte": None,
}
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


class Tree(NamedTuple):
    root: Node
    language: str | None  # None if it was parsed without a grammar

    @property
    def text(self) -> str:
        return self.root.source

    def offset_of(self, line: int, column: int = 1) -> int:
        """Return the offset of a place whose line and column count from 1. It stays within that line."""
        lines = self.text.split("\n")[:line]
        start = sum(len(earlier) + 1 for earlier in lines[:-1])
        return start + min(column - 1, len(lines[-1]))

    def occurrences(self, word: str) -> Iterator[Node]:
        """Yield each leaf whose whole text is this word."""
        for found in places_of(word, self.text):
            node = self.root.at(found.start())
            if node.text == word and not node.children:
                yield node


@lru_cache(maxsize=256)
def parse(text: str, path: str) -> Tree:
    """Parse text with LF line ends, in the language that the path's name tells."""
    root = parse_raw(text, path)
    if root is None:
        return parse_plainly(text)
    return Tree(Node(root, text), languages.of_file(path) or "json")


@lru_cache(maxsize=64)
def parse_raw(text: str, path: str) -> "RawNode | None":
    """Return tree-sitter's own root, which has the comments too, or None if there is no grammar for the file."""
    grammar = _grammar_of(path)
    if grammar is None:
        return None
    # With one byte for each character, the parser's offsets are the text's.
    data = _NOT_ASCII.sub("_", text).encode()
    return _parser(grammar).parse(data).root_node


def has_a_grammar(path: str) -> bool:
    return _grammar_of(path) is not None


def _grammar_of(path: str) -> _Grammar | None:
    _, ending = os.path.splitext(path)
    return _GRAMMARS_BY_ENDING.get(ending, _GRAMMARS.get(languages.of_file(path) or ""))


@lru_cache(maxsize=64)
def parse_plainly(text: str) -> Tree:
    return Tree(Node(plain_trees.parse(text), text), None)


@cache
def _parser(grammar: _Grammar) -> "Parser":
    from tree_sitter import Language, Parser

    load = getattr(_compiled_part_of(grammar.module), grammar.function)
    return Parser(Language(load()))


def _compiled_part_of(package: str) -> ModuleType:
    """A grammar's package imports importlib.resources for its queries, which takes as long as Python's start."""
    whole = PathFinder.find_spec(package)
    part = whole and PathFinder.find_spec(f"{package}._binding", whole.submodule_search_locations)
    if not part or not part.loader:
        raise ModuleNotFoundError(f"No module named '{package}._binding'")
    module = module_from_spec(part)
    part.loader.exec_module(module)
    return module
