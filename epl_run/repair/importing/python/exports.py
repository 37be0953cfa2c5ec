"""Tell which names a Python module has, from its source."""

import importlib.util
import re
import sysconfig

from epl_run.repair.importing import outside, uses
from epl_run.repair.importing.python import modules, statements
from epl_run.repair.importing.python.modules import Finder, Module
from epl_run.syntax import trees
from epl_run.syntax.nodes import Node

MAX_STAR_DEPTH = 3
# Loading these would touch the terminal or a display.
_NEVER_LOADED = ("readline", "_tkinter", "_curses", "_curses_panel")
_MAKES_NAMES_AT_RUN_TIME = r"(?m)^def __getattr__\b|^__getattr__\b|globals\(\)(?:\[|\.update)|\._convert_\("


def has_name(module: Module, name: str, finder: Finder, depth: int = 0) -> bool | None:
    """Return whether `module.name` works once the module is imported, or None if its source does not tell."""
    if module.file is None:
        return False if module.folder else _compiled_has_name(module.name, name)
    text = outside.text_of(module.file)
    is_dunder = name.startswith("__") and name.endswith("__")
    if is_dunder or (name in text and _is_bound(text, module, name)):
        return True

    answers: list[bool | None] = []
    for imported in statements.imports_in(text):
        if imported.name == "*" and depth < MAX_STAR_DEPTH:
            source = finder.find(imported.module, module.file)
            if source:
                answers.append(has_name(source, name, finder, depth + 1))
            elif not modules.is_standard(imported.module):
                answers.append(None)
    if True in answers:
        return True
    if re.search(_MAKES_NAMES_AT_RUN_TIME, text):
        return _is_made_at_run_time(module, text, name, finder)
    return None if None in answers else False


def can_import(module: Module, name: str, finder: Finder) -> bool | None:
    """Return whether `from module import name` works."""
    if name == "*" or modules.submodule(module, name):
        return True
    return has_name(module, name, finder)


def definition_of(text: str, name: str) -> Node | None:
    """Return the top-level function, class or assignment that defines the name. An import is no definition."""
    for leaf in trees.parse(text, "file.py").occurrences(name):
        if uses.is_binding(leaf) and _is_at_top_level(leaf):
            definition = leaf.closest(lambda node: node.kind.endswith(("_definition", "assignment", "_statement")))
            if definition and not definition.kind.startswith(("import", "for", "with")):
                return definition
    return None


def is_listed(text: str, name: str) -> bool:
    """Return whether `__all__` has the name."""
    lists = re.findall(r"(?m)^[ \t]*__all__\b[^\[(\n]*[\[(]([^\])]*)", text)
    return any(_is_quoted(listed, name) for listed in lists)


def _is_bound(text: str, module: Module, name: str) -> bool:
    if is_listed(text, name) or re.search(rf"(?m)^(?:async def|def|class) {re.escape(name)}\b", text):
        return True
    root = trees.parse(text, "file.py").root
    for statement in statements.statements_in(text):
        for imported in statement.imports:
            # Importing from a package's own module makes that module a member of the package.
            loads_it = module.folder and imported.module in (f".{name}", f"{module.name}.{name}")
            is_given = loads_it or statements.bound_name(imported) == name
            if is_given and _is_at_top_level(root.at(statement.span.start)):
                return True
    return definition_of(text, name) is not None


def _is_made_at_run_time(module: Module, text: str, name: str, finder: Finder) -> bool | None:
    """A standard module copies such names from a list, from its compiled twin, or from a part that it imports."""
    if _is_quoted(text, name):
        return True
    if not modules.is_standard(module.name):
        return None
    if _compiled_has_name(f"_{module.name}", name):
        return True
    for imported in statements.top_level_imports_in(text):
        part = finder.find(f".{imported.name}", module.file) if imported.module == "." else None
        if part and part.file and re.search(rf"\b(?:def|class) {re.escape(name)}\b", outside.text_of(part.file)):
            return True
    return False


def _is_at_top_level(leaf: Node) -> bool:
    for ancestor in leaf.ancestors():
        is_own_name = ancestor is leaf.parent and leaf.field == "name"
        if ancestor.kind in ("function_definition", "class_definition", "lambda") and not is_own_name:
            return False
        if ancestor.kind == "if_statement" and ancestor.text.startswith("if __name__"):
            return False
    return True


def _is_quoted(text: str, name: str) -> bool:
    return f'"{name}"' in text or f"'{name}'" in text


def _compiled_has_name(module_name: str, name: str) -> bool | None:
    """A compiled module has no source. It is asked only if it is a part of the Python that epl itself runs on."""
    if "." in module_name or not modules.is_standard(module_name) or module_name in _NEVER_LOADED:
        return None
    spec = importlib.util.find_spec(module_name)
    origin = (spec and spec.origin) or ""
    if origin != "built-in" and not origin.startswith(sysconfig.get_path("stdlib") + "/lib-dynload/"):
        return None
    try:
        return hasattr(importlib.import_module(module_name), name)
    except ImportError:
        return None
