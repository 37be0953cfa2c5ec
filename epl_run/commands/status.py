"""Show the open cycles: commands that have failed and not passed yet, and the files changed so far.
This project's come first. `epl save --discard` drops one.

examples:
  epl status
  epl status --json
"""

import argparse

from epl_run.learning.open_cycles import open_cycles
from epl_run.options.flags import add_json
from epl_run.project import Project
from epl_run.views import as_json
from epl_run.views import status as view


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--here", action="store_true", help="only this project's cycles")
    add_json(parser)


def execute(options: argparse.Namespace) -> None:
    here = Project.here()
    cycles = open_cycles(here, only_here=options.here)
    if options.json:
        as_json.show([view.as_document(cycle) for cycle in cycles])
    else:
        view.show(cycles, here, only_here=options.here)
