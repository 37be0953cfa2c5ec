"""One concern has one entry: find it, or make it.

A concern is an antipattern that a tool or a person has just raised, and that has no id yet.
"""

import re
from collections.abc import Sequence

from epl_run.kb import wording
from epl_run.kb.sightings import PLAIN_ASSERTION, Sighting
from epl_run.store.kb.antipattern import MAX_LENGTHS, Antipattern, Confidence, plain_language
from epl_run.store.kb.book import Book
from epl_run.store.kb.habit_counts import Pending
from epl_run.system import clock

MIN_LIKENESS = 0.75
SAME_TITLE_BONUS = 0.35
_GRAVE_SEVERITIES = ("critical", "high", "error")
# Between "Use of exec detected" and "Remove it", but not after the "e.g" of "e.g. MD5".
_SENTENCE_BREAK = r"(?<=\w\w)\. +(?=[A-Z])"


def of_habit(sightings: Sequence[Sighting], so_far: Pending) -> Antipattern:
    """Return the concern that a habit raises. `sightings` are its latest, and `so_far` already counts them."""
    first = sightings[0]
    title = _title_of(first, so_far.wording)
    advice = wording.in_common(sighting.advice for sighting in sightings)
    concern = Antipattern(
        id="",
        class_=first.class_,
        language=first.language,
        title=title,
        description=f"{title}. {_as_phrase(advice)}.",
        tags=_tags_of(first),
        confidence=_confidence_of(first),
        source=first.tool[: MAX_LENGTHS["source"]],
        rules=(first.rule,),
        occurrence_count=so_far.times,
        first_seen=so_far.first_seen,
        last_seen=clock.stamp(),
    )
    return with_sources(concern, so_far.sources)


def entry_for(kb: Book, concern: Antipattern) -> Antipattern | None:
    """Return the entry of the same class and language that has the same rule, or else a similar description."""
    same_kind = [entry for entry in kb.entries if _is_of_the_same_kind(entry, concern)]
    for entry in same_kind:
        if _has_the_same_rule(entry, concern):
            return entry
    candidates = [entry for entry in same_kind if not _is_another_rule_of_the_tool(entry, concern)]
    if not candidates:
        return None
    best = max(candidates, key=lambda entry: _likeness(entry, concern))
    if _likeness(best, concern) < MIN_LIKENESS:
        return None
    return best


def raised_again(entry: Antipattern, concern: Antipattern) -> Antipattern:
    """Return the entry with the concern counted in."""
    entry = increment(entry, concern.occurrence_count)
    entry = with_sources(entry, concern.sources)
    if concern.confidence == "high":
        entry = entry._replace(confidence="high")
    return entry._replace(
        tags=tuple(dict.fromkeys(entry.tags + concern.tags)),
        rules=tuple(dict.fromkeys(entry.rules + concern.rules)),
    )


def with_sources(entry: Antipattern, sources: Sequence[str]) -> Antipattern:
    """A second source makes an entry's confidence high."""
    for source in sources:
        name = source[: MAX_LENGTHS["source"]]
        if name.casefold() not in {known.casefold() for known in entry.sources}:
            entry = entry._replace(also_from=(*entry.also_from, name), confidence="high")
    return entry


def increment(entry: Antipattern, times: int = 1) -> Antipattern:
    return entry._replace(occurrence_count=entry.occurrence_count + times, last_seen=clock.stamp())


def _title_of(sighting: Sighting, common_wording: str) -> str:
    if sighting.rule == PLAIN_ASSERTION:
        return "Assertions fail in several test files"
    first_sentence, *_ = re.split(_SENTENCE_BREAK, common_wording)
    return _as_phrase(first_sentence)


def _as_phrase(sentence: str) -> str:
    """Drop the full stop, and cut the text to the length of a title."""
    phrase = sentence.rstrip(".")
    limit = MAX_LENGTHS["title"]
    if len(phrase) <= limit:
        return phrase
    return phrase[: limit - 1] + "…"


def _tags_of(sighting: Sighting) -> tuple[str, ...]:
    """Return the rule as the tool printed it, and then the tool."""
    tags = []
    if sighting.code and not sighting.test:
        tags.append(sighting.code)
    if sighting.tool and sighting.tool not in tags:
        tags.append(sighting.tool)
    return tuple(tags)


def _confidence_of(sighting: Sighting) -> Confidence:
    if sighting.rule == PLAIN_ASSERTION:
        return "low"
    if sighting.class_ == "security" and sighting.severity in _GRAVE_SEVERITIES:
        return "high"
    return "medium"


def _is_of_the_same_kind(entry: Antipattern, concern: Antipattern) -> bool:
    return entry.class_ == concern.class_ and plain_language(entry.language) == plain_language(concern.language)


def _has_the_same_rule(entry: Antipattern, concern: Antipattern) -> bool:
    if not concern.rules:
        return False
    if entry.rules:
        return any(rule in entry.rules for rule in concern.rules)
    # A person's entry may have the rule as a tag, in epl's spelling or in the tool's, which is the concern's first tag.
    spellings = concern.rules + concern.tags[:1]
    return any(spelling in entry.tags for spelling in spellings)


def _is_another_rule_of_the_tool(entry: Antipattern, concern: Antipattern) -> bool:
    """A tool that gives two findings different rules means different things, unless it says exactly the same."""
    if not entry.rules or not concern.rules:
        return False
    return concern.source in entry.sources and entry.description != concern.description


def _likeness(entry: Antipattern, concern: Antipattern) -> float:
    """Return how alike the two are worded. What has rules came from a tool, and the rest from a person."""
    # A tool's description may hold advice from epl's own table, which says nothing of the finding. Its title does.
    if entry.rules and concern.rules:
        return wording.overlap(entry.title, concern.title)
    if entry.rules:
        likeness = _overlap_of_tool_and_person(entry, concern)
    elif concern.rules:
        likeness = _overlap_of_tool_and_person(concern, entry)
    elif _names_its_own_subject(entry, concern) and _names_its_own_subject(concern, entry):
        return 0
    else:
        likeness = wording.overlap(entry.description, concern.description)
    if _have_the_same_title(entry, concern):
        likeness += SAME_TITLE_BONUS
    return likeness


def _overlap_of_tool_and_person(from_tool: Antipattern, from_person: Antipattern) -> float:
    return max(
        wording.overlap(from_tool.description, from_person.description),
        wording.overlap(from_tool.title, from_person.title),
        wording.overlap(from_tool.title, from_person.description),
    )


def _names_its_own_subject(one: Antipattern, other: Antipattern) -> bool:
    """Return whether a word is in both the title and the description of one, and nowhere in the other.

    A timeout for HTTP and one for the database are told alike, but for that word.
    """
    subject = wording.stems_of(one.title) & wording.stems_of(one.description)
    in_the_other = wording.stems_of(f"{other.title} {other.description}")
    return bool(subject - in_the_other)


def _have_the_same_title(one: Antipattern, other: Antipattern) -> bool:
    stems = wording.stems_of(one.title)
    says_enough = len(stems) > 1
    return says_enough and stems == wording.stems_of(other.title)
