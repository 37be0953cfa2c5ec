"""Whether a set-up step has been done here. Only files and variables are looked at, and nothing is run.

Each function returns None where it cannot see.
"""

import os
import re
import shutil
from collections.abc import Callable, Iterator

from epl_run.model import Error, Fix
from epl_run.project import Project
from epl_run.repair import whereabouts
from epl_run.repair.command_lines.steps import Step, steps_of
from epl_run.repair.importing.python.modules import Finder
from epl_run.repair.missing import Missing, missing_in
from epl_run.repair.workspace import Workspace
from epl_run.system import context

_FOLDERS_OF_PROGRAMS = ("node_modules/.bin", ".venv/bin", "venv/bin")
_FOLDERS_OF_HEADERS = ("/usr/include", "/usr/local/include", "/opt/homebrew/include")
# "Set PORT and HOST in .env", as a summary tells of a file whose values are never stored.
_KEYS_SET = r"^Set (?P<keys>.+?) in (?P<path>\S*\.env[\w.]*)"
# echo PORT=80 >> .env
_KEY_APPENDED = r"""^(?:echo|printf) ['"]?(?:export )?(?P<keys>\w+)=.*>\s*(?P<path>[\w./-]+)$"""


def is_done(fix: Fix, error: Error, project: Project) -> bool | None:
    """What a command leaves behind is a surer sign than what the error lacked, which it may have got some other way."""
    traces = list(_traces_of(fix, project))
    if False in traces:
        return False
    if traces and all(traces):
        return True
    missing = missing_in(error)
    return _is_there(missing, fix, error, project) if missing else None


def _traces_of(fix: Fix, project: Project) -> Iterator[bool | None]:
    if keys_set := re.match(_KEYS_SET, fix.summary):
        yield _has_keys(keys_set, "", project)
    for command in fix.placed_commands:
        folder = fix.folder if command.folder is None else command.folder
        if appended := re.match(_KEY_APPENDED, command.line):
            yield _has_keys(appended, folder, project)
            continue
        for step in steps_of(command.line):
            step.folder = folder
            if step.program == "cd":
                folder = whereabouts.joined(folder, step.subcommand)
            else:
                yield _trace_of(step, project)


def _has_keys(found: re.Match[str], folder: str, project: Project) -> bool | None:
    path = project.relative(project.path(whereabouts.joined(folder, found["path"])))
    if not path:
        return None
    text = whereabouts.text_of(project, path)
    keys = re.findall(r"\b[A-Z_][A-Z\d_]*\b", found["keys"])
    return all(re.search(rf"(?m)^\W*(?:export )?{key}\s*=", text) for key in keys) if keys else None


def _trace_of(step: Step, project: Project) -> bool | None:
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


def _is_there(missing: Missing, fix: Fix, error: Error, project: Project) -> bool | None:
    """Return whether what the error lacked is here now."""
    folder = os.path.dirname(error.file) if error.file else fix.folder
    if not missing.name.isprintable() or not project.relative(project.path(whereabouts.joined(folder, "file"))):
        return None
    if missing.kind == "python":
        return (
            Finder(Workspace(project), error.file or whereabouts.joined(folder, "file")).find(missing.name) is not None
        )
    if missing.kind == "node":
        return whereabouts.nearest(project, folder, [f"node_modules/{missing.package}"]) is not None
    if missing.kind == "program":
        own = whereabouts.nearest(project, folder, [f"{place}/{missing.name}" for place in _FOLDERS_OF_PROGRAMS])
        return bool(own or shutil.which(missing.name, path=context.environment().get("PATH", "")))
    if missing.kind == "header":
        places = [project.path(folder), project.root, *_FOLDERS_OF_HEADERS]
        return any(os.path.exists(f"{place}/{missing.name}") for place in places) or None
    if missing.kind == "file":
        return _is_file_there(missing.name, [fix.folder, folder, ""], project)
    return None


def _is_file_there(name: str, folders: list[str], project: Project) -> bool | None:
    """A path outside the project was another person's, and an import may leave out the file's ending."""
    paths = [project.relative(os.path.join(project.path(folder), name)) for folder in folders]
    if name.startswith("~") or not any(paths):
        return None
    if any(path and os.path.exists(project.path(path)) for path in paths):
        return True
    _, ending = os.path.splitext(name)
    return False if ending else None
