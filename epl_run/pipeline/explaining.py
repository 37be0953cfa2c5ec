"""After a failure with no known fix, look for a cause that the person may not know of.

Most failures come of what has just been typed, so the costly part is imported only if something else has changed.
"""

from contextlib import suppress

from epl_run.causes.passes import last_pass_of
from epl_run.changes import reflog
from epl_run.config import Config
from epl_run.learning import variables
from epl_run.model import Run
from epl_run.pipeline.news import Cause
from epl_run.project import Project
from epl_run.store import last_passes
from epl_run.store.cycles import Cycle
from epl_run.store.last_passes import LastPass
from epl_run.system import cpu_time

MAX_CPU_SECONDS = 0.7
MAX_FILES_EXAMINED = 25


def pass_before(project: Project, failed: Run, config: Config) -> LastPass | None:
    if not config.remember_passes:
        return None
    return last_pass_of(failed, last_passes.of_project(project) + last_passes.only_noted(project))


def with_setup(project: Project, failed: Run) -> Run:
    """`epl why` may be typed in another terminal, or after PATH has been put right."""
    from epl_run.causes.setups import setup_here

    return failed._replace(setup=setup_here(project, failed.command, failed.cwd))


def cause_of(project: Project, failed: Run, passed: LastPass, cycle: Cycle, config: Config) -> Cause | None:
    if not _has_more_changed_than_was_typed(project, failed, passed):
        return None
    from epl_run.causes import root_causes, telling
    from epl_run.causes.inquiry import Inquiry

    suspect = None
    with suppress(cpu_time.OutOfTime), cpu_time.limit(MAX_CPU_SECONDS):
        suspect = telling.cause_to_tell(Inquiry(project, failed, config, MAX_FILES_EXAMINED))
    if suspect is None:
        return None
    root_causes.log(cycle, [suspect])
    return Cause(passed.at, telling.in_a_clause(suspect))


def _has_more_changed_than_was_typed(project: Project, failed: Run, passed: LastPass) -> bool:
    if variables.differing(passed.variables, failed.variables):
        return True
    if passed.setup and passed.setup != failed.setup:
        return True
    moves = reflog.moves(project, passed.reflog_size, reflog.size(project))
    return any(move.action != "commit" for move in moves)
