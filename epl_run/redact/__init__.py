"""The one place where secrets are masked. Masking never changes the number of lines.

The rules are imported only for text that shows a sign of a secret, since every passing run masks its command.
"""

from collections.abc import Iterable, Sequence

from epl_run.redact import signs

MASK = signs.MASK


def mask(text: str, known: Sequence[str] = ()) -> str:
    """Return the text without its secrets. `known` has some that were found elsewhere."""
    if not known and not signs.may_hold_a_secret(text):
        return text
    from epl_run.redact import finding

    return _with_masks(text, finding.spans_in(text, known))


def mask_words(words: Iterable[str]) -> tuple[str, ...]:
    """Mask a command. A secret may be known only by the words before it, as in `--password X`."""
    words = tuple(words)
    if not signs.may_hold_a_secret(" ".join(words)):
        return words
    from epl_run.redact import command_words

    return tuple(map(_with_masks, words, command_words.spans_by_word(words)))


def secrets_in(text: str) -> list[str]:
    """Return those of a text's secrets that can be masked wherever else they stand."""
    from epl_run.redact import finding

    return finding.distinctive_values(text, finding.spans_in(text))


def secrets_among(words: Iterable[str]) -> list[str]:
    """Return the secrets of a command, which its output may repeat."""
    words = tuple(words)
    if not signs.may_hold_a_secret(" ".join(words)):
        return []
    from epl_run.redact import command_words

    return command_words.secrets_among(words)


def _with_masks(text: str, spans: list[tuple[int, int]]) -> str:
    """The spans are in order and apart, and each is within one line."""
    parts = []
    position = 0
    for start, end in spans:
        parts += [text[position:start], MASK]
        position = end
    return "".join([*parts, text[position:]])
