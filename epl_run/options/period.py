"""The options that narrow a report to a project or a time."""

import argparse
import os
from contextlib import suppress
from datetime import datetime

from epl_run.options.durations import seconds_in
from epl_run.problems import BadUsage
from epl_run.project import Project
from epl_run.store.history_reports import Period, Reader
from epl_run.system import clock


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--since", metavar="WHEN", help="a date such as 2026-12-01, or a time back such as 7d")
    parser.add_argument(
        "--project", nargs="?", const=".", metavar="P", help="a project's folder or name; by default this one"
    )


def chosen(options: argparse.Namespace, reader: Reader) -> Period:
    root = None
    if options.project:
        root = _root_of_project(options.project, reader.roots())
    return Period(root, start(options))


def start(options: argparse.Namespace) -> float:
    """Return the time that --since names, or 0 if it was not given."""
    text = options.since
    if not text:
        return 0
    with suppress(ValueError):
        return datetime.fromisoformat(text).timestamp()
    with suppress(BadUsage):
        return clock.now() - seconds_in(text)
    raise BadUsage(f"--since takes a date such as 2026-12-01 or a time such as 7d, not {text!r}")


def _root_of_project(name: str, roots: set[str]) -> str:
    """`name` is that of a project in the history, or else a folder."""
    matches = [root for root in roots if name in (root, os.path.basename(root))]
    if len(matches) == 1:
        return matches[0]
    if os.path.isdir(name):
        return Project.around(os.path.realpath(name)).root
    if not matches:
        raise BadUsage(f"there is no project {name}")
    choices = " or ".join(sorted(matches))
    raise BadUsage(f"{name} could be {choices}; give its folder")
