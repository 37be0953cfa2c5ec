"""Turn the commands of a stored fix into the commands for here. Nothing is run."""

import os
import re
import shlex
from collections.abc import Callable
from itertools import chain, compress
from typing import NamedTuple

from epl_run.diagnostics.usage import is_usage_error
from epl_run.model import PlacedCommand
from epl_run.repair import fix_commands, whereabouts
from epl_run.repair.command_lines import (
    file_commands,
    folders,
    git_commands,
    installing,
    managers,
    other_names,
    placing,
    risks,
    scripts,
    variables,
)
from epl_run.repair.command_lines.runnable import is_runnable
from epl_run.repair.command_lines.steps import NotHere, Step, rewritten, steps_of
from epl_run.repair.command_lines.traces import trace_of
from epl_run.repair.missing import missing_in
from epl_run.repair.situation import Situation
from epl_run.repair.workspace import Contradicted, Declined

# What follows `;`, `||` or `&` would run in the wrong folder if a `cd ... &&` before it failed.
_GOES_ON_REGARDLESS = r"[;\n]|\|\||(?<![&>])&(?![&>])"
_VERSION_OR_EXTRAS = r"(?<=.)[@<>=~!\[].*"
_ONLY_NEEDED_ONCE = ("venv", "virtualenv", "source", ".", "mkdir")
_RULES: dict[str, Callable[[Situation, Step], None]] = {
    "chmod": file_commands.chmod,
    "cp": file_commands.copy,
    "mv": file_commands.copy,
    "ln": file_commands.copy,
    "mkdir": folders.mkdir,
    "touch": file_commands.touch,
    "rm": file_commands.remove,
    "git": git_commands.adapt,
    "make": scripts.make,
    "npm": scripts.package_script,
    "pnpm": scripts.package_script,
    "yarn": scripts.package_script,
}


class AdaptedCommands(NamedTuple):
    commands: tuple[str, ...]  # to be run where the failing command ran
    placed: tuple[PlacedCommand, ...]  # the same, each in its own folder
    is_guess: bool  # whether one holds a name that only the error's text gives
    is_runnable: bool  # whether `epl apply` may be promised to mend the error with them
    risk: risks.Risk
    packages: set[str]  # those that they install by name
    needs_the_patch: bool  # whether they do nothing without it


def adapt(situation: Situation) -> AdaptedCommands:
    """Raises Contradicted if the project speaks against the commands, and Declined if nothing speaks for them."""
    if not situation.fix.commands:
        raise Declined("this fix has no commands")
    if situation.fix.kind == "history":
        raise Declined("this error went away with a pull, rebase or reset, which cannot be repeated")
    if _has_another_programs_arguments(situation):
        raise Contradicted("those were the arguments of another program")
    absences = []
    for placement in placing.placements(situation):
        try:
            return _adapt_in(situation, placement)
        except NotHere as absence:
            absences.append(str(absence))
    # A project that lacks the means to make a missing thing gets it in some other way. One that lacks another
    # project's way to start a server may well have its own.
    if missing_in(situation.error) or whereabouts.is_same_project(situation):
        raise Contradicted(absences[0])
    raise Declined(absences[0])


def _has_another_programs_arguments(situation: Situation) -> bool:
    """Scripts that ask for their arguments in the same words want different ones."""
    if situation.fix.kind != "arguments" or not is_usage_error(situation.learned):
        return False
    learned, error = situation.learned, situation.error
    is_same_complaint = (learned.message, learned.file) == (error.message, error.file)
    return not (is_same_complaint and whereabouts.is_same_project(situation))


def _with_this_root(situation: Situation, line: str) -> str:
    """A full path into the project there must not be followed from here."""
    there = situation.fix.project_path
    root = situation.workspace.project.root
    if not there or there == root:
        return line
    moved = re.sub(rf"(?<![\w./-]){re.escape(there)}(?![\w.-])", lambda _: root, line)
    if moved != line and shlex.quote(root) != root:
        raise Declined(f"it names {there}, which is another project")
    return moved


def _adapt_in(situation: Situation, placement: tuple[str, ...]) -> AdaptedCommands:
    lines = [_with_this_root(situation, line) for line in situation.fix.commands]
    steps_by_line = [steps_of(line) for line in lines]
    for steps, folder, folder_there in zip(steps_by_line, placement, placing.folders_there(situation), strict=True):
        _place(steps, folder, folder_there)
    to_do = _lines_still_to_run(situation, steps_by_line)
    all_steps = list(chain.from_iterable(compress(steps_by_line, to_do)))
    _adapt_steps(situation, all_steps)

    placed = []
    commands = []
    can_run_all = not placing.ends_with_changed_command_line(situation)
    for line, steps, folder in compress(zip(lines, steps_by_line, placement, strict=True), to_do):
        line_here = rewritten(line, steps)
        placed.append(PlacedCommand(line_here, folder))
        commands.append(_from_here(line_here, situation.folder, folder))
        can_run_all = can_run_all and is_runnable(situation, line_here, steps)
    risk = risks.risk_of(situation, placed, list(compress(situation.fix.placed_commands, to_do)))
    is_guess = any(step.is_guess for step in all_steps)
    can_run_all = can_run_all and not risk.is_too_high
    needs_the_patch = any(step.needs_the_patch for step in all_steps)
    packages = _packages_of(all_steps)
    return AdaptedCommands(tuple(commands), tuple(placed), is_guess, can_run_all, risk, packages, needs_the_patch)


def _lines_still_to_run(situation: Situation, steps_by_line: list[list[Step]]) -> list[bool]:
    """A person may have taken a fix's first steps already, such as making and activating a virtualenv."""
    project = situation.workspace.project
    to_do = []
    for steps in steps_by_line:
        is_done = all(step.program in _ONLY_NEEDED_ONCE and trace_of(step, project) for step in steps)
        to_do.append(not is_done)
    if situation.other_names or not any(to_do):
        return [True] * len(to_do)
    return to_do


def _packages_of(steps: list[Step]) -> set[str]:
    installs = filter(None, map(managers.install_in, steps))
    return {re.sub(_VERSION_OR_EXTRAS, "", word.text) for install in installs for word in install.packages}


def _place(steps: list[Step], folder: str, folder_there: str) -> None:
    """Tell each step of a line where it runs, here and there."""
    for step in steps:
        step.folder = folder
        step.folder_there = folder_there
        _check_stays_within(step)
        if step.program == "cd" and step.operands:
            folder = whereabouts.joined(folder, step.subcommand)
            folder_there = whereabouts.joined(folder_there, step.subcommand)


def _check_stays_within(step: Step) -> None:
    """The `..` of `cmake ..` was the project there, and must not be what lies around it here."""
    for word in step.operands:
        leaves_here = whereabouts.is_within(step.path_of(word), "..")
        if leaves_here and not whereabouts.is_within(whereabouts.joined(step.folder_there, word.text), ".."):
            raise NotHere(f"{word.text} is outside this project")


def _adapt_steps(situation: Situation, steps: list[Step]) -> None:
    for step in steps:
        step.is_alone = len(steps) == 1
        if not _uses_a_virtualenv_made_by(steps, step):
            _adapt_step(situation, step)
    other_names.check_answered(situation, steps)


def _uses_a_virtualenv_made_by(steps: list[Step], step: Step) -> bool:
    """Its script is not there yet."""
    makers = [each for each in steps if each.program in ("venv", "virtualenv") and each.operands]
    folders = tuple(f"{maker.path_of(maker.operands[-1])}/" for maker in makers)
    return (
        step.program in ("source", ".") and bool(step.operands) and step.path_of(step.operands[0]).startswith(folders)
    )


def _adapt_step(situation: Situation, step: Step) -> None:
    variables.check(situation, step)
    if step.program == "cd":
        if not os.path.isdir(situation.workspace.project.path(whereabouts.joined(step.folder, step.subcommand))):
            raise NotHere(f"there is no folder {step.subcommand} here")
    elif install := managers.install_in(step):
        installing.adapt(situation, step, install)
    elif step.program == "go" and step.texts[:2] == ["mod", "init"]:
        scripts.go_mod_init(situation, step)
    elif rule := _RULES.get(step.program):
        rule(situation, step)
    else:
        other_names.fill_slots(situation, step)
        scripts.any_program(situation, step)


def _from_here(command: str, here: str, folder: str) -> str:
    if folder == here:
        return command
    way = os.path.relpath(f"/{folder}", f"/{here}")
    if not way.startswith("."):
        way = f"./{way}"  # neither an option, nor looked up in CDPATH
    if fix_commands.changes_the_shell(command):  # a subshell would take the change away with it
        return f"cd {shlex.quote(way)} && {command} && cd -"
    if re.search(_GOES_ON_REGARDLESS, command):
        return f"(cd {shlex.quote(way)} || exit; {command})"
    return f"(cd {shlex.quote(way)} && {command})"
