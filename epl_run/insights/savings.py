"""What epl's fixes have been good for. There is no total of time saved, since the history cannot show one."""

from typing import NamedTuple

from epl_run.insights.history import History
from epl_run.insights.metrics import median_of_sorted

MIN_CYCLES_FOR_A_MEDIAN = 3


class Savings(NamedTuple):
    """The fields are its keys in JSON."""

    fixes_shown: int
    fixes_followed: int  # those of which epl knows whether they were used
    fixes_used: int | None
    cycles_with_fix: int
    median_seconds_with_fix: float | None
    cycles_without_fix: int
    median_seconds_without_fix: float | None


def savings_of(history: History) -> Savings:
    followed = [showing for showing in history.showings if showing.is_followed]
    used = [showing for showing in followed if showing.was_used]
    with_fix = []
    without_fix = []
    for cycle in history.cycles:
        if cycle.ending != "fixed" or not cycle.is_timed or cycle.had_a_fix_shown is None:
            continue
        if cycle.had_a_fix_shown:
            with_fix.append(cycle.seconds_lost)
        else:
            without_fix.append(cycle.seconds_lost)
    return Savings(
        fixes_shown=len(history.showings),
        fixes_followed=len(followed),
        fixes_used=len(used) if followed else None,
        cycles_with_fix=len(with_fix),
        median_seconds_with_fix=_median(with_fix),
        cycles_without_fix=len(without_fix),
        median_seconds_without_fix=_median(without_fix),
    )


def _median(seconds: list[float]) -> float | None:
    if len(seconds) < MIN_CYCLES_FOR_A_MEDIAN:
        return None
    return median_of_sorted(sorted(seconds))
