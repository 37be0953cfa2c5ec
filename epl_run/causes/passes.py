"""The pass that a failure is compared with."""

from epl_run.model import Run
from epl_run.store import spool
from epl_run.store.last_passes import LastPass
from epl_run.toolchains.invocation import Invocation


def last_pass_of(failed: Run, passes: list[LastPass]) -> LastPass | None:
    """Return the latest pass of the same command, or of one that did all of its work. It may be after the failure."""
    invocation = Invocation(failed.command, failed.cwd)
    key = invocation.key[: spool.MAX_KEY_LENGTH]
    for passed in sorted(passes, key=lambda passed: -passed.ended_ns):
        is_the_same = (passed.cwd, passed.key) == (failed.cwd, key)
        if not passed.has_expired and (is_the_same or Invocation(passed.command, passed.cwd).covers(invocation)):
            return passed
    return None
