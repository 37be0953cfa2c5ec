"""Show a pattern with its fixes and their diffs.

examples:
  epl show err-001
  epl show --full err-001.2
"""

import argparse

from epl_run.model import Pattern
from epl_run.options.flags import add_json
from epl_run.project import Project
from epl_run.recall import commits
from epl_run.store import last_failure
from epl_run.store.opening import open_store, store_of
from epl_run.views import as_json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a pattern (err-001) or one of its fixes (err-001.2)")
    parser.add_argument("--full", action="store_true", help="show everything that changed in the cycle")
    add_json(parser)


def execute(options: argparse.Namespace) -> None:
    store = store_of(options.id, Project.here(), open_store())
    pattern, named_fix = _from_history(options.id) or store.resolve(options.id)
    shown = (named_fix,) if named_fix else pattern.fixes
    pattern = pattern._replace(fixes=tuple(commits.with_subject(store, pattern, fix) for fix in shown))
    if options.json:
        as_json.show(as_json.pattern(pattern))
    else:
        from epl_run.views.patterns import show_pattern

        show_pattern(pattern, full=options.full)


def _from_history(reference: str) -> tuple[Pattern, None] | None:
    """A commit's fix is known for as long as its failure is the latest."""
    failed = last_failure.load(Project.here())
    if failed and failed.precedent and failed.precedent.id == reference:
        return failed.precedent, None
    return None
