"""A project's source files, in a form that is safe to store and to show in an example."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, partial

from epl_run.diagnostics.locate import Locator
from epl_run.kb.last_look import stamp_of
from epl_run.kb.sightings import Sighting
from epl_run.project import Project, short_key
from epl_run.redact import secret_files

MAX_LINE_LENGTH = 200
# "hunter2", 'hunter2' or `hunter2`
_STRING = r"""(?P<quote>["'`])(?:(?!(?P=quote)).)++(?P=quote)"""


class MaskedSource:
    """The files as they are during one run. Each is read and masked once."""

    def __init__(self, project: Project, sightings: Sequence[Sighting]) -> None:
        self.project = project
        self._locator = Locator(project, project.root, (), "")
        self._cached_lines = cache(self._read_lines)
        self._cached_line_keys = cache(self._read_line_keys)
        self._cached_text = cache(self._read_text)
        self.stamp_of = cache(partial(stamp_of, project))
        self._secrets = self._strings_flagged_by(sightings)

    def lines_of(self, file: str, hides_strings: bool) -> list[str]:
        """Return the masked lines, or an empty list if the file is missing or is made to hold secrets."""
        return self._cached_lines(file, hides_strings)

    def line_keys_of(self, file: str, hides_strings: bool) -> set[str]:
        return self._cached_line_keys(file, hides_strings)

    def text_of(self, file: str, hides_strings: bool) -> str:
        """Return the file as the context of a finding quotes it."""
        return self._cached_text(file, hides_strings)

    def without_secrets(self, lines: Iterable[str]) -> list[str]:
        """Blank the strings that a scanner took for secrets, which must not come out in a neighbour's example."""
        safe_lines = []
        for line in lines:
            if any(secret in line for secret in self._secrets):
                line = without_strings(line)
            safe_lines.append(line)
        return safe_lines

    def _read_lines(self, file: str, hides_strings: bool) -> list[str]:
        if secret_files.holds_secrets(file):
            return []
        masked = self._locator.masked_lines_of(file)
        if hides_strings:
            masked = [without_strings(line) for line in masked]
        return [line[:MAX_LINE_LENGTH] for line in masked]

    def _read_text(self, file: str, hides_strings: bool) -> str:
        return "\n".join(self.without_secrets(self.lines_of(file, hides_strings)))

    def _read_line_keys(self, file: str, hides_strings: bool) -> set[str]:
        return {line_key(line) for line in self.lines_of(file, hides_strings)}

    def _strings_flagged_by(self, sightings: Sequence[Sighting]) -> set[str]:
        """Return the strings, with their quotes, on the lines where a scanner has found a secret."""
        strings: set[str] = set()
        for sighting in sightings:
            if not sighting.is_about_a_secret or not sighting.line:
                continue
            lines = self.lines_of(sighting.file, hides_strings=False)
            if sighting.line <= len(lines):
                flagged_line = lines[sighting.line - 1]
                strings.update(string.group() for string in re.finditer(_STRING, flagged_line))
        return strings


def line_key(line: str) -> str:
    """Return an opaque key for a line, which stays the same when the line is moved or indented."""
    return short_key(line.strip())


def without_strings(line: str) -> str:
    """Blank every string. Where a scanner has found a secret, any may be it, whether or not it looks like one."""
    return re.sub(_STRING, r"\g<quote>…\g<quote>", line)
