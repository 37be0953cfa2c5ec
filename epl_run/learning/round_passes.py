"""A round that has ended with no error, as a pass. It settles a cycle only with evidence."""

from epl_run.learning import settling
from epl_run.learning.clues import Clues, Evidence
from epl_run.learning.passing import Pass
from epl_run.learning.timeline import Timeline
from epl_run.model import Error, Run
from epl_run.rounds import evidence, retrying
from epl_run.rounds.evidence import Needs, Proof, Showing
from epl_run.store.cycles import Cycle

_LEAST_EVIDENCE = {Needs.A_RELATED_EDIT: Evidence.FILE, Needs.A_NEAR_EDIT: Evidence.NEAR}


class RoundPass(Pass):
    def __init__(self, run: Run, showing: Showing) -> None:
        super().__init__(run, lambda: "\n".join(showing.lines))
        self.files = showing.files
        self._showing = showing

    def proof_against(self, cycle: Cycle) -> Proof | None:
        if not self.does_the_work_of(cycle):
            return None
        return evidence.proof_against(cycle.latest, self._showing)

    def settles(self, cycle: Cycle) -> bool:
        unsettled = _unsettled_errors(cycle)
        return self._has_lasted(cycle) and self._tried_again(unsettled, cycle) == unsettled

    def errors_mended(self, cycle: Cycle) -> list[Error]:
        return self._tried_again(_unsettled_errors(cycle), cycle) if self._has_lasted(cycle) else []

    def is_borne_out(self, cycle: Cycle, timeline: Timeline) -> bool:
        """Where the round itself shows little, the cycle stays open until what changed can explain the pass."""
        proof = self.proof_against(cycle)
        if not proof or proof.needs is Needs.NOTHING or timeline.typed_commands(cycle.latest.started, self.run.started):
            return True
        if proof.needs is Needs.A_CHANGE:
            return bool(timeline.changes(timeline.now - 1, timeline.now))
        clues = Clues(cycle.latest.errors[0], cycle.project)
        edits = timeline.unmasked_edits(timeline.now - 1, timeline.now)
        return any(clues.evidence(edit) >= _LEAST_EVIDENCE[proof.needs] for edit in edits)

    def _has_lasted(self, cycle: Cycle) -> bool:
        proof = self.proof_against(cycle)
        return proof is not None and proof.seconds <= self.run.seconds

    def _tried_again(self, errors: list[Error], cycle: Cycle) -> list[Error]:
        return [error for error in errors if retrying.was_tried_again(error, cycle.latest, self._showing)]


def _unsettled_errors(cycle: Cycle) -> list[Error]:
    return [error for error in cycle.latest.errors if not settling.is_settled(cycle, error)]
