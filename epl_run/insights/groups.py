"""Put like things together, and find the groups that are large or cost the most."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from operator import attrgetter, itemgetter
from typing import TypeVar

from epl_run.insights.time_lost import total_seconds_lost
from epl_run.store.history_briefs import Brief
from epl_run.store.kb.antipattern import Antipattern

T = TypeVar("T")
# A report names no more than this many of one kind of thing.
MOST_OF_A_KIND = 5


def group_by(items: Iterable[T], name_of: Callable[[T], str | None]) -> dict[str, list[T]]:
    """Items with no name are left out."""
    groups: dict[str, list[T]] = defaultdict(list)
    for item in items:
        if name := name_of(item):
            groups[name].append(item)
    return groups


def largest_groups(
    items: Iterable[T], name_of: Callable[[T], str | None], at_least: int, limit: int | None = MOST_OF_A_KIND
) -> dict[str, list[T]]:
    """Return the groups of `at_least` items by their names, the largest first."""
    groups = group_by(items, name_of)
    names = [name for name in groups if len(groups[name]) >= at_least]
    names.sort(key=lambda name: len(groups[name]), reverse=True)
    return {name: groups[name] for name in names[:limit]}


def costliest(groups: Iterable[list[Brief]], limit: int = MOST_OF_A_KIND) -> list[tuple[list[Brief], float]]:
    """Return the groups that cost the most, each with its seconds."""
    found: list[tuple[list[Brief], float]] = []
    for cycles in sorted(groups, key=summed_seconds, reverse=True):
        # A group costs no more than its plain sum, which is far quicker to work out.
        if len(found) == limit and summed_seconds(cycles) <= min(seconds for _, seconds in found):
            break
        found.append((cycles, total_seconds_lost(cycles)))
        found = sorted(found, key=itemgetter(1), reverse=True)[:limit]
    return found


def summed_seconds(cycles: list[Brief]) -> float:
    """Return the sum of their times, in which an overlap counts twice."""
    return float(sum(map(attrgetter("seconds_lost"), cycles)))


def most_frequent(antipatterns: Iterable[Antipattern], at_least: int) -> list[Antipattern]:
    frequent = [antipattern for antipattern in antipatterns if antipattern.occurrence_count >= at_least]
    frequent.sort(key=lambda antipattern: antipattern.occurrence_count, reverse=True)
    return frequent[:MOST_OF_A_KIND]
