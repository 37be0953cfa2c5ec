"""The part of an observation that may be stored."""

from epl_run.learning import variables
from epl_run.model import Error, Run
from epl_run.pipeline.records import Observation
from epl_run.pipeline.subject import Subject
from epl_run.terminal.launch import shell_status


def run_of(subject: Subject, observation: Observation, errors: tuple[Error, ...] = ()) -> Run:
    return Run(
        command=subject.command,
        cwd=observation.cwd,
        started=observation.started,
        seconds=observation.seconds,
        exit_code=shell_status(observation.status),
        started_ns=observation.started_ns,
        estimate=observation.estimate,
        variables=variables.digests(observation.environment),
        errors=errors,
        round=observation.round.facts if observation.round else None,
    )
