"""What `epl sync` shows."""

from collections.abc import Mapping, Sequence

from epl_run.exchange.remote import BRANCH
from epl_run.exchange.sync import Plan
from epl_run.learning.wording import listed
from epl_run.model import Pattern
from epl_run.views import screen
from epl_run.views.advice import with_caution
from epl_run.views.headlines import headline
from epl_run.views.text import one_line, output, plural, remark

MAX_LISTED = 200
_LINE_WIDTH = 100


def show_plan(plan: Plan) -> None:
    count = len(plan.outgoing)
    screen.say(f"This sends {plural(count, 'pattern')}, diffs included, to the branch {BRANCH} of {plan.address}.")
    if plan.outgoing:
        table = screen.table("", "")
        for pattern in plan.outgoing[:MAX_LISTED]:
            handle = plan.handle_by_uid[pattern.uid]
            table.add_row(screen.text(handle, "cyan"), screen.text(_description(pattern)))
        screen.say(table, indent=2)
    if count > MAX_LISTED:
        screen.say(f"and {count - MAX_LISTED:,} more", indent=2)
    screen.say("Run history, copies of files and what was learned in local_only_projects stay here.")


def show_counts(address: str, counts: Mapping[str, int]) -> None:
    parts = [f"{name} {number:,}" for name, number in counts.items() if number]
    summary = ", ".join(parts) or "nothing to do"
    output(one_line(f"In step with {address}: {summary}."))


def show_held_back(fix_ids: Sequence[str]) -> None:
    if fix_ids:
        which = listed(fix_ids)
        remark(f"not sent, for a command that destroys more than build output: {which}. To send: --destructive")


def _description(pattern: Pattern) -> str:
    lines = [one_line(headline(pattern), _LINE_WIDTH)]
    for fix in pattern.fixes:
        origin = fix.project or fix.source
        lines.append(with_caution(f"{one_line(fix.summary, _LINE_WIDTH)} ({origin})", fix))
    return "\n".join(lines)
