"""What `epl search` lists: the matches for its text as an error, and then the fixes that hold its words."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from epl_run import redact
from epl_run.model import Error, Fix, Pattern, Suggestion
from epl_run.recall.keyword_search import Hit, Keyword, KeywordSearch
from epl_run.recall.keywords import Span, spans_of
from epl_run.recall.sameness import is_rejected
from epl_run.redact.diffs import mask_diff
from epl_run.store import searched_text
from epl_run.store.catalog import Catalog
from epl_run.store.catalog_database import Term
from epl_run.store.searched_text import Field, Line


class FoundLine(NamedTuple):
    field: Field
    text: str  # masked, and on one line
    spans: list[Span]


class Result(NamedTuple):
    suggestion: Suggestion
    lines: Sequence[FoundLine] = ()
    is_by_words: bool = False  # whether nothing but the words speaks for it
    other_fix_count: int = 0


class Results(NamedTuple):
    shown: list[Result]
    total: int
    typos: dict[str, list[str]]  # the words that were taken for each one that nothing holds


def of_an_error(matches: Sequence[Suggestion], limit: int | None) -> Results:
    return Results([Result(match) for match in matches[:limit]], len(matches), {})


def with_keywords(
    matches: Sequence[Suggestion], error: Error, terms: Sequence[Term], catalogs: Sequence[Catalog], limit: int | None
) -> Results:
    """`matches` are those for the text as an error. The loose ones rank below exact words, and above a typo."""
    search = KeywordSearch(terms, catalogs, tries_harder=not any(map(_is_sure, matches)))
    before, after = _around_the_hits(matches, search)
    matched_ids = {match.pattern.id for match in before if search.has_found(match.pattern, match.fix)}
    other_ids = (pattern_id for pattern_id in search.pattern_ids if pattern_id not in matched_ids)

    results = [_of_match(match, search.keywords) for match in before]
    for hit in search.hits(list(islice(other_ids, limit))):
        results.append(_of_hit(hit, error, search, matches))
    results += map(Result, after)

    hit_count = len(search.pattern_ids) - len(matched_ids)
    shown = results[:limit]
    return Results(shown, len(before) + hit_count + len(after), _words_taken(search.keywords, shown))


def _around_the_hits(matches: Sequence[Suggestion], search: KeywordSearch) -> tuple[list[Suggestion], list[Suggestion]]:
    """Return the matches that go before the hits, and those that go after them."""
    before = [match for match in matches if not _is_loose(match)]
    # Where a pattern holds the words, the hit knows which of its fixes does.
    loose = [match for match in matches if _is_loose(match) and match.pattern.id not in search.pattern_ids]
    if search.has_typo:
        return before + loose, []
    return before, loose


def _is_sure(match: Suggestion) -> bool:
    return match.confidence in ("highest", "high")


def _is_loose(match: Suggestion) -> bool:
    return match.confidence == "low" and not is_rejected(match.fix, match.error)


def _of_match(match: Suggestion, keywords: Sequence[Keyword]) -> Result:
    if _is_sure(match):
        return Result(match)
    return Result(match, _lines_that_hold(keywords, match.pattern, match.fix))


def _of_hit(hit: Hit, error: Error, search: KeywordSearch, matches: Sequence[Suggestion]) -> Result:
    reason = "it holds these words, but for a typo" if search.has_typo else "it holds these words"
    suggestion = Suggestion(hit.pattern, hit.fix, error, "low", reason, doubt="only these words are known")
    for match in matches:
        if match.fix_id == suggestion.fix_id:
            suggestion = match
    lines = _lines_that_hold(search.keywords, hit.pattern, hit.fix)
    return Result(suggestion, lines, is_by_words=True, other_fix_count=hit.other_fix_count)


def _lines_that_hold(keywords: Sequence[Keyword], pattern: Pattern, fix: Fix) -> list[FoundLine]:
    """Return the best line for each keyword, with the places of all the keywords in it."""
    # An older epl knew fewer secrets, and a shared or edited file may hold anything.
    masked_fix = fix._replace(diff=mask_diff(fix.diff), full_diff=mask_diff(fix.full_diff))
    lines = searched_text.lines_of(pattern, masked_fix)
    best_lines = filter(None, (_best_line(keyword, lines) for keyword in keywords))
    found = []
    for line in sorted(set(best_lines), key=lines.index):
        text = " ".join(redact.mask(line.text).split())
        spans = [span for keyword in keywords for span in _spans(keyword, text)]
        found.append(FoundLine(line.field, text, sorted(spans)))
    return found


def _best_line(keyword: Keyword, lines: Sequence[Line]) -> Line | None:
    """Return the first line that has it whole, or else the first that has it inside a word."""
    holders = []
    for line in lines:
        spans = _spans(keyword, line.text)
        if any(span.is_whole for span in spans):
            return line
        if spans:
            holders.append(line)
    return next(iter(holders), None)


def _spans(keyword: Keyword, text: str) -> list[Span]:
    return [span for spelling in keyword.spellings for span in spans_of(spelling, text)]


def _words_taken(keywords: Sequence[Keyword], shown: Sequence[Result]) -> dict[str, list[str]]:
    """Of the spellings that were tried, name those that the results show."""
    text = "\n".join(line.text for result in shown for line in result.lines)
    taken = {}
    for keyword in keywords:
        words = [spelling.text for spelling in keyword.spellings if spans_of(spelling, text)]
        if keyword.is_mistyped and words:
            taken[redact.mask(keyword.typed.text)] = words
    return taken
