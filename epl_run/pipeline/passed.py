"""The steps after a pass that may end a cycle."""

from functools import cache

from epl_run.diagnostics.clean import clean_lines
from epl_run.learning import passing
from epl_run.pipeline import detached
from epl_run.pipeline.records import Observation, Report
from epl_run.pipeline.runs import run_of
from epl_run.pipeline.subject import Subject
from epl_run.store import pruning
from epl_run.store.opening import open_store

# The background archives the rest.
MAX_PRUNED_IN_A_RUN = 25


def after_pass(subject: Subject, observation: Observation) -> Report:
    output = cache(lambda: "\n".join(clean_lines(observation.output)))
    passed = passing.Pass(run_of(subject, observation), output)
    closed, learned = passing.learn_from(subject.project, passed, subject.config)
    report = Report(learned=learned, fruitless_ends=[each.resolution for each in closed if not each.learned])
    if closed:
        report = report._replace(cycle_id=closed[0].cycle_id)
    if not learned:
        return report
    try:
        _prune(subject.config.max_patterns)
    except Exception as error:  # the fixes are stored, and the report should say so
        return report._replace(trouble=error)
    return report


def _prune(max_patterns: int) -> None:
    store = open_store(in_a_run=True)
    stale = pruning.stale_ids(store, max_patterns)
    pruning.archive(store, stale[:MAX_PRUNED_IN_A_RUN])
    if len(stale) > MAX_PRUNED_IN_A_RUN:
        detached.start_housekeeping()
