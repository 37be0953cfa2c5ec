"""Take home folders and the user's name out of text that is to be published."""

import getpass
import os
import re
from collections.abc import Sequence
from contextlib import suppress

from epl_run import redact
from epl_run.system import context

# As a word of its own, a login like these, or a shorter one than this, is nearly always just the word.
MIN_DISTINCT_LOGIN_LENGTH = 3
_COMMON_WORDS = {
    "root", "user", "admin", "dev", "home", "test", "app", "node", "build", "runner", "ubuntu", "debian", "git", "ci",
    "vscode", "docker", "change", "history", "arguments", "learned", "typed", "imported", "project",
}  # fmt: skip

# /home/ada, file:///Users/ada, but not src/home/page
_ANY_HOME = r"(?:(?<![\w./-])|(?<=file://))/(?:home|Users)/[\w.@-]+"
# The /home/a of "Edit /home/a…"
_SHORTENED_PATH = r"/[^\s`'\"]+(?=…)"
_NOTHING = "(?!)"


class Anonymiser:
    """`roots` are the folders of the projects that the text came from."""

    def __init__(self, roots: Sequence[str]) -> None:
        home = context.expand_home("~")
        real_home = os.path.realpath(home)
        self.folders = [home, real_home, *roots]
        self.root_expression = "|".join(map(_whole_path, roots))
        own_homes = [_whole_path(path) for path in (real_home, home) if path != "/"]
        self.home_expression = "|".join([*own_homes, _ANY_HOME])
        longest_first = sorted(_logins(home), key=len, reverse=True)
        self.login_expression = "|".join(map(_login_expression, longest_first)) or _NOTHING

    def __call__(self, text: str) -> str:
        root, home = ".", "~"
        # In a patch, "." or "~" would be written to a file as if it were right; the mask never is.
        if text.startswith(("diff --git ", "--- ")):
            root = home = redact.MASK
        text = re.sub(self.root_expression, root, text)
        text = re.sub(self.home_expression, home, text)
        text = re.sub(_SHORTENED_PATH, self._without_part_of_a_folder, text)
        return re.sub(self.login_expression, redact.MASK, text)

    def _without_part_of_a_folder(self, found: re.Match[str]) -> str:
        """A summary may have shortened a path in the middle of the home folder."""
        path = found.group()
        if any(folder.startswith(path) for folder in self.folders):
            return ""
        return path


def _logins(home: str) -> set[str]:
    environment = context.environment()
    logins = {os.path.basename(home), environment.get("USER", ""), environment.get("LOGNAME", "")}
    with suppress(KeyError, OSError):
        logins.add(getpass.getuser())
    return logins - {""}


def _whole_path(path: str) -> str:
    """For /srv/shop, this matches in /srv/shop/app.py, but not in /srv/shop-old."""
    return rf"(?<![\w.-]){re.escape(path)}(?![\w-])"


def _login_expression(login: str) -> str:
    escaped = re.escape(login)
    if login.lower() in _COMMON_WORDS or len(login) < MIN_DISTINCT_LOGIN_LENGTH:
        # Only in an address: dev@example.com
        return rf"(?<![\w-]){escaped}(?=@)"
    # For ada: ada_notes and helloAda, but not adapter
    return rf"(?:(?<![a-z])|(?=[A-Z]))(?i:{escaped})(?![a-z])"
