"""The words of a command that could make it pass if they changed."""

from epl_run.toolchains.command import Command, Flag
from epl_run.toolchains.effects import effect_of_target
from epl_run.toolchains.operand_rules import kind_of_operands
from epl_run.toolchains.parts import parts_of
from epl_run.toolchains.tool import CHANGES, TARGETS, WORDS

_MAY_BE_THE_FIX = ("options", "enables", "checks", "rewrites")


def telling_words(command: Command) -> list[str]:
    words = list(command.settings)
    parts = parts_of(command)
    if parts != [command]:
        words += [flag.text for flag in command.flags if flag.is_inherited and _is_telling(flag)]
    for part in parts:
        words += [flag.text for flag in part.flags if _is_telling(flag)]
        words += _telling_operands(part)
    return words


def _is_telling(flag: Flag) -> bool:
    is_variable = flag.is_inherited and not flag.name.startswith("-")  # it is among the settings already
    return flag.role in _MAY_BE_THE_FIX and not is_variable


def _telling_operands(command: Command) -> list[str]:
    operands = [command.relative(operand) for operand in command.all_operands]
    if command.job.operands == TARGETS:
        return [target for target in operands if _prepares(command, target)]
    if kind_of_operands(command) == WORDS:
        return operands
    return []


def _prepares(command: Command, target: str) -> bool:
    """Whether a target is one such as `clean` or `generate`, and not just a later phase of the build."""
    includes = command.job.includes
    is_later_phase = includes is not None and includes(target, "test")
    return effect_of_target(command, target) == CHANGES and not is_later_phase
