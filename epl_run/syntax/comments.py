"""Source without its comments and docstrings, line for line."""

import re
from typing import TYPE_CHECKING, NamedTuple

from epl_run.syntax import comment_styles, directives, trees

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_CHARACTERS_PARSED = 400_000
MAX_DIRECTIVE_LENGTH = 2000
# Where a comment or a docstring may start, in any language with a grammar.
_MARK = r"""#|/[/*]|^=begin|^[ \t]*[rRuU]?(?P<quote>["'])"""
_HOLDERS_OF_STATEMENTS = ("module", "block")


class Code(NamedTuple):
    lines: list[str]  # as many as the source has; one that held only a comment is blank
    continued: frozenset[int]  # the indexes of the lines that start inside a comment


def code_of(lines: list[str], path: str, *, with_checker_directives: bool = True) -> Code:
    """Return the lines without their comments. A directive, such as `# noqa` or a shebang, counts as code."""
    text = "".join(lines)
    parts = []
    continued: set[int] = set()
    position = line_index = 0
    for start, end in _comment_spans(text, path):
        comment = text[start:end].rstrip("\r\n")
        if _is_directive(comment, with_checker_directives):
            continue
        line_index += text.count("\n", position, start)
        breaks = comment.count("\n")
        continued.update(range(line_index + 1, line_index + 1 + breaks))
        line_index += breaks
        parts += [text[position:start], "\n" * breaks]
        position = start + len(comment)
    parts.append(text[position:])
    code_lines = [line + "\n" for line in "".join(parts).split("\n")]
    return Code(code_lines[: len(lines)], frozenset(continued))


def _is_directive(comment: str, with_checker_directives: bool) -> bool:
    is_docstring = comment.endswith(('"""', "'''"))
    if is_docstring or len(comment) > MAX_DIRECTIVE_LENGTH:
        return False
    if directives.FOR_THE_BUILD.search(comment):
        return True
    return with_checker_directives and directives.FOR_A_CHECKER.search(comment) is not None


def _comment_spans(text: str, path: str) -> list[tuple[int, int]]:
    if trees.has_a_grammar(path) and not re.search(_MARK, text, re.MULTILINE):
        return []
    root = None
    if len(text) <= MAX_CHARACTERS_PARSED:
        root = trees.parse_raw(text, path)
    if root is None:
        return comment_styles.comment_spans(text, path)

    spans = []
    end = 0
    for mark in re.finditer(_MARK, text, re.MULTILINE):
        offset = mark.end() - 1
        if offset < end or (mark["quote"] and not path.endswith((".py", ".pyi"))):
            continue
        if comment := _comment_at(root, offset):
            end = comment.end_byte
            spans.append((comment.start_byte, end))
    return spans


def _comment_at(root: "Node", offset: int) -> "Node | None":
    leaf = root.descendant_for_byte_range(offset, offset + 1)
    if leaf is None:
        return None
    # Rust's comments and Python's strings have parts.
    for node in (leaf.parent, leaf):
        if node and (node.type.endswith("comment") or _is_docstring(node)):
            return node
    return None


def _is_docstring(node: "Node") -> bool:
    """Return whether the node is a string that stands alone as a statement."""
    holder = node.parent
    if node.type != "string" or holder is None:
        return False
    if holder.type == "expression_statement" and holder.child_count == 1:
        holder = holder.parent
    return holder is not None and holder.type in _HOLDERS_OF_STATEMENTS
