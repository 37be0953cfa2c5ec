"""A real interactive fish with the hook. EPL_TEST_NEW_FISH names one more fish to try."""

import os
import re
import subprocess

from shell import shells
from support import Terminal

FISHES = ["fish", *filter(None, [os.environ.get("EPL_TEST_NEW_FISH")])]
# It says whether epl is among the processes above it.
TELLER = '#!/bin/sh\nif [ -n "$EPL_ACTIVE" ]; then echo recorded; else echo bare; fi\n'
# fish draws its prompt and the line many times, so marks tell where a line's output starts and ends.
SETUP = """
set -g fish_greeting
set -g fish_autosuggestion_enabled 0
function fish_prompt; echo -n '<prompt>'; end
function fish_mode_prompt; end
function mark_start --on-event fish_preexec; echo -n '<start>'; end
"""
LAST = "function mark_end --on-event fish_postexec; echo -n '<end>'; end"
# fish 4 waits for its terminal to say what it is, and where the cursor is.
ANSWERS = {"\x1b[0c": "\x1b[?62c", "\x1b[c": "\x1b[?62c", "\x1b[6n": "\x1b[1;1R"}
OTHER_ESCAPES = r"\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b\(B|\x1b[=>]|\x1b\[[<=>][0-9;]*[a-z]|\x1b\[\d q"


class AnsweringTerminal(Terminal):
    answered = 0

    def read(self):
        has_read = super().read()
        for question in re.compile("|".join(map(re.escape, ANSWERS))).finditer(self.screen, self.answered):
            self.type(ANSWERS[question[0]])
            self.answered = question.end()
        return has_read


class Fish:
    def __init__(self, program, project, before="", after="", env=None, flags=(), install=True):
        sandbox = project.sandbox
        self.version = subprocess.check_output([program, "--version"], text=True, env=sandbox.env).split()[-1]
        for folder in (".config/fish", ".local/share/fish/generated_completions", ".cache/fish/generated_completions"):
            (sandbox.home / folder).mkdir(parents=True, exist_ok=True)  # or fish reads every manual page
        config = sandbox.home / ".config/fish/config.fish"
        config.write_text(f"{SETUP}\n{before}\n")
        if install:
            assert project.epl("init", "fish", "--install", "--yes").returncode == 0
        config.write_text(f"{config.read_text()}{after}\n{LAST}\n")
        self.screen = AnsweringTerminal([program, *flags], project.path, sandbox.env | (env or {}))
        sandbox.terminals.append(self.screen)
        self.opening = self.screen.expect("<prompt>")

    def begin(self, keys):
        self.screen.type(f"{keys}\r")
        self.screen.expect("<start>")

    def finish(self):
        output = self.screen.expect("<end>")
        self.screen.expect("<prompt>")
        return shells.plain(re.sub(OTHER_ESCAPES, "", output))

    def enter(self, line):
        self.begin(line)
        return self.finish()


def add_programs(project, programs):
    project.write(programs)
    for name in programs:
        (project / name).chmod(0o755)


def with_tellers(project, *names):
    """Return the config text that puts a teller of each name on the PATH."""
    add_programs(project, {f"../tellers/{name}": TELLER for name in names})
    return f"set -gx PATH {project.sandbox.folder}/tellers $PATH"


def counting_epl(sandbox):
    """A stand-in that logs each start of epl, and the config text that makes the hook use it."""
    return shells.counting_epl(sandbox).replace("__epl_bin=", "set __epl_bin ")
