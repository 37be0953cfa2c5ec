"""The set-up steps that a project's shared fixes teach, in the order in which they were needed."""

from collections.abc import Sequence
from typing import NamedTuple

from epl_run.model import Fix, Pattern
from epl_run.onboarding import signs
from epl_run.project import Project
from epl_run.records import diffs
from epl_run.repair.missing import missing_in
from epl_run.store.companions import fix_uid_in


class SetupStep(NamedTuple):
    pattern: Pattern
    fix: Fix
    is_done: bool | None  # None if epl cannot see


def setup_steps(shared: Sequence[Pattern], project: Project) -> list[SetupStep]:
    fixes = [(pattern, fix) for pattern in shared for fix in pattern.fixes if _is_a_step(pattern, fix)]
    steps: dict[object, SetupStep] = {}
    for pattern, fix in in_order_of_need(fixes):
        what_it_does = fix.placed_commands or fix.summary
        if what_it_does not in steps:
            steps[what_it_does] = SetupStep(pattern, fix, signs.is_done(fix, pattern.error_of(fix), project))
    return list(steps.values())


def _is_a_step(pattern: Pattern, fix: Fix) -> bool:
    """An edit of the code came with the clone. What each person must do is run commands and make their own files."""
    if fix.kind != "change" or pattern.category in ("git", "lint"):
        return False
    if fix.commands:
        return True
    patched = {file.name for file in diffs.parse(fix.diff)}
    has_only_private_files = patched.isdisjoint(fix.files)
    return is_about_the_machine(pattern, fix) and has_only_private_files


def is_about_the_machine(pattern: Pattern, fix: Fix) -> bool:
    return pattern.category in ("environment", "network") or missing_in(pattern.error_of(fix)) is not None


def in_order_of_need(fixes: Sequence[tuple[Pattern, Fix]]) -> list[tuple[Pattern, Fix]]:
    """A cycle's fixes are all stored at its end, so among them it is their own list that tells."""
    first_stored: dict[str, str] = {}
    for _, fix in fixes:
        first_stored[_cycle_of(fix)] = min(fix.learned_at or "", first_stored.get(_cycle_of(fix), "~"))

    def when_needed(pair: tuple[Pattern, Fix]) -> tuple[str, str, int]:
        _, fix = pair
        together = [*map(fix_uid_in, fix.learned_with), fix.uid]
        return first_stored[_cycle_of(fix)], _cycle_of(fix), together.index(fix.uid)

    return sorted(fixes, key=when_needed)


def _cycle_of(fix: Fix) -> str:
    """A cycle is known by its first fix."""
    return fix_uid_in(fix.learned_with[0]) if fix.learned_with else fix.uid
