"""The single lines printed after a run. They do without rich, which is slow to import."""

from epl_run.system import clock
from epl_run.views.text import DIM, one_line, plural, styled


def went_away_line(times: int) -> str:
    how_often = plural(times, "time")
    return styled(f"epl: this error has gone away by itself before ({how_often}), with no change that epl saw.", DIM)


def cause_line(passed_at: float, change: str) -> str:
    from epl_run.views.times import ago

    when = ago(clock.stamp(passed_at))
    return styled(f"epl: this passed {when}; since then {one_line(change)}. See: epl why", DIM)


def new_antipattern_line(entry_id: str, title: str, more: int) -> str:
    which = entry_id
    if more:
        which += f" (and {more} more)"
    return styled(f"epl: new antipattern {which}: {one_line(title, limit=80)}. See: epl kb", DIM)


def antipattern_line(entry_id: str, description: str) -> str:
    return styled(f"epl: antipattern {entry_id} again: {one_line(description, limit=300)}", DIM)
