"""The other edits that a fix's edits need: a definition, an import, or the same change elsewhere."""

import re
from itertools import chain

from epl_run.changes import kinds
from epl_run.changes.edits import Edit, are_adjacent
from epl_run.learning.edit_code import (
    added_code,
    changes_only_comments,
    is_cosmetic,
    moves_a_comments_end,
    removed_code,
)
from epl_run.learning.edit_traits import (
    ChangedNames,
    brackets_opened,
    changed_code,
    changed_names,
    changes_only_imports,
    definitions_touched,
    enclosing_header,
    module_names,
    outermost_definitions,
    stands_apart,
)
from epl_run.learning.side_work import imports_only_types, renames_a_local
from epl_run.syntax import languages, outline

MAX_EDITS_FOLLOWED = 500
# A linked edit may have a link of its own.
LINK_DEPTH = 2
# "total" in "total(prices)".
_CALLED_NAME = r"(?P<name>\w+)\("
# "count" in "self.count = 0".
_SET_ATTRIBUTE = r"\b(?:self|this)\.(?P<name>\w+)(?:: [^=\n]+)? =(?!=)"


def with_linked_edits(kept: list[Edit], candidates: list[Edit]) -> list[Edit]:
    for _ in range(LINK_DEPTH):
        already = set(kept)
        others = [edit for edit in candidates if edit not in already]
        if not others:
            break
        links = Links(kept)
        kept = kept + [edit for edit in others if links.lead_to(edit)]
    return kept


def with_what_they_rest_on(kept: list[Edit], edits: list[Edit]) -> list[Edit]:
    """Add the edits that change no behaviour, but without which the kept ones would not read or run as they do."""
    paths = {edit.path for edit in kept}
    beside = [edit for edit in edits if edit.path in paths and not changes_only_comments(edit)]
    kept = with_linked_edits(kept, list(filter(is_cosmetic, beside)))
    used = outline.names_in(list(chain.from_iterable(map(changed_code, kept[:MAX_EDITS_FOLLOWED]))))
    already = set(kept)
    return kept + [edit for edit in beside if edit not in already and _gives_a_name(edit, used, kept)]


def _gives_a_name(edit: Edit, names: set[str], kept: list[Edit]) -> bool:
    if imports_only_types(edit):
        return bool(changed_names(edit).added & names)
    return _renames_any(edit, names, kept)


def _renames_any(edit: Edit, names: set[str], kept: list[Edit]) -> bool:
    changed = changed_names(edit)
    if names.isdisjoint(changed.added | changed.removed) or not renames_a_local(edit):
        return False
    return any(other.path == edit.path and enclosing_header(other) == enclosing_header(edit) for other in kept)


def called_by(code: list[str]) -> set[str]:
    return set(re.findall(_CALLED_NAME, "".join(code)))


class Links:
    """The files and names by which the edits kept so far lead to other edits."""

    def __init__(self, kept: list[Edit]) -> None:
        self._files = {edit.path for edit in kept}
        self._changed_definitions: set[str] = set()
        for edit in kept:
            if edit.added:
                self._changed_definitions |= outline.defined_in(removed_code(edit)[:1])

        self._followed = kept[:MAX_EDITS_FOLLOWED]
        self._removed_names: set[str] = set()
        self._needed_names: set[str] = set()
        for edit in self._followed:
            changed = changed_names(edit)
            self._removed_names |= changed.removed
            self._needed_names.update(changed.removed, changed.added, called_by(added_code(edit)))
        # A name that has only moved to another import statement has not been replaced.
        for edit in filter(changes_only_imports, self._followed):
            self._removed_names -= changed_names(edit).added

    def lead_to(self, edit: Edit) -> bool:
        if edit.path in self._files and (edit.of_file or self._goes_with_a_neighbour(edit)):
            return True
        if is_cosmetic(edit) or kinds.is_prose(edit.path):
            return False
        changed = changed_names(edit)
        return (
            self._provides_needed_name(edit, changed)
            or self._replaces_same_name(edit, changed)
            or self._updates_a_caller(edit)
        )

    def _goes_with_a_neighbour(self, edit: Edit) -> bool:
        """New indentation may put a line in a new block; other layout, and a new function, stand by themselves."""
        if not any(are_adjacent(edit, other) for other in self._followed):
            return False
        if is_cosmetic(edit) and edit.removed and edit.added:
            return outline.indent_of(edit.removed[0]) != outline.indent_of(edit.added[0])
        return not stands_apart(edit)

    def _provides_needed_name(self, edit: Edit, changed: ChangedNames) -> bool:
        provided = definitions_touched(edit)
        provided |= changed.added & set(re.findall(_SET_ATTRIBUTE, "".join(added_code(edit))))
        if edit.of_file:
            provided |= module_names(edit)
        if edit.path in self._files and changes_only_imports(edit):
            provided |= changed.removed | changed.added
        return bool(provided & self._needed_names)

    def _replaces_same_name(self, edit: Edit, changed: ChangedNames) -> bool:
        return bool(edit.added and changed.removed & self._removed_names)

    def _updates_a_caller(self, edit: Edit) -> bool:
        return bool(self._changed_definitions & outline.names_in(removed_code(edit)))


def with_matching_brackets(kept: list[Edit], all_edits: list[Edit]) -> list[Edit]:
    """Add the edit that closes a bracket or a comment which the kept ones open, or the fix would not parse."""
    balanced = kept + _other_ends_of_comments(kept, all_edits)
    code_files = {edit.path for edit in kept if languages.of_file(edit.path)}
    for path in code_files:
        if partner := _edit_that_balances(path, kept, all_edits):
            balanced.append(partner)
    return balanced


def with_new_definitions(kept: list[Edit], all_edits: list[Edit]) -> list[Edit]:
    """Add the edits that define anew what the kept ones take out of a file, even if another error has claimed them."""
    gone = {(edit.path, name) for edit in kept for name in outermost_definitions(removed_code(edit))}
    gone -= {(edit.path, name) for edit in kept for name in outermost_definitions(added_code(edit))}
    if not gone:
        return kept
    others = [edit for edit in all_edits[:MAX_EDITS_FOLLOWED] if not _is_among(edit, kept)]
    return kept + [edit for edit in others if _defines_any(edit, gone)]


def _defines_any(edit: Edit, wanted: set[tuple[str, str]]) -> bool:
    return any((edit.path, name) in wanted for name in outermost_definitions(added_code(edit)))


def _is_among(edit: Edit, kept: list[Edit]) -> bool:
    """Return whether the edit, or a piece of it, has been kept."""
    for other in kept:
        overlaps = other.new_start < edit.new_stop and edit.new_start < other.new_stop
        if other == edit or (other.change is edit.change and overlaps):
            return True
    return False


def _other_ends_of_comments(kept: list[Edit], all_edits: list[Edit]) -> list[Edit]:
    paths = {edit.path for edit in kept[:MAX_EDITS_FOLLOWED] if moves_a_comments_end(edit)}
    ends = [edit for edit in all_edits if edit.path in paths and moves_a_comments_end(edit)]
    return [edit for edit in ends if not _is_among(edit, kept)]


def _edit_that_balances(path: str, kept: list[Edit], all_edits: list[Edit]) -> Edit | None:
    opened = sum(brackets_opened(edit) for edit in kept if edit.path == path)
    if opened == 0:
        return None
    for edit in all_edits:
        if edit.path == path and not _is_among(edit, kept) and brackets_opened(edit) == -opened:
            return edit
    return None
