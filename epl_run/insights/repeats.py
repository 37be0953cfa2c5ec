"""What repeats in the history, with the evidence and an action. Nothing rests on one occurrence."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from epl_run.insights.entries import Entry, History
from epl_run.insights.groups import costliest, largest_groups, most_frequent, total_seconds_lost
from epl_run.insights.metrics import corrected_suggestions
from epl_run.insights.tasks import Task, count_passed_at_once
from epl_run.insights.wording import antipattern_evidence, command_of_key, cycles_evidence, duration
from epl_run.store.history_queries import Event
from epl_run.store.kb.antipattern import Antipattern
from epl_run.system import clock

# How often something must have happened to be reported.
MIN_REPEATS = 2
MIN_SAME_ERROR = 3
MIN_SAME_CATEGORY = 4
MIN_CLUSTER = 3
MIN_TASKS_FOR_STRENGTH = 10

# A strength is a command that passes at once in more than this share of its tasks.
STRONG_SUCCESS_RATE = 0.9
# An estimate is off if the fix took this many times as long.
OVERRUN_FACTOR = 1.5
UNDERRUN_FACTOR = 0.5
MIN_SHARE_OF_ESTIMATES_OFF = 0.25

MAX_COSTLY_COMMANDS = 3
MAX_FIXES_NAMED = 5

CATEGORY_ADVICE = {
    "build": "Build after each small change, so that one error shows at a time.",
    "runtime": "Run the changed path once, or cover it with a test, before going on.",
    "type": "Turn on type checking in the editor.",
    "test": "Run the nearest tests on each save, with `epl watch`.",
    "lint": "Have the editor format and lint on save.",
    "environment": "Put the set-up steps in one script, and run it after a pull.",
    "git": "Look at `git status` and fetch before you push or switch.",
    "network": "Check that the services it needs are up before you start.",
}


class Insight(NamedTuple):
    """The fields are its keys in JSON."""

    kind: str
    finding: str
    evidence: str
    action: str


def in_history(history: History, tasks: Sequence[Task]) -> list[Insight]:
    entries = [entry for entry in history.entries if entry.has_message and not entry.was_discarded]
    closed = [entry for entry in entries if entry.is_closed]
    return [
        *_repeated_errors(entries),
        *_categories(entries),
        *_clusters(entries),
        *_estimates(entries),
        *_corrections(history.events),
        *_costly_commands(closed),
        *_flaky_commands(closed),
        *_strengths(tasks),
    ]


def in_knowledge_base(antipatterns: Iterable[Antipattern], since: float) -> Iterator[Insight]:
    """Yield the frequent antipatterns, but not those that were last seen before the day of `since`."""
    first_day, _, _ = clock.stamp(since).partition("T")
    recent = []
    for antipattern in antipatterns:
        if not antipattern.last_seen or antipattern.last_seen >= first_day:
            recent.append(antipattern)
    for antipattern in most_frequent(recent, MIN_REPEATS):
        yield Insight(
            kind="antipattern",
            finding=f"{antipattern.class_} antipattern in {antipattern.language}: {antipattern.title}",
            evidence=antipattern_evidence(antipattern),
            action=antipattern.advice,
        )


def frequent_categories(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    return largest_groups(entries, lambda entry: entry.text("category"), MIN_SAME_CATEGORY)


def _repeated_errors(entries: list[Entry]) -> Iterator[Insight]:
    by_error = largest_groups(entries, lambda entry: entry.text("fingerprint"), MIN_SAME_ERROR)
    for cycles in by_error.values():
        message = cycles[-1].text("message")
        if fix := _latest_fix(cycles):
            action = f"The latest fix: {fix}. Head it off with a guardrail: see `epl guard`."
        else:
            action = "Find its cause: no fix is known."
        yield Insight(
            kind="repeated error",
            finding=f"The same error {len(cycles)} times: {message}",
            evidence=cycles_evidence(cycles),
            action=action,
        )


def _latest_fix(cycles: list[Entry]) -> str | None:
    for entry in reversed(cycles):
        if entry.was_fixed:
            return entry.resolution
    return None


def _categories(entries: list[Entry]) -> Iterator[Insight]:
    for category, cycles in frequent_categories(entries).items():
        yield Insight(
            kind="category",
            finding=f"{category} errors {len(cycles)} times",
            evidence=cycles_evidence(cycles),
            action=CATEGORY_ADVICE[category],
        )


class _ClusterRule(NamedTuple):
    """A kind of place in which errors may gather."""

    kind: str
    place_of: Callable[[Entry], str]
    min_share: float  # of all errors
    action: str


def _framework(entry: Entry) -> str:
    return entry.text("framework")


def _file_type(entry: Entry) -> str:
    _, extension = os.path.splitext(entry.text("file"))
    return extension


def _file(entry: Entry) -> str:
    if file := entry.text("file"):
        return f"{entry.project_name}/{file}"
    return ""


_CLUSTER_RULES = (
    _ClusterRule("framework", _framework, 0.5, "Read its guide on these errors; `epl list` has your fixes."),
    _ClusterRule("file type", _file_type, 0.5, "Add a linter or type checker for these files."),
    _ClusterRule("file", _file, 0.2, "Test it, or split it up."),
)


def _clusters(entries: list[Entry]) -> Iterator[Insight]:
    for rule in _CLUSTER_RULES:
        needed = max(MIN_CLUSTER, int(rule.min_share * len(entries)))
        for place, cycles in largest_groups(entries, rule.place_of, needed).items():
            yield Insight(
                kind=rule.kind,
                finding=f"{len(cycles)} of {len(entries)} errors are in {place}",
                evidence=cycles_evidence(cycles),
                action=rule.action,
            )


def _estimates(entries: list[Entry]) -> Iterator[Insight]:
    estimated = []
    overran = []
    underran = []
    for entry in entries:
        if not entry.facts.get("estimate") or not entry.is_timed:
            continue
        estimated.append(entry)
        factor = _times_its_estimate(entry)
        if factor >= OVERRUN_FACTOR:
            overran.append(entry)
        elif factor <= UNDERRUN_FACTOR:
            underran.append(entry)

    needed = max(MIN_REPEATS, MIN_SHARE_OF_ESTIMATES_OFF * len(estimated))
    if len(overran) >= needed:
        yield _wrong_estimates(overran, len(estimated), "longer")
    if len(underran) >= needed:
        yield _wrong_estimates(underran, len(estimated), "less long")


def _wrong_estimates(cycles: list[Entry], out_of: int, comparison: str) -> Insight:
    mean_factor = sum(map(_times_its_estimate, cycles)) / len(cycles)
    return Insight(
        kind="estimates",
        finding=f"{len(cycles)} of {out_of} fixes took much {comparison} than your estimate",
        evidence=cycles_evidence(cycles),
        action=f"Multiply such estimates by {mean_factor:.2g}.",
    )


def _times_its_estimate(entry: Entry) -> float:
    estimate: float = entry.facts["estimate"]
    return entry.seconds_lost / estimate


def _corrections(events: Sequence[Event]) -> Iterator[Insight]:
    by_category = largest_groups(corrected_suggestions(events), lambda event: event.category, MIN_REPEATS)
    for category, suggestions in by_category.items():
        distinct_fixes = list(dict.fromkeys(event.fix for event in suggestions))
        yield Insight(
            kind="corrections",
            finding=f"{len(suggestions)} suggestions for {category} errors were rejected or undone",
            evidence=", ".join(distinct_fixes[-MAX_FIXES_NAMED:]),
            action="Correct those fixes with `epl edit`, or `epl forget` them.",
        )


def _costly_commands(closed: list[Entry]) -> Iterator[Insight]:
    by_command = largest_groups(closed, lambda entry: entry.text("key"), MIN_REPEATS, limit=None)
    for cycles in costliest(by_command.values(), MAX_COSTLY_COMMANDS):
        command = cycles[-1].text("command")
        yield Insight(
            kind="costly command",
            finding=f"`{command}` has cost {duration(total_seconds_lost(cycles))}",
            evidence=cycles_evidence(cycles),
            action=f"Look at `epl preflight -- {command}` before you run it.",
        )


def _flaky_commands(closed: list[Entry]) -> Iterator[Insight]:
    flaky = [entry for entry in closed if entry.facts.get("flaky")]
    by_command = largest_groups(flaky, lambda entry: entry.text("key"), MIN_REPEATS)
    for cycles in by_command.values():
        command = cycles[-1].text("command")
        yield Insight(
            kind="flaky command",
            finding=f"`{command}` is flaky: it passed {len(cycles)} times with nothing changed",
            evidence=cycles_evidence(cycles),
            action="Look for a timeout, an order or a service that it depends on.",
        )


def _strengths(tasks: Sequence[Task]) -> Iterator[Insight]:
    by_command = largest_groups(tasks, lambda task: task.passing_run.key, MIN_TASKS_FOR_STRENGTH)
    for key, of_command in by_command.items():
        total = len(of_command)
        at_once = count_passed_at_once(of_command)
        if at_once > STRONG_SUCCESS_RATE * total:
            yield Insight(
                kind="strength",
                finding=f"`{command_of_key(key)}` passes at once {at_once / total:.0%} of the time",
                evidence=f"{at_once} of {total} tasks",
                action="Keep running it after each small change.",
            )
