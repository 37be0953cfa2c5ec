"""Start the work that goes on after a run has returned. `epl_run.background` does it."""

import os
import sys

from epl_run.project import Project
from epl_run.system import context
from epl_run.terminal import launch

KEEP_PASSES = "--passes"
_BACKGROUND = (sys.executable, "-P", "-m", "epl_run.background")


def start_monitor(project: Project) -> None:
    """Nothing is started if the project has a monitor, or if too many are running."""
    from epl_run.changes import slots  # a passing run does without it

    locks = slots.claim(project)
    if not locks:
        return
    _start([project.root], locks)
    for descriptor in locks:
        os.close(descriptor)


def start_housekeeping() -> None:
    _start([], [])


def start_keeping_passes(project: Project) -> None:
    _start([KEEP_PASSES, project.root], [])


def _start(arguments: list[str], locks: list[int]) -> None:
    launch.spawn_aside([*_BACKGROUND, *arguments], _environment(), tuple(locks))


def _environment() -> dict[str, str]:
    environment = dict(context.environment())
    # The background process leaves the working folder, which a relative EPL_HOME depends on.
    if home := environment.get("EPL_HOME"):
        environment["EPL_HOME"] = context.absolute(context.expand_home(home))
    return environment
