"""What a test runner's output shows: that no test ran, or that one earlier failed test has passed."""

import os
import re

from epl_run.toolchains import places
from epl_run.toolchains.command import Command, parse
from epl_run.toolchains.covering import does_job_of
from epl_run.toolchains.flag_rules import has_same_conditions
from epl_run.toolchains.invocation import Invocation
from epl_run.toolchains.operand_rules import path_includes, paths_of
from epl_run.toolchains.parts import parts_of
from epl_run.toolchains.tool import PATHS, Phrases

# Longer lines are data that a test printed, and would only slow the expressions down.
_MAX_LINE = 1000


def ran_nothing(invocation: Invocation, status: int, output: str) -> bool:
    """Whether the run selected no tests, whatever its status."""
    parts = parts_of(invocation.command)
    runners = [part.tool.phrases for part in parts if part.tool.phrases]
    later_step_may_have_failed = status != 0 and not parts[-1].tool.phrases
    if not runners or later_step_may_have_failed:
        return False
    text = _short_lines(output)
    return all(_says_none_ran(phrases, status, text) for phrases in runners)


def verdict_on(invocation: Invocation, output: str, test: str, file: str | None, failed: Invocation) -> str | None:
    """Return what a passing run shows of a test that failed earlier: "named", "selected" or None.

    It is "named" if the output names the test as passed, and "selected" if the command surely ran it.
    """
    text = _short_lines(output)
    for part in parts_of(invocation.command):
        phrases = part.tool.phrases
        if not phrases:
            continue
        test_file = _file_of_tests(phrases, file)
        if not any(_is_comparable(part, other, test_file) for other in parts_of(failed.command)):
            continue
        if _is_named(part, phrases, text, test, test_file):
            return "named"
        if _is_selected(part, phrases, text, test, test_file):
            return "selected"
    return None


def _short_lines(output: str) -> str:
    return "\n".join(line for line in output.splitlines() if len(line) <= _MAX_LINE)


def _says(phrase: str, text: str) -> bool:
    return bool(phrase) and re.search(phrase, text, re.MULTILINE) is not None


def _says_none_ran(phrases: Phrases, status: int, text: str) -> bool:
    says_none = status == phrases.status_if_none_ran or _says(phrases.none_ran, text)
    return says_none and not _says(phrases.some_ran, text)


def _file_of_tests(phrases: Phrases, file: str | None) -> str | None:
    """An error may be placed in the code under test, which does not say where the test is."""
    if file and re.search(phrases.test_files, os.path.basename(file)):
        return file
    return None


def _is_comparable(passed: Command, failed: Command, file: str | None) -> bool:
    """Whether both are runs of one tool's tests, in one package and under the same conditions."""
    if not does_job_of(passed, failed) or not has_same_conditions(passed, failed):
        return False
    if passed.job.operands == PATHS:
        return places.home_of(passed) == places.home_of(failed) and _may_reach(passed, failed, file)
    return places.works_on_all_of(passed, failed) or _is_in_one_member(passed, failed, file)


def _may_reach(passed: Command, failed: Command, file: str | None) -> bool:
    """Whether the passing run checks the test's file or a part of it."""
    includes = passed.job.includes or path_includes
    wanted = [file] if file else paths_of(failed)
    return any(includes(mine, path) or includes(path, mine) for mine in paths_of(passed) for path in wanted)


def _is_in_one_member(passed: Command, failed: Command, file: str | None) -> bool:
    """Whether a whole workspace failed, and the passing run is of the member that holds the file."""
    if not file or not places.works_on_all_of(failed, passed):
        return False
    run_beside_file = parse([passed.program, *passed.subcommand], os.path.dirname(file))
    return places.works_on_all_of(passed, run_beside_file)


def _is_selected(command: Command, phrases: Phrases, text: str, test: str, file: str | None) -> bool:
    ran_all = _says(phrases.some_ran, text) and not _says(phrases.skipped, text)
    return ran_all and phrases.selects is not None and phrases.selects(command, test, file)


def _is_named(command: Command, phrases: Phrases, text: str, test: str, file: str | None) -> bool:
    for name, named_file in _passed_tests(phrases, text):
        is_same_file = not named_file or not file or _is_path_of(command, named_file, file)
        if name.replace("::", ".") == test.replace("::", ".") and is_same_file:
            return True
    return False


def _passed_tests(phrases: Phrases, text: str) -> list[tuple[str, str]]:
    if phrases.passed_tests:
        return phrases.passed_tests(text)
    if not phrases.passed:
        return []
    matches = filter(None, map(re.compile(phrases.passed).search, text.splitlines()))
    return [(match["test"], match.groupdict().get("file") or "") for match in matches]


def _is_path_of(command: Command, printed: str, file: str) -> bool:
    """Runners print a path from the working folder, from the package's, or from where they began to search."""
    folders = (command.folder, places.home_of(command), *paths_of(command))
    return any(os.path.normpath(os.path.join(folder, printed)) == file for folder in folders)
