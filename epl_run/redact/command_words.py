"""Find the secrets among the words of a command."""

from collections.abc import Sequence

from epl_run.redact import finding
from epl_run.redact.passage import Span

_ENDS_A_VALUE = " \t\n'\""


def spans_by_word(words: Sequence[str]) -> list[list[Span]]:
    """Each word is searched alone, and as a part of the whole line."""
    # The shell has taken the quotes off already, so a blank or a quote inside a word ends no value.
    solid_words = [word.translate(dict.fromkeys(map(ord, _ENDS_A_VALUE), "_")) for word in words]
    in_line = finding.spans_in(" ".join(solid_words))
    found = []
    offset = 0
    for number, word in enumerate(words):
        spans = _clipped(in_line, offset, len(word))
        if word != solid_words[number]:
            previous = words[number - 1] if number else ""
            spans = [span for span in spans if _is_rest_of_the_word(word, span, previous)] + finding.spans_in(word)
        found.append(finding.tidied(word, spans))
        offset += len(word) + 1
    return found


def secrets_among(words: Sequence[str]) -> list[str]:
    secrets = []
    for word, spans in zip(words, spans_by_word(words), strict=True):
        secrets += finding.distinctive_values(word, spans)
    return secrets


def _clipped(spans: list[Span], offset: int, length: int) -> list[Span]:
    """Return the parts of the spans that lie in a word, counted from its start."""
    clipped = [(max(start - offset, 0), min(end - offset, length)) for start, end in spans]
    return [(start, end) for start, end in clipped if start < end]


def _is_rest_of_the_word(word: str, span: Span, previous: str) -> bool:
    """In `PASSWORD=two words` the value has a blank in it. After `sh -c`, the second word is a program."""
    start, _ = span
    is_script = previous.startswith("-") and previous.endswith("c")
    up_to_its_start = word[: start + 1]
    return not is_script and not any(character in up_to_its_start for character in _ENDS_A_VALUE)
