"""How surely a name tells that its value is a secret."""

import re
from enum import IntEnum
from functools import lru_cache


class Telling(IntEnum):
    """The surer a name is, the less its value has to look like a secret."""

    NOT = 0
    FAINTLY = 1  # `key`: only a long random value is masked
    LIKELY = 2  # `token`: any value but plain words
    SURELY = 3  # `password`: any value


_WORD = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])"

# These may end a longer word, as in PGPASSWORD.
_SURE_ENDINGS = (
    "password", "passwd", "passphrase", "passcode", "secret", "apikey", "secretkey", "accesskey", "privatekey",
    "apitoken", "authtoken", "accesstoken", "storepass", "keypass", "dbpass", "sshpass", "rootpw", "bindpw",
    "pwd",
)  # fmt: skip
# Each has a harmless meaning too. It is sure only after one of the words below.
_PASSWORD_SHORTHANDS = {"pass", "pw"}
_LIKELY_WORDS = {*_PASSWORD_SHORTHANDS, "token", "auth", "authorization", "credential", "credentials", "creds", "psk"}
_OF_A_LOGIN = {
    "access", "admin", "api", "app", "auth", "bearer", "bot", "client", "database", "db", "deploy", "email", "ftp",
    "gh", "github", "gitlab", "ldap", "login", "mail", "mongo", "mysql", "npm", "oauth", "pg", "postgres", "private",
    "proxy", "redis", "refresh", "root", "secret", "slack", "smtp", "sql", "ssh", "user", "vault",
}  # fmt: skip
_BEFORE_A_VERDICT = {"", "test", "tests", "result", "status", "first", "second", "render", "must", "should"}
# Most keys are a dictionary's or a table's. After these words, one is a secret.
_SECRET_KINDS_OF_KEY = {"access", "api", "auth", "encryption", "license", "master", "private", "secret", "signing"}
_LIKELY_KINDS_OF_KEY = {
    "account",
    "admin",
    "app",
    "client",
    "consumer",
    "hmac",
    "jwt",
    "service",
    "shared",
    "subscription",
}
_HARMLESS_KINDS_OF_KEY = {
    "pub",
    "publishable",
    "cache",
    "primary",
    "foreign",
    "sort",
    "partition",
    "row",
    "idempotency",
}
_FAINT_WORDS = {"key", "keys", "salt", "cookie", "passwords", "secrets", "tokens"}
# After a telling word these change nothing: DB_PASSWORD_PROD, npmAuthIdent.
_NEUTRAL_LAST_WORDS = {
    "b", "base", "bytes", "confirm", "confirmation", "default", "dev", "hex", "ident", "live", "local", "new", "old",
    "plain", "prod", "production", "raw", "staging", "str", "string", "test", "value",
}  # fmt: skip
# A name that ends in one of these is about a secret, and does not hold it.
_DESCRIBING_LAST_WORDS = {
    "alg", "algorithm", "alphabet", "arn", "characters", "chars", "class", "dir", "endpoint", "field", "file",
    "filename", "format", "header", "id", "label", "method", "mode", "name", "path", "pattern", "prefix", "re", "ref",
    "regex", "sha", "sock", "type", "uri", "url", "version",
}  # fmt: skip


def words_of(name: str) -> list[str]:
    return [word.lower() for word in re.findall(_WORD, name)]


@lru_cache(maxsize=4096)
def telling(name: str) -> Telling:
    words = words_of(name)
    if not words or words[-1] in _DESCRIBING_LAST_WORDS or "public" in words:
        return Telling.NOT
    while len(words) > 1 and words[-1] in _NEUTRAL_LAST_WORDS:
        words.pop()
    by_its_end = _by_last_words(words, is_constant=name.isupper())
    # In SECRET_FOR_STRIPE the telling word comes earlier.
    beginnings = (words[:count] for count in range(1, len(words)))
    by_its_start = max((_by_last_words(beginning, is_constant=False) for beginning in beginnings), default=Telling.NOT)
    return Telling(max(by_its_end, by_its_start - 1))


def _by_last_words(words: list[str], is_constant: bool) -> Telling:
    last = words[-1]
    previous = words[-2] if len(words) > 1 else ""
    if previous in ("no", "existing"):  # --no-password, or the name of an existingSecret
        return Telling.NOT
    if last.endswith(_SURE_ENDINGS) or (previous, last) == ("pass", "phrase"):
        return Telling.SURELY
    if last == "key":
        return _by_kind_of_key(previous)
    if last in _FAINT_WORDS:
        return Telling.FAINTLY
    if last == "pat" and is_constant:  # a personal access token, unless it is a pattern
        return Telling.FAINTLY
    if _is_shorthand_for_a_login(previous, last, is_constant):
        return Telling.SURELY
    return Telling.LIKELY if last in _LIKELY_WORDS or last.endswith("token") else Telling.NOT


def _is_shorthand_for_a_login(previous: str, last: str, is_constant: bool) -> bool:
    """db_pass and QUEUE_PASS are, and first_pass is not."""
    if last in _PASSWORD_SHORTHANDS:
        return previous in _OF_A_LOGIN or (is_constant and previous not in _BEFORE_A_VERDICT)
    return last == "token" and previous in _OF_A_LOGIN


def _by_kind_of_key(kind: str) -> Telling:
    if kind in _SECRET_KINDS_OF_KEY:
        return Telling.SURELY
    if kind in _LIKELY_KINDS_OF_KEY:
        return Telling.LIKELY
    return Telling.NOT if kind in _HARMLESS_KINDS_OF_KEY else Telling.FAINTLY
