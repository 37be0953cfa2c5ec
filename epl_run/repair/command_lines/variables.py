"""Environment variables that a command sets, with `export`, in front of a program, or by activating a virtualenv."""

import glob
import os
import re

from epl_run.repair import whereabouts
from epl_run.repair.command_lines.steps import NotHere, Step
from epl_run.repair.missing import Missing, missing_in
from epl_run.repair.situation import Situation
from epl_run.repair.workspace import Contradicted
from epl_run.system import context

# Each variable that lists folders, with the kind of thing that is looked for in them.
_SEARCH_PATHS = {
    "PYTHONPATH": "python",
    "NODE_PATH": "node",
    "RUBYLIB": "ruby",
    "CPATH": "header",
    "LD_LIBRARY_PATH": "library",
    "PATH": "program",
}
_IN_A_VIRTUALENV = {"python": "lib/*/site-packages/{}*", "program": "bin/{}"}
_USUAL_VIRTUALENVS = (".venv", "venv", "env")
_ACTIVATION_SCRIPT = r"/bin/activate(?:\.fish)?$"
_WORKING_FOLDER = r"^(?:\$PWD|\$\{PWD\}|\$\(pwd\))(?=/|$)"


def check(situation: Situation, step: Step) -> None:
    if step.program in ("source", ".") and re.search(_ACTIVATION_SCRIPT, step.subcommand):
        _check_virtualenv(situation, step)
    for word in step.words:
        name, equals, value = word.text.partition("=")
        is_setting = step.program in ("export", "") or word.start < step.program_word.start
        if not (is_setting and equals):
            continue
        if context.environment().get(name) == value:
            raise Contradicted(f"{name} has that value already")
        here = missing_in(situation.error)
        if here and here.kind == _SEARCH_PATHS.get(name):
            _check_search_path(situation, step, value, here)
        elif here and here.name == name and _is_ordinary_key(situation):
            raise Contradicted(f"{name} is not read from the environment here")


def _check_virtualenv(situation: Situation, step: Step) -> None:
    missing = missing_in(situation.error)
    script = step.operands[0]
    path = context.expand_home(script.text)
    if missing is None or missing.kind not in _IN_A_VIRTUALENV or not script._replace(text=path).is_literal:
        return
    if not step.is_alone:  # a later step may install it
        return
    path = whereabouts.joined(step.folder, path)
    for candidate in _activation_scripts(situation, path):
        if _virtualenv_has(situation, candidate, missing):
            if candidate != path:
                step.replace_with_path(script, candidate)
            step.answers_the_name = True
            return
    raise NotHere(f"no virtualenv at {script.text} has {missing.package}")


def _activation_scripts(situation: Situation, path: str) -> list[str]:
    """Return the fix's own script, and then its likes in this project's virtualenv, which may have another name."""
    project = situation.workspace.project
    if not project.relative(project.path(path)):
        return [path]
    folder = os.path.dirname(re.sub(_ACTIVATION_SCRIPT, "", path))
    likes = [whereabouts.joined(folder, f"{name}/bin/{os.path.basename(path)}") for name in _USUAL_VIRTUALENVS]
    return [path, *likes]


def _virtualenv_has(situation: Situation, script: str, missing: Missing) -> bool:
    virtualenv = re.sub(_ACTIVATION_SCRIPT, "", situation.workspace.project.path(script))
    pattern = _IN_A_VIRTUALENV[missing.kind].format(glob.escape(missing.package))
    return bool(glob.glob(pattern, root_dir=virtualenv))


def _is_ordinary_key(situation: Situation) -> bool:
    """A dict lacks a key in the same words as the environment does."""
    source = situation.error.source.lower()
    return "env" in situation.learned.source.lower() and source != "" and "env" not in source


def _check_search_path(situation: Situation, step: Step, value: str, missing: Missing) -> None:
    first_part = missing.file_path.partition("/")[0]
    folders = []
    for entry in value.split(":"):
        entry = context.expand_home(re.sub(_WORKING_FOLDER, ".", entry))
        if re.fullmatch(r"\$\{?\w*PATH\}?", entry):  # what it held before
            continue
        if "$" in entry:
            return
        folders.append(situation.workspace.project.path(whereabouts.joined(step.folder, entry)))
    for folder in folders:
        if any(first_part in (name, whereabouts.stem_of(name)) for name in whereabouts.names_in(folder)):
            step.answers_the_name = True
            return
    raise NotHere(f"{missing.name} is not in {value}")
