"""What the shell scripts call, with the typed line in EPL_LINE. It is not for people or other scripts."""

import argparse

from epl_run.observers.handed_line import HandedLine
from epl_run.observers.prompt import observe_line

TAKES_COMMAND = True  # what follows `--` is the names that `epl-wrap` was given


def configure(parser: argparse.ArgumentParser) -> None:
    # The scripts also call `hook complete`, which cli/completion.py answers.
    parser.add_argument("event", choices=("note", "missing", "wrapped"))
    parser.add_argument("status", type=int, nargs="?", default=0)


def execute(options: argparse.Namespace) -> None:
    if options.event == "wrapped":
        _show_wrapped(asked=options.wrapped)
    else:
        observe_line(HandedLine(), options.status)


def _show_wrapped(asked: list[str]) -> None:
    """This is the answer of `epl-wrap`, which lists the names if it is given none."""
    from epl_run.health.hooked_names import hooked_names
    from epl_run.views import doctor as view

    view.show_hooked_names(hooked_names() or [], asked)
