"""The detached process: the monitor, the copies after a pass, or housekeeping.

Each job imports its own modules, so that no process loads another's.
"""

import os
import sys
from contextlib import suppress

from epl_run.pipeline.detached import KEEP_PASSES
from epl_run.problems import Problem
from epl_run.project import Project
from epl_run.system import places
from epl_run.views import crash

# The monitor waits for the housekeeping, so the catalog of a very large store is made in several goes.
CATALOG_SECONDS = 10


def main(arguments: list[str]) -> None:
    os.chdir("/")  # so as to keep no folder in use
    if not arguments:
        _do_housekeeping()
    elif arguments[0] == KEEP_PASSES:
        _keep_passes(root=arguments[1])
    else:
        _monitor(root=arguments[0])


def _keep_passes(root: str) -> None:
    os.nice(5)
    from epl_run.causes import keeping

    with suppress(Problem):  # another process is busy with them
        keeping.catch_up(Project(root))
        keeping.tidy_up()


def _monitor(root: str) -> None:
    os.nice(10)
    from epl_run.changes.monitor import Monitor

    Monitor(Project(root)).run(_start_housekeeping)


def _start_housekeeping() -> None:
    """Do the housekeeping in a process of its own, so that the monitor stays small."""
    import subprocess

    subprocess.run([sys.executable, "-P", "-m", "epl_run.background"], check=False)


def _do_housekeeping() -> None:
    os.nice(10)
    from epl_run import config
    from epl_run.causes import keeping
    from epl_run.store import cycles, history, pruning, whole_store
    from epl_run.store.opening import open_store

    cycles.everywhere()  # drops those that have expired
    store = open_store()
    stale_ids = pruning.stale_ids(store, config.load().max_patterns)
    pruning.archive(store, stale_ids)
    history.catch_up()
    keeping.tidy_up()
    whole_store.prepare(store, seconds=CATALOG_SECONDS)


def _log_crash(error: Exception) -> None:
    """Log the error, unless the store has been deleted: the log would bring its folder back."""
    with suppress(Exception):
        if os.path.isdir(places.state()):
            crash.explain(error)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except Exception as error:
        _log_crash(error)
    os._exit(0)
