"""The findings of compilers and of the checkers in `gate.CHECKERS`.

Unlike a linter's list, their output repeats itself, takes in other people's code, and may cover only part of a project.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from epl_run import redact
from epl_run.diagnostics import formats
from epl_run.diagnostics.log import Finding
from epl_run.diagnostics.reading import MAX_FINDINGS_PER_FORMAT, MAX_MESSAGE, Reading
from epl_run.kb import gate, sightings
from epl_run.kb.open_findings import Coverage
from epl_run.kb.own_code import OwnCode
from epl_run.kb.sightings import Sighting
from epl_run.model import Error

# With these, mypy or pylint says that it could not read a file.
_UNREADABLE = ("syntax", "E0001", "F0001", "F0002", "F0010")
# make's and ninja's words for a run that compiled nothing
_NO_WORK = r"(?m)^(?:g?make: (?:Nothing to be done for |.* is up to date\.$)|ninja: no work to do\.$)"


class Checked(NamedTuple):
    found: list[Sighting]
    coverage: Coverage
    has_put_off_some: bool = False  # whether some findings are left for the next run to count


def in_output(reading: Reading, own_code: OwnCode, passed: bool) -> Checked:
    findings = list(_findings_in(reading))
    plain_errors = [finding for finding in findings if _is_a_plain_error(finding)]
    own = list(_in_own_code(_sound_ones(findings, plain_errors), own_code))
    # After `clang-tidy --fix`, or a save during a long build, the lines are no longer those that were reported.
    settled = [finding for finding in own if not own_code.was_saved_meanwhile(finding.places[0].file)]
    found = _one_for_each_line(settled, own_code)

    has_put_off_some = len(settled) < len(own)
    if plain_errors or has_put_off_some or len(found) > MAX_FINDINGS_PER_FORMAT:
        return Checked(found[:MAX_FINDINGS_PER_FORMAT], Coverage(), has_put_off_some)
    files = frozenset((finding.tool or "", finding.places[0].file) for finding in own)
    return Checked(found, Coverage(files, is_whole=_did_all_its_work(reading, findings, passed)))


def _sound_ones(findings: list[Finding], plain_errors: list[Finding]) -> list[Finding]:
    """Once a C compiler has met an error in a file, it warns of what is only a result of that."""
    broken_files = {error.places[0].file for error in plain_errors if error.tool in gate.COMPILERS_OF_C}
    return [finding for finding in findings if finding.code and finding.places[0].file not in broken_files]


def _in_own_code(findings: list[Finding], own_code: OwnCode) -> Iterator[Finding]:
    for finding in findings:
        if place := own_code.place_among(finding.places):
            yield finding._replace(places=(place,))


def _one_for_each_line(findings: list[Finding], own_code: OwnCode) -> list[Sighting]:
    """A warning is repeated for each file that includes it, each use of its template, and each compiler."""
    distinct = {(finding.tool, finding.code, finding.places): finding for finding in findings}
    by_line: dict[tuple[str, str, int | None], Sighting] = {}
    for finding in distinct.values():
        if sighting := _sighting_of(finding, own_code):
            key = (sighting.habit, sighting.file, sighting.line)
            by_line[key] = by_line.get(key, sighting).also_seen_by(sighting.tool)
    return list(by_line.values())


def _findings_in(reading: Reading) -> Iterator[Finding]:
    for finding in reading.findings:
        if finding.tool in gate.CHECKERS and finding.places:
            yield finding
    for read in formats.warning_readers_for(reading.log):
        yield from read(reading.log)


def _is_a_plain_error(finding: Finding) -> bool:
    return finding.category == "build" or finding.code in _UNREADABLE


def _did_all_its_work(reading: Reading, findings: list[Finding], passed: bool) -> bool:
    """A build stops when it fails, but mypy and pylint fail only once they have been through every file."""
    if passed:
        return not re.search(_NO_WORK, reading.log.text)
    tools = {finding.tool for finding in findings if finding.code}
    return bool(tools) and tools <= set(gate.CHECKERS)


def _sighting_of(finding: Finding, own_code: OwnCode) -> Sighting | None:
    (place,) = finding.places
    message = finding.message.replace(f"{own_code.locator.project.root}/", "./")
    error = Error(message, finding.code, finding.category, file=place.file, line=place.line, tool=finding.tool)
    sighting = sightings.of_error(error, advice=finding.advice)
    if sighting is None:
        return None
    if own_code.is_cpp_header(place.file):
        sighting = sighting._replace(language="c++")
    if sighting.has_standard_wording:
        return sighting
    # The tool's words may quote a secret that only the file shows to be one.
    secrets = own_code.locator.secrets_of(place.file)
    return sighting._replace(
        message=redact.mask(sighting.message, secrets)[:MAX_MESSAGE],
        advice=redact.mask(sighting.advice, secrets),
    )
