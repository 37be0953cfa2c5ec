"""Where epl keeps its files: all in EPL_HOME, else in the XDG folders."""

import os

from epl_run.problems import Problem
from epl_run.system import context


def folders() -> list[str]:
    """Return the folders that the store consists of."""
    if context.environment().get("EPL_HOME"):  # root asks this at every access
        return [data()]
    return list(dict.fromkeys([os.path.dirname(config_file()), data(), state()]))


def config_file() -> str:
    folder = _folder("XDG_CONFIG_HOME", default="~/.config")
    return os.path.join(folder, "config.toml")


def data(*parts: str) -> str:
    """Return a path for what the user would miss: patterns and the knowledge base."""
    folder = _folder("XDG_DATA_HOME", default="~/.local/share")
    return os.path.join(folder, *parts)


def state(*parts: str) -> str:
    """Return a path for what belongs to this machine: history, open cycles, the index and the log."""
    folder = _folder("XDG_STATE_HOME", default="~/.local/state")
    return os.path.join(folder, *parts)


def _folder(xdg_variable: str, default: str) -> str:
    environment = context.environment()
    if epl_home := environment.get("EPL_HOME"):
        return context.absolute(context.expand_home(epl_home))

    base = environment.get(xdg_variable, "")
    if not os.path.isabs(base):
        base = context.expand_home(default)
    if not os.path.isabs(base):
        raise Problem("there is no home folder to keep the store in; set HOME or EPL_HOME")
    return os.path.join(base, "epl")
