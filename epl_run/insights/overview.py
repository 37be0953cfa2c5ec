"""What bare `epl` tells besides the patterns: what was last learned, what is open, or else that runs are recorded."""

from collections.abc import Sequence
from typing import NamedTuple

from epl_run.model import Fix, Pattern, Run
from epl_run.problems import Problem
from epl_run.project import Project
from epl_run.store import cycles, history_queries
from epl_run.store.cycles import Cycle


class Recorded(NamedTuple):
    runs: int
    latest: Run | None


class Overview(NamedTuple):
    last_learned: tuple[Pattern, Fix] | None
    open_cycles: list[Cycle]  # this project's first, and then the latest first
    recorded: Recorded | None  # only if there is nothing else to tell, and the history can be read


def overview(patterns: Sequence[Pattern], here: Project) -> Overview:
    learned = [(pattern, fix) for pattern in patterns for fix in pattern.fixes if fix.source == "learned"]
    last_learned = max(learned, key=lambda pair: pair[1].learned_at or "", default=None)
    open_cycles = sorted(cycles.everywhere(), key=lambda cycle: (cycle.root != here.root, -cycle.latest.started))
    if last_learned or open_cycles:
        return Overview(last_learned, open_cycles, None)
    return Overview(None, [], _recorded())


def _recorded() -> Recorded | None:
    try:
        return Recorded(history_queries.count_runs(), history_queries.latest_run_anywhere())
    except (Problem, OSError):
        return None
