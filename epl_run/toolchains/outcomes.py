"""What a test runner's output shows: that no test ran, or that one earlier failed test has passed."""

import os
import re

from epl_run.toolchains import covering, places
from epl_run.toolchains.command import Command, parse
from epl_run.toolchains.invocation import Invocation
from epl_run.toolchains.parts import parts_of
from epl_run.toolchains.tool import PATHS, Phrases

# A run with one of these is another run, in which a test of the same name shows nothing.
_NOT_TO_ADD = ("differs", "silences", "rewrites")
_NOT_TO_DROP = ("differs", "enables", "widens")
# Longer lines are data that a test printed, and would only slow the expressions down.
_MAX_LINE = 1000


def ran_nothing(invocation: Invocation, status: int, output: str) -> bool:
    """Whether the run selected no tests, whatever its status."""
    runners = [part.tool.phrases for part in parts_of(invocation.command) if part.tool.phrases]
    if not runners or any(_says(phrases.some_ran, output) for phrases in runners):
        return False
    return all(status == phrases.status_if_none_ran or _says(phrases.none_ran, output) for phrases in runners)


def verdict_on(invocation: Invocation, output: str, test: str, file: str | None, failed: Invocation) -> str | None:
    """Return what a passing run shows of a test that failed earlier: "named", "selected" or None.

    It is "named" if the output names the test as passed, and "selected" if the command surely ran it.
    """
    failed_parts = parts_of(failed.command)
    for part in parts_of(invocation.command):
        phrases = part.tool.phrases
        if not phrases:
            continue
        # An error may be placed in the code under test, which does not say where the test is.
        test_file = file if file and re.search(phrases.test_files, os.path.basename(file)) else None
        if not any(_is_comparable(part, other, test_file) for other in failed_parts):
            continue
        if _is_named(part, phrases, output, test, test_file):
            return "named"
        ran_all = _says(phrases.some_ran, output) and not _says(phrases.skipped, output)
        if ran_all and phrases.selects and phrases.selects(part, test, test_file):
            return "selected"
    return None


def _lines(output: str) -> list[str]:
    return [line for line in output.splitlines() if len(line) <= _MAX_LINE]


def _says(phrase: str, output: str) -> bool:
    return bool(phrase) and any(map(re.compile(phrase).search, _lines(output)))


def _is_comparable(passed: Command, failed: Command, file: str | None) -> bool:
    """Whether both are runs of one tool's tests, in one package and under the same conditions."""
    if not covering.is_same_job(passed, failed) or passed.is_informational:
        return False
    new = {flag.text for flag in passed.flags}
    old = {flag.text for flag in failed.flags}
    if any(flag.text not in old for flag in passed.flags_that(*_NOT_TO_ADD)):
        return False
    if any(flag.text not in new for flag in failed.flags_that(*_NOT_TO_DROP)):
        return False
    if passed.job.operands == PATHS:
        return places.home_of(passed) == places.home_of(failed) and _may_reach(passed, failed, file)
    return places.works_on_all_of(passed, failed) or _is_in_one_member(passed, failed, file)


def _may_reach(passed: Command, failed: Command, file: str | None) -> bool:
    """Whether the passing run checks the test's file or a part of it."""
    includes = passed.job.includes or covering.path_includes
    wanted = [file] if file else covering.paths_of(failed)
    return any(includes(mine, path) or includes(path, mine) for mine in covering.paths_of(passed) for path in wanted)


def _is_in_one_member(passed: Command, failed: Command, file: str | None) -> bool:
    """Whether a whole workspace failed, and the passing run is of the member that holds the file."""
    if not file or not places.works_on_all_of(failed, passed):
        return False
    run_beside_file = parse([passed.program, *passed.subcommand], os.path.dirname(file))
    return places.works_on_all_of(passed, run_beside_file)


def _is_named(command: Command, phrases: Phrases, output: str, test: str, file: str | None) -> bool:
    for name, named_file in _passed_tests(phrases, output):
        is_same_file = not named_file or not file or _is_path_of(command, named_file, file)
        if name.replace("::", ".") == test.replace("::", ".") and is_same_file:
            return True
    return False


def _passed_tests(phrases: Phrases, output: str) -> list[tuple[str, str]]:
    if phrases.passed_tests:
        return phrases.passed_tests("\n".join(_lines(output)))
    if not phrases.passed:
        return []
    matches = filter(None, map(re.compile(phrases.passed).search, _lines(output)))
    return [(match["test"], match.groupdict().get("file") or "") for match in matches]


def _is_path_of(command: Command, printed: str, file: str) -> bool:
    """Runners print a path from the working folder, or from the package's."""
    folders = (command.folder, places.home_of(command))
    return any(os.path.normpath(os.path.join(folder, printed)) == file for folder in folders)
