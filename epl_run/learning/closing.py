"""Store what a cycle teaches, and end it. Whoever calls these holds the cycles' lock."""

from typing import NamedTuple

from epl_run.learning import attribution, credit, discarding, flakes, git_history, review, settling, storing
from epl_run.learning.fixes import fix_from
from epl_run.learning.guarding import earn_guardrails
from epl_run.learning.lesson import Lesson
from epl_run.learning.new_tests import is_test_first
from epl_run.learning.timeline import Timeline
from epl_run.model import Error, Fix, Pattern, increment
from epl_run.recall.sameness import edit_keys
from epl_run.signatures.fingerprint import fingerprint
from epl_run.signatures.signature import signature
from epl_run.store import companions, cycles, spool
from epl_run.store.cycles import Cycle
from epl_run.store.opening import open_store
from epl_run.store.patterns import PatternStore


class Learned(NamedTuple):
    pattern: Pattern
    fix: Fix | None  # None if the error went away by itself
    is_new: bool = False  # whether the pattern did not have that fix before


class Closed(NamedTuple):
    cycle_id: str
    learned: list[Learned]
    resolution: str  # how it ended, as the log has it


def close(cycle: Cycle, timeline: Timeline, words: str | None = None) -> Closed:
    """Store a cycle's fixes, and end it only once they are safe. `words` are the person's own, for the latest error."""
    all_lessons = attribution.lessons(timeline)
    lessons = all_lessons
    if not words:
        all_lessons = [lesson for lesson in lessons if not git_history.gave_up(timeline, lesson)]
        if lessons and not all_lessons:
            return Closed(cycle.id, [], discarding.discard(cycle, "The work was given up"))
        lessons = worth_storing(cycle, timeline, all_lessons)
    fixes = [fix_from(lesson, timeline) for lesson in lessons]
    if words:
        position = _position_of_latest_error(lessons, cycle)
        fixes[position] = _in_own_words(words, fixes[position], lessons[position].error, cycle)

    cycle, learned = _store(cycle, lessons, fixes)
    made = [fix for fix in fixes if fix]
    credit.note_those_dropped(cycle, made)
    resolution = review.resolution(timeline, all_lessons, _fixes_of(learned))
    # A known fix keeps its first summary, which may name another file than the one that was edited now.
    as_made = review.resolution(timeline, all_lessons, made).text
    severity = _log_closing(cycle, timeline, all_lessons, learned, resolution, as_made)
    cycles.close(cycle)
    _tell_other_cycles(cycle, lessons)
    earn_guardrails(timeline, all_lessons, is_critical=severity == "critical")
    return Closed(cycle.id, learned, resolution.text)


def store_while_open(cycle: Cycle, timeline: Timeline, lessons: list[Lesson]) -> list[Learned]:
    """Store the fixes of some of a cycle's errors. It stays open for the others."""
    cycle, learned = _store(cycle, lessons, [fix_from(lesson, timeline) for lesson in lessons])
    cycles.save(settling.with_lessons_settled(cycle, lessons))
    _tell_other_cycles(cycle, lessons)
    return learned


def worth_storing(cycle: Cycle, timeline: Timeline, lessons: list[Lesson]) -> list[Lesson]:
    kept = []
    for whole in lessons:
        lesson = settling.still_to_store(cycle, whole)
        if lesson is None or is_test_first(timeline, lesson) or git_history.only_settles_a_conflict(lesson):
            continue
        if lesson.is_fix or flakes.went_away_by_itself(timeline, lesson):
            kept.append(lesson)
    return kept


def _position_of_latest_error(lessons: list[Lesson], cycle: Cycle) -> int:
    """Return which lesson has the latest run's first error, or 0 if none does."""
    latest = signature(cycle.latest.errors[0].message).exact
    for position, lesson in enumerate(lessons):
        if any(signature(error.message).exact == latest for error in lesson.errors):
            return position
    return 0


def _in_own_words(words: str, fix: Fix | None, error: Error, cycle: Cycle) -> Fix:
    if not fix:
        fix = storing.new_fix("", cycle.project, cycle.latest)._replace(error=error)
    return storing.with_words(fix, words)


def _store(cycle: Cycle, lessons: list[Lesson], fixes: list[Fix | None]) -> tuple[Cycle, list[Learned]]:
    """Return what was stored, and the cycle with a note of what it has counted."""
    store = open_store(in_a_run=True)
    counted = set(cycle.counted)
    credited = set(cycle.credited)
    learned = []
    with store.writing():
        for lesson, fix in zip(lessons, fixes, strict=True):
            pattern = _counted_pattern(store, cycle, lesson.error, counted)
            learned.append(_save(store, pattern, fix, credited))
        companions.link(store, [(entry.pattern, entry.fix) for entry in learned if entry.fix])
    credit.credit_followed(store, cycle, [fix for fix in fixes if fix], credited)
    for lesson, made, entry in zip(lessons, fixes, learned, strict=True):
        if made and entry.fix:
            credit.forgive(store, cycle.project, lesson.error, edit_keys(made.diff, made.commands), entry.fix.uid)
    patterns = (*cycle.patterns, *(entry.pattern.uid for entry in learned))
    return cycle._replace(counted=tuple(counted), credited=tuple(credited), patterns=patterns), learned


def _counted_pattern(store: PatternStore, cycle: Cycle, error: Error, counted: set[str]) -> Pattern:
    """Return the error's pattern, counted once for this cycle. Its fingerprint is added to `counted`."""
    run = cycle.first
    known = storing.known_pattern(store, error, run.command)
    error_fingerprint = fingerprint(error, run.command)
    if known and error_fingerprint in counted:
        return known
    counted.add(error_fingerprint)
    pattern = known or storing.new_pattern(error, cycle.project, run)
    return storing.seen_again(pattern, store.machine)


def _save(store: PatternStore, pattern: Pattern, fix: Fix | None, credited: set[str]) -> Learned:
    earlier_fixes = len(pattern.fixes)
    if fix:
        pattern, fix = storing.with_fix(pattern, fix, store.machine, credited)
        credited.add(fix.uid)
    else:
        pattern = pattern._replace(went_away=increment(pattern.went_away, store.machine))
    return Learned(store.save(pattern), fix, is_new=len(pattern.fixes) > earlier_fixes)


def _log_closing(
    cycle: Cycle,
    timeline: Timeline,
    lessons: list[Lesson],
    learned: list[Learned],
    resolution: review.Resolution,
    as_made: str,
) -> str:
    """Add the cycle's end to the history, and return its severity."""
    fixes = _fixes_of(learned)
    taught_while_open = len(cycle.patterns) > len(learned)
    ended = review.ended_at(timeline)
    is_saved_by_hand = timeline.passing_run is None
    facts = review.review(timeline, lessons, ended, cycle.dropped_attempts)
    if resolution.is_test_first:
        # Building a feature to meet a new test is no mistake.
        facts |= {"severity": "minor", "taxonomy": None, "removed": None}
        facts |= {"severity_by_rework": None, "cause_in_fix": None}
    spool.add(
        "cycle",
        id=cycle.id,
        at=cycle.first.started,
        root=cycle.root,
        closed=ended,
        saved=is_saved_by_hand or None,
        patterns=list(cycle.patterns),
        fixed=bool(fixes) or taught_while_open,
        fix_shown=bool(cycle.shown or cycle.offers),
        flaky=resolution.is_flaky or None,
        resolution=resolution.text,
        resolution_as_made=as_made if as_made != resolution.text else None,
        command_folders=_command_folders(fixes) or None,
        **facts,
    )
    return str(facts["severity"])


def _fixes_of(learned: list[Learned]) -> list[Fix]:
    return [entry.fix for entry in learned if entry.fix]


def _command_folders(fixes: list[Fix]) -> dict[str, str]:
    folders: dict[str, str] = {}
    for fix in fixes:
        folders |= {command.line: command.stored_folder for command in fix.placed_commands}
    return folders


def _tell_other_cycles(teacher: Cycle, lessons: list[Lesson]) -> None:
    """Keep the other cycles on the branch from counting these errors, or storing their fixes, a second time."""
    for other in cycles.of_project(teacher.project):
        if other.id != teacher.id and other.branch == teacher.branch:
            other = other._replace(
                counted=tuple({*other.counted, *teacher.counted}),
                credited=tuple({*other.credited, *teacher.credited}),
            )
            cycles.save(settling.with_lessons_settled(other, lessons))
