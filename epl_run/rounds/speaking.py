"""When epl may print among a running command's output, and what it still has to say."""

from collections.abc import Sequence
from typing import NamedTuple

from epl_run.rounds.cutting import Cutter
from epl_run.rounds.screen import ENDLESS

# Output must have rested this long. On a terminal, an unknown tool may have a status line that ticks once a second.
REST_SECONDS = 0.15
REST_OF_UNKNOWN_TOOL = 1.3
MAX_REMEMBERED = 100
_NEVER = -1


class Words(NamedTuple):
    about: str  # the same for the same advice on the same error
    in_full: list[str]
    in_brief: list[str]  # for saying it again, once the screen has been cleared


class Speaker:
    def __init__(self, cutter: Cutter) -> None:
        self._cutter = cutter
        self._waiting: Words | None = None
        self._remarks: list[str] = []
        self._wipes_when_said: dict[str, int] = {}
        self._offered_after: float | None = None  # the output after which the relay was last given the text
        self._offered: tuple[Words | None, int] = (None, 0)

    def say(self, words: Words) -> None:
        is_on_the_screen = self._wipes_when_said.get(words.about) == self._cutter.screen.wipes
        self._waiting = None if is_on_the_screen or not words.in_full else words
        self._offered_after = None

    def remark(self, lines: Sequence[str]) -> None:
        """These stay true when the next round begins."""
        self._remarks = [*self._remarks, *lines][-MAX_REMEMBERED:]
        self._offered_after = None

    def drop_waiting(self) -> None:
        self._waiting = None

    def forget(self) -> None:
        """The errors have been mended, so one that comes back is news."""
        self._wipes_when_said.clear()
        self.drop_waiting()

    @property
    def due(self) -> float | None:
        cutter = self._cutter
        has_words = self._waiting or self._remarks
        if not has_words or self._offered_after == cutter.last_output:
            return None
        is_known = any(not watcher.is_from_config for watcher in cutter.watchers.at_work)
        can_tick = cutter.screen.columns != ENDLESS and not is_known
        return cutter.last_output + (REST_OF_UNKNOWN_TOOL if can_tick else REST_SECONDS)

    def text_to_print(self, now: float) -> str:
        """Return what to print just where the cursor is. It stays to be said until `note_spoken` is called."""
        due = self.due
        if due is None or now < due:
            return ""
        self._offered_after = self._cutter.last_output
        if not self._is_safe():
            return ""
        self._offered = (self._waiting, len(self._remarks))
        return self.text if self._cutter.screen.is_at_line_start else f"\n{self.text}"

    def eraser_of(self, text: str) -> str:
        """Return what takes the text off a terminal again, and puts the cursor back where the tool left it."""
        screen = self._cutter.screen
        rows = sum(screen.rows_taken_by(line) for line in text.splitlines())
        if screen.columns == ENDLESS or rows >= screen.rows:
            return ""
        return f"\x1b[{rows}A\x1b[{screen.column_in_row + 1}G\x1b[J"

    def note_erased(self) -> None:
        words, _ = self._offered
        if words and words.about in self._wipes_when_said:
            self._wipes_when_said[words.about] = _NEVER
            self._waiting = self._waiting or words

    @property
    def text(self) -> str:
        lines = list(self._remarks)
        if words := self._waiting:
            lines += words.in_brief if words.about in self._wipes_when_said else words.in_full
        return "".join(f"{line}\n" for line in lines)

    def note_spoken(self) -> None:
        words, remarks = self._offered
        del self._remarks[:remarks]
        if words:
            if len(self._wipes_when_said) >= MAX_REMEMBERED:
                self._wipes_when_said.clear()
            self._wipes_when_said[words.about] = self._cutter.screen.wipes
        if self._waiting == words:
            self._waiting = None

    def _is_safe(self) -> bool:
        cutter = self._cutter
        screen = cutter.screen
        if screen.is_alternate or not screen.is_at_the_end or cutter.awaits_a_last_line:
            return False
        # A known tool is done drawing once it has printed its last line.
        done = [watcher for watcher in cutter.watchers.at_work if watcher.ends and not watcher.is_from_config]
        if done and cutter.round.has_ended:
            return screen.is_at_line_start or any(watcher.leaves_last_line_open for watcher in done)
        return screen.is_at_line_start and not screen.has_redrawn
