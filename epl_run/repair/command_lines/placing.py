"""The folders here in which a fix's commands may run."""

import os
from collections.abc import Callable

from epl_run.project import MANIFESTS
from epl_run.repair import fix_commands, whereabouts
from epl_run.repair.command_lines import managers
from epl_run.repair.command_lines.steps import Step, steps_of
from epl_run.repair.situation import Situation
from epl_run.repair.whereabouts import is_within
from epl_run.repair.workspace import Declined
from epl_run.toolchains import danger
from epl_run.toolchains.cautions import folder_name
from epl_run.toolchains.invocation import Invocation
from epl_run.toolchains.lines import words_of

# Takes a command's folder there, and returns the one that answers to it here, if any does.
_Counterpart = Callable[[Situation, str], str | None]
_INSTALL_OUTSIDE_THE_PROJECT = ("pip", "pipx", "gem")


def folders_there(situation: Situation) -> list[str]:
    """A command whose folder is not known is taken to have run where the command that failed did."""
    folders = []
    for _, folder in situation.fix.placed_commands:
        folders.append(situation.fix.folder if folder is None else folder)
    return folders


def placements(situation: Situation) -> list[tuple[str, ...]]:
    """Return the ways to give each command a folder here, the likeliest first. Raises Declined if there is none."""
    found = []
    for counterpart in _counterparts(situation):
        folders = [counterpart(situation, there) for there in folders_there(situation)]
        placement = tuple(folder for folder in folders if folder is not None)
        if len(placement) == len(folders) and _is_allowed(situation, placement):
            found.append(placement)
    if not found:
        names = " and ".join(dict.fromkeys(map(folder_name, folders_there(situation))))
        raise Declined(f"it was run in {names}, and no folder here answers to that")
    return list(dict.fromkeys(found))


def ends_with_changed_command_line(situation: Situation) -> bool:
    """Running that would not mend the command that failed: it takes its place."""
    fix = situation.fix
    if fix.kind == "arguments":
        return True
    return bool(fix.command) and Invocation(words_of(fix.commands[-1])).key == Invocation(fix.command).key


def _counterparts(situation: Situation) -> list[_Counterpart]:
    by_evidence: list[_Counterpart] = [_beside_the_failure, _package_at_fault, _own_if_above]
    fix = situation.fix
    if all(command.folder is None for command in fix.placed_commands):
        return by_evidence
    if all(map(_works_anywhere, steps_of("\n".join(fix.commands)))):
        return [_here, *by_evidence]
    if ends_with_changed_command_line(situation) and len(fix.commands) == 1:
        return [_here]
    if whereabouts.is_same_project(situation) and not _is_in_another_part(situation):
        return [_own]
    return by_evidence


def _works_anywhere(step: Step) -> bool:
    """Return whether the command acts on the shell or the machine, and so belongs to no folder."""
    if fix_commands.changes_the_shell(step.words[0].text):
        return True
    install = managers.install_in(step)
    if install is None or install.requirements or install.folders or "/" in step.words[0].text:
        return False
    return install.ecosystem == "system" or step.program in _INSTALL_OUTSIDE_THE_PROJECT or managers.is_global(step)


def _is_in_another_part(situation: Situation) -> bool:
    """Return whether the error is now in a part of the project that the commands' own folders do nothing for."""
    here = situation.folder
    there = situation.fix.folder
    is_beside = not is_within(here, there) and not is_within(there, here)
    if is_beside and any(is_within(folder, there) for folder in folders_there(situation)):
        return True
    return not is_within(_package_there(situation), _package_of(situation, whereabouts.folder_at_fault(situation)))


def _package_there(situation: Situation) -> str:
    if situation.learned.file:
        return _package_of(situation, os.path.dirname(situation.learned.file))
    return _package_of(situation, situation.fix.folder)


def _package_of(situation: Situation, folder: str) -> str:
    return os.path.dirname(whereabouts.nearest(situation.workspace.project, folder, MANIFESTS) or "")


def _own(situation: Situation, there: str) -> str:
    return there


def _here(situation: Situation, there: str) -> str:
    return situation.folder


def _beside_the_failure(situation: Situation, there: str) -> str | None:
    """Return the folder that stands to the failing command as this one did there."""
    way = os.path.relpath(f"/{there}", f"/{situation.fix.folder}")
    folder = whereabouts.joined(situation.folder, way)
    # From build/ to the root, and from a/b/ to a/, is the same way up, but not to the same kind of folder.
    if not there and situation.fix.folder and folder:
        return None
    followed_the_error = there != situation.fix.folder and _held_the_error(situation, there)
    if followed_the_error and not is_within(situation.error.file or folder, folder):
        return None
    return folder


def _held_the_error(situation: Situation, there: str) -> bool:
    return situation.learned.file is not None and is_within(situation.learned.file, there)


def _package_at_fault(situation: Situation, there: str) -> str | None:
    """A command that ran where the error was, runs where this one is."""
    if _held_the_error(situation, there) or there == situation.fix.folder:
        return whereabouts.package_at_fault(situation)
    return None


def _own_if_above(situation: Situation, there: str) -> str | None:
    """In a folder beside this one, the command would do nothing for this error."""
    if is_within(situation.folder, there):
        return there
    return None


def _is_allowed(situation: Situation, placement: tuple[str, ...]) -> bool:
    earlier_lines = ""
    for (line, own), folder in zip(situation.fix.placed_commands, placement, strict=True):
        if not _can_be_entered(situation, folder, earlier_lines):
            return False
        if own is not None and danger.is_destructive(line) and not _is_its_own(situation, line, own, folder):
            return False
        earlier_lines += f"{line}\n"
    return True


def _can_be_entered(situation: Situation, folder: str, earlier_lines: str) -> bool:
    project = situation.workspace.project
    if not folder.isprintable() or not fix_commands.stays_within(project, folder):
        return False
    may_be_made_first = os.path.basename(folder) in earlier_lines
    return os.path.isdir(project.path(folder)) or may_be_made_first


def _is_its_own(situation: Situation, line: str, own: str, folder: str) -> bool:
    path = situation.workspace.project.path(folder)
    if folder != own or os.path.realpath(path) != os.path.normpath(path):
        return False
    # Without git, a build folder counts as a project, so another project's root may be nothing like this one's.
    sweeps = any(harm.kind == "sweep" for harm in danger.harms_of(line))
    return bool(own) or not sweeps or whereabouts.is_same_project(situation)
