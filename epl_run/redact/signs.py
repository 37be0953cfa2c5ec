"""Tell at a glance that a short text holds no secret. Passing runs use this, so it does without `re`."""

from epl_run.system import context

MASK = "[REDACTED]"  # the sign that a secret was there

# Every name that tells of a secret has one of these in it.
STEMS = ("pass", "pw", "secret", "token", "key", "auth", "cred", "salt", "cookie", "psk")
# Every other rule needs one of these, or a long and odd word.
_OTHER_SIGNS = (
    "@", "login", "bearer", "identified", "sig=", "signature=", "_pat=", "hook", "code=", ":543", "*:",
    "connect", "pdo(", "sequelize(", "user(", "wifi.", "hmac(",
    "--user", "curl", "wget", "mysql", "mariadb", "mongo", "redis", "sqlcmd", "bcp", "twine", "ldap", "smbclient", "7z",
    "sqlplus", "openssl", "mosquitto", "rabbitmqctl", "sudo -s", "nuget", "jwt.", "securestring",
)  # fmt: skip
_SIGNS = STEMS + _OTHER_SIGNS

# A longer text nearly always has a sign, so looking for one would only cost time.
_MAX_GLANCED_AT = 2000
_MIN_TOKEN_LENGTH = 16
_MIN_DIGITS_AND_CAPITALS = 5
MIN_KNOWN_LENGTH = 7
_PUNCTUATION_TO_BLANKS = dict.fromkeys(b"/._-:=,", " ")


def may_hold_a_secret(text: str) -> bool:
    if len(text) > _MAX_GLANCED_AT:
        return True
    lower = text.lower()
    if any(sign in lower for sign in _SIGNS):
        return True
    if any(_may_be_a_token(word) for word in text.split() if len(word) >= _MIN_TOKEN_LENGTH):
        return True
    return bool(variables_shown_in(text))


def variables_shown_in(text: str) -> dict[str, str]:
    """Return the variables of the environment that may be secret, and whose values are in the text."""
    if len(text) < MIN_KNOWN_LENGTH:
        return {}
    environment = context.environment()
    shown = {}
    for name in filter(_has_a_stem, environment):
        value = environment[name]
        is_path = value.startswith("/")
        if len(value) >= MIN_KNOWN_LENGTH and not is_path and value in text:
            shown[name] = value
    return shown


_has_stem_by_name: dict[str, bool] = {}


def _has_a_stem(name: str) -> bool:
    if name not in _has_stem_by_name:
        _has_stem_by_name[name] = any(stem in name.lower() for stem in STEMS)
    return _has_stem_by_name[name]


def _may_be_a_token(word: str) -> bool:
    digits_and_capitals = sum(character.isdigit() or character.isupper() for character in word)
    if digits_and_capitals >= _MIN_DIGITS_AND_CAPITALS:
        return True
    return any(len(piece) >= _MIN_TOKEN_LENGTH for piece in word.translate(_PUNCTUATION_TO_BLANKS).split())
