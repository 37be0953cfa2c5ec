"""Which files' lines are stored. Each is masked whole, before and after, and that is the costliest step of a pass."""

from collections.abc import Sequence

from epl_run.changes import kinds
from epl_run.changes.edits import Edit, by_name

MAX_BYTES_MASKED = 250_000  # before and after together, besides the likeliest file
MAX_BYTES_MASKED_FOR_ATTEMPTS = 80_000  # the same, for what was tried in vain


def within_limits(edits: Sequence[Edit], limit: int = MAX_BYTES_MASKED) -> list[Edit]:
    """Return the edits, the likeliest first. If not all can be masked, only the likeliest file keeps its lines."""
    counted = [edit for edit in edits if not _is_in_lockfile(edit)]
    if can_be_masked(counted, limit):
        return list(edits)
    likeliest = counted[0].change
    kept = [edit if edit.change is likeliest or _is_in_lockfile(edit) else by_name(edit.change) for edit in edits]
    return list(dict.fromkeys(kept))


def of_the_whole_cycle(fix: Sequence[Edit], all_edits: Sequence[Edit]) -> list[Edit]:
    """Return all the edits if they can be masked, and else those of the files that the fix has had masked."""
    masked = {edit.change for edit in fix}
    others = [edit for edit in all_edits if edit.change not in masked]
    if can_be_masked([*(edit for edit in fix if not _is_in_lockfile(edit)), *others]):
        return list(all_edits)
    return [edit for edit in all_edits if edit.change in masked]


def can_be_masked(edits: Sequence[Edit], limit: int = MAX_BYTES_MASKED) -> bool:
    changes = list(dict.fromkeys(edit.change for edit in edits))
    return sum(change.size for change in changes[1:]) <= limit


def _is_in_lockfile(edit: Edit) -> bool:
    """A fix says which of its packages changed, however large it is."""
    return kinds.is_lockfile(edit.path)
