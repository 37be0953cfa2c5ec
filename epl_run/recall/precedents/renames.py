"""Make a file follow a definition that has another name now, or is in another file."""

import os
import re

from epl_run.model import Error
from epl_run.recall.precedents import defining, moves
from epl_run.recall.precedents.defining import Defined
from epl_run.repair.importing import uses
from epl_run.repair.importing.rules import Import, ImportRules
from epl_run.repair.importing.table import rules_for
from epl_run.repair.importing.target import is_same_thing
from epl_run.repair.workspace import Declined, Workspace
from epl_run.syntax import languages, names, roles, trees
from epl_run.syntax.nodes import Node

# In these, a file has only the names that it defines or imports one by one.
_IMPORT_EACH_NAME = ("python", "javascript")
# "load_all" and "loadAll", which no built-in type is likely to have as well.
_OF_SEVERAL_WORDS = r"[a-z\d](?:_[a-z]|[A-Z])"


def plan(workspace: Workspace, error: Error, old: Defined, new: Defined) -> None:
    path = error.file or ""
    at_fault = _at_fault(workspace, error, old.name)
    is_taken_from_something = names.is_member(at_fault) and not names.is_imported(at_fault)
    if old.holder and not is_taken_from_something and imports_each_name(path):
        raise Declined(f"{old.name} was a member of {old.holder}, and here it stands alone")
    if any(each.holder == old.holder for each in defining.in_text(workspace.text(old.path), old.path, old.name)):
        raise Declined(f"{old.path} has {old.name} again")

    if old.holder:
        text = _renamed(workspace.text(path), _uses_of_member(workspace, path, at_fault, old), new.name)
    elif imports_each_name(path):
        text = _with_imports_following(workspace, path, at_fault, old, new)
    else:
        text = _with_every_use_renamed(workspace, path, at_fault, old, new)
    workspace.rewrite(path, text)


def plan_import(workspace: Workspace, path: str, old: Defined, new: Defined) -> None:
    """Do the same for a name that no error has told of yet, and that the file imports."""
    imported = next(workspace.tree(path).occurrences(old.name), None)
    if imported and not old.holder:
        workspace.rewrite(path, _with_imports_following(workspace, path, imported, old, new))


def names_imported_in_vain(workspace: Workspace, path: str) -> list[str]:
    rules = rules_for(path)
    assert rules is not None
    imports = rules.read(workspace.text(path), path)
    return [each.name for each in imports if each.name and rules.exists(each, path, workspace) is False]


def imports_each_name(path: str) -> bool:
    return languages.family(languages.of_file(path)) in _IMPORT_EACH_NAME


def _at_fault(workspace: Workspace, error: Error, name: str) -> Node:
    """Return the use on the error's line. Some tools give the first line of a statement that has several."""
    tree = workspace.tree(error.file or "")
    line = error.line or 0
    leaves = [leaf for leaf in tree.occurrences(name) if names.is_name(leaf)]
    there = [leaf for leaf in leaves if roles.statement_of(leaf).line <= line <= leaf.line]
    offset = tree.offset_of(line, error.column or 1)
    if there:
        return min(there, key=lambda leaf: (uses.is_binding(leaf), leaf.end <= offset, leaf.start))
    raise Declined(f"the error's line does not have {name}")


def _uses_of_member(workspace: Workspace, path: str, at_fault: Node, old: Defined) -> list[Node]:
    """Other objects may have a member of that name, so only a name that nothing else has is renamed everywhere."""
    others = [leaf for leaf in workspace.tree(path).occurrences(old.name) if names.is_name(leaf)]
    has_a_namesake = any(defining.in_project(workspace, old.name, path))
    if re.search(_OF_SEVERAL_WORDS, old.name) and not has_a_namesake:
        return [leaf for leaf in others if _role(leaf) == _role(at_fault)]
    return [
        leaf
        for leaf in others
        if _role(leaf) == _role(at_fault) and names.owner_text(leaf) == names.owner_text(at_fault)
    ]


def _role(leaf: Node) -> tuple[bool, bool]:
    follows_its_owner = leaf.source.endswith((".", "->", "::"), 0, leaf.start)
    return names.is_member(leaf), follows_its_owner


def _with_every_use_renamed(workspace: Workspace, path: str, at_fault: Node, old: Defined, new: Defined) -> str:
    if os.path.dirname(old.path) != os.path.dirname(new.path) or old.name == new.name:
        raise Declined(f"{old.name} is in {new.path} now, which takes another import")
    leaves = [leaf for leaf in workspace.tree(path).occurrences(old.name) if names.is_name(leaf)]
    if any(map(uses.is_binding, leaves)):
        raise Declined(f"{path} has a {old.name} of its own")
    alike = [
        leaf
        for leaf in leaves
        if names.owner_text(leaf) in (None, names.owner_text(at_fault)) or names.is_imported(leaf)
    ]
    return _renamed(workspace.text(path), alike, new.name)


def _with_imports_following(workspace: Workspace, path: str, at_fault: Node, old: Defined, new: Defined) -> str:
    rules = rules_for(path)
    assert rules is not None
    text = workspace.text(path)
    imports = list(dict.fromkeys(rules.read(text, path)))
    broken = [each for each in imports if each.name == old.name and rules.exists(each, path, workspace) is False]
    if not broken and names.is_member(at_fault) and not names.is_imported(at_fault):
        return _with_module_member_renamed(workspace, path, at_fault, new, rules)
    if not broken:
        return _with_unimported_name_following(workspace, path, imports, old, new, rules)

    if any(each.alias is None for each in broken):
        text = _with_free_uses_renamed(text, path, old.name, new.name)
    for each in broken:
        successor = _successor(workspace, path, each, new, rules)
        others = [other for other in imports if other != each]
        replacement = None if _is_imported_already(successor, others, path, rules) else successor
        text = rules.with_replaced(text, path, each, replacement, workspace)
    return text


def _is_imported_already(wanted: Import, imports: list[Import], path: str, rules: ImportRules) -> bool:
    """Raise Declined if its name stands for something else."""
    namesakes = [other for other in imports if rules.bound_name(other) == rules.bound_name(wanted)]
    if not all(is_same_thing(other, wanted) for other in namesakes):
        raise Declined(f"{path} imports another {wanted.name}")
    return bool(namesakes)


def _with_unimported_name_following(
    workspace: Workspace, path: str, imports: list[Import], old: Defined, new: Defined, rules: ImportRules
) -> str:
    """No import has the old name, so the file has the new one already, or is where the old one was defined."""
    text = _with_free_uses_renamed(workspace.text(path), path, old.name, new.name)
    has_the_name = any(rules.bound_name(each) in (new.name, None) for each in imports) or new.path == path
    if has_the_name and old.name != new.name:
        return text
    if old.path != path:  # the name was never in this file's reach, whatever has become of it
        raise Declined(f"{path} imports neither {old.name} nor {new.name}")
    wanted = Import(moves.module_of(workspace, new.path, path), new.name, style=moves.style_of_imports(workspace, path))
    return rules.with_added(text, path, _if_it_exists(workspace, path, [wanted], rules), workspace)


def _with_free_uses_renamed(text: str, path: str, old_name: str, new_name: str) -> str:
    if old_name == new_name:
        return text
    tree = trees.parse(text, path)
    places = uses.free_uses(tree, old_name)
    for binding in filter(uses.is_binding, tree.occurrences(new_name)):
        function = uses.function_around(binding)
        if function and any(map(function.contains, places)):
            raise Declined(f"{path} uses {new_name} for something else")
    return _renamed(text, places, new_name)


def _with_module_member_renamed(
    workspace: Workspace, path: str, at_fault: Node, new: Defined, rules: ImportRules
) -> str:
    """Make `cart.total` `cart.sum`, if that module has the new name."""
    owner = (names.owner_text(at_fault) or "").rstrip("?.")
    modules = [moves.module_bound_to(owner, each, path, rules) for each in rules.read(workspace.text(path), path)]
    _if_it_exists(workspace, path, [Import(module, new.name) for module in modules if module], rules)
    alike = [
        leaf
        for leaf in workspace.tree(path).occurrences(at_fault.text)
        if names.owner_text(leaf) == names.owner_text(at_fault)
    ]
    return _renamed(workspace.text(path), alike, new.name)


def _successor(workspace: Workspace, path: str, broken: Import, new: Defined, rules: ImportRules) -> Import:
    renamed = broken._replace(name=new.name, alias=None if broken.alias == new.name else broken.alias)
    is_relative = broken.module.startswith(".")
    moved = renamed._replace(module=moves.module_of(workspace, new.path, path, is_relative=is_relative))
    return _if_it_exists(workspace, path, [renamed, moved], rules)


def _if_it_exists(workspace: Workspace, path: str, imports: list[Import], rules: ImportRules) -> Import:
    for imported in imports:
        if imported.module and rules.exists(imported, path, workspace):
            return imported
    raise Declined(f"{path} cannot import the new name")


def _renamed(text: str, leaves: list[Node], new_name: str) -> str:
    for leaf in sorted(leaves, key=lambda leaf: -leaf.start):
        is_also_a_key = leaf.kind == "shorthand_property_identifier"
        written = f"{leaf.text}: {new_name}" if is_also_a_key else new_name
        text = text[: leaf.start] + written + text[leaf.end :]
    return text
