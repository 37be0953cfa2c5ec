"""Whether the flags of a passing run ask for all that those of a failed run did."""

from epl_run.toolchains.command import Command, Flag
from epl_run.toolchains.effects import effect_of
from epl_run.toolchains.tool import CHECKS, SCRIPT

_NOT_TO_ADD = ("narrows", "silences", "differs", "informs")
_NOT_TO_DROP = ("enables", "widens", "differs")
_ON = ("1", "true", "yes", "on")
_OFF = ("", "0", "false", "no", "off")


def flags_cover(passed: Command, failed: Command) -> bool:
    added, dropped = _changed_roles(passed, failed)
    if not added.isdisjoint(_NOT_TO_ADD) or not _keeps_what_it_must(passed, failed, dropped):
        return False
    if passed.flags_that("selects"):
        return bool(failed.flags_that("selects")) and "selects" not in dropped
    return True


def has_same_conditions(passed: Command, failed: Command) -> bool:
    """Whether a test that both runs select is the same trial in both."""
    added, dropped = _changed_roles(passed, failed)
    is_another_run = not added.isdisjoint(("differs", "silences", "rewrites", "informs"))
    return not is_another_run and _keeps_what_it_must(passed, failed, dropped)


def _keeps_what_it_must(passed: Command, failed: Command, dropped: set[str]) -> bool:
    return dropped.isdisjoint(_NOT_TO_DROP) and not _turns_off_a_switch(passed, failed)


def _changed_roles(passed: Command, failed: Command) -> tuple[set[str], set[str]]:
    """Return the roles of the flags that were added, and of those that were dropped."""
    new = _roles(passed, failed)
    old = _roles(failed, failed)
    taken_in = " ".join(passed.tool.takes_in.get(flag.name, "") for flag in passed.flags).split()
    added = {new[text] for text in new.keys() - old.keys()}
    dropped = {old[text] for text in old.keys() - new.keys() if text.partition("=")[0] not in taken_in}
    return added, dropped


def _turns_off_a_switch(passed: Command, failed: Command) -> bool:
    """A variable such as `RUN_SLOW=1` brings in work, which a run without it leaves out."""
    values = {flag.name: str(flag.value).lower() for flag in passed.flags}
    for flag in failed.flags_that("options"):
        is_switched_on = not flag.name.startswith("-") and str(flag.value).lower() in _ON
        if is_switched_on and flag.name != "DEBUG" and values.get(flag.name, "") in _OFF:
            return True
    return False


def _roles(command: Command, failed: Command) -> dict[str, str]:
    """Return the role of each of a command's flags that bears on the failed job, by the flag's text."""
    roles = {}
    is_script_of_tests = command.job.operands == SCRIPT and effect_of(command) == CHECKS
    for flag in command.flags:
        if not _bears_on(flag, command, failed):
            continue
        is_doubtful = is_script_of_tests and not flag.is_known
        for text in _items(flag):
            roles[text] = "differs" if is_doubtful else flag.role
    return roles


def _items(flag: Flag) -> list[str]:
    """`-e a,b` is `-e a -e b`."""
    if flag.role in ("selects", "enables") and flag.value:
        return [f"{flag.name}={item}" for item in flag.value.replace(",", " ").split()]
    return [flag.text]


def _bears_on(flag: Flag, command: Command, failed: Command) -> bool:
    """A filter of `go test`, say, leaves out nothing that `go build` compiles."""
    if command.job is failed.job or flag.role != "narrows" or failed.job.effect == CHECKS:
        return True
    return command.job.flags.find(flag.name) is None
