"""What an undone apply says of the fixes that it made."""

from epl_run.learning import discarding, feedback
from epl_run.project import Project
from epl_run.store import setbacks
from epl_run.store.undo_log import Applied


def note_undone(project: Project, step: Applied) -> None:
    """With `--all` there may be many fixes. One that was only made ahead of any error loses nothing."""
    discarding.forget_runs_with_patch(project, step)
    for_errors = [made for made in step.fixes if made.trial] or [step.fixes[0]]
    for made in for_errors:
        if made.trial:
            setbacks.add(project, made.trial, "undone")
    for made in {made.fix_id: made for made in for_errors}.values():
        feedback.log(project, made.fix_id, made.category, "undone")
