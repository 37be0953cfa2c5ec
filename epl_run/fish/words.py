"""One word of a fish line, written so that a POSIX shell gives a program the same argument."""

import re
import shlex
from collections.abc import Mapping

_SINGLE_QUOTED = r"'(?:\\.|[^'\\])*'"
_DOUBLE_QUOTED = r'"(?:\\.|[^"\\])*"'
# Other substitutions may print spaces, at which a POSIX shell splits and fish does not.
_KNOWN_SUBSTITUTION = r"\$?\((?:pwd|nproc)\)"
WORD = rf"""(?:{_SINGLE_QUOTED}|{_DOUBLE_QUOTED}|{_KNOWN_SUBSTITUTION}|\\.|[^\s;&|<>()'"\\])+"""
_PIECES = {
    "single_quoted": _SINGLE_QUOTED,
    "double_quoted": _DOUBLE_QUOTED,
    "substitution": _KNOWN_SUBSTITUTION,
    "variable": r"\$\w+(?![\w\[])",
    "escaped": r"\\[^\w\n]",  # before a letter or a digit, a backslash makes a control character
    "star": r"\*(?!\*)",
    "plain": r"[\w@%+=:,./-]+|\{\}",
    "literal": r"[][`!#^~]+",  # these mean nothing to fish inside a word
}
_PIECE = "|".join(f"(?P<{kind}>{expression})" for kind, expression in _PIECES.items())
_HOME = r"~(?=/|$)"


class Unsure(Exception):
    """A POSIX shell might read it otherwise."""


def posix_word(word: str, variables: Mapping[str, str]) -> str:
    """`variables` are the exported ones. No other is there when a stored command is run."""
    written = ""
    position = 0
    if re.match(_HOME, word):
        written, position = "~", 1
    elif word.startswith(("~", "%self")):
        raise Unsure
    while position < len(word):
        piece = re.compile(_PIECE, re.DOTALL).match(word, position)
        if not piece:
            raise Unsure
        written += _posix_piece(str(piece.lastgroup), piece[0], variables)
        position = piece.end()
    has_brackets = "[" in word or "]" in word
    if has_brackets and not re.search(r"""[$*~('"\\]""", word):
        return shlex.quote(word)  # in one piece, as a person would write 'requests[socks]'
    return written


def _posix_piece(kind: str, text: str, variables: Mapping[str, str]) -> str:
    match kind:
        case "single_quoted":
            content = re.sub(r"\\([\\'])", r"\1", text[1:-1])
            return "'" + content.replace("'", "'\\''") + "'"
        case "double_quoted":
            return _posix_double_quoted(text, variables)
        case "substitution":
            return f'"${text.removeprefix("$")}"'
        case "variable":
            return _posix_variable(text[1:], variables)
        case "literal":
            return f"'{text}'"
    return text


def _posix_double_quoted(text: str, variables: Mapping[str, str]) -> str:
    unescaped = re.sub(r'\\["$\\]', " ", text)
    if re.search(r"[`!]|\$(?!\w)|\$\w+\[", unescaped):
        raise Unsure
    if any(name not in variables for name in re.findall(r"\$(\w+)", unescaped)):
        raise Unsure
    return text


def _posix_variable(name: str, variables: Mapping[str, str]) -> str:
    """fish makes a word of each entry of a list. It exports one with spaces between them, or with colons."""
    value = variables.get(name, "")
    may_be_a_list = " " in value or (name.endswith("PATH") and ":" in value)
    if not value or may_be_a_list:
        raise Unsure
    return f'"${name}"'
