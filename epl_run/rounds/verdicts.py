"""What a piece of a round comes to: a failure, or a sign that an earlier one may be over."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from epl_run.diagnostics import verdicts
from epl_run.diagnostics.log import DEFINITE, NOISE, SURVIVABLE, Finding
from epl_run.diagnostics.reading import Reading
from epl_run.model import Error, RoundFacts
from epl_run.project import short_key
from epl_run.rounds import wording
from epl_run.rounds.records import Piece
from epl_run.rounds.requests import Request, request_in
from epl_run.rounds.watcher import Watcher, any_says, says
from epl_run.rounds.wording import Kind
from epl_run.signatures.signature import identity
from epl_run.syntax.regex_table import Entry, RegexTable

# In place of a request's digest: the error came on a request that was not logged, so none can be seen to work.
UNLOGGED = "?"
MAX_LINES_PRINTED = 100
# Files are looked for in so many lines around the first error.
LINES_ABOVE = 5
LINES_BELOW = 12
# A crash after so long a silence came from outside, and not from starting up.
LATE_SECONDS = 5.0

_IN_A_HANDLER = RegexTable(
    Entry("Node", r"node:_http_server|\bLayer\.handle", "at parserOnIncoming (node:_http_server:1155:12)"),
    Entry("Python", r"socketserver\.py|\bin (?:wsgi_app|run_asgi|handle_one_request)\b", "line 9, in run_asgi"),
    Entry("Go", r"\bServeHTTP\(", "net/http.HandlerFunc.ServeHTTP(0x0)"),
)
_WHILE_LOADING = RegexTable(
    Entry("Node", r"\bModule\._compile\b|\bModuleJob\.(?:run|_link|_instantiate)", "at Module._compile (node:a:1:1)"),
    Entry("Python", r", in <module>$|\bimportlib\b", 'File "app.py", line 1, in <module>'),
    Entry("Go", r"^main\.main\(", "main.main()"),
    Entry("Rust or Java", r"""\bthread ['"]main['"]""", "thread 'main' panicked at src/main.rs:2:5"),
    flags=re.MULTILINE,
)
# Example: [500]: GET /cart - Uncaught Error: Call to undefined function total() in /app/cart.php:3
_ENDS_IN_A_PLACE = r" in \S+\.\w+(?::| on line )\d+$"
_FOUND_BY_READING_CODE = ("build", "type", "lint", "test")
# Example: Build failed.
# Example: Failed to compile.
_BUILD_FAILED = r"(?i)\b(?:build|compilation) failed\b|\bfailed to (?:compile|build)\b"
_QUIT_FROM_THE_KEYBOARD = ("BdbQuit", "KeyboardInterrupt")


class Failure(NamedTuple):
    lines: list[str]
    errors: tuple[Error, ...]
    facts: RoundFacts
    at: float  # the moment whose files it is about
    seconds: float  # from the round's start to its error


def failure_in(
    piece: Piece, watchers: Sequence[Watcher], read: Callable[[list[str]], Reading], *, has_exited: bool = False
) -> Failure | None:
    lines = piece.round.earlier_lines + piece.lines
    lines = [line for line in lines if not _only_logs_a_request(line) and not wording.is_help_on_keys(line)]
    for watcher in watchers:
        if watcher.still_failing and is_clear(watcher, lines):
            lines = _after_last_line_of(watcher, lines)  # any stack trace before that was only logged
    reading = read(lines)
    findings = reading.ranked
    if not findings or not _shows_a_failure(findings[0], reading, piece, watchers):
        return None
    errors = reading.errors()
    if errors[0].code in _QUIT_FROM_THE_KEYBOARD:
        return None

    failed_at = piece.stretch.failed_at or piece.stretch.last_output
    request = "" if has_exited else _request_of(piece, watchers, reading, findings[0], errors[0])
    if request:
        return Failure(lines, errors, RoundFacts(request=request), failed_at, seconds=0)
    tests_run, tests_left_out = wording.count_tests(lines)
    facts = RoundFacts(
        watcher=_owner_of(errors[0], lines, watchers),
        printed=_printed_before(findings, reading),
        files=_files_named(findings, reading),
        tests_run=tests_run,
        tests_left_out=tests_left_out,
    )
    return Failure(lines, errors, facts, piece.round.began, seconds=failed_at - piece.round.began)


def is_clear(watcher: Watcher, lines: list[str]) -> bool:
    has_ended = not watcher.ends or any_says(watcher.ends, lines)
    return has_ended and any_says(watcher.all_clear, lines) and not any_says(watcher.still_failing, lines)


def _after_last_line_of(watcher: Watcher, lines: list[str]) -> list[str]:
    last = max(index for index, line in enumerate(lines) if says(watcher.ends, line))
    return lines[last + 1 :]


def all_clear_from(watchers: Sequence[Watcher], lines: list[str]) -> tuple[str, ...]:
    """A tool whose failures are not described may have failed in words that no format knows."""
    tells_of_failure = any(map(wording.tells_of_failure, lines))
    clear = [watcher for watcher in watchers if is_clear(watcher, lines)]
    return tuple(watcher.name for watcher in clear if watcher.still_failing or not tells_of_failure)


def still_failing_in(watchers: Sequence[Watcher], lines: list[str]) -> tuple[str, ...]:
    ended = [watcher for watcher in watchers if any_says(watcher.ends, lines)]
    return tuple(watcher.name for watcher in ended if any_says(watcher.still_failing, lines))


def lines_of_the_start(lines: list[str]) -> list[str]:
    """Return what a server printed before its first request, or its first error after it had started."""
    has_served = False
    for index, line in enumerate(lines):
        kind = wording.kind_of(line)
        if request_in(line) or (has_served and kind is Kind.FAILURE):
            return lines[:index]
        has_served |= kind is Kind.SERVING
    return lines


def requests_that_worked(piece: Piece, failure: Failure | None) -> dict[Request, float]:
    """Return each with when it was last logged. An error that is of no one request puts them all in doubt."""
    requests = piece.stretch.requests
    failed = {(request.method, request.target) for _, request in requests if request.has_failed}
    has_an_error = failure is not None or piece.stretch.failed_at is not None
    if has_an_error and not failed:
        return {}
    worked = {request: at for at, request in requests if request.has_worked}
    return {request: at for request, at in worked.items() if (request.method, request.target) not in failed}


def _only_logs_a_request(line: str) -> bool:
    """PHP puts the error on the request's own line, with its place."""
    return request_in(line) is not None and not re.search(_ENDS_IN_A_PLACE, line)


def _shows_a_failure(best: Finding, reading: Reading, piece: Piece, watchers: Sequence[Watcher]) -> bool:
    """No exit status says that the round failed, so a weak finding counts only beside words that do."""
    if best.weight == DEFINITE:
        return True
    if best.weight == NOISE or best.at < verdicts.all_well_until(reading.log):
        return False
    tells_of_failure = any(map(wording.tells_of_failure, reading.log.lines))
    if best.weight == SURVIVABLE:
        return tells_of_failure or bool(best.places)
    has_a_reader = piece.round.has_ended and any(watcher.still_failing for watcher in watchers)
    if has_a_reader or not tells_of_failure:
        return False
    says_so_itself = wording.tells_of_failure(reading.log.line(best.at))
    return bool(best.places) or (says_so_itself and not piece.stretch.failed_while_serving)


def _request_of(piece: Piece, watchers: Sequence[Watcher], reading: Reading, finding: Finding, error: Error) -> str:
    """Return the digest of the request that the error came on, or "" if it came with the round."""
    requests = [request for _, request in piece.stretch.requests]
    if failed := [request for request in requests if request.has_failed]:
        return failed[-1].key if _are_one(failed) or finding.tool == "python" else _unlogged(error)
    if any(watcher.errs_only_on_requests and watcher.name == error.tool for watcher in watchers):
        return _unlogged(error)
    if not _came_from_outside(piece, reading.log.text, error):
        return ""
    return requests[-1].key if _are_one(requests) else _unlogged(error)


def _came_from_outside(piece: Piece, text: str, error: Error) -> bool:
    if error.category == "test" or error.test:
        return False
    if _IN_A_HANDLER.search(text):
        return True
    if _WHILE_LOADING.search(text):
        return False
    is_of_the_code = error.category in _FOUND_BY_READING_CODE or re.search(_BUILD_FAILED, text)
    if piece.stretch.failed_while_serving:
        has_a_stack = any(place.line for place in error.stack)
        return not is_of_the_code or has_a_stack or bool(piece.stretch.requests)
    return not is_of_the_code and piece.stretch.silence_before > LATE_SECONDS


def _are_one(requests: list[Request]) -> bool:
    return len({(request.method, request.target) for request in requests}) == 1


def _unlogged(error: Error) -> str:
    """Each such error has a cycle to itself, since the next one does not show that it has gone."""
    return UNLOGGED + short_key(repr(tuple(identity(error))))


def _owner_of(error: Error, lines: list[str], watchers: Sequence[Watcher]) -> str:
    """Return the name of the known tool that reported the error, of the several that may be at work."""
    able_to_pass = [watcher for watcher in watchers if watcher.all_clear]
    by_format = [watcher for watcher in able_to_pass if watcher.name == error.tool]
    by_last_line = [watcher for watcher in able_to_pass if any_says(watcher.ends, lines)]
    servers = [watcher for watcher in able_to_pass if watcher.is_server]
    owners = by_format + by_last_line + servers
    return owners[0].name if owners else ""


def _printed_before(findings: list[Finding], reading: Reading) -> tuple[int, ...]:
    first = min(finding.at for finding in findings)
    shapes = [wording.shape_of(line) for line in reading.log.lines[:first] if line.strip()]
    return tuple(dict.fromkeys(shapes))[:MAX_LINES_PRINTED]


def _files_named(findings: list[Finding], reading: Reading) -> tuple[str, ...]:
    """These stand in for an error's own file, where its reader finds none."""
    first = findings[0].at
    lines = reading.log.lines[max(first - LINES_ABOVE, 0) : first + LINES_BELOW]
    found = [reading.locator.find(path) for line in lines for path in wording.paths_in(line)]
    return tuple(dict.fromkeys(path for path in found if path))
