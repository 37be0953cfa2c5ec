"""How much an edit and a failed test talk of the same things."""

import math
import re
from functools import cache

from epl_run.syntax import outline

STEM_LENGTH = 6
# A word is as rare in a small file as it would be in one of this many lines.
MIN_LINES = 300

# The parts of "parseHTTPDate" and "parse_date", and a number such as an issue's.
_WORD = r"[A-Z]?[a-z]{3,}|[A-Z]{2,}(?![a-z])|\d{3,}"
_ENDING = r"(?<=\w{3})(?:ing|ed|es|s|e)$"
_PLAIN_WORDS = """
    all are assertion been but can does equal error expect expected failed foo bar get got has have its only result
    should test than that the then there value want was when will
"""


def words_in(text: str) -> set[str]:
    return _stems(text) - _words_of_any_code()


def _stems(text: str) -> set[str]:
    return {re.sub(_ENDING, "", word.lower())[:STEM_LENGTH] for word in set(re.findall(_WORD, text))}


@cache
def _words_of_any_code() -> set[str]:
    return _stems(" ".join((_PLAIN_WORDS, *outline.KEYWORDS)))


class Rarity:
    """How rare each word is in a text: 1 if it is not there, and near 0 if it is on most lines."""

    def __init__(self, text: str) -> None:
        self._text = text.lower()
        self._lines = max(text.count("\n"), MIN_LINES)
        self.of = cache(self._of)

    def _of(self, word: str) -> float:
        return max(1 - math.log(1 + self._text.count(word), self._lines), 0)
