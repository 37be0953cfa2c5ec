"""Code that uses an old name on purpose: for an older version, or to test that it fails."""

import re

from epl_run.syntax import roles
from epl_run.syntax.nodes import Node

_CATCHES_WHAT_IS_GONE = r"\b(?:ImportError|ModuleNotFoundError|AttributeError|NameError|TypeError)\b"
_ASKS_FOR_THE_VERSION = r"(?i)version|\bhasattr\b|\btypeof\b|\bpy[23]\b|_v\d\b"
_EXPECTS_A_FAILURE = r"\b(?:raises|assertRaises\w*|warns|deprecated_call|suppress)\("


def is_guarded(node: Node) -> bool:
    return any(map(_guards, node.ancestors()))


def _guards(node: Node) -> bool:
    if node.kind == "try_statement":
        handlers = [child for child in node.children if child.kind == "except_clause"]
        return any(re.search(_CATCHES_WHAT_IS_GONE, roles.own_text(handler)) for handler in handlers)
    if node.kind.startswith(("if_", "conditional_expression", "ternary_expression", "preproc_if")):
        condition = node.child("condition") or node
        return re.search(_ASKS_FOR_THE_VERSION, roles.own_text(condition)) is not None
    if node.kind == "with_statement":
        return re.search(_EXPECTS_A_FAILURE, roles.own_text(node)) is not None
    return False
