"""Calls: the one that an error is about, and those that a commit changed."""

from collections.abc import Iterator

from epl_run.changes.file_change import FileChange
from epl_run.model import Error
from epl_run.project import Project
from epl_run.recall.precedents import defining
from epl_run.recall.precedents.wanted import Wanted
from epl_run.repair.workspace import Declined, Workspace
from epl_run.syntax import roles
from epl_run.syntax.nodes import Node
from epl_run.syntax.tokens import tokens
from epl_run.syntax.trees import Tree, parse

MAX_DEFINING_FILES = 5


def files_that_define_callee(project: Project, error: Error, wanted: Wanted) -> list[str]:
    workspace = Workspace(project)
    name = callee(workspace, error, wanted)
    if not name:
        return []
    paths = {defined.path for defined in defining.in_project(workspace, name, error.file or "")}
    return sorted(paths) if len(paths) <= MAX_DEFINING_FILES else []


def callee(workspace: Workspace, error: Error, wanted: Wanted) -> str:
    """Where the message has no name, the column tells the call: it is at the function, or at a spare argument."""
    if wanted.name or not error.file or not error.line:
        return wanted.name
    try:
        tree = workspace.tree(error.file)
    except Declined:
        return ""
    node = tree.root.at(tree.offset_of(error.line, error.column or 1))
    for outer in node.ancestors():
        arguments = roles.arguments_of(outer)
        if arguments and (name := roles.callee_of(arguments)):
            return name.text
    return ""


def calls_of(name: str, tree: Tree) -> Iterator[Node]:
    """Yield the list of arguments of each."""
    for leaf in tree.occurrences(name):
        call = leaf.closest(lambda node: roles.arguments_of(node) is not None)
        arguments = roles.arguments_of(call) if call else None
        if arguments and roles.callee_of(arguments) is leaf:
            yield arguments


def changed_calls(change: FileChange, name: str, new_name: str) -> list[tuple[Node, Node]]:
    """Return the arguments before and after, of each call whose arguments the change altered."""
    if name.encode() not in change.old_data:
        return []
    old = list(calls_of(name, _tree_of(change.old_data, change.old_path)))
    new = list(calls_of(new_name, _tree_of(change.new_data, change.path)))
    if len(old) != len(new):  # calls were added or dropped, so they cannot be paired
        return []
    return [(before, after) for before, after in zip(old, new, strict=True) if _words(before) != _words(after)]


def _tree_of(data: bytes, path: str) -> Tree:
    return parse(data.decode(errors="replace").replace("\r\n", "\n"), path)


def _words(arguments: Node) -> list[list[str]]:
    return [tokens(argument.text.replace("'", '"')) for argument in arguments.named_children]
