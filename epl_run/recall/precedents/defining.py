"""The definitions of a name that code elsewhere can use."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from epl_run.project import Project
from epl_run.repair.workspace import Workspace
from epl_run.syntax import languages, names, roles, trees
from epl_run.syntax.nodes import Node
from epl_run.syntax.tokens import identifiers, is_import, tokens
from epl_run.syntax.words import has_word

MAX_FILES_PARSED = 60
MAX_GENERATIONS = 4


class Defined(NamedTuple):
    path: str
    node: Node  # its name

    @property
    def name(self) -> str:
        return self.node.text

    @property
    def statement(self) -> Node:
        return roles.statement_of(self.node)

    @property
    def holder(self) -> str:
        """The type that it is a member of, or "" if it stands at the top of its file."""
        for outer in self.statement.ancestors():
            is_a_type = re.search(r"class|struct|interface|impl|trait|enum|type_(?:spec|alias)", outer.kind)
            if is_a_type and (name := outer.child("name") or outer.child("type")):
                return name.text.partition("<")[0]
        receiver = self.statement.child("receiver")
        return re.findall(r"\w+", receiver.text.partition("[")[0])[-1] if receiver else ""

    @property
    def parameters(self) -> list[str] | None:
        """The tokens of its list of parameters, or for a class of its constructor's."""
        lists = (node for node in self.statement.walk() if node.field == "parameters")
        for found in lists:
            name = names.name_of(found.parent) if found.parent else None
            is_of_a_method = "class" in self.statement.kind and name and name.text not in self._constructors
            if not is_of_a_method:
                return tokens(found.text)
        return None

    @property
    def _constructors(self) -> tuple[str, ...]:
        return "__init__", "constructor", "initialize", self.node.text


def in_text(text: str, path: str, name: str) -> list[Defined]:
    if not has_word(text, name) or not languages.of_file(path):
        return []
    found = names.definitions(trees.parse(text.replace("\r\n", "\n"), path), name)
    return [Defined(path, node) for node in found if _serves_others(node)]


def _serves_others(node: Node) -> bool:
    statement = roles.statement_of(node)
    is_only_passed_on = names.is_imported(node) or is_import(statement.text) or _is_a_listed_export(node)
    if is_only_passed_on or names.is_parameter(node):
        return False
    function = roles.function_around(node)
    if function is not None and names.name_of(function) is node:
        function = roles.function_around(function)
    return function is None or names.owner_text(node) in ("self.", "this.")


def in_project(workspace: Workspace, name: str, user: str) -> Iterator[Defined]:
    """Yield those in the language of the file `user`."""
    paths = [path for path in workspace.paths if shares_a_language(path, user)]
    for path in workspace.paths_holding(name, paths)[:MAX_FILES_PARSED]:
        yield from in_text(workspace.text(path), path, name)


def today(project: Project, defined: Defined) -> Defined | None:
    """Return the definition as the project has it now: in the same file, or else in the only one that has it."""
    found = [
        each for each in in_project(Workspace(project), defined.name, defined.path) if each.holder == defined.holder
    ]
    if len({each.path for each in found}) > 1:
        found = [each for each in found if each.path == defined.path]
    return next(iter(found), None)


def shares_a_language(path: str, other: str) -> bool:
    return languages.family(languages.of_file(path)) == languages.family(languages.of_file(other))


def with_ancestors(workspace: Workspace, type_name: str, user: str) -> set[str]:
    """Return a type of the project with the names on its first line, and on theirs, which include what it extends."""
    found = {type_name}
    latest = {type_name}
    for _ in range(MAX_GENERATIONS):
        statements = [defined.statement for name in latest for defined in in_project(workspace, name, user)]
        latest = {
            word for each in statements for word in identifiers(each.text.partition("\n")[0]) if word[0].isupper()
        }
        latest -= found
        found |= latest
    return found


def module_names(path: str) -> set[str]:
    """Return the names by which a file, or a package that may pass its names on, is imported."""
    return set(os.path.splitext(path)[0].split("/"))


def _is_a_listed_export(node: Node) -> bool:
    return node.parent is not None and node.parent.kind == "export_specifier"
