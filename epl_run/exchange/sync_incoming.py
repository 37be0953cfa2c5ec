"""Merge what the remote has into the store. "Mine" is this machine's side, and "theirs" the remote's."""

from collections.abc import Iterable, Mapping, Set
from typing import NamedTuple

from epl_run.exchange import sharing, three_way
from epl_run.exchange.sync_branch import Branch
from epl_run.exchange.three_way import Base
from epl_run.model import Fix, Pattern
from epl_run.store import remasking
from epl_run.store.forgetting import forget_all
from epl_run.store.merging import merged
from epl_run.store.pattern_keys import keys_of
from epl_run.store.patterns import PatternStore


class Outcome(NamedTuple):
    received: int  # patterns that were added or changed
    deleted: int  # because they had been forgotten


def receive(store: PatternStore, branch: Branch, bases: Mapping[str, Base], local_only: list[str]) -> Outcome:
    """Merge the branch into the store. `bases` has, by uid, what the patterns were at the last sync."""
    with store.writing():
        store.save_all(list(filter(store.lacks_a_uid, store.all())))
        stored = {pattern.id: pattern for pattern in store.all()}
        mine = list(stored.values())
        store.mark_forgotten(sorted(branch.forgotten - store.forgotten()))
        forgotten = store.forgotten()

        kept = _without_forgotten(mine, forgotten)
        theirs = _without_forgotten(branch.patterns.values(), forgotten)
        results = _merge_by_uid(kept, theirs, bases)
        results = _merge_twins(results, branch)
        results = [_merge_twin_fixes(pattern, branch, local_only) for pattern in results]

        changed = [pattern for pattern in results if _is_news(pattern, stored.get(pattern.id))]
        saved = store.save_all(changed)
        merged_away = [stored[handle] for handle in _handles(kept) - _handles(results)]
        store.delete(*merged_away)

    gone = [stored[handle] for handle in stored.keys() - _handles(kept)]
    forget_all(store, gone, _forgotten_fixes(mine, _handles(kept), forgotten), mark_forgotten=False)
    return Outcome(received=len(saved), deleted=len(gone))


def _is_news(result: Pattern, stored: Pattern | None) -> bool:
    """What comes from the remote is masked by today's rules. To mask the store's own copy is for the user to decide."""
    if stored is None:
        return True
    return result != stored and remasking.pattern(result) != remasking.pattern(stored)


def _handles(patterns: Iterable[Pattern]) -> set[str]:
    return {pattern.id for pattern in patterns}


def _without_forgotten(patterns: Iterable[Pattern], forgotten: Set[str]) -> list[Pattern]:
    remaining = []
    for pattern in patterns:
        if rest := three_way.without_forgotten(pattern, forgotten):
            remaining.append(rest)
    return remaining


def _forgotten_fixes(patterns: list[Pattern], kept_handles: Set[str], forgotten: Set[str]) -> list[tuple[Pattern, Fix]]:
    """Return the forgotten fixes whose pattern stays."""
    found = []
    for pattern in patterns:
        if pattern.id in kept_handles:
            found += [(pattern, fix) for fix in pattern.fixes if fix.uid in forgotten]
    return found


def _merge_by_uid(mine: list[Pattern], theirs: list[Pattern], bases: Mapping[str, Base]) -> list[Pattern]:
    """Merge each of theirs into my copy of it. Those that are new here come last, the oldest first."""
    by_handle = {pattern.id: pattern for pattern in mine}
    handle_by_uid: dict[str, str] = {}
    for pattern in mine:
        handle_by_uid |= dict.fromkeys(pattern.uids, pattern.id)

    new = []
    for pattern in theirs:
        handles = _handles_of_copies(pattern, handle_by_uid)
        if not handles or handles[0] not in by_handle:
            new.append(pattern)
            continue
        # Another machine may have merged patterns that are still apart here.
        first, *others = handles
        copy = by_handle[first]
        for other in others:
            if other in by_handle:
                copy = merged(copy, by_handle.pop(other))
        by_handle[first] = three_way.combined(copy, pattern, bases.get(pattern.uid, {}))

    return [*by_handle.values(), *sorted(new, key=_age_order)]


def _handles_of_copies(pattern: Pattern, handle_by_uid: Mapping[str, str]) -> list[str]:
    handles = [handle_by_uid[uid] for uid in pattern.uids if uid in handle_by_uid]
    return list(dict.fromkeys(handles))


def _age_order(pattern: Pattern) -> tuple[str, str]:
    return pattern.first_seen or "", pattern.uid


def _merge_twins(patterns: list[Pattern], branch: Branch) -> list[Pattern]:
    """Merge the patterns of one error. Two machines that met it have each made their own."""
    by_error: dict[tuple[str | None, ...], Pattern] = {}
    for pattern in patterns:
        main_key, *_ = keys_of(pattern)
        error = (main_key.normalized, pattern.scope, pattern.error_code)
        first = by_error.get(error)
        if first is None:
            by_error[error] = pattern
        elif pattern.uid in branch.patterns and first.uid not in branch.patterns:
            by_error[error] = three_way.combined(first, pattern, {})  # takes the uid that the other machines know
        else:
            by_error[error] = merged(first, pattern)
    return list(by_error.values())


def _merge_twin_fixes(pattern: Pattern, branch: Branch, local_only: list[str]) -> Pattern:
    """Count a new fix that the remote has already as that one having worked, as it would on one machine."""
    sent_uids = branch.fixes_of(pattern).keys()
    fixes = {fix.uid: fix for fix in pattern.fixes}
    for fix in pattern.fixes:
        if fix.uid in sent_uids or sharing.is_private(fix, local_only):
            continue
        if earlier := _sent_twin(fix, fixes, sent_uids):
            fixes[earlier.uid] = three_way.learned_again(earlier, fixes.pop(fix.uid))
    return pattern._replace(fixes=tuple(fixes.values()))


def _sent_twin(fix: Fix, fixes: Mapping[str, Fix], sent_uids: Set[str]) -> Fix | None:
    for uid in sorted(sent_uids):
        if uid in fixes and three_way.says_the_same(fixes[uid], fix):
            return fixes[uid]
    return None
