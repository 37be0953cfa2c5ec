"""What the files that were left off the shortlist mean for a fix: they may be parts of it, or be the real one."""

from epl_run.changes.edits import Edit, by_name
from epl_run.changes.file_change import FileChange
from epl_run.changes.glance import NEW_LAYOUT, Names, together
from epl_run.learning.clues import Clues, Evidence
from epl_run.learning.edit_code import added_code, removed_code
from epl_run.learning.edit_traits import changed_names, definitions_touched
from epl_run.learning.failed_tests import is_failed_test
from epl_run.learning.links import MAX_EDITS_FOLLOWED, called_by
from epl_run.learning.shortlist import Shortlist
from epl_run.syntax import outline

MAX_BYTES_CLEARED = 4_000_000
MAX_NAMES_SOUGHT = 20


def parts_of(fix: list[Edit], left_out: list[FileChange], shortlist: Shortlist, clues: Clues) -> list[Edit]:
    """Return, by name only, the files that the fix may need too. With one of these it is never offered as a patch."""
    if not fix or not left_out:
        return []
    paths = {edit.path for edit in fix}
    names = together(map(_names_of, fix[:MAX_EDITS_FOLLOWED]))
    old_names = sorted(names.removed | names.redefined)[:MAX_NAMES_SOUGHT]

    def is_part(change: FileChange) -> bool:
        example = shortlist.example_for(change)
        if example and example.path in paths:
            return True
        if not shortlist.was_searched(change) and shortlist.glances[change].alters_a_line_with(old_names):
            return True
        return shortlist.may_bear_on(change, clues, names)

    parts = {change.path: by_name(change) for change in left_out if is_part(change)}
    return list(parts.values())


def _names_of(edit: Edit) -> Names:
    """Return the names by which `links` would lead from this edit to others."""
    removed, added = map(frozenset, changed_names(edit))
    used = removed | added | called_by(added_code(edit))
    redefined = outline.defined_in(removed_code(edit)[:1]) if edit.added else set()
    return Names(removed, added, used, frozenset(redefined))


def explains_the_error(clues: Clues, edits: list[Edit], commands: list[str], shortlist: Shortlist) -> bool:
    """Return whether the error points at one of these so plainly that it need not be weighed against the rest."""
    if any(clues.command_evidence(line) == Evidence.DIRECT for line in commands):
        return True

    def is_pointed_at(edit: Edit) -> bool:
        if clues.evidence(edit) >= Evidence.NEAR:
            return True
        is_run = shortlist.surely_runs(clues.error, edit.path, frozenset(definitions_touched(edit)))
        return is_run and not clues.rules_out(edit)

    return any(is_pointed_at(edit) and not clues.is_side_work(edit) for edit in edits[:MAX_EDITS_FOLLOWED])


def possible_fixes(left_out: list[FileChange], shortlist: Shortlist, clues: Clues) -> set[str]:
    """Return the files that may have mended the error, for all that is known of them."""
    suspects = [change for change in left_out if not _is_out_of_reach(change, shortlist, clues)]
    suspects = [change for change in suspects if not clues.rules_out(by_name(change))]
    # A checker may object to the layout itself, or to a comment.
    if clues.error.category != "lint" and _change_no_code(suspects, shortlist):
        return set()
    return {change.path for change in suspects}


def _is_out_of_reach(change: FileChange, shortlist: Shortlist, clues: Clues) -> bool:
    """Only a test is surely where all that ran began. A crash's stack may lack the caller that was mended."""
    return is_failed_test(clues.error) and shortlist.is_never_loaded(change, clues.error)


def _change_no_code(changes: list[FileChange], shortlist: Shortlist) -> bool:
    """New layout takes reading the whole file to clear it, and a comment does not."""
    size = sum(change.size for change in changes if shortlist.glances[change].sameness == NEW_LAYOUT)
    return size <= MAX_BYTES_CLEARED and all(shortlist.glances[change].changes_no_code() for change in changes)
