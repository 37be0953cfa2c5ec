"""Node: uncaught errors with their stacks, and its test runner."""

import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile

from epl_run.diagnostics.formats.javascript import javascript_error
from epl_run.diagnostics.log import (
    SURVIVABLE,
    Finding,
    Log,
    caret_column,
    first_match,
    first_text,
    indent_of,
    place_of,
)
from epl_run.model import Place

# Example: TypeError: Cannot read properties of undefined (reading 'name')
# Example: Error [ERR_MODULE_NOT_FOUND]: Cannot find module '/app/cart'
# Example:   [cause]: Error: connect ECONNREFUSED 127.0.0.1:8080
# Example:   [cause]: [Error: ENOENT: no such file or directory, open 'shop.json'] {
# Example: main.js:9 Uncaught (in promise) TypeError: cart.total is not a function
# Example: (node:4711) UnhandledPromiseRejectionWarning: TypeError: cart.total is not a function
_HEAD = (
    r" *(?:\[cause\]: |\(node:\d+\) UnhandledPromiseRejectionWarning: )?"
    r"(?:(?:\S+:\d+ )?Uncaught (?:\(in promise\) )?|(?P<bracket>\[)|error )?"
    r"(?P<message>\w*(?:Error|Exception)(?: \[\w+\])?(?::|$).*?)(?(bracket)(?:\](?: \{|,)?)?)$"
)
# A cause may be any value.
# Example:   [cause]: 'port must be a number'
_PLAIN_CAUSE = r"^ +\[cause\]: (?P<value>\S.+)"
# Example: Node.js v22.11.0
# Example:   2) cart
_END_OF_DETAIL = rf"(?:{_HEAD})|Node\.js v|✖ | +\d+\) "
# A bundler's wrapping: the errors themselves are listed below it.
# Example: Error: Build failed with 2 errors:
BUNDLER_SUMMARY = r"failed with \d+ errors?:$"
# Example:     at new Promise (<anonymous>)
_ANY_FRAME = r"^ +at "
_MAX_LINES_TO_FRAME = 30
_CHILD_FAILED = "Error: Command failed"
# Above the error Node prints the place and the line, which is all there is for a syntax error.
# Example: file:///app/cart.mjs:3
_THROWN_AT = r"^(?:file://)?(?P<file>/[^:]+):(?P<line>\d+)$"

# Example: ✖ adds tax (1.52ms)
_SPEC_REPORTER_TEST = r" *✖ (?P<test>.+) \([\d.]+ms\)$"
# Example: 1) cart
_MOCHA_NUMBER = r"^\d+\) "
_MAX_MOCHA_HEADING_LINES = 20  # each nested suite has one

# Example: not ok 1 - adds tax
_TAP_FAILURE = r" *not ok \d+ - (?P<test>.*)"
# Example:   ...
# Example: ok 2 - rounds down
_END_OF_TAP_BLOCK = r" *(?:\.\.\.$|(?:not )?ok \d)"
# Example:   name: 'TypeError'
_TAP_ERROR_NAME = r"^ +name: '(?P<name>\w+)'"


def read(log: Log) -> Iterator[Finding]:
    yield from _tap_failures(log)
    yield from _root_causes(log)


def _root_causes(log: Log) -> Iterator[Finding]:
    """Yield each error. One that has a `[cause]` or `[errors]` gives way to the first, and lends it its places."""
    chain: Finding | None = None
    for finding in _printed_errors(log):
        if chain and _is_inner(log, finding.at):
            finding = finding._replace(places=finding.places + chain.places, details=[*finding.details, chain.message])
            if chain.test:
                finding = finding._replace(test=chain.test, category=chain.category, weight=chain.weight)
        elif chain:
            yield chain
        chain = finding
    if chain:
        yield chain


def _is_inner(log: Log, index: int) -> bool:
    return "[cause]" in log.line(index) or log.line(index - 1).endswith("[errors]: [")


def _printed_errors(log: Log) -> Iterator[Finding]:
    for index, head in log.matches(_HEAD):
        if re.search(BUNDLER_SUMMARY, head["message"]):
            continue
        detail = log.after(index, limit=80, until=_END_OF_DETAIL)
        has_stack = first_match(_ANY_FRAME, detail[:_MAX_LINES_TO_FRAME])
        ended_node = log.line(index + len(detail) + 1).startswith("Node.js")
        if not has_stack and not ended_node and not _is_inner(log, index):
            continue

        finding = javascript_error(index, head["message"], detail)
        if cause := first_match(_PLAIN_CAUSE, detail):
            finding = finding._replace(message=f"{finding.message}: {cause['value']}")
        if finding.message.startswith(_CHILD_FAILED):  # the child's output follows, and has a reader of its own
            finding = finding._replace(covers=range(0))
        places = _with_place_above(log, index, finding.places)
        if test := _test_above(log, index):
            yield finding._replace(places=places, category="test", test=test)
        else:
            yield finding._replace(places=places, weight=SURVIVABLE)


def _with_place_above(log: Log, index: int, stack: tuple[Place, ...]) -> tuple[Place, ...]:
    """Put the place above the error first, unless the stack starts at that line and so has its column too."""
    above = _place_above(log, index)
    if above and stack and _is_same_line(above[0], stack[0]):
        return stack
    return above + stack


def _place_above(log: Log, index: int) -> tuple[Place, ...]:
    for distance, line in enumerate(log.before(index, limit=5), start=1):
        for place in place_of(re.match(_THROWN_AT, line)):
            quoted = log.line(index - distance + 1)
            if column := caret_column(quoted, underline=log.line(index - distance + 2)):
                place = place._replace(column=indent_of(quoted) + column)
            return (place,)
    return ()


def _is_same_line(one: Place, other: Place) -> bool:
    return one.file == other.file and one.line == other.line


def _test_above(log: Log, index: int) -> str | None:
    """Return the name of the test that Node's spec reporter, or Mocha, printed above an error."""
    if spec := re.match(_SPEC_REPORTER_TEST, log.line(index - 1)):
        return spec["test"]

    # Mocha numbers the suite, and ends the test's name with a colon. Without a suite, both are on one line.
    above = [line.strip() for line in log.before(index, limit=_MAX_MOCHA_HEADING_LINES)]
    heading = list(takewhile(bool, dropwhile(lambda line: not line, above)))
    nearest = first_text(heading)
    if nearest.endswith(":") and first_match(_MOCHA_NUMBER, heading):
        return re.sub(_MOCHA_NUMBER, "", nearest.removesuffix(":"))
    return None


def _tap_failures(log: Log) -> Iterator[Finding]:
    """Yield the failed tests in TAP output, which describes each in a block of YAML."""
    for index, match in log.matches(_TAP_FAILURE, hint="not ok "):
        block = log.after(index, limit=200, until=_END_OF_TAP_BLOCK)
        if first_match("subtestsFailed", block):  # a suite, whose tests have blocks of their own
            continue
        if finding := _tap_error(index, block):
            yield finding._replace(category="test", test=match["test"], covers=range(index, index + len(block) + 1))


def _tap_error(index: int, block: list[str]) -> Finding | None:
    error_field = _tap_error_field(block)
    if error_field is None:
        return None
    text, detail = error_field

    name = _tap_error_name(block)
    label = name or "Error"
    if first_match("ERR_ASSERTION", block):
        label = "AssertionError [ERR_ASSERTION]"
    finding = javascript_error(index, f"{label}: {text}", detail)
    if finding.code in (None, "ERR_TEST_FAILURE"):  # any failed test may have that code
        return finding._replace(code=name)
    return finding


def _tap_error_field(block: list[str]) -> tuple[str, list[str]] | None:
    """Return the first line of the `error` field's text and the lines below it, or None if there is no such field."""
    lines = [line for line in block if line.strip()]
    for position, line in enumerate(lines):
        if not line.lstrip().startswith("error: "):
            continue
        value = line.lstrip().removeprefix("error: ")
        below = lines[position + 1 :]
        if value.startswith("|") and below:  # a text of several lines starts on the next one
            text, *detail = below
            return text.strip(), detail
        unquoted = value[1:-1]
        return unquoted, below
    return None


def _tap_error_name(block: list[str]) -> str | None:
    if field := first_match(_TAP_ERROR_NAME, block):
        return field["name"]
    return None
