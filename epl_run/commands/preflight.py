"""Print this project's set-up steps, or the checklist for a command. Nothing is run. Exits 1 if a check trips.

examples:
  epl preflight      the set-up steps that the project's shared fixes teach
  epl preflight -- npm test
"""

import argparse

from epl_run.guardrails.checklist import Item, checklist
from epl_run.model import Pattern
from epl_run.onboarding.steps import setup_steps
from epl_run.options.flags import add_json
from epl_run.project import Project
from epl_run.store.opening import open_shared
from epl_run.toolchains.invocation import Invocation
from epl_run.views import as_json
from epl_run.views import setup_steps as view
from epl_run.views.checklist import show_checklist
from epl_run.views.text import remark

TAKES_COMMAND = True


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "epl preflight [--json] [-- COMMAND...]"
    add_json(parser)


def execute(options: argparse.Namespace) -> int:
    project = Project.here()
    if options.wrapped:
        tripped = _show_checklist(project, options.wrapped, is_json=options.json)
    else:
        tripped = _show_setup(project, is_json=options.json)
    return 1 if tripped else 0


def _show_checklist(project: Project, command: list[str], *, is_json: bool) -> bool:

    job = Invocation(command).job
    needed = [step for step in setup_steps(_shared(project), project) if Invocation(step.fix.command).job == job]
    items = [Item(item["check"], item["evidence"], item["tripped"]) for item in map(view.as_item, needed)]
    items += checklist(project, job)
    tripped = any(item.tripped for item in items)
    if is_json:
        as_json.show({"tripped": tripped, "items": [item._asdict() for item in items]})
    else:
        show_checklist(items, command)
    return tripped


def _show_setup(project: Project, *, is_json: bool) -> bool:

    steps = setup_steps(_shared(project), project)
    tripped = any(step.is_done is False for step in steps)
    if is_json:
        as_json.show({"tripped": tripped, "items": list(map(view.as_item, steps))})
    else:
        view.show(steps)
    return tripped


def _shared(project: Project) -> list[Pattern]:
    store = open_shared(project, None)
    if store is None:
        return []
    patterns = store.all()
    for problem in store.problems():
        remark(f"skipped {problem}")
    return patterns
