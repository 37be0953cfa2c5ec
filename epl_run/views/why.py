"""What `epl why` shows."""

import shlex
from collections.abc import Callable
from contextlib import AbstractContextManager

from rich.text import Text

from epl_run.causes.inquiry import Inquiry
from epl_run.causes.proving import Proof
from epl_run.causes.suspect import Suspect
from epl_run.model import Json, Run, Suggestion
from epl_run.system import clock
from epl_run.views import as_json, runs, screen
from epl_run.views.advice import with_warning
from epl_run.views.screen import say, say_diff, text
from epl_run.views.text import one_line, plural
from epl_run.views.times import ago

MAX_WITH_DIFF = 3
MAX_LISTED = 10
MAX_DIFF_LINES = 30
_COMMAND_WIDTH = 30


def progress(failed: Run, max_runs: int) -> AbstractContextManager[Callable[[int], None]]:
    return screen.progress(f"Running {one_line(shlex.join(failed.command), _COMMAND_WIDTH)}", max_runs)


def show(inquiry: Inquiry, suspects: list[Suspect], proof: Proof | None, *, in_full: bool) -> None:
    runs.show_failure(inquiry.failed, inquiry.error)
    say("", _heading(inquiry, suspects))
    listed = suspects if in_full else suspects[:MAX_LISTED]
    for position, suspect in enumerate(listed):
        has_diff = in_full or position < MAX_WITH_DIFF or suspect.is_proven
        _show_suspect(position + 1, suspect, has_diff=has_diff, in_full=in_full)
    if left_out := len(inquiry.suspects) - len(listed):
        how_to_see = "" if in_full else "; --full lists them"
        say("", text(f"and {left_out:,} more{how_to_see}", "dim"))
    if proof and proof.causes:
        say("", f"Proven in {plural(proof.runs, 'run')}: {plural(len(proof.causes), 'change')} of {len(suspects)}.")
    elif proof is None and sum(1 for suspect in suspects if suspect.diff) > 1:
        say("", text("The order is a guess. To find out: epl why --prove", "dim"))


def _heading(inquiry: Inquiry, suspects: list[Suspect]) -> str:
    if inquiry.passed:
        since = f"It passed {ago(clock.stamp(inquiry.passed.at))}."
        nothing = "Nothing that epl sees has changed since: not the files, the programs or the variables."
        return f"{since} Since then, the likeliest cause first:" if suspects else f"{since} {nothing}"
    no_pass = "epl has no earlier pass of this command"
    if inquiry.at_pass is None:
        return f"{no_pass}, and there is no commit to compare with."
    if not suspects:
        return f"{no_pass}, and nothing has changed since the last commit."
    return f"{no_pass}. Since the last commit, the likeliest cause first:"


def _show_suspect(number: int, suspect: Suspect, *, has_diff: bool, in_full: bool) -> None:
    say("", Text.assemble(f"{number}. ", text(f"{suspect.kind}  ", "yellow"), text(one_line(suspect.summary), "bold")))
    place = f"{suspect.file}:{suspect.line}" if suspect.line else suspect.file
    where = text(f"{one_line(place)}  " if place else "", "cyan")
    say(Text.assemble(where, text(one_line(_reason(suspect)), "green" if suspect.is_proven else "")), indent=3)
    if not has_diff or not suspect.diff:
        return
    _, at_sign, hunks = suspect.diff.partition("@@ ")
    lines = (at_sign + hunks).splitlines(keepends=True)
    shown = lines if in_full else lines[:MAX_DIFF_LINES]
    if shown:
        say_diff("".join(shown), indent=3)
    if len(lines) > len(shown):
        say(text(f"and {plural(len(lines) - len(shown), 'more line')}; --full shows them", "dim"), indent=3)


def _reason(suspect: Suspect) -> str:
    reason = "proven to bring this error" if suspect.is_proven else suspect.reason
    if suspect.commit and suspect.commit.arrival:
        return f"{reason}; it came by a {suspect.commit.arrival}"
    return reason


def show_fix(suggestion: Suggestion) -> None:
    say("", text(f"A fix from git's history ({suggestion.fix_id}): {one_line(with_warning(suggestion))}", "bold"))
    say_diff(suggestion.patch or "", indent=3)
    say("Try: epl apply")


def as_document(inquiry: Inquiry, suspects: list[Suspect], proof: Proof | None, fix: Suggestion | None) -> Json:
    compared_with = "commit" if inquiry.at_pass else None
    return {
        "command": inquiry.failed.command,
        "error": as_json.error(inquiry.error),
        "last_passed_at": clock.stamp(inquiry.passed.at) if inquiry.passed else None,
        "compared_with": "pass" if inquiry.passed else compared_with,
        "suspects": list(map(_suspect_as_json, suspects)),
        "proof": {"runs": proof.runs, "doubt": proof.doubt} if proof else None,
        "suggestion": as_json.suggestion(fix) if fix else None,
    }


def _suspect_as_json(suspect: Suspect) -> Json:
    return {
        "kind": suspect.kind,
        "summary": suspect.summary,
        "reason": _reason(suspect),
        "file": suspect.file,
        "line": suspect.line,
        "diff": suspect.diff or None,
        "commit": suspect.commit.id if suspect.commit else None,
        "proven": suspect.is_proven,
    }
