"""The steps after a pass that may end a cycle."""

from functools import cache

from epl_run.diagnostics.clean import clean_lines
from epl_run.learning import passing
from epl_run.pipeline import detached
from epl_run.pipeline.records import Observation, Report
from epl_run.pipeline.runs import run_of
from epl_run.pipeline.subject import Subject
from epl_run.store import cycles, pruning
from epl_run.store.opening import open_store

# The background archives the rest.
MAX_PRUNED_IN_A_RUN = 25
# A watcher's last words lie within these, above its list of keys.
LAST_BYTES = 2000
LAST_LINES = 12


def after_pass(subject: Subject, observation: Observation) -> Report:
    if not observation.round and _was_still_watching(observation.output):
        return Report(not_counted_because="it was quit while it watched for changes")
    passed = pass_of(subject, observation)
    closed, learned = passing.learn_from(subject.project, passed, subject.config)
    report = Report(learned=learned, fruitless_ends=[each.resolution for each in closed if not each.learned])
    if closed:
        report = report._replace(cycle_id=closed[0].cycle_id)
    if observation.round and not closed and any(map(passed.does_the_work_of, cycles.of_project(subject.project))):
        report = report._replace(not_counted_because=None if learned else "it does not show that the error is mended")
    if not learned:
        return report
    try:
        _prune(subject.config.max_patterns)
    except Exception as error:  # the fixes are stored, and the report should say so
        return report._replace(trouble=error)
    return report


def pass_of(subject: Subject, observation: Observation) -> passing.Pass:
    run = run_of(subject, observation)
    if observation.round:
        from epl_run.learning.round_passes import RoundPass

        return RoundPass(run, observation.round)
    return passing.Pass(run, cache(lambda: "\n".join(clean_lines(observation.output))))


def _was_still_watching(output: bytes) -> bool:
    """Many watchers exit with 0 when a key ends them, however their last round went."""
    end = output[-LAST_BYTES:]
    if b"watch" not in end.lower() and b"change" not in end.lower():
        return False
    from epl_run.rounds import wording

    last_lines = [line for line in clean_lines(end) if line][-LAST_LINES:]
    for line in reversed(last_lines):
        if wording.says_it_watches(line):
            return True
        if wording.kind_of(line) is wording.Kind.SUCCESS:
            break
    return False


def _prune(max_patterns: int) -> None:
    store = open_store(in_a_run=True)
    stale = pruning.stale_ids(store, max_patterns)
    pruning.archive(store, stale[:MAX_PRUNED_IN_A_RUN])
    if len(stale) > MAX_PRUNED_IN_A_RUN:
        detached.start_housekeeping()
