"""Guardrails around a run: the warning before it, and afterwards what came of that warning."""

from __future__ import annotations

from epl_run.guardrails import tripwires
from epl_run.pipeline.subject import Subject
from epl_run.store import guardrail_state
from epl_run.store.guardrail_state import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from epl_run.guardrails.tripwires import Tripwire
    from epl_run.model import Error
    from epl_run.pipeline.records import Observation, Report
    from epl_run.project import Project
    from epl_run.toolchains.invocation import Invocation

MAX_ERRORS_COMPARED = 20
_ONLY_TELL = {"--plan", "--dry-run", "--check", "--list", "--help", "-h"}


def warning_before(subject: Subject) -> Tripwire | None:
    """Return the first guardrail that trips for a command which is about to run. Its observation then carries it."""
    if subject.is_ignored or subject.invocation.is_informational:
        return None
    tripped = [tripwire for tripwire in _tripwires_of(subject.project) if _warns(tripwire, subject)]
    if not tripped:
        return None
    first = tripped[0]
    other_commands = dict.fromkeys(each.command for each in tripped if each.command not in ("", first.command))
    if other_commands:
        first.also_due = f"; also due: `{'`, `'.join(other_commands)}`"
    return first


def after_run(subject: Subject, observation: Observation, report: Report) -> None:
    if observation.status == 0:
        note_mending_commands(subject.project, [subject.invocation])
    if warning := observation.warning:
        guardrail_state.add_to_record(warning.guard, _what_came_of(warning, observation, report))
        # The work may have been done in a way that epl does not know, and one pull is too little to insist on.
        if observation.status == 0 and warning.is_from_one_pull:
            warning.mark_fresh()


def note_mending_commands(project: Project, passed: Collection[Invocation]) -> None:
    """These commands have passed, so the files that needed them are no longer stale."""
    keys = [each.key for each in passed if not each.is_informational and _ONLY_TELL.isdisjoint(each.arguments)]
    for tripwire in _tripwires_of(project):
        if any(map(tripwire.is_mended_by, keys)):
            tripwire.mark_fresh()


def _tripwires_of(project: Project) -> list[Tripwire]:
    compiled = tripwires.of_project(project.root)
    if compiled is not None:
        return compiled
    from epl_run.guardrails import guards

    return [tripwire for tripwire in guards.compile_tripwires() if tripwire.project == project.root]


def _warns(tripwire: Tripwire, subject: Subject) -> bool:
    is_for_this_job = tripwire.job == subject.invocation.job
    is_being_mended = subject.invocation.key in tripwire.mend_keys
    if not is_for_this_job or is_being_mended:
        return False
    return tripwire.trips() and not guardrail_state.record_of(tripwire.guard).is_in_vain


def _what_came_of(warning: Tripwire, observation: Observation, report: Report) -> bytes:
    if report.not_counted_because:
        return Record.OTHER
    if observation.status == 0:
        return Record.IN_VAIN
    # A guardrail that was added by hand is about no one error.
    if not warning.pattern_uid or _is_among(warning.pattern_uid, report.errors):
        return Record.FOLLOWED
    return Record.OTHER


def _is_among(pattern_uid: str, errors: tuple[Error, ...]) -> bool:
    """Return whether one of the errors has that pattern's wording, perhaps with other names."""
    from epl_run.signatures.signature import signature
    from epl_run.store.opening import open_store

    store = open_store(in_a_run=True)
    for error in errors[:MAX_ERRORS_COMPARED]:
        alike = store.get_each(store.index.with_wording(signature(error.message).loose))
        if any(pattern_uid in pattern.uids for pattern in alike):
            return True
    return False
