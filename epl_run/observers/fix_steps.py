"""Run a fix's commands, each after a yes. `--yes` does not answer for them: others may have written to the store."""

from epl_run.changes import losses
from epl_run.model import PlacedCommand, Suggestion
from epl_run.problems import Problem
from epl_run.project import Project
from epl_run.recall.voices import WITHHELD
from epl_run.repair import fix_commands
from epl_run.toolchains import cautions
from epl_run.views import screen
from epl_run.views.text import remark

GUESS_WARNING = "anyone can publish a package under that name, so make sure that it is the one you mean"


def offer_commands(project: Project, chosen: Suggestion) -> list[str]:
    """Return those that ran."""
    if not screen.can_ask() or chosen.is_withheld:
        return []
    ran = []
    for command, from_here in zip(chosen.placed_commands, chosen.commands, strict=True):
        if reason := fix_commands.why_not_runnable(command.line):
            remark(reason)
        elif _run_after_a_yes(project, command):
            ran.append(from_here)
    return ran


def _run_after_a_yes(project: Project, command: PlacedCommand) -> bool:
    folder = fix_commands.full_folder(project, command)
    # An earlier command may have changed what this one would destroy.
    harms = losses.harms_in(project, command)
    if losses.is_costly(project, command, harms):
        raise Problem(f"`{command.line}` was not run: {WITHHELD}")
    question = f"In {folder}: Run `{command.line}`?"
    if harms:
        question = f"Warning: it {cautions.deeds(harms)}. {question}"
    if not screen.ask(question):
        return False
    fix_commands.run(command.line, project, folder)
    return True
