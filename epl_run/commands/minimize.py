"""Prove which of a fix's changes matter, by running its command on subsets in a scratch copy.

examples:
  epl minimize
  epl minimize err-001.2 --max-runs 20
"""

import argparse

from epl_run.learning import proving
from epl_run.options.durations import seconds_in
from epl_run.options.flags import add_json
from epl_run.problems import BadUsage
from epl_run.repair import minimize
from epl_run.store.opening import open_store
from epl_run.terminal.tidy_ending import tidy_ending
from epl_run.views import as_json
from epl_run.views import minimize as view


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="a pattern or fix; by default the last learned here")
    parser.add_argument("--max-runs", type=int, default=50, metavar="N", help="run the command at most N times (50)")
    parser.add_argument("--timeout", default="10m", metavar="TIME", help="count a longer run as failed (10m)")
    add_json(parser)


def execute(options: argparse.Namespace) -> None:
    if options.max_runs < 2:
        raise BadUsage("--max-runs must be at least 2: one run without the changes, and one with them")
    seconds = seconds_in(options.timeout)

    store = open_store()
    pattern, fix = proving.choose_fix(store, options.id)
    experiment = proving.experiment_for(store, pattern, fix)
    with tidy_ending(), view.progress(fix, options.max_runs) as advance:
        proof = minimize.prove(experiment, options.max_runs, seconds, advance)
    pattern, fix = proving.save_proven(store, pattern, fix, proof)

    if options.json:
        as_json.show(view.result_as_json(pattern, fix, proof))
    else:
        view.show_result(pattern, fix, experiment, proof)
