"""Compare texts by their words."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

MAX_MESSAGES_COMPARED = 20
# Two messages that share less than this say different things, and do not just name different things.
MIN_SHARED_RATIO = 0.6

_WORD_OR_CHARACTER = r"[\w…]+|\W"
# "…/….…", which is left where two paths differ
_ADJACENT_GAPS = r"…(?:[ ./]?…)+"
_LETTERS_AND_DIGITS = r"[^\W_]+"
# The end of "ignored", "ignores" and "ignoring". At least three letters stay.
_WORD_ENDING = r"(?<=...)(?:ions?|ing|ies|e[ds]|[esy])$"
_FILLER_WORDS = {
    "a", "an", "and", "are", "as", "be", "by", "for", "in", "instead", "is", "it", "of", "on", "or", "should", "so",
    "that", "the", "them", "this", "to", "with", "you", "your", "avoid", "do", "don", "t", "not", "never",
    "use", "using",
}  # fmt: skip


def in_common(messages: Iterable[str], so_far: str = "") -> str:
    """Return what the messages of one rule share, with "…" for the names that differ.

    `so_far` is the result for the rule's earlier messages.
    """
    common = so_far
    distinct = list(dict.fromkeys(messages))
    for message in distinct[:MAX_MESSAGES_COMPARED]:
        common = _merge(common, message)
    return common


def overlap(one: str, other: str) -> float:
    """Return the share of their stems that two texts have in common, from 0 to 1."""
    stems = stems_of(one)
    other_stems = stems_of(other)
    if not stems and not other_stems:
        return 1 if one == other else 0
    if _with_digits(stems) != _with_digits(other_stems):
        return 0  # MD5 is not SHA1, nor status 401 a 503
    return 2 * len(stems & other_stems) / (len(stems) + len(other_stems))


def capitalized(text: str) -> str:
    """Start the text with a capital, unless its first word is a name from the code, such as `size_t`."""
    first_word, _, _ = text.partition(" ")
    if not first_word.isalpha() or not first_word.islower():
        return text
    return text[0].upper() + text[1:]


def has_words(text: str) -> bool:
    return re.search(_LETTERS_AND_DIGITS, text) is not None


def stems_of(text: str) -> set[str]:
    """Return the words that carry meaning, without their endings."""
    words = set(re.findall(_LETTERS_AND_DIGITS, text.casefold())) - _FILLER_WORDS
    return {re.sub(_WORD_ENDING, "", word) for word in words}


def _with_digits(stems: set[str]) -> set[str]:
    return {stem for stem in stems if not stem.isalpha()}


def _merge(common: str, message: str) -> str:
    if not common or common == message:
        return message
    tokens = re.findall(_WORD_OR_CHARACTER, common)
    matcher = SequenceMatcher(None, tokens, re.findall(_WORD_OR_CHARACTER, message), autojunk=False)
    if matcher.ratio() < MIN_SHARED_RATIO:
        return common
    merged = []
    for tag, start, stop, _, _ in matcher.get_opcodes():
        if tag == "equal":
            merged += tokens[start:stop]
        else:
            merged.append("…")
    return re.sub(_ADJACENT_GAPS, "…", "".join(merged))
