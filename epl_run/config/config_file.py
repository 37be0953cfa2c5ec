"""Read and check one config.toml."""

import os
import re
from typing import Any, NamedTuple

from epl_run.model import Category, Json
from epl_run.project import Project
from epl_run.records import encoding, toml_text
from epl_run.records.plain import Invalid, from_plain, plain_key, to_plain
from epl_run.system import cpu_time, files, places

VERSION = 1
MAX_BYTES = 1_000_000
# A project's file is read before every run there, and its lists are gone through.
MAX_PROJECT_BYTES = 100_000
MAX_PROJECT_ITEMS = 1000
MAX_PROJECT_FORMATS = 10  # each may take a second before it is cut short
SECONDS_TO_COMPILE = 0.25  # for all formats; usual ones take a millisecond each
_PROGRAM_NAME = r"[A-Za-z0-9_.+/@][A-Za-z0-9_.+/@-]*"


class Format(NamedTuple):
    pattern: str = ""
    name: str = "custom"
    category: Category = "build"
    begins: str = ""  # the first line of a round, for a tool that keeps running
    ends: str = ""  # and its last


class Key(NamedTuple):
    kind: Any
    meaning: str
    # A repository is untrusted: it may only add to lists that run nothing and reveal nothing.
    for_projects: bool = False


KEYS = {
    "answer_commands": Key(list[str], "Commands whose non-zero status is an answer, not an error.", for_projects=True),
    "ignore_projects": Key(list[str], "Path globs of projects that are never recorded."),
    "local_only_projects": Key(list[str], "Path globs of projects whose fixes are never synced."),
    "ignore_files": Key(list[str], "Files that are never part of a fix, in .gitignore syntax.", for_projects=True),
    "wrap": Key(list[str], "More programs for the shell hook to wrap.", for_projects=True),
    "monitor": Key(bool, "Whether a background monitor journals edits while a cycle is open."),
    "remember_passes": Key(bool, "Whether each command's last pass is kept, with copies, for `epl why`."),
    "max_patterns": Key(int, "Past this many patterns, stale ones are archived."),
    "formats": Key(list[Format], "Your own error formats: regular expressions with named groups.", for_projects=True),
}


class Settings(NamedTuple):
    values: Json
    problems: list[str]


def read(path: str, *, from_project: bool = False) -> Settings:
    """Return the file's valid settings, and a message for each that is not."""
    try:
        document = _read_document(path, MAX_PROJECT_BYTES if from_project else MAX_BYTES)
    except FileNotFoundError:
        return Settings({}, [])
    except (OSError, Invalid) as error:
        return Settings({}, [f"{path}: {error}"])
    settings = Settings({}, [])
    for key, value in document.items():
        name = plain_key(key)
        if name == "version":
            continue
        try:
            settings.values[name] = checked(name, value, from_project=from_project)
        except Invalid as error:
            settings.problems.append(f"{path}: {error}")
    return settings


def problems(project: Project) -> list[str]:
    """Return what is wrong in the user's config and in the project's."""
    user_path = places.config_file()
    project_path = project.path(".epl/config.toml")
    found = read(user_path).problems
    if os.path.isfile(project_path) and project_path != user_path:
        found += read(project_path, from_project=True).problems
    return found


def checked(name: str, value: object, *, from_project: bool = False) -> Any:
    """Return the value of a setting as plain data, or raise Invalid."""
    if name not in KEYS:
        raise Invalid(name, f"no such setting; there are {', '.join(KEYS)}")
    if from_project and not KEYS[name].for_projects:
        raise Invalid(name, "only your own config can set this, not a project's")
    converted = from_plain(KEYS[name].kind, value, name)
    if name == "max_patterns" and converted < 1:
        raise Invalid(name, "must be at least 1")
    if from_project and len(converted) > MAX_PROJECT_ITEMS:
        raise Invalid(name, f"a project may add at most {MAX_PROJECT_ITEMS:,}")
    if name == "wrap":
        _check_names(converted)
    if name == "formats":
        _check_formats(converted, from_project=from_project)
    return to_plain(converted)


def _read_document(path: str, limit: int) -> Json:
    with open(path, "rb", opener=files.opener) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise Invalid("", f"larger than the limit of {limit:,} bytes")
    return toml_text.parse(encoding.decode(data))


def _check_names(names: list[str]) -> None:
    for name in names:
        if not re.fullmatch(_PROGRAM_NAME, name):
            raise Invalid("wrap", f"{name!r} is not one name or path of a program, in letters, digits and _.+/@-")


def _check_formats(formats: list[Format], *, from_project: bool) -> None:
    if from_project and len(formats) > MAX_PROJECT_FORMATS:
        raise Invalid("formats", f"a project may add at most {MAX_PROJECT_FORMATS}")
    try:
        with cpu_time.limit(SECONDS_TO_COMPILE if from_project else cpu_time.UNLIMITED):
            for number, entry in enumerate(formats, 1):
                _check_format(entry, f"formats[{number}]")
    except cpu_time.OutOfTime:
        raise Invalid("formats", f"they take more than the limit of {SECONDS_TO_COMPILE} s to compile") from None


def _check_format(entry: Format, where: str) -> None:
    only_cuts_rounds = not entry.pattern and (entry.begins or entry.ends)
    if "message" not in _compiled(entry.pattern, f"{where}.pattern").groupindex and not only_cuts_rounds:
        raise Invalid(f"{where}.pattern", "needs a group (?P<message>...)")
    for key, expression in (("begins", entry.begins), ("ends", entry.ends)):
        if expression and _compiled(expression, f"{where}.{key}").search(""):
            raise Invalid(f"{where}.{key}", "matches an empty line, and so any line")


def _compiled(expression: str, where: str) -> re.Pattern[str]:
    try:
        return re.compile(expression)
    except (re.error, RecursionError, OverflowError) as error:
        raise Invalid(where, f"not a regular expression: {error}") from None
