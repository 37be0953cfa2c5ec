"""Whether a value is a secret, given how surely its place tells of one."""

import re

from epl_run.redact import names
from epl_run.redact.names import Telling
from epl_run.redact.randomness import is_scrambled
from epl_run.redact.signs import MASK
from epl_run.syntax.regex_table import Entry, RegexTable

MIN_PASSWORD_LENGTH = 6
MIN_KEY_LENGTH = 12
_MIN_SURE_LENGTH = 3

_SWITCHES = (
    "none|null|nil|true|false|yes|no|on|off|undefined|unknown|omit|include|same-origin|inherit|required|optional|read"
    "|write|enabled|disabled|auto|default|empty|hidden|masked|redacted|missing|unset|not set|invalid|expired|todo"
)
_TYPES = "str|string|bytes|int|any|bool|boolean|number|object|text|varchar|dict|list|tuple|callable|function"
_INNER_NAME = r"[a-z_][\w.:!\[\]'\" -]*"

# What stands where a secret would, or says where to get it.
_STAND_INS = RegexTable(
    Entry("a variable", r"\\?[$@]\$?(?:[a-z_][\w.:>-]*|\d)|%\w+%|@\w+@", "$DB_PASSWORD", "pa$word"),
    Entry("a text with an expansion", r".*(?:[$#%]\{|\$\(|\{[{%]|<%|\\\().*", "${DB_PASSWORD}", "pa$"),
    Entry("a text with a field", rf".*\{{(?:\d?|{_INNER_NAME})\}}.*", "Bearer {token}", "pa{ss"),
    Entry("a format", r"(?:[a-z ]*\W*%(?:\(\w+\)|[-#\d.]*)[sdrvq]\b)+\W*", "%s:%s", "%tiger"),
    Entry("a blank to fill in", r"<[^<>]*>|\[[a-z _-]*\]|your[ _-].*|.*[_-]here", "<your password>", "a<b>c"),
    Entry("hidden already", r"[*x.…#_ -]+|\[re[a-z]*…", "********", "x*y"),
    Entry("punctuation", r"(?:\\[nrt0]|[\W_])*", "(", "a("),
    Entry("a small or dotted number", r"-?\d{1,5}[a-z]{0,2}|\d+(?:\.\d+)+", "1.3.6.1", "123456"),
    Entry("a switch or a type", f"{_SWITCHES}|{_TYPES}", "None", "nonesuch"),
    Entry("an example", r"\W*(?:pass(?:word|wd)?|pwd?|foo|bar|baz|test|dummy|example)\d?\W*", "pass1", "pass12"),
    Entry("a host", r"localhost(?::\d+)?|(?:[\w-]+\.)+(?:\w+:\d+|com|org|net|io)", "db.example:5432", "app:1234"),
    Entry("a colour", r"#[0-9a-f]{6}", "#d8dee9", "#secure"),
    Entry("a flag", r"--?[a-z][a-z-]*", "--verbose", "-x9"),
    Entry("a path", r"(?:~|\.{0,2})/[\w./*-]*|[\w./-]+\.(?:pem|key|txt|json|ya?ml|py|[jt]s|p12|jks)", "/run/db", "a/b"),
    Entry("an address", r"[a-z+]+://.*|(?:env|file|arn|vault):.*", "op://shop/db", "pass:word"),
    lower_case=True,
    whole=True,
    flags=re.DOTALL,
)
# What is random in one of these is a name, or has a rule of its own.
_REFERS_ELSEWHERE = r"://|^\$[{(].*[})]$"
# DB_PASSWORD
_VARIABLE_NAME = r"[A-Z][A-Z\d]*(?:_[A-Z][A-Z\d]*)+(?:_\d+)?"
# A label or a message, such as "Enter your password" or "Too short."
_PROSE = r"(?is).*(?:pass|secret|token|\bkeys?\b|auth|required|invalid|\b(?:the|must|is|not)\b).*|.*[.:? ]| .*"
# get_user, text/plain, x-api-key, sha256
_PLAIN_WORDS = r"(?i)(?:[a-z]|(?:(?<=utf|sha|int|ase|uth|tin)|(?<=md))-?\d{1,3}|[\s_./:,<>()-])*"


def is_secret(value: str, telling: Telling, name: str = "") -> bool:
    if telling is Telling.NOT or not re.search(r"\w", value.replace(MASK, "")):
        return False
    if "\n" in value:
        return is_scrambled(value) or is_secret(" ".join(value.split()), min(telling, Telling.LIKELY))
    has_blanks = value.split() != [value]
    if telling is Telling.FAINTLY:
        return len(value) >= MIN_KEY_LENGTH and _is_one_random_word(value)
    if is_scrambled(value) and not has_blanks and not re.search(_REFERS_ELSEWHERE, value):
        return True
    if _STAND_INS.search(value) or re.fullmatch(_VARIABLE_NAME, value):
        return False
    if telling is Telling.LIKELY:
        return not has_blanks and looks_like_a_password(value)
    if has_blanks:
        return not re.fullmatch(_PROSE, value)
    return len(value) >= _MIN_SURE_LENGTH and not _only_repeats(name, value)


def looks_like_a_password(value: str) -> bool:
    """Return whether it is more than words, as `hunter2` and `p@ssword` are."""
    has_letters = re.search(r"[A-Za-z]{2}", value) is not None
    if len(value) < MIN_PASSWORD_LENGTH or not has_letters or "\\" in value or not value.isascii():
        return False
    return is_scrambled(value) or not re.fullmatch(_PLAIN_WORDS, value)


def is_distinctive(value: str) -> bool:
    """Return whether a secret can be masked wherever it occurs. A test database's "postgres" cannot."""
    if MASK in value or not looks_like_a_password(value):
        return False
    may_be_a_name = re.search(r"[_./:(]", value) is not None or re.search(r"\d", value) is None
    return is_scrambled(value) or not may_be_a_name


def _is_one_random_word(value: str) -> bool:
    return re.fullmatch(r"[\w+/=.~!@#$%^&*-]+", value, re.ASCII) is not None and (
        is_scrambled(value) or _is_uuid(value)
    )


def _is_uuid(value: str) -> bool:
    return re.fullmatch(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", value) is not None


def _only_repeats(name: str, value: str) -> bool:
    """ACCESS_TOKEN = "access_token" gives a field its name."""
    is_words = re.fullmatch(r"[A-Za-z_.:-]+", value) is not None
    return is_words and set(names.words_of(value)) <= {"x", *names.words_of(name)}
