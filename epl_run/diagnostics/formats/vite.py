"""Vite."""

import re
from collections.abc import Iterator

from epl_run.diagnostics.classify import category_of
from epl_run.diagnostics.formats.javascript import javascript_error
from epl_run.diagnostics.formats.node import BUNDLER_SUMMARY
from epl_run.diagnostics.log import Finding, Log, place_of, places_in, places_matching
from epl_run.model import Place

_HEAD = "error during build:"
# The plugin's name and the place, either of which may stand in front of the message.
# Example: [vite:esbuild] Transform failed
# Example: src/main.js (1:9): "total" is not exported by "src/cart.js", imported by "src/main.js".
_MESSAGE_PREFIX = r"^(?:\[vite[\w:-]*\]:? )?(?:\S+(?: \(\d+:\d+\)|:\d+:\d+): )?"
# Example: file: /app/src/main.js:1:9
_FILE_FIELD = r"^file: (?P<file>[^:?]+)"
# Example: Rollup failed to resolve import "vue" from "/app/src/main.js".
_IMPORTER = r' from "(?P<file>[^"]+)"'
# Example: [vite] Internal server error: Failed to resolve import "./cart" from "src/main.js". Does the file exist?
# Example: [vite] (client) Pre-transform error: Unexpected token
_SERVER_HEAD = (
    r".{0,20}\[vite\] (?:\(\w+\) )?(?:Internal server error|Pre-transform error): (?P<message>.+?)(?: \(x\d+\))?$"
)
# Example: [vite] page reload src/main.js
_END_OF_SERVER_REPORT = r".{0,20}\[vite\] "
# Example:   File: /app/src/main.js:1:18
_SERVER_FILE_FIELD = r"^ +File: (?P<file>[^:?]+)[^:]*:(?P<line>\d+):(?P<column>\d+)"

# Only the first lines of a report are about the project. Below them comes Vite's own stack.
_LINES_WITH_PLACE = 3
_LINES_WITH_FILE_FIELD = 4
# Blank lines are not counted in a report's length, so it is taken to cover a few more.
_BLANK_LINES_ALLOWED = 2


def read(log: Log) -> Iterator[Finding]:
    yield from _failed_builds(log)
    yield from _failed_requests(log)


def _failed_requests(log: Log) -> Iterator[Finding]:
    for index, head in log.matches(_SERVER_HEAD, hint="[vite] "):
        body = log.after(index, limit=80, until=_END_OF_SERVER_REPORT)
        report = [head["message"], *filter(str.strip, body)]
        if re.search(BUNDLER_SUMMARY, head["message"]) and len(report) > 1:
            del report[0]
        finding = _finding(index, report)
        yield finding._replace(
            places=places_matching(_SERVER_FILE_FIELD, body) + finding.places,
            covers=range(index, index + len(body) + 1),
        )


def _failed_builds(log: Log) -> Iterator[Finding]:
    for index, _ in log.matches(_HEAD, hint="error during build"):
        body = [line for line in log.after(index, limit=80) if line.strip()]
        report = [line for line in body if not re.search(BUNDLER_SUMMARY, line)]
        if not report:
            continue
        yield _finding(index, report)._replace(covers=range(index, index + len(body) + _BLANK_LINES_ALLOWED + 1))


def _finding(index: int, report: list[str]) -> Finding:
    first_line, *detail = report
    message = re.sub(_MESSAGE_PREFIX, "", first_line.strip())
    finding = javascript_error(index, message, detail)
    return finding._replace(category=category_of(message, "build"), places=_places(message, report) + finding.places)


def _places(message: str, report: list[str]) -> tuple[Place, ...]:
    first_mentioned = places_in(report[:_LINES_WITH_PLACE])[:1]
    file_field = places_matching(_FILE_FIELD, report[:_LINES_WITH_FILE_FIELD])
    importer = place_of(re.search(_IMPORTER, message))
    return first_mentioned + file_field + importer
