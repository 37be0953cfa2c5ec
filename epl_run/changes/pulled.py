"""The files that other people's commits brought, by a pull or the like."""

import os
from itertools import groupby

from epl_run.changes import reflog
from epl_run.changes.reflog import Move
from epl_run.project import Project
from epl_run.system.git_command import ask

MAX_MOVES = 200
MAX_ARRIVALS = 5
_ARRIVALS = ("pull", "merge", "rebase", "reset", "checkout")


def since(project: Project, start: float | None, reflog_size: int) -> list[str]:
    """Return those that came between a time and a size of the reflog. With no time, only the latest pull counts."""
    moves = reflog.moves(project, 0, reflog_size)[-MAX_MOVES:]
    if start is not None:
        moves = [move for move in moves if move.at >= int(start)]
    # A rebase is many moves, and takes the person's own commits away and back.
    arrivals = [list(group) for is_arrival, group in groupby(moves, _is_an_arrival) if is_arrival]
    paths = []
    for arrival in arrivals[-(1 if start is None else MAX_ARRIVALS) :]:
        paths += _changed_between(project, arrival[0].old, arrival[-1].new)
    return list(dict.fromkeys(paths))


def _is_an_arrival(move: Move) -> bool:
    return move.action in _ARRIVALS or move.message.startswith("commit (merge)")


def _changed_between(project: Project, old: str, new: str) -> list[str]:
    output = ask(project.root, "diff-tree", "-r", "--name-only", "--no-renames", "--diff-filter=AM", "-z", old, new)
    return [path for path in os.fsdecode(output or b"").split("\0") if path]
