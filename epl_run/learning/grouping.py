"""Sort edits into the separate pieces of work that they belong to."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import pairwise

from epl_run.changes.edits import Edit, in_file_order
from epl_run.learning.edit_code import added_code, new_code, old_code, removed_code
from epl_run.learning.edit_traits import (
    changed_code,
    changed_names,
    changes_only_imports,
    enclosing_header,
    module_names,
    outermost_definitions,
)
from epl_run.learning.wording import on_one_line
from epl_run.syntax import outline
from epl_run.syntax.tokens import identifiers

# Edits of one function are one piece of work if it is this short, or if they are this close.
MAX_SHORT_FUNCTION = 60
MAX_LINES_APART = 12
_CALLED_NAME = r"(\w+)\("


def groups_of(edits: list[Edit]) -> list[list[Edit]]:
    """Return the groups, and the edits in each, in the order in which they were given."""
    group_of = {edit: {edit} for edit in edits}
    for tied in _ties(edits):
        merged = set().union(*(group_of[edit] for edit in tied))
        group_of |= dict.fromkeys(merged, merged)
    groups: dict[int, list[Edit]] = defaultdict(list)
    for edit in edits:
        groups[id(group_of[edit])].append(edit)
    return list(groups.values())


def _ties(edits: list[Edit]) -> Iterator[list[Edit]]:
    """Yield sets of edits that belong together."""
    yield from _sharing_a_name(edits)
    yield from _with_what_they_need(edits)
    for trait in (_short_function_of, _change_of_names, _change_of_text):
        by_trait: dict[Hashable, list[Edit]] = defaultdict(list)
        for edit in edits:
            by_trait[trait(edit) or edit].append(edit)
        yield from by_trait.values()
    for one, other in pairwise(in_file_order(edits)):
        if _are_close(one, other):
            yield [one, other]


def _sharing_a_name(edits: list[Edit]) -> Iterable[list[Edit]]:
    """A name ties edits if one of them declares it, or if it is new to the changed files or gone from them."""
    changes = {edit.change for edit in edits}
    old_names = identifiers("".join("".join(old_code(change).lines) for change in changes))
    new_names = identifiers("".join("".join(new_code(change).lines) for change in changes))
    declared = {edit: _declared_by(edit) for edit in edits}
    telling = (old_names ^ new_names).union(*declared.values())

    by_name: dict[str, list[Edit]] = defaultdict(list)
    for edit in edits:
        if changes_only_imports(edit):
            continue
        for name in declared[edit] | (_names_used_anew(edit) & telling):
            by_name[name].append(edit)
    return by_name.values()


def _with_what_they_need(edits: list[Edit]) -> Iterator[list[Edit]]:
    """Yield each edit with its file's changed imports of the names in it, and the edits of what it starts to call."""
    function_of = {edit: _function_around(edit) for edit in edits}
    imported_by = {edit: _names_used_anew(edit) for edit in edits if changes_only_imports(edit)}
    for edit in edits:
        used = _names_used_anew(edit)
        imports = [other for other, names in imported_by.items() if other.path == edit.path and names & used]
        called_anew = changed_names(edit).added & _called_by(edit)
        yield [edit, *imports, *(other for other in edits if function_of[other] & called_anew)]


def _declared_by(edit: Edit) -> set[str]:
    """Return the names that other code may need the edit for: of a file, a variable, or a definition's first line."""
    if edit.of_file:
        return module_names(edit) | outermost_definitions(changed_code(edit))
    if changes_only_imports(edit):
        return set()
    headers = [line for line in changed_code(edit) if outline.opens_a_function(line) or not outline.indent_of(line)]
    return outline.defined_in(headers) | _only_defined_here(edit)


def _only_defined_here(edit: Edit) -> set[str]:
    """Return the variables that the edit sets, if nothing else in its file does."""
    lines = new_code(edit.change).lines
    others = lines[: edit.new_start] + lines[edit.new_stop :]
    names = outline.defined_in(added_code(edit))
    return {name for name in names if name not in outline.defined_in([line for line in others if name in line])}


def _names_used_anew(edit: Edit) -> set[str]:
    changed = changed_names(edit)
    return (changed.added | changed.removed | _called_by(edit)) - outline.KEYWORDS


def _called_by(edit: Edit) -> set[str]:
    return set(re.findall(_CALLED_NAME, "".join(added_code(edit))))


def _function_around(edit: Edit) -> set[str]:
    header = enclosing_header(edit)
    if header is None:
        return set()
    return outline.defined_in([old_code(edit.change).lines[header]])


def _short_function_of(edit: Edit) -> tuple[str, int] | None:
    header = enclosing_header(edit)
    lines = old_code(edit.change).lines
    if header is None or not outline.opens_a_function(lines[header]):
        return None
    if outline.block_end(lines, header) - header > MAX_SHORT_FUNCTION:
        return None
    return edit.path, header


def _change_of_names(edit: Edit) -> tuple[frozenset[str], frozenset[str]] | None:
    """The same change is often made in several places."""
    changed = changed_names(edit)
    if not changed.added and not changed.removed:
        return None
    return frozenset(changed.removed), frozenset(changed.added)


def _change_of_text(edit: Edit) -> tuple[str, str] | None:
    if not removed_code(edit):
        return None
    return on_one_line(removed_code(edit)), on_one_line(added_code(edit))


def _are_close(one: Edit, other: Edit) -> bool:
    if one.change is not other.change or other.start - one.stop > MAX_LINES_APART:
        return False
    is_beside = other.start == one.stop and bool(removed_code(other) or other.added[:1] != ["\n"])
    return one.of_file or is_beside or enclosing_header(one) == enclosing_header(other)
