"""What a name in a file stands for, followed through imports, annotations and constructors.

An origin is a path from a package: `Field` may be ("pydantic", "Field"), its keyword `regex` is then
("pydantic", "Field", KEYWORD, "regex"), and `client.get` may be ("httpx", "Client", RESULT, "get").
"""

import os
import re
from collections.abc import Callable, Sequence

from epl_run.repair.importing import uses
from epl_run.repair.importing.rules import Import
from epl_run.repair.importing.table import rules_for
from epl_run.syntax import languages, names, roles
from epl_run.syntax.nodes import Node
from epl_run.syntax.trees import Tree

Origin = tuple[str, ...]
# Takes a class and a member, and returns the class that the member would be inherited from.
Inheritance = Callable[[Origin, str], Origin]

GLOBAL = ""  # the package of a name that the file neither imports nor defines
RESULT = "()"  # what a call returns, or an instance of a type
KEYWORD = "="
SETTING = ":"  # a name that is set in the body of a class, for the library that the class derives from
MAX_STEPS = 12

_DOTS = (".", "?.", "::", "->")
_WRAPPERS = ("await", "parenthesized_expression", "type", "pointer_type", "reference_type", "expression_list")
_SELF = ("self", "this")


def of_import(imported: Import, path: str) -> Origin:
    """`path` is the file that has the import."""
    module = _module_parts(imported.module, path)
    if imported.name in (None, "default"):
        return module
    return (*module, imported.name or "")


def of_file(path: str) -> Origin:
    """Return the origin by which other files know one of the project's."""
    stem = os.path.splitext(path)[0]
    if path.endswith(".py"):
        parts = stem.removeprefix("src/").split("/")
        return tuple(part for part in parts if part != "__init__")
    return (".", *stem.removesuffix("/index").split("/"))


def _module_parts(module: str, path: str) -> Origin:
    folder = os.path.dirname(path)
    family = languages.family(languages.of_file(path))
    if family == "python" and module.startswith("."):
        name = module.lstrip(".")
        steps_up = [".."] * (len(module) - len(name) - 1)
        return of_file(os.path.normpath(os.path.join(folder, *steps_up, *name.split("."), "__init__.py")))
    if family == "javascript" and module.startswith("."):
        without_ending = re.sub(r"\.[cm]?[jt]sx?$", "", module)
        return of_file(os.path.normpath(os.path.join(folder, without_ending)) + ".js")
    if family == "javascript":
        return tuple(module.removeprefix("node:").split("/"))
    if family == "go":
        return (module,)
    return tuple(re.split(r"\.|::", module))


def receiver_of(name: Node) -> Node | None:
    """Return what the name is a member of."""
    if name.parent is None:
        return None
    siblings = name.parent.children
    position = siblings.index(name)
    if position >= 2 and siblings[position - 1].text in _DOTS:
        return siblings[position - 2]
    return None


def is_keyword(name: Node) -> bool:
    """Return whether it names an argument, a key in an object, or an attribute in JSX."""
    parent = name.parent
    if parent is None:
        return False
    if parent.kind == "jsx_attribute":
        return parent.children[0] is name
    return parent.kind in ("keyword_argument", "pair") and roles.key_of(parent) is name


def is_setting(name: Node) -> bool:
    return name.field == "left" and names.is_definition(name) and _is_in_a_class_body(name)


def bases_of(class_node: Node) -> list[Node]:
    listed = [child for child in class_node.children if child.field == "superclasses" or child.kind == "class_heritage"]
    bases = [base for each in listed for base in each.named_children if base.kind != "keyword_argument"]
    return [base.child("value") or base if base.kind == "extends_clause" else base for base in bases]


class Origins:
    """The origins of one file's names. A method returns None where the code does not tell."""

    def __init__(
        self, tree: Tree, path: str, imports: Sequence[Import], inheritance: Inheritance | None = None
    ) -> None:
        self.tree = tree
        self.path = path
        self.imports = imports
        self._inheritance = inheritance

    def of_name(self, name: Node, steps: int = 0) -> Origin | None:
        if steps > MAX_STEPS:
            return None
        if is_keyword(name):
            return self._of_keyword(name, steps + 1)
        if is_setting(name):
            return self._of_setting(name, steps + 1)
        if receiver := receiver_of(name):
            return self._of_member(receiver, name, steps + 1)
        return self._of_variable(name, steps + 1)

    def of_expression(self, node: Node, steps: int = 0) -> Origin | None:
        if node.text in _SELF:
            return self._of_self(node)
        if names.is_name(node):
            return self.of_name(node, steps)
        if arguments := roles.arguments_of(node):
            return _followed_by(self._of_callee(arguments, steps), RESULT)
        if node.kind.startswith(_WRAPPERS) and len(node.named_children) == 1:
            return self.of_expression(node.named_children[0], steps)
        if node.children and names.is_name(node.children[-1]) and receiver_of(node.children[-1]):
            return self.of_name(node.children[-1], steps)
        return None

    def imports_of(self, name: str) -> list[Import]:
        rules = rules_for(self.path)
        return [imported for imported in self.imports if rules and rules.bound_name(imported) == name]

    def _of_callee(self, arguments: Node, steps: int) -> Origin | None:
        callee = roles.callee_of(arguments)
        if callee is None or not names.is_name(callee):
            return None
        is_called_itself = ")" not in callee.source[callee.end : arguments.start]
        return self.of_name(callee, steps) if is_called_itself else None

    def _of_keyword(self, name: Node, steps: int) -> Origin | None:
        holder = name.parent and name.parent.parent
        if holder is None:
            return None
        if holder.kind.startswith("jsx_") and (component := holder.child("name")):
            return _followed_by(self.of_expression(component, steps), KEYWORD, name.text)
        if holder.kind == "object" and holder.parent:
            outer_key = roles.key_of(holder.parent)
            if outer_key and is_keyword(outer_key):
                return _followed_by(self._of_keyword(outer_key, steps), name.text)
            holder = holder.parent
        if not roles.is_argument_list(holder):
            return None
        return _followed_by(self._of_callee(holder, steps), KEYWORD, name.text)

    def _of_setting(self, name: Node, steps: int) -> Origin | None:
        """The setting may be in a class within the class, as `class Config` is."""
        inner_names: list[str] = []
        class_node = uses.class_around(name)
        while class_node and class_node.parent:
            for base in bases_of(class_node):
                if origin := self.of_expression(base, steps):
                    package, *_ = self._inherited(origin, "")
                    return (package, SETTING, *inner_names, name.text)
            class_name = class_node.child("name")
            inner_names.insert(0, class_name.text if class_name else "")
            class_node = uses.class_around(class_node.parent)
        return None

    def _of_member(self, receiver: Node, name: Node, steps: int) -> Origin | None:
        if receiver.text in _SELF and (assigned := self._assignments_to_member(name)):
            return _only([self._of_definition(target, steps) for target in assigned])
        owner = self.of_expression(receiver, steps)
        if owner and owner[-1] == RESULT:
            owner = (*self._inherited(owner[:-1], name.text), RESULT)
        return _followed_by(owner, name.text)

    def _assignments_to_member(self, name: Node) -> list[Node]:
        """Return each `self.name` that the class assigns to."""
        targets = []
        for definition in names.definitions(self.tree, name.text):
            is_of_this_class = uses.class_around(definition) is uses.class_around(name)
            if is_of_this_class and receiver_of(definition) and definition.parent:
                targets.append(definition.parent)
        return targets

    def _of_self(self, node: Node) -> Origin | None:
        class_node = uses.class_around(node)
        class_name = class_node and class_node.child("name")
        if not class_name:
            return None
        return (*of_file(self.path), class_name.text, RESULT)

    def _of_variable(self, name: Node, steps: int) -> Origin | None:
        definitions = self._definitions_in_force(name)
        imported = [self._bound_by(each) for each in self.imports_of(name.text)]
        is_local = any(uses.function_around(definition) for definition in definitions)
        defined = [self._of_definition(definition, steps) for definition in definitions]
        if is_local:
            return _only(defined)
        if defined or imported:
            return _only([*defined, *imported])
        has_a_star_import = any(each.name == "*" for each in self.imports)
        return None if has_a_star_import else (GLOBAL, name.text)

    def _definitions_in_force(self, name: Node) -> list[Node]:
        """Return those of the innermost function that has any, or else those of the file."""
        definitions = [each for each in self.tree.occurrences(name.text) if _defines_a_variable(each)]
        definitions = [each for each in definitions if not _is_in_a_class_body(each)]
        function = uses.function_around(name)
        while function:
            if local := [each for each in definitions if uses.function_around(each) is function]:
                return local
            function = uses.function_around(function)
        return [each for each in definitions if not uses.function_around(each)]

    def _bound_by(self, imported: Import) -> Origin:
        origin = of_import(imported, self.path)
        binds_only_the_package = self.path.endswith(".py") and imported.name is None and imported.alias is None
        return origin[:1] if binds_only_the_package else origin

    def _of_definition(self, target: Node, steps: int) -> Origin | None:
        holder = target.parent
        if holder is None:
            return None
        if holder.child("body") and names.name_of(holder) is target:
            return (*of_file(self.path), target.text)
        if len(holder.children) == 1 and holder.parent:
            holder = holder.parent
        if annotation := holder.child("type"):
            return _followed_by(self.of_expression(annotation, steps + 1), RESULT)
        if holder.kind == "as_pattern":
            return self.of_expression(holder.children[0], steps + 1)
        value = holder.child("right", "value")
        if value and holder.kind.endswith(("assignment", "assignment_expression", "declarator", "declaration")):
            return self.of_expression(value, steps + 1)
        return None

    def _inherited(self, class_origin: Origin, member: str) -> Origin:
        if self._inheritance is None:
            return class_origin
        return self._inheritance(class_origin, member)


def _defines_a_variable(name: Node) -> bool:
    if name.parent and name.parent.kind == "as_pattern_target":
        return True
    is_required = re.search(r"\brequire\(", roles.own_text(roles.statement_of(name))) is not None
    return names.is_name(name) and uses.is_binding(name) and not receiver_of(name) and not is_required


def _is_in_a_class_body(definition: Node) -> bool:
    class_node = uses.class_around(definition)
    function = uses.function_around(definition)
    if class_node is None or definition.parent is class_node:
        return False
    return function is None or function.contains(class_node)


def _followed_by(origin: Origin | None, *parts: str) -> Origin | None:
    if origin is None:
        return None
    return (*origin, *parts)


def _only(origins: list[Origin | None]) -> Origin | None:
    """A name that may be either of two things is not known."""
    if len(set(origins)) == 1:
        return origins[0]
    return None
