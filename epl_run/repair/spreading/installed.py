"""Whether the version of a library that is here still has something. Only Python's source tells."""

from epl_run.repair.importing import outside
from epl_run.repair.importing.python import exports, statements
from epl_run.repair.importing.python.modules import Finder, Module
from epl_run.repair.spreading.origins import KEYWORD, RESULT, Origin
from epl_run.repair.workspace import Workspace
from epl_run.syntax import names, roles
from epl_run.syntax.nodes import Node

MAX_REEXPORTS = 2


def has(origin: Origin, path: str, workspace: Workspace) -> bool | None:
    """Return None if that cannot be told. `path` is the file that uses it."""
    if not path.endswith(".py") or RESULT in origin:
        return None
    function, keyword = origin, None
    if KEYWORD in origin:
        function, keyword = origin[: origin.index(KEYWORD)], origin[-1]
    if not all(part.isidentifier() for part in function):
        return None
    finder = Finder(workspace, path)
    module = finder.find(".".join(function[:-1]))
    if module is None:
        return None
    if keyword is None:
        return exports.can_import(module, function[-1], finder)
    definition = _definition_in(module, function[-1], finder, MAX_REEXPORTS)
    return _takes(definition, keyword) if definition else None


def _definition_in(module: Module, name: str, finder: Finder, steps_left: int) -> Node | None:
    """A package passes on most of its names from modules within it."""
    text = outside.text_of(module.file) if module.file else ""
    if name in text and (definition := exports.definition_of(text, name)):
        return definition
    for imported in statements.imports_in(text) if steps_left else ():
        source = finder.find(imported.module, module.file) if imported.name in (name, "*") else None
        if source and (definition := _definition_in(source, name, finder, steps_left - 1)):
            return definition
    return None


def _takes(definition: Node, keyword: str) -> bool | None:
    parameters = _function_of(definition).child("parameters")
    if parameters is None:
        return None
    if any(leaf.text == keyword and names.is_definition(leaf) for leaf in parameters.leaves()):
        return True
    takes_any_keyword = any(leaf.text == "**" for leaf in parameters.leaves())
    return None if takes_any_keyword else False


def _function_of(definition: Node) -> Node:
    """Return the definition itself, or for a class, its constructor."""
    for node in definition.walk():
        name = node.child("name")
        if roles.is_function(node) and (node is definition or (name and name.text == "__init__")):
            return node
    return definition
