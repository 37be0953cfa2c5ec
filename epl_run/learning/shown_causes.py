"""The root cause of an error, where its fix shows one. Most fixes do not, and a wrong cause is worse than none."""

import os

from epl_run.changes import kinds
from epl_run.changes.edits import Edit
from epl_run.learning.edit_code import added_code, removed_code
from epl_run.learning.edit_traits import changed_code, changes_only_imports
from epl_run.learning.lesson import Lesson
from epl_run.learning.wording import listed
from epl_run.repair.importing.wording import missing_name
from epl_run.repair.missing import MODULE_KINDS, Missing, missing_in
from epl_run.syntax.tokens import identifiers, tokens
from epl_run.toolchains.lines import commands_in

_UPDATING_COMMANDS = ("git pull", "git merge", "git rebase")
_INSTALLED_KINDS = (*MODULE_KINDS, "header", "library", "program")
_SCHEMA_WORDS = {"table", "column", "relation", "migration", "migrations"}
# These make a migration, go back or start afresh, so the database was not merely behind.
_OTHER_MIGRATION_WORDS = {"zero", "down", "undo", "redo", "rollback", "reset", "fresh", "refresh", "fake", "name"}


def cause_shown_by(lesson: Lesson) -> str | None:
    if lesson.error.category == "git":  # git's message gives the cause already
        return None
    if lesson.kind == "history":
        return _change_not_pulled(lesson)
    if lesson.kind != "change":
        return None
    if not lesson.commands:
        return _missing_import(lesson) or _wrong_name(lesson)
    if _has_edits_by_hand(lesson):  # either those or the commands may have been what it took
        return None
    return _package_not_installed(lesson) or _migration_not_run(lesson)


def _has_edits_by_hand(lesson: Lesson) -> bool:
    """A package manager writes manifests and lockfiles, and a migration writes data."""
    for edit in lesson.edits:
        if not (kinds.is_lockfile(edit.path) or kinds.is_config(edit.path) or kinds.is_data(edit.path)):
            return True
    return False


def _change_not_pulled(lesson: Lesson) -> str | None:
    command = lesson.commands[0]
    if command not in _UPDATING_COMMANDS:
        return None
    paths = sorted({edit.path for edit in lesson.edits})
    return f"The checkout was behind: it lacked a change to {listed(paths)}, which `{command}` brought"


def _missing_import(lesson: Lesson) -> str | None:
    name = missing_name(lesson.error)
    path = lesson.error.file
    if not name or not lesson.edits:
        return None
    imports = [edit for edit in lesson.edits if edit.path == path and changes_only_imports(edit)]
    added, removed = _names_on_one_side(imports)
    if name in added:
        return f"A missing import: {path} used `{name}` without importing it"
    # An include does not name what it declares, so it shows the cause only if it is all of the fix.
    only_includes = all(line.lstrip().startswith("#") for edit in imports for line in changed_code(edit))
    if imports == lesson.edits and only_includes and added and not removed:
        return f"A missing include: {path} used `{name}` without the header that declares it"
    return None


def _names_on_one_side(edits: list[Edit]) -> tuple[set[str], set[str]]:
    """Return the names that the edits add, and those that they remove."""
    before: set[str] = set()
    after: set[str] = set()
    for edit in edits:
        before |= identifiers("".join(removed_code(edit)))
        after |= identifiers("".join(added_code(edit)))
    return after - before, before - after


def _wrong_name(lesson: Lesson) -> str | None:
    """The fix does not tell a name that was changed from one that never existed, so the words fit both."""
    swaps = _swapped_tokens(lesson.edits)
    if len(swaps) != 1:
        return None
    ((old, new),) = swaps
    if not new.isidentifier() or old not in identifiers(lesson.error.message):
        return None
    from epl_run.recall.precedents.wanted import wanted_by  # few fixes get this far

    wanted = wanted_by(lesson.error)
    if wanted is None or wanted.kind != "name" or wanted.name != old:
        return None
    is_a_member = bool(wanted.owner) or missing_name(lesson.error) is None
    if not is_a_member:
        return None
    return f"A wrong or outdated name: the API has `{new}`, not `{old}`"


def _swapped_tokens(edits: list[Edit]) -> set[tuple[str, str]]:
    """Return each token that was replaced, with the one in its place. There are none if the edits do more than that."""
    swaps = set()
    for edit in edits:
        if edit.of_file:
            return set()
        before = tokens("".join(removed_code(edit)))
        after = tokens("".join(added_code(edit)))
        if len(before) != len(after):
            return set()
        swaps |= {(old, new) for old, new in zip(before, after, strict=True) if old != new}
    return swaps


def _package_not_installed(lesson: Lesson) -> str | None:
    missing = missing_in(lesson.error)
    if missing is None or missing.kind not in _INSTALLED_KINDS:
        return None
    if not all(_only_installs(line, missing) for line in lesson.commands):
        return None
    return f"The package that provides `{missing.name}` was not installed"


def _only_installs(line: str, missing: Missing) -> bool:
    from epl_run.repair.command_lines.managers import install_in  # few fixes get this far
    from epl_run.repair.command_lines.steps import steps_of

    steps = [step for step in steps_of(line) if step.program != "cd"]
    for step in steps:
        install = install_in(step)
        if install is None or _replaces_a_version(step.texts):
            return False
        if missing.kind in MODULE_KINDS and install.ecosystem not in (missing.kind, "system"):
            return False
    return bool(steps)


def _replaces_a_version(arguments: list[str]) -> bool:
    """The package was there already, in a version that lacked the module."""
    return not {"-U", "--upgrade", "--force-reinstall", "--reinstall"}.isdisjoint(arguments)


def _migration_not_run(lesson: Lesson) -> str | None:
    if _SCHEMA_WORDS.isdisjoint(identifiers(lesson.error.message.lower())):
        return None
    if not all(_migrates(line) for line in lesson.commands):
        return None
    return "The database was behind the code: a migration had not been run"


def _migrates(line: str) -> bool:
    commands = [command for command in commands_in(line) if command[0] != "cd"]
    if len(commands) != 1 or commands[0][0] in ("git", "cp", "mv", "rm", "chmod", "touch", "mkdir"):
        return False
    words = identifiers(" ".join(map(os.path.basename, commands[0])))
    if not words.isdisjoint(_OTHER_MIGRATION_WORDS):
        return False
    return "migrate" in words or ("upgrade" in words and not words.isdisjoint(("alembic", "db")))
