"""Places where a secret is known by the text around it. Each module beside this has a table of them."""

import re
from collections.abc import Iterator

from epl_run.redact import bare_values, names, values
from epl_run.redact.passage import Passage, Span
from epl_run.redact.places.addresses import ADDRESSES, HEADERS
from epl_run.redact.places.calls import CALLS
from epl_run.redact.places.flags import FLAGS
from epl_run.redact.places.place import Place
from epl_run.redact.places.statements import PAIRS, STATEMENTS
from epl_run.syntax.literals import literal_at

PLACES = (*ADDRESSES, *HEADERS, *STATEMENTS, *PAIRS, *CALLS, *FLAGS)


def spans_in(passage: Passage, places: tuple[Place, ...] = PLACES) -> Iterator[Span]:
    for place in places:
        if any(hint in passage.lower for hint in place.hints):
            for found in _matches(passage, place):
                yield from _secret_at(passage, place, found)


def _matches(passage: Passage, place: Place) -> Iterator[re.Match[str]]:
    for found in re.finditer(place.expression, passage.lower):
        if place.each:
            yield from re.compile(place.each).finditer(passage.lower, *found.span())
        else:
            yield found


def _secret_at(passage: Passage, place: Place, found: re.Match[str]) -> Iterator[Span]:
    name, telling = "", place.telling
    if "name" in found.re.groupindex:
        name = passage.text[found.start("name") : found.end("name")]
        telling = min(telling, names.telling(name))
    start, end = _word_span(passage, found) if "word" in found.re.groupindex else found.span("value")
    if values.is_secret(passage.text[start:end], telling, name):
        yield start, end


def _word_span(passage: Passage, found: re.Match[str]) -> Span:
    start, end = found.span("word")
    literal = literal_at(passage.text, start)
    if literal and not (literal.quote and passage.is_within(literal.quote, start)):
        return literal.content_span
    return start, start + len(bare_values.trimmed(passage, start, passage.text[start:end]))
