"""The text that a terminal would show, with cursor moves applied. Only what has not been cut off yet is kept."""

import codecs
import math
import re
from collections.abc import Callable

from rich.cells import cell_len

MAX_LINES = 5000
# Past the limit, these first lines stay, since the first error is usually the cause.
FIRST_LINES_KEPT = 2000
MAX_LINE_LENGTH = 2000
MAX_SEQUENCE_LENGTH = 4096
# The width and height of output that does not go to a terminal.
ENDLESS = 1_000_000

_TOKEN = re.compile(
    r"(?P<text>[^\0-\x08\n-\x1f\x7f]+)"
    r"|\x1b\[(?P<parameters>[0-?]*+)[ -/]*+(?P<command>[@-~])"  # "\x1b[2J"
    r"|\x1b[\]P_^][^\x07\x1b\n]*+(?:\x07|\x1b\\)?"  # a window's title, or a link
    r"|(?P<control>\x1b[ -/]*+[0-~]|[\0-\x1f\x7f])"
)
_UNFINISHED_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+|[\]P_^][^\x07\x1b\n]*+\x1b?|[ -/]*+)\Z")
_COLOUR = re.compile(r"\x1b\[[0-9;:]*m")
_RESET = "\x1bc"
_RESTORE_CURSOR = "\x1b8"
_ALTERNATE_SCREEN_MODES = {"?1049", "?1047", "?47"}
_HELD_UPDATE_MODE = "?2026"


class Screen:
    """`on_line` is given each line as the cursor leaves it. `on_wipe` is called just before the screen is cleared,
    with whether that is a switch to or from the alternate screen.

    A line is as long as it was printed, however many rows it takes.
    """

    def __init__(self, on_line: Callable[[str], None], on_wipe: Callable[[bool], None]) -> None:
        self.rows = ENDLESS
        self.columns = ENDLESS
        self.wipes = 0
        self.has_redrawn = False  # whether the cursor has ever gone back to an earlier line
        self.is_redrawing = False  # whether it has done so in the latest read
        self.is_alternate = False
        self.has_dropped_lines = False  # since the last cut
        self.has_unfinished_line = False  # whether the cursor's line has text that `on_line` has not been given
        self._on_line = on_line
        self._on_wipe = on_wipe
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self._unfinished_sequence = ""
        self._holds_an_update = False
        self._lines = [""]
        self._line = 0
        self._column = 0
        self._column_after_text = -1
        self._is_at_home = False
        self._is_blank = True

    @property
    def is_at_line_start(self) -> bool:
        return self._column == 0 and not self._lines[self._line].strip()

    @property
    def is_at_the_end(self) -> bool:
        """Whether nothing stands below the cursor, and nothing is half drawn."""
        if self._unfinished_sequence or self._holds_an_update:
            return False
        return not any(self._lines[self._line + 1 :])

    @property
    def column_in_row(self) -> int:
        return self._column - self._start_of_row()

    def rows_taken_by(self, line: str) -> int:
        return max(math.ceil(cell_len(_COLOUR.sub("", line)) / self.columns), 1)

    def feed(self, data: bytes) -> None:
        self.is_redrawing = False
        text = self._without_unfinished_sequence(self._decoder.decode(data))
        for token in _TOKEN.finditer(_COLOUR.sub("", text)):
            if token["text"]:
                self._write(token["text"])
            elif token["command"]:
                self._follow_sequence(token["command"], token["parameters"])
            elif token["control"]:
                self._follow_control(token["control"])

    def finish_line(self) -> None:
        if self.has_unfinished_line:
            self.has_unfinished_line = False
            self._on_line(self._lines[self._line])

    def cut_above_cursor(self) -> list[str]:
        above = self._lines[: self._line]
        del self._lines[: self._line]
        self._line = 0
        self.has_dropped_lines = False
        return above

    def from_cursor_on(self) -> list[str]:
        return self._lines[self._line :]

    def _without_unfinished_sequence(self, text: str) -> str:
        """A read may end anywhere, so the start of a sequence waits for the rest."""
        text = self._unfinished_sequence + text
        unfinished = _UNFINISHED_SEQUENCE.search(text, max(len(text) - MAX_SEQUENCE_LENGTH, 0))
        self._unfinished_sequence = unfinished.group() if unfinished else ""
        return text.removesuffix(self._unfinished_sequence)

    def _write(self, text: str) -> None:
        start = self._column
        self._column += len(text)
        self._column_after_text = self._column
        self.has_redrawn |= self._is_at_home and not self._is_blank
        self._is_at_home = self._is_blank = False
        if start >= MAX_LINE_LENGTH:
            return
        old = self._lines[self._line]
        line = old[:start].ljust(start) + text + old[self._column :]
        if len(line) > MAX_LINE_LENGTH:
            # Half a secret might not be recognised as one.
            line, _, _ = line[:MAX_LINE_LENGTH].rpartition(" ")
        self._lines[self._line] = line
        self.has_unfinished_line = True

    def _follow_control(self, control: str) -> None:
        if control == "\n":
            self._go_down(1)
            self._column = 0
        elif control == "\r":
            self._column = self._start_of_row()
        elif control == "\b":
            self._column = max(self._column - 1, 0)
        elif control == _RESET:
            self._wipe()
        elif control == _RESTORE_CURSOR:
            self.has_redrawn = True

    def _follow_sequence(self, command: str, parameters: str) -> None:
        first, _, second = parameters.partition(";")
        count = min(_number(first) or 1, MAX_LINE_LENGTH)
        if command in "ABCDEFG":
            self._move(command, count)
        elif command in "Hfd":
            self._go_to(count, _number(second) or 1)
        elif command == "J":
            self._erase_screen(_number(first))
        elif command == "K":
            self._erase_line(_number(first))
        elif command in "hl":
            self._set_mode(first, is_on=command == "h")
        elif command in "ru" and not first.startswith(("?", ">", "<")):  # a scrolling region, or a saved place
            self.has_redrawn = True

    def _move(self, command: str, count: int) -> None:
        if command in "AF":
            self._go_up(count)
        elif command in "BE":
            self._go_down(count)
            self._column = 0
        elif command == "C":
            self._column += count
        elif command == "D":
            self._column = max(self._column - count, self._start_of_row())
        else:
            self._column = self._start_of_row() + count - 1

    def _set_mode(self, mode: str, *, is_on: bool) -> None:
        if mode in _ALTERNATE_SCREEN_MODES:
            self._wipe(switches_screens=True)
            self.is_alternate = is_on
        elif mode == _HELD_UPDATE_MODE:
            self._holds_an_update = is_on

    def _start_of_row(self) -> int:
        """A cursor that has just filled a row is still on it."""
        column = self._column - 1 if self._column == self._column_after_text else self._column
        return column - column % self.columns

    def _go_down(self, count: int) -> None:
        self.finish_line()
        self._line += count
        self._lines += [""] * (self._line + 1 - len(self._lines))
        if len(self._lines) > MAX_LINES and self._line >= MAX_LINES:
            dropped = (MAX_LINES - FIRST_LINES_KEPT) // 2
            del self._lines[FIRST_LINES_KEPT : FIRST_LINES_KEPT + dropped]
            self._line -= dropped
            self.has_dropped_lines = True

    def _go_up(self, count: int) -> None:
        self.finish_line()
        self.has_redrawn = self.is_redrawing = True
        self._column = self._start_of_row()
        self._column_after_text = -1
        for _ in range(count):
            if self._column > 0:
                self._column -= self.columns
            elif self._line > 0:
                self._line -= 1
                rows_above = max(len(self._lines[self._line]) - 1, 0) // self.columns
                self._column = rows_above * self.columns

    def _go_to(self, row: int, column: int) -> None:
        self.finish_line()
        self._is_at_home = row == 1 and column == 1
        if not self._is_blank and not self._is_at_home:
            self.has_redrawn = True
        self._line = max(len(self._lines) - self.rows, 0)
        self._go_down(min(row, self.rows) - 1)
        self._column = min(column, MAX_LINE_LENGTH) - 1

    def _erase_screen(self, which: int) -> None:
        """0 erases from the cursor on, 2 all, and 3 only what has scrolled away."""
        if which == 2 or (which == 0 and self._is_at_home):
            self._wipe()
        elif which == 0:
            self._erase_line(0)
            del self._lines[self._line + 1 :]

    def _erase_line(self, which: int) -> None:
        """0 erases from the cursor on, and the others from the start of the row."""
        start = self._column if which == 0 else self._start_of_row()
        self._lines[self._line] = self._lines[self._line][:start]

    def _wipe(self, *, switches_screens: bool = False) -> None:
        self.finish_line()
        self._on_wipe(switches_screens)
        self.wipes += 1
        self._is_blank = True
        self._lines = [""]
        self._line = 0
        self._column = 0


def _number(text: str) -> int:
    return int(text[:6]) if text.isdigit() else 0
