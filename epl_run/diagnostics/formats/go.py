"""go build, vet and test, golangci-lint, and Go's panics."""

import re
from collections.abc import Iterator

from epl_run.diagnostics.classify import category_of
from epl_run.diagnostics.log import Finding, Log, first_match, first_text, joined, place_of, places_matching
from epl_run.model import Place

# Example: ./main.go:6:2: declared and not used: total
# Example: vet: ./main.go:9:14: undefined: price
_DIAGNOSTIC = r"(?:vet: )?(?P<file>[^\s:]+\.go):(?P<line>\d+):(?P<column>\d+): (?P<message>.+)"
# golangci-lint ends a message with its linter's name. Its "typecheck" is only the compiler.
# Example: Error return value of `file.Close` is not checked (errcheck)
# Near miss: undefined: price (typecheck)
_LINTER = r" \((?!typecheck)(?P<linter>[a-z][a-z0-9]{2,})\)$"
# Example: SA4006: this value of `err` is never used (staticcheck)
_RULE = r"(?P<rule>[A-Z]{1,2}\d{3,4}): "
# `go vet` prints as the compiler does, so only its wording tells it apart.
_VET_CHECKS = {
    # Example: fmt.Printf format %d has arg name of wrong type string
    # Example: fmt.Println call has possible formatting directive
    "printf": r"format %|Printf|Println|Errorf",
    # Example: update passes lock by value: Cart contains sync.Mutex
    "copylocks": r"passes lock|copies lock",
    # Example: unreachable code
    "unreachable": r"unreachable code",
    # Example: struct field tag `json:name` not compatible with reflect.StructTag.Get
    "structtag": r"struct field tag",
    # Example: self-assignment of total to total
    "assign": r"self-assignment",
}

# Example: --- FAIL: TestAverage (0.00s)
_FAILED_TEST = r"\s*--- FAIL: (?P<test>\S+)"
_END_OF_OUTPUT_BELOW = r"(?!\s)|\s*--- "
_END_OF_OUTPUT_ABOVE = r"=== | *--- "
_MAX_TEST_OUTPUT_LINES = 100
# Example:     stats_test.go:7: Average() = 2, want 2.5
# Example: \tstats_test.go:7: Average() = 2, want 2.5
_TEST_MESSAGE = r"^\s+(?P<file>[^\s:]+\.go):(?P<line>\d+):(?P<message>.*)"
# What a test logs looks like what fails it, but for the wording. testify leaves the message empty.
# Example: Average() = 2, want 2.5
# Near miss: starting the server
_FAILURE_WORDING = r"(?i)^$|\b(?:want|got|expect|unexpected|should|must|fail|error|mismatch|not )|!="
# Example:         \tError:      \tNot equal:
_TESTIFY_ERROR = r"^\s+Error:\s+(?P<message>.+)"
# Example:         \tError Trace:\t/app/stats_test.go:12
_TESTIFY_FRAME = r"^\s+(?:Error Trace:\s+)?(?P<file>/\S+\.go):(?P<line>\d+)$"
# Example: FatalError{Underlying: error while running command: exit status 1; ╷
_PROGRAM_FAILED = r"exit status \d"
# Example:         \t            \t│ Error: Unsupported argument
_ERROR_OF_PROGRAM = r"(?P<message>\b(?:Error|error|fatal): .+)"
# Example: FAIL\texample.com/stats\t0.020s
_FAILED_PACKAGE = r"^FAIL\t(?P<package>\S+)"

# Example: panic: assignment to entry in nil map [recovered]
# Example: fatal error: all goroutines are asleep - deadlock!
_PANIC = r"(?P<message>(?:panic|fatal error): .+?)(?: \[recovered.*\])?$"
# Example: goroutine 1 [running]:
_GOROUTINE = r"^goroutine \d"
_MAX_LINES_TO_GOROUTINE = 12
_END_OF_PANIC_MESSAGE = rf"{_GOROUTINE}|\tpanic: |\[signal "
# Example: \t/app/main.go:8 +0x1d
_PANIC_FRAME = r"^\t(?P<file>\S+\.go):(?P<line>\d+)"
# Example: /usr/local/go/src/testing/testing.go
# Near miss: /app/src/stats/stats.go
_RUNTIME_FILE = r"(?:^|/src/)(?:runtime|testing)/"

_PROGRESS_WORDS = r"downloading|finding|found|extracting|added|upgraded|creating|to add|warning"
# Example: go: cannot find main module, but found .git/config in /app
# Near miss: go: downloading example.com/money v1.2.0
_COMMAND_ERROR = rf"go: (?!{_PROGRESS_WORDS}).+"
_END_OF_CONTINUATION = r"(?!\t)"


def read(log: Log) -> Iterator[Finding]:
    yield from _diagnostics(log)
    yield from _failed_tests(log)
    yield from _panics(log)
    yield from _command_errors(log)


def _diagnostics(log: Log) -> Iterator[Finding]:
    vet_wording = "|".join(_VET_CHECKS.values())
    for index, match in log.matches(_DIAGNOSTIC, hint=".go:"):
        message = match["message"]
        places = place_of(match)
        if linter := re.search(_LINTER, message):
            yield Finding(
                at=index,
                message=message[: linter.start()],
                category="lint",
                code=_rule_in(message) or linter["linter"],
                places=places,
                tool="golangci-lint",
            )
        elif re.search(vet_wording, message):
            yield Finding(at=index, message=message, category="lint", places=places)
        else:
            details = log.after(index, limit=20, until=_END_OF_CONTINUATION)
            yield Finding(at=index, message=message, category="build", places=places, details=details)


def _rule_in(message: str) -> str | None:
    if match := re.match(_RULE, message):
        return match["rule"]
    return None


def _failed_tests(log: Log) -> Iterator[Finding]:
    for index, verdict in log.matches(_FAILED_TEST, hint="--- FAIL"):
        test = verdict["test"]
        output = _output_of_test(log, index, test)
        report = _failure_among(output)
        if not report:
            continue
        detail = _lines_below(report, output)
        # The line that speaks may be a library's, as with terratest; testify's trace leads back to the test.
        places = places_matching(_TESTIFY_FRAME, detail) + place_of(report)
        yield Finding(
            at=index,
            message=_test_message(report["message"].strip(), detail),
            category="test",
            places=places,
            test=test,
            package=_failed_package(log, index),
            details=[line for line in detail if not re.match(_TESTIFY_FRAME, line)],
        )


def _failure_among(output: list[str]) -> re.Match[str] | None:
    """Return the first of a test's messages that sounds like a failure, or else its first."""
    for line in output:
        report = re.match(_TEST_MESSAGE, line)
        if report and re.search(_FAILURE_WORDING, report["message"]):
            return report
    return first_match(_TEST_MESSAGE, output)


def _output_of_test(log: Log, index: int, test: str) -> list[str]:
    """Return what a test printed. That is below its verdict, or with -v between its "=== RUN" and its verdict."""
    if below := log.after(index, limit=_MAX_TEST_OUTPUT_LINES, until=_END_OF_OUTPUT_BELOW):
        return below
    for lines_between, line in enumerate(log.before(index, limit=_MAX_TEST_OUTPUT_LINES)):
        if line.startswith("=== ") and line.endswith(f" {test}"):
            start = index - 1 - lines_between
            return log.after(start, limit=lines_between, until=_END_OF_OUTPUT_ABOVE)
    return []


def _test_message(text: str, detail: list[str]) -> str:
    """Return why a test failed. testify leaves the `text` after the file and line empty, and explains below."""
    testify = first_match(_TESTIFY_ERROR, detail)
    if not testify:
        return text or first_text(detail)
    message = text or testify["message"]
    if message.endswith("unexpected error:"):
        return joined(message, *_unexpected_error(_lines_below(testify, detail)))
    return message


def _unexpected_error(lines: list[str]) -> list[str]:
    """Return its first line. If that only says that a program failed, return the program's own error."""
    if lines and re.search(_PROGRAM_FAILED, lines[0]) and (inner := first_match(_ERROR_OF_PROGRAM, lines)):
        return [inner["message"]]
    return lines[:1]


def _lines_below(match: re.Match[str], lines: list[str]) -> list[str]:
    position = lines.index(match.string)
    return lines[position + 1 :]


def _failed_package(log: Log, index: int) -> str:
    if summary := first_match(_FAILED_PACKAGE, log.after(index, limit=2000)):
        return summary["package"]
    return ""


def _panics(log: Log) -> Iterator[Finding]:
    for index, match in log.matches(_PANIC, hint=": "):
        trace = log.after(index, limit=200)
        if not first_match(_GOROUTINE, trace[:_MAX_LINES_TO_GOROUTINE]):
            continue
        places = places_matching(_PANIC_FRAME, trace)
        rest = log.after(index, limit=_MAX_LINES_TO_GOROUTINE, until=_END_OF_PANIC_MESSAGE)
        finding = Finding(at=index, message=match["message"], category="runtime", places=places, details=rest)
        if verdict := re.match(_FAILED_TEST, log.line(index - 1)):
            finding = finding._replace(test=verdict["test"], places=_past_test_helpers(places))
        yield finding


def _past_test_helpers(places: tuple[Place, ...]) -> tuple[Place, ...]:
    """A helper that panics for any failed check says nothing of this one, so the line that called it goes first."""
    own = [place for place in places if not re.search(_RUNTIME_FILE, place.file)]
    if len(own) < 2 or not all(place.file.endswith("_test.go") for place in own):
        return places
    *helpers, test = own
    return (test, *helpers)


def _command_errors(log: Log) -> Iterator[Finding]:
    for index, match in log.matches(_COMMAND_ERROR, hint="go: "):
        continuation = log.after(index, limit=3, until=_END_OF_CONTINUATION)
        message = joined(match.group(), *continuation)
        yield Finding(at=index, message=message, category=category_of(message, "environment"))
