"""Learn guardrails from errors that keep coming back."""

import os

from epl_run.changes import kinds
from epl_run.guardrails import renewing
from epl_run.insights import entries
from epl_run.insights.entries import Entry
from epl_run.model import Json, Pattern, PlacedCommand, total
from epl_run.signatures.signature import signature
from epl_run.store.guardrail_file import Check
from epl_run.store.opening import open_store
from epl_run.toolchains import cautions

CYCLES_NEEDED = 3
# One cycle cannot show that the same file changes before each failure.
MIN_CYCLES_FOR_STALE_CHECKS = 2
MAX_STALE_CHECKS = 3
MAX_RETURNED_CHECKS = 5
MAX_QUOTED_CHARACTERS = 50
_FACTS_OF_THE_FIRST_ERROR = ("commands", "files", "removed", "severity")
_TIMES_IN_WORDS = {1: "once", 2: "twice", 3: "three times"}


def keeps_coming(fingerprint: str) -> bool:
    """This is quick. The pattern also counts cycles that were given up, so the history has the last word."""
    pattern = pattern_of(fingerprint)
    return pattern is not None and pattern.occurrence_count >= CYCLES_NEEDED


def learn_from_first_error(fingerprint: str, *, is_due: bool) -> None:
    """Create or renew the guardrail of an error, if it has had three cycles or a critical one.

    `is_due` makes it look, even if the error's own pattern has had fewer.
    """
    pattern = pattern_of(fingerprint)
    if pattern is None or not (is_due or pattern.occurrence_count >= CYCLES_NEEDED):
        return
    cycles = _cycles_of(fingerprint)
    if len(cycles) < CYCLES_NEEDED <= pattern.occurrence_count:
        cycles = _with_those_where_it_came_later(fingerprint, cycles)
    if _deserves_a_guardrail(cycles):
        _create_or_renew(pattern, cycles)


def learn_from_later_error(fingerprint: str, mend: Json) -> None:
    """The history tells only how a cycle's first error was mended, so `mend` has those facts for this one."""
    pattern = pattern_of(fingerprint)
    as_the_first = [cycle for cycle in entries.with_fingerprint(fingerprint) if _counts(cycle)]
    cycles = _with_those_where_it_came_later(fingerprint, as_the_first)
    if pattern is None or len(cycles) < CYCLES_NEEDED:
        return
    usual = pattern.usual_fix
    has_always_helped = usual and total(usual.worked) >= CYCLES_NEEDED - 1 and usual.commands
    for cycle in cycles:
        if cycle is cycles[-1] or (has_always_helped and cycle not in as_the_first):
            cycle.facts |= mend
    _create_or_renew(pattern, cycles)


def pattern_of(fingerprint: str) -> Pattern | None:
    normalized, _, scope = fingerprint.partition("\n")
    store = open_store(in_a_run=True)
    return next(iter(store.get_each(store.index.with_fingerprint(normalized, scope, limit=1))), None)


def _with_those_where_it_came_later(fingerprint: str, cycles: list[Entry]) -> list[Entry]:
    known = {cycle.cycle_id for cycle in cycles}
    later = [cycle for cycle in entries.with_later_error(fingerprint) if _counts(cycle) and cycle.cycle_id not in known]
    for cycle in later:
        cycle.facts = {name: value for name, value in cycle.facts.items() if name not in _FACTS_OF_THE_FIRST_ERROR}
    return sorted(cycles + later, key=lambda cycle: cycle.at)


def _cycles_of(fingerprint: str) -> list[Entry]:
    """Return the cycles that count as this error's, the oldest first."""
    cycles = [cycle for cycle in entries.with_fingerprint(fingerprint) if _counts(cycle)]
    if not cycles or len(cycles) >= CYCLES_NEEDED:
        return cycles
    latest = cycles[-1]
    if not _mending_commands(latest):
        return cycles
    # Each new dependency is another missing module, and it is the same `npm ci` that was forgotten.
    return [cycle for cycle in entries.of_project(latest.root) if _were_mended_alike(cycle, latest)]


def _counts(cycle: Entry) -> bool:
    return "command" in cycle.facts and not cycle.was_discarded


def _mending_commands(cycle: Entry) -> list[str]:
    return cycle.facts.get("commands") or []


def _were_mended_alike(one: Entry, other: Entry) -> bool:
    """Return whether the same commands mended the same job, after errors that differ at most in a name."""
    return (
        _mending_commands(one) == _mending_commands(other)
        and one.text("job") == other.text("job")
        and signature(one.text("message")).loose == signature(other.text("message")).loose
    )


def _deserves_a_guardrail(cycles: list[Entry]) -> bool:
    return len(cycles) >= CYCLES_NEEDED or any(cycle.text("severity") == "critical" for cycle in cycles)


def _create_or_renew(pattern: Pattern, cycles: list[Entry]) -> None:
    """Give the error's guardrail new checks for the project of the latest cycle."""
    latest = cycles[-1]
    checks = _testable_checks(pattern, cycles) or [_reminder(pattern, cycles)]
    renewing.renew(pattern, latest.text("command"), checks, is_mended=latest.is_closed)


def _reminder(pattern: Pattern, cycles: list[Entry]) -> Check:
    fix = pattern.usual_fix
    remedy = "it goes away by itself"
    if fix:
        remedy = cautions.with_caution(fix.summary, fix.placed_commands)
    says = f"{pattern.id} came {_times(len(cycles))}: {remedy}"
    return Check(says, kind="reminder", project=cycles[-1].root)


def _testable_checks(pattern: Pattern, cycles: list[Entry]) -> list[Check]:
    """Return the preconditions that the recent cycles in the latest one's project show, if they show any."""
    root = cycles[-1].root
    closed_here = [cycle for cycle in cycles if cycle.root == root and cycle.is_closed]
    recent = closed_here[-CYCLES_NEEDED:]
    consequence = f"that led to {pattern.id} {_times(len(cycles))}"
    return _stale_checks(pattern, recent, consequence) or _returned_checks(recent, consequence)


def _stale_checks(pattern: Pattern, cycles: list[Entry], consequence: str) -> list[Check]:
    """Return checks for when one command mended each cycle, and the same file had changed before each."""
    if len(cycles) < MIN_CYCLES_FOR_STALE_CHECKS:
        return []
    command = _command_that_always_mended(cycles)
    if command is None:
        return []
    latest = cycles[-1]
    outputs = tuple(latest.facts.get("files", ()))
    changed = [path for path in _files_changed_before_each(cycles) if path not in outputs]
    placed = _with_its_folder(command, pattern, latest)
    inputs = _likeliest_inputs(changed, command)[:MAX_STALE_CHECKS]
    return [renewing.stale_check(latest.root, path, placed, outputs, consequence) for path in inputs]


def _with_its_folder(command: str, pattern: Pattern, cycle: Entry) -> PlacedCommand:
    """Return the command with the folder that the cycle or the project's latest fix has for it."""
    known = list(cycle.placed_commands)
    for fix in reversed(pattern.fixes):
        if fix.project_path == cycle.root:
            known += fix.placed_commands
    for placed in known:
        if placed.line == command and placed.folder is not None:
            return placed
    return PlacedCommand(command, None)


def _command_that_always_mended(cycles: list[Entry]) -> str | None:
    """Return the last of the latest cycle's commands that also helped to mend every other cycle."""
    for command in reversed(_mending_commands(cycles[-1])):
        if all(command in _mending_commands(cycle) for cycle in cycles):
            return command
    return None


def _files_changed_before_each(cycles: list[Entry]) -> list[str]:
    """Return the files that every cycle suspects, each with another time of saving."""
    suspects_by_cycle = [cycle.facts.get("suspects", {}) for cycle in cycles]
    changed = []
    for path in suspects_by_cycle[-1]:
        save_times = {suspects.get(path) for suspects in suspects_by_cycle}
        if None not in save_times and len(save_times) == len(cycles):
            changed.append(path)
    return changed


def _likeliest_inputs(paths: list[str], command: str) -> list[str]:
    """Return those of the files that the command most likely reads, or all of them if none stands out."""
    if named := [path for path in paths if os.path.basename(path) in command]:
        return named
    if lockfiles := [path for path in paths if kinds.is_lockfile(path)]:
        return lockfiles
    if definitions := [path for path in paths if _is_config_data_or_schema(path)]:
        return definitions
    return paths


def _is_config_data_or_schema(path: str) -> bool:
    return kinds.is_config(path) or kinds.is_data(path) or "schema" in path


def _returned_checks(cycles: list[Entry], consequence: str) -> list[Check]:
    """Return checks that the text which the fixes removed is not back. The latest fix of a text wins."""
    checks = {}
    for cycle in cycles:
        for path, old, new, only_added in cycle.facts.get("removed", ()):
            says = f"{path} {_symptom(old, new, only_added)} again, as before the fix; {consequence}"
            checks[path, old] = Check(says, kind="returned", project=cycle.root, file=path, old=old, new=new)
    return list(checks.values())[-MAX_RETURNED_CHECKS:]


def _symptom(old: str, new: str, only_added: bool) -> str:
    """Return how a file that has lost a fix differs. Where the fix only added lines, `old` is their neighbours."""
    if only_added and new.strip():
        return f"lacks `{_first_words(new)}`"
    return f"has `{_first_words(old)}`"


def _first_words(text: str) -> str:
    first_line = text.strip().splitlines()[0]
    return first_line[:MAX_QUOTED_CHARACTERS]


def _times(count: int) -> str:
    return _TIMES_IN_WORDS.get(count, f"{count} times")
