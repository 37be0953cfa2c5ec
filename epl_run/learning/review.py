"""What a finished cycle cost and how it ended, for the error log."""

import os
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from epl_run.changes import kinds, patch
from epl_run.changes.listing import walk
from epl_run.insights.entries import MAJOR_SECONDS
from epl_run.learning import flakes, mistakes, storable, summary
from epl_run.learning.lesson import Lesson
from epl_run.learning.new_tests import is_test_first
from epl_run.learning.shown_causes import cause_shown_by
from epl_run.learning.timeline import Timeline
from epl_run.model import Fix, Json, Run
from epl_run.project import Project, is_too_wide, short_key
from epl_run.records import diffs
from epl_run.signatures.fingerprint import fingerprint
from epl_run.signatures.signature import identity
from epl_run.system import clock

# A pause this long, with no run and no save, is not time lost.
IDLE_SECONDS = 30 * 60
MAX_FILES_LOGGED = 20
MAX_FILES_SCANNED = 5000
MAX_SUSPECTS = 30
MAX_REMOVALS = 3
MAX_SAVES_LOGGED = 200
# These are lengths of text.
MAX_REMOVAL = 1000
MAX_RESOLUTION = 1000
# A command typed at the very time that a run started belongs with that run, and not with the one before.
_JUST_BEFORE_SECONDS = 1e-6


class Removal(NamedTuple):
    """Text that a fix took out of a file, for a guardrail to look for. The history holds it as a list."""

    file: str
    old_text: str
    new_text: str
    only_added: bool


class Resolution(NamedTuple):
    text: str
    is_flaky: bool = False
    is_test_first: bool = False


def ended_at(timeline: Timeline) -> float:
    """Return when the passing run finished. A cycle that is saved by hand ends now."""
    if run := timeline.passing_run:
        return run.started + run.seconds
    return clock.now()


def review(timeline: Timeline, lessons: list[Lesson], ended: float, dropped_attempts: int) -> Json:
    """Return the facts that the log keeps of a cycle. The first error stands for the cycle."""
    first_run = timeline.runs[0]
    saves = _times_of_saves(timeline, ended)
    periods = _active_periods(timeline, saves, ended)
    seconds_lost = sum(stop - start for start, stop in periods)
    idle_seconds = ended - first_run.started - seconds_lost
    had_a_gap = idle_seconds > IDLE_SECONDS / 2
    fingerprints = [fingerprint(lesson.error, first_run.command) for lesson in lessons]
    first_error = fingerprint(first_run.errors[0], first_run.command)
    later_errors = [short_key(each) for each in fingerprints if each != first_error]
    # The log leaves out what is None.
    facts: Json = {
        "revisions": _revisions(timeline) + dropped_attempts,
        "seconds_lost": seconds_lost,
        "had_a_gap": had_a_gap or None,
        "saves": _thinned(saves) or None,
        "errors": later_errors or None,
        "estimate": _first_estimate(timeline),
        "severity": mistakes.severity_by_rework(timeline, lessons),
        "taxonomy": None,
        "tried": _everything_tried(lessons),
    }
    if had_a_gap:
        facts["periods"] = periods
    if seconds_lost > MAJOR_SECONDS and facts["severity"] != "critical":
        # A report may find that much of the time was spent in another project.
        facts |= {"severity": "major", "severity_by_rework": facts["severity"]}
    if lessons:
        facts |= _facts_of_first_error(timeline, lessons[0])
    if any(map(may_follow_a_save, lessons)):
        facts["suspects"] = _saved_just_before(first_run, timeline.project)
    return facts


def _facts_of_first_error(timeline: Timeline, lesson: Lesson) -> Json:
    facts: Json = {}
    if lesson.is_fix:
        facts["taxonomy"] = mistakes.taxonomy(lesson)
    if lesson.is_fix and _is_of_the_logged_error(timeline, lesson):
        facts["cause_in_fix"] = cause_shown_by(lesson)
    return facts | facts_of_the_mend(lesson)


def facts_of_the_mend(lesson: Lesson) -> Json:
    """Return what a guardrail can be made from."""
    if lesson.kind != "change":
        return {}
    paths = sorted({edit.path for edit in lesson.edits})
    facts: Json = {"commands": lesson.commands, "files": paths[:MAX_FILES_LOGGED]}
    if not lesson.commands and lesson.error.category != "git":
        facts["removed"] = list(islice(_removals(lesson), MAX_REMOVALS))
    return facts


def may_follow_a_save(lesson: Lesson) -> bool:
    """No saved file is why a pull or a stash was needed."""
    return bool(lesson.commands) and lesson.kind == "change" and lesson.error.category != "git"


def _is_of_the_logged_error(timeline: Timeline, lesson: Lesson) -> bool:
    """The first lesson is of another error, if the first one was given up or only followed from it."""
    return identity(timeline.runs[0].errors[0]) == identity(lesson.error)


def resolution(timeline: Timeline, lessons: list[Lesson], stored: list[Fix]) -> Resolution:
    """Return how a cycle ended: with the fixes that were stored, or else with those that were not worth it."""
    if stored:
        return Resolution(_as_one_text([fix.summary for fix in stored]))
    mending = [lesson for lesson in lessons if lesson.is_fix]
    if not mending:
        return _resolution_with_no_fix(timeline, lessons)
    summaries = [summary.summarize(lesson.edits, lesson.commands) for lesson in mending]
    if all(is_test_first(timeline, lesson) for lesson in mending):
        return Resolution(_as_one_text([f"Test-first work: {summaries[0]}"]), is_test_first=True)
    return Resolution(_as_one_text(summaries))


def _resolution_with_no_fix(timeline: Timeline, lessons: list[Lesson]) -> Resolution:
    if lessons and all(flakes.went_away_by_itself(timeline, lesson) for lesson in lessons):
        return Resolution("It passed with no change that epl saw", is_flaky=True)
    return Resolution("It passed, and epl could not tell what mended it")


def _as_one_text(summaries: list[str]) -> str:
    distinct = dict.fromkeys(summaries)
    return "; ".join(distinct)[:MAX_RESOLUTION]


def _first_estimate(timeline: Timeline) -> float | None:
    for run in timeline.runs:
        if run.estimate:
            return run.estimate
    return None


def _everything_tried(lessons: list[Lesson]) -> list[str]:
    tried = []
    for lesson in lessons:
        tried += lesson.tried
    return list(dict.fromkeys(tried))


def _revisions(timeline: Timeline) -> int:
    """Count the runs that followed a change: to a file, by a command, or to the command line."""
    count = 0
    for moment, (run, next_run) in enumerate(pairwise(timeline.runs)):
        if (
            timeline.changes(moment, moment + 1)
            or run.command != next_run.command
            or timeline.typed_commands(run.started, next_run.started - _JUST_BEFORE_SECONDS)
        ):
            count += 1
    is_saved_by_hand = timeline.passing_run is None
    if is_saved_by_hand:
        count += 1
    return count


def _active_periods(timeline: Timeline, saves: list[float], ended: float) -> list[tuple[float, float]]:
    """Return the time from the failure to the pass, cut at each gap in which nothing was run or saved."""
    busy = [(run.started, run.started + run.seconds) for run in timeline.runs]
    busy += [(saved, saved) for saved in saves]
    periods = []
    active_from = active_until = timeline.runs[0].started
    for start, stop in [*sorted(busy), (ended, ended)]:
        if start - active_until >= IDLE_SECONDS:
            periods.append((active_from, active_until))
            active_from = start
        active_until = max(active_until, stop)
    return [*periods, (active_from, active_until)]


def _times_of_saves(timeline: Timeline, ended: float) -> list[float]:
    first_run = timeline.runs[0]
    times = []
    for saved_ns, _ in timeline.journal:
        # The journal goes by the clock that stamps files, and a run has its start by both clocks.
        saved = first_run.started + (saved_ns - first_run.started_ns) / 1e9
        if first_run.started <= saved < ended:
            times.append(saved)
    return times


def _thinned(saves: list[float]) -> list[int]:
    """Return the times to the second, and evenly fewer of them if there are many."""
    seconds = sorted(set(map(round, saves)))
    step = len(seconds) // MAX_SAVES_LOGGED + 1
    return seconds[::step]


def _removals(lesson: Lesson) -> Iterator[Removal]:
    for file in diffs.parse(patch.unified_diff(storable.within_limits(lesson.edits))):
        if not file.old_path:
            continue
        for block in file.blocks:
            old_text = "".join(block.former)
            new_text = "".join(block.added)
            if old_text.strip() and len(old_text + new_text) < MAX_REMOVAL:
                yield Removal(file.name, old_text, new_text, only_added=not block.removed)


def _saved_just_before(failure: Run, project: Project) -> dict[str, int]:
    """Return the files saved last before a failure, with their times: one may be why a command was needed."""
    times = {}
    for path in islice(_files_of(project), MAX_FILES_SCANNED):
        if kinds.is_probably_output(path) or not os.path.isfile(project.path(path)):
            continue
        modified_ns = os.stat(project.path(path)).st_mtime_ns
        if modified_ns <= failure.started_ns:
            times[path] = modified_ns
    latest_first = sorted(times, key=lambda path: times[path], reverse=True)
    return {path: times[path] for path in latest_first[:MAX_SUSPECTS]}


def _files_of(project: Project) -> Iterator[str]:
    if is_too_wide(project.root):
        return
    for folder, names in walk(project):
        for name in names:
            yield folder + name
