"""webpack."""

import re
from collections.abc import Iterator

from epl_run.diagnostics.log import Finding, Log, first_text, joined, place_of, places_in
from epl_run.model import Place

# Example: ERROR in ./src/index.js 1:0-32
# Example: ERROR in /app/src/index.ts(3,7)
# Near miss: ERROR in app: Exception on /cart [GET]
_HEAD = r"ERROR(?:\[(?P<code>\w+)\])? in (?!\w+: )(?P<file>[^\s:(]+)(?:[ :(](?P<line>\d+)[:,](?P<column>\d+))?"
# Example: webpack 5.97.1 compiled with 1 error in 212 ms
_END_OF_REPORT = r"ERROR|WARNING|webpack \S+ compiled"
# Lines that come between the head and the message.
_PREAMBLE = {
    # Example: Module build failed (from ./node_modules/babel-loader/lib/index.js):
    "name of the loader": r"Module (?:build failed|Error) \(",
    # Example: ./src/index.ts 3:6-11
    "place": r"\S+ [\d:-]+$",
    # Example: [tsl] ERROR in /app/src/index.ts(3,7)
    "ts-loader's head": r"\[tsl\]",
}
_LINES_WITH_PLACE = 4
# Example: TS2322: Type 'string' is not assignable to type 'number'.
_TYPESCRIPT_CODE = r"(?P<code>TS\d+)"
# Example: [webpack-cli] Invalid configuration object. Webpack has been initialized using a configuration object
_INVALID_CONFIG = r"\[webpack-cli\] (?:✖ )?(?P<message>Invalid \w+ object\.)"


def read(log: Log) -> Iterator[Finding]:
    yield from _errors_in_modules(log)
    yield from _invalid_configs(log)


def _errors_in_modules(log: Log) -> Iterator[Finding]:
    for index, head in log.matches(_HEAD, hint="ERROR"):
        body = log.after(index, limit=300, until=_END_OF_REPORT)
        finding = Finding(
            at=index,
            message=_message(body),
            category="build",
            code=head["code"],
            places=_places(head, body),
            covers=range(index, index + len(body) + 1),
        )
        if typescript := re.match(_TYPESCRIPT_CODE, finding.message):
            finding = finding._replace(category="type", code=typescript["code"])
        yield finding


def _message(body: list[str]) -> str:
    preamble = "|".join(_PREAMBLE.values())
    return first_text(line for line in body if not re.match(preamble, line))


def _places(head: re.Match[str], body: list[str]) -> tuple[Place, ...]:
    """Return the head's place. If that has no line, one that the loader gives below it comes first."""
    if head["line"]:
        return place_of(head)
    return places_in(body[:_LINES_WITH_PLACE]) + place_of(head)


def _invalid_configs(log: Log) -> Iterator[Finding]:
    for index, match in log.matches(_INVALID_CONFIG, hint="[webpack-cli]"):
        message = joined(match["message"], log.line(index + 1))
        yield Finding(at=index, message=message, category="build")
