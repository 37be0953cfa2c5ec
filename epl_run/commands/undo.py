"""Take back this project's latest `epl apply`, unless its files have been edited since.
That fix is then not shown for that error in this project, until it has worked here.

examples:
  epl undo
"""

import argparse

from epl_run.learning import undoing
from epl_run.options.flags import add_json
from epl_run.project import Project
from epl_run.repair import writing
from epl_run.views import as_json
from epl_run.views.text import output, safe


def configure(parser: argparse.ArgumentParser) -> None:
    add_json(parser)


def execute(options: argparse.Namespace) -> None:
    project = Project.here()
    step = writing.undo(project)
    undoing.note_undone(project, step)
    paths = step.paths
    fix_ids = list(dict.fromkeys(made.fix_id for made in step.fixes))
    if options.json:
        as_json.show({"undone": step.fix_id, "fixes": fix_ids, "files": paths})
    else:
        output(safe(f"Took {', '.join(fix_ids)} back: restored {', '.join(paths)}."))
