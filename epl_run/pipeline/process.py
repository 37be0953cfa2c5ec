"""The one way from an observation to a report.

Every passing run comes through here, so each step that an ordinary pass does without is imported where it is used.
"""

from __future__ import annotations

import os
import signal
from contextlib import AbstractContextManager, nullcontext

from epl_run.kb import gate
from epl_run.kb.last_look import LastLook
from epl_run.pipeline import detached, remembering
from epl_run.pipeline.records import Observation, Report
from epl_run.pipeline.subject import Subject
from epl_run.store import cycle_names, guardrail_state, hook_scripts, spool
from epl_run.system import context, files
from epl_run.terminal.launch import NOT_EXECUTABLE, shell_status
from epl_run.toolchains.invocation import is_listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from epl_run.diagnostics.reading import Reading

# These say that the person, or a closed pipe, ended the command.
_STOPPING_SIGNALS = (signal.SIGINT, signal.SIGHUP, signal.SIGTERM, signal.SIGPIPE)
_STOPPED_STATUSES = {shell_status(-number) for number in _STOPPING_SIGNALS}
# How much of a command line the history keeps.
MAX_WORDS = 200
MAX_WORD_LENGTH = 2000


def process(observation: Observation) -> Report:
    """Learn from a run, and recall what is known. What goes wrong is in the report, and is never raised."""
    with context.acting_in(observation.cwd, observation.environment):
        try:
            return _process(observation)
        except Exception as error:
            return Report(trouble=error)


def _process(observation: Observation) -> Report:
    subject = observation.subject or Subject(observation.argv, observation.cwd)
    if subject.is_ignored:
        remembering.drop_passes(subject.project)
        return Report()
    if observation.had_rounds:
        return Report(not_counted_because="its rounds have been counted")
    line = observation.typed_line
    if line is not None and not observation.argv:
        return _after_bare_line(subject, observation, line)
    if line is not None and os.path.isdir(subject.project.cycles_folder):
        from epl_run.pipeline import typed_line

        typed_line.note_earlier_steps(subject, observation, line)

    reading = None
    if reason := _why_not_counted(subject, observation):
        report = Report(not_counted_because=reason)
    elif observation.status == 0:
        report = _after_pass(subject, observation)
    else:
        with _git_asked_ahead(subject, observation):
            from epl_run.pipeline import failed

            reading = failed.read_output(subject, observation)
            report = failed.after_failure(subject, observation, reading)
    return _with_bookkeeping(subject, observation, report, reading)


def _after_bare_line(subject: Subject, observation: Observation, line: str) -> Report:
    """The hook reports a line that passed, and one with a program that could not start."""
    if observation.status == 0:
        from epl_run.pipeline import typed_line

        typed_line.note_ended_line(subject, observation, line)
        return Report()
    from epl_run.pipeline import missing_program

    if failed_run := missing_program.as_failed_run(observation, line):
        return process(failed_run)
    return missing_program.look_up(subject, observation, line)


def _with_bookkeeping(subject: Subject, observation: Observation, report: Report, reading: Reading | None) -> Report:
    """Take the steps that follow any run. Neither a fault nor Ctrl-C here may cost the advice in the report."""
    try:
        _add_to_history(subject, observation, report)
        if _outcome(observation, report) == "pass":
            remembering.note_pass(subject, observation, _command_to_keep(subject))
        report = _with_guardrails_settled(subject, observation, report)
        report = _with_antipatterns(subject, observation, report, reading)
        _tidy_up()
    except KeyboardInterrupt:
        return report._replace(was_cut_short=True)
    except Exception as error:
        return report._replace(trouble=report.trouble or error)
    return report


def _why_not_counted(subject: Subject, observation: Observation) -> str | None:
    """Return why the run is neither an error nor a pass, or None if it is one of them."""
    status = observation.status
    if observation.interrupted or shell_status(status) in _STOPPED_STATUSES:
        return "it was interrupted"
    if status != 0 and observation.expect_failure:
        return "the failure was expected"
    if status != 0 and "sudo" in subject.invocation.settings and not observation.output.strip():
        return "sudo sent its output straight to the terminal"
    ran_and_said_no = 0 < status < NOT_EXECUTABLE
    if ran_and_said_no and is_listed(observation.argv, subject.config.answer_commands):
        return "its status is an answer"
    return None


def _after_pass(subject: Subject, observation: Observation) -> Report:
    cycles_folder = subject.project.cycles_folder
    if not os.path.isdir(cycles_folder):
        return Report()
    if subject.invocation.may_change_state and not observation.round:
        from epl_run.store import typed_commands

        typed_commands.add(subject.project, observation.started, _as_typed(subject, observation), observation.cwd)
    programs = subject.invocation.programs_reached
    if not any(cycle_names.may_be_of(name, programs) for name in files.names_in(cycles_folder)):
        return Report()
    with _git_asked_ahead(subject, observation):
        from epl_run.pipeline import passed

        return passed.after_pass(subject, observation)


def _git_asked_ahead(subject: Subject, observation: Observation) -> AbstractContextManager[None]:
    """A round brings its own look at the files."""
    if observation.round:
        return nullcontext()
    from epl_run.changes import status_ahead

    return status_ahead.started(subject.project)


def _as_typed(subject: Subject, observation: Observation) -> str:
    """Return the text to note for a run. A script's input and output may be the point, as in `./gen.py > table.h`."""
    import shlex

    if observation.typed_line is not None and subject.invocation.runs_a_script:
        from epl_run import redact
        from epl_run.pipeline import line_notes

        if step := line_notes.own_step(observation.typed_line, observation.line_facts, observation.argv):
            return redact.mask(step)
    return shlex.join(subject.command)


def _add_to_history(subject: Subject, observation: Observation, report: Report) -> None:
    spool.add(
        "run",
        at=observation.started,
        seconds=round(observation.seconds, 3),
        root=subject.project.root,
        cwd=observation.cwd,
        command=_command_to_keep(subject),
        key=subject.invocation.key[: spool.MAX_KEY_LENGTH],
        exit=shell_status(observation.status),
        outcome=_outcome(observation, report),
        cycle=report.cycle_id,
    )


def _command_to_keep(subject: Subject) -> list[str]:
    return [word[:MAX_WORD_LENGTH] for word in subject.command[:MAX_WORDS]]


def _outcome(observation: Observation, report: Report) -> str:
    if report.not_counted_because:
        return "other"
    if observation.status == 0:
        return "pass"
    if report.cycle_id:
        return "fail"
    return "other"


def _with_guardrails_settled(subject: Subject, observation: Observation, report: Report) -> Report:
    has_guardrails = guardrail_state.source_stamp() is not None
    if not has_guardrails:
        return report
    from epl_run.pipeline import guarding

    try:
        guarding.after_run(subject, observation, report)
    except Exception as error:  # the later steps do not depend on this one
        return report._replace(trouble=report.trouble or error)
    return report


def _with_antipatterns(subject: Subject, observation: Observation, report: Report, reading: Reading | None) -> Report:
    """`reading` is the output of a failure. That of a pass is read only if it may hold findings."""
    if report.not_counted_because or not _concerns_the_knowledge_base(subject, observation, reading):
        return report
    from epl_run.pipeline import findings

    fixes = [learned.fix for learned in report.learned if learned.fix]
    return report._replace(antipatterns=findings.count_findings(subject, observation, reading, fixes))


def _concerns_the_knowledge_base(subject: Subject, observation: Observation, reading: Reading | None) -> bool:
    if reading and any(finding.tool in gate.TOOLS for finding in reading.findings):
        return True
    last_look = LastLook(subject.project, subject.invocation.job)
    return gate.is_worth_reading(last_look, observation.output, passed=reading is None)


def _tidy_up() -> None:
    hook_scripts.refresh_copies()
    if spool.is_full():
        detached.start_housekeeping()
