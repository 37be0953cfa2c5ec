"""Decide what a sync may send.

What was learned in `local_only` projects stays on this machine, and so does a destructive command unless asked for.
"""

from typing import NamedTuple

from epl_run.exchange import intake, sharing
from epl_run.exchange.sync_branch import Branch
from epl_run.model import Fix, Pattern
from epl_run.store.patterns import PatternStore


class Rules(NamedTuple):
    local_only: list[str]
    sends_destructive: bool


def patterns_to_send(store: PatternStore, branch: Branch, rules: Rules) -> list[Pattern]:
    """Return the patterns that may leave this machine, as the remote keeps them."""
    outgoing = []
    for pattern in store.all():
        if public := _public_part(pattern, branch, rules):
            outgoing.append(intake.checked(_without_local_details(public)))
    return outgoing


def held_back(store: PatternStore, branch: Branch, rules: Rules) -> list[str]:
    """Return the ids of the fixes that stay here only for a destructive command."""
    fix_ids = []
    for pattern in store.all():
        sent = branch.fixes_of(pattern)
        for fix in pattern.fixes:
            if _is_held_back(fix, sent.get(fix.uid), rules) and not sharing.is_private(fix, rules.local_only):
                fix_ids.append(pattern.fix_id(fix))
    return fix_ids


def _public_part(pattern: Pattern, branch: Branch, rules: Rules) -> Pattern | None:
    fixes = _public_fixes(pattern, branch, rules)
    # A pattern that is left out would be deleted from the remote.
    is_on_the_remote = any(uid in branch.patterns for uid in pattern.uids)
    if pattern.fixes and not fixes and not is_on_the_remote:
        return None
    pattern = pattern._replace(fixes=fixes)
    if not sharing.is_private(pattern, rules.local_only):
        return pattern

    # The error was first met in a private project, so its wording has to come from elsewhere.
    if remote_copy := branch.patterns.get(pattern.uid):
        return _worded_as(pattern, remote_copy)
    if fixes:
        return _worded_as(pattern, sharing.as_learned_by(pattern, fixes[0]))
    return None


def _public_fixes(pattern: Pattern, branch: Branch, rules: Rules) -> tuple[Fix, ...]:
    sent = branch.fixes_of(pattern)
    fixes = [_as_it_may_leave(fix, sent.get(fix.uid), rules) for fix in pattern.fixes]
    return tuple(fix for fix in fixes if fix)


def _as_it_may_leave(fix: Fix, remote_copy: Fix | None, rules: Rules) -> Fix | None:
    """What has been sent already is never withdrawn."""
    if _is_held_back(fix, remote_copy, rules):
        return remote_copy
    if not sharing.is_private(fix, rules.local_only):
        return fix
    if remote_copy:
        return fix._replace(commit_subject=remote_copy.commit_subject)
    return None


def _is_held_back(fix: Fix, remote_copy: Fix | None, rules: Rules) -> bool:
    has_been_sent = remote_copy is not None and remote_copy.placed_commands == fix.placed_commands
    return not rules.sends_destructive and not has_been_sent and sharing.is_too_destructive(fix)


def _worded_as(pattern: Pattern, other: Pattern) -> Pattern:
    return pattern._replace(
        error_raw_example=other.error_raw_example,
        error_normalized=other.error_normalized,
        command=other.command,
        framework=other.framework,
        tags=other.tags,
    )


def _without_local_details(pattern: Pattern) -> Pattern:
    """Drop this machine's handle and paths, and number the fixes as every machine would."""
    in_order = sorted(pattern.fixes, key=lambda fix: (fix.learned_at or "", fix.uid))
    fixes = []
    for number, fix in enumerate(in_order, start=1):
        fixes.append(fix._replace(number=number, project_path=None, local_only=False))
    return pattern._replace(id="", project_path=None, local_only=False, fixes=tuple(fixes))
