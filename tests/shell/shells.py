"""Real interactive shells with the hook. EPL_TEST_OLD_BASH names more bashes to try, with blanks between them."""

import os
import re
import subprocess

from support import EPL

BASHES = ["bash", *os.environ.get("EPL_TEST_OLD_BASH", "").split()]
SHELLS = [*BASHES, "zsh"]
MAKEFILE = (
    "all:\n\t@test -d reports || { echo 'error: no reports folder' >&2; exit 1; }\n"
    "\t@echo built $(WHAT)\nother:\n\t@true\n"
)


class Shell:
    def __init__(self, program, project, before="", after="", env=None):
        self.program = program
        self.kind, home = os.path.basename(program), project.sandbox.home
        setup = "unsetopt prompt_sp; " if self.kind == "zsh" else ""
        (home / f".{self.kind}rc").write_text(f"{setup}PS1='<prompt>'\n{before}\n")
        assert project.epl("init", self.kind, "--install", "--yes").returncode == 0
        with (home / f".{self.kind}rc").open("a") as rc:
            rc.write(f"{after}\n")
        flags = ["-d"] if self.kind == "zsh" else ["--rcfile", str(home / ".bashrc")]
        self.screen = project.terminal(program, *flags, "-i", env=env)
        self.opening = plain(self.screen.expect("<prompt>"))

    def enter(self, line):
        self.screen.type(f"{line}\r")
        self.screen.expect("\n")
        return plain(self.screen.expect("<prompt>"))


def is_before_bash(program, version):
    """Tell whether the shell is a bash that is older than a version such as "4.4"."""
    own = subprocess.run([program, "-c", "echo $BASH_VERSION"], capture_output=True, text=True, check=True).stdout
    return "" < own.strip() < version


def plain(text):
    """Drop escapes, and the sign of life that epl draws and erases on a busy machine."""
    return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]|\r|epl: working, \d+ s\x08+", "", text).strip()


def counting_epl(sandbox):
    """A stand-in that logs each start of epl, and the rc text that makes the hook use it."""
    path = sandbox.folder / "counting"
    path.write_text(f'#!/bin/sh\necho "$*" >>{sandbox.folder}/starts\nexec {EPL} "$@"\n')
    path.chmod(0o755)
    (sandbox.folder / "starts").touch()
    return f"__epl_bin={path}"
