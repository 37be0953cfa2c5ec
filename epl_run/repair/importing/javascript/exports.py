"""Tell what a JavaScript or TypeScript module exports, from its source."""

import os
import re
from dataclasses import dataclass, field

from epl_run.repair.importing import outside
from epl_run.repair.importing.javascript import modules, statements
from epl_run.repair.importing.javascript.modules import Resolver
from epl_run.repair.workspace import Workspace
from epl_run.syntax.nodes import Node
from epl_run.syntax.words import has_word

MAX_STAR_DEPTH = 3
_TYPES = ("interface_declaration", "type_alias_declaration")
_VALUES = ("lexical_declaration", "variable_declaration", "function_declaration", "generator_function_declaration")
_COMPONENT_ENDINGS = (".vue", ".svelte")


@dataclass
class Exports:
    names: set[str] = field(default_factory=set)
    passed_on: set[str] = field(default_factory=set)  # those of the names that another module defines
    types: set[str] = field(default_factory=set)
    values: set[str] = field(default_factory=set)  # a class is in neither this nor `types`, since it is both
    default: str | None = None  # what the default export, or all of `module.exports`, is called. It may be empty.
    is_commonjs: bool = False
    is_complete: bool = True  # false if it may export more than its source shows

    def has(self, name: str) -> bool | None:
        if name in self.names:
            return True
        if name == statements.DEFAULT:
            return self.default is not None or self.is_commonjs
        return False if self.is_complete else None


def of_file(workspace: Workspace, path: str, depth: int = 0) -> Exports:
    if path.endswith(_COMPONENT_ENDINGS):
        return Exports(default="", is_complete=False)
    tree = workspace.tree(path)
    if tree.language is None:
        return Exports(default="", is_complete=False)
    exports = Exports()
    for node in tree.root.children:
        declaration = node.child("declaration") or node
        _note_kinds(declaration, exports)
        if node.kind == "export_statement":
            _read_export(node, exports)
        elif node.kind == "expression_statement":
            _read_assignment(node.children[0], exports)

    for module in re.findall(r"""(?m)^export\s+(?:type\s+)?\*\s*from\s*['"]([^'"]+)""", tree.text):
        source = Resolver(workspace, path).file_of(module)
        if source is None or depth == MAX_STAR_DEPTH:
            exports.is_complete = False
            continue
        inner = of_file(workspace, source, depth + 1)
        exports.passed_on |= inner.names - exports.names
        exports.names |= inner.names
        exports.types |= inner.types & inner.names
        exports.is_complete &= inner.is_complete
    return exports


def package_text(resolver: Resolver, specifier: str) -> str:
    """Return the text of an installed package's type declarations and entry file, as far as they can be found."""
    package = modules.package_of(specifier)
    text = ""
    for folder in (resolver.package_folder(package), resolver.package_folder(f"@types/{package}")):
        if folder is None or package != specifier:
            continue
        manifest = outside.text_of(os.path.join(folder, "package.json"))
        entries = re.findall(r'"(?:types|typings|main|module)"\s*:\s*"([^"]+)"', manifest)[:3]
        for entry in dict.fromkeys([*entries, "index.d.ts", "index.js"]):
            place = os.path.join(folder, entry)
            text += outside.text_of(place) or outside.text_of(place + ".js")
    return text


def package_exports(text: str, name: str) -> bool:
    """Return whether a package's text declares or exports the name. A package may export more than this finds."""
    if name not in text:
        return False
    name = re.escape(name)
    declared = rf"(?m)^[ \t]*(?:export |declare )*(?:function|class|const|interface|type|enum) {name}\b"
    is_public = re.search(r"(?m)^export (?:=|declare|function|class|const|interface|type)", text) is not None
    if (is_public and re.search(declared, text)) or re.search(rf"\bexports\.{name}\s*=", text):
        return True
    lists = re.findall(r"(?:\bexport(?: type)?|module\.exports\s*=)\s*\{([^}]*)", text)
    return any(re.search(rf"(?<![\w$]){name}\s*(?:[,:]|$)", listed) for listed in lists)


def mentions_all(text: str, words: set[str]) -> bool:
    return all(word in text and has_word(text, word) for word in words)


def _declared_names(declaration: Node) -> list[str]:
    if declaration.kind == "ambient_declaration":
        return _declared_names(declaration.children[-1])
    if name := declaration.child("name"):
        return [name.text]
    names = []
    for declarator in declaration.children:
        if declarator.kind == "variable_declarator" and (pattern := declarator.child("name")):
            names += [leaf.text for leaf in pattern.leaves() if leaf.is_named and leaf.field != "key"]
    return names


def _note_kinds(declaration: Node, exports: Exports) -> None:
    if declaration.kind in _TYPES:
        exports.types.update(_declared_names(declaration))
    elif declaration.kind in _VALUES:
        exports.values.update(_declared_names(declaration))


def _read_export(statement: Node, exports: Exports) -> None:
    kinds = [child.kind for child in statement.children]
    exported = statement.child("declaration", "value")
    if "default" in kinds or "=" in kinds:
        exports.default = _own_name(exported or statement.named_children[-1])
        return
    if exported:
        exports.names.update(_declared_names(exported))
        return
    for node in statement.walk():
        if node.kind not in ("export_specifier", "namespace_export"):
            continue
        name = node.children[-1].text
        if name == statements.DEFAULT:
            exports.default = node.named_children[0].text if node.named_children else ""
            continue
        exports.names.add(name)
        if statement.child("source"):
            exports.passed_on.add(name)
        if "type" in kinds or node.children[0].kind == "type":
            exports.types.add(name)


def _read_assignment(assignment: Node, exports: Exports) -> None:
    left, right = assignment.child("left"), assignment.child("right")
    if left is None or right is None:
        exports.is_complete &= "exports" not in assignment.text
        return
    if member := re.fullmatch(r"(?:module\.)?exports\.([\w$]+)", left.text):
        exports.is_commonjs = True
        exports.names.add(member[1])
    elif left.text == "module.exports" and right.kind == "object":
        exports.is_commonjs = True
        for entry in right.named_children:
            exports.names.add((entry.child("key", "name") or entry).text.strip("'\""))
            exports.is_complete &= entry.kind != "spread_element"
    elif left.text == "module.exports":
        exports.is_commonjs = True
        exports.default = _own_name(right)
        exports.is_complete = False
    _read_assignment(right, exports)


def _own_name(node: Node) -> str:
    if node.kind == "identifier":
        return node.text
    name = node.child("name")
    return name.text if name else ""
