"""Hand on the rounds and requests that may show an error to be mended, once they have lasted long enough."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from epl_run.learning.closing import Learned
from epl_run.learning.round_passes import RoundPass
from epl_run.learning.taking_back import take_back
from epl_run.model import RoundFacts
from epl_run.observers.rounds.handing import Handing
from epl_run.pipeline.records import Observation
from epl_run.pipeline.runs import run_of
from epl_run.rounds import verdicts
from epl_run.rounds.cutting import Cutter
from epl_run.rounds.evidence import Showing
from epl_run.rounds.records import Piece, Round
from epl_run.rounds.requests import Request
from epl_run.rounds.screen import MAX_LINES
from epl_run.rounds.verdicts import Failure
from epl_run.signatures.signature import Identity, identity

# A request that has worked, but has closed nothing, is handed on again after a save or after this long.
RETRY_SECONDS = 30


class Clear(NamedTuple):
    """A round that has shown no error so far."""

    round: Round
    lines: list[str]
    showing: Showing
    observation: Observation


class Taught(NamedTuple):
    about_files_at: float
    errors: set[Identity]
    learned: Sequence[Learned]


class Passes:
    """`on_closed` is called when a cycle has ended."""

    def __init__(self, handing: Handing, cutter: Cutter, on_closed: Callable[[], None]) -> None:
        self._handing = handing
        self._cutter = cutter
        self._on_closed = on_closed
        self._clear: Clear | None = None
        self._waits: list[float] | None = None  # the ages at which it will be old enough for some cycle
        self._failed_round: Round | None = None
        self._served_round: Round | None = None
        self._taught: Taught | None = None
        self._tried_at: dict[str, float] = {}  # by request

    def note_failure(self, round: Round, failure: Failure) -> None:
        if not failure.facts.request:
            self._failed_round = round
            self._clear = None
        taught = self._taught
        if not taught or self._cutter.saves.between(taught.about_files_at, failure.at):
            return
        has_come_after_all = not taught.errors.isdisjoint(map(identity, failure.errors))
        if has_come_after_all:
            self.take_back()

    def take_back(self) -> None:
        if self._taught:
            take_back(self._taught.learned)
            self._taught = None

    def note_clear(self, piece: Piece) -> None:
        round = piece.round
        if round is self._served_round:  # all that follows its start is about requests
            return
        lines = piece.lines
        if round.has_served:
            self._served_round = round
            lines = verdicts.lines_of_the_start(lines)
        if self._clear and self._clear.round is round:
            lines = self._clear.lines + lines
        self._clear = self._clear_of(round, lines, piece.stretch.last_output)
        self._waits = None

    def _clear_of(self, round: Round, lines: list[str], last_output: float) -> Clear | None:
        all_clear_from = verdicts.all_clear_from(self._cutter.watchers.at_work, lines)
        if round is self._failed_round and not all_clear_from:
            return None
        files = self._cutter.files_at(round.began, round)
        if files is None or not round.is_whole or len(lines) > MAX_LINES:
            return None
        showing = self._handing.showing(round, RoundFacts(), files, lines)
        showing = showing._replace(
            all_clear_from=all_clear_from,
            still_failing_in=verdicts.still_failing_in(self._cutter.watchers.at_work, lines),
            seconds_printing=last_output - round.began,
        )
        return Clear(round, lines, showing, self._handing.observation(showing, round.began, status=0, lines=lines))

    @property
    def due(self) -> float | None:
        clear = self._clear
        if clear is None:
            return None
        stretch = self._cutter.stretch
        may_be_failing = stretch is not None and (stretch.failed_at is not None or not clear.round.has_served)
        if self._waits is None:
            self._waits = self._waits_of(clear)
        return clear.round.began + self._waits[0] if self._waits and not may_be_failing else None

    def _waits_of(self, clear: Clear) -> list[float]:
        passed = RoundPass(run_of(self._handing.subject, clear.observation), clear.showing)
        proofs = [passed.proof_against(cycle) for cycle in self._handing.open_cycles()]
        waits = {proof.seconds for proof in proofs if proof}
        if clear.showing.all_clear_from:  # it belongs in the history, even if nothing had failed
            waits.add(0)
        return sorted(waits)

    def wake(self, now: float) -> None:
        clear = self._clear
        due = self.due
        if not clear or not self._waits or due is None or due > max(now, clear.round.began):
            return
        age = max(now - clear.round.began, self._waits[0])
        self._waits = [wait for wait in self._waits if wait > age]
        self._hand_on(clear.observation._replace(seconds=age), clear.round.began)

    def drop_clear(self) -> None:
        self._clear = None

    def take_answers(self, piece: Piece, failure: Failure | None) -> None:
        """Hand on each request that has worked, if a cycle waits for it."""
        answered = verdicts.requests_that_worked(piece, failure)
        if not answered:
            return
        awaited = {cycle.latest.request for cycle in self._handing.open_cycles()} - {""}
        self._tried_at = {key: at for key, at in self._tried_at.items() if key in awaited}
        for request, at in answered.items():
            if awaited and request.key in awaited:
                self._take_answer(piece, request, at)

    def _take_answer(self, piece: Piece, request: Request, at: float) -> None:
        self._cutter.look(piece.at)
        files = self._cutter.files_at(at, piece.round)
        tried_at = self._tried_at.get(request.key)
        is_tried = tried_at and at - tried_at < RETRY_SECONDS and not self._cutter.saves.between(tried_at, at)
        if files is None or is_tried:
            return
        self._tried_at[request.key] = at
        showing = self._handing.showing(piece.round, RoundFacts(request=request.key), files, [])
        self._hand_on(self._handing.observation(showing._replace(answered=request), at, status=0), at)

    def _hand_on(self, observation: Observation, about_files_at: float) -> None:
        open_before = self._handing.open_cycles()
        learned = self._handing.hand_on(observation).learned
        if learned:
            errors = {identity(error) for cycle in open_before for error in cycle.latest.errors}
            self._taught = Taught(about_files_at, errors, learned)
        if len(self._handing.open_cycles()) < len(open_before):
            self._on_closed()
