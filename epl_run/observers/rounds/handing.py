"""Make a round's observation, and send it through the pipeline."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from epl_run.changes.held import HeldFiles
from epl_run.diagnostics.clean import clean_lines
from epl_run.diagnostics.reading import Reading
from epl_run.learning.closing import Learned
from epl_run.model import RoundFacts
from epl_run.observers.recorder import RunOptions, warm_up
from epl_run.pipeline.news import Advice
from epl_run.pipeline.process import process
from epl_run.pipeline.records import Observation
from epl_run.pipeline.subject import Subject
from epl_run.rounds.cutting import Cutter
from epl_run.rounds.evidence import Showing
from epl_run.rounds.records import Round
from epl_run.rounds.speaking import Speaker, Words
from epl_run.store import cycles
from epl_run.store.cycles import Cycle
from epl_run.system import apart, clock, context
from epl_run.views import crash
from epl_run.views.report import advice_lines, remark_lines


class Outcome(NamedTuple):
    words: Words | None = None
    remarks: Sequence[str] = ()
    learned: Sequence[Learned] = ()
    trouble: str | None = None


class Handing:
    """`engage` is called before anything in the store is changed."""

    def __init__(
        self, subject: Subject, options: RunOptions, cutter: Cutter, speaker: Speaker, engage: Callable[[], None]
    ) -> None:
        self.subject = subject
        self.trouble: str | None = None  # the first
        self.has_handed_on = False
        self._options = options
        self._cutter = cutter
        self._speaker = speaker
        self._engage = engage

    def open_cycles(self) -> list[Cycle]:
        return cycles.of_project(self.subject.project)

    def read(self, lines: list[str]) -> Reading:
        subject = self.subject
        output = _as_output(lines)
        formats = subject.config.formats
        return Reading(output, subject.project, subject.cwd, subject.command, formats, secrets=subject.secrets())

    def showing(self, round: Round, facts: RoundFacts, files: HeldFiles, lines: list[str]) -> Showing:
        return Showing(
            facts._replace(outputs=tuple(sorted(self._cutter.saves.outputs))),
            files,
            clean_lines(_as_output(lines), self.subject.secrets()),
            round.saved_paths,
            is_first=round.is_first,
            is_announced=round.announcer is not None,
            judged_by=tuple(watcher.name for watcher in self._cutter.watchers.at_work if watcher.ends),
        )

    def observation(self, showing: Showing, at: float, status: int, lines: Sequence[str] = ()) -> Observation:
        seconds_ago = self._cutter.saves.clock.now() - at
        return Observation(
            argv=self.subject.command,
            cwd=self.subject.cwd,
            environment=context.environment(),
            output=_as_output(lines),
            status=status,
            started=clock.now() - seconds_ago,
            started_ns=showing.files.after_ns,
            expect_failure=self._options.expect_failure,
            estimate=self._options.estimate,
            quiet=self._options.quiet,
            subject=self.subject,
            round=showing,
        )

    def hand_on(self, observation: Observation) -> Outcome:
        self._engage()
        if not self.has_handed_on:
            self.has_handed_on = True
            list(warm_up(None))  # or each round would import it all again
        outcome = apart.result_of(lambda: self._outcome_of(observation))
        self.trouble = self.trouble or outcome.trouble
        self._speaker.remark(outcome.remarks)
        return outcome

    def _outcome_of(self, observation: Observation) -> Outcome:
        report = process(observation)
        return Outcome(
            words=_words_of(report.advice) if report.advice else None,
            remarks=remark_lines(report, verbose=self._options.verbose),
            learned=report.learned,
            trouble=crash.explain(report.trouble) if report.trouble else None,
        )


def _words_of(advice: Advice) -> Words:
    in_full = advice_lines(advice._replace(is_reminder=False))
    if not advice.suggestions:
        return Words(advice.cause.change if advice.cause else "went away", in_full, in_full)
    best = advice.suggestions[0]
    in_brief = advice_lines(advice._replace(is_reminder=bool(advice.fixes), times_went_away=0, cause=None))
    return Words(f"{best.fix_id} {best.shown} {best.error.message}", in_full, in_brief)


def _as_output(lines: Sequence[str]) -> bytes:
    return "\n".join(lines).encode(errors="replace")
