"""Tell random text from names and words, and find long random strings that no other rule knows."""

import base64
import re
from collections.abc import Iterator
from functools import lru_cache

from epl_run.redact.passage import Passage, Span
from epl_run.syntax.regex_table import Entry, RegexTable

MIN_SCRAMBLED_LENGTH = 8
# Without a digit inside it, a shorter run may be a name of abbreviations, such as tmpPwdStr.
MIN_LENGTH_WITHOUT_DIGITS = 14
MIN_UNKNOWN_LENGTH = 24
# The shares of a text that are in words, and of a word that are vowels.
_MAX_SHARE_IN_WORDS = 0.5
_MIN_SHARE_OF_VOWELS = 0.16
_MAX_MEAN_PIECE_LENGTH = 2.8
_MIN_WORD_LENGTH = 3
_JUDGED_LENGTH = 200
# About half of any random bytes can be read as UTF-8.
_MIN_SHARE_OF_TEXT = 0.9

_PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"
_UNBROKEN_RUN = r"[A-Za-z0-9]{14,}"
_RUN = rf"[A-Za-z0-9]{{{MIN_SCRAMBLED_LENGTH},}}"
_WORD_OF_A_PATH = r"^(?:com|org|net|io|dev)/|(?:^|/)[a-z]{5,}/"
# Words that have digits in them.
_TECHNICAL_WORD = r"(?i)(?:ed|x)(?:25519|448|509)|(?<![a-z])(?:sha|utf|u?int|base|aes)-?\d{1,3}|md5|oauth2|latin-?1"
_UNSPEAKABLE = r"[^aeiouy]{6}|q[^ul]|[jvxz]{2}"
_ALPHABETS = ("abcdefg", "ABCDEFG", "0123456", "1234567", "bcdfgh", "BCDFGH")
# A telling word, or a user with a password.
_SIGN_OF_A_SECRET = r"(?i)pass|secret|token|auth|private|^[\w.@-]+:[!-~]+$"
_ENCODINGS = (rf"[A-Za-z0-9+/]{{{MIN_UNKNOWN_LENGTH},}}=*", rf"[A-Za-z0-9_-]{{{MIN_UNKNOWN_LENGTH},}}=*")

# Each ends where a random string starts that is no secret.
_HARMLESS_AFTER = RegexTable(
    Entry("an algorithm", r"\b(?:sha-?\d{1,3}|md5|h1)\W{1,5}$", "resolved sha512-", "shall "),
    Entry(
        "a name for a digest",
        r"(?:integrity|checksum|digest|hash|etag|fingerprint|nonce|commit|revision)(?:es|s)?\W{1,8}$",
        '"integrity": "',
        "hashed the key ",
    ),
    Entry("a name for an id", r"(?:\b|_|request|trace|build)id\W{1,5}$", "x-request-id: ", "invalid "),
    Entry("a public key", r"(?:public[_ -]?key|\bssh-[\w-]+|\becdsa-[\w-]+)\W{1,5}$", "ssh-ed25519 ", "ssh key "),
    Entry("data in an address", r";base64,$", "data:image/png;base64,"),
    Entry("a MIME boundary", r"boundary\W{1,30}$", 'boundary="'),
    Entry("a word of a mail's header", r"=\?[\w-]+\?[bq]\?\S*$", "=?utf-8?B?", "a?b?"),
    lower_case=True,
)
_HARMLESS_STARTS = RegexTable(
    Entry("a digest with its algorithm", r"^(?:sha\d{1,3}|md5)[-_]", "sha512-", "shaken-"),
    Entry("a symbol of C++, Rust or Swift", r"^_{0,2}(?:Z[NTLSZ\d]|R[NIC])|^_?s\d", "_ZNSt6vector", "Zebra"),
)


def is_scrambled(text: str) -> bool:
    """Return whether the text has a run of letters and digits that nobody would give as a name."""
    return any(map(_is_scrambled_run, re.findall(_RUN, without_technical_words(text[:_JUDGED_LENGTH]))))


def without_technical_words(text: str) -> str:
    return re.sub(_TECHNICAL_WORD, "word", text)


def _is_scrambled_run(run: str) -> bool:
    has_digit_inside = re.search(r"[A-Za-z]\d+[A-Za-z]", run) is not None
    is_long = len(run) >= MIN_LENGTH_WITHOUT_DIGITS and not run.isdigit()
    changes_case_often = run.isalpha() and _mean_piece_length(run) <= _MAX_MEAN_PIECE_LENGTH
    return (has_digit_inside or is_long or changes_case_often) and _share_in_words(run) < _MAX_SHARE_IN_WORDS


def unknown_secrets(passage: Passage, word: re.Match[str]) -> Iterator[Span]:
    """Yield the random strings within a long word. One in a single case is taken for a digest or an id."""
    for start, end in _random_parts(word.group()):
        before = passage.line_before(word.start() + start)
        if _HARMLESS_AFTER.search(before) or _HARMLESS_STARTS.search(word.group()[start:end]):
            return
        yield word.start() + start, word.start() + end


@lru_cache(maxsize=1024)  # output repeats its long words, such as paths
def _random_parts(word: str) -> list[Span]:
    """Return them in order, the longest first of those that start together."""
    if not re.search(_UNBROKEN_RUN, word):
        return []
    candidates = {found.span() for encoding in _ENCODINGS for found in re.finditer(encoding, word)}
    parts = []
    covered_until = 0
    for start, end in sorted(candidates, key=lambda span: (span[0], -span[1])):
        if end > covered_until and _is_random(word[start:end]):
            parts.append((start, end))
            covered_until = end
    return parts


def _is_random(text: str) -> bool:
    text = text[:_JUDGED_LENGTH]
    if re.search(_WORD_OF_A_PATH, text):
        return False
    unbroken_runs = re.findall(_UNBROKEN_RUN, text)
    if not any(map(_is_random_in_both_cases, unbroken_runs)) or _has_an_alphabet(text):
        return False
    has_no_words = _mean_piece_length(text) <= _MAX_MEAN_PIECE_LENGTH and _share_in_words(text) < _MAX_SHARE_IN_WORDS
    return has_no_words and not _encodes_harmless_text(text)


def _is_random_in_both_cases(run: str) -> bool:
    is_hexadecimal = re.search(r"[0-9a-fA-F]{14}", run) is not None
    return run not in (run.lower(), run.upper()) and not is_hexadecimal and is_scrambled(run)


def _encodes_harmless_text(text: str) -> bool:
    """Return whether it is base64 for a text that shows no sign of a secret, such as a fixture's."""
    whole_groups = text[: len(text.rstrip("=")) // 4 * 4]
    data = base64.urlsafe_b64decode(whole_groups)
    decoded = data.decode(errors="ignore")
    is_text = len(decoded.encode()) >= len(data) * _MIN_SHARE_OF_TEXT
    is_one_secret = len(decoded.split()) == 1 and is_scrambled(decoded) and not _has_an_alphabet(decoded)
    return is_text and not is_one_secret and not re.search(_SIGN_OF_A_SECRET, decoded)


def _has_an_alphabet(text: str) -> bool:
    return any(alphabet in text for alphabet in _ALPHABETS)


def _mean_piece_length(text: str) -> float:
    pieces = re.findall(_PIECE, text)
    return sum(map(len, pieces)) / len(pieces)


def _share_in_words(text: str) -> float:
    return sum(
        len(piece) for piece in re.findall(_PIECE, text) if len(piece) >= _MIN_WORD_LENGTH and _can_be_said(piece)
    ) / len(text)


def _can_be_said(piece: str) -> bool:
    piece = piece.lower()
    vowels = sum(map(piece.count, "aeiouy"))
    return vowels >= len(piece) * _MIN_SHARE_OF_VOWELS and not re.search(_UNSPEAKABLE, piece)
