"""List the stored patterns by category, the latest match first.

examples:
  epl list --category type
  epl list --project
  epl list --all --json
"""

import argparse

from epl_run.insights.pattern_list import listed
from epl_run.insights.project_patterns import of_project
from epl_run.model import CATEGORIES, Pattern
from epl_run.options.flags import add_json
from epl_run.problems import Problem
from epl_run.project import Project
from epl_run.store.opening import open_shared
from epl_run.store.whole_store import WholeStore
from epl_run.views import as_json, indexing
from epl_run.views.text import output, remark

HOW_TO_BEGIN = """No patterns yet. To begin, run a build or test command through epl:

  epl run -- make test

When it fails, mend it and run it again: epl stores your fix, and shows it
when the error returns. `epl demo` plays one such cycle."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--category", type=str.lower, choices=CATEGORIES, metavar="C", help=", ".join(CATEGORIES))
    parser.add_argument(
        "--project", nargs="?", const=".", metavar="P", help="a project's folder or name; by default this one"
    )
    parser.add_argument("--all", action="store_true", help="include archived patterns, and errors that have no fix")
    parser.add_argument("--shared", action="store_true", help="list this project's shared patterns instead")
    add_json(parser)


def execute(options: argparse.Namespace) -> None:
    stored = _read_patterns(shared=options.shared)
    candidates = of_project(stored, options.project) if options.project else stored
    patterns = listed(candidates, options.category, include_all=options.all)
    if options.json:
        as_json.show([as_json.pattern(pattern) for pattern in patterns])
        return

    from_the_team = listed(_shared_by_others(stored, options), options.category, include_all=options.all)
    if patterns or from_the_team:
        _show_lists(patterns, from_the_team)
    elif options.shared:
        output("This project shares no such patterns; `epl share` proposes some.")
    elif stored and not candidates:
        output("No pattern is from that project; `epl list` shows those of all projects.")
    elif stored:
        output("No patterns to list; `epl list --all` shows every one.")
    else:
        output(HOW_TO_BEGIN)
    if options.with_overview:
        _show_overview(stored)


def _shared_by_others(stored: list[Pattern], options: argparse.Namespace) -> list[Pattern]:
    """Return this project's shared patterns, without those whose fixes the person has themselves."""
    if options.shared or options.project not in (None, "."):
        return []
    try:
        shared = _read_patterns(shared=True)
    except Problem:  # the working folder is gone, and the person's own patterns can still be listed
        return []
    own_uids = {fix.uid for pattern in stored for fix in pattern.fixes} if shared else set()
    return [pattern for pattern in shared if any(fix.uid not in own_uids for fix in pattern.fixes)]


def _show_lists(own: list[Pattern], from_the_team: list[Pattern]) -> None:
    from epl_run.views.pattern_table import show_list

    show_list(own)
    if not from_the_team:
        return
    from epl_run.onboarding.steps import setup_steps

    if own:
        output("")
    output("Shared in this project:\n")
    show_list(from_the_team)
    steps = setup_steps(from_the_team, Project.here())
    if steps and not all(step.is_done for step in steps):
        output("\n`epl preflight` lists the set-up steps, and ticks those that are done.")


def _show_overview(stored: list[Pattern]) -> None:
    from epl_run.insights.overview import overview
    from epl_run.views.overview import show

    show(overview(stored, Project.here()))


def _read_patterns(*, shared: bool) -> list[Pattern]:
    """Return the patterns that can be read, and name the files that cannot."""
    if not shared:
        whole = WholeStore(indexing.progress)
        store = whole.store
        patterns = whole.patterns()
    elif shared_store := open_shared(Project.here(), None):
        store = shared_store
        patterns = store.all()
    else:
        return []
    for problem in store.problems():
        remark(f"skipped {problem}")
    return patterns
