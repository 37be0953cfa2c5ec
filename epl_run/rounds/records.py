"""A round, and the stretches of output that it is judged in."""

from collections import deque
from enum import IntEnum
from typing import NamedTuple

from epl_run.rounds.requests import Request
from epl_run.rounds.saves import Look, Write
from epl_run.rounds.watcher import Watcher

MAX_REQUESTS = 200
MAX_SAVED_FILES = 100


class Answer(IntEnum):
    """How surely a round is the command's answer to a save."""

    NONE = 0
    BY_TIMING = 1
    SURE = 2


class Round:
    def __init__(self, began: float, look: Look, saves: list[Write], *, is_first: bool = False) -> None:
        self.began = began
        self.look = look
        self.saves = saves[-MAX_SAVED_FILES:]  # those since the round before
        self.is_first = is_first
        self.answer = Answer.NONE
        self.announcer: Watcher | None = None  # the known tool that said that it began
        self.first_line: str | None = None
        self.earlier_lines: list[str] = []  # of the stretches so far
        self.has_result = False  # whether it has shown more than progress
        self.has_failure_words = False
        self.has_ended = False  # with a known tool's last line
        self.has_served = False
        self.is_whole = True  # whether all of its output was read

    @property
    def saved_paths(self) -> list[str]:
        return [save.path for save in self.saves]


class Stretch:
    """The output since the command was last at rest."""

    def __init__(self, began: float, silence_before: float, *, starts_afresh: bool) -> None:
        self.began = began
        self.silence_before = silence_before
        self.starts_afresh = starts_afresh  # whether the round had shown a result before it
        self.last_output = began
        self.failed_at: float | None = None  # when a line first told of a failure
        self.failed_while_serving = False
        self.has_news = False  # whether it is more than a server's chatter
        self.is_closed = False  # whether it has said that it now waits
        self.requests: deque[tuple[float, Request]] = deque(maxlen=MAX_REQUESTS)


class Piece(NamedTuple):
    """A stretch that is ready to be judged."""

    round: Round
    stretch: Stretch
    lines: list[str]  # the stretch's own
    at: float
