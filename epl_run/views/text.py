"""Print text. Stored and captured text is untrusted: on a terminal it must stay text."""

import os
import re
import sys
from contextlib import suppress

from epl_run.views import waiting

STDOUT = 1
STDERR = 2

MIN_WIDTH_TO_WRAP = 40
CONTINUATION_INDENT = "    "
MAX_REMARK_LENGTH = 1000

_UNSAFE_CHARACTER = (
    "["
    "\0-\x08\x0b-\x1f"  # the ASCII control characters, but for tab and line feed
    "\x7f-\x9f"  # delete, and the 8-bit control characters
    "\u202a-\u202e\u2066-\u2069"  # those that change the direction of text
    "\ud800-\udfff"  # surrogates, which stand for bytes that could not be decoded
    "]"
)
# The first colon in "  ::error::x".
_FIRST_OF_LEADING_COLONS = r"(?m)^(?P<indent>[^\S\n]*):(?=:)"
# What `styled` adds: "\x1b[1;33m".
_STYLE_CODE = "\x1b\\[[0-9;]*m"
_WORD_WITH_SPACES_BEFORE = r" *[^ ]+"
# Codes for `styled`.
BOLD = "1"
DIM = "2"
YELLOW = "1;33"


def safe(text: str) -> str:
    """Return the text with visible escapes in place of control characters and those that reorder text."""
    if text.isascii() and text.isprintable():
        return text
    return re.sub(_UNSAFE_CHARACTER, _visible_escape, text.replace("\r\n", "\n"))


def _visible_escape(character: re.Match[str]) -> str:
    return ascii(character.group()).strip("'")


def one_line(text: str, limit: int = 400) -> str:
    """Return the text as one safe line of at most `limit` characters."""
    line = " ".join(text.split())
    line = without_workflow_commands(safe(line))
    if len(line) <= limit:
        return line
    return line[: limit - 1] + "…"


def without_workflow_commands(text: str) -> str:
    """Break up what a GitHub Actions log would take as a command: `::` at the start of a line, and `##[` anywhere."""
    if os.environ.get("GITHUB_ACTIONS") != "true":
        return text
    text = text.replace("##[", "## [")
    return re.sub(_FIRST_OF_LEADING_COLONS, r"\g<indent>: ", text)


def plural(number: int, noun: str, irregular: str = "") -> str:
    """Return the number with its noun, as in "1 fix" and "2 fixes"."""
    if number == 1:
        return f"1 {noun}"
    nouns = irregular or f"{noun}s"
    return f"{number:,} {nouns}"


def is_capable_terminal(descriptor: int) -> bool:
    """Return whether it is a terminal that can show colour and redraw a line."""
    return os.isatty(descriptor) and os.environ.get("TERM") != "dumb"


def wants_colour(descriptor: int) -> bool:
    return is_capable_terminal(descriptor) and not os.environ.get("NO_COLOR")


def styled(text: str, code: str) -> str:
    """Return the text in a style, if stderr wants colour."""
    if not wants_colour(STDERR):
        return text
    return f"\x1b[{code}m{text}\x1b[0m"


def wrapped_for_stderr(line: str) -> str:
    """Return the line broken between words to fit stderr's terminal, which would break it anywhere."""
    if not os.isatty(STDERR):
        return line
    width = os.get_terminal_size(STDERR).columns
    if width < MIN_WIDTH_TO_WRAP or len(line) <= width:
        return line
    rows = [""]
    for word in re.findall(_WORD_WITH_SPACES_BEFORE, line):
        used = _visible_length(rows[-1])
        if used > 0 and used + _visible_length(word) > width:
            rows.append(CONTINUATION_INDENT + word.lstrip(" "))
        else:
            rows[-1] += word
    return "\n".join(rows)


def _visible_length(text: str) -> int:
    return len(re.sub(_STYLE_CODE, "", text))


def output(text: str, end: str = "\n") -> None:
    """Write a result to stdout. Commands use this in place of `print`, which would leave the sign of life up."""
    waiting.stop()
    print(text, end=end, flush=True)  # noqa: T201


def tell(*lines: str) -> None:
    """Write to stderr. It may be closed, and that must not matter."""
    waiting.stop()
    with suppress(OSError, ValueError, AttributeError):
        sys.stderr.write("".join(f"{line}\n" for line in lines))
        sys.stderr.flush()


def remark(message: str) -> None:
    """Write one line to stderr in epl's name."""
    tell(remark_line(message))


def conclude(message: str) -> None:
    """Say why one of epl's own commands has ended. That may take more than a line."""
    tell(wrapped_for_stderr(remark_line(message)))


def remark_line(message: str) -> str:
    return f"epl: {one_line(message, MAX_REMARK_LENGTH)}"
