"""Which package a command works on."""

import os

from epl_run.toolchains.command import Command

MAX_SETTINGS_LENGTH = 1_000_000


def nearest(folder: str, names: list[str]) -> str | None:
    """Return the nearest folder upwards that holds one of these files, within the repository."""
    while True:
        if any(os.path.exists(os.path.join(folder, name)) for name in names):
            return folder
        parent = os.path.dirname(folder)
        if parent == folder or os.path.exists(os.path.join(folder, ".git")):
            return None
        folder = parent


def home_of(command: Command) -> str:
    """Return the folder of the command's package, or else the folder that it works in."""
    folder = command.folder
    manifests = command.tool.manifests
    if os.path.basename(folder) in manifests:  # a flag such as `--manifest-path` names the file
        return os.path.dirname(folder)
    if not manifests or command.flags_that("folder"):
        return folder
    return nearest(folder, manifests) or folder


def places_of(command: Command) -> list[str]:
    if command.tool.places:
        return command.tool.places(command)
    return [home_of(command)]


def works_on_all_of(passed: Command, failed: Command) -> bool:
    """Whether one command works on every package that the other does. A workspace takes in its members."""
    wide_places = places_of(passed)
    for place in places_of(failed):
        if not any(place == wide or place.startswith(f"{wide}::") for wide in wide_places):
            return False
    return True


def text_of(folder: str, name: str) -> str:
    """Return the text of a tool's settings file, or "" if there is none to read. A huge one is cut."""
    path = os.path.join(folder, name)
    if not os.path.isfile(path):  # opening a named pipe would wait for ever
        return ""
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.read(MAX_SETTINGS_LENGTH)
    except OSError:
        return ""
