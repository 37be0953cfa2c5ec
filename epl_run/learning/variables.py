"""What a run keeps of its environment: enough to tell which variables have changed, and not what they held."""

import os
import zlib
from collections.abc import Mapping

MAX_VARIABLES = 500
# Shells, terminals and prompts set these as they please, and no build depends on them.
_INCIDENTAL_NAMES = {
    "PWD", "OLDPWD", "SHLVL", "COLUMNS", "LINES", "STY", "GPG_TTY", "COLORTERM", "COLORFGBG", "LS_COLORS", "PS1",
    "PROMPT", "RPROMPT", "PROMPT_COMMAND", "INVOCATION_ID", "JOURNAL_STREAM", "SECURITYSESSIONID", "NVIM",
}  # fmt: skip
_INCIDENTAL_PREFIXES = (
    "_", "EPL_", "TERM", "TMUX", "WINDOW", "SSH_C", "SSH_TTY", "XDG_SESSION_", "DBUS_", "ITERM_", "KITTY_", "WEZTERM_",
    "ALACRITTY_", "GHOSTTY_", "KONSOLE_", "GNOME_", "VTE_", "WT_", "ZELLIJ", "VSCODE_", "STARSHIP_", "ATUIN_", "P9K_",
    "MCFLY_", "DIRENV_", "FNM_", "HIST", "BASH_FUNC_", "SHELL_SESSION_", "XPC_", "WSL_INTEROP",
)  # fmt: skip
# These choose how the person reads and writes, and matter only to an error that is about that.
_PREFERENCES = ("EDITOR", "VISUAL", "PAGER", "BROWSER", "LESS", "MANPAGER", "GIT_EDITOR", "GIT_PAGER")


def is_a_preference(name: str) -> bool:
    return name in _PREFERENCES


def digests(environment: Mapping[str, str]) -> dict[str, int]:
    names = [name for name in sorted(environment) if name.isidentifier() and not _is_incidental(name)]
    return {name: digest(environment[name]) for name in names[:MAX_VARIABLES]}


def digest(value: str) -> int:
    """Sixteen bits tell that a value changed, and are too few to tell what it is."""
    return zlib.crc32(os.fsencode(value)) & 0xFFFF


def differing(before: Mapping[str, int], after: Mapping[str, int]) -> list[str]:
    """Return the names that were set, unset or changed. A run of the first release kept none, so none differ."""
    if not before or not after:
        return []
    return [name for name in sorted({*before, *after}) if before.get(name) != after.get(name)]


def _is_incidental(name: str) -> bool:
    return name in _INCIDENTAL_NAMES or name.startswith(_INCIDENTAL_PREFIXES)
