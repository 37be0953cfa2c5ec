"""The findings of `epl insights`, for people."""

import re
from collections.abc import Sequence

from epl_run.insights.repeats import Insight
from epl_run.views.screen import fields, say, text
from epl_run.views.text import one_line

# The space before a clause that leads up to a command, as in "app.py. See `epl show err-001`".
_BEFORE_A_COMMAND = r"(?<=[.,:;]) (?=Run `|(?:\w+ ){0,4}`epl )"


def show_insights(insights: Sequence[Insight]) -> None:
    if not insights:
        say("There is not enough data yet: an insight needs something that has happened more than once, and its fix.")
    for position, insight in enumerate(insights):
        if position > 0:
            say("")
        style = "bold green" if insight.kind == "strength" else "bold"
        say(text(one_line(insight.finding, limit=200), style))
        say(fields({"Evidence": insight.evidence, "Action": with_commands_whole(insight.action)}), indent=2)


def with_commands_whole(action: str) -> str:
    """Start a line for each command, since one that is wrapped cannot be copied."""
    return re.sub(_BEFORE_A_COMMAND, "\n", action)
