"""Harmless edits that rewrite code and keep its behaviour."""

import re
from collections.abc import Iterator
from random import Random

from tree_sitter import Node

from ..faults.languages import GO, JAVASCRIPT, PYTHON
from ..faults.sources import Source, text_of
from . import syntax
from .edits import Edit, Splice, edit_of, inserting, replacing

_DECLARATION = {PYTHON: "{} = {}", JAVASCRIPT: "const {} = {};", GO: "{} := {}"}
_ASSIGNED_NAMES = {
    PYTHON: "(assignment left: (identifier) @name) (for_statement left: (identifier) @name)",
    JAVASCRIPT: "(variable_declarator name: (identifier) @name)",
    GO: "(short_var_declaration left: (expression_list (identifier) @name))",
}
_GUARD = {
    PYTHON: "if {condition}:\n{inner}return\n{outer}",
    JAVASCRIPT: "if ({condition}) {{\n{inner}return;\n{outer}}}\n{outer}",
    GO: "if {condition} {{\n{inner}return\n{outer}}}\n{outer}",
}
_OPPOSITES = {"==": "!=", "!=": "==", "===": "!==", "!==": "===", "is": "is not", "is not": "is", "not in": "in"}
_NEED_NO_PARENTHESES = (
    "identifier",
    "attribute",
    "call",
    "call_expression",
    "member_expression",
    "selector_expression",
)
_MOST_RENAMED_USES = 6
_MOST_MOVED_LINES = 14


def refactors(source: Source) -> Iterator[Edit]:
    yield from _renamed_locals(source)
    yield from _swapped_operands(source)
    yield from _reworded_messages(source)
    for statement in syntax.statements_in_functions(source):
        yield from _extracted_variable(source, statement)
        yield from _spelled_out_assignment(source, statement)
        if statement.type == "if_statement" and statement.text.count(b"\n") < _MOST_MOVED_LINES:
            yield from _swapped_branches(source, statement)
            yield from _early_return(source, statement)


def _renamed_locals(source: Source) -> Iterator[Edit]:
    for match in source.find(_ASSIGNED_NAMES[source.language]):
        name = text_of(match["name"])
        function = syntax.enclosing(match["name"], syntax.FUNCTIONS)
        if not function or not name.isalpha():
            continue
        mentions = [node for node in syntax.descendants(function) if node.end_byte - node.start_byte == len(name)]
        uses = [node for node in mentions if text_of(node) == name and _is_variable(node)]
        # A name that is used before this assignment is a parameter, a global, or renamed already.
        if uses[0] != match["name"] or len(uses) > _MOST_RENAMED_USES:
            continue
        prefix = Random(name).choice(["current", "next", "raw", "found"])
        new_name = f"{prefix}_{name}" if source.language.snake_case else prefix + name.capitalize()
        if new_name not in source.words:
            yield edit_of(source, "renamed local", *[replacing(use, new_name) for use in uses])


def _is_variable(node: Node) -> bool:
    is_attribute = node == node.parent.child_by_field_name("attribute")
    is_keyword = node.parent.type == "keyword_argument" and node == node.parent.children[0]
    return node.type == "identifier" and not is_attribute and not is_keyword


def _swapped_operands(source: Source) -> Iterator[Edit]:
    for operation in syntax.nodes_of(source, *syntax.OPERATIONS):
        parts = syntax.operation_parts(operation)
        if not parts or not syntax.is_one_line(operation):
            continue
        left, operator, right = map(text_of, parts)
        if operator in ("==", "!=", "===", "!==") and left != right:
            yield edit_of(source, "swapped operands", replacing(operation, f"{right} {operator} {left}"))


def _reworded_messages(source: Source) -> Iterator[Edit]:
    for string in syntax.nodes_of(source, *syntax.STRINGS):
        call = string.parent.parent
        makes_an_error = call and re.match(rb"(new )?(\w*(Error|Exception)|fmt\.Errorf|errors\.New)\(", call.text)
        if makes_an_error and b" " in string.text and syntax.is_one_line(string):
            ending = Random(string.text).choice([" (see the docs)", ", check the input", " here"])
            yield edit_of(source, "reworded message", inserting(string.end_byte - 1, ending))


def _extracted_variable(source: Source, statement: Node) -> Iterator[Edit]:
    # A call in Go may return several values.
    if statement.type == "return_statement" and syntax.parts_of(statement) and source.language is not GO:
        value, names = syntax.parts_of(statement)[0], ["result", "outcome", "answer"]
    elif statement.type == "if_statement" and not statement.child_by_field_name("initializer"):
        value, names = syntax.condition_of(statement), ["applies", "needed", "matched"]
    else:
        return
    name = Random(statement.start_byte).choice(names)
    is_taken = name in text_of(syntax.enclosing(statement, syntax.FUNCTIONS))
    if value.named_child_count and syntax.is_one_line(value) and not is_taken and b":=" not in value.text:
        declaration = _DECLARATION[source.language].format(name, text_of(value))
        splices = replacing(value, name), syntax.line_before(source, statement, declaration)
        yield edit_of(source, "extracted variable", *splices)


def _spelled_out_assignment(source: Source, statement: Node) -> Iterator[Edit]:
    text = text_of(statement)
    if match := re.fullmatch(r"([\w.]+) ([+-])= (\d+|len\(\w+\)|'[^']*'|\"[^\"]*\")(;?)", text):
        yield edit_of(source, "spelled-out assignment", replacing(statement, match.expand(r"\1 = \1 \2 \3\4")))
    elif match := re.fullmatch(r"([\w.]+)([+-])\2(;?)", text):
        yield edit_of(source, "spelled-out assignment", replacing(statement, match.expand(r"\1 \2= 1\3")))


def _swapped_branches(source: Source, statement: Node) -> Iterator[Edit]:
    first = statement.child_by_field_name("consequence")
    second = statement.child_by_field_name("alternative")
    if second and second.type == "else_clause":
        second = syntax.parts_of(second)[-1]
    if not second or first.type not in syntax.BLOCKS or second.type not in syntax.BLOCKS:
        return
    if syntax.statements_of(source, first) and syntax.statements_of(source, second):
        condition = syntax.condition_of(statement)
        negation = replacing(condition, _negated(source, condition))
        swap = replacing(first, text_of(second)), replacing(second, text_of(first))
        yield edit_of(source, "swapped branches", negation, *swap)


def _early_return(source: Source, statement: Node) -> Iterator[Edit]:
    """Turn an `if` that ends a function into a guard, and move its body out."""
    function = syntax.enclosing(statement, syntax.FUNCTIONS)
    ends_the_function = [statement] == syntax.statements_of(source, function.child_by_field_name("body"))[-1:]
    has_more_parts = statement.child_by_field_name("alternative") or statement.child_by_field_name("initializer")
    block = statement.child_by_field_name("consequence")
    if not ends_the_function or has_more_parts or block.type not in syntax.BLOCKS:
        return
    body = syntax.statements_of(source, block)
    if not body:
        return
    outer = syntax.indent_of(source, statement)
    inner = syntax.indent_of(source, body[0])
    condition = _negated(source, syntax.condition_of(statement))
    guard = _GUARD[source.language].format(condition=condition, inner=inner, outer=outer)
    body_text = source.content[body[0].start_byte : body[-1].end_byte].decode()
    moved_out = body_text.replace("\n" + inner, "\n" + outer)
    yield edit_of(source, "early return", Splice(statement.start_byte, statement.end_byte, guard + moved_out))


def _negated(source: Source, condition: Node) -> str:
    negation = source.language.negation
    if condition.child_count and condition.children[0].type == negation.strip():
        return text_of(condition.children[-1])
    parts = syntax.operation_parts(condition)
    if parts and parts[1].type in _OPPOSITES:
        left, operator, right = parts
        return f"{text_of(left)} {_OPPOSITES[operator.type]} {text_of(right)}"
    if condition.type in _NEED_NO_PARENTHESES:
        return negation + text_of(condition)
    return f"{negation}({text_of(condition)})"
