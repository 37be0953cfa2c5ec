"""Show whether errors are getting fewer: five figures against their targets, what epl saved and what cost the most.

examples:
  epl stats
  epl stats --project --since 7d
  epl stats --sitting --format markdown
"""

import argparse

from epl_run.insights import history
from epl_run.insights.history import History
from epl_run.insights.stats import stats_of
from epl_run.insights.tasks import Tasks
from epl_run.options import period
from epl_run.options.flags import add_format
from epl_run.store.history_reports import Reader
from epl_run.views import as_json
from epl_run.views import stats as view
from epl_run.views.text import output


def configure(parser: argparse.ArgumentParser) -> None:
    period.configure(parser)
    parser.add_argument(
        "--sitting", action="store_true", help="only the latest sitting: runs with no gap of 30 minutes"
    )
    add_format(parser, "text", "markdown")


def execute(options: argparse.Namespace) -> None:
    history.read(lambda reader: _report(reader, options))


def _report(reader: Reader, options: argparse.Namespace) -> None:
    chosen = History(reader, period.chosen(options, reader))
    if options.sitting:
        chosen = chosen.latest_sitting()
    tasks = Tasks(chosen)
    stats = stats_of(chosen, tasks)
    if options.format == "json":
        as_json.show(view.as_document(stats))
    elif options.format == "markdown":
        output(view.as_markdown(stats, tasks.latest(view.MAX_TASKS_LISTED)))
    else:
        view.show(stats)
