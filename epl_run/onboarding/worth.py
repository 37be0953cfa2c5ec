"""Which of a project's fixes would save someone else time, and why."""

import os
from collections.abc import Sequence
from typing import Literal, NamedTuple

from epl_run.changes import kinds
from epl_run.diagnostics.classify import is_syntax
from epl_run.model import Error, Fix, Pattern, total
from epl_run.onboarding.steps import is_about_the_machine
from epl_run.project import Project
from epl_run.repair.importing.python.modules import is_standard
from epl_run.repair.spreading import breakage, origins, samples, sweeping
from epl_run.repair.spreading.import_rule import ImportRule
from epl_run.repair.spreading.samples import Sample
from epl_run.store.companions import fix_uid_in
from epl_run.syntax import names
from epl_run.syntax.token_edit import token_edit

Reason = Literal["set-up", "environment", "upgrade", "recurred"]


class Proposal(NamedTuple):
    pattern: Pattern
    fix: Fix
    reason: Reason


def proposals(learned_here: Sequence[tuple[Pattern, Fix]], project: Project) -> list[Proposal]:
    """Return those worth sharing, the oldest first."""
    candidates = [(pattern, fix) for pattern, fix in learned_here if _may_serve_again(pattern, fix)]
    upgraded = {fix.uid: _packages_upgraded_by(pattern, fix, project) for pattern, fix in candidates}
    found = []
    for pattern, fix in sorted(candidates, key=lambda pair: pair[1].learned_at or ""):
        if reason := _reason_for(pattern, fix, upgraded):
            found.append(Proposal(pattern, fix, reason))
    return found


def _may_serve_again(pattern: Pattern, fix: Fix) -> bool:
    has_let_people_down = total(fix.failed) > total(fix.worked)
    return fix.kind != "history" and not has_let_people_down and not _is_a_typo(pattern.error_of(fix), fix)


def _is_a_typo(error: Error, fix: Fix) -> bool:
    if fix.commands or breakage.is_a_notice(error):
        return False
    removed, added = token_edit(fix.diff)
    is_respelled = len(removed) == len(added) == 1 and names.nearly_spelled(next(iter(removed)), added) is not None
    return is_respelled or (is_syntax(error) and not _changes_only_settings(fix))


def _reason_for(pattern: Pattern, fix: Fix, upgraded: dict[str, set[str]]) -> Reason | None:
    error = pattern.error_of(fix)
    if _is_part_of_an_upgrade(error, fix, upgraded):
        return "upgrade"
    if fix.commands and fix.kind == "change" and pattern.category not in ("git", "lint"):
        return "set-up"
    is_advice = not fix.files and not fix.commands
    if is_about_the_machine(pattern, fix) and (is_advice or _changes_only_settings(fix)):
        return "environment"
    has_come_again = pattern.occurrence_count > 1 and len(pattern.fixes) == 1
    if total(fix.worked) or has_come_again:
        return "recurred"
    return None


def _changes_only_settings(fix: Fix) -> bool:
    return bool(fix.files) and all(map(_holds_settings, fix.files))


def _holds_settings(path: str) -> bool:
    is_a_dotenv = os.path.basename(path).startswith(".env")
    return is_a_dotenv or kinds.is_config(path) or kinds.is_lockfile(path) or kinds.lists_dependencies(path)


def _is_part_of_an_upgrade(error: Error, fix: Fix, upgraded: dict[str, set[str]]) -> bool:
    if upgraded[fix.uid] or (fix.diff and breakage.is_a_notice(error)):
        return True
    of_companions = [upgraded.get(fix_uid_in(reference), set()) for reference in fix.learned_with]
    return any(breakage.mentions_package(error, package) for packages in of_companions for package in packages)


def _packages_upgraded_by(pattern: Pattern, fix: Fix, project: Project) -> set[str]:
    """A wrong guess at a name in the project's own code, or in the standard library, is a slip."""
    error = pattern.error_of(fix)
    of_the_diff = samples.of_diff(fix.diff, fix, error)
    rules = sweeping.rules_of(of_the_diff, error)
    moves_an_import = any(isinstance(rule, ImportRule) for rule in rules)
    packages = set()
    for package in sweeping.packages_of(rules) | _packages_imported_otherwise(of_the_diff, error):
        is_pythons_own = pattern.language == "python" and is_standard(package)
        is_foreign = not _is_own(package, project) and (moves_an_import or not is_pythons_own)
        if is_foreign or breakage.is_a_notice(error):
            packages.add(package)
    return packages


def _packages_imported_otherwise(of_the_diff: list[Sample], error: Error) -> set[str]:
    """An import of a library's may fail in words that name neither the module nor the name."""
    packages = set()
    for sample in of_the_diff:
        for old, new in sample.replaced:
            package, *_ = origins.of_import(old, sample.path)
            if breakage.GONE.search(error.message) and package == origins.of_import(new, sample.path)[0]:
                packages.add(package)
    return packages


def _is_own(package: str, project: Project) -> bool:
    places = [f"{folder}{package}{ending}" for folder in ("", "src/") for ending in ("", ".py")]
    return package in (".", "crate") or any(os.path.exists(project.path(place)) for place in places)
