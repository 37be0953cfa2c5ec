"""Have a pass remembered, for `epl why`. The run only leaves a note, and does not wait for the copies."""

import os

from epl_run.learning import variables
from epl_run.pipeline import detached
from epl_run.pipeline.records import Observation
from epl_run.pipeline.subject import Subject
from epl_run.project import Project
from epl_run.store import pass_notes, spool
from epl_run.system import clock


def note_pass(subject: Subject, observation: Observation, command: list[str]) -> None:
    """`command` is masked, and cut to the length that may be stored."""
    project = subject.project
    if not subject.config.remember_passes:
        drop_passes(project)
        return
    invocation = subject.invocation
    if observation.round or invocation.program == "git" or invocation.only_looks:
        return
    pass_notes.add(
        project,
        root=project.root,
        command=command,
        key=invocation.key[: spool.MAX_KEY_LENGTH],
        cwd=observation.cwd,
        at=observation.started,
        started_ns=observation.started_ns,
        ended_ns=observation.ended_ns or clock.file_time_ns(),
        reflog_size=_size_of_reflog(project),
        variables=variables.digests(observation.environment),
    )
    if not pass_notes.are_being_read(project):
        detached.start_keeping_passes(project)


def drop_passes(project: Project) -> None:
    """What was kept before the settings forbade it goes at the next run."""
    if os.path.isdir(pass_notes.folder_of(project)):
        from epl_run.store import last_passes

        last_passes.forget(project)


def _size_of_reflog(project: Project) -> int:
    """This tells later where HEAD was, even if the next command moves it at once."""
    try:
        return os.path.getsize(f"{project.git_folder()}/logs/HEAD")
    except OSError:
        return 0
