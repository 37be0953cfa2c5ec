"""Count findings until they are a habit, and keep their entries up to date.

A habit is all the findings of one class, language and rule. It is pending until it has been seen often enough
to get an entry in the knowledge base.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from epl_run.kb import concerns, examples, open_findings, wording
from epl_run.kb.open_findings import Comparison, Coverage
from epl_run.kb.sightings import PLAIN_ASSERTION, Sighting, habit_key
from epl_run.kb.source import MaskedSource
from epl_run.model import Fix
from epl_run.project import Project, short_key
from epl_run.store.kb import book, habit_counts
from epl_run.store.kb.antipattern import Antipattern, Example
from epl_run.store.kb.book import Book
from epl_run.store.kb.findings_file import OpenFinding
from epl_run.store.kb.habit_counts import Pending
from epl_run.system import clock

MIN_OCCURRENCES = 3
FILES_NEEDED = 2
MAX_PENDING = 2000
SECONDS_BETWEEN_REMINDERS = clock.DAY


class Findings(NamedTuple):
    """What one run, or one imported report, showed."""

    project: Project
    job: str
    found: Sequence[Sighting]
    passed: bool
    fixes: Sequence[Fix] = ()  # those that the run taught
    gives_examples: bool = True
    coverage: Coverage = Coverage()


class Outcome(NamedTuple):
    """What the new findings did to the knowledge base."""

    created: list[Antipattern]
    matched: list[Antipattern]  # the entries that were counted again
    without_room: dict[str, Antipattern]  # the entries that a full knowledge base did not take, by habit
    standing: Sequence[OpenFinding] = ()  # all of the project's findings, after this run


def observe(findings: Findings) -> Outcome:
    """Count the findings that are new, and take examples from those that have been mended."""
    with habit_counts.locked():
        source = MaskedSource(findings.project, findings.found)
        comparison = open_findings.compare(source, findings.found, findings.job, findings.passed, findings.coverage)
        new_examples = {}
        if findings.gives_examples:
            new_examples = examples.from_fixes(findings.fixes)
            new_examples |= examples.from_mended_findings(comparison.mended, source)
        outcome = _update_knowledge_base(findings.project, comparison, new_examples)
        # This comes last, so that the findings are still new next time if the knowledge base could not be changed.
        open_findings.save(findings.project, comparison.still_open, uncounted=outcome.without_room)
    return outcome._replace(standing=comparison.still_open)


def due_reminder(matched: Sequence[Antipattern]) -> Antipattern | None:
    """Return the first entry whose advice has not been shown for a day, and note that it is being shown."""
    with habit_counts.locked():
        counts = habit_counts.load()
        now = clock.now()
        recent = {id_: shown for id_, shown in counts.reminded.items() if now - shown < SECONDS_BETWEEN_REMINDERS}
        for entry in matched:
            has_useful_advice = entry.rules != (PLAIN_ASSERTION,)
            if has_useful_advice and entry.id not in recent:
                recent[entry.id] = now
                habit_counts.save(counts._replace(reminded=recent))
                return entry
    return None


def _update_knowledge_base(project: Project, comparison: Comparison, new_examples: dict[str, Example]) -> Outcome:
    if not comparison.new and not comparison.confirmed and not new_examples:
        return Outcome(created=[], matched=[], without_room={})
    counts = habit_counts.load()
    with book.changing() as kb:
        for habit, example in new_examples.items():
            _keep_example(kb, counts.pending, habit, example)
        for habit, sightings in _by_habit(comparison.confirmed).items():
            _keep_sources(kb, counts.pending, habit, _tools_of(sightings))
        outcome = _count(kb, counts.pending, comparison.new, project)
    most_recent = list(counts.pending.items())[-MAX_PENDING:]
    habit_counts.save(counts._replace(pending=dict(most_recent)))
    return outcome


def _keep_example(kb: Book, pending: dict[str, Pending], habit: str, example: Example) -> None:
    """Give the example to the habit's entries and pending count, unless they have one."""
    if habit in pending and pending[habit].example is None:
        pending[habit] = pending[habit]._replace(example=example)
    for entry in _entries_of(kb, habit):
        kb.replace(_with_example(entry, example))


def _keep_sources(kb: Book, pending: dict[str, Pending], habit: str, tools: tuple[str, ...]) -> None:
    """Note that these tools agree with findings that have been counted already."""
    if habit in pending:
        pending[habit] = pending[habit]._replace(sources=_joined(pending[habit].sources, tools))
    for entry in _entries_of(kb, habit):
        kb.replace(concerns.with_sources(entry, tools))


def _entries_of(kb: Book, habit: str) -> list[Antipattern]:
    entries = []
    for entry in kb.entries:
        if any(habit_key(entry.class_, entry.language, rule) == habit for rule in entry.rules):
            entries.append(entry)
    return entries


def _tools_of(sightings: Sequence[Sighting]) -> tuple[str, ...]:
    return _joined(*[sighting.tools for sighting in sightings])


def _joined(*groups: Sequence[str]) -> tuple[str, ...]:
    """Return each name once, in order."""
    return tuple(dict.fromkeys(chain(*groups)))


def _count(kb: Book, pending: dict[str, Pending], new: Sequence[Sighting], project: Project) -> Outcome:
    """Add each habit's sightings to its entry in `kb`, to a new entry, or to its count in `pending`."""
    created = []
    matched = []
    without_room = {}
    for habit, sightings in _by_habit(new).items():
        earlier = pending.pop(habit, Pending(first_seen=clock.stamp()))
        so_far = _with_sightings(earlier, sightings, project)
        concern = concerns.of_habit(sightings, so_far)
        if entry := concerns.entry_for(kb, concern):
            entry = concerns.raised_again(entry, concern)
            matched.append(kb.replace(_with_example(entry, so_far.example)))
        elif not _deserves_an_entry(concern, so_far):
            pending[habit] = so_far
        elif len(kb.entries) < book.MAX_ENTRIES:
            created.append(kb.add(_with_example(concern, so_far.example)))
        else:
            without_room[habit] = concern
    return Outcome(created, matched, without_room)


def _by_habit(sightings: Sequence[Sighting]) -> dict[str, list[Sighting]]:
    groups = defaultdict(list)
    for sighting in sightings:
        groups[sighting.habit].append(sighting)
    return groups


def _with_sightings(earlier: Pending, sightings: Sequence[Sighting], project: Project) -> Pending:
    file_keys = [short_key(project.path(sighting.file)) for sighting in sightings]
    distinct_files = _joined(earlier.files, file_keys)
    messages = [sighting.message for sighting in sightings]
    return earlier._replace(
        times=earlier.times + len(sightings),
        files=distinct_files[:FILES_NEEDED],
        wording=wording.in_common(messages, so_far=earlier.wording),
        sources=_joined(earlier.sources, _tools_of(sightings)),
    )


def _deserves_an_entry(concern: Antipattern, so_far: Pending) -> bool:
    if concern.class_ == "security":
        return True
    return so_far.times >= MIN_OCCURRENCES and len(so_far.files) >= FILES_NEEDED


def _with_example(entry: Antipattern, example: Example | None) -> Antipattern:
    if entry.has_example or example is None:
        return entry
    return entry._replace(example_before=example.before, example_after=example.after)
