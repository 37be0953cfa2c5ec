"""Replay real bug-fix commits among unrelated edits, and count the junk in what epl stores."""

import argparse
import os
import resource
import shutil
import sys
import tempfile
from itertools import islice
from pathlib import Path

from . import cases, report
from .cases import Case
from .checkout import Checkout
from .finding import find_cases
from .history import History, read_listing
from .plans import plan
from .replaying import Replayer
from .scoring import score

# An old bug can make a loop that fills memory long before it counts as hanging.
_MOST_BYTES_A_PROCESS = 2 * 1024**3


def main() -> None:
    options = _parse_options()
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES_A_PROCESS, _MOST_BYTES_A_PROCESS))
    options.step(read_listing(options.projects), options)


def _parse_options() -> argparse.Namespace:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("projects", metavar="PROJECTS.toml", type=Path)
    shared.add_argument("--commits", metavar="N", type=int, default=20, help="of each project (default: 20)")
    shared.add_argument("--timeout", metavar="SECONDS", type=float, default=60, help="a hang's length (default: 60)")
    shared.add_argument("--only", metavar="NAME", nargs="+", default=[""], help="projects or cases that start so")

    parser = argparse.ArgumentParser(prog="python -m benchmarks.replay", description=__doc__)
    steps = parser.add_subparsers(required=True)
    find = steps.add_parser("find", parents=[shared], help="choose the commits, and keep them beside PROJECTS.toml")
    find.set_defaults(step=_find)
    run = steps.add_parser("run", parents=[shared], help="replay them under epl")
    run.set_defaults(step=_run)
    run.add_argument("--epl", metavar="PATH", default="epl")
    run.add_argument("--seed", type=int, default=1, help="picks the edits, their order and the runs (default: 1)")
    run.add_argument("--out", metavar="FILE", type=Path, help="for every stored fix (default: PROJECTS.fixes.txt)")
    run.add_argument("--keep", metavar="FOLDER", type=Path, help="keep each clone, store and output in a new folder")
    return parser.parse_args()


def _file_of_cases(history: History, options: argparse.Namespace) -> Path:
    return options.projects.with_suffix(".cases") / f"{history.name}.json"


def _find(histories: list[History], options: argparse.Namespace) -> None:
    for history in histories:
        if not history.name.startswith(tuple(options.only)):
            continue
        file = _file_of_cases(history, options)
        found = cases.load(file)
        missing = max(options.commits - len(found), 0)
        for case in islice(find_cases(history, found, options.timeout), missing):
            found.append(case)
            cases.save(found, file)
            print(f"{case.name} {case.subject}", file=sys.stderr)
        print(f"{history.name}: {len(found)} commits", flush=True)


def _run(histories: list[History], options: argparse.Namespace) -> None:
    epl = shutil.which(options.epl) or sys.exit(f"no such program: {options.epl}")
    chosen = _chosen_cases(histories, options) or sys.exit("no commits to replay: run `find` first")
    out = options.out or options.projects.with_suffix(".fixes.txt")
    results = []
    with out.open("w", errors="replace") as file:
        for history, case in chosen:
            result = _replay(os.path.abspath(epl), history, case, options)
            results.append(result)
            print(report.reading(result), file=file, flush=True)
            print(f"{case.name} {report.outcome(result)}", file=sys.stderr)
        print(report.counts(results), file=file)
    print(report.counts(results))
    print(f"seed {options.seed}; every stored fix is in {out}")


def _chosen_cases(histories: list[History], options: argparse.Namespace) -> list[tuple[History, Case]]:
    chosen = []
    for history in histories:
        for case in cases.load(_file_of_cases(history, options))[: options.commits]:
            if case.name.startswith(tuple(options.only)):
                chosen.append((history, case))
    return chosen


def _replay(epl: str, history: History, case: Case, options: argparse.Namespace) -> report.Result:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(options.keep or scratch).resolve() / case.name
        checkout = Checkout(history, case, folder, options.timeout)
        replay = Replayer(epl, checkout, case, folder / "store").play(plan(case, options.seed))
        return report.Result(replay, score(replay, checkout.passes_with_diff))


if __name__ == "__main__":
    main()
