"""The findings of `epl insights`, for people."""

from collections.abc import Sequence

from epl_run.insights.repeats import Insight
from epl_run.views.screen import fields, say, text
from epl_run.views.text import one_line


def show_insights(insights: Sequence[Insight]) -> None:
    if not insights:
        say("There is not enough data yet: an insight needs something that has happened more than once, and its fix.")
    for position, insight in enumerate(insights):
        if position > 0:
            say("")
        style = "bold green" if insight.kind == "strength" else "bold"
        say(text(one_line(insight.finding, limit=200), style))
        say(fields({"Evidence": insight.evidence, "Action": insight.action}), indent=2)
