"""Whether a set-up step has been done here. Only files and variables are looked at, and nothing is run.

Each function returns None where it cannot see.
"""

import os
import re
import shutil
from collections.abc import Iterator

from epl_run.model import Error, Fix
from epl_run.project import Project
from epl_run.repair import whereabouts
from epl_run.repair.command_lines.steps import steps_of
from epl_run.repair.command_lines.traces import trace_of
from epl_run.repair.importing.python.modules import Finder
from epl_run.repair.missing import Missing, missing_in
from epl_run.repair.workspace import Workspace
from epl_run.system import context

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
                yield trace_of(step, project)


def _has_keys(found: re.Match[str], folder: str, project: Project) -> bool | None:
    path = project.relative(project.path(whereabouts.joined(folder, found["path"])))
    if not path:
        return None
    text = whereabouts.text_of(project, path)
    keys = re.findall(r"\b[A-Z_][A-Z\d_]*\b", found["keys"])
    return all(re.search(rf"(?m)^\W*(?:export )?{key}\s*=", text) for key in keys) if keys else None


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
        own = whereabouts.has_own_program(project, folder, missing.name)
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
