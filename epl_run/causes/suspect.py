"""One thing that has changed since a command last passed."""

from enum import IntEnum
from typing import Literal, NamedTuple

from epl_run.changes.edits import Edit
from epl_run.changes.patch import unified_diff
from epl_run.learning.describing import describe

Kind = Literal["edit", "commit", "environment"]


class Tie(IntEnum):
    """How a change stands to the error."""

    UNLIKELY = 0  # there is a reason to think it harmless
    UNSEEN = 1  # it is code that the failing code is not seen to reach
    POSSIBLE = 2
    LED_TO = 3  # the failing code runs or reads it
    AT_ITS_LINE = 4
    NAMED = 5  # the error gives the name that it changed


class Commit(NamedTuple):
    id: str
    subject: str
    arrival: str = ""  # "pull", "merge", "switch" and the like, unless the person has just made it
    is_taken_away: bool = False  # whether the pass had it, and the failure has not

    @property
    def label(self) -> str:
        return f'{self.id[:7]} "{self.subject}"'


class Suspect(NamedTuple):
    kind: Kind
    reason: str
    weight: float  # on the scale of `learning.suspects`: the higher, the likelier
    tie: Tie = Tie.POSSIBLE
    words: str = ""  # what has changed, for all but a hunk: "DATABASE_URL is no longer set"
    file: str | None = None
    edit: Edit | None = None  # from the pass to the failure
    commit: Commit | None = None
    is_proven: bool = False

    @property
    def is_tied(self) -> bool:
        return self.tie >= Tie.LED_TO

    @property
    def may_matter(self) -> bool:
        return self.tie >= Tie.POSSIBLE

    @property
    def summary(self) -> str:
        if self.words or self.edit is None:
            return self.words
        if self.commit is None:
            return describe(self.edit)
        if self.commit.is_taken_away:
            return f"{describe(self.edit)} (without {self.commit.label})"
        return f"{describe(self.edit)} ({self.commit.label})"

    @property
    def line(self) -> int | None:
        if self.edit is None or self.edit.of_file:
            return None
        last_line = max(len(self.edit.unmasked.change.new), 1)
        return min(self.edit.new_start + 1, last_line)

    @property
    def diff(self) -> str:
        return unified_diff([self.edit]) if self.edit else ""
