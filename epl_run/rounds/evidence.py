"""Whether a round shows that the work of an earlier failure has now been done. Silence and a restart do not."""

from collections.abc import Mapping
from enum import Enum, auto
from types import MappingProxyType
from typing import NamedTuple

from epl_run.changes import kinds
from epl_run.changes.held import HeldFiles
from epl_run.model import Error, RoundFacts, Run
from epl_run.rounds import wording
from epl_run.rounds.requests import Request
from epl_run.rounds.wording import Kind

# An error may take longer than it did last time, so a round must outlast that time by a factor.
FACTOR_AFTER_SUCCESS = 1.2
FACTOR_WITH_NO_WORD = 1.5
MORE_SECONDS_WITH_NO_WORD = 1.5
# A word of success that the failed round never got to needs no longer a rest than this.
LONGEST_REST_AFTER_SUCCESS = 2.5
# A start prints much that a restart does not, and takes longer.
MORE_SECONDS_AT_THE_START = 3.0


class Showing(NamedTuple):
    """What a round has shown. Its lines are masked."""

    facts: RoundFacts
    files: HeldFiles  # as they were when the work began
    lines: list[str]
    saved: list[str]  # the files that were saved just before
    is_first: bool = False
    is_announced: bool = False  # whether a known tool said that it began
    seconds_printing: float = 0
    all_clear_from: tuple[str, ...] = ()  # known tools
    judged_by: tuple[str, ...] = ()  # those known tools that end each round with a report on all their work
    still_failing_in: tuple[str, ...] = ()  # those of them that have reported failures, but printed none
    answered: Request | None = None
    texts_before_saves: Mapping[str, bytes] = MappingProxyType({})  # of the files that have been saved again since


class Needs(Enum):
    """What must have been done since the failure, for a round to count. A typed command always does."""

    NOTHING = auto()
    A_CHANGE = auto()
    A_RELATED_EDIT = auto()  # of a file or a name that the error involves
    A_NEAR_EDIT = auto()  # of the function at fault or one that it calls, or of the error's name


class Proof(NamedTuple):
    seconds: float  # how long the round must have been free of errors
    needs: Needs = Needs.NOTHING


def proof_against(failed: Run, showing: Showing) -> Proof | None:
    """Return what it takes for a round with no error to pass this failure, or None if it cannot."""
    if showing.answered or failed.request:
        return _proof_by_request(failed, showing.answered)
    if wording.is_still_at_work(showing.lines):
        return None
    facts = failed.round or RoundFacts()
    owner = facts.watcher or failed.errors[0].tool
    may_have_passed_some_tests = owner in showing.still_failing_in and facts.tests_run > 0
    if owner in showing.all_clear_from or may_have_passed_some_tests:
        return Proof(0)
    if facts.watcher or _still_fails(failed, showing.lines):
        return None
    return _proof_by_wording(failed, _kinds_of_news(facts, showing), showing)


def _proof_by_request(failed: Run, answered: Request | None) -> Proof | None:
    if answered is None or answered.key != failed.request:
        return None
    # The same address may have been sent other data.
    return Proof(0, Needs.A_RELATED_EDIT) if answered.has_a_body else Proof(0)


def is_found_by_reading(error: Error) -> bool:
    """Return whether a tool can find it in one file, with no need to run the program."""
    return error.category != "runtime" and not error.stack and not error.test


def _still_fails(failed: Run, lines: list[str]) -> bool:
    text = "\n".join(lines)
    return any(error.message in text for error in failed.errors) or Kind.FAILURE in map(wording.kind_of, lines)


def _kinds_of_news(facts: RoundFacts, showing: Showing) -> set[Kind]:
    """What the failed round printed as well shows nothing. Nor does a line that only names the saved file."""
    news = set()
    for line in showing.lines:
        kind = wording.kind_of(line)
        only_names_the_save = kind is Kind.OTHER and wording.names_any(line, showing.saved)
        if line.strip() and wording.shape_of(line) not in facts.printed and not only_names_the_save:
            news.add(kind)
    tests_run, _ = wording.count_tests(showing.lines)
    if tests_run and facts.tests_run:  # some runners count the tests that passed before they list the failures
        news.add(Kind.SUCCESS)
    is_of_another_tools_work = not set(showing.judged_by).isdisjoint(showing.all_clear_from)
    return news & {Kind.SERVING} if is_of_another_tools_work else news


def _proof_by_wording(failed: Run, news: set[Kind], showing: Showing) -> Proof | None:
    if not (showing.saved or showing.is_first or showing.is_announced):
        return None
    if Kind.SUCCESS in news or Kind.SERVING in news:
        return Proof(_seconds_after_success(failed, news, showing), _needs_after_success(failed, showing))
    has_got_further = Kind.WAITING in news or Kind.OTHER in news
    if has_got_further and not showing.is_first:
        # A compiler has been through all of a file, but a program may not have reached the line again.
        needs = Needs.A_RELATED_EDIT if is_found_by_reading(failed.errors[0]) else Needs.A_NEAR_EDIT
        return Proof(failed.seconds * FACTOR_WITH_NO_WORD + MORE_SECONDS_WITH_NO_WORD, needs)
    return None


def _seconds_after_success(failed: Run, news: set[Kind], showing: Showing) -> float:
    seconds = failed.seconds * FACTOR_AFTER_SUCCESS
    last_line = next(line for line in reversed(showing.lines) if line.strip())
    if failed.round and Kind.SUCCESS in news and wording.says_it_watches(last_line):
        return 0
    if showing.is_first:
        return seconds + MORE_SECONDS_AT_THE_START
    return min(seconds, showing.seconds_printing + LONGEST_REST_AFTER_SUCCESS)


def _needs_after_success(failed: Run, showing: Showing) -> Needs:
    if showing.is_first:
        return Needs.NOTHING
    # A tool may redo only what was saved, and not say so.
    error = failed.errors[0]
    lies_elsewhere = error.file and error.file not in showing.saved and is_found_by_reading(error)
    if lies_elsewhere and not any(map(kinds.is_config, showing.saved)):
        return Needs.A_RELATED_EDIT
    return Needs.A_CHANGE
