"""The stored words that a mistyped keyword may have been meant as."""

import re
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from epl_run.recall.keywords import term_for
from epl_run.store.catalog_database import CatalogDatabase, Term
from epl_run.store.searched_text import WORD

# An edit is a letter that is added, left out, changed, or swapped with the next.
MIN_LENGTH_FOR_A_SWAP = 4
MIN_LENGTH_FOR_ONE_EDIT = 5
MIN_LENGTH_FOR_TWO_EDITS = 9
MAX_SPELLINGS = 5


def spellings_of(term: Term, catalogs: Sequence[CatalogDatabase]) -> list[Term]:
    """Return the term with one of its words put right, in each of the likeliest ways."""
    spellings = []
    for word in WORD.finditer(term.text):
        for meant in _nearest_words(word.group(), catalogs):
            text = term.text[: word.start()] + meant + term.text[word.end() :]
            spellings.append(term_for(text))
    return spellings[:MAX_SPELLINGS]


def _nearest_words(typed: str, catalogs: Sequence[CatalogDatabase]) -> list[str]:
    """Return the words that are the fewest edits away, the most used first. A word that is stored has none."""
    if len(typed) < MIN_LENGTH_FOR_A_SWAP or _uses_of(typed, catalogs):
        return []
    max_edits = 2 if len(typed) >= MIN_LENGTH_FOR_TWO_EDITS else 1
    words = []
    for catalog in catalogs:
        words += catalog.words_of_length(len(typed) - max_edits, len(typed) + max_edits)

    by_edits: dict[float, set[str]] = {}
    for word, edits, _ in process.extract(typed, words, scorer=OSA.distance, score_cutoff=max_edits, limit=None):
        if _may_be_a_typo(typed, word):
            by_edits.setdefault(edits, set()).add(word)
    if not by_edits:
        return []
    return sorted(by_edits[min(by_edits)], key=lambda word: (-_uses_of(word, catalogs), word))


def _may_be_a_typo(typed: str, word: str) -> bool:
    # TS2305 is another error than TS2304.
    if re.findall(r"\d+", typed) != re.findall(r"\d+", word):
        return False
    if max(len(typed), len(word)) >= MIN_LENGTH_FOR_ONE_EDIT:
        return True
    # Nearly any four letters are one change away from some word.
    return sorted(typed) == sorted(word)


def _uses_of(word: str, catalogs: Sequence[CatalogDatabase]) -> int:
    return sum(catalog.uses_of(word) for catalog in catalogs)
