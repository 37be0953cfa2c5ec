"""A lockfile that has changed, with no install since."""

import glob
import os
import re
from collections.abc import Iterator

from epl_run.causes.surroundings import LIKELY, PLAUSIBLE
from epl_run.causes.suspect import Suspect, Tie
from epl_run.changes.edits import Edit, edits_of
from epl_run.changes.file_change import FileChange
from epl_run.changes.unseen import changed_ns
from epl_run.model import Error, Run
from epl_run.project import Project
from epl_run.repair.missing import MODULE_KINDS, missing_in
from epl_run.store.last_passes import LastPass
from epl_run.syntax import languages

# Cargo and Go fetch what is missing by themselves, so their lockfiles are not here.
_FAMILIES = {
    r"package-lock\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lock": "javascript",
    r"uv\.lock|poetry\.lock|pdm\.lock|Pipfile\.lock|requirements.*\.txt": "python",
    r"Gemfile\.lock": "ruby",
    r"composer\.lock": "php",
}
# An install writes these, beside the lockfile.
_MARKS_OF_AN_INSTALL = {
    "javascript": ("node_modules/.package-lock.json", "node_modules/.modules.yaml", "node_modules/.yarn-*", ".pnp.cjs"),
    "python": ("*venv/lib/python*/site-packages", ".venv/lib/python*/site-packages"),
    "ruby": ("vendor/bundle/ruby/*/gems",),
    "php": ("vendor/composer/installed.json",),
}
_INSTALLING_WORDS = {"install", "i", "ci", "sync", "add", "update", "pip-sync"}
# An install writes the lockfile too, at times after its last package.
INSTALL_NS = 2_000_000_000


def not_installed(project: Project, failed: Run, change: FileChange, passes: list[LastPass]) -> Suspect | None:
    """`passes` are all that are remembered in the project, for an install may be among them."""
    family = _family_of(change.path)
    error = failed.errors[0]
    error_family = languages.family(languages.of_error(error.file, error.tool))
    if family is None or change.after is None or error_family not in (family, None):
        return None
    written_ns = changed_ns(project.path(change.path))
    installs_ns = [passed.ended_ns for passed in passes if not _INSTALLING_WORDS.isdisjoint(passed.command)]
    installs_ns += map(changed_ns, _marks(project, failed, change.path, family))
    if any(_is_install_of(written_ns, install_ns, passes) for install_ns in installs_ns):
        return None

    edits = edits_of([change])
    words = f"{change.path} changed, with no install since"
    suspect = Suspect("environment", "what is installed may be out of date", PLAUSIBLE, words=words, file=change.path)
    if named := _edit_that_adds_the_missing(error, edits):
        return suspect._replace(reason="it brings what the error lacks", weight=LIKELY, tie=Tie.NAMED, edit=named)
    return suspect._replace(edit=next(iter(edits), None))


def _is_install_of(written_ns: int, install_ns: int, passes: list[LastPass]) -> bool:
    has_passed_between = any(install_ns <= passed.started_ns <= written_ns for passed in passes)
    return install_ns >= written_ns - INSTALL_NS and not has_passed_between


def _family_of(path: str) -> str | None:
    name = os.path.basename(path)
    return next((family for names, family in _FAMILIES.items() if re.fullmatch(names, name)), None)


def _marks(project: Project, failed: Run, lockfile: str, family: str) -> Iterator[str]:
    folder = glob.escape(project.path(os.path.dirname(lockfile)))
    for mark in _MARKS_OF_AN_INSTALL[family]:
        yield from glob.glob(os.path.join(folder, mark))
    if family == "python" and failed.setup and (python := failed.setup.programs.get("python")):
        yield from glob.glob(f"{glob.escape(os.path.dirname(python.path))}/../lib/python*/site-packages")


def _edit_that_adds_the_missing(error: Error, edits: list[Edit]) -> Edit | None:
    missing = missing_in(error)
    if missing is None or missing.kind not in MODULE_KINDS:
        return None
    name = missing.package.lower().replace("_", "-")
    return next((edit for edit in edits if name in "".join(edit.unmasked.added).lower().replace("_", "-")), None)
