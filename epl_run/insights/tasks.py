"""Tasks. A task is a command's runs in a project, up to and including a pass."""

import time
from bisect import bisect_left
from operator import attrgetter
from typing import NamedTuple

from epl_run.insights.history import History
from epl_run.store.history_briefs import Brief
from epl_run.store.history_reports import Pass


class Task(NamedTuple):
    passed: Pass
    cycle: Brief | None  # the one that led to the pass, or None if the command passed at once
    command: str  # as that cycle has it


class Day(NamedTuple):
    """The fields are its keys in JSON."""

    date: str
    tasks: int
    first_attempt_success_rate: float


class Tasks:
    """The tasks that ended in a period. Most pass at once, and those are only counted."""

    def __init__(self, history: History) -> None:
        self._history = history
        # These two are of the passes that ended a cycle, by their numbers. A cycle may be older than the period.
        self._cycles: dict[int, Brief] = {}
        self._times: dict[int, float] = {}
        self._add_saved_cycles()
        self._add_closed_cycles()
        self.count = history.reader.count_passes(history.period)
        self.at_once = self.count - len(self._cycles)
        self.revisions = sum(cycle.revisions for cycle in self._cycles.values())

    def _add_saved_cycles(self) -> None:
        """`epl save` closes a cycle before the pass that ends its task, so that pass does not name the cycle."""
        history = self._history
        saved = [cycle for cycle in history.all_cycles if cycle.saved_at is not None]
        for cycle in sorted(saved, key=attrgetter("saved_at")):
            passed = history.reader.next_pass(cycle.root, cycle.key, since=cycle.saved_at or 0)
            if passed and history.period.holds(passed.at, passed.root):
                self._cycles[passed.number] = cycle
                self._times[passed.number] = passed.at

    def _add_closed_cycles(self) -> None:
        history = self._history
        by_id = {cycle.id: cycle for cycle in history.all_cycles}
        for number, at, cycle_id in history.reader.closing_passes(history.period):
            if cycle := by_id.get(cycle_id):
                self._cycles[number] = cycle
                self._times[number] = at

    def latest(self, count: int) -> list[Task]:
        history = self._history
        passes = history.reader.latest_passes(history.period, count)
        cycles = [self._cycles[passed.number] for passed in passes if passed.number in self._cycles]
        commands = {entry.cycle_id: entry.text("command") for entry in history.entries_of(cycles)}
        tasks = []
        for passed in passes:
            cycle = self._cycles.get(passed.number)
            command = commands.get(cycle.id, "") if cycle else ""
            tasks.append(Task(passed, cycle, command))
        return tasks

    def by_day(self, count: int) -> list[Day]:
        """Return the last `count` days that had a task, the earliest first."""
        reader, period = self._history.reader, self._history.period
        after_a_cycle = sorted(self._times.values())
        days: list[Day] = []
        end = float("inf")
        while len(days) < count and (last := reader.time_of_last_pass(period, before=end)) is not None:
            local = time.localtime(last)
            start = min(_start_of_day(local), last)  # a change of the clocks may make midnight come twice
            tasks = reader.count_passes(period._replace(since=max(start, period.since)), before=end)
            not_at_once = bisect_left(after_a_cycle, end) - bisect_left(after_a_cycle, start)
            days.append(Day(time.strftime("%Y-%m-%d", local), tasks, (tasks - not_at_once) / tasks))
            end = start
        return days[::-1]


def _start_of_day(local: time.struct_time) -> float:
    summer_time_unknown = -1
    return time.mktime((local.tm_year, local.tm_mon, local.tm_mday, 0, 0, 0, 0, 0, summer_time_unknown))
