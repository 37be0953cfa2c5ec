"""A suggestion as a GitHub Actions annotation."""

from epl_run.model import Suggestion
from epl_run.views.advice import what_was_done, with_warning
from epl_run.views.text import one_line

MAX_ADVICE = 400
MAX_LINE = 1000


def notice(best: Suggestion, file: str | None) -> str:
    """Return the workflow command that shows the suggestion. `file` is relative to the workspace."""
    return f"::notice {_properties(best, file)}::{_message(best)}"


def _properties(best: Suggestion, file: str | None) -> str:
    properties = []
    if file:
        properties.append(_property("file", file))
        if best.error.line:
            properties.append(_property("line", str(best.error.line)))
    properties.append(_property("title", f"epl: known fix {best.pattern.id}"))
    return ",".join(properties)


def _property(name: str, value: str) -> str:
    escaped = _escaped(one_line(value))
    escaped = escaped.replace(":", "%3A").replace(",", "%2C")
    return f"{name}={escaped}"


def _message(best: Suggestion) -> str:
    lines = [with_warning(best, limit=MAX_ADVICE)]
    if done := what_was_done(best):
        lines.append(f"Last fix applied: {done}")
    lines.append(f"Error: {one_line(best.error.message)}")
    return _escaped("\n".join(one_line(line, MAX_LINE) for line in lines))


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
