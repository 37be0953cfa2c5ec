"""The one place that starts git.

Left to itself, even a git command that only reads may fetch, write in .git or start other programs. `ask` rules all
that out. Only `epl sync` uses `run`, in a repository of its own.
"""

import os
import subprocess
from collections.abc import Mapping
from typing import Literal

from epl_run.system import context

TIMEOUT = 20
# For more paths than this, the whole tree is listed instead, so that the command line stays short.
MAX_PATHS_AS_ARGUMENTS = 199

# Before you add one, see that it writes nothing: `git diff` and `git describe --dirty` refresh the index regardless.
ReadingCommand = Literal[
    "cat-file", "check-attr", "config", "diff-tree", "log", "ls-files", "ls-tree", "merge-base", "rev-list",
    "rev-parse", "show-ref", "status", "symbolic-ref", "var",
]  # fmt: skip
_READING_THE_INDEX = ("check-attr", "ls-files", "status")

# Set inside git's hooks, where they would point these calls at another index, tree or store of objects.
_LOCATING_VARIABLES = (
    "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH",
)  # fmt: skip
_ALWAYS = (
    "--no-optional-locks",  # or `git status` would write the index
    "--literal-pathspecs",  # a file's name is not a glob
    "-c",
    "core.fsmonitor=false",  # or git would start a daemon, or a program that the repository names
)
# A partial clone fetches an object that it lacks, which may prompt for a password and starts `git maintenance`.
_OFFLINE = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",  # for a git from before May 2024. Unlike `protocol.allow`, no setting outranks it.
}
_SETTINGS_THAT_WRITE = r"^(filter\..+\.(clean|process)|index\.sparse)$"


def run(
    folder: str, *words: str, variables: Mapping[str, str], given: bytes = b"", timeout: float | None = None
) -> subprocess.CompletedProcess[bytes]:
    """Run git in the repository that the folder belongs to. `given` is its input. Raise OSError if there is no git."""
    inherited = {name: value for name, value in context.environment().items() if name not in _LOCATING_VARIABLES}
    return subprocess.run(
        ["git", *_ALWAYS, *words],
        cwd=folder,
        input=given,
        env={**inherited, **variables},
        capture_output=True,
        timeout=timeout,
        check=False,
    )


def ask(
    root: str, command: ReadingCommand, *words: str, given: bytes = b"", timeout: float = TIMEOUT, globs: bool = False
) -> bytes | None:
    """Return what git prints, or None if it is missing, fails or takes too long. `given` is its input."""
    settings = _settings_that_write(root, timeout) if command in _READING_THE_INDEX else []
    line = [*_without_filters(settings), command, *words]
    if globs:
        line.insert(0, "--no-literal-pathspecs")
    try:
        if "index.sparse" in settings:
            done = _run_with_objects_aside(root, line, given, timeout)
        else:
            done = run(root, *line, variables=_OFFLINE, given=given, timeout=timeout)
    except (OSError, subprocess.TimeoutExpired):
        return None
    if done.returncode != 0:
        return None
    return done.stdout


def limited_to(paths: list[str]) -> list[str]:
    """Return the arguments that keep a listing to these paths, or none if they are too many."""
    if len(paths) > MAX_PATHS_AS_ARGUMENTS:
        return []
    return ["--", *paths]


def _settings_that_write(root: str, timeout: float) -> list[str]:
    names = ask(root, "config", "-z", "--name-only", "--get-regexp", _SETTINGS_THAT_WRITE, timeout=timeout)
    return os.fsdecode(names or b"").split("\0")


def _without_filters(settings: list[str]) -> list[str]:
    """`git status` passes a touched file through its filter, and one such as git-lfs then writes in .git."""
    options = []
    for setting in settings:
        if setting.startswith("filter."):
            driver, _, _ = setting.rpartition(".")
            options += ["-c", f"{setting}=", "-c", f"{driver}.required=false"]
    return options


def _run_with_objects_aside(
    root: str, line: list[str], given: bytes, timeout: float
) -> subprocess.CompletedProcess[bytes]:
    """To expand a sparse index, git stores the trees of what is staged. Let those go to a temporary folder."""
    import tempfile  # not at the top, as few repositories need it

    printed = ask(root, "rev-parse", "--git-path", "objects", timeout=timeout) or b""
    own_objects = os.path.join(os.fsencode(root), printed)
    with tempfile.TemporaryDirectory(prefix="epl-") as aside:
        os.mkdir(f"{aside}/info")
        with open(f"{aside}/info/alternates", "wb") as places_to_read:
            places_to_read.write(own_objects)
        variables = _OFFLINE | {"GIT_OBJECT_DIRECTORY": aside}
        return run(root, *line, variables=variables, given=given, timeout=timeout)
