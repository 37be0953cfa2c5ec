"""The test that an error is of, and edits that only put it out of action."""

import re

from epl_run.changes import kinds
from epl_run.changes.edits import Edit
from epl_run.changes.file_change import FileChange
from epl_run.learning.edit_code import added_code, new_code, old_code, removed_code
from epl_run.model import Error, Place
from epl_run.syntax import outline
from epl_run.syntax.regex_table import Entry, RegexTable

MAX_FILES_SEARCHED = 50
_TEST_RUNNERS = ("pytest", "unittest", "jest", "vitest")
# "it('adds', ...", "def test_total(" and "func TestTotal(".
_TEST_HEADER = r"\bit[( ]|\b[tT]est\w*\("
_TEST_MARKS = ("#[test]", "@Test")
_DECORATORS = ("@", "#[", "[")

# Each is searched for in a line of code.
SKIPS = RegexTable(
    Entry("a decorator", r"@(?:\w+\.)*(?:skip|xfail|expectedFailure|Disabled|Ignore)\b", "@mark.skip", "@skipif"),
    Entry("a whole module", r"pytestmark\b.*\.(?:skip|xfail)\b", "pytestmark = pytest.mark.skip"),
    Entry("Rust's attribute", r"#\[ignore\b", "#[ignore]"),
    Entry("a call", r"^\s*(?:\w+\.)?(?:skip|xfail|skipTest|Skip|Skipf|SkipNow|GTEST_SKIP)\(", "t.Skip()", "skipped()"),
    Entry("JavaScript's", r"\b(?:(?:it|test|describe)\.(?:skip|todo|failing)|x(?:it|test|describe))\b", "it.skip("),
    Entry("an option", r"\{ ?(?:skip|todo): ?(?:true|['\"])", "test('adds', { skip: true }, () => {"),
    Entry("Ruby's", r"^\s*(?:skip|pending)(?: ['\"].*)?$", "  skip 'later'", "skip = 1"),
)
# "assert total == 2", "self.assertEqual(a, b)", "expect(a)" and "t.Errorf(...)".
_CHECK = r"(?i)assert|expect|\bshould\b|\braises\b|\bt\.\w+\(|\brequire\.|\b(?:check|verify)\w*\("
# "pass", "return", "assert True" and a lone bracket.
_DOES_NOTHING = r"\s*(?:pass|\.\.\.|return|assert!?[ (](?:True|true|1)\)?|[)}\]]*)[;\s]*"


def ran_in_a_test(error: Error) -> bool:
    if error.test or error.tool in _TEST_RUNNERS or error.category == "test":
        return True
    return any(kinds.is_test(place.file) for place in places_of(error))


def is_failed_test(error: Error) -> bool:
    """Return whether a test ran and failed, as against one that did not compile or that a checker objects to."""
    return bool(error.test) or (error.category in ("test", "runtime") and ran_in_a_test(error))


def places_of(error: Error) -> list[Place]:
    if not error.file:
        return []
    return [Place(error.file, error.line), *error.stack]


def title_of(error: Error) -> str:
    """Return the failed test's own name, without its file, class, suite or parameters."""
    without_parameters = re.sub(r"\[.*\]$|\(\)$| \([\w.]+\).*", "", error.test or "")
    if re.match(r"Test\w*/", without_parameters):  # a subtest of Go's
        return without_parameters.partition("/")[0]
    title = re.split(r"::| [›>] ", without_parameters)[-1]
    if " " in title:
        return title
    return title.rpartition(".")[2]


def header_of_test(error: Error, path: str, lines: list[str]) -> int | None:
    """Return the index of the line that opens the failed test, if it is in this file."""
    title = title_of(error)
    on_the_stack = _headers_on_the_stack(error, path, lines)
    for header in on_the_stack:
        if title and _has_title(title, lines[header]):
            return header
    if kinds.is_test(path):
        for header in on_the_stack:
            if re.search(_TEST_HEADER, lines[header]):
                return header
    return _line_with_title(title, lines)


def _headers_on_the_stack(error: Error, path: str, lines: list[str]) -> list[int]:
    headers = []
    for place in places_of(error):
        if place.file == path and place.line and place.line <= len(lines):
            headers.append(outline.enclosing(lines, place.line - 1))
    return [header for header in headers if header is not None]


def _line_with_title(title: str, lines: list[str]) -> int | None:
    if not title:
        return None
    return next((index for index, line in enumerate(lines) if title in line and _has_title(title, line)), None)


def _has_title(title: str, line: str) -> bool:
    name = re.escape(title)
    return re.search(rf"\w {name}\(|\bdef {name}\b|\b(?:x?it|x?test)\b.*['\"`]{name}['\"`]", line) is not None


def is_put_out_of_action(error: Error, edits: list[Edit]) -> bool:
    """Return whether the edits delete, skip or empty the failed test. A pass then says nothing of any edit."""
    if not is_failed_test(error):
        return False
    changes = [
        change for change in dict.fromkeys(edit.change for edit in edits) if may_hold_test(error, change.old_path)
    ]
    for change in changes[:MAX_FILES_SEARCHED]:
        header = header_of_test(error, change.old_path, old_code(change).lines)
        own_edits = [edit for edit in edits if edit.change is change]
        if header is not None and _disables(change, header, own_edits):
            return True
    return False


def may_hold_test(error: Error, path: str) -> bool:
    test_files = {place.file for place in places_of(error) if kinds.is_test(place.file)}
    if test_files:
        return path in test_files
    return path == error.file or kinds.is_test(path)


def _disables(change: FileChange, header: int, edits: list[Edit]) -> bool:
    if change.after is None or (kinds.is_test(change.old_path) and not kinds.is_test(change.path)):
        return True
    lines = old_code(change).lines
    start, stop = first_decorator(lines, header), outline.block_end(lines, header)
    inside = [edit for edit in edits if _touches(edit, start, stop)]
    if _is_skipped(inside, edits, lines, header):
        return True
    is_gone = lines[header] not in new_code(change).lines and not _is_rewritten(header, inside)
    return is_gone or _only_removes_checks(inside)


def _is_skipped(inside: list[Edit], edits: list[Edit], lines: list[str], header: int) -> bool:
    around = [edit for edit in edits if _touches_a_suite(edit, lines, header)]
    return any(map(_adds_a_skip, inside + around)) or any(_returns_early(edit, lines, header) for edit in inside)


def first_decorator(lines: list[str], header: int) -> int:
    """Return where a definition starts with its decorators, which may take several lines each."""
    start = header
    for index in reversed(range(header)):
        code = lines[index].lstrip()
        is_deeper = len(outline.indent_of(lines[index])) > len(outline.indent_of(lines[header]))
        if code.startswith(_DECORATORS) and not is_deeper:
            start = index
        elif not is_deeper and not code.startswith((")", "]")):
            break
    return start


def _touches(edit: Edit, start: int, stop: int) -> bool:
    if edit.removed:
        return edit.start < stop and start < edit.stop
    return start <= edit.start < stop


def _touches_a_suite(edit: Edit, lines: list[str], header: int) -> bool:
    if any("pytestmark" in line for line in edit.added):
        return True
    suites = outline.headers_above(lines, header, outline.indent_of(lines[header]))
    return any(_touches(edit, first_decorator(lines, suite), suite + 1) for suite in suites)


def _adds_a_skip(edit: Edit) -> bool:
    return SKIPS.is_in_any(added_code(edit)) and not SKIPS.is_in_any(removed_code(edit))


def _returns_early(edit: Edit, lines: list[str], header: int) -> bool:
    added = [line.strip(" \t\r\n;") for line in added_code(edit)]
    return added == ["return"] and not edit.removed and outline.enclosing(lines, edit.start) == header


def _is_rewritten(header: int, edits: list[Edit]) -> bool:
    """Return whether the test's first line was altered, as by a new parameter, and still opens a test."""
    for edit in edits:
        if edit.start <= header < edit.stop:
            return any(re.search(r"(?i)\b(?:it\b|test)|\bfn ", line) for line in added_code(edit))
    return False


def _only_removes_checks(edits: list[Edit]) -> bool:
    removed = [line for edit in edits for line in removed_code(edit)]
    added = [line for edit in edits for line in added_code(edit)]
    has_lost_a_check = any(re.search(_CHECK, line) or line.strip() in _TEST_MARKS for line in removed)
    return has_lost_a_check and all(re.fullmatch(_DOES_NOTHING, line) for line in added)
