"""The fixes that were learned in one cycle. Each names the others in `learned_with`, by their uids."""

from collections.abc import Sequence

from epl_run.model import Fix, Pattern
from epl_run.store.patterns import PatternStore

MAX_COMPANIONS = 50


def link(store: PatternStore, learned: Sequence[tuple[Pattern, Fix]]) -> None:
    """Tell each of a cycle's fixes of all, in the order in which they were needed. Call it while writing."""
    references = list(dict.fromkeys(reference_to(pattern, fix) for pattern, fix in learned))
    if len(references) < 2:
        return
    fix_uids = {fix.uid for _, fix in learned}
    linked = []
    for pattern_id in dict.fromkeys(pattern.id for pattern, _ in learned):
        pattern = store.read(pattern_id)
        for fix in pattern.fixes:
            if fix.uid in fix_uids:
                pattern = pattern.with_fix(_with_companions(fix, references))
        linked.append(pattern)
    for pattern in linked:
        store.save(pattern)


def reference_to(pattern: Pattern, fix: Fix) -> str:
    return f"{pattern.uid}.{fix.uid}"


def fix_uid_in(reference: str) -> str:
    _, _, fix_uid = reference.partition(".")
    return fix_uid


def of(fix: Fix, stores: Sequence[PatternStore]) -> list[tuple[Pattern, Fix]]:
    """Return the other fixes of its cycle that these stores still have."""
    found = []
    for reference in fix.learned_with[:MAX_COMPANIONS]:
        if fix_uid_in(reference) != fix.uid and (companion := _find(reference, stores)):
            found.append(companion)
    return found


def _with_companions(fix: Fix, references: list[str]) -> Fix:
    """A fix that has served in an earlier cycle keeps the companions that it had there."""
    together = dict.fromkeys([*fix.learned_with, *references])
    return fix._replace(learned_with=tuple(together)[:MAX_COMPANIONS])


def _find(reference: str, stores: Sequence[PatternStore]) -> tuple[Pattern, Fix] | None:
    pattern_uid, _, fix_uid = reference.partition(".")
    for store in stores:
        # A shared file may be named after its fix.
        ids = store.index.with_uid(pattern_uid) + store.index.with_uid(fix_uid)
        for pattern in store.get_each(ids):
            for fix in pattern.fixes:
                if fix.uid == fix_uid:
                    return pattern, fix
    return None
