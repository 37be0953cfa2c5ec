"""Read a string literal, in any language, without knowing which."""

import re
from typing import NamedTuple

MAX_LENGTH = 10_000

# r"", b'', u8"", L"", @"", $"" and Rust's r#""#
_PREFIX = r"(?:[rRbBuUfFL]{1,2}|u8|[@$]{1,2})?"
_SPELLINGS = (
    rf'r(?P<hashes>#+)"(?P<raw>[^\n]{{0,{MAX_LENGTH}}}?)"(?P=hashes)',
    rf"{_PREFIX}(?P<triple>\"\"\"|''')(?P<long>[\s\S]{{0,{MAX_LENGTH}}}?)(?P=triple)",
    # A literal inside another, as in JSON that a program has printed as a string.
    rf"(?P<escaped>\\+[\"'])(?P<inner>[^\n]{{0,{MAX_LENGTH}}}?)(?P=escaped)",
    rf"{_PREFIX}(?P<quote>[\"'`])(?P<short>(?:\\.|(?!(?P=quote))[^\\\n]){{0,{MAX_LENGTH}}}+)(?P=quote)",
)
_LITERAL = "|".join(_SPELLINGS)


class Literal(NamedTuple):
    content: str
    start: int  # of its content
    end: int  # after its closing quote
    quote: str  # the quote, if that is one plain character

    @property
    def content_span(self) -> tuple[int, int]:
        return self.start, self.start + len(self.content)


def literal_at(text: str, position: int) -> Literal | None:
    """Return the literal that starts there, with its prefix if it has one."""
    found = re.compile(_LITERAL).match(text, position)
    if not found or not found.lastgroup:
        return None
    return Literal(found[found.lastgroup], found.start(found.lastgroup), found.end(), found["quote"] or "")
