"""Run every rule over a text. Each sees it as it came, so that one rule's mask hides nothing from another."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from epl_run.redact import assignments, names, places, private_keys, providers, randomness, signs, values
from epl_run.redact.passage import Passage, Span

MAX_REPEATED_VALUES = 200

_COMPARISON = r"""['"]([^'"\n]{1,500})['"] [=!]==? b?['"]([^'"\n]{1,500})['"]"""
# What a token or a random string may be part of.
_LONG_WORD = r"[\w+/=.~|%:\\-]{16,}"


def spans_in(text: str, known: Iterable[str] = ()) -> list[Span]:
    """Return where the secrets are. The spans are in order and apart, and each is within one line."""
    passage = Passage(text)
    by_place = [*places.spans_in(passage), *assignments.spans_in(passage)]
    by_shape = [*private_keys.spans_in(passage), *_in_long_words(passage)]
    repeated = {*known, *distinctive_values(text, by_place), *_values_of_variables(text)}
    repeated |= _compared_with(repeated, text)
    return tidied(text, [*by_place, *by_shape, *occurrences(text, repeated)])


def distinctive_values(text: str, spans: list[Span]) -> list[str]:
    """Return the secrets that are to be masked wherever else they stand, as pytest prints a value several times."""
    found = dict.fromkeys(text[start:end] for start, end in spans)
    distinctive = [value for value in found if len(value) >= signs.MIN_KNOWN_LENGTH and values.is_distinctive(value)]
    return distinctive[:MAX_REPEATED_VALUES]


def occurrences(text: str, secrets: Iterable[str]) -> Iterator[Span]:
    for secret in secrets:
        start = text.find(secret)
        while start >= 0:
            yield start, start + len(secret)
            start = text.find(secret, start + len(secret))


def tidied(text: str, spans: list[Span]) -> list[Span]:
    """Join the spans that touch, and then split them at line ends, leaving each line its indentation."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    line_content = re.compile(r"\S(?:[^\r\n]*\S)?")
    return [part.span() for start, end in joined for part in line_content.finditer(text, start, end)]


def _compared_with(secrets: set[str], text: str) -> set[str]:
    """A failed test prints the secret that it got beside the one that it expected."""
    others = set()
    for sides in re.findall(_COMPARISON, text) if secrets else ():
        if not secrets.isdisjoint(sides):
            others |= set(filter(values.is_distinctive, sides))
    return others


def _values_of_variables(text: str) -> Iterator[str]:
    for name, value in signs.variables_shown_in(text).items():
        telling = names.telling(name)
        is_plain_word = value.isalpha() and not randomness.is_scrambled(value)
        if not is_plain_word and values.is_secret(value, telling, name):
            yield value


def _in_long_words(passage: Passage) -> Iterator[Span]:
    words = list(re.finditer(_LONG_WORD, passage.text, re.ASCII))
    # The long words are a small part of most texts, so the many kinds of token are looked for in those alone.
    starts = list(accumulate((len(word.group()) + 1 for word in words), initial=0))
    for start, end in providers.spans_in(" ".join(word.group() for word in words)):
        number = bisect_right(starts, start) - 1
        shift = words[number].start() - starts[number]
        yield start + shift, end + shift
    for word in words:
        yield from randomness.unknown_secrets(passage, word)
