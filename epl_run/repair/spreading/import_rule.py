"""An import that a fix replaced because it is gone, and the same replacement in another file."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from epl_run.model import Error
from epl_run.repair.importing import uses
from epl_run.repair.importing.rules import Import, ImportRules
from epl_run.repair.importing.table import rules_for
from epl_run.repair.rewriting.changes import changes_in
from epl_run.repair.spreading import breakage, fallbacks, origins
from epl_run.repair.spreading.origins import Origin, Origins
from epl_run.repair.spreading.rule import Grounds
from epl_run.repair.spreading.samples import Sample
from epl_run.repair.spreading.statement_changes import is_renaming, self_contained
from epl_run.repair.workspace import Declined, Workspace
from epl_run.syntax import names, roles, trees
from epl_run.syntax.nodes import Node
from epl_run.syntax.tokens import is_import


class ImportRule(NamedTuple):
    old: Import
    new: Import
    origin: Origin  # of the old one
    moves_the_module: bool  # whether the module's other names have gone the same way
    error: Error
    path: str

    @property
    def word(self) -> str:
        return self.origin[-2] if self.moves_the_module and self.old.name else self.origin[-1]

    @property
    def may_mend_a_slip(self) -> bool:
        if self.old.module == self.new.module:
            return breakage.may_be_a_slip(self.old.name or "", self.new.name or "", self.error)
        return breakage.may_be_a_slip(self.old.module, self.new.module, self.error)

    def at(self, error: Error, file: Origins, *, is_word_for_word: bool) -> "ImportRule | None":
        return self if error.file == file.path and _imports_in(file, self) else None

    def edited(self, files: list[Origins], grounds: Grounds, workspace: Workspace) -> Iterator[tuple[str, str]]:
        for file in files:
            rules = rules_for(file.path)
            if rules and grounds.cover(self.origin, file.path, workspace):
                with suppress(Declined):
                    yield file.path, _edited(file, self, rules, workspace)


def rules_in(sample: Sample, error: Error) -> Iterator[ImportRule]:
    for old, new in sample.replaced:
        has_lost_the_name = old.name not in (None, "default") and breakage.is_gone(old.name or "", error)
        has_lost_the_module = breakage.is_gone(old.module.lstrip("./"), error) and old.module != new.module
        if (has_lost_the_name or has_lost_the_module) and _is_used_as_before(old, new, sample):
            moves_the_module = not has_lost_the_name and old.name == new.name
            yield ImportRule(old, new, origins.of_import(old, sample.path), moves_the_module, error, sample.path)


def _is_used_as_before(old: Import, new: Import, sample: Sample) -> bool:
    """If the uses had to change in more than the name, the new import alone would break them."""
    rules = rules_for(sample.path)
    old_name = rules and rules.bound_name(old)
    if rules is None or (old_name != rules.bound_name(new) and None in (old.name, new.name)):
        return False
    if old_name == rules.bound_name(new):
        return True
    for excerpt in sample.excerpts:
        plain_renamings = [change.subject for change in self_contained(excerpt) if is_renaming(change)]
        for change in changes_in(excerpt):
            statement = roles.statement_of(change.subject)
            uses_it = any(leaf.text == old_name for leaf in roles.own_leaves(statement))
            is_code = statement.parent is not None and not is_import(statement.text)
            if uses_it and is_code and change.subject not in plain_renamings:
                return False
    return True


def _edited(file: Origins, rule: ImportRule, rules: ImportRules, workspace: Workspace) -> str:
    """Return the file's text without any use of what is gone. It is the same text if there was none."""
    text = _with_members_replaced(file, rule, rules, workspace)
    for broken in _imports_in(file, rule):
        new = _successor(broken, rule, file.path)
        if _may_replace(broken, new, rule, file.path, rules, workspace):
            text = _with_import_replaced(text, file.path, broken, new, rules, workspace)
    return text


def _imports_in(file: Origins, rule: ImportRule) -> list[Import]:
    found = []
    for imported in dict.fromkeys(file.imports):
        origin = origins.of_import(imported, file.path)
        is_beside_it = rule.moves_the_module and None not in (imported.name, rule.old.name)
        is_gone = origin == rule.origin or (is_beside_it and origin[:-1] == rule.origin[:-1])
        has_the_same_form = (imported.name is None) == (rule.old.name is None)
        if is_gone and has_the_same_form and not _is_guarded(imported, file):
            found.append(imported)
    return found


def _is_guarded(imported: Import, file: Origins) -> bool:
    word = imported.alias or imported.name or imported.module.rpartition(".")[2]
    return any(names.is_imported(leaf) and fallbacks.is_guarded(leaf) for leaf in file.tree.occurrences(word))


def _successor(broken: Import, rule: ImportRule, path: str) -> Import:
    module = rule.new.module
    if rule.old.module == rule.new.module:
        module = broken.module  # as this file spells it
    elif origins.of_import(rule.new, path) != origins.of_import(rule.new, rule.path):
        raise Declined(f"{rule.new.module} is another module in {path}")
    name = rule.new.name if broken.name == rule.old.name else broken.name
    style = rule.new.style if rule.old.style != rule.new.style else broken.style
    return broken._replace(module=module, name=name, style=style)


def _may_replace(
    broken: Import, new: Import, rule: ImportRule, path: str, rules: ImportRules, workspace: Workspace
) -> bool:
    still_works = rules.exists(broken, path, workspace) and not breakage.is_only_deprecated(rule.error)
    exists = rules.exists(new, path, workspace)
    is_the_learned_name = broken.name == rule.old.name
    return not still_works and (bool(exists) or (exists is None and is_the_learned_name))


def _with_import_replaced(
    text: str, path: str, broken: Import, new: Import, rules: ImportRules, workspace: Workspace
) -> str:
    old_name, new_name = rules.bound_name(broken), rules.bound_name(new)
    if old_name and new_name and old_name != new_name:
        tree = trees.parse(text, path)
        _check_name_is_free(new_name, tree)
        found = uses.free_uses(tree, old_name)
        is_also_text = f'"{old_name}"' in text or f"'{old_name}'" in text  # as in __all__, or a type in quotes
        if is_also_text or any(use.kind.startswith("shorthand") for use in found):
            raise Declined(f"{path} would still use {old_name}")
        text = _with_texts(text, found, new_name)
    return rules.with_replaced(text, path, broken, new, workspace)


def _with_members_replaced(file: Origins, rule: ImportRule, rules: ImportRules, workspace: Workspace) -> str:
    """Replace each `module.name`, in a file that imports the whole module."""
    text = file.tree.text
    new_name = rule.new.name
    if rule.old.name is None or new_name in (None, "default"):
        return text
    members = [leaf for leaf in file.tree.occurrences(rule.old.name) if origins.receiver_of(leaf)]
    members = [leaf for leaf in members if file.of_name(leaf) == rule.origin and not fallbacks.is_guarded(leaf)]
    if not members or not _may_replace(rule.old, rule.new, rule, file.path, rules, workspace):
        return text
    if rule.old.module == rule.new.module:
        return _with_texts(text, members, new_name or "")
    new = _successor(rule.old, rule, file.path)._replace(alias=None)
    _check_name_is_free(new_name or "", file.tree, apart_from=members)
    text = _with_texts(text, [leaf.parent for leaf in members if leaf.parent], new_name or "")
    return rules.with_added(text, file.path, new, workspace)


def _check_name_is_free(name: str, tree: trees.Tree, apart_from: Sequence[Node] = ()) -> None:
    if any(names.is_variable(leaf) and leaf not in apart_from for leaf in tree.occurrences(name)):
        raise Declined(f"the file has another `{name}`")


def _with_texts(text: str, nodes: list[Node], new_text: str) -> str:
    for node in reversed(nodes):
        text = text[: node.start] + new_text + text[node.end :]
    return text
