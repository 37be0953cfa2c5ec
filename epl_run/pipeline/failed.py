"""The steps after a failed run: read its errors, keep the "before" state, and recall what is known."""

from collections.abc import Iterator
from contextlib import contextmanager

from epl_run.diagnostics.not_started import starts_program_of
from epl_run.diagnostics.reading import Reading
from epl_run.diagnostics.routine import is_routine
from epl_run.learning import failing
from epl_run.model import Error, Run
from epl_run.pipeline import detached, explaining
from epl_run.pipeline.advice import advice_for, is_repeat, remember_shown
from epl_run.pipeline.records import Observation, Report
from epl_run.pipeline.runs import run_of
from epl_run.pipeline.subject import Subject
from epl_run.store import cycles
from epl_run.store.opening import open_store
from epl_run.system import context
from epl_run.toolchains import outcomes

_QUIT_FROM_THE_KEYBOARD = ("BdbQuit", "KeyboardInterrupt")


def read_output(subject: Subject, observation: Observation) -> Reading:
    return Reading(
        observation.output,
        subject.project,
        observation.cwd,
        subject.command,
        subject.config.formats,
        secrets=subject.secrets(),
        texts=observation.round.texts_before_saves if observation.round else {},
    )


def errors_in(observation: Observation) -> tuple[Error, ...]:
    """Return the errors of a failure that `process` did not count, and so did not read."""
    with context.acting_in(observation.cwd, observation.environment):
        subject = observation.subject or Subject(observation.argv, observation.cwd)
        return read_output(subject, observation).errors(observation.status)


def after_failure(subject: Subject, observation: Observation, reading: Reading) -> Report:
    """Each step that writes may fail by itself, so that a store which cannot be written still gives its advice."""
    errors = reading.errors(observation.status)
    if errors[0].code in _QUIT_FROM_THE_KEYBOARD:
        return Report(errors=errors, was_quit=True)
    project = subject.project
    run = run_of(subject, observation, errors)
    troubles: list[Exception] = []

    report = Report(errors=errors)
    with _errors_added_to(troubles):
        report = _with_start_learned(report, subject, run)
    if outcomes.ran_nothing(subject.invocation, observation.status, reading.log.text):
        return report._replace(not_counted_because="it selected no tests", trouble=next(iter(troubles), None))

    store = open_store(in_a_run=True)
    cycle = None
    # A routine stop is still looked up, since the person may have saved a note on it.
    was_routine = is_routine(subject.invocation.program, reading.log, errors)
    if not was_routine:
        with _errors_added_to(troubles), cycles.locked(project):
            cycle = failing.add_attempt(project, run, subject.config, observation.round)
            store.check_format()
            cycle = failing.count_known_errors(store, cycle)

    passed = None
    with _errors_added_to(troubles):
        if passed := explaining.pass_before(project, run, subject.config):
            run = explaining.with_setup(project, run)

    advice = None
    if not observation.quiet:
        advice = advice_for(store, project, run, cycle, reading.log.lines)
    if advice and passed and cycle and not advice.fixes and not is_repeat(errors[0], cycle):
        with _errors_added_to(troubles):
            advice = advice._replace(cause=explaining.cause_of(project, run, passed, cycle, subject.config))

    with _errors_added_to(troubles):
        remember_shown(project, run, advice, cycle)
        if cycle and subject.config.monitor:
            detached.start_monitor(project)

    report = report._replace(advice=advice)
    if was_routine:
        report = report._replace(not_counted_because="it is a routine stop, with nothing to mend")
    if cycle:
        report = report._replace(cycle_id=cycle.id, tracked_root=project.root)
    if troubles:
        report = report._replace(trouble=troubles[0])
    return report


def _with_start_learned(report: Report, subject: Subject, run: Run) -> Report:
    """A program that was missing has been mended once it starts, even if it then fails."""
    if not any(starts_program_of(run, cycle.latest) for cycle in cycles.of_project(subject.project)):
        return report
    from epl_run.learning import passing  # any other failure does without it

    return report._replace(learned=passing.learn_from_start(subject.project, run, subject.config))


@contextmanager
def _errors_added_to(troubles: list[Exception]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        troubles.append(error)
