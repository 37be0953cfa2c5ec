"""Ways to find things in a syntax tree that work alike for Python, JavaScript and Go."""

from collections.abc import Iterator
from functools import cache

from tree_sitter import Node

from ..faults.sources import Source, text_of
from .edits import Splice, inserting

FUNCTIONS = (
    "function_definition",
    "function_declaration",
    "function_expression",
    "arrow_function",
    "method_definition",
    "method_declaration",
    "func_literal",
)
BLOCKS = ("block", "statement_block")
OPERATIONS = ("comparison_operator", "binary_operator", "boolean_operator", "binary_expression")
INTEGERS = ("integer", "number", "int_literal")
STRINGS = ("string", "interpreted_string_literal")


def descendants(node: Node) -> Iterator[Node]:
    for child in node.named_children:
        yield child
        yield from descendants(child)


@cache
def _all_nodes(source: Source) -> list[Node]:
    return list(descendants(source.tree.root_node))


def nodes_of(source: Source, *types: str) -> list[Node]:
    return [node for node in _all_nodes(source) if node.type in types]


def enclosing(node: Node, types: tuple[str, ...]) -> Node | None:
    parent = node.parent
    while parent and parent.type not in types:
        parent = parent.parent
    return parent


def parts_of(node: Node) -> list[Node]:
    """Return the named children, without comments."""
    return [child for child in node.named_children if not child.is_extra]


def statements_of(source: Source, block: Node) -> list[Node]:
    """Return a block's statements but for a docstring, or none unless each starts a line."""
    statements = parts_of(block)
    if statements and statements[0].type == "statement_list":
        statements = parts_of(statements[0])
    if statements and is_docstring(statements[0]):
        statements = statements[1:]
    if any(indent_of(source, statement).strip() for statement in statements):
        return []
    return statements


def blocks_in_functions(source: Source) -> list[Node]:
    blocks = []
    for block in nodes_of(source, *BLOCKS):
        holds_cases = block.parent.type == "match_statement"
        if enclosing(block, FUNCTIONS) and statements_of(source, block) and not holds_cases:
            blocks.append(block)
    return blocks


def statements_in_functions(source: Source) -> Iterator[Node]:
    for block in blocks_in_functions(source):
        yield from statements_of(source, block)


def is_docstring(statement: Node) -> bool:
    return statement.type == "expression_statement" and statement.children[0].type == "string"


def is_one_line(node: Node) -> bool:
    return b"\n" not in node.text


def indent_of(source: Source, node: Node) -> str:
    """Return what stands before the node on its line."""
    line_start = source.content.rfind(b"\n", 0, node.start_byte) + 1
    return source.content[line_start : node.start_byte].decode(errors="replace")


def line_before(source: Source, statement: Node, line: str) -> Splice:
    return inserting(statement.start_byte, line + "\n" + indent_of(source, statement))


def name_of(function: Node | None) -> str:
    name = function and function.child_by_field_name("name")
    return text_of(name) if name else ""


def operation_parts(operation: Node) -> tuple[Node, Node, Node] | None:
    """Return the left side, the operator and the right side, unless the operation is a chain or has comments."""
    if operation.child_count != 3:
        return None
    left, operator, right = operation.children
    return left, operator, right


def condition_of(if_statement: Node) -> Node:
    condition = if_statement.child_by_field_name("condition")
    if condition.type == "parenthesized_expression":
        return parts_of(condition)[-1]
    return condition
