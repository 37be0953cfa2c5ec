"""The names in a syntax tree: which are variables, which are members, and where each is defined."""

import re
from collections.abc import Iterable, Iterator

from epl_run.syntax import outline, plain_trees, roles
from epl_run.syntax.nodes import Node
from epl_run.syntax.trees import Tree

# A name needs this many letters before one slip, or two, leave it recognisable.
LETTERS_FOR_ONE_SLIP = 4
LETTERS_FOR_TWO_SLIPS = 7

_NAME_KINDS = ("identifier", "identifier_pattern", "variable_name", "constant", "instance_variable", "word")
_MEMBER_FIELDS = ("attribute", "property", "field")
_DEFINING_FIELDS = ("name", "pattern", "declarator", "alias", "variable", "parameter")
# In these, a child in the role of "name" is used, not defined.
_NAME_USERS = {
    "keyword_argument", "method_invocation", "scoped_identifier", "scoped_type_identifier", "qualified_identifier",
    "qualified_type", "command", "struct_expression", "generic_type", "template_type", "template_function",
    "marker_annotation", "annotation", "scope_resolution", "jsx_opening_element", "jsx_self_closing_element",
    "jsx_closing_element",
}  # fmt: skip
_ASSIGNING = ("assignment", "for_", "range_clause", "short_var_declaration")
# These pass their role on to the names in them, as `a, b` does in `a, b = pair`.
_GROUPS = ("pattern", "pattern_list", "expression_list", "pattern_target", "left_assignment_list")
_IMPORTS = ("import", "use_declaration", "using_declaration", "extern_crate")


def is_name(node: Node) -> bool:
    return not node.children and node.kind.endswith(_NAME_KINDS) and bool(re.fullmatch(r"[@$]?\w+", node.text))


def is_member(node: Node) -> bool:
    """Return whether the name belongs to something else: an attribute, a method, a keyword argument or a key."""
    parent = node.parent
    if parent is None:
        return False
    if node.field in _MEMBER_FIELDS or (parent.kind != plain_trees.LINE and roles.key_of(parent) is node):
        return True
    return node.source[: node.start].rstrip().endswith((".", "::", "->")) and node is not parent.children[0]


def is_variable(node: Node) -> bool:
    """Return whether the node is a name that has to be in scope."""
    return is_name(node) and not is_member(node)


def is_definition(node: Node) -> bool:
    """Return whether this occurrence of a name declares, sets or imports it."""
    parent = node.parent
    if parent is None:
        return False
    if parent.kind == plain_trees.LINE:
        return node.text in outline.defined_in([roles.own_text(parent)])
    if is_imported(node):
        return True
    # `self.total = 0` and `exports.total = f` define total.
    if node.field in _MEMBER_FIELDS and parent.field == "left":
        node = parent
    while node.parent and node.parent.kind.endswith(_GROUPS) and node.field not in ("type", "right"):
        node = node.parent
    return _has_defining_role(node)


def _has_defining_role(node: Node) -> bool:
    parent = node.parent
    if parent is None:
        return False
    if node.field == "left":
        return parent.kind.startswith(_ASSIGNING)
    if parent.kind.endswith("_specifier") and parent.child("body") is None:  # `struct point p;` only uses point
        return False
    if node.field in _DEFINING_FIELDS:
        return parent.kind not in _NAME_USERS
    return node.field is None and parent.kind.endswith(("parameters", "typed_parameter", "reference_declarator"))


def is_parameter(definition: Node) -> bool:
    statement = roles.statement_of(definition)
    return any("parameter" in node.kind and statement.contains(node) for node in definition.ancestors())


def is_imported(node: Node) -> bool:
    return roles.statement_of(node).kind.startswith(_IMPORTS)


def definitions(tree: Tree, name: str) -> Iterator[Node]:
    return filter(is_definition, tree.occurrences(name))


def is_visible(definition: Node, use: Node) -> bool:
    """Return whether the function that holds a definition, if any, holds the use as well."""
    function = roles.function_around(definition)
    names_the_function = function is not None and name_of(function) is definition
    if function and names_the_function:
        function = roles.function_around(function)
    return function is None or (function.source is use.source and function.contains(use))


def name_of(definition: Node) -> Node | None:
    """Return the name of a function or a type. C keeps it within declarators."""
    node = definition.child("name", "declarator")
    while node and node.children:
        node = node.child("name", "declarator")
    return node


def owner_text(node: Node) -> str | None:
    """Return what a member is taken from, or the function that a keyword is passed to. A variable has neither."""
    parent = node.parent
    if parent is None or not is_member(node):
        return None
    if parent.kind == "keyword_argument" and parent.parent and parent.parent.parent:
        return parent.parent.parent.children[0].text
    return node.source[parent.start : node.start]


def is_linkable(statement: Node, symbol: str) -> bool:
    """Return whether a statement of C or C++ gives the linker a function or a variable of that name."""
    words = [leaf.text for leaf in roles.own_leaves(statement)]
    is_a_function = statement.kind == "function_definition"
    is_a_variable = statement.kind == "declaration" and "(" not in words and not roles.function_around(statement)
    is_declared = any(
        leaf.text == symbol and leaf.field in ("declarator", "name") for leaf in roles.own_leaves(statement)
    )
    return (is_a_function or is_a_variable) and is_declared and not {"static", "extern"} & set(words)


def nearly_spelled(name: str, others: Iterable[str]) -> str | None:
    """Return the first of the other names that this one may be a slip for."""
    if len(name) >= LETTERS_FOR_TWO_SLIPS:
        slips = 2
    elif len(name) >= LETTERS_FOR_ONE_SLIP:
        slips = 1
    else:
        return None
    from rapidfuzz.distance import DamerauLevenshtein  # slow to import, and a pass does without it

    for other in others:
        is_numbered_alike = re.sub(r"\d", "", name) == re.sub(r"\d", "", other)  # row1 and row2 are two names
        is_a_type_and_its_value = name[:1].isupper() != other[:1].isupper()
        if (
            not is_numbered_alike
            and not is_a_type_and_its_value
            and DamerauLevenshtein.distance(name.lower(), other.lower()) <= slips
        ):
            return other
    return None
