"""A fix has worked: count that once a cycle, and drop what was held against it."""

import os
from collections.abc import Iterable, Sequence

from epl_run.learning.feedback import change_fix, log_in_cycle
from epl_run.model import Error, Fix, increment
from epl_run.project import Project
from epl_run.recall.sameness import edit_keys, is_rejected, opaque_key
from epl_run.signatures.signature import signature
from epl_run.store import setbacks
from epl_run.store.cycles import Cycle
from epl_run.store.opening import store_of
from epl_run.store.patterns import PatternStore
from epl_run.store.setbacks import Trial
from epl_run.syntax.token_edit import token_edit


def count_as_worked(store: PatternStore, pattern_id: str, fix_uid: str) -> None:
    change_fix(store, pattern_id, fix_uid, lambda fix: fix._replace(worked=increment(fix.worked, store.machine)))


def credit_followed(own: PatternStore, cycle: Cycle, made: Sequence[Fix], credited: set[str]) -> None:
    """Count each fix that the cycle showed or applied, if its edit was then made. Its uid is added to `credited`."""
    made_edits: set[str] = set()
    for fix in made:
        made_edits.update(edit_keys(fix.diff, fix.commands))
    followed_ids = [offer.fix_id for offer in cycle.offers if made_edits.issuperset(offer.edits)]

    for fix_id in dict.fromkeys((*followed_ids, *cycle.shown)):
        store = store_of(fix_id, cycle.project, own)
        offered = _fix_with_id(store, fix_id)
        has_its_shape = offered and any(_shape(fix) == _shape(offered) for fix in made)
        if fix_id not in followed_ids and not has_its_shape:
            continue
        log_in_cycle(cycle, fix_id, "made")
        if offered and offered.uid not in credited:
            count_as_worked(store, _pattern_id(fix_id), offered.uid)
            credited.add(offered.uid)


def note_those_dropped(cycle: Cycle, made: Sequence[Fix]) -> None:
    """Note each offer of which nothing is left as the cycle closes. If it was applied, it was taken out by hand."""
    has_fixes_stored_earlier = bool(cycle.settled)
    if not made or not cycle.offers or has_fixes_stored_earlier:
        return
    kept: set[str] = set()
    for fix in made:
        kept.update(edit_keys(fix.full_diff or fix.diff, fix.commands))
    for offer in cycle.offers:
        if kept.isdisjoint(offer.edits):
            log_in_cycle(cycle, offer.fix_id, "dropped")


def forgive(own: PatternStore, project: Project, error: Error, edits: Sequence[str], fix_uid: str) -> None:
    """These edits, stored as this fix, have mended the error. Any fix that was taken back for it is good again."""
    known = setbacks.load(project)
    kept = []
    for setback in known:
        trial = setback.trial
        if not _is_made_again(trial, error, edits, fix_uid):
            kept.append(setback)
            continue
        store = store_of(trial.fix_id, project, own)
        if setback.reason == "rejected" and _fix_with_id(store, trial.fix_id):
            change_fix(store, _pattern_id(trial.fix_id), trial.fix_uid, lambda fix: _not_rejected(fix, error))
    if kept != known:
        setbacks.save(project, kept)


def _is_made_again(trial: Trial, error: Error, edits: Sequence[str], fix_uid: str) -> bool:
    if trial.error_key != opaque_key(error):
        return False
    has_its_edits = bool(trial.edits) and set(trial.edits) <= set(edits)
    return has_its_edits or trial.fix_uid == fix_uid


def _not_rejected(fix: Fix, error: Error) -> Fix:
    others = [entry for entry in fix.rejected_for if not is_rejected(fix._replace(rejected_for=(entry,)), error)]
    return fix._replace(rejected_for=tuple(others))


def _pattern_id(fix_id: str) -> str:
    pattern_id, _, _ = fix_id.rpartition(".")
    return pattern_id


def _fix_with_id(store: PatternStore, fix_id: str) -> Fix | None:
    pattern = store.get(_pattern_id(fix_id))
    if not pattern:
        return None
    for fix in pattern.fixes:
        if pattern.fix_id(fix) == fix_id:
            return fix
    return None


def _shape(fix: Fix) -> object:
    """Return what a fix does, with its error's names left open: `import json` has the shape of `import os`."""
    slots = {}
    if fix.error:
        for number, name in enumerate(signature(fix.error.message).names):
            slots[os.path.basename(name)] = f"\0{number}"

    def with_slots(words: Iterable[str]) -> list[str]:
        return sorted(slots.get(word, word) for word in words)

    removed, added = token_edit(fix.diff)
    command_words = " ".join(fix.commands).split()
    shape = [with_slots(removed.elements()), with_slots(added.elements()), with_slots(command_words)]
    if any(shape):
        return shape
    return fix.summary
