"""The step after a compiler, linter, scanner or test runner: count its findings in the knowledge base."""

from epl_run.diagnostics.reading import Reading
from epl_run.kb import checkers, gate, habits, open_findings, sightings
from epl_run.kb.last_look import LastLook
from epl_run.kb.own_code import OwnCode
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
    listed = list(sightings.in_output(reading))
    if passed:
        listed = [sighting for sighting in listed if not sighting.test]
    checked = checkers.in_output(
        reading, OwnCode(project, observation.cwd, subject.command, _file_times_of(observation)), passed
    )
    found = listed + checked.found
    # `kb sync-docs` may publish an example in any project.
    is_private = project.is_among(subject.config.local_only_projects)
    findings = habits.Findings(
        project, subject.invocation.key, found, passed, fixes, gives_examples=not is_private, coverage=checked.coverage
    )
    outcome = habits.observe(findings)

    last_look = LastLook(project, subject.invocation.job)
    if listed or checked.has_put_off_some or outcome.without_room:
        last_look.ask_for_another()
    else:
        last_look.save(gate.rows_in(observation.output), _files_to_watch(last_look, checked, outcome))

    without_room = list(outcome.without_room.values())
    if observation.quiet:
        return AntipatternNews(without_room)
    if outcome.matched and not outcome.created:
        return AntipatternNews(without_room, met_again=habits.due_reminder(outcome.matched))
    return AntipatternNews(without_room, created=outcome.created)


def _file_times_of(observation: Observation) -> range:
    """Return the times that a file bears if it was saved while the command ran. A round begins with a save."""
    if observation.round or not observation.started_ns:
        return range(0)
    return range(observation.started_ns + 1, observation.ended_ns + 1)


def _files_to_watch(last_look: LastLook, checked: checkers.Checked, outcome: habits.Outcome) -> set[str]:
    """Return the files with warnings of this job that still stand, though the run may not have compiled them."""
    reported = last_look.watched_files | {sighting.file for sighting in checked.found}
    standing = {finding.file for finding in outcome.standing if open_findings.is_from_a_checker(finding)}
    return reported & standing
