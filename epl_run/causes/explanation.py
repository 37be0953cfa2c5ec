"""The steps of `epl why`."""

import shlex

from epl_run.causes.inquiry import Inquiry
from epl_run.causes.proving import Proof
from epl_run.causes.suspect import Suspect
from epl_run.config import Config
from epl_run.model import Run, Suggestion
from epl_run.problems import Problem
from epl_run.project import Project
from epl_run.recall import precedents
from epl_run.recall.revisiting import Failure
from epl_run.store import cycles, last_failure
from epl_run.store.opening import open_store

MAX_SUSPECTS = 200


def into_latest_failure(project: Project, config: Config) -> Inquiry:
    if project.is_among(config.ignore_projects):
        raise Problem("this project is in `ignore_projects`, so nothing is recorded here")
    failed = last_failure.load(project)
    if not failed or not failed.errors:
        raise Problem("nothing has failed under epl in this project, so there is nothing to explain")
    inquiry = Inquiry(project, failed, config)
    if inquiry.passed and inquiry.passed.started_ns > failed.started_ns:
        return _into_an_earlier_failure(project, failed, config)
    return inquiry


def _into_an_earlier_failure(project: Project, mended: Run, config: Config) -> Inquiry:
    """Another command may be failing still."""
    still_failing = [cycle.latest for cycle in cycles.of_project(project)]
    for failed in sorted(still_failing, key=lambda run: -run.started):
        inquiry = Inquiry(project, failed, config)
        if not inquiry.passed or inquiry.passed.started_ns < failed.started_ns:
            return inquiry
    raise Problem(f"`{shlex.join(mended.command)}` has passed since it last failed, so there is nothing to explain")


def suspects_to_list(inquiry: Inquiry, proof: Proof | None) -> list[Suspect]:
    """Return the proven ones, and then the likeliest of the others."""
    causes = proof.causes if proof else []
    suspects = [suspect._replace(is_proven=suspect.edit in causes) for suspect in inquiry.suspects]
    suspects.sort(key=lambda suspect: not suspect.is_proven)
    return list(inquiry.with_commits(suspects[:MAX_SUSPECTS]))


def finding(inquiry: Inquiry, suspects: list[Suspect]) -> list[Suspect]:
    """Return what the log may call the root cause. With no pass, a change is one only if the error leads to it."""
    if proven := [suspect for suspect in suspects if suspect.is_proven]:
        return proven
    return [best for best in suspects[:1] if best.is_tied or (inquiry.passed and best.may_matter)]


def fix_from_history(project: Project, failed: Run) -> Suggestion | None:
    """Search further back than the run had time to. What is found is kept, for `epl apply`."""
    if failed != last_failure.load(project):
        return None
    failure = Failure(open_store(), project, failed)
    for suggestion in failure.suggestions:
        if suggestion.is_promised:
            return suggestion if suggestion.fix.source == "repository" else None
    found = precedents.search(failure.checker, failure.errors[0], precedents.THOROUGH)
    if found:
        last_failure.save(project, failed._replace(precedent=found.pattern))
    return found
