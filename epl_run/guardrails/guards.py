"""Keep the list of guardrails, and turn them into tripwires."""

from contextlib import AbstractContextManager

from epl_run.guardrails import tripwires
from epl_run.guardrails.tripwires import Tripwire
from epl_run.model import PlacedCommand
from epl_run.problems import Problem
from epl_run.store import guardrail_file, guardrail_state
from epl_run.store.guardrail_file import Check, Guardrail
from epl_run.system import clock
from epl_run.toolchains import cautions, naming
from epl_run.toolchains.invocation import Invocation
from epl_run.toolchains.lines import job_of, words_of
from epl_run.toolchains.parts import parts_of

_NODE_MANAGERS = ("npm", "pnpm", "yarn")
_INSTALLS = ("ci", "install", "i")


def existing() -> list[Guardrail]:
    """Return the guardrails that have not been removed."""
    return [guardrail for guardrail in guardrail_file.load() if not guardrail.removed]


def editing() -> AbstractContextManager[list[Guardrail]]:
    """Give the guardrails to change in place. Then save and compile them, so that the next run need not."""
    return guardrail_file.changing(once_saved=compile_tripwires)


def add(guardrails: list[Guardrail], command: str, checks: tuple[Check, ...], because: str | None) -> Guardrail:
    """Append a guardrail for a command to the list that `editing` gave, and return it."""
    guardrail = Guardrail(
        id=_next_id(guardrails),
        triggered_by=command,
        checks=checks,
        added_because=because,
        added_at=clock.stamp(),
    )
    guardrail_state.delete_record(guardrail.id)  # one that was deleted from the file by hand may have had this id
    guardrails.append(guardrail)
    return guardrail


def is_muted(guardrail: Guardrail) -> bool:
    """Return whether a person has muted the guardrail, or it has muted itself."""
    return guardrail.muted or guardrail_state.record_of(guardrail.id).is_in_vain


def applies_to(guardrail: Guardrail, job: str, root: str) -> bool:
    if job_of(guardrail.triggered_by) != job:
        return False
    return any(not check.project or check.project == root for check in guardrail.checks)


def tripwires_of(guardrail: Guardrail) -> list[Tripwire]:
    """Return a tripwire for each check that epl can test. A reminder is for a person to check."""
    job = job_of(guardrail.triggered_by)
    found = []
    for check in guardrail.checks:
        if check.kind != "reminder":
            fields = check._replace(says=text_of(check))._asdict()
            found.append(Tripwire(guardrail.id, job, guardrail.pattern_uid, _keys_that_mend(check), **fields))
    return found


def _keys_that_mend(check: Check) -> tuple[str, ...]:
    """A script's own command does its work, and so does another spelling of an install."""
    words = words_of(check.command)
    invocation = Invocation(words)
    keys = [invocation.key]
    parts = parts_of(Invocation(words, check.project or None).command)
    if len(parts) == 1:
        keys.append(naming.key(parts[0]))
    is_an_install = set(invocation.command.subcommand) <= set(_INSTALLS)
    if invocation.program in _NODE_MANAGERS and not invocation.command.operands and is_an_install:
        keys += [Invocation([invocation.program, word]).key for word in _INSTALLS]
    return tuple(dict.fromkeys(keys))


def text_of(check: Check) -> str:
    """Return what a check says. One that a person or the first release wrote lacks its command's warning."""
    _, _, in_reminder = check.says.partition("Ran: ")
    line = check.command or in_reminder
    if not line or cautions.WARNING in check.says:
        return check.says
    return cautions.with_caution(check.says, [PlacedCommand(line, None)])


def compile_tripwires() -> list[Tripwire]:
    """Return the tripwires of all projects, and cache them so that a run can load them without a TOML parser."""
    stamp = guardrail_state.source_stamp()  # taken first, so that an edit made meanwhile outdates the cache
    try:
        guardrails = existing()
    except Problem:
        guardrails = []  # `epl doctor` names the line at fault
    compiled = []
    for guardrail in guardrails:
        if not guardrail.muted:
            compiled += tripwires_of(guardrail)
    tripwires.save_cache(compiled, stamp)
    return compiled


def _next_id(guardrails: list[Guardrail]) -> str:
    highest = 0
    for guardrail in guardrails:
        _, _, number = guardrail.id.rpartition("-")
        if number.isdecimal():
            highest = max(highest, int(number))
    return f"guard-{highest + 1:03}"
