"""The rounds of `epl apply --all`, for people."""

from collections.abc import Sequence

from rich.text import Text

from epl_run.fish.writing import as_typed_here
from epl_run.model import Error, Suggestion
from epl_run.recall.replaying.judging import Objection
from epl_run.recall.replaying.steps import Part, Step
from epl_run.records import diffs
from epl_run.views.advice import with_warning
from epl_run.views.runs import error_line
from epl_run.views.screen import say, say_diff, table, text
from epl_run.views.text import one_line, plural

MAX_ERROR_LENGTH = 150


def show_step(number: int, errors: Sequence[Error], step: Step) -> None:
    first, *others = [part.mends for part in step.named_parts if part.mends] or errors
    heading = Text.assemble(text(f"Round {number}: ", "bold"), _short_error_line(first))
    if others:
        heading.append(f" (and {len(others)} more)")
    rows = table("", "")
    for fix_id, parts in _by_fix(step.parts).items():
        rows.add_row(text(fix_id, "bold"), text(_what_they_do(parts)))
    say("", heading)
    say(rows, indent=2)
    if patch := step.plan.diff():
        say_diff(patch)
    for part in step.parts:
        for command in part.suggestion.commands:
            say(f"$ {as_typed_here(command)}")


def _short_error_line(error: Error) -> Text:
    return error_line(error._replace(message=one_line(error.message, MAX_ERROR_LENGTH)))


def _by_fix(parts: Sequence[Part]) -> dict[str, list[Part]]:
    by_fix: dict[str, list[Part]] = {}
    for part in parts:
        by_fix.setdefault(part.suggestion.fix_id, []).append(part)
    return by_fix


def _what_they_do(parts: list[Part]) -> str:
    """The parts are of one fix. Those for errors come first."""
    first, *others = parts
    advice = one_line(with_warning(first.suggestion, limit=400), limit=1000)
    if not first.mends:
        advice = f"Before it fails: {advice}"
    more = sum(len(file.blocks) for part in others for file in diffs.parse(part.suggestion.patch or ""))
    if more:
        return f"{advice}; likewise at {plural(more, 'more place')}"
    return advice


def show_progress(errors: Sequence[Error]) -> None:
    if errors:
        say(text(f"That helped. The command now stops at {plural(len(errors), 'other error')}.", "dim"))


def show_rollback(objection: Objection, blamed: Sequence[Part]) -> None:
    reason = objection.reason
    if objection.caused:
        reason += f": {one_line(objection.caused.message, MAX_ERROR_LENGTH)}"
    fix_ids = ", ".join(_by_fix(blamed))
    next_try = f"Going on without that edit of {fix_ids}." if blamed else "Going on with one fix at a time."
    say(text(f"Rolled back, since {reason}. {next_try}", "yellow"))


def why_stuck(left: Suggestion | None, *, is_first_round: bool) -> str:
    if left is None and is_first_round:
        return "no stored fix holds for that failure; `epl last` shows the weaker matches"
    if left is None:
        return "nothing more is known that holds here; `epl last` shows the weaker matches"
    if left.shown == "hint":
        return f"a similar error was mended before, but that fix may not fit here. See: epl show {left.fix_id}"
    advice = one_line(with_warning(left, limit=400), limit=1000)
    if left.is_promised or left.is_guess:
        return f"the next fix has commands, which run only after a yes to each, on a terminal. {left.fix_id}: {advice}"
    return f"the next fix is for you to make; then run the command again. {left.fix_id}: {advice}"


def show_ending(parts: Sequence[Part], files: Sequence[str], errors: Sequence[Error] | None) -> None:
    """`errors` are those that are left, or None if the command was not run again."""
    if not parts:
        return
    made = f"Made {plural(len(_by_fix(parts)), 'fix', 'fixes')}."
    if files:
        made = f"{made[:-1]}, and changed {plural(len(files), 'file')}. `epl undo` takes the edits back."
    say("", made)
    if errors:
        say(Text.assemble(text("Still failing: ", "red"), _short_error_line(errors[0])))
    elif errors is not None:
        say(text("It passes now.", "green"))
