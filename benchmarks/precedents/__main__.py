"""Put back callers that real commits updated, and count the fixes that epl reads from git history."""

import argparse
import os
import shutil
import sys
import tempfile
from collections import Counter
from itertools import islice
from pathlib import Path

from . import cases, report
from .checkout import Checkout
from .finding import Finder
from .history import History, read_listing
from .scoring import Score, score
from .trials import try_case


def main() -> None:
    options = _parse_options()
    options.step(read_listing(options.projects), options)


def _parse_options() -> argparse.Namespace:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("projects", metavar="PROJECTS.toml", type=Path)
    shared.add_argument("--only", metavar="NAME", nargs="+", default=[""], help="projects or cases that start so")

    parser = argparse.ArgumentParser(prog="python -m benchmarks.precedents", description=__doc__)
    steps = parser.add_subparsers(required=True)
    find = steps.add_parser("find", parents=[shared], help="choose the cases, and keep them beside PROJECTS.toml")
    find.set_defaults(step=_find)
    run = steps.add_parser("run", parents=[shared], help="try them under epl")
    run.set_defaults(step=_run)
    run.add_argument("--epl", metavar="PATH", default="epl")
    run.add_argument("--misses", action="store_true", help="list wrong fixes, and silence where a fix was due")
    return parser.parse_args()


def _file_of_cases(history: History, options: argparse.Namespace) -> Path:
    return options.projects.with_suffix(".cases") / f"{history.name}.json"


def _find(histories: list[History], options: argparse.Namespace) -> None:
    for history in histories:
        if history.name.startswith(tuple(options.only)):
            _find_in(history, _file_of_cases(history, options))


def _find_in(history: History, file: Path) -> None:
    found = cases.load(file)
    missing = max(history.cases - len(found), 0)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        finder = Finder(history, Checkout(history, Path(scratch).resolve()), found)
        for case in islice(finder.more_cases(), missing):
            found.append(case)
            cases.save(found, file)
            print(f"{case.name} {case.change.kind}: {case.change.old_name}", file=sys.stderr)
    kinds = Counter(case.change.kind for case in found)
    counts = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
    print(f"{history.name}: {len(found)} cases ({counts})", flush=True)


def _run(histories: list[History], options: argparse.Namespace) -> None:
    epl = shutil.which(options.epl) or sys.exit(f"no such program: {options.epl}")
    scores = []
    for history in histories:
        for case in cases.load(_file_of_cases(history, options)):
            if not case.name.startswith(tuple(options.only)):
                continue
            result = _run_case(os.path.abspath(epl), history, case)
            scores.append(result)
            print(f"{case.name} {case.change.kind}: {result.verdict}", file=sys.stderr)
            if options.misses and report.is_miss(result):
                print(report.miss(result), flush=True)
    if not scores:
        sys.exit("no cases to try: run `find` first")
    print(report.table(scores))


def _run_case(epl: str, history: History, case: cases.Case) -> Score:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch).resolve()
        checkout = Checkout(history, folder)
        return score(try_case(epl, case, checkout, folder), checkout)


if __name__ == "__main__":
    main()
