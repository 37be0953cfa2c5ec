"""Follow one command: cut its output into rounds, and send each where it belongs.

It has no clock of its own. Whoever feeds it gives the time, and calls `wake` when `due` says.
"""

from collections.abc import Callable

from epl_run.observers.recorder import RunOptions
from epl_run.observers.rounds.failures import Failures
from epl_run.observers.rounds.handing import Handing
from epl_run.observers.rounds.passes import Passes
from epl_run.pipeline.subject import Subject
from epl_run.rounds import command_words, verdicts
from epl_run.rounds.cutting import NAMED_MARGIN, NUMBERED_MARGIN, Cutter
from epl_run.rounds.records import Piece, Round
from epl_run.rounds.saves import Saves
from epl_run.rounds.speaking import Speaker
from epl_run.rounds.staying import Staying
from epl_run.rounds.watchers import Watchers

# What a command prints for this long after Ctrl-C is about stopping.
STOPPING_SECONDS = 5
_OWN_FAILURES = range(1, 128)


class Follower:
    """`engage` is called before anything in the store is changed."""

    def __init__(self, subject: Subject, saves: Saves, options: RunOptions, engage: Callable[[], None]) -> None:
        watchers = Watchers(subject.config.formats)
        margin = NAMED_MARGIN if command_words.names_its_streams(subject.invocation) else NUMBERED_MARGIN
        self.cutter = Cutter(saves, watchers, margin, self._take_piece, self._take_round, self._take_line)
        self.speaker = Speaker(self.cutter)
        self.handing = Handing(subject, options, self.cutter, self.speaker, engage)
        self._failures = Failures(self.handing, self.cutter, self.speaker)
        self._passes = Passes(self.handing, self.cutter, self._forget_errors)
        failed_runs = [cycle.latest for cycle in self.handing.open_cycles()]
        had_rounds_before = any(run.round and run.command == subject.command for run in failed_runs)
        self._staying = Staying(subject.invocation, watchers, had_rounds_before=had_rounds_before)
        self._interrupted_at: float | None = None
        self._has_exited = False
        self._was_a_build = False

    @property
    def had_rounds(self) -> bool:
        """If not, the command's end is that of an ordinary run."""
        return self._staying.watches and self.handing.has_handed_on and not self._was_a_build

    @property
    def due(self) -> float | None:
        times = [self.cutter.due, self._staying.due, self.speaker.due]
        if self._may_pass:
            times.append(self._passes.due)
        return min((time for time in times if time is not None), default=None)

    def feed(self, data: bytes, now: float) -> None:
        if self._interrupted_at is not None and now - self._interrupted_at < STOPPING_SECONDS:
            return
        self.wake(now)
        self.cutter.feed(data, now)

    def wake(self, now: float) -> None:
        while (due := self.cutter.due) is not None and due <= now:
            self.cutter.wake(due)
        self._staying.wake(now)
        self._hand_on_what_is_due(now)

    def interrupt(self, now: float) -> None:
        self._judge_the_rest(now)
        if self._staying.may_have_answered:  # too little to learn from, but the next run can
            self._failures.hand_on_held(now)
        self._interrupted_at = now
        self.speaker.drop_waiting()

    def finish(self, now: float, status: int) -> str:
        """Return what is left to say."""
        if self._interrupted_at is not None:
            return ""
        self._has_exited = status in _OWN_FAILURES
        if self._has_exited and not self._staying.has_said_so:
            self._was_a_build = True
            self._passes.take_back()
        if not self.had_rounds:
            return ""
        self.speaker.drop_waiting()
        self._judge_the_rest(now)
        return self.speaker.text if self._has_exited else ""

    def _judge_the_rest(self, now: float) -> None:
        self.wake(now)
        self.cutter.finish(now)
        self._hand_on_what_is_due(now)

    @property
    def _may_pass(self) -> bool:
        stays = self._staying.is_sure or self._staying.may_be_a_server
        return stays and not self._failures.held and not self._has_exited

    def _hand_on_what_is_due(self, now: float) -> None:
        if self._staying.is_sure:
            self._failures.hand_on_held(now)
        if self._may_pass:
            self._passes.wake(now)

    def _take_line(self, line: str) -> None:
        self._staying.see_line(line, self.cutter.round)

    def _take_round(self, round: Round) -> None:
        """The round before has lasted until the save that began this one."""
        self._staying.see_line("", round)
        self._hand_on_what_is_due(round.saves[0].at if round.saves else round.began)
        self._passes.drop_clear()
        if round.saves:  # otherwise it may be the round of a second watcher
            self.speaker.drop_waiting()

    def _take_piece(self, piece: Piece) -> None:
        has_own_formats = bool(self.handing.subject.config.formats)
        is_chatter = piece.round.has_served and piece.stretch.failed_at is None and not has_own_formats
        failure = None
        if not is_chatter:
            watchers = self.cutter.watchers.at_work
            failure = verdicts.failure_in(piece, watchers, self.handing.read, has_exited=self._has_exited)
        self._staying.see_piece(piece, failure)
        if failure is None or failure.facts.request:
            self._passes.note_clear(piece)
        if failure:
            self._passes.note_failure(piece.round, failure)
            self._failures.hold(piece, failure)
        if self._staying.is_sure:
            self._failures.hand_on_held(piece.at)
            self._passes.take_answers(piece, failure)

    def _forget_errors(self) -> None:
        self._failures.forget()
        self.speaker.forget()
