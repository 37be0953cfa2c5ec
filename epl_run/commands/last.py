"""Show this project's latest run: its errors, the fixes that match, and whether each fits.

examples:
  epl last
  epl last --json
"""

import argparse

from epl_run.insights.latest_run import latest_run
from epl_run.options.flags import add_json
from epl_run.project import Project
from epl_run.recall import commits
from epl_run.recall.revisiting import Failure
from epl_run.store.opening import open_store
from epl_run.views import as_json
from epl_run.views.text import output


def configure(parser: argparse.ArgumentParser) -> None:
    add_json(parser)


def execute(options: argparse.Namespace) -> int:
    project = Project.here()
    run = latest_run(project)
    if run is None:
        if options.json:
            as_json.show(as_json.report(None, []))
        else:
            output(f"Nothing has been run through epl in {project.name} yet. Try: epl run -- make")
        return 1

    store = open_store()
    suggestions = [commits.in_suggestion(store, each) for each in Failure(store, project, run).suggestions]
    if options.json:
        as_json.show(as_json.report(run, suggestions))
    else:
        from epl_run.views import runs

        runs.show_run(run)
        runs.show_suggestions(suggestions)
        if run.errors and not suggestions:
            output("\nNo stored fix matches. Mend it and run it again, and epl will learn one.")
    return 0
