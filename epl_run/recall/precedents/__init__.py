"""Fixes from the project's own history: a commit that renamed or moved something shows how its callers follow.

`wanted` reads what the error lacks, and `history` finds the commits that may have done away with it. `fates` works
out what became of it. `renames`, `moves` and `arguments` make that an edit here, which `offering` has checked.
"""

import time
from typing import NamedTuple

from epl_run.model import Error, Suggestion
from epl_run.recall.precedents.wanted import wanted_by
from epl_run.recall.voices import Checker


class Budget(NamedTuple):
    commits: int
    seconds: float


IN_A_RUN = Budget(commits=300, seconds=0.3)
THOROUGH = Budget(commits=50_000, seconds=15)


def search(checker: Checker, error: Error, budget: Budget) -> Suggestion | None:
    """Return a fix with its checked patch, or nothing: a commit is never worth a hint."""
    wanted = wanted_by(error) if checker.project.git_folder() else None
    if wanted is None:
        return None
    from epl_run.recall.precedents import searching  # most errors lack nothing

    return searching.Search(checker, error, budget.commits, time.monotonic() + budget.seconds).suggestion(wanted)
