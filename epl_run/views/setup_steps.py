"""A project's set-up steps, for people and as JSON."""

from collections.abc import Sequence

from rich.text import Text

from epl_run.fish.writing import as_typed_here
from epl_run.model import Json, PlacedCommand
from epl_run.onboarding.steps import SetupStep
from epl_run.toolchains.cautions import with_caution
from epl_run.views.screen import say, stacked, table, text
from epl_run.views.text import one_line

MAX_ERROR_LENGTH = 130
NONE_SHARED = """This project shares no set-up steps. `epl share` proposes those that you have met,
and `epl preflight -- COMMAND` prints the checklist for one command."""


def show(steps: Sequence[SetupStep]) -> None:
    if not steps:
        say(NONE_SHARED)
        return
    rows = table("", "", "")
    for number, step in enumerate(steps, 1):
        rows.add_row(text(f"{number}."), _mark(step), stacked(text(_what_to_do(step)), text(_evidence(step), "dim")))
    say(text("Set-up steps, in the order in which they were needed:", "bold"), rows, "", _summary(steps))


def as_item(step: SetupStep) -> Json:
    """It has the keys of an item of a command's checklist too."""
    return {
        "check": _what_to_do(step),
        "evidence": _evidence(step),
        "tripped": None if step.is_done is None else not step.is_done,
        "done": step.is_done,
        "id": step.pattern.fix_id(step.fix),
        "commands": step.fix.commands,
    }


def _mark(step: SetupStep) -> Text:
    if step.is_done is None:
        return text("[?]")
    if step.is_done:
        return text("[✓]", "green")
    return text("[ ]", "bold")


def _what_to_do(step: SetupStep) -> str:
    commands = step.fix.placed_commands
    if not commands:
        return one_line(step.fix.summary)
    return one_line(with_caution("; ".join(map(_in_its_folder, commands)), commands), limit=1000)


def _in_its_folder(command: PlacedCommand) -> str:
    line = as_typed_here(command.line)
    return f"{line} (in {command.folder})" if command.folder else line


def _evidence(step: SetupStep) -> str:
    error = one_line(step.pattern.error_of(step.fix).message, MAX_ERROR_LENGTH)
    return one_line(f"{step.pattern.id}: {error}")


def _summary(steps: Sequence[SetupStep]) -> str:
    done = sum(step.is_done is True for step in steps)
    summary = f"{done} of {len(steps)} done."
    if any(step.is_done is None for step in steps):
        summary += " epl cannot see whether a step with [?] is done."
    if done < len(steps):
        summary += "\nThe steps come from this project's files, so read each before you run it."
        summary += "\nAfter a failure, `epl apply --all` offers those that are needed, one by one."
    return summary
