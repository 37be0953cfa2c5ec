"""Tell apart what a person has copied by hand, and so has the uid of its original.

A copy's own uid follows from its text, so it is the same at every read and on every machine.
"""

from collections.abc import Iterable

from epl_run.model import Fix, Pattern
from epl_run.project import short_key
from epl_run.store.tallies import relabelled


def with_distinct_uids(fixes: Iterable[Fix]) -> tuple[Fix, ...]:
    """Of the fixes with one uid, the one with the lowest number keeps it, wherever its copies were pasted."""
    fixes = list(fixes)
    by_number: dict[int, Fix] = {}
    taken = set()
    for fix in sorted(fixes, key=lambda fix: fix.number):
        while fix.uid in taken:
            fix = fix._replace(uid=short_key(ascii((fix.uid, fix.summary, fix.diff, fix.commands, fix.number))))
        taken.add(fix.uid)
        by_number[fix.number] = fix
    return tuple(by_number[fix.number] for fix in fixes)


def as_pattern_of_its_own(copy: Pattern) -> Pattern:
    """Return the pattern of a copied file with uids that are not its original's."""
    uid = short_key(f"{copy.uid} {copy.id} {copy.error_raw_example}")
    return copy._replace(
        uid=uid,
        merged_uids=(),
        # These are the original's counts, and must not be added to it if the two are merged.
        seen=relabelled(copy.seen, copy.uid, uid),
        went_away=relabelled(copy.went_away, copy.uid, uid),
        fixes=tuple(fix._replace(uid=uid_within(uid, fix)) for fix in copy.fixes),
    )


def uid_within(pattern_uid: str, original: Fix) -> str:
    """Return the uid for a fix's copy in another pattern."""
    return short_key(f"{pattern_uid} {original.uid}")


def is_unchanged_copy(fix: Fix, pattern_uid: str, original: Fix) -> bool:
    """Tell whether a fix of that pattern was copied from this one, and says nothing else."""
    return fix.uid == uid_within(pattern_uid, original) and _wording(fix) == _wording(original)


def _wording(fix: Fix) -> Fix:
    """Return the fix without what epl changes in it by itself."""
    return fix._replace(uid="", number=0, worked={}, failed={}, tried=(), rejected_for=(), commit_subject="")
