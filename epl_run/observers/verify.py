"""`epl apply --verify`: run the failed command again, and keep the fix only if the error is gone."""

import os
import shlex
from typing import NamedTuple

from epl_run.learning import credit, discarding, feedback, settling
from epl_run.model import Error, Run, Suggestion, total
from epl_run.observers.recorder import Recorder, RunOptions
from epl_run.pipeline.failed import errors_in
from epl_run.pipeline.process import process
from epl_run.pipeline.records import Observation
from epl_run.problems import Problem
from epl_run.project import Project
from epl_run.records import diffs
from epl_run.repair import rerun, writing
from epl_run.repair.workspace import Workspace
from epl_run.signatures.signature import identity
from epl_run.store import cycles, last_failure
from epl_run.store.opening import open_store, store_of
from epl_run.store.patterns import PatternStore
from epl_run.store.setbacks import Trial
from epl_run.terminal.tidy_ending import tidy_ending
from epl_run.views import screen
from epl_run.views.text import one_line

MAX_SECONDS = 3600


class Verdict(NamedTuple):
    worked: bool
    message: str


def verify(project: Project, failed: Run, chosen: Suggestion, applied: Workspace | None, trial: Trial) -> Verdict:
    """`applied` is the patch that was written, or None if the fix was made by its commands alone."""
    cycle = cycles.of_failure(project, failed)
    was_credited = cycle is not None and chosen.fix.uid in cycle.credited
    with tidy_ending():
        try:
            errors = _run_again(failed)
        except BaseException:
            if applied:
                _roll_back(project)
            raise
    store = store_of(chosen.pattern.id, project, open_store())
    if objection := _objection(errors, failed, chosen, applied):
        outcome = "the fix did not help"
        if applied:
            _roll_back(project)
            outcome = "the patch was rolled back"
        last_failure.save(project, failed)
        feedback.note_rolled_back(store, project, chosen, trial)
        return Verdict(False, f"{objection}; {outcome}")

    if not was_credited and _is_still_uncounted(store, chosen):
        credit.count_as_worked(store, chosen.pattern.id, chosen.fix.uid)
    credit.forgive(open_store(), project, chosen.error, trial.edits, chosen.fix.uid)
    _tell_open_cycles(project, chosen)
    if errors:
        return Verdict(True, f"That error is gone. The next is: {one_line(errors[0].message, 200)}")
    return Verdict(True, "It passes now.")


def _roll_back(project: Project) -> None:
    step = writing.undo(project)
    discarding.forget_runs_with_patch(project, step)


def observe_again(failed: Run) -> Observation | None:
    """Run the command out of sight. Return None if it ran out of time."""
    if not os.access(f"{failed.cwd}/.", os.X_OK):
        raise Problem(f"the command cannot be run again: {failed.cwd} is gone, or cannot be entered")
    options = RunOptions()
    options.quiet = True
    with screen.working(f"Running {one_line(shlex.join(failed.command), 60)}"):
        recorder = Recorder(list(failed.command), options, failed.cwd)
        status = rerun.run_hidden(failed.command, failed.cwd, recorder.sink, MAX_SECONDS)
    if status is None:
        return None
    return recorder.observation(failed.cwd, status)


def _run_again(failed: Run) -> tuple[Error, ...] | None:
    """Return the errors, or None if it ran out of time. It is processed like any run, so a pass closes the cycle."""
    observation = observe_again(failed)
    if observation is None:
        return None
    report = process(observation)
    if report.was_cut_short:
        raise KeyboardInterrupt
    if observation.status == 0:
        return ()
    return report.errors or errors_in(observation)


def _objection(
    errors: tuple[Error, ...] | None, failed: Run, chosen: Suggestion, applied: Workspace | None
) -> str | None:
    """Return why the fix should not be kept, or None if it worked."""
    if errors is None:
        return "it did not finish"
    before = [identity(error) for error in failed.errors]
    after = [identity(error) for error in errors]
    mended = identity(chosen.error)
    is_rarer = after.count(mended) < before.count(mended)
    if mended in after and not is_rarer:
        return "the error is still there"
    # A new error on a line that the fix wrote may only be hiding the old one.
    written = _lines_written(applied) if applied else set()
    for error in errors:
        if identity(error) not in before and (error.file, error.source.strip()) in written:
            return f"the fix caused another error: {one_line(error.message, 200)}"
    return None


def _lines_written(applied: Workspace) -> set[tuple[str, str]]:
    """Return the file and text of each line that the patch added, apart from blank ones."""
    written = set()
    for file in diffs.parse(applied.diff()):
        for block in file.blocks:
            written |= {(file.name, line.strip()) for line in block.added if line.strip()}
    return written


def _tell_open_cycles(project: Project, chosen: Suggestion) -> None:
    """A cycle that stays open for another error must not count this fix again, for that error or when it closes."""
    with cycles.locked(project):
        for cycle in cycles.of_project(project):
            cycle = settling.with_errors_settled(cycle, [chosen.error])
            cycles.save(cycle._replace(credited=(*cycle.credited, chosen.fix.uid)))


def _is_still_uncounted(store: PatternStore, chosen: Suggestion) -> bool:
    """A pass has counted the fix already, if it saw the same edit."""
    pattern = store.get(chosen.pattern.id)
    if pattern is None:
        return False
    for fix in pattern.fixes:
        if fix.uid == chosen.fix.uid:
            return total(fix.worked) == total(chosen.fix.worked)
    return False
