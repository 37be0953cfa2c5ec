"""Whether a value is a secret, given how surely its place tells of one."""

import re

from epl_run.redact import names
from epl_run.redact.names import Telling
from epl_run.redact.randomness import is_scrambled, without_technical_words
from epl_run.redact.signs import MASK
from epl_run.syntax.regex_table import Entry, RegexTable

MIN_PASSWORD_LENGTH = 6
MIN_KEY_LENGTH = 12
_MIN_SURE_LENGTH = 3
_MIN_LETTERS = 2

_SWITCHES = (
    "none|null|nil|true|false|yes|no|on|off|undefined|unknown|omit|include|same-origin|inherit|required|optional|read"
    "|write|enabled|disabled|auto|default|empty|hidden|masked|redacted|missing|unset|not set|invalid|expired|todo"
)
_TYPES = "str|string|bytes|int|any|bool|boolean|number|object|text|varchar|dict|list|tuple|callable|function"
_INNER_NAME = r"[a-z_][\w.:!\[\]'\" -]*"

# What stands where a secret would, or says where to get it.
_STAND_INS = RegexTable(
    Entry("a variable", r"\\?[$@]\$?(?:(?![a-z]+\d\d+$)[a-z_][\w.:>-]*|\d)", "$DB_PASSWORD", "$summer24"),
    Entry("a variable of Windows or Maven", r"%\w+%|@\w+@", "%DB_PASSWORD%", "%tiger"),
    Entry("a text with an expansion", r".*(?:[$#%]\{|\$\(|\{[{%]|<%|\\\().*", "${DB_PASSWORD}", "pa$"),
    Entry("a text with a field", rf".*\{{(?:\d?|{_INNER_NAME})\}}.*", "Bearer {token}", "pa{ss"),
    Entry("a format", r"(?:[a-z ]*\W*%(?:\(\w+\)|[-#\d.]*)[sdrvq]\b)+\W*", "%s:%s", "%tiger"),
    Entry("a blank to fill in", r"<[^<>]*>|\[[a-z _-]*\]|your[ _-].*|.*[_-]here", "<your password>", "a<b>c"),
    Entry("hidden already", r"[*x.…#_ -]+|\[re[a-z]*…", "********", "x*y"),
    Entry("punctuation", r"(?:\\[nrt0]|[\W_])*", "(", "a("),
    Entry("a small or dotted number", r"-?\d{1,5}[a-z]{0,2}|\d+(?:\.\d+)+", "1.3.6.1", "123456"),
    Entry("a switch or a type", f"{_SWITCHES}|{_TYPES}", "None", "nonesuch"),
    Entry("an example", r"\W*(?:pass(?:wor[dt]|wd|\d)?|pwd?|foo|bar|baz|test|dummy|example)\W*", "pass1", "password1"),
    Entry("a host", r"localhost(?::\d+)?|(?:[\w-]+\.)+(?:\w+:\d+|com|org|net|io)", "db.example:5432", "app:1234"),
    Entry("a mail address", r"[\w.+-]+@(?:[a-z-]+\.)+[a-z]{2,}", "app@example.com", "p@ssw0rd.x"),
    Entry("a rule of validation", r"(?:required|nullable|sometimes)\|.*", "required|min:8", "required2|"),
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
# shop_db2, db.example.com/v2
_NAME_OR_PATH = r"[\w.:/-]*[_.:/][A-Za-z][\w.:/-]*"
_KEY_CHARACTERS = r"(?a)[\w+/=.~!@#$%^&*-]+"
_SHELLS_FOLDERS = ("PWD", "OLDPWD")
# DB_PASSWORD
_VARIABLE_NAME = r"[A-Z][A-Z\d]*(?:_[A-Z][A-Z\d]*)+(?:_\d+)?"
# A label or a message, such as "Enter your password" or "Too short."
_PROSE = r"(?is).*(?:pass|secret|token|\bkeys?\b|auth|required|invalid|\b(?:the|must|is|not)\b).*|.*[.:? ]| .*"
# get_user, text/plain, x-api-key, sha256
_PLAIN_WORDS = r"[A-Za-z\s_./:,<>()-]*"


def is_secret(value: str, telling: Telling, name: str = "") -> bool:
    has_text = re.search(r"\w", value.replace(MASK, "")) is not None
    if telling is Telling.NOT or not has_text:
        return False
    if "\n" in value:
        return _is_secret_block(value, telling)
    if telling is Telling.FAINTLY:
        return _looks_like_a_key(value)
    if value.split() != [value]:
        return telling is Telling.SURELY and _is_secret_phrase(value)
    return _is_secret_word(value, telling, name)


def _is_secret_block(value: str, telling: Telling) -> bool:
    words = value.split()
    if len(words) == 1:
        return is_secret(words[0], telling)
    return is_scrambled(value)


def _is_secret_phrase(value: str) -> bool:
    return not _STAND_INS.search(value) and not re.fullmatch(_PROSE, value)


def _is_secret_word(value: str, telling: Telling, name: str) -> bool:
    if name in _SHELLS_FOLDERS and value.startswith("/"):
        return False
    if is_scrambled(value) and not re.search(_REFERS_ELSEWHERE, value):
        return True
    if _STAND_INS.search(value) or re.fullmatch(_VARIABLE_NAME, value):
        return False
    if telling is Telling.LIKELY:
        return looks_like_a_password(value)
    return len(value) >= _MIN_SURE_LENGTH and not _only_repeats(name, value)


def looks_like_a_password(value: str) -> bool:
    """Return whether it is more than words, as `hunter2` and `p@ssword` are."""
    is_typable = value.isascii() and "\\" not in value
    has_letters = sum(map(str.isalpha, value)) >= _MIN_LETTERS
    if len(value) < MIN_PASSWORD_LENGTH or not has_letters or not is_typable:
        return False
    return is_scrambled(value) or _has_odd_capitals(value) or not _is_plain_words(value)


def _is_plain_words(value: str) -> bool:
    return re.fullmatch(_PLAIN_WORDS, without_technical_words(value)) is not None


def _has_odd_capitals(value: str) -> bool:
    """A name has one run of capitals beside its small letters, at most, as XMLHttpRequest does."""
    return len(re.findall(r"[A-Z]{2}(?=[a-z])|[a-z][A-Z]{2,}$", value)) > 1


def is_distinctive(value: str) -> bool:
    """Return whether a secret can be masked wherever it occurs. A test database's "postgres" cannot."""
    if MASK in value or not looks_like_a_password(value):
        return False
    return is_scrambled(value) or not re.fullmatch(_NAME_OR_PATH, value)


def _looks_like_a_key(value: str) -> bool:
    if len(value) < MIN_KEY_LENGTH or not re.fullmatch(_KEY_CHARACTERS, value):
        return False
    return is_scrambled(value) or _is_uuid(value)


def _is_uuid(value: str) -> bool:
    return re.fullmatch(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", value) is not None


def _only_repeats(name: str, value: str) -> bool:
    """ACCESS_TOKEN = "access_token" gives a field its name."""
    is_words = re.fullmatch(r"[A-Za-z_.:-]+", value) is not None
    return is_words and set(names.words_of(value)) <= {"x", *names.words_of(name)}
