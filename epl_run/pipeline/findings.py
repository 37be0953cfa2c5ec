"""The step after a linter, scanner or test runner: count its findings in the knowledge base."""

from epl_run.diagnostics.reading import Reading
from epl_run.kb import gate, habits, sightings
from epl_run.model import Fix
from epl_run.pipeline.news import AntipatternNews
from epl_run.pipeline.records import Observation
from epl_run.pipeline.subject import Subject


def count_findings(
    subject: Subject, observation: Observation, reading: Reading | None, fixes: list[Fix]
) -> AntipatternNews:
    """`reading` is the run's output, if it has been read already. `fixes` are those that the run taught."""
    project = subject.project
    passed = observation.status == 0
    if reading is None:
        reading = Reading(observation.output, project, observation.cwd, subject.command, secrets=subject.secrets())
    found = list(sightings.in_output(reading))
    if passed:
        found = [sighting for sighting in found if not sighting.test]
    # `kb sync-docs` may publish an example in any project.
    is_private = project.is_among(subject.config.local_only_projects)
    findings = habits.Findings(project, subject.invocation.key, found, passed, fixes, gives_examples=not is_private)
    outcome = habits.observe(findings)
    gate.remember(project, subject.invocation.job, bool(found))

    without_room = list(outcome.without_room.values())
    if observation.quiet:
        return AntipatternNews(without_room)
    if outcome.matched and not outcome.created:
        return AntipatternNews(without_room, met_again=habits.due_reminder(outcome.matched))
    return AntipatternNews(without_room, created=outcome.created)
