"""Delete a pattern or a fix for good, from every file of the store.

Throughout, `patterns` go with all their fixes, and `single` are fixes that go while their pattern stays.
"""

from collections.abc import Mapping, Sequence

from epl_run.model import Fix, Pattern, Run
from epl_run.project import Project
from epl_run.records import diffs
from epl_run.signatures.fingerprint import fingerprint
from epl_run.store import (
    catalog,
    commit_searches,
    cycles,
    database,
    guardrail_file,
    hand_copies,
    history_forgetting,
    last_failure,
    last_passes,
    leftovers,
    setbacks,
    shared,
    undo_log,
)
from epl_run.store.kb import forgetting as kb_forgetting
from epl_run.store.pattern_keys import keys_of
from epl_run.store.patterns import PatternStore
from epl_run.system import files, places

# These cannot be searched for a pattern's text, and epl can do without them.
_UNSEARCHABLE_FILES = ("index.db" + database.SET_ASIDE, "history.db" + database.SET_ASIDE, "epl.log", "epl.log.old")


def forget(store: PatternStore, pattern: Pattern, fix: Fix | None = None) -> None:
    """Forget one fix, or else the whole pattern. Forgetting a pattern's only fix forgets the pattern."""
    if fix and _outlives_a_fix(pattern):
        forget_all(store, [], [(pattern, fix)])
    else:
        forget_all(store, [pattern])


def name_of_target(pattern: Pattern, fix: Fix | None) -> str:
    """Return the id of what `forget` deletes when it is given these."""
    if fix and _outlives_a_fix(pattern):
        return pattern.fix_id(fix)
    return pattern.id


def forget_all(
    store: PatternStore,
    patterns: Sequence[Pattern],
    single: Sequence[tuple[Pattern, Fix]] = (),
    *,
    mark_forgotten: bool = True,
) -> None:
    """Forget patterns and single fixes. Without `mark_forgotten`, the caller has recorded what must not come back."""
    if not patterns and not single:
        return
    with store.writing():
        patterns = [store.get(pattern.id) or pattern for pattern in patterns]
        fixes = _all_fixes(patterns, single)
        if mark_forgotten:
            _spare_copies_in_other_patterns(store, [*patterns, *(pattern for pattern, _ in single)], fixes)
            store.mark_forgotten(_all_uids(patterns) + [fix.uid for fix in fixes])
        store.delete(*patterns)
        for pattern, fix in single:
            _delete_fix(store, pattern.id, fix.uid)
        _drop_full_diffs_that_hold(store, fixes)
    remove_traces(patterns, single)


def remove_traces(patterns: Sequence[Pattern], single: Sequence[tuple[Pattern, Fix]]) -> None:
    """Take their text out of every file but the patterns' own."""
    fixes = _all_fixes(patterns, single)
    _remove_copies_of_source(fixes)
    last_passes.forget_all()  # the fix may have been made in any project
    setbacks.forget({fix.uid for fix in fixes})
    for fix in fixes:
        commit_searches.forget(fix)

    uid_by_fingerprint = _uid_by_fingerprint(patterns)
    uid_by_cycle = _close_cycles(uid_by_fingerprint)
    _remove_last_failures(uid_by_fingerprint)

    owners_of_single = [pattern for pattern, _ in single]
    guardrail_file.forget(set(_all_uids([*patterns, *owners_of_single])))
    kb_forgetting.forget([pattern.error_raw_example for pattern in patterns], fixes)

    uid_by_name = uid_by_fingerprint | uid_by_cycle
    for pattern in patterns:
        uid_by_name |= dict.fromkeys(pattern.uids, pattern.uid)
    history_forgetting.forget(uid_by_name, fixes)

    leftovers.remove_half_written_files()
    leftovers.remove_drafts_of([*patterns, *owners_of_single])
    cycles.remove_unfinished()
    catalog.erase_outdated_text()
    shared.drop_indexes()
    for name in _UNSEARCHABLE_FILES:
        files.remove(places.state(name))


def _outlives_a_fix(pattern: Pattern) -> bool:
    return len(pattern.fixes) > 1


def _all_uids(patterns: Sequence[Pattern]) -> list[str]:
    uids: list[str] = []
    for pattern in patterns:
        uids += pattern.uids
    return uids


def _all_fixes(patterns: Sequence[Pattern], single: Sequence[tuple[Pattern, Fix]]) -> list[Fix]:
    fixes: list[Fix] = []
    for pattern in patterns:
        fixes += pattern.fixes
    return fixes + [fix for _, fix in single]


def _spare_copies_in_other_patterns(store: PatternStore, owners: Sequence[Pattern], forgotten: Sequence[Fix]) -> None:
    """A fix that was pasted into another pattern gets a uid of its own, or the next sync would forget it too."""
    owner_ids = {owner.id for owner in owners}
    uids = {fix.uid for fix in forgotten}
    for pattern in store.all():
        copies = [fix for fix in pattern.fixes if fix.uid in uids]
        if copies and pattern.id not in owner_ids:
            new_uids = {fix.uid: hand_copies.uid_within(pattern.uid, fix) for fix in copies}
            fixes = tuple(fix._replace(uid=new_uids.get(fix.uid, fix.uid)) for fix in pattern.fixes)
            store.save(pattern._replace(fixes=fixes))


def _delete_fix(store: PatternStore, pattern_id: str, fix_uid: str) -> None:
    if pattern := store.get(pattern_id):
        other_fixes = tuple(fix for fix in pattern.fixes if fix.uid != fix_uid)
        store.save(pattern._replace(fixes=other_fixes))


def _drop_full_diffs_that_hold(store: PatternStore, forgotten: Sequence[Fix]) -> None:
    """Drop the full diffs of other fixes of the same cycle, which hold the forgotten changes beside their own."""
    lines: set[str] = set()
    for fix in forgotten:
        lines |= _changed_lines(fix.diff)
    if not lines:
        return

    for pattern in store.all():
        fixes = tuple(_without_full_diff_that_holds(lines, fix) for fix in pattern.fixes)
        if fixes != pattern.fixes:
            store.save(pattern._replace(fixes=fixes))


def _changed_lines(diff: str) -> set[str]:
    """Return the added and removed lines that are not blank, each with its sign."""
    lines = set()
    for file in diffs.parse(diff):
        for block in file.blocks:
            lines |= {f"+{line}" for line in block.added if line.strip()}
            lines |= {f"-{line}" for line in block.removed if line.strip()}
    return lines


def _without_full_diff_that_holds(lines: set[str], fix: Fix) -> Fix:
    if fix.full_diff and any(line in fix.full_diff for line in lines):
        return fix._replace(full_diff="")
    return fix


def _remove_copies_of_source(fixes: Sequence[Fix]) -> None:
    roots = {fix.project_path for fix in fixes if fix.project_path}
    for root in roots:
        project = Project(root)
        undo_log.remove(project)
        last_failure.remove(project)  # it holds the source around its errors


def _uid_by_fingerprint(patterns: Sequence[Pattern]) -> dict[str, str]:
    uids = {}
    for pattern in patterns:
        for key in keys_of(pattern):
            uids[f"{key.normalized}\n{key.scope}"] = pattern.uid
    return uids


def _close_cycles(uid_by_fingerprint: Mapping[str, str]) -> dict[str, str]:
    """Close the cycles that met a forgotten error. Return that pattern's uid for the id of each."""
    uid_by_cycle = {}
    for cycle in cycles.everywhere():
        runs = [attempt.run for attempt in cycle.attempts]
        if uid := _forgotten_pattern_in(runs, uid_by_fingerprint):
            cycles.close(cycle)
            uid_by_cycle[cycle.id] = uid
    return uid_by_cycle


def _remove_last_failures(uid_by_fingerprint: Mapping[str, str]) -> None:
    """Remove those that hold a forgotten error, and those that cannot be read to tell."""
    for path, run in last_failure.everywhere().items():
        if run is None or _forgotten_pattern_in([run], uid_by_fingerprint):
            files.remove(path)


def _forgotten_pattern_in(runs: Sequence[Run], uid_by_fingerprint: Mapping[str, str]) -> str | None:
    for run in runs:
        for error in run.errors:
            if uid := uid_by_fingerprint.get(fingerprint(error, run.command)):
                return uid
    return None
