"""What a failed round needs beyond an ordinary failure. Whoever calls these holds the cycles' lock."""

from epl_run.learning import discarding, settling
from epl_run.model import Run
from epl_run.rounds import retrying
from epl_run.rounds.evidence import Showing
from epl_run.signatures.signature import identity
from epl_run.store.cycles import Cycle

MAX_CYCLES_OF_REQUESTS = 10


def with_errors_not_tried(run: Run, cycle: Cycle, showing: Showing) -> Run:
    """An error that the round did not try again has not gone, though the round does not print it."""
    if not cycle.attempts:
        return run
    printed = {identity(error) for error in run.errors}
    missing = [error for error in cycle.latest.errors if identity(error) not in printed]
    unsettled = [error for error in missing if not settling.is_settled(cycle, error)]
    not_tried = [error for error in unsettled if not retrying.was_tried_again(error, cycle.latest, showing, run.errors)]
    return run._replace(errors=(*run.errors, *not_tried))


def make_room_for(cycle: Cycle, run: Run, open_cycles: list[Cycle]) -> None:
    """Each request that fails has a cycle of its own, and a server may fail any number of them."""
    if cycle.attempts or not run.request:
        return
    of_requests = sorted((each for each in open_cycles if each.latest.request), key=lambda each: each.latest.started)
    for oldest in of_requests[: -(MAX_CYCLES_OF_REQUESTS - 1)]:
        discarding.discard(oldest, "Newer requests have failed since")
