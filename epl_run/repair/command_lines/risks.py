"""What a fix's commands would destroy here, and whether `epl apply` may run them all the same."""

from collections.abc import Sequence
from typing import NamedTuple

from epl_run.changes import losses
from epl_run.model import PlacedCommand
from epl_run.repair.situation import Situation
from epl_run.toolchains import cautions, danger


class Risk(NamedTuple):
    warning: str | None
    is_too_high: bool  # whether `epl apply` must run none of them
    lacks_a_folder: bool  # whether one destroys something, and nothing tells where it is meant to


def risk_of(situation: Situation, placed: Sequence[PlacedCommand], stored_commands: Sequence[PlacedCommand]) -> Risk:
    """`placed` has the commands for here. Where the fix has no folder for one, its folder here is only likely."""
    project = situation.workspace.project
    warnings = []
    is_too_high = False
    lacks_a_folder = False
    for command, stored in zip(placed, stored_commands, strict=True):
        harms = losses.harms_in(project, command)
        is_costly = losses.is_costly(project, command, harms)
        folder = command.folder
        if stored.folder is None and (is_costly or danger.is_destructive(command.line)):
            folder = None
            lacks_a_folder = True
        is_too_high = is_too_high or is_costly or lacks_a_folder
        warnings.append(cautions.warning_for(harms, folder))
    return Risk(cautions.as_one(warnings), is_too_high, lacks_a_folder)
