"""What has changed outside a project's code: its programs, and its variables."""

import json
import re
from collections.abc import Iterator

from epl_run.causes.setups import MANAGERS, TOOLCHAIN, own_programs
from epl_run.causes.suspect import Suspect, Tie
from epl_run.changes import kinds
from epl_run.changes.file_change import FileChange
from epl_run.changes.snapshot import KEYS, Content
from epl_run.learning import variables
from epl_run.learning.named_files import named_by_error
from epl_run.learning.wording import listed
from epl_run.model import Error, Program, Run, Setup
from epl_run.project import Project
from epl_run.repair.missing import missing_in
from epl_run.repair.workspace import Workspace
from epl_run.store.last_passes import LastPass
from epl_run.syntax import languages
from epl_run.syntax.words import has_word

# Weights, on the scale of hunks. One that the error points at has about 10, and one that it may reach about 0.
NAMED = 30.0
LIKELY = 20.0
PLAUSIBLE = 2.0
REMOTE = -9.0
MAX_VARIABLES_SEARCHED = 20
# Programs are compared by where they are found, which says more than these do.
_TOLD_BY_PROGRAMS = {"PATH", "VIRTUAL_ENV_PROMPT", "CONDA_PREFIX", "CONDA_SHLVL", "NVM_INC", *MANAGERS}
# Interpreters and compilers read these by themselves.
_READ_BY_TOOLS = (
    r"(?:PYTHON|CLASS|NODE_|GO|C|C_INCLUDE_|LIBRARY_|LD_LIBRARY_|PKG_CONFIG_|GEM_)PATH|NODE_(?:ENV|OPTIONS)|CC|CXX"
    r"|(?:C|CXX|CPP|LD|RUST|GO)FLAGS|DJANGO_SETTINGS_MODULE|RAILS_ENV"
)


class Surroundings:
    def __init__(self, project: Project, failed: Run, error: Error) -> None:
        self._failed = failed
        self._error = error
        self._files_of_error = named_by_error(error)
        self._workspace = Workspace(project)
        self._family = languages.family(languages.of_error(error.file, error.tool) or languages.of_project(project))

    def since(self, passed: LastPass) -> list[Suspect]:
        suspects: list[Suspect] = []
        if passed.setup and self._failed.setup:
            suspects += self._other_toolchain(passed.setup, self._failed.setup)
        before, after = passed.variables, self._failed.variables
        names = [name for name in variables.differing(before, after) if name not in _TOLD_BY_PROGRAMS]
        return suspects + self._of_variables({name: _fate_of(name, before, after) for name in names})

    def in_env_file(self, change: FileChange) -> list[Suspect]:
        """Only a mark of each value is kept, so there is no diff."""
        if any(side and side.kind != KEYS for side in (change.before, change.after)):
            return [
                Suspect("environment", "it sets variables", PLAUSIBLE, words=f"{change.path} changed", file=change.path)
            ]
        before, after = _marks_in(change.before), _marks_in(change.after)
        names = [name for name in sorted({*before, *after}) if before.get(name) != after.get(name)]
        fates = {name: f"{_fate_of(name, before, after)} in {change.path}" for name in names}
        return [suspect._replace(file=change.path) for suspect in self._of_variables(fates)]

    def _other_toolchain(self, old: Setup, new: Setup) -> Iterator[Suspect]:
        """One cause, such as a virtualenv that was left, changes several programs, so they are one suspect."""
        own = own_programs(self._failed.command)
        names = [name for name in old.programs if name in own or TOOLCHAIN.get(name, "") == self._family]
        names.sort(key=lambda name: (name != self._failed.command[0], name not in own))
        programs = [_fate_of_program(name, old.programs[name], new.programs.get(name)) for name in names]
        managers = [_fate_of_manager(name, old, new) for name in MANAGERS if MANAGERS[name] == self._family]
        fates = [*filter(None, programs), *filter(None, managers)]
        if not fates:
            return
        words = fates[0]
        if manager := next(filter(None, managers), None):
            words = manager if manager == words else f"{manager}; {words.partition(' (it was')[0]}"
        if self._is_about_the_toolchain():
            yield Suspect("environment", "the error is of a kind that this brings", LIKELY, tie=Tie.NAMED, words=words)
        else:
            yield Suspect("environment", "another version may behave differently", PLAUSIBLE, words=words)

    def _is_about_the_toolchain(self) -> bool:
        missing = missing_in(self._error)
        is_not_installed = missing is not None and missing.kind not in ("file", "permission", "other")
        return is_not_installed or self._error.category == "environment"

    def _of_variables(self, fates: dict[str, str]) -> list[Suspect]:
        suspects = []
        others = []
        for position, (name, fate) in enumerate(fates.items()):
            suspect = self._if_it_matters(name, may_search=position < MAX_VARIABLES_SEARCHED)
            if suspect:
                suspects.append(suspect._replace(words=f"{name} {fate}"))
            else:
                others.append(f"{name} {fate}")
        if others:
            suspects.append(
                Suspect("environment", "nothing ties it to the error", REMOTE, Tie.UNLIKELY, words=listed(others))
            )
        return suspects

    def _if_it_matters(self, name: str, *, may_search: bool) -> Suspect | None:
        error = self._error
        if has_word(f"{error.message} {error.source} {error.details}", name):
            return Suspect("environment", "the error names it", NAMED, tie=Tie.NAMED)
        if re.fullmatch(_READ_BY_TOOLS, name):
            if self._is_about_the_toolchain():
                return Suspect("environment", "the tools find their parts by it", LIKELY, tie=Tie.NAMED)
            return Suspect("environment", "the tools read it", PLAUSIBLE)
        reader = self._reader_of(name) if may_search and not variables.is_a_preference(name) else None
        if reader is None:
            return None
        tie = Tie.LED_TO if reader in self._files_of_error else Tie.POSSIBLE
        return Suspect("environment", f"{reader} reads it", PLAUSIBLE, tie)

    def _reader_of(self, name: str) -> str | None:
        """Look for `environ["NAME"]`, `process.env.NAME` or `${NAME}`, in the error's own files first."""
        paths = [path for path in self._workspace.paths if languages.of_file(path) or kinds.is_config(path)]
        paths.sort(key=lambda path: path not in self._files_of_error)
        reading = rf"""(?i:env)\w*(?:\.\w+)?(?:\.|[(\[]["']){name}\b|\$[{{(]?{name}\b"""
        for path in self._workspace.paths_holding(name, paths):
            if re.search(reading, self._workspace.text(path)):
                return path
        return None


def _marks_in(env_file: Content | None) -> dict[str, int]:
    return dict(json.loads(env_file.data)) if env_file else {}


def _fate_of(name: str, before: dict[str, int], after: dict[str, int]) -> str:
    if name not in after:
        return "is no longer set"
    if name not in before:
        return "has been set"
    return "has another value"


def _fate_of_program(name: str, old: Program, new: Program | None) -> str | None:
    if new is None:
        return f"{name} is no longer on PATH (it was {old.path})"
    if new.path != old.path:
        return f"{name} is now {new.path} (it was {old.path})"
    if new.real_path != old.real_path:
        return f"{name} now leads to {new.real_path} (it was {old.real_path})"
    if new.stamp != old.stamp:
        return f"{new.path} has been replaced"
    return None


def _fate_of_manager(name: str, old: Setup, new: Setup) -> str | None:
    before, after = old.managers.get(name), new.managers.get(name)
    if before == after:
        return None
    if after is None:
        return f"{name} is no longer set (it was {before})"
    return f"{name} is now {after}"
