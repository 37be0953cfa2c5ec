"""The shell scripts: where they are shipped, and the static copies that startup files source."""

import os
from contextlib import suppress

from epl_run.problems import Problem
from epl_run.system import context, files, places

SHELLS = ("zsh", "bash", "fish")
RC_MARK = "# epl shell integration"
_REST_MARK = b"# `epl init` puts what follows into __epl_rest, so that a new shell does not wait for it to be parsed.\n"


def script(shell: str) -> bytes:
    package = os.path.dirname(os.path.dirname(__file__))
    # In a wheel they are inside the package; in a checkout, beside it.
    for folder in (package, os.path.dirname(package)):
        if data := files.read(f"{folder}/shell/epl.{shell}"):
            return _with_rest_quoted(data)
    raise Problem(f"epl.{shell} is missing from this installation; reinstall epl")


def _with_rest_quoted(hook: bytes) -> bytes:
    """fish has no here-document, in which its hook could keep what is parsed only when needed."""
    start, mark, rest = hook.partition(_REST_MARK)
    if not mark:
        return hook
    from epl_run.fish.quoting import fish_quoted  # not at the top, where every run would wait for it

    return start + mark + f"set -g __epl_rest {fish_quoted(rest.decode())}\n".encode()


def copy_path(shell: str) -> str:
    return places.data("shell", f"epl.{shell}")


def rc_path(shell: str) -> str:
    if shell == "zsh":
        folder = context.environment().get("ZDOTDIR") or context.expand_home("~")
        return os.path.join(folder, ".zshrc")
    if shell == "fish":
        folder = context.environment().get("XDG_CONFIG_HOME") or context.expand_home("~/.config")
        return os.path.join(folder, "fish", "config.fish")
    return context.expand_home("~/.bashrc")


def is_installed(shell: str) -> bool:
    startup_file = files.read(rc_path(shell)) or b""
    return RC_MARK.encode() in startup_file


def refresh_copies() -> None:
    """Bring the copies that exist up to date. Any use of epl calls this, so an upgrade reaches the shell."""
    with suppress(OSError, Problem):
        for shell in SHELLS:
            _refresh_copy(shell)


def _refresh_copy(shell: str) -> None:
    copy = files.read(copy_path(shell))
    if copy is None:
        return
    shipped = script(shell)
    if copy != shipped:
        files.write(copy_path(shell), shipped)
