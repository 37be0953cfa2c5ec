"""Find a project's latest run."""

from epl_run.model import Run
from epl_run.problems import Problem
from epl_run.project import Project
from epl_run.store import cycles, history_queries, last_failure


def latest_run(project: Project) -> Run | None:
    """Return the latest run, with its errors if it failed.

    The history has a line for every run, but no errors. Only the latest failure is stored whole.
    """
    failure = last_failure.load(project)
    try:
        in_history = history_queries.latest_run(project.root)
    except (Problem, OSError):
        return failure
    if in_history is None:
        return failure
    if failure is None:
        return in_history

    is_that_failure = in_history.started == failure.started and in_history.exit_code == failure.exit_code
    ended_before_it = in_history.started + in_history.seconds < failure.started
    # One command may pass in one round or request while another of its errors stands.
    still_stands = failure.round and in_history.command == failure.command and cycles.of_failure(project, failure)
    if is_that_failure or ended_before_it or still_stands:
        return failure
    return in_history
