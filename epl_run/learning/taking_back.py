"""Take back fixes that a round taught, when its error has come after all."""

from collections.abc import Sequence

from epl_run.learning.closing import Learned
from epl_run.model import Pattern
from epl_run.store.opening import open_store
from epl_run.store.patterns import PatternStore


def take_back(learned: Sequence[Learned]) -> None:
    store = open_store(in_a_run=True)
    with store.writing():
        for entry in learned:
            pattern = store.get(entry.pattern.id)
            if pattern and entry.fix:
                _take_back(store, pattern, entry.fix.uid, was_new=entry.is_new)


def _take_back(store: PatternStore, pattern: Pattern, fix_uid: str, *, was_new: bool) -> None:
    others = tuple(fix for fix in pattern.fixes if fix.uid != fix_uid)
    if was_new and not others and not pattern.went_away:
        store.delete(pattern)
    elif was_new:
        store.save(pattern._replace(fixes=others))
    else:
        for fix in pattern.fixes:
            if fix.uid == fix_uid and fix.worked.get(store.machine):
                once_less = fix.worked | {store.machine: fix.worked[store.machine] - 1}
                store.save(pattern.with_fix(fix._replace(worked=once_less)))
