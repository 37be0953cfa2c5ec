"""From a run's output to its errors, the root cause first."""

import os
import signal
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice

from epl_run import redact
from epl_run.diagnostics import columns, details, formats, pasted
from epl_run.diagnostics.causes import with_causes
from epl_run.diagnostics.clean import clean_lines
from epl_run.diagnostics.explained import with_reasons
from epl_run.diagnostics.locate import Locator
from epl_run.diagnostics.log import WARNING, Finding, Log, first_text, joined
from epl_run.diagnostics.ranking import rank
from epl_run.model import Error, Place
from epl_run.project import Project
from epl_run.redact import secret_files
from epl_run.system import context

MAX_ERRORS = 100
MAX_FINDINGS_PER_FORMAT = 2000
MAX_STACK = 11
CONTEXT_LINES = 4
# These limits are in characters.
MAX_MESSAGE = 400
MAX_COMMAND = 300
MAX_SOURCE_LINE = 200


class Reading:
    """One run's output, read by every format that recognises it.

    `custom` has the formats from the config. `readers` replaces those and the table of formats.
    `secrets` are those that the command was given, which its output may repeat.
    `texts` has the files that have been saved again since, as they were.
    """

    def __init__(
        self,
        output: bytes,
        project: Project,
        cwd: str,
        command: tuple[str, ...] = (),
        custom: Sequence[dict[str, str]] = (),
        readers: Iterable[tuple[str, formats.Reader]] | None = None,
        secrets: Sequence[str] = (),
        texts: Mapping[str, bytes] = {},
    ) -> None:
        self.log = Log(clean_lines(output, secrets))
        self.command = command
        self.locator = Locator(project, cwd, command, self.log.text, texts)
        self.findings: list[Finding] = []
        self._taken = bytearray(len(self.log.lines))  # 1 for each line that a format has explained
        if readers is None:
            readers = formats.readers_for(self.log, custom)
        for tool, read in readers:
            self._add(tool, islice(read(self.log), MAX_FINDINGS_PER_FORMAT))

    @cached_property
    def ranked(self) -> list[Finding]:
        """The findings that explain the failure, the root cause first."""
        ranked = rank(self.log, self.findings, self._taken, self.command)
        ranked = with_causes(self.log, ranked, self.findings, self.command)
        return with_reasons(self.log, ranked)

    def errors(self, status: int = 1) -> tuple[Error, ...]:
        """Return every distinct error. There is always one, if only the status, which is negative for a signal."""
        findings = self.ranked
        if _status_says_more(status, findings):
            findings = [_synopsis(self.log, status) or _silent_failure(self.command, status)]
        errors = [self.as_error(finding) for finding in _distinct(findings)[:MAX_ERRORS]]
        # Two spellings of a path may have turned out to be one file.
        return _without_repeats(errors)

    def as_error(self, finding: Finding) -> Error:
        """Return the finding with its places looked up in the project, and with the source at the first of them."""
        message = self._tidy(finding.message)
        error = Error(message, finding.code, finding.category, test=finding.test, tool=finding.tool)
        error = error._replace(details=details.as_text([self._relative(line) for line in finding.details]))
        places = self.locator.in_project(finding.places, finding.package)
        if not places:
            return error
        place, *stack = [self._with_character_column(finding, place) for place in places[: MAX_STACK + 1]]
        error = error._replace(file=place.file, line=place.line, column=place.column, stack=tuple(stack))
        if secret_files.holds_secrets(place.file):
            return error._replace(details="")  # they may quote the file
        if not place.line:
            return error
        error = _without(self.locator.secrets_of(place.file), error)
        return _with_source(error, self.locator.masked_lines_of(place.file), place.line)

    def _with_character_column(self, finding: Finding, place: Place) -> Place:
        """Count a column in characters from the start of its line. Without the file, a caret's is not known."""
        if not place.line or not place.column:
            return place
        lines = self.locator.lines_of(place.file)
        if place.line <= len(lines):
            line = lines[place.line - 1]
            return place._replace(column=columns.character_index(self.log, finding, line, place.column))
        if finding.columns_skip_indent:
            return place._replace(column=None)
        return place

    def _relative(self, text: str) -> str:
        return text.replace(f"{self.locator.project.root}/", "./")

    def _tidy(self, message: str) -> str:
        message = joined(self._relative(message))
        if len(message) > MAX_MESSAGE:
            return message[: MAX_MESSAGE - 1] + "…"
        return message

    def _add(self, tool: str, findings: Iterable[Finding]) -> None:
        """Keep the findings on lines that no earlier format has explained."""
        # Choose before marking any line, because one format's findings may overlap.
        fresh = [finding for finding in findings if self._is_fresh(finding)]
        for finding in fresh:
            self._mark_taken(finding)
            self.findings.append(finding._replace(tool=finding.tool or tool))

    def _is_fresh(self, finding: Finding) -> bool:
        return not self._taken[finding.at] and finding.message.strip() != ""

    def _mark_taken(self, finding: Finding) -> None:
        self._taken[finding.at] = 1
        start = max(finding.covers.start, 0)
        stop = min(finding.covers.stop, len(self._taken))
        self._taken[start:stop] = b"\1" * (stop - start)


def read_text(
    text: bytes, project: Project, command: tuple[str, ...] = (), custom: Sequence[dict[str, str]] = ()
) -> tuple[Error, ...]:
    """Return the errors in text that a person gave as an error. However little it looks like one, it is."""
    text = pasted.unquoted(text)
    reading = Reading(text, project, context.cwd(), command, custom)
    if reading.ranked:
        errors = reading.errors()
    else:
        first_line = Finding(0, first_text(reading.log.lines), "runtime")
        errors = (reading.as_error(first_line),)

    rejoined_text = pasted.unwrapped(text)
    if rejoined_text == text:
        return errors
    rejoined = Reading(rejoined_text, project, context.cwd(), command, custom)
    if not rejoined.ranked:
        return errors
    return _without_repeats(rejoined.errors() + errors)


def _without_repeats(errors: Iterable[Error]) -> tuple[Error, ...]:
    """Return the first of each group of errors that differ at most in their details."""
    firsts: dict[Error, Error] = {}
    for error in errors:
        firsts.setdefault(error._replace(details=""), error)
    return details.within_limit_of_run(firsts.values())


def _status_says_more(status: int, ranked: list[Finding]) -> bool:
    """Return whether the output has no error, or only a weak one from a command that a signal ended."""
    if not ranked:
        return True
    was_killed = status < 0
    return was_killed and ranked[0].weight <= WARNING


def _synopsis(log: Log, status: int) -> Finding | None:
    """A program that prints its usage and fails was called wrongly."""
    first_line = first_text(log.lines)
    if status < 0 or not first_line.lower().startswith("usage: "):
        return None
    return Finding(0, first_line, "runtime")


def _silent_failure(command: tuple[str, ...], status: int) -> Finding:
    command_line = _short_command_line(command)
    if status >= 0:
        return Finding(0, f"`{command_line}` exited with status {status}", "runtime")
    name = _signal_name(-status)
    description = signal.strsignal(-status)
    return Finding(0, f"{description}: `{command_line}` was ended by {name}", "runtime", code=name)


def _short_command_line(command: tuple[str, ...]) -> str:
    if not command:
        return "It"
    program, *arguments = command
    command_line = " ".join([os.path.basename(program), *arguments])
    return command_line[:MAX_COMMAND]


def _signal_name(number: int) -> str:
    try:
        return signal.Signals(number).name
    except ValueError:
        return f"signal {number}"


def _distinct(findings: list[Finding]) -> list[Finding]:
    """Return the first of each group of findings that say the same about one line and test."""
    firsts: dict[object, Finding] = {}
    for finding in findings:
        file_and_line = None
        if finding.places:
            place = finding.places[0]
            file_and_line = (place.file, place.line)
        firsts.setdefault((finding.message, file_and_line, finding.test, finding.package), finding)
    return list(firsts.values())


def _without(secrets: list[str], error: Error) -> Error:
    """A message may quote a secret that only the file at fault shows to be one."""
    if not secrets:
        return error
    return error._replace(
        message=redact.mask(error.message, secrets),
        details=redact.mask(error.details, secrets),
        test=error.test and redact.mask(error.test, secrets),
    )


def _with_source(error: Error, file_lines: list[str], line_number: int) -> Error:
    """Return the error with its line of source and the lines around it."""
    index = line_number - 1
    start = max(index - CONTEXT_LINES, 0)
    stop = index + CONTEXT_LINES + 1
    lines = [line[:MAX_SOURCE_LINE] for line in file_lines[start:stop]]
    source = lines[index - start] if index < len(file_lines) else ""
    return error._replace(source=source, context="\n".join(lines))
