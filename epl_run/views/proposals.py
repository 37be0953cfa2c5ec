"""The fixes that `epl share` proposes, for people."""

from collections.abc import Sequence

from epl_run.onboarding.worth import Proposal
from epl_run.views.advice import with_caution
from epl_run.views.screen import say, stacked, table, text
from epl_run.views.text import one_line, plural

MAX_LENGTH = 160


def show(proposals: Sequence[Proposal], others: int) -> None:
    """`others` is the number of this project's fixes that are neither proposed nor shared."""
    if proposals:
        rows = table("", "", "")
        for pattern, fix, reason in proposals:
            error = one_line(pattern.error_of(fix).message, MAX_LENGTH)
            summary = with_caution(one_line(fix.summary, MAX_LENGTH), fix)
            rows.add_row(text(pattern.fix_id(fix), "cyan"), text(reason), stacked(text(summary), text(error, "dim")))
        say(text("Worth sharing with everyone who has this project:", "bold"), rows, "")
        say("Each goes with its error and its diff, which `epl show ID` shows.")
    else:
        say("Nothing new is worth sharing: no set-up, environment or upgrade fix, and none that recurred.")
    if others:
        say(f"Left out: {plural(others, 'other fix', 'other fixes')}. `epl share ID` shares any one.")
