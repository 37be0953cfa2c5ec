"""Cut a stream into rounds, and hand on each stretch of a round once the command has come to rest.

It has no clock of its own. Whoever feeds it gives the time, and calls `wake` when `due` says.
"""

import re
from collections import deque
from collections.abc import Callable

from epl_run.changes.held import HeldFiles
from epl_run.rounds import wording
from epl_run.rounds.records import MAX_REQUESTS, Answer, Piece, Round, Stretch
from epl_run.rounds.requests import NO_STATUS, Request, RequestLog
from epl_run.rounds.saves import Activity, Saves, Write
from epl_run.rounds.screen import MAX_LINES, Screen
from epl_run.rounds.watcher import Watcher
from epl_run.rounds.watchers import Watchers
from epl_run.rounds.wording import Kind

# How long output must rest before it is judged: after a closing line, from a server, from a known tool that has
# not printed its closing line, and from any other. Some status lines are redrawn once a second.
REST_WHEN_CLOSED = 0.1
REST_WHEN_SERVING = 0.4
REST_BEFORE_CLOSING = 10.0
REST = 1.2
# Output that never rests is judged after this long.
LONGEST_STRETCH_WHEN_SERVING = 2.0
LONGEST_STRETCH = 5.0
# A line after such a pause may begin a round.
PAUSE_SECONDS = 0.1
# A round that has shown only progress for this long is taken to be over.
LONGEST_UNDER_WAY = 30.0
# Output that comes this soon after a save may be its answer, whatever it says.
PROMPT_ANSWER_SECONDS = 1.0
# And output that says so, this soon.
ANSWER_SECONDS = 10.0
# An error may come this long before or after the line of its request.
BESIDE_A_REQUEST_SECONDS = 0.3
# The files are looked at again only after so many times the length of the last look.
PATIENCE_FOR_NEWS = 2
PATIENCE_FOR_CHATTER = 40
# A status area has at most so many lines.
STATUS_LINES = 4

# Example: [0] src/cart.ts(3,7): error TS2304: Cannot find name 'total'.
NUMBERED_MARGIN = r"^\[\d\](?: |$)"
# Example: [api] Listening on port 3000
NAMED_MARGIN = r"^\[[\w:. -]{1,30}\](?: |$)"


class Cutter:
    """`on_piece` is given each stretch. `on_round` is called as a round begins, and `on_line` with each line."""

    def __init__(
        self,
        saves: Saves,
        watchers: Watchers,
        margin: str,
        on_piece: Callable[[Piece], None],
        on_round: Callable[[Round], None],
        on_line: Callable[[str], None],
    ) -> None:
        began = saves.began
        self.saves = saves
        self.watchers = watchers
        self.screen = Screen(self._take_line, self._take_wipe)
        self.round = Round(began, saves.latest, [], is_first=True)
        self.stretch: Stretch | None = None
        self.last_output = began
        self._margin = re.compile(margin)
        self._on_piece = on_piece
        self._on_round = on_round
        self._on_line = on_line
        self._requests = RequestLog()
        self._request_times: deque[float] = deque(maxlen=MAX_REQUESTS)
        self._now = began
        self._last_line_at = began  # leaving requests aside
        self._last_lines: deque[str] = deque(maxlen=STATUS_LINES)
        self._is_starting = True
        self._was_wiped = False  # since the last line

    def feed(self, data: bytes, now: float) -> None:
        self._now = now
        self.screen.feed(data)
        self.last_output = now
        if self.stretch:
            self.stretch.last_output = now

    def miss_output(self) -> None:
        self.round.is_whole = False

    @property
    def due(self) -> float | None:
        """When `wake` next has something to do, unless more output comes first."""
        times = []
        if self.screen.has_unfinished_line:
            times.append(self.last_output + REST_WHEN_CLOSED)
        if self.stretch:
            times.append(self._due_of(self.stretch))
        return min(times, default=None)

    def wake(self, now: float) -> None:
        if now >= self.last_output + REST_WHEN_CLOSED:
            self.screen.finish_line()
        stretch = self.stretch
        if stretch is None or now < self._due_of(stretch):
            return
        # In output that never rests, the latest requests may yet turn out to have failed.
        too_recent = []
        while stretch.requests and now - stretch.requests[-1][0] < BESIDE_A_REQUEST_SECONDS and not stretch.is_closed:
            too_recent.append(stretch.requests.pop())
        self.finish(now)
        if too_recent:
            self._open_stretch().requests.extend(reversed(too_recent))

    def finish(self, now: float) -> None:
        """Hand on what has come so far."""
        self.screen.finish_line()
        self._hand_on(now, self.screen.from_cursor_on())

    def files_at(self, moment: float, round: Round) -> HeldFiles | None:
        return self.saves.files_at(moment, round.look)

    def look(self, now: float, patience: float = 0, *, is_answer: bool = False) -> None:
        self.saves.look(patience)
        stretch = self.stretch
        is_at_work = stretch is not None and stretch.failed_at is None and not self.round.has_served
        requests = tuple(self._request_times)
        self.saves.judge(Activity(now, self._last_line_at, self._is_starting, is_at_work, is_answer, requests))

    @property
    def awaits_a_last_line(self) -> bool:
        """Whether a tool that ends every round with a known line has yet to print it."""
        announcer = self.round.announcer
        return announcer is not None and announcer.ends != "" and not self.round.has_ended

    def _due_of(self, stretch: Stretch) -> float:
        if stretch.is_closed:
            return stretch.last_output + REST_WHEN_CLOSED
        if self.awaits_a_last_line:
            return stretch.last_output + REST_BEFORE_CLOSING
        rest, longest = REST, LONGEST_STRETCH
        if self.round.has_served:
            rest, longest = REST_WHEN_SERVING, LONGEST_STRETCH_WHEN_SERVING
        at_the_latest = max(stretch.began + longest, (stretch.failed_at or 0) + 2 * BESIDE_A_REQUEST_SECONDS)
        return min(stretch.last_output + rest, at_the_latest)

    def _take_line(self, line: str) -> None:
        line = self._margin.sub("", line)
        if not line.strip():
            return
        if request := self._requests.read(line):
            self._take_request(request)
            return
        if self._is_only_redrawn(line):
            return
        self.watchers.notice(line)
        kind = self._kind_of(line)
        self._begin_round_if_due(line, kind)
        self._note(line, kind)
        self._on_line(line)
        self._last_line_at = self._now
        self._was_wiped = False

    def _is_only_redrawn(self, line: str) -> bool:
        """A status area prints its old words at every tick, even after a save."""
        is_old = wording.without_times(line) in self._last_lines
        self._last_lines.append(wording.without_times(line))
        return is_old and self.stretch is None and self.screen.is_redrawing

    def _take_request(self, request: Request) -> None:
        stretch = self._open_stretch()
        self._request_times.append(self._now)
        self.round.has_served = self.round.has_result = True
        self._is_starting = False
        if request.status != NO_STATUS:
            stretch.requests.append((self._now, request))
        if request.has_failed:
            self._note_failure(stretch)

    def _take_wipe(self, switches_screens: bool) -> None:
        """An error that is about to vanish is judged first. A wipe alone begins no round."""
        if self.stretch and (self.stretch.is_closed or self.round.has_result):
            self._hand_on(self._now, self.screen.from_cursor_on())
        self.round.earlier_lines = []
        self._was_wiped = not switches_screens  # an editor that saves a file and exits has answered nothing

    def _kind_of(self, line: str) -> Kind:
        kind = wording.kind_of(line)
        servers = [watcher for watcher in self.watchers.at_work if watcher.is_server]
        if not servers or kind is Kind.FAILURE:
            return kind
        if self.watchers.saying(lambda watcher: watcher.all_clear if watcher.is_server else "", line):
            return Kind.SERVING
        return Kind.PROGRESS if kind is Kind.SERVING else kind

    def _begin_round_if_due(self, line: str, kind: Kind) -> None:
        if announcer := self._announcer_of(line):
            self.look(self._now, is_answer=True)
            self._begin_round(line, kind, announcer)
        elif self._may_begin_round(line, kind):
            is_answer = kind is Kind.ANSWER or self._was_wiped
            is_news = is_answer or kind is Kind.FAILURE
            self.look(self._now, PATIENCE_FOR_NEWS if is_news else PATIENCE_FOR_CHATTER, is_answer=is_answer)
            if self.saves.between(self.round.began, self._now):
                self._begin_round(line, kind, None)

    def _announcer_of(self, line: str) -> Watcher | None:
        wiping = [watcher for watcher in self.watchers.at_work if watcher.begins_with_a_wipe]
        if wiping and self._was_wiped:
            return wiping[0]
        return self.watchers.saying(lambda watcher: watcher.begins, line)

    def _may_begin_round(self, line: str, kind: Kind) -> bool:
        """A save that lands inside a round begins another only when the command says so."""
        if self.awaits_a_last_line:
            return False
        if kind is Kind.ANSWER or wording.without_times(line) == self.round.first_line:
            return True
        is_chatter = self.round.has_served and kind is Kind.OTHER and not self._was_wiped
        if self._is_under_way() or is_chatter:
            return False
        has_paused = self._now - self._last_line_at >= PAUSE_SECONDS
        return has_paused or self._was_wiped or self.stretch is None or self.stretch.is_closed

    def _is_under_way(self) -> bool:
        """A tool that starts well may print no result at all, so the first round never counts as under way."""
        round = self.round
        return not round.has_result and not round.is_first and self._now - round.began < LONGEST_UNDER_WAY

    def _begin_round(self, line: str, kind: Kind, announcer: Watcher | None) -> None:
        earlier = self.round
        saves = self.saves.between(earlier.began, self._now)
        if earlier.has_result or earlier.has_failure_words:
            self._hand_on(self._now, [])
            new = Round(self._now, self.saves.latest, saves)
        else:  # it had only begun, as when nodemon says "restarting" and then "starting"
            self.screen.cut_above_cursor()
            self.stretch = None
            new = Round(self._now, self.saves.latest, earlier.saves + saves, is_first=earlier.is_first and not saves)
            new.answer = earlier.answer
        new.announcer = announcer
        if saves:
            self._is_starting = False
            new.answer = max(new.answer, self._answer_of(line, kind, saves, earlier, is_announced=bool(announcer)))
        self.round = new
        self._on_round(new)

    def _answer_of(self, line: str, kind: Kind, saves: list[Write], earlier: Round, *, is_announced: bool) -> Answer:
        seconds = self._now - saves[-1].at
        says_so = is_announced or kind is Kind.ANSWER or self._was_wiped
        if says_so and seconds < ANSWER_SECONDS:
            return Answer.SURE
        was_at_rest = saves[-1].at > self._last_line_at
        if not was_at_rest or seconds > PROMPT_ANSWER_SECONDS:
            return Answer.NONE
        return Answer.SURE if wording.without_times(line) == earlier.first_line else Answer.BY_TIMING

    def _note(self, line: str, kind: Kind) -> None:
        round = self.round
        stretch = self._open_stretch()
        if round.first_line is None:
            round.first_line = wording.without_times(line)
        if kind is Kind.FAILURE:
            self._note_failure(stretch)
        if kind is Kind.ANSWER and round.answer:
            round.answer = Answer.SURE
        stretch.has_news |= kind is not Kind.OTHER or not round.has_served
        round.has_served |= kind is Kind.SERVING
        is_last_line = self.watchers.saying(lambda watcher: watcher.ends, line) is not None
        round.has_ended |= is_last_line
        is_result = kind not in (Kind.ANSWER, Kind.PROGRESS, Kind.WAITING) and not self.awaits_a_last_line
        round.has_result |= is_result or is_last_line
        if is_last_line or (round.has_result and wording.says_it_watches(line)):
            stretch.is_closed = True

    def _note_failure(self, stretch: Stretch) -> None:
        stretch.is_closed &= self.round.has_ended
        stretch.has_news = self.round.has_failure_words = True
        if stretch.failed_at is None:
            stretch.failed_at = self._now
            stretch.failed_while_serving = self.round.has_served
            self.saves.look(PATIENCE_FOR_CHATTER)  # the next save may come at once

    def _open_stretch(self) -> Stretch:
        if self.stretch is None:
            # The wait for a save is no silence of the round that answers it.
            silent_since = max(self._last_line_at, self.round.began) if self.round.answer else self._last_line_at
            self.stretch = Stretch(self._now, self._now - silent_since, starts_afresh=self.round.has_result)
        return self.stretch

    def _hand_on(self, now: float, last_lines: list[str]) -> None:
        stretch = self.stretch
        self.stretch = None
        self.round.is_whole &= not self.screen.has_dropped_lines
        lines = [self._margin.sub("", line) for line in self.screen.cut_above_cursor() + last_lines]
        if stretch is None:
            return
        if stretch.has_news:
            self.look(now, PATIENCE_FOR_NEWS)
            self._catch_up(stretch)
        round = self.round
        if self._is_starting and stretch.failed_at is None:  # that was the progress of an installer, say
            self.screen.has_redrawn = False
        self._is_starting &= not round.has_result
        self._on_piece(Piece(round, stretch, lines, now))
        if round.has_served or round.has_ended:
            round.earlier_lines = []
        elif len(round.earlier_lines) < MAX_LINES:
            round.earlier_lines += lines
        else:
            round.is_whole = False

    def _catch_up(self, stretch: Stretch) -> None:
        """Begin the round that was missed because the files had been looked at just before."""
        earlier = self.round
        saves = self.saves.between(earlier.began, stretch.began)
        if not saves or not stretch.starts_afresh or stretch.requests or self.awaits_a_last_line:
            return
        self.round = Round(stretch.began, self.saves.latest, saves)
        self.round.has_result = True
        self.round.has_served = earlier.has_served and stretch.failed_while_serving
        self.round.answer = Answer.BY_TIMING if stretch.began - saves[-1].at < PROMPT_ANSWER_SECONDS else Answer.NONE
        self._on_round(self.round)
