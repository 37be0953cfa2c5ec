"""The parts of a report that an ordinary pass does without, and so need not import."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from epl_run.model import Suggestion

if TYPE_CHECKING:
    from epl_run.store.kb.antipattern import Antipattern


class Cause(NamedTuple):
    passed_at: float
    change: str  # such as "DATABASE_URL is no longer set"


class Advice(NamedTuple):
    """What is known about the errors of a failed run."""

    root: str  # of the project, which the errors' paths are relative to
    suggestions: list[Suggestion]  # fixes, the best first, or else one hint
    withheld: Sequence[Suggestion] = ()  # fixes that the tool has printed itself, and that get no line
    is_reminder: bool = False  # whether this cycle has shown the best one already
    undone_in: str | None = None  # a file that reads again as it did before the best fix
    times_went_away: int = 0  # how often the first error has gone with no change
    cause: Cause | None = None  # what has changed since the command last passed, besides what was typed

    @property
    def fixes(self) -> list[Suggestion]:
        return [suggestion for suggestion in self.suggestions if suggestion.shown == "fix"]


class AntipatternNews(NamedTuple):
    """What a run's findings did to the knowledge base."""

    without_room: Sequence[Antipattern]
    created: Sequence[Antipattern] = ()
    met_again: Antipattern | None = None
