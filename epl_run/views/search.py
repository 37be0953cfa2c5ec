"""What `epl search` found, for people."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from epl_run import redact
from epl_run.model import Error, Suggestion
from epl_run.recall.search_results import FoundLine, Result, Results
from epl_run.views import runs
from epl_run.views.advice import with_warning
from epl_run.views.headlines import commit_subject, headline
from epl_run.views.patterns import origin_of, title
from epl_run.views.screen import console, say, stacked, text
from epl_run.views.text import STDOUT, one_line, output, plural, wants_colour

HIGHLIGHT = "bold reverse"
INDENT = 2
GAP = 2
MIN_ROOM = 20
# The places of a line that are marked. It shows no more than fit on the screen.
MAX_SPANS = 50
# With more matches than this, a next page is a better offer than all of them.
MAX_OFFERED = 50


def show(error: Error, results: Results) -> None:
    if results.shown and results.shown[0].is_by_words:
        say(plural(results.total, "match", "matches"))
    else:
        say(runs.error_line(error))
    for typed, words in results.typos.items():
        say(f"No fix holds `{typed}`, so it was taken as {' or '.join(f'`{word}`' for word in words)}.")
    for result in results.shown:
        _show_result(result)
    if not results.shown:
        output("No stored fix matches.")
    elif results.total > len(results.shown):
        say("", text(_how_to_see_more(len(results.shown), results.total), "dim"))


def _how_to_see_more(shown: int, total: int) -> str:
    said = f"Showing {shown:,} of {total:,}."
    if total <= MAX_OFFERED:
        return f"{said} Add --all to see the rest."
    return f"{said} Add a word to narrow it, or --limit N or --all to see more."


def _show_result(result: Result) -> None:
    suggestion = result.suggestion
    if not result.is_by_words:
        runs.show_suggestions([suggestion])
        if result.lines:
            say("", _rows(result.lines), indent=INDENT)
        return
    say("", title(suggestion.fix_id, with_warning(suggestion)))
    lines = list(result.lines)
    if all(line.field != "error" for line in lines):
        lines.insert(0, FoundLine("error", _error_mended_by(suggestion), []))
    say(_rows(lines, _other_facts(result)), indent=INDENT)


def _error_mended_by(suggestion: Suggestion) -> str:
    message = suggestion.pattern.error_of(suggestion.fix).message
    return one_line(redact.mask(headline(suggestion.pattern._replace(error_raw_example=message))))


def _other_facts(result: Result) -> list[tuple[str, str]]:
    pattern = result.suggestion.pattern
    label, where_and_when = origin_of(result.suggestion.fix)
    if pattern.archived:
        where_and_when += " (archived)"
    facts = [(label, one_line(where_and_when))]
    if all(line.field != "commit" for line in result.lines):
        facts.append(("Commit", commit_subject(result.suggestion.fix) or ""))
    if result.other_fix_count:
        others = plural(result.other_fix_count, "more fix", "more fixes")
        facts.append(("Also in", one_line(f"{others} of this error: epl show {pattern.id}")))
    return [(label, fact) for label, fact in facts if fact]


def _rows(lines: Sequence[FoundLine], facts: Sequence[tuple[str, str]] = ()) -> Text:
    """No row may wrap, or the marks below it would point at other words."""
    labels = [line.field.capitalize() for line in lines] + [label for label, _ in facts]
    label_width = max(map(len, labels)) + GAP
    room = max(console().width - INDENT - label_width, MIN_ROOM)
    values = [_excerpt(line, room) for line in lines] + [text(fact) for _, fact in facts]
    rows = []
    for label, value in zip(labels, values, strict=True):
        rows.append(Text.assemble(text(label.ljust(label_width), "dim"), value))
        if value.spans and not wants_colour(STDOUT):
            rows.append(text(" " * label_width + _marks_below(value)))
    return stacked(*rows)


def _excerpt(line: FoundLine, room: int) -> Text:
    """Return as much of the line as fits, from a little before its first match."""
    whole = _highlighted(line)
    if whole.spans and cell_len(whole.plain[: whole.spans[0].end]) >= room:
        start = max(whole.spans[0].start - room // 4, 0)
        whole = Text.assemble("…" if start else "", whole[start:])
    whole.truncate(room, overflow="ellipsis")
    return whole


def _highlighted(line: FoundLine) -> Text:
    """It is put together in pieces, as making one safe may change its length."""
    whole = Text()
    position = 0
    for span in line.spans[:MAX_SPANS]:
        start = max(span.start, position)  # two keywords may overlap
        if start < span.end:
            whole.append(text(line.text[position:start]).plain)
            whole.append(text(line.text[start : span.end]).plain, HIGHLIGHT)
            position = span.end
    return whole.append(text(line.text[position:]).plain)


def _marks_below(value: Text) -> str:
    """Marks within the line would hide it from grep, and could be taken for code."""
    marks = ""
    for span in value.spans:
        marks = marks.ljust(cell_len(value.plain[: span.start]))
        marks += "^" * cell_len(value.plain[span.start : span.end])
    return marks
