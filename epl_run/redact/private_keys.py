"""Find the lines of a private key, even if the text starts or ends in the middle of it."""

import re
from collections.abc import Iterator

from epl_run.redact.passage import Passage, Span
from epl_run.redact.randomness import is_scrambled

# A key of 16,384 bits is shorter than this.
MAX_KEY_LENGTH = 20_000
# How much may stand between two lines of a key: quotes, line numbers, a log's prefix or the key's own headers.
_MAX_GAP = 160
_MIN_LINE_LENGTH = 32

_MARKER = r"---- ?(?P<side>begin|end) [a-z0-9 ]{0,30}private key[a-z ]{0,10}----"
# The n of an escaped line end is not part of the next line.
_BASE64 = r"\\[nr]|(?P<run>[A-Za-z0-9+/]{4,}=*|[A-Za-z0-9+/]{2,3}=+)"


def spans_in(passage: Passage) -> Iterator[Span]:
    if "private key" not in passage.lower:
        return
    markers = list(re.finditer(_MARKER, passage.lower))
    limits = [0, *(marker.start() for marker in markers), len(passage.text)]
    for number, marker in enumerate(markers):
        previous_marker, next_marker = limits[number], limits[number + 2]
        if marker["side"] == "begin":
            runs = _runs(passage.text, marker.end(), min(next_marker, marker.end() + MAX_KEY_LENGTH))
            yield from _chain(runs, marker.span())
        else:
            runs = _runs(passage.text, max(previous_marker, marker.start() - MAX_KEY_LENGTH), marker.start())
            yield from _chain(runs[::-1], marker.span())


def _runs(text: str, start: int, stop: int) -> list[Span]:
    """Return what may be lines of a key. Its last line can be of any length."""
    runs = []
    for found in re.compile(_BASE64).finditer(text, start, stop):
        if found["run"] and _may_be_of_a_key(found["run"]):
            runs.append(found.span())
    return runs


def _may_be_of_a_key(run: str) -> bool:
    if len(run) >= _MIN_LINE_LENGTH or is_scrambled(run):
        return True
    is_whole_groups = len(run) % 4 == 0
    is_plain_word = run.isdigit() or re.fullmatch(r"[A-Z]?[a-z]+|[A-Z]+|(?:[A-Za-z][a-z]{2,})+", run) is not None
    return is_whole_groups and not is_plain_word


def _chain(runs: list[Span], marker: Span) -> Iterator[Span]:
    """Yield the runs for as long as each is near the one before."""
    last = marker
    for run in runs:
        gap = max(run[0] - last[1], last[0] - run[1])
        if gap > _MAX_GAP:
            return
        yield run
        last = run
