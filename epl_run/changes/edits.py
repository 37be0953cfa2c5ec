"""A change cut into the smallest pieces that can be kept or left out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import groupby, product
from typing import NamedTuple

from epl_run.changes.file_change import FileChange
from epl_run.changes.texts import Text
from epl_run.syntax.common_ends import common_ends

# difflib's time grows with the square of what it compares.
MAX_LINES_ALIGNED = 20_000
MAX_LINES_ALIGNED_EXACTLY = 1000  # past this, difflib passes over lines that are very common
MIN_LINES_INDENTED_ANEW = 20
FILES_REMEMBERED = 256
MAX_PAIRS_COMPARED = 100
MAX_CHARACTERS_COMPARED = 200
# A new line that is this much like an old one is that line, altered.
ALTERED_LIKENESS = 0.6


class Span(NamedTuple):
    """Old lines start..stop became new_start..new_stop. Lines count from 0, and a stop is not included."""

    start: int
    stop: int
    new_start: int
    new_stop: int

    @property
    def old_length(self) -> int:
        return self.stop - self.start

    @property
    def new_length(self) -> int:
        return self.new_stop - self.new_start


class TextChange(NamedTuple):
    """What an edit does, wherever in the file it does it."""

    path: str
    removed: str
    added: str


class Edit(NamedTuple):
    """Old lines start..stop became new_start..new_stop; or, with no lines, the file itself changed."""

    change: FileChange
    start: int = 0
    stop: int = 0
    new_start: int = 0
    new_stop: int = 0
    of_file: bool = False  # added, deleted, renamed, given another mode, or known by name only

    @property
    def path(self) -> str:
        return self.change.path

    @property
    def removed(self) -> list[str]:
        return self.change.old[self.start : self.stop]

    @property
    def added(self) -> list[str]:
        return self.change.new[self.new_start : self.new_stop]

    @property
    def text_change(self) -> TextChange:
        return TextChange(self.path, "".join(self.removed), "".join(self.added))

    @property
    def masked(self) -> "Edit":
        return self._replace(change=self.change.masked)

    @property
    def unmasked(self) -> "Edit":
        """The same edit with any secrets in its lines. It is for judging, and nothing of it may be stored."""
        return self._replace(change=self.change.unmasked)


def by_name(change: FileChange) -> Edit:
    """Return an edit that says only that the file changed."""
    return Edit(change.masked.by_name, of_file=True)


def edits_of(changes: list[FileChange]) -> list[Edit]:
    edits: list[Edit] = []
    for change in changes:
        edits.extend(_edits_of_one(change))
    return edits


def _edits_of_one(change: FileChange) -> Iterator[Edit]:
    old, new = change.unmasked.old_text, change.unmasked.new_text
    if change.before is None or change.after is None or not change.is_text:
        yield Edit(change, stop=len(old.lines), new_stop=len(new.lines), of_file=True)
        return
    if change.old_path != change.path or change.before.mode != change.after.mode:
        yield Edit(change, of_file=True)
    for part in _smallest_spans(old, new):
        yield Edit(change, part.start, part.stop, part.new_start, part.new_stop)


@lru_cache(maxsize=FILES_REMEMBERED)
def _smallest_spans(old: Text, new: Text) -> list[Span]:
    parts = []
    for span in differing_spans(old.lines, new.lines):
        parts += _cut(old.lines, new.lines, span)
    return parts


def differing_spans(old: list[str], new: list[str]) -> list[Span]:
    """Return each run of lines that differs."""
    # What is the same at both ends is set aside, so that a small edit in a long file is quick to align.
    head, tail = common_ends(old, new)
    middle = Span(head, len(old) - tail, head, len(new) - tail)
    if middle.old_length + middle.new_length > MAX_LINES_ALIGNED:
        return [middle]
    old_lines, new_lines = old[middle.start : middle.stop], new[middle.new_start : middle.new_stop]
    align = _align_by_content if _is_indented_anew(old_lines, new_lines) else _align
    return [Span(*(head + number for number in span)) for span in align(old_lines, new_lines)]


def _align(old: list[str], new: list[str]) -> list[Span]:
    return [Span(*numbers) for tag, *numbers in _opcodes(old, new) if tag != "equal"]


def _opcodes(old: list[str], new: list[str]) -> Sequence[tuple[str, int, int, int, int]]:
    return SequenceMatcher(a=old, b=new, autojunk=len(new) > MAX_LINES_ALIGNED_EXACTLY).get_opcodes()


def _is_indented_anew(old: list[str], new: list[str]) -> bool:
    kept_whole = Counter(old) & Counter(new)
    kept_content = Counter(_without_indentation(old)) & Counter(_without_indentation(new))
    return kept_content.total() - kept_whole.total() >= MIN_LINES_INDENTED_ANEW


def _align_by_content(old: list[str], new: list[str]) -> list[Span]:
    """Compared whole, a line would be paired with any other that now has the indentation which it had."""
    spans: list[Span] = []
    for tag, *numbers in _opcodes(_without_indentation(old), _without_indentation(new)):
        span = Span(*numbers)
        spans += _runs_that_differ(old, new, span) if tag == "equal" else [span]
    return spans


def _runs_that_differ(old: list[str], new: list[str], paired: Span) -> Iterator[Span]:
    shift = paired.new_start - paired.start
    for differs, run in groupby(range(paired.start, paired.stop), lambda number: old[number] != new[number + shift]):
        if differs:
            numbers = list(run)
            start, stop = numbers[0], numbers[-1] + 1
            yield Span(start, stop, start + shift, stop + shift)


def _without_indentation(lines: list[str]) -> list[str]:
    return [line.lstrip(" \t") for line in lines]


def line_by_line(old: list[str], new: list[str]) -> list[Span]:
    """Cut the replacement of all these old lines by the new ones into its smallest pieces."""
    return _cut(old, new, Span(0, len(old), 0, len(new)))


def _cut(old: list[str], new: list[str], span: Span) -> list[Span]:
    """Cut a span around each line that was only altered, since neighbouring lines may mend different errors."""
    if span.old_length == 0 and span.new_length == 0:
        return []
    pairs_of_lines = span.old_length * span.new_length
    if not 1 < pairs_of_lines <= MAX_PAIRS_COMPARED or _is_only_rewrapped(old, new, span):
        return [span]
    altered = _altered_line(old, new, span)
    if altered is None:
        return [span]
    above = Span(span.start, altered.start, span.new_start, altered.new_start)
    below = Span(altered.stop, span.stop, altered.new_stop, span.new_stop)
    return [*_cut(old, new, above), altered, *_cut(old, new, below)]


def _is_only_rewrapped(old: list[str], new: list[str], span: Span) -> bool:
    """Lines that were only broken or joined make sense as a whole, and no part of them does."""
    if span.old_length == span.new_length:
        return False
    return _without_layout(old[span.start : span.stop]) == _without_layout(new[span.new_start : span.new_stop])


def _without_layout(lines: list[str]) -> str:
    """Drop the blanks, and the commas too, since a formatter adds one when it breaks a list into lines."""
    words = "".join(lines).split()
    return "".join(words).replace(",", "")


def _altered_line(old: list[str], new: list[str], span: Span) -> Span | None:
    """Return the old and new line that are most alike, if they are alike enough. The first pair wins a tie."""
    pairs = {}
    for number, new_number in product(range(span.start, span.stop), range(span.new_start, span.new_stop)):
        old_text = old[number][:MAX_CHARACTERS_COMPARED].strip()
        new_text = new[new_number][:MAX_CHARACTERS_COMPARED].strip()
        pair = Span(number, number + 1, new_number, new_number + 1)
        if old_text == new_text:  # none can be more alike, and a file that is indented anew has little else
            return pair
        pairs[pair] = old_text, new_text

    best = None
    best_likeness = 0.0
    for pair, texts in pairs.items():
        likeness = _likeness(*texts)
        if likeness >= ALTERED_LIKENESS and likeness > best_likeness:
            best = pair
            best_likeness = likeness
    return best


@lru_cache(maxsize=MAX_PAIRS_COMPARED)
def _likeness(old_text: str, new_text: str) -> float:
    """It is remembered, since what is left of a span after each cut has the same pairs of lines."""
    matcher = SequenceMatcher(a=old_text, b=new_text)
    if matcher.quick_ratio() < ALTERED_LIKENESS:  # the true ratio is never higher
        return 0
    return matcher.ratio()


def changes_only_blanks(edit: Edit) -> bool:
    lines = edit.unmasked
    return not edit.of_file and _without_layout(lines.removed) == _without_layout(lines.added)


def are_adjacent(one: Edit, other: Edit) -> bool:
    """Return whether one edit starts where the other stops."""
    if one.change is not other.change or one.of_file or other.of_file:
        return False
    return _follows(one, other) or _follows(other, one)


def _follows(later: Edit, earlier: Edit) -> bool:
    return later.start == earlier.stop and later.new_start == earlier.new_stop


def in_file_order(edits: Iterable[Edit]) -> list[Edit]:
    return sorted(edits, key=lambda edit: (edit.path, edit.start, edit.new_start))


def rejoined(edits: Sequence[Edit]) -> list[Edit]:
    """Make one again of edits that are adjacent. It takes the place of whichever of them was listed first."""
    runs: list[list[Edit]] = []
    previous = None
    for edit in in_file_order(edits):
        if previous is None or not are_adjacent(previous, edit):
            runs.append([])
        runs[-1].append(edit)
        previous = _joined(runs[-1])
    place = {edit: number for number, edit in enumerate(edits)}
    runs.sort(key=lambda run: min(place[edit] for edit in run))
    return [_joined(run) for run in runs]


def _joined(run: list[Edit]) -> Edit:
    first, last = run[0], run[-1]
    return first._replace(stop=last.stop, new_stop=last.new_stop)
