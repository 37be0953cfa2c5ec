"""A command's job and key. Histories, guardrails and patterns store both, so their spelling must not change."""

from epl_run.toolchains.command import Command, Flag
from epl_run.toolchains.tool import FILTERS, PATHS, SCRIPT, TARGETS

# A key spells these as `-k=value`, and any other flag with a separate value as that value alone.
_SPELLED_OUT = (
    "-k", "-m", "-t", "-g", "-R", "-run", "-skip", "--deselect", "--ignore", "--ignore-glob", "--grep", "--filter",
    "--testNamePattern", "--tests", "--testPathPattern", "--exclude", "--test", "--bin", "-p", "--package",
)  # fmt: skip
_LEFT_OUT = ("-c", "-o", "-W", "--config", "--rootdir", "--features")
_ROLES_THAT_PICK = ("narrows", "selects", "package", "operand")


def job_name(command: Command) -> str:
    """Return the program with its subcommand or script."""
    name = _name_in_job(command)
    if name is None:
        return command.program
    return f"{command.tool.job_prefix or command.program}:{name}"


def key(command: Command) -> str:
    """Return the job with what it was asked to work on."""
    targets = [command.relative(word) for word in _plain_words(command)]
    filters = []
    for flag in command.flags:
        if not _is_in_key(flag, command):
            continue
        if not flag.is_value_apart:
            filters.append(_as_typed(flag))
        elif flag.spelling in _SPELLED_OUT and _picks_its_work(command):
            filters.append(f"{flag.spelling}={flag.value}")
        else:
            targets.append(command.relative(flag.value or ""))
    if command.program == "make":
        return " ".join(["make", *sorted(_targets_of_make(command))])
    return " ".join([job_name(command), *sorted(targets), *sorted(filters)])


def _name_in_job(command: Command) -> str | None:
    if command.script is not None:
        return command.relative(command.script)
    if command.tool.job.operands == SCRIPT and _is_flag(command.subcommand) and command.operands:
        return command.relative(command.operands[0])
    if command.subcommand and command.tool.job_prefix != "" and not _is_flag(command.subcommand):
        return command.subcommand[0]
    return None


def _is_flag(subcommand: list[str]) -> bool:
    return bool(subcommand) and subcommand[0].startswith("-")


def _plain_words(command: Command) -> list[str]:
    """Return the subcommands and operands that the job's name does not hold."""
    if command.script is not None:
        return command.operands
    is_implied = command.program == "vitest" and command.subcommand == ["run"]
    subcommands = [] if is_implied or _is_flag(command.subcommand) else command.subcommand
    words = subcommands + command.operands
    return words if _name_in_job(command) is None else words[1:]


def _picks_its_work(command: Command) -> bool:
    is_package_check = job_name(command) in ("npm:test", "npm:lint")
    return is_package_check or command.program == "cargo" or command.job.operands in (PATHS, FILTERS, TARGETS)


def _is_in_key(flag: Flag, command: Command) -> bool:
    if flag.is_inherited or flag.role == "cosmetic":
        return False
    if flag.name.startswith("+"):
        return True
    if not _picks_its_work(command):
        return flag.is_value_apart or (flag.role == "narrows" and flag.value is None)
    is_left_out = flag.spelling in _LEFT_OUT and flag.value is not None
    return not is_left_out and _picks_work(flag, command)


def _picks_work(flag: Flag, command: Command) -> bool:
    if flag.role == "folder":
        return command.relative(flag.value or ".") not in (".", *command.tool.manifests)
    if flag.role == "differs":
        return flag.value is not None and flag.spelling.startswith("-")
    return flag.role in _ROLES_THAT_PICK or (flag.is_value_apart and flag.role != "options")


def _as_typed(flag: Flag) -> str:
    if flag.value is None:
        return flag.spelling
    is_glued = len(flag.spelling) == 2 and flag.spelling not in _SPELLED_OUT
    return f"{flag.spelling}{'' if is_glued else '='}{flag.value}"


def _targets_of_make(command: Command) -> list[str]:
    """The same target of another makefile is another target."""
    elsewhere = [flag.text for flag in command.flags if flag.name in ("-C", "-f") and not flag.is_inherited]
    targets = [" ".join([*elsewhere, command.relative(target)]) for target in command.operands or ["all"]]
    return targets + [flag.text for flag in command.flags_that("narrows") if not flag.is_inherited]
