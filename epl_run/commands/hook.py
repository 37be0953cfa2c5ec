"""What the shell scripts call, with the typed line in EPL_LINE. It is not for people or other scripts."""

import argparse

from epl_run.observers.handed_line import HandedLine
from epl_run.observers.prompt import observe_line


def configure(parser: argparse.ArgumentParser) -> None:
    # The scripts also call `hook complete`, which cli/completion.py answers.
    parser.add_argument("event", choices=("note", "missing"))
    parser.add_argument("status", type=int, nargs="?", default=0)


def execute(options: argparse.Namespace) -> None:
    observe_line(HandedLine(), options.status)
