"""Whether a round shows that the work of an earlier failure has now been done. Silence and a restart do not."""

import os
import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from epl_run.changes import kinds
from epl_run.changes.held import HeldFiles
from epl_run.diagnostics.verdicts import TEST_PASSED
from epl_run.model import Error, RoundFacts, Run
from epl_run.rounds import wording
from epl_run.rounds.requests import Request
from epl_run.rounds.wording import Kind

# An error may take longer than it did last time, so the wait is that time by a factor, and some seconds more.
AFTER_A_WORD_OF_SUCCESS = (1.2, 0.0)
WITH_NO_SUCH_WORD = (2.0, 2.5)
# A start prints much that a restart does not, and takes longer.
MORE_SECONDS_AT_THE_START = 3.0

_PATH = r"[\w./@+-]*\w\.[A-Za-z]\w*"
# Example: ok  	shop/cart	0.004s
_PACKAGE_PASSED = r"ok\s+\S+\s+[\d(]|PASS$"
# Example: Successfully compiled 1 file with Babel (9ms).
_ONE_FILE = r"\b1 (?:file|module)\b"


class Showing(NamedTuple):
    """What a round has shown. Its lines are masked."""

    facts: RoundFacts
    files: HeldFiles  # as they were when the work began
    lines: list[str]
    saved: list[str]  # the files that were saved just before
    is_first: bool = False
    is_announced: bool = False  # whether a known tool said that it began
    all_clear_from: tuple[str, ...] = ()  # known tools
    judged_by: tuple[str, ...] = ()  # those known tools that report on the whole of their work in each round
    answered: Request | None = None
    texts_before_saves: Mapping[str, bytes] = MappingProxyType({})  # of the files that have been saved again since


class Proof(NamedTuple):
    seconds: float  # how long the round must have been free of errors
    needs_a_change: bool = False  # whether a file must have changed, or a command been typed, since the failure
    needs_a_likely_edit: bool = False  # whether the error must also point at something that changed


def proof_against(failed: Run, showing: Showing) -> Proof | None:
    """Return what it takes for a round with no error to pass this failure, or None if it cannot."""
    if failed.request or showing.answered:
        is_the_request = showing.answered is not None and showing.answered.key == failed.request
        return (
            Proof(0, needs_a_likely_edit=showing.answered.has_a_body) if showing.answered and is_the_request else None
        )
    facts = failed.round or RoundFacts()
    owner = facts.watcher or failed.errors[0].tool
    if owner in showing.all_clear_from:
        return Proof(0)
    if facts.watcher or not (showing.saved or showing.is_first or showing.is_announced):
        return None
    return _proof_by_wording(failed, facts, showing)


def _proof_by_wording(failed: Run, facts: RoundFacts, showing: Showing) -> Proof | None:
    judged = [(line, wording.kind_of(line)) for line in showing.lines if line.strip()]
    if any(kind is Kind.FAILURE for _, kind in judged) or _repeats_an_error(failed, showing.lines):
        return None
    # What the failed round printed as well shows nothing.
    news = [(line, kind) for line, kind in judged if wording.shape_of(line) not in facts.printed]
    if not set(showing.judged_by).isdisjoint(showing.all_clear_from):  # the good news is of another tool's work
        news = [(line, kind) for line, kind in news if kind is Kind.SERVING]
    kinds_of_news = {kind for _, kind in news}
    start_seconds = MORE_SECONDS_AT_THE_START if showing.is_first else 0
    if Kind.SUCCESS in kinds_of_news or Kind.SERVING in kinds_of_news:
        last_line, _ = judged[-1]
        if wording.says_it_watches(last_line) and Kind.SUCCESS in kinds_of_news and failed.round:
            return Proof(0, needs_a_change=True)
        return Proof(_wait(failed, AFTER_A_WORD_OF_SUCCESS) + start_seconds, needs_a_change=True)
    has_got_further = Kind.WAITING in kinds_of_news or any(_is_own_output(line, kind, showing) for line, kind in news)
    if has_got_further and not showing.is_first:
        return Proof(_wait(failed, WITH_NO_SUCH_WORD), needs_a_likely_edit=True)
    return None


def _wait(failed: Run, rule: tuple[float, float]) -> float:
    factor, more_seconds = rule
    return failed.seconds * factor + more_seconds


def _repeats_an_error(failed: Run, lines: list[str]) -> bool:
    text = "\n".join(lines)
    return any(error.message in text for error in failed.errors)


def _is_own_output(line: str, kind: Kind, showing: Showing) -> bool:
    """A line that names the saved file only says that the save was noticed."""
    return kind is Kind.OTHER and not _names_any(line, showing.saved)


def was_tried_again(error: Error, failed: Run, showing: Showing, errors_now: tuple[Error, ...] = ()) -> bool:
    """Return whether the round did the work in which the error came. Many watchers redo only what a save touches."""
    if failed.request:
        return True
    facts = failed.round or RoundFacts()
    if error.test or error.category == "test" or facts.tests_run:
        return _ran_its_test(error, facts, showing.lines)
    is_of_the_whole = showing.is_first or (facts.watcher or error.tool) in showing.judged_by
    if is_of_the_whole or not error.file or error.stack or error.category == "runtime":
        return True
    if error.file in showing.saved or any(_bears_on(error, path) for path in showing.saved):
        return True
    if errors_now:
        return not all(other.file in showing.saved for other in errors_now)
    return not _is_about_other_files(error, showing)


def _bears_on(error: Error, saved: str) -> bool:
    stem, _, _ = os.path.basename(saved).lstrip("_").partition(".")
    is_named = bool(stem) and re.search(rf"\b{re.escape(stem)}\b", error.message) is not None
    return is_named or kinds.is_config(saved)


def _is_about_other_files(error: Error, showing: Showing) -> bool:
    results = [line for line in showing.lines if wording.kind_of(line) in (Kind.SUCCESS, Kind.OTHER)]
    if any(_names_any(line, [error.file or ""]) for line in results):
        return False
    return any(_names_any(line, showing.saved) or re.search(_ONE_FILE, line) for line in results)


def _names_any(line: str, paths: list[str]) -> bool:
    named = {os.path.basename(path) for path in re.findall(_PATH, line[: wording.MAX_CHARACTERS])}
    return any(os.path.basename(path) in named for path in paths)


def _ran_its_test(error: Error, facts: RoundFacts, lines: list[str]) -> bool:
    tests_run, tests_left_out = wording.count_tests(lines)
    title = re.split(r" [>›] |::", error.test or "")[-1]
    if title and any(TEST_PASSED.search(line) and title in line for line in lines):
        return True
    if tests_left_out > facts.tests_left_out:
        return False
    own_files = [path for path in _files_of(error) if kinds.is_test(path)]
    results = [line for line in lines if wording.kind_of(line) is not Kind.ANSWER]
    if any(_ends_with_any(line, own_files) for line in results):
        return True
    lists_other_tests = any(TEST_PASSED.search(line) and not re.match(_PACKAGE_PASSED, line) for line in results)
    if (title and lists_other_tests and tests_run <= 1 < facts.tests_run + 1) or _names_other_tests(lines, own_files):
        return False
    return tests_run >= facts.tests_run and not (lists_other_tests and not tests_run)


def _files_of(error: Error) -> list[str]:
    return [path for path in (error.file, *(place.file for place in error.stack)) if path]


def _paths_in(line: str) -> list[str]:
    return [path.removeprefix("./") for path in re.findall(_PATH, line[: wording.MAX_CHARACTERS])]


def _ends_with_any(line: str, files: list[str]) -> bool:
    """Two folders may each have a file of that name."""
    return any(_are_one_file(path, file) for path in _paths_in(line) for file in files)


def _are_one_file(printed: str, file: str) -> bool:
    return f"/{file}".endswith(f"/{printed}") or printed.endswith(f"/{file}")


def _names_other_tests(lines: list[str], own_files: list[str]) -> bool:
    named = [path for line in lines for path in _paths_in(line) if kinds.is_test(path)]
    return any(not any(_are_one_file(path, file) for file in own_files) for path in named)
