"""What repeats in the history, with the evidence and an action.

Nothing rests on one occurrence, and a finding for which the person's own history shows nothing to do is left out.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from epl_run.insights.groups import costliest, largest_groups, most_frequent
from epl_run.insights.history import History
from epl_run.insights.remedies import Remedies, Remedy
from epl_run.insights.showings import Showing
from epl_run.insights.wording import antipattern_evidence, cycles_evidence, duration, times
from epl_run.kb.advice import is_general
from epl_run.problems import Problem
from epl_run.store.history_briefs import Brief
from epl_run.store.kb.antipattern import Antipattern
from epl_run.system import clock

# How often something must have happened to be reported.
MIN_REPEATS = 2
MIN_SAME_ERROR = 3
MIN_SAME_CATEGORY = 4
MIN_CLUSTER = 3

# An estimate is off if the fix took this many times as long.
OVERRUN_FACTOR = 1.5
UNDERRUN_FACTOR = 0.5
MIN_SHARE_OF_ESTIMATES_OFF = 0.25

MAX_COSTLY_COMMANDS = 3
MAX_COMMANDS_TRIED = 10
MAX_FIXES_NAMED = 5
MAX_EXAMPLE = 200


class Insight(NamedTuple):
    """The fields are its keys in JSON."""

    kind: str
    finding: str
    evidence: str
    action: str


class _ClusterRule(NamedTuple):
    """A kind of place in which errors may gather."""

    kind: str
    place_of: Callable[[Brief], str | None]
    min_share: float  # of all errors


def in_history(history: History) -> list[Insight]:
    finder = _Finder(history)
    # The order matters: a fix is given once, under the first finding that it answers.
    return [
        *finder.repeated_errors(),
        *finder.categories(),
        *finder.clusters(),
        *finder.estimates(),
        *finder.corrections(),
        *islice(finder.costly_commands(), MAX_COSTLY_COMMANDS),
        *finder.flaky_commands(),
    ]


def frequent_categories(cycles: Iterable[Brief]) -> dict[str, list[Brief]]:
    return largest_groups(cycles, attrgetter("category"), MIN_SAME_CATEGORY)


class _Finder:
    def __init__(self, history: History) -> None:
        self.history = history
        self.cycles = [cycle for cycle in history.cycles if cycle.has_message and cycle.ending != "discarded"]
        self.remedies = Remedies(history)
        self._patterns_answered: set[str] = set()

    def repeated_errors(self) -> Iterator[Insight]:
        for cycles in largest_groups(self.cycles, attrgetter("error"), MIN_SAME_ERROR).values():
            remedy = self._new_remedy(cycles)
            if remedy is None:
                continue
            finding = f"The same error {len(cycles)} times: {remedy.message}"
            if remedy.has_other_wordings:
                finding = f"The same kind of error {len(cycles)} times, such as: {remedy.message}"
            action = remedy.action
            if guardrail := _guardrail_against(remedy):
                action += f" It has a guardrail, {guardrail}; `epl guard` lists its checks."
            yield self._insight("repeated error", finding, cycles, action)

    def categories(self) -> Iterator[Insight]:
        for category, cycles in frequent_categories(self.cycles).items():
            yield from self._if_it_has_a_remedy("category", f"{category} errors {len(cycles)} times", cycles)

    def clusters(self) -> Iterator[Insight]:
        total = len(self.cycles)
        for rule in _CLUSTER_RULES:
            needed = max(MIN_CLUSTER, int(rule.min_share * total))
            for place, cycles in largest_groups(self.cycles, rule.place_of, needed).items():
                yield from self._if_it_has_a_remedy(
                    rule.kind, f"{len(cycles)} of {total} errors are in {place}", cycles
                )

    def costly_commands(self) -> Iterator[Insight]:
        closed = [cycle for cycle in self.cycles if cycle.ending != "open"]
        by_command = largest_groups(closed, attrgetter("key"), MIN_REPEATS, limit=None)
        for cycles, seconds in costliest(by_command.values(), MAX_COMMANDS_TRIED):
            finding = f"`{self._command_of(cycles)}` has cost {duration(seconds)}"
            yield from self._if_it_has_a_remedy("costly command", finding, cycles)

    def flaky_commands(self) -> Iterator[Insight]:
        flaky = [cycle for cycle in self.cycles if cycle.ending == "flaky"]
        for cycles in largest_groups(flaky, attrgetter("key"), MIN_REPEATS).values():
            finding = f"`{self._command_of(cycles)}` is flaky: it passed {len(cycles)} times with nothing changed"
            commonest, *_ = largest_groups(cycles, attrgetter("error"), at_least=1).values()
            for latest in self.history.entries_of(commonest[-1:]):
                action = f'When it fails with "{latest.text("message")}", run it again before you change anything.'
                yield self._insight("flaky command", finding, cycles, action)

    def estimates(self) -> Iterator[Insight]:
        estimated = [cycle for cycle in self.cycles if cycle.estimate and cycle.is_timed]
        overran = [cycle for cycle in estimated if _times_its_estimate(cycle) >= OVERRUN_FACTOR]
        underran = [cycle for cycle in estimated if _times_its_estimate(cycle) <= UNDERRUN_FACTOR]
        needed = max(MIN_REPEATS, MIN_SHARE_OF_ESTIMATES_OFF * len(estimated))
        for cycles, comparison in ((overran, "longer"), (underran, "less long")):
            if len(cycles) < needed:
                continue
            finding = f"{len(cycles)} of {len(estimated)} fixes took much {comparison} than your estimate"
            mean_seconds = sum(cycle.seconds_lost for cycle in cycles) / len(cycles)
            mean_estimate = sum(cycle.estimate or 0 for cycle in cycles) / len(cycles)
            action = f"Allow {duration(mean_seconds)} for such a fix, where you have allowed {duration(mean_estimate)}."
            yield self._insight("estimates", finding, cycles, action)

    def corrections(self) -> Iterator[Insight]:
        corrected = self.history.corrected_showings()
        for category, showings in largest_groups(corrected, attrgetter("category"), MIN_REPEATS).items():
            action = self._action_on_corrected(showings)
            if action is None:
                continue
            distinct_fixes = list(dict.fromkeys(showing.fix for showing in showings))
            yield Insight(
                kind="corrections",
                finding=f"{len(showings)} suggestions for {category} errors were rejected, undone or rolled back",
                evidence=", ".join(distinct_fixes[-MAX_FIXES_NAMED:]),
                action=action,
            )

    def _action_on_corrected(self, showings: list[Showing]) -> str | None:
        """Name the fix that failed most often, of those that are still the person's own to edit."""
        for fix_id, of_fix in largest_groups(showings, attrgetter("fix"), at_least=1, limit=None).items():
            pattern_id, _, _ = fix_id.rpartition(".")
            pattern = self.remedies.store.get(pattern_id)
            if pattern and fix_id in map(pattern.fix_id, pattern.fixes):
                record = f"{fix_id} was taken back {times(len(of_fix))}"
                return f"{record}. See `epl show {fix_id}`, and correct it with `epl edit {pattern_id}`."
        return None

    def _if_it_has_a_remedy(self, kind: str, finding: str, cycles: list[Brief]) -> Iterator[Insight]:
        if remedy := self._new_remedy(cycles):
            yield self._insight(kind, finding, cycles, remedy.with_its_error)

    def _new_remedy(self, cycles: list[Brief]) -> Remedy | None:
        """Return what would help these cycles most, unless an earlier finding has dealt with that error."""
        remedy = next(self.remedies.for_cycles(cycles), None)
        if remedy is None or remedy.pattern.id in self._patterns_answered:
            return None
        self._patterns_answered.add(remedy.pattern.id)
        return remedy

    def _insight(self, kind: str, finding: str, cycles: list[Brief], action: str) -> Insight:
        return Insight(kind, finding, cycles_evidence(self.history, cycles), action)

    def _command_of(self, cycles: list[Brief]) -> str:
        return "".join(entry.text("command") for entry in self.history.entries_of(cycles[-1:]))


def _guardrail_against(remedy: Remedy) -> str | None:
    """Return the id of a guardrail that would warn of the error now, in the project that last had it."""
    from epl_run.store import guardrail_file, guardrail_state

    try:
        guardrails = guardrail_file.load()
    except Problem:  # then none of them warns, and `epl doctor` names the line at fault
        return None
    root = remedy.cycles[-1].root
    for guardrail in guardrails:
        if guardrail.pattern_uid not in remedy.pattern.uids or guardrail.removed or guardrail.muted:
            continue
        can_warn = any(check.kind != "reminder" and check.project == root for check in guardrail.checks)
        if can_warn and not guardrail_state.record_of(guardrail.id).is_in_vain:
            return guardrail.id
    return None


def _times_its_estimate(cycle: Brief) -> float:
    return cycle.seconds_lost / (cycle.estimate or 1)


def _file_type(cycle: Brief) -> str | None:
    return cycle.file and _extension(cycle.file)


def _file(cycle: Brief) -> str | None:
    return cycle.file and _in_project(cycle.root, cycle.file)


@cache
def _extension(file: str) -> str:
    _, extension = os.path.splitext(file)
    return extension


@cache
def _in_project(root: str, file: str) -> str:
    return f"{os.path.basename(root)}/{file}"


_CLUSTER_RULES = (
    _ClusterRule("file", _file, 0.2),
    _ClusterRule("framework", attrgetter("framework"), 0.5),
    _ClusterRule("file type", _file_type, 0.5),
)


def in_knowledge_base(antipatterns: Iterable[Antipattern], since: float) -> Iterator[Insight]:
    """Yield the frequent antipatterns, but not those that were last seen before the day of `since`."""
    first_day, _, _ = clock.stamp(since).partition("T")
    recent = []
    for antipattern in antipatterns:
        is_recent = not antipattern.last_seen or antipattern.last_seen >= first_day
        if is_recent and action_against(antipattern):
            recent.append(antipattern)
    for antipattern in most_frequent(recent, MIN_REPEATS):
        yield Insight(
            kind="antipattern",
            finding=f"{antipattern.class_} antipattern in {antipattern.language}: {antipattern.title}",
            evidence=antipattern_evidence(antipattern),
            action=action_against(antipattern) or "",
        )


def action_against(antipattern: Antipattern) -> str | None:
    """Return how the person once mended it, or else the advice for its own rule."""
    before = " ".join((antipattern.example_before or "").split())
    after = " ".join((antipattern.example_after or "").split())
    if before and after and len(before + after) <= MAX_EXAMPLE:
        return f"Mend it as you did before: `{before}` became `{after}`."
    if is_general(antipattern.advice):
        return None
    return antipattern.advice
