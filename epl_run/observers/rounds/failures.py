"""Hand on the rounds that fail, each error once for each state of the files."""

from collections import deque
from typing import NamedTuple

from epl_run.observers.rounds.handing import Handing
from epl_run.pipeline.records import Observation
from epl_run.rounds.cutting import Cutter
from epl_run.rounds.evidence import Showing
from epl_run.rounds.records import Piece, Round
from epl_run.rounds.speaking import Speaker, Words
from epl_run.rounds.verdicts import Failure
from epl_run.signatures.signature import identity

# So many are held while it is not known whether the command keeps running.
MAX_HELD = 3
MAX_REMEMBERED = 50
# Errors that take turns, with no save between, are each handed on at most this often.
REPEAT_SECONDS = 30


class Held(NamedTuple):
    round: Round
    failure: Failure
    showing: Showing
    observation: Observation


class Handed(NamedTuple):
    about_files_at: float
    at: float
    words: Words | None


class Failures:
    def __init__(self, handing: Handing, cutter: Cutter, speaker: Speaker) -> None:
        self.held: deque[Held] = deque(maxlen=MAX_HELD)
        self._handing = handing
        self._cutter = cutter
        self._speaker = speaker
        self._handed: dict[object, Handed] = {}  # the latest last

    def hold(self, piece: Piece, failure: Failure) -> None:
        """A failure is dropped if the files that it is about were saved again before they could be looked at."""
        files = self._cutter.files_at(failure.at, piece.round)
        if files is None:
            return
        showing = self._handing.showing(piece.round, failure.facts, files, failure.lines)
        observation = self._handing.observation(showing, failure.at, status=1, lines=failure.lines)
        self.held.append(Held(piece.round, failure, showing, observation._replace(seconds=failure.seconds)))

    def hand_on_held(self, now: float) -> None:
        while self.held:
            round, failure, showing, observation = self.held.popleft()
            saves = self._cutter.saves
            changed = [path for path in _files_of(failure) if saves.was_written_after(path, failure.at)]
            showing = showing._replace(texts_before_saves={path: showing.files.text_of(path) for path in changed})
            # A fix cannot be checked against files that have changed since.
            is_over = bool(self.held or changed) or round is not self._cutter.round
            observation = observation._replace(round=showing, quiet=observation.quiet or is_over)
            if words := self._words_for(failure, observation, now):
                self._speaker.say(words)

    def forget(self) -> None:
        self._handed.clear()

    def _words_for(self, failure: Failure, observation: Observation, now: float) -> Words | None:
        key = (failure.facts.request, frozenset(map(identity, failure.errors)))
        earlier = self._handed.get(key)
        if earlier and not self._cutter.saves.between(earlier.about_files_at, failure.at):
            is_the_latest = next(reversed(self._handed)) == key
            if is_the_latest or now - earlier.at < REPEAT_SECONDS:
                return earlier.words

        words = self._handing.hand_on(observation).words
        self._handed.pop(key, None)
        self._handed[key] = Handed(failure.at, now, words)
        if len(self._handed) > MAX_REMEMBERED:
            del self._handed[next(iter(self._handed))]
        return words


def _files_of(failure: Failure) -> set[str]:
    return {error.file for error in failure.errors if error.file}
