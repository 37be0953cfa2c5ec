"""A run has failed: open its cycle, or add an attempt to it."""

from __future__ import annotations

import os
import shlex
from typing import TYPE_CHECKING

from epl_run.changes import journal, reflog
from epl_run.changes.snapshot import Snapshot, Snapshots
from epl_run.config import Config
from epl_run.diagnostics.not_started import never_started
from epl_run.learning.named_files import named_by_runs
from epl_run.model import Error, Run
from epl_run.project import Project
from epl_run.signatures.fingerprint import fingerprint
from epl_run.signatures.signature import identity
from epl_run.store import cycle_names, cycles, spool
from epl_run.store.cycles import Attempt, Cycle
from epl_run.store.patterns import PatternStore
from epl_run.syntax import languages
from epl_run.toolchains.invocation import Invocation

if TYPE_CHECKING:
    from epl_run.rounds.evidence import Showing

MAX_ATTEMPTS_KEPT = 30
MAX_ERRORS_LEARNED = 20
# These are lengths of text.
MAX_LOGGED_COMMAND = 500
MAX_LOGGED_JOB = 200


def add_attempt(project: Project, run: Run, config: Config, showing: Showing | None = None) -> Cycle:
    """Return the run's cycle. The files' state is on disk by then, since the next edit may come at once.

    `showing` is given if the run is a round. Whoever calls this holds the cycles' lock.
    """
    open_cycles = cycles.of_project(project)
    if open_cycles:
        from epl_run.learning import mistyped  # a first failure does without it

        mistyped.forget_those_put_right(project, run)
        open_cycles = cycles.of_project(project)

    cycle, previous = _cycle_to_join(run, open_cycles, config) or (_new_cycle(project, run, open_cycles), None)
    snapshots = Snapshots(project, cycle.folder, config.ignore_files)
    if showing:
        from epl_run.learning import round_failures

        snapshot = showing.files.copy_to(snapshots, previous)
        run = round_failures.with_errors_not_tried(run, cycle, showing)
        round_failures.make_room_for(cycle, run, open_cycles)
    else:
        snapshot = snapshots.take(previous, named_by_runs([run]), _saved_since(project, previous))
    snapshots.save(snapshot)

    kept_run = run._replace(errors=run.errors[:MAX_ERRORS_LEARNED])
    longer = _with_attempt(cycle, Attempt(kept_run, snapshot.name))
    cycles.save(longer)
    if longer.dropped_attempts > cycle.dropped_attempts:
        snapshots.keep_only([attempt.snapshot for attempt in longer.attempts])
    return longer


def is_put_away(cycle: Cycle) -> bool:
    """While its work lies in the stash, other work is done, and that is neither an attempt at it nor its fix."""
    return 0 < cycle.stashes_when_put_away <= reflog.stash_count(cycle.project)


def _has_an_error_of(earlier: Run, run: Run) -> bool:
    return not set(map(identity, earlier.errors)).isdisjoint(map(identity, run.errors))


def _saved_since(project: Project, previous: Snapshot | None) -> set[str]:
    if previous is None:
        return set()
    return {path for _, path in journal.read(project, previous.taken_ns)}


def _cycle_to_join(run: Run, open_cycles: list[Cycle], config: Config) -> tuple[Cycle, Snapshot] | None:
    """Return the cycle of which this run is another attempt, with its latest snapshot."""
    key = _key_of(run)
    alike = [cycle for cycle in open_cycles if cycle.latest.cwd == run.cwd and _key_of(cycle.latest) == key]
    alike = [cycle for cycle in alike if not is_put_away(cycle) or _has_an_error_of(cycle.latest, run)]
    # A run that never started says nothing of the errors of one that did, so they must not seem to have gone.
    alike = [cycle for cycle in alike if never_started(cycle.latest) == never_started(run)]
    alike = [cycle for cycle in alike if _is_same_work(cycle.latest, run)]
    if not alike:
        return None
    from epl_run.learning import branches, settling

    branch = alike[0].project.branch()
    on_this_branch_first = sorted(alike, key=lambda cycle: cycle.branch != branch)
    for cycle in on_this_branch_first:
        previous = _latest_snapshot(cycle, config)
        if previous is None:
            cycles.close(cycle)  # it has to start again
        elif branches.continues(cycle.project, cycle.branch, previous):
            return settling.with_errors_unsettled(cycle._replace(branch=branch), run.errors), previous
    return None


def _is_same_work(one: Run, other: Run) -> bool:
    """One command may answer many requests, and run several watchers. Each of them fails and passes by itself."""
    are_of_two_watchers = one.round and other.round and one.round.watcher != other.round.watcher
    return one.request == other.request and not are_of_two_watchers


def _key_of(run: Run) -> str:
    invocation = Invocation(run.command, run.cwd)
    # A commit's key holds its message, which is seldom typed the same way twice.
    if invocation.job == "git:commit":
        return invocation.job
    return invocation.key


def _latest_snapshot(cycle: Cycle, config: Config) -> Snapshot | None:
    """Return None if it is damaged."""
    try:
        return Snapshots(cycle.project, cycle.folder, config.ignore_files).load(cycle.attempts[-1].snapshot)
    except (ValueError, TypeError):
        return None


def _new_cycle(project: Project, run: Run, open_cycles: list[Cycle]) -> Cycle:
    invocation = Invocation(run.command, run.cwd)
    branch = project.branch()
    cycle = Cycle(
        id=os.urandom(8).hex(),
        name=cycle_names.new_name(invocation.program),
        root=project.root,
        attempts=(),
        branch=branch,
        counted=_counted_by_same_job(open_cycles, invocation.job, branch),
    )
    _log_opening(cycle, run)
    return cycle


def _counted_by_same_job(open_cycles: list[Cycle], job: str, branch: str | None) -> tuple[str, ...]:
    """Return the errors that a narrower or wider run of the same job has counted already."""
    counted: tuple[str, ...] = ()
    for cycle in open_cycles:
        if Invocation(cycle.latest.command).job == job and cycle.branch == branch:
            counted += cycle.counted
    return counted


def _with_attempt(cycle: Cycle, attempt: Attempt) -> Cycle:
    cycle = cycle._replace(stashes_when_put_away=0)
    attempts = (*cycle.attempts, attempt)
    if len(attempts) <= MAX_ATTEMPTS_KEPT:
        return cycle._replace(attempts=attempts)
    # The first stays, since a fix is measured from it.
    first, _dropped, *later = attempts
    return cycle._replace(attempts=(first, *later), dropped_attempts=cycle.dropped_attempts + 1)


def _log_opening(cycle: Cycle, run: Run) -> None:
    error = run.errors[0]
    invocation = Invocation(run.command)
    language = languages.of_error(error.file, error.tool)
    spool.add(
        "cycle",
        id=cycle.id,
        at=run.started,
        root=cycle.root,
        command=shlex.join(run.command)[:MAX_LOGGED_COMMAND],
        job=invocation.job[:MAX_LOGGED_JOB],
        key=invocation.key[:MAX_LOGGED_JOB],
        framework=languages.framework(cycle.project, language),
        fingerprint=fingerprint(error, run.command),
        message=error.message,
        category=error.category,
        code=error.code,
        file=error.file,
    )


def count_known_errors(store: PatternStore, cycle: Cycle) -> Cycle:
    """Count the patterns of the latest run's errors. A count goes up once a cycle, however often it fails."""
    run = cycle.latest
    by_fingerprint = {fingerprint(error, run.command): error for error in run.errors}
    to_count = {}
    for error_fingerprint, error in by_fingerprint.items():
        if error_fingerprint not in cycle.counted and store.may_have_pattern_for(error, run.command):
            to_count[error_fingerprint] = error
    if not to_count:
        return cycle
    cycle = cycle._replace(counted=(*cycle.counted, *_count_patterns(store, to_count, run)))
    cycles.save(cycle)
    return cycle


def _count_patterns(store: PatternStore, errors: dict[str, Error], run: Run) -> list[str]:
    """Return the fingerprints of those that have a pattern."""
    from epl_run.learning import storing

    counted = []
    with store.writing():
        for error_fingerprint, error in errors.items():
            if pattern := storing.known_pattern(store, error, run.command):
                store.save(storing.seen_again(pattern, store.machine))
                counted.append(error_fingerprint)
    return counted
