"""The commands behind a script of package.json, in one package or in the members of a workspace."""

import glob
import json
import os
import re
import shlex
from contextlib import suppress

from epl_run.system import cpu_time
from epl_run.toolchains import places
from epl_run.toolchains.command import Command
from epl_run.toolchains.shell_syntax import chain_of

SECONDS_TO_FIND_MEMBERS = 1.0

Commands = list[tuple[list[str], str]]

_NAMES_A_MEMBER = ("-w", "-F", "--filter")
_TAKES_ALL_MEMBERS = ("--workspaces", "-r")


def commands_run_by(command: Command) -> Commands:
    """Return each command with its folder, or none if they cannot all be known."""
    home = places.home_of(command)
    if command.program == "yarn" and not command.arguments:
        return [(["yarn", "install"], home)]
    if command.subcommand == ["workspace"] and command.operands:
        name = command.operands[0]
        rest = command.arguments[command.arguments.index(name) + 1 :]
        return [(["yarn", *rest], folder) for folder in _members_named(home, name)]
    if command.script is None or command.flags_that("silences") or command.has("--include-workspace-root"):
        return []
    return _joined([_commands_of_script(command, package) for package in _packages(command, home)])


def _joined(lists: list[Commands]) -> Commands:
    """If one list is not known, then neither is the whole."""
    return [command for commands in lists for command in commands] if all(lists) else []


def _packages(command: Command, home: str) -> list[str]:
    if names := command.values_of(*_NAMES_A_MEMBER):
        return _all_named(home, names)
    if command.has(*_TAKES_ALL_MEMBERS):
        return [member for member in _members(home) if command.script in _scripts(member)]
    if command.has("-w"):  # to pnpm, this is the workspace's root
        return []
    return [home]


def _commands_of_script(command: Command, package: str) -> Commands:
    scripts = _scripts(package)
    name = command.script or ""
    arguments = _arguments_of_script(command)
    if name not in scripts:
        # The others run an installed program of that name.
        is_installed = places.nearest(package, [f"node_modules/.bin/{name}"]) is not None
        return [([name, *arguments], package)] if is_installed and command.program != "npm" else []
    lines = [scripts.get(f"pre{name}"), f"{scripts[name]} {shlex.join(arguments)}", scripts.get(f"post{name}")]
    return _joined([chain_of(line, package) for line in lines if line])


def _arguments_of_script(command: Command) -> list[str]:
    words = command.passed_on
    if "--" not in words:
        return command.operands if command.program == "npm" else words
    dashes = words.index("--")
    before = words[:dashes]
    if command.program == "npm":
        before = [word for word in before if word in command.operands]
    return before + words[dashes + 1 :]


def _all_named(home: str, names: list[str]) -> list[str]:
    found = [_members_named(home, name) for name in names]
    return [folder for folders in found for folder in folders] if all(found) else []


def _members_named(home: str, name: str) -> list[str]:
    folder = os.path.normpath(os.path.join(home, name))
    return [member for member in _members(home) if member == folder or _manifest(member).get("name") == name]


def _members(root: str) -> list[str]:
    patterns = _manifest(root).get("workspaces")
    if isinstance(patterns, dict):
        patterns = patterns.get("packages")
    if not isinstance(patterns, list):
        # Example:   - 'packages/*'
        patterns = re.findall(r"""(?m)^[ \t]*- ["']?([^"'\s]+)""", places.text_of(root, "pnpm-workspace.yaml"))
    manifests: list[str] = []
    # Each `*/..` in a pattern multiplies the folders to look in.
    with suppress(cpu_time.OutOfTime), cpu_time.limit(SECONDS_TO_FIND_MEMBERS):
        for pattern in patterns:
            manifests += glob.iglob(f"{pattern}/package.json", root_dir=root)
    return sorted(os.path.normpath(os.path.join(root, os.path.dirname(manifest))) for manifest in manifests)


def _scripts(package: str) -> dict[str, str]:
    scripts = _manifest(package).get("scripts")
    if not isinstance(scripts, dict):
        return {}
    return {name: line for name, line in scripts.items() if isinstance(line, str)}


def _manifest(package: str) -> dict[str, object]:
    try:
        manifest = json.loads(places.text_of(package, "package.json"))
    except (ValueError, RecursionError):
        return {}
    return manifest if isinstance(manifest, dict) else {}
