"""The words that a person searched for, and where a line holds them. The catalog's SQL follows the same rules."""

import re
from typing import NamedTuple

from epl_run.store.catalog_database import Term
from epl_run.store.searched_text import PART, WORD

# More words than this are an error's text, which is matched as one.
MAX_KEYWORDS = 4
MAX_KEYWORD_LENGTH = 200
MIN_LENGTH_INSIDE_A_WORD = 4
# What comes along when a word is copied from a sentence or from code. A dot in front is part of a name.
_BEFORE_A_WORD = "\"'`‘“([{"
_AFTER_A_WORD = "\"'`’”()]},.:;?!"


class Span(NamedTuple):
    start: int
    end: int
    is_whole: bool  # whether it is a word or a part of an identifier, and not just letters within one


def terms_in(text: str) -> list[Term]:
    """Return what to look for, which is nothing if the text is too long to be a few words."""
    pieces = text.lower().split()
    if len(pieces) > MAX_KEYWORDS or any(len(piece) > MAX_KEYWORD_LENGTH for piece in pieces):
        return []
    keywords = [piece.lstrip(_BEFORE_A_WORD).rstrip(_AFTER_A_WORD) or piece for piece in pieces]
    return [term_for(keyword) for keyword in dict.fromkeys(keywords)]


def term_for(keyword: str) -> Term:
    """A short keyword must be a whole word or part, unless no part could be told by it."""
    words = tuple(WORD.findall(keyword))
    is_long = len(keyword) >= MIN_LENGTH_INSIDE_A_WORD
    may_lack_spaces = not keyword.isascii()  # as Chinese does
    mixes_letters_and_digits = keyword.isalnum() and len(PART.findall(keyword)) > 1  # as s3 in aws_s3_bucket
    return Term(keyword, words, may_be_inside=is_long or may_lack_spaces or mixes_letters_and_digits)


def spans_of(term: Term, text: str) -> list[Span]:
    matches = list(re.finditer(re.escape(term.text), text, re.IGNORECASE))
    if not matches:
        return []
    insides = _places_within_parts(text)
    spans = []
    for match in matches:
        is_whole = match.start() not in insides and match.end() not in insides
        if is_whole or term.may_be_inside:
            spans.append(Span(match.start(), match.end(), is_whole))
    return spans


def _places_within_parts(text: str) -> set[int]:
    places: set[int] = set()
    for part in PART.finditer(text):
        places.update(range(part.start() + 1, part.end()))
    return places
