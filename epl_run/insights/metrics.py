"""The five figures, and their targets. With no evidence a figure is None."""

from bisect import insort
from typing import NamedTuple

from epl_run.insights.history import History
from epl_run.insights.tasks import Tasks

RECURRENCE_SITTINGS = 10


class Over(NamedTuple):
    limit: float

    def is_met(self, value: float) -> bool:
        return value > self.limit

    def __str__(self) -> str:
        return f"over {self.limit}"


class Under(NamedTuple):
    limit: float

    def is_met(self, value: float) -> bool:
        return value < self.limit

    def __str__(self) -> str:
        return f"under {self.limit}"


class Between(NamedTuple):
    low: float
    high: float

    def is_met(self, value: float) -> bool:
        return self.low <= value <= self.high

    def __str__(self) -> str:
        return f"{self.low} to {self.high}"


class Figure(NamedTuple):
    key: str  # in JSON
    label: str
    target: Over | Under | Between
    value: float | None


def figures(history: History, tasks: Tasks) -> list[Figure]:
    return [
        Figure("first_attempt_success_rate", "First-attempt success", Over(0.8), _ratio(tasks.at_once, tasks.count)),
        Figure("average_revisions", "Revisions a task", Under(1.5), _ratio(tasks.revisions, tasks.count)),
        Figure("error_recurrence_rate", "Error recurrence", Under(0.1), _error_recurrence_rate(history)),
        Figure("time_accuracy", "Time to fix / expected", Between(0.8, 1.2), _time_accuracy(history)),
        Figure("correction_rate", "Suggestions corrected", Under(0.05), _correction_rate(history)),
    ]


def _error_recurrence_rate(history: History) -> float | None:
    since = history.start_of_last_sittings(RECURRENCE_SITTINGS)
    recent = [cycle.id for cycle in history.cycles if cycle.at >= since]
    return _ratio(len(history.seen_before.intersection(recent)), len(recent))


def _time_accuracy(history: History) -> float | None:
    """A fix is expected to take the person's estimate, or else the median of that error's earlier fixes."""
    factors = []
    times_by_error: dict[str, list[float]] = {}
    for cycle in history.all_cycles:
        if not cycle.is_timed:
            continue
        earlier_times = times_by_error.setdefault(cycle.error, [])
        expected = cycle.estimate or median_of_sorted(earlier_times)
        if expected and history.period.holds(cycle.at, cycle.root):
            factors.append(cycle.seconds_lost / expected)
        insort(earlier_times, cycle.seconds_lost)
    return _ratio(sum(factors), len(factors))


def median_of_sorted(values: list[float]) -> float | None:
    """`statistics.median` would sort the values again for every cycle."""
    count = len(values)
    if count == 0:
        return None
    return (values[(count - 1) // 2] + values[count // 2]) / 2


def _correction_rate(history: History) -> float | None:
    corrected = [showing for showing in history.showings if showing.was_corrected]
    return _ratio(len(corrected), len(history.showings))


def _ratio(amount: float, count: int) -> float | None:
    if count == 0:
        return None
    return amount / count
