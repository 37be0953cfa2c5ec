"""What a timeline teaches about one error."""

from typing import NamedTuple

from epl_run.changes.edits import Edit
from epl_run.model import Error, FixKind


class Lesson(NamedTuple):
    """What became of one error. With no edits and no commands, nothing is known to have mended it."""

    error: Error
    edits: list[Edit]  # those that mended it, the likeliest first
    commands: list[str]
    all_edits: list[Edit]  # every edit made while it lasted
    tried: list[str]  # what did not work, in words
    kind: FixKind = "change"
    start: int = 0  # the moment that first had the error
    end: int = 0  # the first moment without it
    other_errors: tuple[Error, ...] = ()  # those that the same bug caused

    @property
    def errors(self) -> tuple[Error, ...]:
        return (self.error, *self.other_errors)

    @property
    def is_fix(self) -> bool:
        return bool(self.edits or self.commands)
