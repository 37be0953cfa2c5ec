"""Cut an excerpt's changes into those that can be made alone, without the rest of the fix."""

from collections.abc import Iterator

from epl_run.repair.rewriting.changes import Change, changes_in, wording
from epl_run.repair.rewriting.excerpts import Excerpt
from epl_run.repair.spreading import origins
from epl_run.syntax import names, roles
from epl_run.syntax.nodes import Node
from epl_run.syntax.tokens import is_import

# A statement that was added or removed this near to an edited one is taken for a part of the same edit.
NEARBY_LINES = 3


def self_contained(excerpt: Excerpt) -> Iterator[Change]:
    if excerpt.old.language is None:
        return
    changes = [change for change in changes_in(excerpt) if not _is_about_imports(change)]
    of_whole_statements = [change for change in changes if _is_of_whole_statements(change)]
    by_statement: dict[Node, list[Change]] = {}
    for change in changes:
        if change not in of_whole_statements:
            by_statement.setdefault(roles.statement_of(change.subject), []).append(change)

    for statement, own in by_statement.items():
        has_company = any(_is_near(change, statement) for change in of_whole_statements)
        calls_the_same = all(change.parent.closest(roles.is_argument_list) for change in own)
        if not has_company and (calls_the_same or not _has_edited_users(statement, by_statement)):
            yield from _independent(statement, own)


def is_renaming(change: Change) -> bool:
    nodes = [*change.removed, *change.added]
    return len(change.removed) == len(change.added) == 1 and all(map(names.is_name, nodes))


def lifted(change: Change, to_hold: Node) -> Change | None:
    """Return the change as the replacement of a node that holds `to_hold` as well."""
    if len(change.removed) != 1 or len(change.added) != 1:
        return None
    old, new = change.removed[0], change.added[0]
    while not old.contains(to_hold):
        if old.parent is None or new.parent is None:
            return None
        old, new = old.parent, new.parent
    return _replacement(change.excerpt, old, new)


def _is_about_imports(change: Change) -> bool:
    statements = map(roles.statement_of, change.removed + change.added)
    return all(is_import(statement.text) for statement in statements)


def _is_of_whole_statements(change: Change) -> bool:
    is_one_for_one = len(change.removed) == len(change.added) == 1
    return not is_one_for_one and any(map(roles.is_statement, change.removed + change.added))


def _is_near(change: Change, statement: Node) -> bool:
    beside = next(iter(change.removed), None) or change.following or change.previous
    if beside is None or beside.parent is not statement.parent:
        return False
    is_a_new_definition = not change.removed and all(roles.body_of(node) for node in change.added)
    if is_a_new_definition and not roles.function_around(statement):
        return False
    return statement.line - NEARBY_LINES <= beside.line <= statement.last_line + NEARBY_LINES


def _has_edited_users(statement: Node, edited: dict[Node, list[Change]]) -> bool:
    """If the code that uses a result had to change too, the new call returns something else."""
    defined = {leaf.text for leaf in roles.own_leaves(statement) if leaf.field in ("left", "name") and _is_set(leaf)}
    function = roles.function_around(statement)
    for other in edited:
        is_in_its_scope = function is None or function.contains(other)
        if is_in_its_scope and other.start > statement.start:
            used = {leaf.text for leaf in roles.own_leaves(other) if names.is_variable(leaf) and not _is_set(leaf)}
            if used & defined:
                return True
    return False


def _is_set(leaf: Node) -> bool:
    return names.is_name(leaf) and names.is_definition(leaf)


def _independent(statement: Node, changes: list[Change]) -> list[Change]:
    """Keywords that were renamed and arguments that were dropped each stand alone. Other changes go together."""
    if all(_renames_a_keyword(change) or _drops_an_item(change) for change in changes):
        return changes
    if all(map(is_renaming, changes)) and len({(each.subject.text, each.added[0].text) for each in changes}) == 1:
        return changes
    first = changes[0]
    if len(changes) == 1 and not first.removed and roles.is_list(first.parent):
        return changes
    added = [node for change in changes for node in change.added]
    if not added:
        return []
    old, new = _innermost_difference(statement, roles.statement_of(added[0]))
    return [_replacement(first.excerpt, old, new)]


def _renames_a_keyword(change: Change) -> bool:
    return is_renaming(change) and origins.is_keyword(change.subject)


def _drops_an_item(change: Change) -> bool:
    return len(change.removed) == 1 and not change.added and roles.is_list(change.parent)


def _innermost_difference(old: Node, new: Node) -> tuple[Node, Node]:
    while old.kind == new.kind and old.children and len(old.children) == len(new.children):
        differing = [pair for pair in zip(old.children, new.children, strict=True) if not _read_alike(*pair)]
        if len(differing) != 1:
            break
        old, new = differing[0]
    return old, new


def _read_alike(old: Node, new: Node) -> bool:
    return wording(old) == wording(new)


def _replacement(excerpt: Excerpt, old: Node, new: Node) -> Change:
    return Change(excerpt, old.parent or old, None, [old], None, [new])
