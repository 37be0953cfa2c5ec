"""The typed line that the shell hook hands to epl, in EPL_LINE and the variables that start so."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from epl_run.pipeline.records import LineFacts

_UNKNOWN = "?"


class HandedLine:
    """Making one takes the variables out of the environment, so that no command inherits them."""

    def __init__(self) -> None:
        self._typed = os.environ.pop("EPL_LINE", "").strip()
        self._is_fish = os.environ.pop("EPL_LINE_SYNTAX", "") == "fish"
        self._folder = os.environ.pop("EPL_LINE_FOLDER", "")
        self._status = os.environ.pop("EPL_LINE_STATUS", "")
        self._runs = os.environ.pop("EPL_LINE_RUNS", "")  # as in "make:2 npm:0"
        self._wrapped = os.environ.pop("EPL_LINE_WRAPPED", "")
        self._chosen = os.environ.pop("EPL_LINE_CHOSEN", self._wrapped)  # earlier hooks wrapped every use of a name
        self._aliases = os.environ.pop("EPL_LINE_ALIASES", "")  # a line each, as in "ll=ls -l"

    @property
    def text(self) -> str:
        """Return the line in POSIX syntax, or nothing if it has no sure translation."""
        if not self._is_fish:
            return self._typed
        from epl_run.fish.reading import posix_line

        aliases = dict(_pairs(self._aliases.splitlines(), "="))
        return posix_line(self._typed, aliases, os.environ) or ""

    def facts(self) -> LineFacts:
        from epl_run.pipeline.records import LineFacts  # not at the top, where the command would wait for it

        knows_runs = not self._runs.startswith(_UNKNOWN)
        runs = _pairs(self._runs.split(), ":") if knows_runs else []
        aliases = [] if self._is_fish else _pairs(self._aliases.splitlines(), "=")  # `text` has expanded fish's
        return LineFacts(
            folder=self._folder if os.path.isabs(self._folder) else None,
            status=None if self._status == _UNKNOWN else _number(self._status),
            runs=tuple((name, _number(status)) for name, status in runs),
            knows_runs=knows_runs,
            wrapped=tuple(self._wrapped.split()),
            chosen=tuple(self._chosen.split()),
            aliases=tuple(aliases),
        )


def _pairs(entries: list[str], separator: str) -> list[tuple[str, str]]:
    pairs = []
    for entry in entries:
        name, _, value = entry.partition(separator)
        pairs.append((name, value))
    return pairs


def _number(text: str) -> int:
    return int(text) if text.isdecimal() else 0
