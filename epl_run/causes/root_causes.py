"""Write what was found into the error log."""

from epl_run.causes.suspect import Suspect
from epl_run.learning.wording import shortened
from epl_run.store import spool
from epl_run.store.cycles import Cycle

MAX_LENGTH = 1000


def log(cycle: Cycle | None, causes: list[Suspect]) -> None:
    """A proof is kept apart, so that no later guess takes its place."""
    if cycle is None or not causes:
        return
    if not causes[0].is_proven and not causes[0].is_tied:  # that it changed is all that speaks for it
        return
    text = shortened("; ".join(cause.summary for cause in causes), MAX_LENGTH)
    fact = {"proven_cause": text} if causes[0].is_proven else {"root_cause": f"Likely: {text}"}
    spool.add("cycle", id=cycle.id, at=cycle.first.started, root=cycle.root, **fact)
