"""Parse the command line and call the one command that it names."""

import argparse
import io
import os
import sys

from epl_run import __version__
from epl_run.cli.parsers import COMMANDS, GROUPS, module_of, parser_of
from epl_run.problems import BadUsage, Problem
from epl_run.store import hook_scripts
from epl_run.views import waiting
from epl_run.views.text import STDOUT, output

EXAMPLES = """An error should cost you time only once.

examples:
  epl run -- make test    run it; a pass after a failure stores the fix
  epl apply               when the error returns, make that fix
  epl                     list the stored patterns, and what is open"""


def execute(words: list[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    match words:
        case ["--version" | "-V", *_]:
            output(f"epl {__version__}")
        case ["-h" | "--help" | "help", name, *_] if name in COMMANDS:
            return _execute_command(name, ["--help"])
        case ["-h" | "--help" | "help", *_]:
            output(_overview())
        case ["hook", "complete", position]:
            from epl_run.cli.completion import completions

            output("\n".join(completions(os.environ.get("EPL_LINE", "").split(), int(position))))
        case [name, *arguments] if not name.startswith("-"):
            return _execute_command(name, arguments)
        case []:
            # A script that reads bare `epl` gets the list alone.
            return _execute_command("list", [], with_overview=os.isatty(STDOUT))
        case _:
            return _execute_command("list", words)
    return 0


def _overview() -> str:
    paragraphs = ["usage: epl COMMAND [options]", EXAMPLES]
    for heading, commands in GROUPS.items():
        rows = "\n".join(f"  {name:10} {purpose}" for name, purpose in commands.items())
        paragraphs.append(f"{heading}:\n{rows}")
    paragraphs.append("`epl COMMAND --help` has more.")
    return "\n\n".join(paragraphs)


def _execute_command(name: str, arguments: list[str], *, with_overview: bool = False) -> int:
    if name not in COMMANDS and name != "hook":
        raise BadUsage(f"there is no command {name!r}; {_advice_on_unknown(name)}")
    own, wrapped = _split_at_dashes(name, arguments)
    options = parser_of(name, argparse.ArgumentParser).parse_args(own)
    options.wrapped = wrapped
    options.with_overview = with_overview
    hook_scripts.refresh_copies()
    if "no_color" in options:
        os.environ["NO_COLOR"] = "1"
    try:
        with waiting.sign_of_life():
            status = module_of(name).execute(options)
    except Problem:
        wants_json = getattr(options, "json", False) or "--json" in own
        if wants_json:
            output("null")
        raise
    return int(status or 0)


def _advice_on_unknown(name: str) -> str:
    from difflib import get_close_matches

    near = get_close_matches(name, COMMANDS, n=1, cutoff=0.75)
    if near:
        return f"did you mean `epl {near[0]}`?"
    return f"to run a program, use `epl run -- {name}`"


def _split_at_dashes(name: str, arguments: list[str]) -> tuple[list[str], list[str]]:
    """Return epl's own arguments, and the command after `--`, whose flags argparse would take for itself."""
    if "--" not in arguments or not hasattr(module_of(name), "TAKES_COMMAND"):
        return arguments, []
    dashes = arguments.index("--")
    return arguments[:dashes], arguments[dashes + 1 :]
