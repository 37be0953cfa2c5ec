"""Show what repeats in your history, each with its evidence and what to do about it.

examples:
  epl insights
  epl insights --project --since 30d
"""

import argparse

from epl_run.insights import history, repeats
from epl_run.insights.history import History
from epl_run.options import period
from epl_run.options.flags import add_json
from epl_run.store.kb import book
from epl_run.views import as_json


def configure(parser: argparse.ArgumentParser) -> None:
    period.configure(parser)
    add_json(parser)


def execute(options: argparse.Namespace) -> None:
    insights = history.read(lambda reader: repeats.in_history(History(reader, period.chosen(options, reader))))
    insights += repeats.in_knowledge_base(book.readable(), period.start(options))
    if options.json:
        as_json.show([insight._asdict() for insight in insights])
    else:
        from epl_run.views.insights import show_insights

        show_insights(insights)
