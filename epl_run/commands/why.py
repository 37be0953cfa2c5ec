"""Show what has changed since the failing command last passed, the likeliest cause first.

examples:
  epl why
  epl why --prove --max-runs 20
"""

import argparse

from epl_run import config
from epl_run.causes import explanation, proving, root_causes
from epl_run.options.durations import seconds_in
from epl_run.options.flags import add_json
from epl_run.problems import BadUsage
from epl_run.project import Project
from epl_run.terminal.tidy_ending import tidy_ending
from epl_run.views import as_json
from epl_run.views import why as view
from epl_run.views.text import remark


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--prove", action="store_true", help="find out, by running the command in a scratch copy")
    parser.add_argument("--max-runs", type=int, default=30, metavar="N", help="run the command at most N times (30)")
    parser.add_argument("--timeout", default="10m", metavar="TIME", help="give up on a longer run (10m)")
    parser.add_argument("--full", action="store_true", help="list every change, with its whole diff")
    add_json(parser)


def execute(options: argparse.Namespace) -> int:
    if options.max_runs < 2:
        raise BadUsage("--max-runs must be at least 2: one run with the changes, and one without them")
    seconds = seconds_in(options.timeout)
    project = Project.here()
    settings = config.load(project)
    inquiry = explanation.into_latest_failure(project, settings)

    proof = None
    if options.prove:
        with tidy_ending(), view.progress(inquiry.failed, options.max_runs) as advance:
            proof = proving.prove(inquiry, settings, options.max_runs, seconds, advance)
    suspects = explanation.suspects_to_list(inquiry, proof)
    root_causes.log(inquiry.cycle, explanation.finding(inquiry, suspects))
    fix = explanation.fix_from_history(project, inquiry.failed)

    if options.json:
        as_json.show(view.as_document(inquiry, suspects, proof, fix))
    else:
        view.show(inquiry, suspects, proof, in_full=options.full)
        if fix:
            view.show_fix(fix)
    if proof and proof.doubt:
        remark(proof.doubt if proof.causes else f"nothing is proven: {proof.doubt}")
    return 1 if proof and not proof.causes else 0
