"""A run, its errors and the suggestions for them, for people."""

import shlex
from collections.abc import Sequence

from rich.text import Text

from epl_run.fish.writing import as_typed_here
from epl_run.model import Error, Run, Suggestion
from epl_run.system import clock, context
from epl_run.views.advice import what_the_commit_did, what_was_done, with_warning
from epl_run.views.headlines import commit_subject, headline
from epl_run.views.patterns import title
from epl_run.views.screen import fields, say, say_diff, text
from epl_run.views.text import one_line
from epl_run.views.times import ago

MAX_ERRORS_SHOWN = 10
_VERDICTS = {"fix": "A fix", "hint": "Only a hint", None: "Not shown"}


def show_run(run: Run) -> None:
    command = command_line(run) or "(forgotten)"
    when = ago(clock.stamp(run.started))
    say(Text.assemble(text(command, "bold"), " ", _outcome(run), text(_where(run)), text(f", {when}", "dim")))
    for error in run.errors[:MAX_ERRORS_SHOWN]:
        say(error_line(error), indent=2)
    left_out = len(run.errors) - MAX_ERRORS_SHOWN
    if left_out > 0:
        say(text(f"and {left_out} more; --json lists all", "dim"), indent=2)


def _where(run: Run) -> str:
    """The commands that follow a run are worded for the folder in which it ran."""
    if run.cwd and run.cwd != context.cwd():
        return f" in {run.cwd}"
    return ""


def command_line(run: Run) -> str:
    return one_line(shlex.join(run.command), limit=200)


def _outcome(run: Run) -> Text:
    if run.round:
        return text("had an error while it ran", "red")
    if run.exit_code:
        return text(f"failed with status {run.exit_code}", "red")
    return text("passed", "green")


def error_line(error: Error) -> Text:
    parts = []
    if error.file:
        place = error.file
        if error.line:
            place += f":{error.line}"
        parts.append(text(f"{place}  ", "cyan"))
    parts.append(text(error.message))
    if error.test:
        parts.append(text(f"  ({error.test})", "dim"))
    return Text.assemble(*parts)


def show_suggestions(suggestions: Sequence[Suggestion]) -> None:
    for suggestion in suggestions:
        say("", title(suggestion.fix_id, with_warning(suggestion)))
        say(fields(_suggestion_fields(suggestion)), indent=2)
        if suggestion.shown and suggestion.patch:
            say("")
            say_diff(suggestion.patch, indent=2)


def _suggestion_fields(suggestion: Suggestion) -> dict[str, str | None]:
    pattern = suggestion.pattern
    mended = pattern.error_of(suggestion.fix)
    rows: dict[str, str | None] = {
        "Verdict": _verdict(suggestion),
        "Matched": f"{suggestion.confidence}: {suggestion.matched_on}",
        "Learned from": headline(pattern._replace(error_raw_example=mended.message)),
        "Last applied": what_was_done(suggestion),
        "Committed as": commit_subject(suggestion.fix),
    }
    if suggestion.fix.source == "project":
        rows["From"] = "this project's shared patterns"
    if suggestion.fix.source == "repository":
        rows |= {
            "Learned from": None,
            "Last applied": None,
            "From": f"a commit that {what_the_commit_did(suggestion.fix)}",
        }
    return rows


def _verdict(suggestion: Suggestion) -> str:
    verdict = _VERDICTS[suggestion.shown]
    if suggestion.doubt and not suggestion.is_promised:
        return f"{verdict}: {suggestion.doubt}"
    return verdict


def show_failure(run: Run, error: Error) -> None:
    """Show which error `epl apply` is about. It may be older than the one that the person has in mind."""
    say(Text.assemble(text(f"Failed {ago(clock.stamp(run.started))}: ", "dim"), error_line(error)))
    say(Text.assemble(text("Command: ", "dim"), text(command_line(run) or "(forgotten)"), text(_where(run))))


def show_command(run: Run, failed_ago: str) -> None:
    say(
        Text.assemble(
            text(f"Failed {failed_ago}: ", "dim"), text(command_line(run) or "(forgotten)"), text(_where(run))
        )
    )


def show_plan(chosen: Suggestion) -> None:
    """Show what `epl apply` is about to do."""
    say(text(f"{chosen.fix_id}: {one_line(with_warning(chosen, limit=400), limit=1000)}", "bold"))
    if chosen.patch:
        say_diff(chosen.patch)
    for command in chosen.commands:
        say(f"$ {as_typed_here(command)}")
