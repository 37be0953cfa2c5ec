"""Show the settings in force and where epl keeps its files, or change a setting.

examples:
  epl config
  epl config set ignore_projects '~/clients/*'
  epl config edit
"""

import argparse
import json
import os
import textwrap

from epl_run import config
from epl_run.config import config_file
from epl_run.model import Json
from epl_run.options.flags import add_json
from epl_run.problems import BadUsage, Problem
from epl_run.project import Project
from epl_run.records import encoding, toml_text
from epl_run.records.plain import Invalid, plain_key
from epl_run.system import files, places
from epl_run.views import as_json
from epl_run.views.text import output, remark, safe


def configure(parser: argparse.ArgumentParser) -> None:
    actions = ("show", "get", "set", "unset", "edit", "path")
    parser.add_argument("action", nargs="?", choices=actions, default="show")
    parser.add_argument("key", nargs="?", metavar="KEY")
    parser.add_argument("values", nargs="*", metavar="VALUE", help="one value, or the items of a list")
    add_json(parser)


def execute(options: argparse.Namespace) -> int:
    path = places.config_file()
    project = Project.here()
    if options.action in ("get", "set", "unset") and options.key not in config_file.KEYS:
        raise BadUsage(f"name one of these settings: {', '.join(config_file.KEYS)}")
    if options.action == "edit":
        _edit(path)
    elif options.action == "set":
        _change(path, options.key, options.values)
    elif options.action == "unset":
        _change(path, options.key, None)
    settings = vars(config.load(project))
    problems = config_file.problems(project)
    for problem in problems:
        remark(f"{problem} (the default is used)")
    _show(options, settings, problems)
    return 1 if problems else 0


def _show(options: argparse.Namespace, settings: Json, problems: list[str]) -> None:
    paths = {"config": places.config_file(), "data": places.data(), "state": places.state()}
    if options.action == "path" and options.json:
        output(json.dumps(paths["config"]))
    elif options.action == "path":
        output(paths["config"])
    elif options.key:
        output(safe(json.dumps(settings[options.key], ensure_ascii=options.json)))
    elif options.json:
        as_json.show(settings | {"paths": paths, "problems": problems})
    elif options.action == "show":
        heading = "".join(f"# {name:6} {path}\n" for name, path in paths.items())
        output(safe(heading + _described(settings)), end="")


def _described(settings: Json, prefix: str = "") -> str:
    """Return the settings as TOML, each below its meaning. A `prefix` of "# " comments them out."""
    parts = []
    for key, value in settings.items():
        assignment = toml_text.dumps({key: value}).decode()
        parts.append(f"\n# {config_file.KEYS[key].meaning}\n")
        parts.append(textwrap.indent(assignment, prefix))
    return "".join(parts)


def _edit(path: str) -> None:
    from epl_run.views.editor import edited

    def check(data: bytes, draft: str) -> None:
        if problems := config_file.read(draft).problems:
            raise Problem(problems[0])

    defaults = _described(vars(config.Config()), prefix="# ")
    template = f"version = {config_file.VERSION}\n{defaults}".encode()
    if data := edited("config.toml", files.read(path) or template, check):
        files.write_through_link(path, data)


def _change(path: str, key: str, words: list[str] | None) -> None:
    """Set the key to what the words say, or without them take it out of the file."""
    data = files.read(path) or b""
    try:
        current = toml_text.loads(data)
    except Invalid as error:
        raise Problem(f"{path}: {error}; mend it with `epl config edit`") from None
    document = {name: value for name, value in current.items() if plain_key(name) != key}
    if words is not None:
        document[key] = _value_from(words, key)
    document = {"version": config_file.VERSION} | document

    def with_plain_key(settings: Json) -> Json:
        return {_respelled(name, key): value for name, value in settings.items()}

    files.write_through_link(path, toml_text.rewrite(encoding.decode(data), document, with_plain_key))


def _respelled(name: str, key: str) -> str:
    return key if plain_key(name) == key else name


def _value_from(words: list[str], key: str) -> object:
    if key.endswith("_projects"):
        words = [_absolute_if_relative(word) for word in words]
    is_list = isinstance(getattr(config.Config(), key), list)
    value = words if is_list else " ".join(words)
    try:
        return config_file.checked(key, value)
    except Invalid as error:
        raise BadUsage(str(error)) from None


def _absolute_if_relative(glob: str) -> str:
    """A later run is in another folder, where "." would mean something else."""
    first_part, _, _ = glob.partition("/")
    if first_part in (".", ".."):
        return os.path.abspath(glob)
    return glob
