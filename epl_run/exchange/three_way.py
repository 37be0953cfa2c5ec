"""Merge this machine's copy of a pattern with the remote's, knowing what both were at the last sync.

That base is kept as digests, so that nothing forgotten lingers in it.
"""

from collections.abc import Set

from epl_run.model import Fix, Json, Pattern
from epl_run.project import short_key
from epl_run.records.plain import to_plain
from epl_run.store import pruning
from epl_run.store.merging import merged
from epl_run.store.tallies import highest, relabelled
from epl_run.toolchains.danger import destroy_the_same

# Under the name of each field of the pattern, its digest. Under each fix's uid, the digests of that fix's fields.
Base = dict[str, str]

_DIGEST_LENGTH = 8
_EDITABLE = (
    "category",
    "error_normalized",
    "error_raw_example",
    "error_code",
    "scope",
    "command",
    "file_types",
    "language",
    "framework",
    "tags",
    "archived",
    "extra",
)
# If both sides changed one of these, the pattern gets the items of both.
_LIST_FIELDS = ("tags", "file_types")
# If both sides changed one of these, each wrote a fix of its own.
_SUBSTANCE = ("summary", "example", "diff", "commands")
# A stored base has a fix's digests in this order.
# The base of an older release lacks the last ones, which no fix had then.
_LATER_FIELDS = ("command_folders", "commit_subject")
_FIX_EDITABLE = (
    *_SUBSTANCE, "kind", "source", "files", "notes", "proven", "full_diff", "error", "extra", *_LATER_FIELDS,
)  # fmt: skip


def base_of(pattern: Pattern) -> Base:
    base = {name: _digest(pattern, name) for name in _EDITABLE}
    for fix in pattern.fixes:
        base[fix.uid] = " ".join(_digest(fix, name) for name in _FIX_EDITABLE)
    return base


def combined(mine: Pattern, theirs: Pattern, base: Base) -> Pattern:
    """Return one pattern with the edits and counts of both. It has the remote's uid and this machine's handles."""
    union = merged(theirs, mine)
    result = union._replace(id=mine.id, project_path=mine.project_path, local_only=mine.local_only, fixes=mine.fixes)
    if mine.uid == theirs.uid:
        result = result._replace(**_winning_fields(mine, theirs, base))
    # One that was met again since it was archived stays on the list.
    is_archived_with_every_sighting = any(side.archived and side.seen == union.seen for side in (mine, theirs))
    if not is_archived_with_every_sighting:
        result = result._replace(archived=False)

    for fix in _their_fixes_merged(mine, theirs, union, base):
        result = result.with_fix(fix)
    return result


def _winning_fields(mine: Pattern, theirs: Pattern, base: Base) -> Json:
    """Return the fields in which one side's value holds. For the others, the plain merge of both does."""
    fields = {}
    for name in _EDITABLE:
        if name not in base:
            continue
        edited_here = _digest(mine, name) != base[name]
        edited_there = _digest(theirs, name) != base[name]
        if edited_here and edited_there and name in _LIST_FIELDS:
            continue
        winner = mine if edited_here else theirs  # if both edited it, the later sync wins, which is this one
        fields[name] = getattr(winner, name)
    return fields


def _their_fixes_merged(mine: Pattern, theirs: Pattern, union: Pattern, base: Base) -> list[Fix]:
    """Return the remote's fixes, with this machine's edits and counts where it has them too."""
    my_fixes = {fix.uid: fix for fix in mine.fixes}
    with_both_counts = {fix.uid: fix for fix in union.fixes}
    fixes = []
    for fix in theirs.fixes:
        if fix.uid in my_fixes:
            fixes += _merged_versions(my_fixes[fix.uid], with_both_counts[fix.uid], base.get(fix.uid, ""))
        else:
            fixes.append(fix)
    return fixes


def _merged_versions(mine: Fix, theirs: Fix, base_digests: str) -> list[Fix]:
    """Return one fix with the edits of both, or two if both rewrote it. `theirs` has the counts of both already."""
    base = {name: _digest(Fix(""), name) for name in _LATER_FIELDS}
    base |= dict(zip(_FIX_EDITABLE, base_digests.split(), strict=False))
    theirs = theirs._replace(project_path=mine.project_path, local_only=mine.local_only)

    my_edits = {}
    for name in _FIX_EDITABLE:
        my_digest = _digest(mine, name)
        their_digest = _digest(theirs, name)
        if my_digest in (their_digest, base.get(name)):
            continue
        edited_there = their_digest != base.get(name)
        if edited_there and name in _SUBSTANCE:
            return [theirs, _as_new_fix(mine)]
        my_edits[name] = getattr(mine, name)
    if mine.commands != theirs.commands:  # the folders go with the side whose commands hold
        winner = mine if "commands" in my_edits else theirs
        my_edits["command_folders"] = winner.command_folders
    return [theirs._replace(**my_edits)]


def _as_new_fix(fix: Fix) -> Fix:
    """Give the fix a uid of its own. That follows from its text, so that a repeated sync makes the same one."""
    digests = [_digest(fix, name) for name in _SUBSTANCE]
    uid = short_key(" ".join([fix.uid, *digests]))
    return fix._replace(uid=uid, worked={}, failed={})


def without_forgotten(pattern: Pattern, forgotten: Set[str]) -> Pattern | None:
    """Return what is left of a pattern, or None if nothing is."""
    if pruning.tombstone(pattern) in forgotten:
        return None
    fixes = tuple(fix for fix in pattern.fixes if fix.uid not in forgotten)
    if pattern.fixes and not fixes:
        return None
    if pattern.uid not in forgotten:
        return pattern._replace(fixes=fixes)
    if not fixes:
        return None

    # A fix that was learned before word of the forgetting arrived goes on, in a pattern of its own.
    uid = min(short_key(f"{pattern.uid} {fix.uid}") for fix in fixes)
    seen = {f"kept@{fix.uid}": 1 for fix in fixes}
    return pattern._replace(uid=uid, merged_uids=(), seen=seen, went_away={}, fixes=fixes)


def says_the_same(one: Fix, other: Fix) -> bool:
    return all(getattr(one, name) == getattr(other, name) for name in _SUBSTANCE) and destroy_the_same(one, other)


def learned_again(fix: Fix, twin: Fix) -> Fix:
    """Return the fix with its twin counted as one more success. It takes over the twin's handle, this machine's."""
    twin_worked = relabelled(twin.worked | {"learned": 1}, twin.uid, fix.uid)
    twin_failed = relabelled(twin.failed, twin.uid, fix.uid)
    return fix._replace(
        number=min(fix.number, twin.number),
        project_path=fix.project_path or twin.project_path,
        worked=highest(fix.worked, twin_worked),
        failed=highest(fix.failed, twin_failed),
    )


def _digest(record: Pattern | Fix, name: str) -> str:
    value = to_plain(getattr(record, name))
    return short_key(ascii(value))[:_DIGEST_LENGTH]
