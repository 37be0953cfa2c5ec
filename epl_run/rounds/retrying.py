"""Whether a round did again the work in which an error came. Many watchers redo only what a save touches."""

import os
import re

from epl_run.changes import kinds
from epl_run.diagnostics.verdicts import TEST_PASSED
from epl_run.model import Error, RoundFacts, Run
from epl_run.rounds import wording
from epl_run.rounds.evidence import Showing, is_found_by_reading
from epl_run.rounds.wording import Kind

# Example: ok  	shop/cart	0.004s
_PACKAGE_PASSED = r"ok\s+\S+\s+[\d(]|PASS$"
# Example: Successfully compiled 1 file with Babel (9ms).
_ONE_FILE = r"\b1 (?:file|module|page)\b"
# Example: FAIL src/cart.test.js
_FAILED_FILE = r"\s*(?:FAIL\b|[❯×✖✗])"
# Example: cart > adds the tax
_BETWEEN_TITLES = r" [>›] |::"


def was_tried_again(error: Error, failed: Run, showing: Showing, errors_now: tuple[Error, ...] = ()) -> bool:
    """`errors_now` are those of the round, if it failed too."""
    if failed.request:
        return True
    facts = failed.round or RoundFacts()
    if error.test or error.category == "test" or facts.tests_run:
        return _ran_its_test(error, _test_files_of(error, failed), facts, showing, errors_now)
    is_of_all_the_work = showing.is_first or (facts.watcher or error.tool) in showing.judged_by
    return is_of_all_the_work or _redid_its_file(error, facts, showing, errors_now)


def _redid_its_file(error: Error, facts: RoundFacts, showing: Showing, errors_now: tuple[Error, ...]) -> bool:
    own_files = _files_of(error) or list(facts.files)
    if not own_files or any(path in own_files or _bears_on(error, path) for path in showing.saved):
        return True
    if errors_now:
        is_about_the_saved_alone = all(other.file in showing.saved for other in errors_now)
        return not (is_about_the_saved_alone and is_found_by_reading(error))
    return not _tells_only_of_other_files(own_files, showing)


def _files_of(error: Error) -> list[str]:
    return [path for path in (error.file, *(place.file for place in error.stack)) if path]


def _test_files_of(error: Error, failed: Run) -> list[str]:
    """The lines around an error may name other tests too, so they count only where it has no file of its own."""
    own_files = list(filter(kinds.is_test, _files_of(error)))
    if own_files or not failed.round or len(failed.errors) > 1:
        return own_files
    return list(filter(kinds.is_test, failed.round.files))


def _bears_on(error: Error, saved: str) -> bool:
    stem, _, _ = os.path.basename(saved).lstrip("_").partition(".")
    is_named = bool(stem) and re.search(rf"\b{re.escape(stem)}\b", error.message) is not None
    return is_named or kinds.is_config(saved)


def _tells_only_of_other_files(own_files: list[str], showing: Showing) -> bool:
    results = [line for line in showing.lines if wording.kind_of(line) in (Kind.SUCCESS, Kind.OTHER)]
    if any(wording.names_any(line, own_files) for line in results):
        return False
    return any(wording.names_any(line, showing.saved) or re.search(_ONE_FILE, line) for line in results)


def _ran_its_test(
    error: Error, own_files: list[str], facts: RoundFacts, showing: Showing, errors_now: tuple[Error, ...]
) -> bool:
    title = re.split(_BETWEEN_TITLES, error.test or "")[-1]
    ticked = [line for line in showing.lines if TEST_PASSED.search(line) and not re.match(_PACKAGE_PASSED, line)]
    if title and any(title in line for line in ticked):
        return True
    tests_run, tests_left_out = wording.count_tests(showing.lines)
    if tests_left_out > facts.tests_left_out:
        return False
    if _reports_on(own_files, showing, errors_now):
        return True
    ticks_other_tests = title and any(len(line.split()) > 1 for line in ticked)
    if showing.still_failing_in or ticks_other_tests:
        return False
    return tests_run >= facts.tests_run and not _names_other_tests(showing.lines, own_files)


def _reports_on(test_files: list[str], showing: Showing, errors_now: tuple[Error, ...]) -> bool:
    """vitest lists a file that failed in an earlier round as failed, though it has not run it."""
    if any(path in test_files for other in errors_now for path in _files_of(other)):
        return True
    lines = [line for line in showing.lines if wording.names_any(line, test_files)]
    results = [line for line in lines if wording.kind_of(line) is not Kind.ANSWER]
    return bool(results) and not any(re.match(_FAILED_FILE, line) for line in results)


def _names_other_tests(lines: list[str], own_files: list[str]) -> bool:
    named = [path for line in lines for path in wording.paths_in(line) if kinds.is_test(path)]
    return not all(wording.names_any(path, own_files) for path in named)
