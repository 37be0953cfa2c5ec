"""Work out the report of `epl stats`."""

from collections import Counter
from operator import attrgetter
from typing import NamedTuple

from epl_run.insights import metrics
from epl_run.insights.groups import costliest, group_by
from epl_run.insights.history import History
from epl_run.insights.savings import Savings, savings_of
from epl_run.insights.tasks import Day, Tasks
from epl_run.insights.time_lost import total_seconds_lost

TREND_DAYS = 14


class CostlyError(NamedTuple):
    """The fields are its keys in JSON."""

    error: str
    cycles: int
    seconds_lost: float


class Stats(NamedTuple):
    figures: list[metrics.Figure]
    tasks: int
    cycles: int
    open_cycles: int
    seconds_lost: float
    savings: Savings
    trend: list[Day]
    errors_by_category: dict[str, int]  # the commonest first
    costliest_errors: list[CostlyError]


def stats_of(history: History, tasks: Tasks) -> Stats:
    cycles = history.cycles
    still_open = [cycle for cycle in cycles if cycle.ending == "open"]
    categories = Counter(map(attrgetter("category"), cycles))
    return Stats(
        figures=metrics.figures(history, tasks),
        tasks=tasks.count,
        cycles=len(cycles),
        open_cycles=len(still_open),
        seconds_lost=total_seconds_lost(cycles),
        savings=savings_of(history),
        trend=tasks.by_day(TREND_DAYS),
        errors_by_category=dict(categories.most_common()),
        costliest_errors=_costliest_errors(history),
    )


def _costliest_errors(history: History) -> list[CostlyError]:
    with_message = [cycle for cycle in history.cycles if cycle.has_message]
    by_error = group_by(with_message, attrgetter("error"))
    errors = []
    for cycles, seconds in costliest(by_error.values()):
        for latest in history.entries_of(cycles[-1:]):
            errors.append(CostlyError(latest.text("message"), len(cycles), seconds))
    return errors
