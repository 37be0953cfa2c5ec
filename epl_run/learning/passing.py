"""A run has passed: close the cycles that it settles, and store their fixes."""

from functools import partial
from typing import NamedTuple

from epl_run.changes import journal
from epl_run.changes.snapshot import Snapshots
from epl_run.config import Config
from epl_run.guardrails import recurring
from epl_run.learning import attribution, credit, review, storing
from epl_run.learning.failing import cycle_named
from epl_run.learning.fixes import fix_from
from epl_run.learning.lesson import Lesson
from epl_run.learning.named_files import named_by_runs
from epl_run.learning.new_tests import is_test_first
from epl_run.learning.timeline import Timeline
from epl_run.model import Error, Fix, Pattern, Run, increment
from epl_run.problems import Problem
from epl_run.project import Project
from epl_run.recall.sameness import edit_keys
from epl_run.signatures.fingerprint import fingerprint
from epl_run.signatures.signature import signature
from epl_run.store import cycles, spool, typed_commands
from epl_run.store.cycles import Cycle
from epl_run.store.opening import open_store
from epl_run.store.patterns import PatternStore
from epl_run.toolchains.invocation import Invocation


class Learned(NamedTuple):
    pattern: Pattern
    fix: Fix | None  # None if the error went away by itself


class Closed(NamedTuple):
    cycle: Cycle
    learned: list[Learned]


def close_covered(project: Project, run: Run, config: Config) -> list[Closed]:
    """Close each open cycle whose failure this passing run shows to be mended."""
    branch = project.branch()
    closed = []
    for listed in cycles.of_project(project):
        # Closing one cycle tells the others what it has stored, so each is read afresh.
        cycle = cycle_named(listed.name, cycles.of_project(project))
        if not cycle or cycle.branch != branch or not _settles(run, cycle.latest):
            continue
        timeline = timeline_of(cycle, config, run)
        if not timeline.is_stashed:
            closed.append(close(cycle, timeline))
    return closed


def _settles(passed: Run, failed: Run) -> bool:
    if passed.cwd != failed.cwd or passed.started < failed.started:
        return False
    new = Invocation(passed.command)
    old = Invocation(failed.command)
    return new.covers(old) or new.corrects(old, failed.errors[0].message)


def timeline_of(cycle: Cycle, config: Config, passing_run: Run | None = None) -> Timeline:
    """Return the timeline of an open cycle, up to a snapshot taken now. A damaged cycle is dropped."""
    try:
        return _load_timeline(cycle, config, passing_run)
    except (ValueError, TypeError, FileNotFoundError):
        cycles.close(cycle)
        raise Problem("the files kept at the failure are damaged, so this fix cannot be learned") from None


def _load_timeline(cycle: Cycle, config: Config, passing_run: Run | None) -> Timeline:
    project = cycle.project
    reader = Snapshots(project, cycle.folder, config.ignore_files)
    saves = journal.read(project, cycle.first.started_ns)
    runs = [attempt.run for attempt in cycle.attempts]
    snapshots = [reader.load(attempt.snapshot) for attempt in cycle.attempts]
    saved_files = {path for _, path in saves}
    snapshots.append(reader.take(snapshots[-1], named_by_runs(runs), saved_files))
    if passing_run:
        runs.append(passing_run)
    return Timeline(reader, snapshots, runs, saves, partial(typed_commands.between, project))


def close(cycle: Cycle, timeline: Timeline, words: str | None = None) -> Closed:
    """Store a cycle's fixes, and end it only once they are safe. `words` are the person's own, for the latest error."""
    all_lessons = attribution.lessons(timeline)
    lessons = [lesson for lesson in all_lessons if words or _is_worth_storing(lesson, cycle, timeline)]
    errors = [lesson.error for lesson in lessons]
    fixes = [fix_from(lesson, timeline) for lesson in lessons]
    if words:
        position = _position_of_latest_error(errors, cycle)
        fixes[position] = _in_own_words(words, fixes[position], errors[position], cycle)

    learned = _store(cycle, errors, fixes)
    severity = _log_closing(cycle, timeline, all_lessons, learned)
    cycles.close(cycle)
    _tell_other_cycles(cycle, errors)
    if severity == "critical" or any(_may_earn_guardrail(entry) for entry in learned):
        recurring.learn_by_fingerprint(fingerprint(cycle.first.errors[0], cycle.first.command))
    return Closed(cycle, learned)


def _is_worth_storing(lesson: Lesson, cycle: Cycle, timeline: Timeline) -> bool:
    is_stored_by_another_cycle = _exact_message(lesson.error) in cycle.settled
    return not is_stored_by_another_cycle and not is_test_first(timeline, lesson)


def _position_of_latest_error(errors: list[Error], cycle: Cycle) -> int:
    """Return where the latest run's first error is among these, or 0 if it is not there."""
    latest = _exact_message(cycle.latest.errors[0])
    for position, error in enumerate(errors):
        if _exact_message(error) == latest:
            return position
    return 0


def _in_own_words(words: str, fix: Fix | None, error: Error, cycle: Cycle) -> Fix:
    if not fix:
        fix = storing.new_fix("", cycle.project, cycle.latest)._replace(error=error)
    return storing.with_words(fix, words)


def _store(cycle: Cycle, errors: list[Error], fixes: list[Fix | None]) -> list[Learned]:
    store = open_store(in_a_run=True)
    counted = set(cycle.counted)
    credited = set(cycle.credited)
    learned = []
    with store.writing():
        for error, fix in zip(errors, fixes, strict=True):
            pattern = _counted_pattern(store, cycle, error, counted)
            learned.append(_save(store, pattern, fix, credited))
    credit.credit_followed(store, cycle, [fix for fix in fixes if fix], credited)
    for error, made, entry in zip(errors, fixes, learned, strict=True):
        if made and entry.fix:
            credit.forgive(store, cycle.project, error, edit_keys(made.diff, made.commands), entry.fix.uid)
    return learned


def _counted_pattern(store: PatternStore, cycle: Cycle, error: Error, counted: set[str]) -> Pattern:
    """Return the error's pattern, counted once for this cycle. Its fingerprint is added to `counted`."""
    run = cycle.first
    known = storing.known_pattern(store, error, run.command)
    error_fingerprint = fingerprint(error, run.command)
    if known and error_fingerprint in counted:
        return known
    counted.add(error_fingerprint)
    pattern = known or storing.new_pattern(error, cycle.project, run)
    return storing.seen_again(pattern, store.machine)


def _save(store: PatternStore, pattern: Pattern, fix: Fix | None, credited: set[str]) -> Learned:
    if fix:
        pattern, fix = storing.with_fix(pattern, fix, store.machine, credited)
        credited.add(fix.uid)
    else:
        pattern = pattern._replace(went_away=increment(pattern.went_away, store.machine))
    return Learned(store.save(pattern), fix)


def _log_closing(cycle: Cycle, timeline: Timeline, lessons: list[Lesson], learned: list[Learned]) -> str:
    """Add the cycle's end to the history, and return its severity."""
    fixes = _fixes_of(learned)
    ended = review.ended_at(timeline)
    is_saved_by_hand = timeline.passing_run is None
    facts = review.review(timeline, lessons, ended, cycle.dropped_attempts)
    resolution = review.resolution(timeline, lessons, fixes)
    if resolution.is_test_first:
        # Building a feature to meet a new test is no mistake.
        facts |= {"severity": "minor", "taxonomy": None, "removed": None}
    spool.add(
        "cycle",
        id=cycle.id,
        at=cycle.first.started,
        root=cycle.root,
        closed=ended,
        saved=is_saved_by_hand or None,
        patterns=[entry.pattern.uid for entry in learned],
        fixed=bool(fixes),
        flaky=resolution.is_flaky or None,
        resolution=resolution.text,
        **facts,
    )
    return str(facts["severity"])


def _tell_other_cycles(closed: Cycle, errors: list[Error]) -> None:
    """Keep the other cycles on the branch from counting these errors, or storing their fixes, a second time."""
    fingerprints = [fingerprint(error, closed.first.command) for error in errors]
    settled = tuple(_exact_message(error) for error in errors)
    for other in cycles.of_project(closed.project):
        if other.branch == closed.branch:
            counted = {*other.counted, *closed.counted, *fingerprints}
            cycles.save(other._replace(counted=tuple(counted), settled=other.settled + settled))


def _may_earn_guardrail(entry: Learned) -> bool:
    keeps_coming_back = entry.pattern.occurrence_count >= recurring.CYCLES_NEEDED
    needed_a_command = bool(entry.fix and entry.fix.commands)
    return keeps_coming_back or needed_a_command


def _fixes_of(learned: list[Learned]) -> list[Fix]:
    return [entry.fix for entry in learned if entry.fix]


def _exact_message(error: Error) -> str:
    return signature(error.message).exact
