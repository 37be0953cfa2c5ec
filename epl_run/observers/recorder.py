"""Gather an observation while a command runs, then hand it to the pipeline and print the report.

The command should not wait for epl, so `process` is imported only once the command has started.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from epl_run.diagnostics.capture import Capture
from epl_run.pipeline.subject import Subject
from epl_run.store import guardrail_state
from epl_run.system import clock, context, places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from epl_run.guardrails.tripwires import Tripwire
    from epl_run.observers.handed_line import HandedLine
    from epl_run.pipeline.records import Observation, Report
    from epl_run.terminal.round_feed import RoundFeed


class RunOptions:
    quiet = False
    verbose = False
    tty = False
    no_color = False
    expect_failure = False
    estimate: float | None = None


def is_on_hidden_line() -> bool:
    """Return whether the shell hook says that the typed line is to leave nothing in the store."""
    return bool(os.environ.get("EPL_HIDDEN"))


def warm_up(subject: Subject | None) -> Iterator[bool]:
    """Import `process` now that the command has started, and return the steps to take while it is quiet."""
    with suppress(Exception):
        __import__("epl_run.pipeline.process")
    return _steps_of_warming(subject)


def _steps_of_warming(subject: Subject | None) -> Iterator[bool]:
    """A command that ends at once never comes to the first."""
    with suppress(Exception):
        from epl_run.pipeline import warming

        yield from warming.steps(has_an_open_cycle=bool(subject and os.path.isdir(subject.project.cycles_folder)))


class Recorder:
    """Create it just before the command starts. Nothing that goes wrong here reaches the command."""

    def __init__(
        self, argv: list[str], options: RunOptions, cwd: str | None = None, handed_line: HandedLine | None = None
    ) -> None:
        self.argv = tuple(argv)
        self.handed_line = handed_line
        self.options = options
        self.environment = dict(os.environ)
        self.capture = Capture()
        self.trouble: Exception | None = None
        self.subject: Subject | None = None
        self.warning: Tripwire | None = None
        self.feed: RoundFeed | None = None
        self.had_rounds = False
        try:
            self.started = clock.now()
            if not is_on_hidden_line():  # a run with no subject is not processed
                self._find_subject(cwd or os.getcwd())
        except FileNotFoundError:
            pass  # the working folder has been deleted, so there is no project
        except Exception as error:
            self.trouble = error
        self.started_ns = clock.file_time_ns()
        self.began = time.monotonic()

    def _find_subject(self, cwd: str) -> None:
        with context.acting_in(cwd, self.environment):
            self.subject = Subject(self.argv, cwd)
            self.warning = self._warn(self.subject)

    def sink(self, stream: int, data: bytes) -> None:
        try:
            self.capture.add(stream, data)
            if self.feed:
                self.feed.add(data)
        except Exception as error:
            self.trouble = error

    def make_feed(self, was_interrupted: Callable[[], bool]) -> RoundFeed | None:
        """From now on, output is also kept for reading in rounds, in case the command keeps running."""
        if self.subject is None or self.subject.is_ignored or self.subject.invocation.program == "git":
            return None
        try:
            from epl_run.terminal import round_feed

            self.feed = round_feed.RoundFeed(self._start_message(), self.environment, self._signs(), was_interrupted)
            if output := self.capture.output():
                self.feed.add(output)
        except Exception as error:
            self.trouble = error
        return self.feed

    def _start_message(self) -> bytes:
        from epl_run.terminal import messages

        began = time.time() - (time.monotonic() - self.began)
        return messages.packed(messages.START, self.argv, self.subject and self.subject.cwd, began, vars(self.options))

    def _signs(self) -> tuple[bytes, ...]:
        from epl_run.terminal.round_feed import SIGNS, SIGNS_OF_A_START

        assert self.subject
        if self.subject.config.formats:  # the person's own may be in any words
            return ()
        return SIGNS + SIGNS_OF_A_START if os.path.isdir(self.subject.project.cycles_folder) else SIGNS

    def observation(self, cwd: str, status: int, interrupted: bool = False) -> Observation:
        from epl_run.pipeline.records import Observation

        observation = Observation(
            argv=self.argv,
            cwd=cwd,
            environment=self.environment,
            output=self.capture.output(),
            status=status,
            started=self.started,
            seconds=time.monotonic() - self.began,
            started_ns=self.started_ns,
            ended_ns=clock.file_time_ns(),
            interrupted=interrupted,
            expect_failure=self.options.expect_failure,
            estimate=self.options.estimate,
            quiet=self.options.quiet,
            subject=self.subject,
            warning=self.warning,
            had_rounds=self.had_rounds,
        )
        if self.handed_line and (line := self.handed_line.text):
            return observation._replace(typed_line=line, line_facts=self.handed_line.facts())
        return observation

    def finish(self, status: int, interrupted: bool = False) -> None:
        """Process the run that has ended, and print what comes of it. Ctrl-C only cuts that short."""
        trouble = self.trouble
        with suppress(KeyboardInterrupt):
            if self.feed:
                self.had_rounds = self.feed.finish(status)
                trouble = trouble or self.feed.trouble
            if self.subject:
                report = self._process(self.observation(self.subject.cwd, status, interrupted))
                self._show(report)
                trouble = trouble or report.trouble
        if trouble:
            self.show_trouble(trouble)

    def show_trouble(self, trouble: Exception) -> None:
        """However much goes wrong in epl, it costs one line."""
        if self.options.quiet:
            return
        from epl_run.views import crash
        from epl_run.views.text import remark

        remark(f"this run was not fully recorded: {crash.explain(trouble)}")

    def _process(self, observation: Observation) -> Report:
        from epl_run.pipeline.process import process

        if self.options.quiet or not _may_take_a_while(observation):
            return process(observation)
        from epl_run.views import waiting

        with waiting.sign_of_life():
            return process(observation)

    def _show(self, report: Report) -> None:
        if report.advice or report.antipatterns or self.options.verbose:
            from epl_run.views.report import show_report

            show_report(report, verbose=self.options.verbose)

    def _warn(self, subject: Subject) -> Tripwire | None:
        if self.options.quiet or guardrail_state.source_stamp() is None:
            return None
        from epl_run.pipeline.guarding import warning_before

        warning = warning_before(subject)
        if warning:
            from epl_run.views.text import remark

            remark(warning.says + warning.also_due)
        return warning


def _may_take_a_while(observation: Observation) -> bool:
    """Return whether the run failed or may close a cycle. Any other pass only adds a line to the history."""
    return observation.status != 0 or os.path.isdir(places.state("cycles"))
