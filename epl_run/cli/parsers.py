"""The table of commands, and the parser of each."""

import argparse
import textwrap
from importlib import import_module
from types import ModuleType
from typing import TypeVar

from epl_run.options.flags import add_no_color

Parser = TypeVar("Parser", bound=argparse.ArgumentParser)
HELP_WIDTH = 78
# The groups of `epl --help`, each with its commands and what they do. A command is a module in commands/ with
# `configure(parser)` and `execute(options)`.
GROUPS = {
    "every day": {
        "run": "run a command; learn its fixes, and show those that are known",
        "apply": "make the suggested fix, or with --all every known fix",
        "undo": "take back the latest apply",
        "why": "show what has changed since the failing command last passed",
        "search": "find a fix by any word, or by an error's text",
    },
    "set up": {
        "demo": "play a real cycle in a temporary folder",
        "init": "print or install the zsh, bash or fish integration",
        "doctor": "check that everything works",
        "config": "show or change the settings",
    },
    "work on a failure": {
        "last": "show this project's latest run, its errors and their matches",
        "status": "show open cycles, and the files changed so far",
        "watch": "run a command again on every save",
        "reject": "say that a suggestion did not help",
        "save": "close the open cycle now, or store a fix typed by hand",
    },
    "look after your fixes": {
        "list": "list the stored patterns",
        "show": "show a pattern with its diffs",
        "edit": "edit a pattern in $EDITOR",
        "minimize": "prove which of a fix's changes matter",
        "forget": "delete a pattern or a fix for good",
        "prune": "archive stale patterns",
    },
    "review and prevent": {
        "stats": "show what epl saved, and five figures against their targets",
        "log": "show the error log, or correct an entry",
        "insights": "show what repeats in the history",
        "preflight": "list this project's set-up steps, or the checklist for a command",
        "guard": "list, add, mute or remove guardrails",
        "kb": "query or add to the antipattern knowledge base",
    },
    "share and back up": {
        "share": "publish fixes in this project, for your team",
        "sync": "keep your patterns the same on several machines, through git",
        "import": "import patterns, a backup, a knowledge base or SARIF",
        "export": "write the store as JSON, or as a full backup",
    },
}
COMMANDS = [name for group in GROUPS.values() for name in group]


def module_of(name: str) -> ModuleType:
    if name == "import":  # a keyword cannot name a module
        name = "import_"
    return import_module(f"epl_run.commands.{name}")


def parser_of(name: str, kind: type[Parser]) -> Parser:
    """A command's docstring is its help."""
    module = module_of(name)
    purpose, _, examples = (module.__doc__ or "").partition("\n\n")
    parser = kind(
        f"epl {name}",
        description=f"{textwrap.fill(purpose, HELP_WIDTH)}\n\n{examples}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    module.configure(parser)
    add_no_color(parser)
    return parser
