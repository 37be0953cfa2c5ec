"""Which of some changed files are why a command had to be run. A file that nothing ties to the command is not."""

import os
import re
from collections.abc import Sequence
from itertools import islice

from epl_run.changes import kinds
from epl_run.changes.listing import walk
from epl_run.model import PlacedCommand
from epl_run.project import Project
from epl_run.repair import whereabouts
from epl_run.repair.command_lines import managers, manifests
from epl_run.repair.command_lines.managers import Install
from epl_run.repair.command_lines.steps import Step, steps_of

MAX_INPUTS = 20
MAX_FOLDERS_SEARCHED = 2000

# "shop/migrations/" of shop/migrations/0002_price.py; so too db/migrate/ and alembic/versions/
_MIGRATIONS_FOLDER = r"(?:.*/)?(?:(?:alembic|migrations)/versions|migrations?|migrate|changelog)/"
_MIGRATES = r"(?i)migrat|alembic|flyway|liquibase|(?<![a-z])db(?![a-z])|upgrade"
_SCHEMA = r"(?i)(?:^|/)[^/]*(?:schema|openapi|swagger)[^/]*$|\.(?:proto|graphql|gql|prisma|thrift|sql|avsc|fbs|xsd)$"
_READS_A_SCHEMA = r"(?i)gen|proto|schema|prisma|sqlc|\bbuf\b|(?<![a-z])db(?![a-z])"
_FILES_OF_SCRIPTS = {"make": "Makefile", "just": "justfile"} | dict.fromkeys(("npm", "pnpm", "yarn"), "package.json")


def inputs_among(changed: Sequence[str], command: PlacedCommand, project: Project) -> list[str]:
    """Return files, and folders with a slash at their end."""
    inputs = []
    for step in steps_of(command.line):
        step.folder = command.folder or ""
        if install := managers.install_in(step):
            inputs += _read_by_install(changed, install, step)
        elif step.program != "cp":  # to copy a sample again would wipe the person's own settings
            inputs += _read_by_program(changed, step, project)
    return list(dict.fromkeys(inputs))[:MAX_INPUTS]


def _read_by_install(changed: Sequence[str], install: Install, step: Step) -> list[str]:
    """To install one package by its name will not help after the next pull."""
    if install.packages:
        return []
    names = set(manifests.MANIFESTS.get(install.ecosystem, ()))
    if install.requirements:
        names = {os.path.basename(word.text) for word in install.requirements}
    nearby = [path for path in changed if _is_in_reach(path, step.folder)]
    lockfiles = [path for path in nearby if os.path.basename(path) in (install.manager.lockfile, "go.sum")]
    # A manifest also changes for a new script or version, and a lockfile only for packages.
    return lockfiles or [path for path in nearby if os.path.basename(path) in names]


def _is_in_reach(path: str, folder: str) -> bool:
    """A workspace's lockfile is above the package in which the install ran."""
    return whereabouts.is_within(path, folder) or whereabouts.is_within(folder, os.path.dirname(path))


def _read_by_program(changed: Sequence[str], step: Step, project: Project) -> list[str]:
    if step.subcommand == "submodule":
        return [path for path in changed if path == ".gitmodules"]
    line = " ".join(word.text for word in step.words)
    told = f"{line}\n{_text_of_script(step, project)}"
    if re.search(_MIGRATES, told) and (folders := _migration_folders(changed, project)):
        return folders

    own_script = {step.path_of(word) for word in step.words[:2]}
    named = [path for path in changed if path not in own_script and _is_named_in(told, path)]
    if named:
        return _schemas_among(named) or named
    if re.search(_READS_A_SCHEMA, line):
        return _schemas_among(changed)
    return []


def _migration_folders(changed: Sequence[str], project: Project) -> list[str]:
    folders = [found[0] for path in changed if (found := re.match(_MIGRATIONS_FOLDER, path))]
    if not folders:
        return []
    return folders + _folders_named_alike(folders[0], project)


def _schemas_among(paths: Sequence[str]) -> list[str]:
    return [path for path in paths if re.search(_SCHEMA, path) and not kinds.is_test(path)]


def _is_named_in(text: str, path: str) -> bool:
    is_an_input = not kinds.is_prose(path) and not kinds.is_test(path)
    return is_an_input and re.search(rf"(?<![\w.-]){re.escape(os.path.basename(path))}(?![\w.-])", text) is not None


def _text_of_script(step: Step, project: Project) -> str:
    """Return the project's own script that the step runs, or the lines of its make target or package script."""
    if name := _FILES_OF_SCRIPTS.get(step.program):
        text = whereabouts.text_of(project, whereabouts.joined(step.folder, name))
        targets = "|".join(re.escape(word.text) for word in step.operands) or "all"
        return "".join(re.findall(rf'(?m)^(?:(?:{targets}):.*\n(?:[ \t].*\n?)*|\s*"(?:{targets})":.*\n)', text))
    paths = [project.relative(project.path(step.path_of(word))) for word in step.words[:2]]
    return "\n".join(whereabouts.text_of(project, path) for path in paths if path)


def _folders_named_alike(folder: str, project: Project) -> list[str]:
    """Each part of a project may have migrations of its own, and the next pull may touch another's."""
    name = os.path.basename(folder.rstrip("/"))
    folders = (found for found, _ in islice(walk(project), MAX_FOLDERS_SEARCHED))
    return [found for found in folders if re.fullmatch(_MIGRATIONS_FOLDER, found) and found.endswith(f"{name}/")]
