"""Every fault that can be put into a project: small changes of behaviour, and a few that crash."""

import re
from collections.abc import Iterator

from ..faults.injectors import DROPPED_IMPORT, FLIPPED_CONDITION, RENAMED_FUNCTION, TYPO, possible_faults
from ..faults.names import former_name
from ..faults.sources import Source, text_of
from . import syntax
from .edits import Edit, Splice, edit_of, replacing

OFF_BY_ONE = "off by one"
WRONG_OPERATOR = "wrong operator"
WRONG_CONSTANT = "wrong constant"
SWAPPED_ARGUMENTS = "swapped arguments"
DROPPED_STATEMENT = "dropped statement"
DROPPED_RETURN = "dropped return"
CHANGED_DEFAULT = "changed default"
# How often each kind is drawn. The last three crash.
WEIGHTS = {
    FLIPPED_CONDITION: 3,
    OFF_BY_ONE: 3,
    WRONG_OPERATOR: 3,
    WRONG_CONSTANT: 3,
    SWAPPED_ARGUMENTS: 2,
    DROPPED_STATEMENT: 3,
    DROPPED_RETURN: 1,
    CHANGED_DEFAULT: 2,
    TYPO: 1,
    RENAMED_FUNCTION: 1,
    DROPPED_IMPORT: 1,
}

_OTHER_BOUND = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_OTHER_OPERATOR = {"+": "-", "-": "+", "*": "+", "|": "&", "and": "or", "or": "and", "&&": "||", "||": "&&"}
_OTHER_TRUTH = {"True": "False", "False": "True", "true": "false", "false": "true"}
_DEFAULTS = ("default_parameter", "typed_default_parameter", "assignment_pattern")
_PLAIN_ARGUMENTS = ("identifier", "attribute", "member_expression", "selector_expression", "subscript")
_DROPPABLE = ("expression_statement", "assignment_statement", "inc_statement", "break_statement", "continue_statement")
_LONGEST_CHANGED_STRING = 12


def all_faults(sources: list[Source]) -> list[Edit]:
    faults = []
    for fault in possible_faults(sources):
        if fault.kind in (FLIPPED_CONDITION, TYPO, DROPPED_IMPORT):
            faults.append(edit_of(fault.source, fault.kind, Splice(fault.start, fault.end, fault.replacement)))
    for source in sources:
        faults += _wrong_operators(source)
        faults += _wrong_values(source)
        faults += _swapped_arguments(source)
        faults += _dropped_statements(source)
        faults += _dropped_returns(source)
        faults += _renamed_functions(source)
    return faults


def _wrong_operators(source: Source) -> Iterator[Edit]:
    for operation in syntax.nodes_of(source, *syntax.OPERATIONS):
        for child in operation.children:
            if child.type in _OTHER_BOUND:
                yield edit_of(source, OFF_BY_ONE, replacing(child, _OTHER_BOUND[child.type]))
            if child.type in _OTHER_OPERATOR:
                yield edit_of(source, WRONG_OPERATOR, replacing(child, _OTHER_OPERATOR[child.type]))


def _wrong_values(source: Source) -> Iterator[Edit]:
    for node in syntax.nodes_of(source, "true", "false", *syntax.INTEGERS, *syntax.STRINGS):
        text = text_of(node)
        if text in _OTHER_TRUTH:
            kind, wrong = WRONG_CONSTANT, _OTHER_TRUTH[text]
        elif text.isdecimal():
            kind, wrong = OFF_BY_ONE, str(int(text) + 1)
        elif text[0] in "'\"" and text[-2:-1].isalnum() and len(text) <= _LONGEST_CHANGED_STRING:
            kind, wrong = WRONG_CONSTANT, text[:-1] + "s" + text[-1]
        else:
            continue
        if node.parent.type in _DEFAULTS:
            kind = CHANGED_DEFAULT
        yield edit_of(source, kind, replacing(node, wrong))


def _swapped_arguments(source: Source) -> Iterator[Edit]:
    for call in source.find(source.language.calls):
        arguments = syntax.parts_of(call["arguments"])
        if len(arguments) < 2 or text_of(call["name"]) == "isinstance":
            continue
        first, second = arguments[:2]
        if first.type in _PLAIN_ARGUMENTS and second.type in _PLAIN_ARGUMENTS and first.text != second.text:
            swap = replacing(first, text_of(second)), replacing(second, text_of(first))
            yield edit_of(source, SWAPPED_ARGUMENTS, *swap)


def _dropped_statements(source: Source) -> Iterator[Edit]:
    for block in syntax.blocks_in_functions(source):
        statements = syntax.statements_of(source, block)
        if len(statements) < 2:
            continue
        for statement in statements:
            if statement.type in _DROPPABLE and syntax.is_one_line(statement):
                start = statement.start_byte - len(syntax.indent_of(source, statement))
                end = source.content.find(b"\n", statement.end_byte) + 1 or len(source.content)
                yield edit_of(source, DROPPED_STATEMENT, Splice(start, end, ""))


def _dropped_returns(source: Source) -> Iterator[Edit]:
    """Leave the call of `return call()`, and forget the `return`."""
    for statement in syntax.nodes_of(source, "return_statement"):
        text = text_of(statement)
        if re.fullmatch(r"return [\w.]+\(.*\);?", text):
            yield edit_of(source, DROPPED_RETURN, replacing(statement, text.removeprefix("return ")))


def _renamed_functions(source: Source) -> Iterator[Edit]:
    """Rename a function where it is defined, and leave its callers behind."""
    for match in source.find(source.language.definitions):
        name = text_of(match["name"])
        new_name = former_name(name, source.language.snake_case)
        if not name.startswith("__") and new_name not in source.words:
            yield edit_of(source, RENAMED_FUNCTION, replacing(match["name"], new_name))
