"""Go back through the history for what an error lacks, and follow it to where it is today."""

from __future__ import annotations

from typing import TYPE_CHECKING

from epl_run.model import Error, Suggestion
from epl_run.recall.precedents import history
from epl_run.recall.precedents.wanted import Wanted
from epl_run.recall.voices import Checker

if TYPE_CHECKING:
    from epl_run.recall.precedents.fates import Fate

MAX_RENAMES_FOLLOWED = 3


class Search:
    """Most names that an error lacks never existed, so the parsers are imported only once a commit has been found."""

    def __init__(self, checker: Checker, error: Error, most_commits: int, deadline: float) -> None:
        self._checker = checker
        self._project = checker.project
        self._error = error
        self._most_commits = most_commits
        self._deadline = deadline

    def suggestion(self, wanted: Wanted) -> Suggestion | None:
        fate = self._fate_of(wanted)
        if fate and fate.new and wanted.kind == "name":
            fate = self._as_of_today(fate)
        if fate is None:
            return None
        from epl_run.recall.precedents import offering

        return offering.offer(self._checker, self._error, wanted, fate)

    def _fate_of(self, wanted: Wanted) -> Fate | None:
        """Only the latest counts. If that is a deletion, what an earlier commit did is of no use."""
        for commit in history.candidates(self._project, self._error, wanted, self._most_commits, self._deadline):
            from epl_run.recall.precedents import fates

            if fate := fates.in_commit(self._project, commit, wanted, self._error):
                return fate
        return None

    def _as_of_today(self, fate: Fate) -> Fate | None:
        from epl_run.recall.precedents import defining

        new = fate.new
        for _ in range(MAX_RENAMES_FOLLOWED):
            if new is None:
                break
            if today := defining.today(self._project, new):
                return fate._replace(new=today)
            later = self._fate_of(Wanted("name", new.name, new.holder))
            is_of_it = later is not None and later.old is not None and later.old.path == new.path
            new = later.new if later and is_of_it else None
        return None
