"""A fix that lies in the environment: a variable that was set, or a virtualenv that was activated."""

import os
import re
import shlex
from collections.abc import Mapping

from epl_run import redact
from epl_run.learning import variables
from epl_run.model import Error, Run
from epl_run.project import Project
from epl_run.syntax.tokens import identifiers
from epl_run.system import context

# More variables than this differ only between two terminals, and then none of them stands out.
MAX_UNNAMED_VARIABLES = 3
MAX_VALUE_LENGTH = 300
# People set these to see why something fails.
_ONLY_SAYS_MORE = r"(?:\w+_)?(?:DEBUG|VERBOSE|TRACE|BACKTRACE|LOG|LOG_?LEVEL)|V"
# "source .env", "nvm use 22" and "eval $(opam env)", wherever on the line.
_SETS_ANY_VARIABLE = r"(?:^|[;&|] *)(?:source|\.|eval|nvm|conda|mamba|micromamba|workon|deactivate|module|sdk)(?: |$)"


class ChangedEnvironment:
    """How the environment of a run differs from that of the failure before it.

    Only digests were kept, so the values come from the present environment, where it still has them.
    """

    def __init__(self, project: Project, failed: Run, later: Run, typed: list[str]) -> None:
        self._project = project
        self._failed = failed
        self._later = later
        self._names = _not_set_by(typed, variables.differing(failed.variables, later.variables))
        self._values = _values_still_known(later.variables)

    def commands_named_by(self, error: Error) -> list[str]:
        """Return the commands that set the variables which the error speaks of."""
        words = identifiers(f"{error.message} {error.source} {error.details}")
        return self._settings([name for name in self._names if name in words and name != "PATH"])

    def commands(self) -> list[str]:
        """Return the commands that make the whole difference, or none if it is too large to be one fix."""
        if activation := self._activation():
            return [activation]
        if len(self._names) > MAX_UNNAMED_VARIABLES:
            return []
        names = [name for name in self._names if not variables.is_a_preference(name)]
        return self._settings([name for name in names if not re.fullmatch(_ONLY_SAYS_MORE, name)])

    def _activation(self) -> str | None:
        """Activating sets several variables, and is one step."""
        if "VIRTUAL_ENV" in self._names:
            if "VIRTUAL_ENV" not in self._later.variables:
                return "deactivate"
            if folder := self._values.get("VIRTUAL_ENV"):
                return f"source {self._path_from_run(f'{folder}/bin/activate')}"
        if "CONDA_DEFAULT_ENV" in self._names and (name := self._values.get("CONDA_DEFAULT_ENV")):
            return f"conda activate {shlex.quote(name)}"
        return None

    def _path_from_run(self, path: str) -> str:
        if self._project.relative(path):
            path = os.path.relpath(os.path.realpath(path), self._later.cwd)
        return shlex.quote(path)

    def _settings(self, names: list[str]) -> list[str]:
        """Return a command for each variable, or none at all if one of them cannot be told."""
        commands = []
        for name in names:
            command = self._setting(name)
            if command is None:
                return []
            commands.append(command)
        return commands

    def _setting(self, name: str) -> str | None:
        if name not in self._later.variables:
            return f"unset {name}"
        value = self._values.get(name)
        if value is None:
            return None
        written = self._as_longer_list(name, value) or _quoted(name, value)
        if len(written) > MAX_VALUE_LENGTH or not written.isprintable():
            return None
        return f"export {name}={written}"

    def _as_longer_list(self, name: str, value: str) -> str | None:
        """Return `bin:$PATH` for a list of folders that has only gained some at one end."""
        old_digest = self._failed.variables.get(name)
        for colon in re.finditer(":", value):
            front, back = value[: colon.start()], value[colon.end() :]
            if variables.digest(back) == old_digest:
                return f"{_quoted(name, front)}:${name}"
            if variables.digest(front) == old_digest:
                return f"${name}:{_quoted(name, back)}"
        return None


def _not_set_by(typed: list[str], names: list[str]) -> list[str]:
    """Leave out what a typed line has set, since that line says it better."""
    if any(re.search(_SETS_ANY_VARIABLE, line) for line in typed):
        return []
    typed_words = identifiers(" ".join(typed))
    return [name for name in names if name not in typed_words]


def _values_still_known(digests: Mapping[str, int]) -> dict[str, str]:
    present = _without_hidden_values(context.environment())
    return {name: value for name, value in present.items() if digests.get(name) == variables.digest(value)}


def _without_hidden_values(environment: Mapping[str, str]) -> Mapping[str, str]:
    """Where a line that was kept out of history may have set variables, the shell hook names those that are safe."""
    if "EPL_SHOWN_NAMES" not in environment:
        return environment
    shown = {*environment["EPL_SHOWN_NAMES"].split(), "VIRTUAL_ENV", "CONDA_DEFAULT_ENV"}
    return {name: value for name, value in environment.items() if name in shown}


def _quoted(name: str, value: str) -> str:
    (setting,) = redact.mask_words([f"{name}={value}"])
    masked = setting.removeprefix(f"{name}=")
    if masked == redact.MASK:
        return masked
    return shlex.quote(masked)
