"""Say that a suggestion did not help. That fix is no longer suggested for that error.

examples:
  epl reject
  epl reject err-001.2
"""

import argparse

from epl_run.learning import feedback
from epl_run.options.flags import add_json
from epl_run.problems import Problem
from epl_run.project import Project
from epl_run.recall import choosing
from epl_run.recall.revisiting import Failure
from epl_run.store import last_failure
from epl_run.store.opening import open_store
from epl_run.views import as_json
from epl_run.views.text import one_line, output


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="a pattern or fix; by default the latest suggestion")
    add_json(parser)


def execute(options: argparse.Namespace) -> None:
    project = Project.here()
    store = open_store()
    failed = last_failure.load(project)
    if failed:
        failure = Failure(store, project, failed)
        chosen = choosing.named(failure, options.id) if options.id else choosing.first_shown(failure)
        feedback.reject(store, project, chosen, failure.trial_of(chosen), was_named=bool(options.id))
    elif options.id:
        chosen = choosing.named_alone(store, project, options.id)
        feedback.reject(store, project, chosen, trial=None)
    else:
        raise Problem("nothing has failed under epl in this project")
    fix_id = chosen.fix_id
    if options.json:
        as_json.show({"rejected": fix_id, "error": as_json.error(chosen.error)})
    else:
        output(f"{fix_id} will no longer be suggested for: {one_line(chosen.error.message, limit=200)}")
