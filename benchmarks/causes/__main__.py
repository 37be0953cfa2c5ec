"""Hide one fault among harmless edits in real projects, and count how often `epl why` names it."""

import argparse
import os
import resource
import shutil
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ..faults.projects import Project
from . import report
from .cases import Case, draw_cases
from .checks import Checker
from .libraries import open_library, read_entries
from .trials import try_case

# A fault can make a loop that fills memory long before it counts as hanging.
_MOST_BYTES_A_PROCESS = 2 * 1024**3


def main() -> None:
    options = _parse_options()
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES_A_PROCESS, _MOST_BYTES_A_PROCESS))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        cases = _cases(options, Path(folder).resolve())
        if options.draw_only:
            print(report.mix([case for _, case in cases]))
        else:
            _measure(options, cases)


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.causes", description=__doc__)
    parser.add_argument("projects", metavar="PROJECTS.toml", type=Path)
    parser.add_argument("--epl", metavar="PATH", default="epl")
    parser.add_argument("--cases", metavar="N", type=int, default=20, help="how many in each project (default: 20)")
    parser.add_argument("--seed", type=int, default=1, help="picks the edits and their order (default: 1)")
    parser.add_argument("--misses", action="store_true", help="describe each case whose fault is not first or proven")
    parser.add_argument("--prove", action="store_true", help="also measure `epl why --prove`")
    parser.add_argument("--only", metavar="NAME", help="take only the projects whose folder starts with this")
    parser.add_argument("--draw-only", action="store_true", help="draw and check the cases, and never run epl")
    return parser.parse_args()


def _cases(options: argparse.Namespace, scratch: Path) -> Iterator[tuple[Project, Case]]:
    for entry in read_entries(options.projects, options.only):
        library = open_library(entry, scratch)
        checker = Checker(library.project, options.projects.with_suffix(".checked"))
        for case in islice(draw_cases(library, checker, options.seed), options.cases):
            print(f"{case.project}: case {case.number} of {options.cases}", file=sys.stderr)
            yield library.project, case


def _measure(options: argparse.Namespace, cases: Iterator[tuple[Project, Case]]) -> None:
    epl = shutil.which(options.epl) or sys.exit(f"no such program: {options.epl}")
    trials = []
    skipped = 0
    for project, case in cases:
        trial = try_case(os.path.abspath(epl), project, case, options.prove)
        if trial is None:
            skipped += 1
            continue
        trials.append(trial)
        if options.misses and report.is_miss(trial):
            print(report.miss(trial), flush=True)
    if not trials:
        sys.exit("no case to count")
    print(report.table(trials, options.prove), report.headline(trials), sep="\n\n")
    print(f"seed {options.seed}; skipped {skipped} cases that did not fail under epl")


if __name__ == "__main__":
    main()
