"""An error in one line, with its real names, and the subject of a fix's commit."""

import re

from epl_run import redact
from epl_run.model import Fix, Pattern
from epl_run.views.text import one_line

MAX_SUBJECT = 200
_PLACEHOLDER = "[identifier]"


def headline(pattern: Pattern) -> str:
    """Return a pattern's error. One that was imported with no example has a gap where its names were."""
    message = pattern.error_raw_example or pattern.error_normalized
    return with_code(message.replace(_PLACEHOLDER, "…"), pattern.error_code)


def commit_subject(fix: Fix) -> str | None:
    """A shared or edited fix may have anything there."""
    if not fix.commit_subject:
        return None
    return one_line(redact.mask(fix.commit_subject), MAX_SUBJECT)


def with_code(message: str, code: str | None) -> str:
    """Return the message with its code once, as in "TS2304 - Cannot find name 'Theme'"."""
    if not code:
        return message.removeprefix("error: ")
    message = _without_label(message, code).removesuffix(".")
    if code in message:
        return message
    return f"{code} - {message}"


def _without_label(message: str, code: str) -> str:
    label_with_code = rf"(?:error ?\[?)?{re.escape(code)}\]?:? "  # "error TS2304: ", "error[E0425]: ", "F401 "
    return re.sub(rf"(?i)^(?:{label_with_code}|error: )", "", message)
