"""`epl apply --all`: make what is known, run the command again, and go on until it passes or nothing more is known."""

from collections.abc import Sequence
from typing import NamedTuple

from epl_run.learning import replayed
from epl_run.model import Error, Run, Suggestion
from epl_run.observers import fix_steps
from epl_run.observers.verify import observe_again
from epl_run.pipeline.failed import errors_in
from epl_run.pipeline.process import process
from epl_run.pipeline.records import Observation
from epl_run.problems import Problem
from epl_run.project import Project
from epl_run.recall.replaying import judging
from epl_run.recall.replaying.judging import Objection
from epl_run.recall.replaying.planning import Planner
from epl_run.recall.replaying.steps import Part, Step
from epl_run.repair import writing
from epl_run.store.patterns import PatternStore
from epl_run.store.undo_log import Applied
from epl_run.terminal.tidy_ending import tidy_ending
from epl_run.views import replay as view
from epl_run.views import screen
from epl_run.views.text import plural, remark

MAX_ROUNDS = 20


class State(NamedTuple):
    """Where a replay stands between two rounds."""

    errors: tuple[Error, ...]  # none, once the command passes
    applied: Applied | None = None
    parts: tuple[Part, ...] = ()


class Replay:
    """Only what a run has shown to help stays in the project, however the replay ends."""

    def __init__(self, store: PatternStore, project: Project, failed: Run, errors: Sequence[Error], *, yes: bool):
        self.store = store
        self.project = project
        self.failed = failed
        self.planner = Planner(store, project, failed, can_run_commands=screen.can_ask())
        self.kept = State(tuple(errors))
        self.rounds = 0
        self.ran: list[str] = []
        self.rolled_back: list[Part] = []
        self.left: Suggestion | None = None  # what is known for the error at which it stopped
        self._yes = yes
        # Ahead of `kept` while a round has brought an error for which there is a further fix.
        self._current = self.kept
        self._agreed_to: set[str] = set()
        self._seen = {_outline(self.kept.errors)}
        self._credited: set[str] = set()

    def first_step(self) -> Step:
        step = self._next_step()
        if not step.parts:
            raise Problem(view.why_stuck(self.left, is_first_round=True))
        return step

    def run(self, max_rounds: int) -> None:
        """Raise Problem, with the reason, unless the command passes in the end."""
        with tidy_ending():
            try:
                self._go_on(max_rounds)
            finally:
                self._return_to(self.kept)

    def apply_unverified(self, step: Step) -> None:
        """Make one step, for a command that cannot be run again."""
        try:
            self._make(step)
            self.kept = self._current
        finally:
            self._return_to(self.kept)

    def _go_on(self, max_rounds: int) -> None:
        step = self.first_step()
        while step.parts:
            if self.rounds == max_rounds:
                raise Problem(f"stopped after {plural(max_rounds, 'round')}; `epl apply --all` goes on from here")
            self._try(step)
            if not self.kept.errors:
                return
            step = self._next_step()
            if not step.parts and self._current is not self.kept:
                self._roll_back(self.kept, Objection("nothing mends the error that it caused", self._unproven_parts()))
                step = self._next_step()
        raise Problem(view.why_stuck(self.left, is_first_round=False))

    def _next_step(self) -> Step:
        with screen.working("Looking for fixes"):
            step = self.planner.step_for(self._current.errors)
        self.left = step.left
        return step

    def _try(self, step: Step) -> None:
        before = self._current
        self._make(step)
        observation = observe_again(self.failed)
        if observation is None:
            raise Problem("the command did not finish, so that round was rolled back")
        errors = errors_in(observation) if observation.status else ()

        objection = judging.objection_to(step, before.errors, errors)
        if not objection and _outline(errors) in self._seen:
            objection = Objection("it led back to an earlier failure", step.named_parts)
        if objection and not self._has_a_further_fix(objection, errors):
            self._roll_back(before, objection, step)
            return
        self._seen.add(_outline(errors))
        self._current = self._current._replace(errors=errors)
        self.planner.note_helped(step)
        view.show_progress(errors)
        if not objection:
            self._keep(observation)

    def _make(self, step: Step) -> None:
        self.rounds += 1
        view.show_step(self.rounds, self._current.errors, step)
        applied = self._current.applied
        if step.plan.result():
            self._ask_about(step)
            applied = writing.add_to(applied, step.plan, replayed.as_fixes_made(step.parts))
        self._current = self._current._replace(applied=applied, parts=(*self._current.parts, *step.parts))
        for part in step.parts:
            self._run_commands(part.suggestion)
        replayed.note_applied(self.project, self.failed, step.parts)

    def _ask_about(self, step: Step) -> None:
        """What is left of a patch that was rolled back needs no second yes."""
        patches = {part.suggestion.patch or "" for part in step.parts}
        is_a_guess = any(part.suggestion.is_guess for part in step.parts)
        is_agreed = (self._yes and not is_a_guess) or patches <= self._agreed_to
        if not is_agreed and self.kept.parts and not screen.ask("Apply this patch?"):
            raise Problem("that patch was not applied")
        if not self.kept.parts:
            screen.confirm("Apply this patch?", is_agreed)
        self._agreed_to |= patches

    def _run_commands(self, suggestion: Suggestion) -> None:
        if suggestion.is_guess:
            remark(fix_steps.GUESS_WARNING)
        ran = fix_steps.offer_commands(self.project, suggestion)
        self.ran += ran
        if suggestion.commands and not ran:
            raise Problem(f"stopped, since {suggestion.fix_id} needs its commands")

    def _has_a_further_fix(self, objection: Objection, errors: tuple[Error, ...]) -> bool:
        """A moved import may be right, and yet fail until its package is installed."""
        if objection.caused is None or _outline(errors) in self._seen:
            return False
        return any(part.mends == objection.caused for part in self.planner.step_for(errors).parts)

    def _unproven_parts(self) -> list[Part]:
        return list(self._current.parts[len(self.kept.parts) :])

    def _keep(self, observation: Observation) -> None:
        parts = self._unproven_parts()
        gone = [error for error in self.kept.errors if not judging.count_of(error, self._current.errors)]
        self.kept = self._current
        replayed.note_helped(self.store, self.project, parts, gone, self._credited)
        if process(observation).was_cut_short:
            raise KeyboardInterrupt

    def _roll_back(self, state: State, objection: Objection, step: Step | None = None) -> None:
        self._return_to(state)
        blamed = objection.blamed or (self._suspects_in(step) if step else [])
        self.planner.barred |= {part.key for part in blamed}
        self.rolled_back += blamed
        replayed.note_rolled_back(self.store, self.project, blamed)
        view.show_rollback(objection, blamed)

    def _suspects_in(self, step: Step) -> list[Part]:
        """Nothing tells which part did harm. The places that no error named go first; then each is tried alone."""
        unnamed = [part for part in step.parts if not part.mends]
        if unnamed or len(step.parts) == 1:
            return unnamed or step.parts
        self.planner.takes_one_at_a_time = True
        return []

    def _return_to(self, state: State) -> None:
        if self._current.applied != state.applied:
            writing.take_back_to(state.applied, self.project)
        self._current = state


def _outline(errors: Sequence[Error]) -> tuple[object, ...]:
    return tuple((error.message, error.file, error.line, error.test, error.source) for error in errors)
