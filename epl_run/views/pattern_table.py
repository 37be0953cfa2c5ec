"""The table of `epl list`. It is laid out here, as rich takes most of a millisecond for each row."""

import re
from collections.abc import Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from epl_run.model import Pattern
from epl_run.views.advice import with_caution
from epl_run.views.headlines import headline
from epl_run.views.screen import console, say, text
from epl_run.views.text import DIM, STDOUT, one_line, output, plural, safe, wants_colour, without_workflow_commands
from epl_run.views.times import ago

MAX_LISTED_LENGTH = 160
GAP = "  "  # before each of the three columns
MIN_ROOM = 10
CYAN = "36"
GREEN = "32"


class _Row(NamedTuple):
    """Its text is safe to print."""

    id: str
    error: str
    fix: str
    seen: list[str]


def show_list(patterns: Sequence[Pattern]) -> None:
    """Show patterns that are already in the order of their categories."""
    by_category = groupby(patterns, lambda pattern: pattern.category)
    for position, (category, group) in enumerate(by_category):
        table = _Table([_row_of(pattern) for pattern in group], console())
        if position > 0:
            say("")
        say(text(category, "bold"))
        output(without_workflow_commands(table.drawn()))


def _row_of(pattern: Pattern) -> _Row:
    summary = "No fix: it went away by itself"
    if fix := pattern.usual_fix:
        summary = safe(with_caution(one_line(fix.summary, MAX_LISTED_LENGTH), fix))
        # A pattern stands for errors with other names too, and this fix may have been for one of those.
        if fix.error and len(pattern.fixes) > 1:
            pattern = pattern._replace(error_raw_example=fix.error.message)
    return _Row(safe(pattern.id), one_line(headline(pattern), MAX_LISTED_LENGTH), summary, _seen_in_brief(pattern))


def _seen_in_brief(pattern: Pattern) -> list[str]:
    if not pattern.seen:
        return []
    times = plural(pattern.occurrence_count, "time")
    if pattern.archived:
        return [times, "archived"]
    return [times, safe(ago(pattern.last_seen))]


class _Table:
    """Only the middle column is wrapped, and only if the table is too wide."""

    def __init__(self, rows: list[_Row], screen: Console) -> None:
        self.rows = rows
        self.console = screen
        self.has_colour = wants_colour(STDOUT)
        self.id_width = max(_width_of(row.id) for row in rows)
        seen_width = max((_width_of(line) for row in rows for line in row.seen), default=0)
        room = max(self.console.width - self.id_width - seen_width - 3 * len(GAP), MIN_ROOM)
        widest = max(max(_width_of(row.error), _width_of(row.fix), 1) for row in rows)
        self.width = min(widest, room)
        # As many words as fit, or else the one that does not.
        self.full_line = re.compile(rf"\S.{{0,{self.width - 1}}}(?= |$)|\S+")

    def drawn(self) -> str:
        lines = []
        for row in self.rows:
            lines += self._lines_of(row)
        return "\n".join(lines)

    def _lines_of(self, row: _Row) -> list[str]:
        middle = [self._cell(line, self.width, "") for line in self._wrapped(row.error)]
        middle += [self._cell(line, self.width, GREEN) for line in self._wrapped(row.fix)]
        left = self._cell(row.id, self.id_width, CYAN)
        lines = []
        for words, seen in zip_longest(middle, row.seen, fillvalue=""):
            lines.append(f"{GAP}{left}{GAP}{words}{GAP}{self._cell(seen, 0, DIM)}".rstrip(" "))
            left = " " * self.id_width
        return lines

    def _cell(self, content: str, width: int, style: str) -> str:
        padding = " " * (width - _width_of(content))
        if self.has_colour and style and content:
            return f"\x1b[{style}m{content}\x1b[0m{padding}"
        return content + padding

    def _wrapped(self, content: str) -> list[str]:
        """rich is asked only about wide characters, odd spaces, and words that have to be cut."""
        if content.isascii() and content.isprintable():
            if len(content) <= self.width:
                return [content]
            lines = self.full_line.findall(content)
            if "  " not in content and max(map(len, lines)) <= self.width:
                return lines
        return [line.plain for line in Text(content).wrap(self.console, self.width, overflow="fold")]


def _width_of(content: str) -> int:
    if content.isascii():
        return len(content)
    return cell_len(content)
