"""The table of tools whose rounds are known. They are recognised by their output, and not by the command."""

import re
from collections.abc import Callable, Sequence

from epl_run.rounds.watcher import Watcher, says
from epl_run.rounds.watchers import django, jest, mocha, nodemon, tsc, uvicorn, vite, vitest, webpack
from epl_run.system import cpu_time

KNOWN = [module.WATCHER for module in (tsc, vitest, jest, mocha, vite, webpack, nodemon, uvicorn, django)]
_ANY_SIGN = "|".join(watcher.sign for watcher in KNOWN)
# An expression may come from a repository. One that takes longer than this on a line is dropped.
SECONDS_ALLOWED = 0.25


class Watchers:
    """Those that have shown themselves in a command's output. One command may run several."""

    def __init__(self, formats: Sequence[dict[str, str]]) -> None:
        self.at_work: list[Watcher] = []
        self._from_config = [_from_format(entry) for entry in formats if entry.get("begins") or entry.get("ends")]

    def notice(self, line: str) -> None:
        shown = []
        if re.search(_ANY_SIGN, line):
            shown += [watcher for watcher in KNOWN if says(watcher.sign, line)]
        shown += [watcher for watcher in list(self._from_config) if self._has_sign_in_time(watcher, line)]
        self.at_work += [watcher for watcher in shown if watcher not in self.at_work]

    def saying(self, expression_of: Callable[[Watcher], str], line: str) -> Watcher | None:
        """Return the first whose expression is in the line. Call `notice` first, which drops those that run away."""
        return next((watcher for watcher in self.at_work if says(expression_of(watcher), line)), None)

    def _has_sign_in_time(self, watcher: Watcher, line: str) -> bool:
        try:
            with cpu_time.limit(SECONDS_ALLOWED):
                return any([says(watcher.begins, line), says(watcher.ends, line)])
        except cpu_time.OutOfTime:
            self._from_config.remove(watcher)
            self.at_work = [other for other in self.at_work if other != watcher]
            return False


def _from_format(entry: dict[str, str]) -> Watcher:
    ends = entry.get("ends", "")
    return Watcher(
        entry.get("name", "custom"),
        sign="",
        begins=entry.get("begins", ""),
        ends=ends,
        all_clear=ends,
        also_runs_once=True,
        is_from_config=True,
    )
