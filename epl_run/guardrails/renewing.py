"""Put learned checks in the guardrail of their error, and create that if there is none."""

from epl_run.guardrails import guards
from epl_run.guardrails.tripwires import AFTER_A_PULL
from epl_run.model import Pattern, PlacedCommand
from epl_run.store.guardrail_file import Check, Guardrail
from epl_run.toolchains import cautions
from epl_run.toolchains.lines import job_of

MAX_CHECKS_IN_A_PROJECT = 25


def stale_check(root: str, path: str, command: PlacedCommand, outputs: tuple[str, ...], consequence: str) -> Check:
    says = cautions.with_caution(f"{path} changed since `{command.line}` last ran", [command]) + f"; {consequence}"
    return Check(says, kind="stale", project=root, file=path, command=command.line, outputs=outputs)


def renew(pattern: Pattern, command: str, checks: list[Check], *, is_mended: bool) -> None:
    """The checks are all for one project, and take the place of its older ones. `command` is the one that failed."""
    root = checks[0].project
    with guards.editing() as guardrails:
        guardrail = _find(guardrails, pattern, job_of(command), checks)
        if guardrail is None:
            guardrail = guards.add(guardrails, command, checks=(), because=pattern.id)
        here = [check for check in guardrail.checks if check.project == root]
        if here and checks[0].kind == "reminder":
            return  # a reminder is no better than what it has
        elsewhere = [check for check in guardrail.checks if check.project != root]
        here = [*checks, *(check for check in here if _still_holds(check, checks))][:MAX_CHECKS_IN_A_PROJECT]
        renewed = guardrail._replace(checks=(*elsewhere, *here), pattern_uid=pattern.uid)
        guardrails[guardrails.index(guardrail)] = renewed
        if is_mended:
            _mark_fresh(renewed, root)


def _still_holds(old: Check, new_checks: list[Check]) -> bool:
    """What one pull has shown stays true, though the next error came with another file."""
    return old.says.endswith(AFTER_A_PULL) and all(new.file != old.file for new in new_checks)


def _find(guardrails: list[Guardrail], pattern: Pattern, job: str, checks: list[Check]) -> Guardrail | None:
    """Return the job's guardrail that was made for this pattern, or that already asks for the same command."""
    for guardrail in guardrails:
        if job_of(guardrail.triggered_by) != job:
            continue
        if guardrail.pattern_uid == pattern.uid:
            return guardrail
        for old_check in guardrail.checks:
            if any(_ask_for_the_same_command(old_check, check) for check in checks):
                return guardrail
    return None


def _ask_for_the_same_command(one: Check, other: Check) -> bool:
    if not one.command or one.command != other.command:
        return False
    return one.kind == other.kind and one.project == other.project and one.file == other.file


def _mark_fresh(guardrail: Guardrail, root: str) -> None:
    for tripwire in guards.tripwires_of(guardrail):
        if tripwire.project == root:
            tripwire.mark_fresh()
