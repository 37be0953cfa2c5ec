"""A run has passed: close the cycles that it settles, and learn from the failed tests that it shows to be mended."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from epl_run.changes import journal
from epl_run.changes.held import HeldFiles
from epl_run.changes.snapshot import Snapshots
from epl_run.config import Config
from epl_run.diagnostics.not_started import starts_program_of
from epl_run.learning import attribution, closing, discarding, git_history, git_runs, mistyped, script_runs, settling
from epl_run.learning.closing import Closed, Learned
from epl_run.learning.failing import MAX_ERRORS_LEARNED, is_put_away
from epl_run.learning.named_files import named_by_runs
from epl_run.learning.timeline import Timeline
from epl_run.model import Error, Run
from epl_run.problems import Problem
from epl_run.project import Project
from epl_run.signatures.signature import identity
from epl_run.store import cycles, typed_commands
from epl_run.store.cycles import Cycle
from epl_run.toolchains import outcomes
from epl_run.toolchains.effects import effect_of
from epl_run.toolchains.invocation import Invocation
from epl_run.toolchains.parts import parts_of
from epl_run.toolchains.tool import BUILDS


class Outcome(NamedTuple):
    closed: list[Closed]
    learned: list[Learned]


class Pass:
    """A run that has passed, and what it shows of earlier failures. `output` gives its cleaned text."""

    def __init__(self, run: Run, output: Callable[[], str]) -> None:
        self.run = run
        self._invocation = Invocation(run.command, run.cwd)
        self._output = output
        self.files: HeldFiles | None = None  # those that passed, if not the ones that are there now

    def settles(self, cycle: Cycle) -> bool:
        """Return whether it is as wide as the failed run, or else names each of its failed tests as passed."""
        failed = cycle.latest
        if starts_program_of(self.run, failed):
            return True
        if failed.request:  # a server that exits has not answered it
            return self._builds_what_was_asked_for(failed)
        if self.does_the_work_of(cycle):
            was_a_test = any(error.category == "test" for error in failed.errors)
            return not (was_a_test and outcomes.ran_nothing(self._invocation, 0, self._output()))
        has_all_errors = len(failed.errors) < MAX_ERRORS_LEARNED
        return has_all_errors and all(self._verdict_on(error, cycle) == "named" for error in failed.errors)

    def does_the_work_of(self, cycle: Cycle) -> bool:
        return any(self._covers(run) for run in _runs_that_failed_alike(cycle))

    def is_borne_out(self, cycle: Cycle, timeline: Timeline) -> bool:
        """An exit status needs no more evidence."""
        return True

    def errors_mended(self, cycle: Cycle) -> list[Error]:
        """Return the cycle's failed tests that this run included, unless their fixes have been stored already."""
        unsettled = [error for error in cycle.latest.errors if not settling.is_settled(cycle, error)]
        return [error for error in unsettled if self._verdict_on(error, cycle)]

    def _builds_what_was_asked_for(self, failed: Run) -> bool:
        """`vite build` does to every module what `vite` does to one when it is asked for."""
        tool = failed.errors[0].tool
        served = [part.folder for part in parts_of(Invocation(failed.command, failed.cwd).command)]
        builds = [part for part in parts_of(self._invocation.command) if effect_of(part) == BUILDS]
        return any(part.program == tool and part.folder in served for part in builds)

    def _covers(self, failed: Run) -> bool:
        if git_runs.turns_hooks_off(failed, self.run) or script_runs.has_other_input(failed, self.run):
            return False
        if script_runs.is_started_another_way(failed, self.run):
            return True
        return self._invocation.covers(Invocation(failed.command, failed.cwd))

    def _verdict_on(self, error: Error, cycle: Cycle) -> str | None:
        if not error.test:
            return None
        failed = Invocation(cycle.latest.command, cycle.latest.cwd)
        file = cycle.project.path(error.file) if error.file else None
        return outcomes.verdict_on(self._invocation, self._output(), error.test, file, failed)


def _runs_that_failed_alike(cycle: Cycle) -> list[Run]:
    """Return the attempts that had all of the latest one's errors. A stricter flag that added none changes nothing."""
    latest = {identity(error) for error in cycle.latest.errors}
    runs = [attempt.run for attempt in cycle.attempts]
    return [run for run in runs if latest <= {identity(error) for error in run.errors}]


def learn_from(project: Project, passed: Pass, config: Config) -> Outcome:
    outcome = Outcome([], [])
    with cycles.locked(project):
        mistyped.forget_those_put_right(project, passed.run)
        earlier = [cycle for cycle in cycles.of_project(project) if cycle.latest.started <= passed.run.started]
        earlier = [cycle for cycle in earlier if not is_put_away(cycle)]
        covered = [cycle for cycle in earlier if passed.settles(cycle)]
        staying = [cycle for cycle in earlier if cycle not in covered]
        _discard_those_got_round(staying, passed.run)
        # A test's fix may have been begun before that test was first run by itself.
        for cycle in _each_afresh(staying):
            if narrower := _later_cycles_of_its_tests(cycle, covered):
                outcome.learned.extend(_learn_mended_tests(cycle, passed, config, narrower))
        for cycle in _each_afresh(covered):
            timeline = timeline_of(cycle, config, passed.run, files=passed.files)
            if git_history.carries_cycle(cycle.branch, timeline) and passed.is_borne_out(cycle, timeline):
                closed = closing.close(cycle, timeline)
                outcome.closed.append(closed)
                outcome.learned.extend(closed.learned)
            elif timeline.is_stashed:
                cycles.save(cycle._replace(stashes_when_put_away=timeline.snapshots[timeline.now].stashes))
        for cycle in _each_afresh(staying):
            outcome.learned.extend(_learn_mended_tests(cycle, passed, config))
    return outcome


def learn_from_start(project: Project, run: Run, config: Config) -> list[Learned]:
    """Close the cycles of a program that could not start, now that this run has started it and failed otherwise."""
    learned = []
    with cycles.locked(project):
        started = [cycle for cycle in cycles.of_project(project) if starts_program_of(run, cycle.latest)]
        for cycle in _each_afresh([cycle for cycle in started if cycle.latest.started <= run.started]):
            timeline = timeline_of(cycle, config, run)
            if git_history.carries_cycle(cycle.branch, timeline):
                learned += closing.close(cycle, timeline).learned
    return learned


def _discard_those_got_round(uncovered: list[Cycle], passed: Run) -> None:
    """After `git commit --no-verify` or `git push --force`, the next pass would show nothing about the error."""
    for cycle in uncovered:
        if git_runs.is_same_step(cycle.latest, passed):
            discarding.discard(cycle, "git was run another way")


def _each_afresh(listed: list[Cycle]) -> Iterator[Cycle]:
    """Each cycle tells the others what it has stored, so each is read again when its turn comes."""
    return filter(None, map(cycles.reloaded, listed))


def _later_cycles_of_its_tests(cycle: Cycle, others: list[Cycle]) -> list[Cycle]:
    tests = {error.test for error in cycle.latest.errors if error.test}
    later = [other for other in others if other.first.started > cycle.first.started and other.branch == cycle.branch]
    return [other for other in later if any(error.test in tests for error in other.latest.errors)]


def _learn_mended_tests(cycle: Cycle, passed: Pass, config: Config, narrower: Sequence[Cycle] = ()) -> list[Learned]:
    """A test's fix is what had changed when it first passed. By the time the cycle closes, there may be more."""
    mended = {identity(error) for error in passed.errors_mended(cycle)}
    if not mended:
        return []
    timeline = timeline_of(cycle, config, passed.run, narrower, passed.files)
    if not git_history.carries_cycle(cycle.branch, timeline) or not passed.is_borne_out(cycle, timeline):
        return []
    lessons = []
    for lesson in attribution.lessons(timeline, only=mended):
        # With no edit, the test may pass only because it ran alone.
        if lesson.edits and not git_history.gave_up(timeline, lesson):
            lessons.append(lesson)
    lessons = closing.worth_storing(cycle, timeline, lessons)
    if not lessons:
        return []
    return closing.store_while_open(cycle, timeline, lessons)


def timeline_of(
    cycle: Cycle,
    config: Config,
    passing_run: Run | None = None,
    others: Sequence[Cycle] = (),
    files: HeldFiles | None = None,
) -> Timeline:
    """Return the timeline of an open cycle, up to `files` or to a snapshot taken now. A damaged cycle is dropped.

    The attempts of `others` take their places among its own.
    """
    try:
        return _load_timeline(cycle, config, passing_run, others, files)
    except (ValueError, TypeError, FileNotFoundError):
        cycles.close(cycle)
        raise Problem("the files kept at the failure are damaged, so this fix cannot be learned") from None


def _load_timeline(
    cycle: Cycle, config: Config, passing_run: Run | None, others: Sequence[Cycle], files: HeldFiles | None
) -> Timeline:
    project = cycle.project
    reader = Snapshots(project, cycle.folder, config.ignore_files)
    saves = journal.read(project, cycle.first.started_ns)
    failures = [(attempt.run, reader.load(attempt.snapshot)) for attempt in cycle.attempts]
    for other in others:
        with suppress(ValueError, TypeError):  # that cycle tells of its own damage
            failures += [(attempt.run, reader.borrow(other.folder, attempt.snapshot)) for attempt in other.attempts]
    failures.sort(key=lambda failure: failure[1].taken_ns)
    runs = [run for run, _ in failures]
    snapshots = [snapshot for _, snapshot in failures]
    if files:
        snapshots.append(files.copy_to(reader, snapshots[-1]))
    else:
        saved_files = {path for _, path in saves}
        snapshots.append(reader.take(snapshots[-1], named_by_runs(runs), saved_files))
    if passing_run:
        runs.append(passing_run)
    return Timeline(reader, snapshots, runs, saves, partial(typed_commands.between, project))
