"""Run the commands of a stored fix."""

import os
import subprocess

from epl_run import redact
from epl_run.fish.writing import as_typed_here
from epl_run.model import PlacedCommand
from epl_run.problems import Problem
from epl_run.project import Project
from epl_run.store import typed_commands
from epl_run.system import clock, context

_CHANGE_THE_SHELL = ("export", "unset", "source", ".", "nvm")
_STDERR = 2


def why_not_runnable(command: str) -> str | None:
    """Return why the person has to run the command themselves, or None if `epl apply` may."""
    if redact.MASK in command or not command.isprintable():
        return "that command holds a masked secret or hidden characters, so run it yourself"
    if changes_the_shell(command):
        return f"`{as_typed_here(command)}` changes the shell itself, so run it yourself"
    return None


def changes_the_shell(command: str) -> bool:
    """Return whether the command is of use only in the person's own shell."""
    words = command.split()
    return bool(words) and words[0] in _CHANGE_THE_SHELL


def stays_within(project: Project, folder: str) -> bool:
    """Return whether a folder is the project's, wherever its links lead."""
    real_path = os.path.realpath(project.path(folder))
    return f"{real_path}/".startswith(f"{os.path.realpath(project.root).rstrip('/')}/")


def full_folder(project: Project, command: PlacedCommand) -> str:
    """Return the folder to run the command in. An earlier command may have made it, or taken it away."""
    folder = command.folder or ""
    path = os.path.normpath(project.path(folder))
    if not os.path.isdir(path) or not stays_within(project, folder):
        raise Problem(f"`{command.line}` was not run: {folder} is no folder of this project")
    return path


def run(command: str, project: Project, cwd: str) -> None:
    """Run a command in a shell. It counts as typed, so that an open cycle can learn it."""
    # With CDPATH, a `cd` in the command could lead to another folder than the one that was checked.
    variables = {name: value for name, value in context.environment().items() if name != "CDPATH"}
    status = subprocess.call(command, shell=True, cwd=cwd, env=variables, stdout=_STDERR)
    if status != 0:
        raise Problem(f"`{command}` ended with status {status}")
    if os.path.isdir(project.cycles_folder):
        typed_commands.add(project, clock.now(), command, cwd)
