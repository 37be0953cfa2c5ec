"""What a failed git command was refused by, and when a later one has got past it."""

from epl_run.learning import variables
from epl_run.model import Error, Run
from epl_run.toolchains.invocation import Invocation

# These act on commits and branches. Others, such as `git apply` and `git bisect run`, may well fail for a file's text.
_JOBS = (
    "git:commit", "git:merge", "git:rebase", "git:cherry-pick", "git:revert", "git:pull", "git:push", "git:fetch",
    "git:checkout", "git:switch",
)  # fmt: skip
_JOBS_WITH_CHECKS = ("git:commit", "git:push")
_STATUS_OF_A_HOOKS_REFUSAL = 1
_TURN_HOOKS_OFF = ("SKIP", "HUSKY", "LEFTHOOK", "LEFTHOOK_EXCLUDE", "OVERCOMMIT_DISABLE")


def is_gits_own(error: Error, run: Run) -> bool:
    """Return whether the error is about the repository or its remote, and not a hook's word on the files."""
    job = Invocation(run.command).job
    if job not in _JOBS:
        return False
    may_be_a_hooks = job in _JOBS_WITH_CHECKS and run.exit_code == _STATUS_OF_A_HOOKS_REFUSAL
    return not may_be_a_hooks or error.tool == "git"


def runs_hooks(run: Run) -> bool:
    invocation = Invocation(run.command)
    return invocation.job in _JOBS_WITH_CHECKS or invocation.program == "pre-commit"


def is_same_step(failed: Run, later: Run) -> bool:
    """Return whether both commit, say, or both push. Once one has passed, the other's state is gone for good."""
    invocation = Invocation(later.command)
    is_same_job = invocation.job in _JOBS and invocation.job == Invocation(failed.command).job
    return is_same_job and not invocation.is_informational


def turns_hooks_off(failed: Run, later: Run) -> bool:
    """A variable that is typed before a wrapped command is in its environment, and not among its words."""
    if not runs_hooks(later):
        return False
    changed = variables.differing(failed.variables, later.variables)
    return any(name in changed and name in later.variables for name in _TURN_HOOKS_OFF)
