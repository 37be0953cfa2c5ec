"""Whether a command has left here what it leaves behind. Each function returns None where it cannot see."""

import os
import re
from collections.abc import Callable

from epl_run.project import Project
from epl_run.repair import whereabouts
from epl_run.repair.command_lines.steps import Step
from epl_run.system import context


def trace_of(step: Step, project: Project) -> bool | None:
    if not all(word.is_literal for word in step.operands) and step.program != "export":
        return None
    look = _LOOKS.get(step.program)
    return look(step, project) if look else None


def _paths_of(step: Step, project: Project) -> list[str]:
    return [project.path(step.path_of(word)) for word in step.operands]


def _was_made(step: Step, project: Project) -> bool | None:
    return all(map(os.path.exists, _paths_of(step, project))) if step.operands else None


def _was_copied(step: Step, project: Project) -> bool | None:
    paths = _paths_of(step, project)
    if len(paths) != 2:
        return None
    source, target = paths
    if os.path.isdir(target) and not os.path.isdir(source):
        target = os.path.join(target, os.path.basename(source))
    return os.path.exists(target)


def _was_made_executable(step: Step, project: Project) -> bool | None:
    _, *paths = _paths_of(step, project) or [""]
    gives_the_right = re.fullmatch(r"[ugoa]*\+r?w?x|0?7\d\d", step.subcommand)
    return all(os.access(path, os.X_OK) for path in paths) if gives_the_right and paths else None


def _is_exported(step: Step, _: Project) -> bool | None:
    """A variable's value may rightly differ from one person to the next, but a search path must hold the folder."""
    settings = [text.partition("=") for text in step.texts]
    if not settings or any(name.endswith("PATH") and name in context.environment() for name, _, _ in settings):
        return None
    return all(context.environment().get(name) for name, _, _ in settings)


def _is_activated(step: Step, project: Project) -> bool | None:
    script, *_ = _paths_of(step, project) or [""]
    if not re.search(r"/bin/activate(?:\.\w+)?$", script):
        return None
    active = context.environment().get("VIRTUAL_ENV")
    return bool(active) and os.path.realpath(active or "") == os.path.realpath(os.path.dirname(os.path.dirname(script)))


def _has_a_virtualenv(step: Step, project: Project) -> bool | None:
    paths = _paths_of(step, project)
    return os.path.isfile(f"{paths[-1]}/pyvenv.cfg") if paths else None


def _has_node_modules(step: Step, project: Project) -> bool | None:
    """That the folder is there does not show that it has everything."""
    is_an_install = step.subcommand in ("", "ci", "i", "install") and "-g" not in step.flags
    has_the_folder = whereabouts.nearest(project, step.folder, ["node_modules", ".pnp.cjs"])
    return False if is_an_install and not has_the_folder else None


def _has_submodules(step: Step, project: Project) -> bool | None:
    paths = re.findall(r"(?m)^\s*path\s*=\s*(\S+)", whereabouts.text_of(project, ".gitmodules"))
    if step.subcommand != "submodule" or not paths:
        return None
    return all(os.path.exists(project.path(f"{path}/.git")) for path in paths)


_LOOKS: dict[str, Callable[[Step, Project], bool | None]] = {
    "cp": _was_copied,
    "ln": _was_copied,
    "mkdir": _was_made,
    "touch": _was_made,
    "chmod": _was_made_executable,
    "export": _is_exported,
    "source": _is_activated,
    ".": _is_activated,
    "venv": _has_a_virtualenv,
    "virtualenv": _has_a_virtualenv,
    "npm": _has_node_modules,
    "pnpm": _has_node_modules,
    "yarn": _has_node_modules,
    "git": _has_submodules,
}
