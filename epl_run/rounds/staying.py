"""Whether a command keeps running, or is only a slow build that has printed an error and will exit."""

from epl_run.rounds import command_words, wording
from epl_run.rounds.records import Answer, Piece, Round
from epl_run.rounds.verdicts import Failure
from epl_run.rounds.watchers import Watchers
from epl_run.toolchains.invocation import Invocation

# Output that only came just after a save is taken for its answer once the command has rested this long.
REST_AFTER_AN_ANSWER = 4.0


class Staying:
    """`had_rounds_before` says that this very command has left a cycle open from one of its rounds."""

    def __init__(self, invocation: Invocation, watchers: Watchers, *, had_rounds_before: bool) -> None:
        self.has_said_so = had_rounds_before or command_words.says_it_watches(invocation)
        self.has_answered = False
        self._is_meant_to_end = command_words.is_meant_to_end(invocation)
        self._watchers = watchers
        self._has_listened = False
        self._has_failed_a_request = False
        self._answered_by_timing: Round | None = None
        self._rest_began: float | None = None

    @property
    def watches(self) -> bool:
        return self.has_said_so or self.has_answered

    @property
    def is_sure(self) -> bool:
        return self.watches or self._has_failed_a_request

    @property
    def may_have_answered(self) -> bool:
        return self._answered_by_timing is not None

    @property
    def may_be_a_server(self) -> bool:
        return self._has_listened and not self._is_meant_to_end

    @property
    def due(self) -> float | None:
        if self._rest_began is None or self.is_sure:
            return None
        return self._rest_began + REST_AFTER_AN_ANSWER

    def wake(self, now: float) -> None:
        if self.due is not None and self.due <= now:
            self.has_answered = True

    def see_line(self, line: str, round: Round) -> None:
        self._rest_began = None
        self._has_listened |= round.has_served
        self.has_answered |= round.answer is Answer.SURE
        runs_a_server = any(not watcher.ends and not watcher.is_from_config for watcher in self._watchers.at_work)
        if self.has_said_so or (runs_a_server and self._is_meant_to_end):
            return
        only_watches = any(not watcher.also_runs_once for watcher in self._watchers.at_work)
        ender = self._watchers.saying(lambda watcher: watcher.ends, line)
        self.has_said_so = only_watches or wording.says_it_watches(line) or bool(ender and ender.is_from_config)

    def see_piece(self, piece: Piece, failure: Failure | None) -> None:
        if failure and self.may_be_a_server:
            self._has_failed_a_request |= any(request.has_failed for _, request in piece.stretch.requests)
        # During a long build or test run, some output is bound to come just after a save.
        if piece.round.answer is not Answer.BY_TIMING or self._is_meant_to_end:
            return
        self.has_answered |= self._answered_by_timing not in (None, piece.round)
        self._answered_by_timing = piece.round
        self._rest_began = piece.stretch.last_output
