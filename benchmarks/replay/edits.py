"""An edit is a run of lines replaced in one file. All of a case's edits count lines in its failing state."""

from collections.abc import Iterable
from dataclasses import dataclass

# The kinds of the commit's own edits.
MEND = "mend"  # the tests fail without it
SPARE = "spare"  # the tests pass without it
# The unrelated kind that is taken out again in some replays.
DEBUG = "debug print"


@dataclass
class Edit:
    kind: str
    path: str
    start: int
    removed: list[str]
    added: list[str]
    origin: str = ""  # the neighbouring commit that it comes from

    @property
    def stop(self) -> int:
        return self.start + len(self.removed)

    @property
    def is_own(self) -> bool:
        return self.kind in (MEND, SPARE)

    @property
    def signed_lines(self) -> list[str]:
        return [f"-{line.strip()}" for line in self.removed] + [f"+{line.strip()}" for line in self.added]

    def is_within(self, lines: int, others: Iterable["Edit"]) -> bool:
        """Return whether it is that near one of the others. With no lines, whether it overlaps one."""
        for other in others:
            if other.path == self.path and other.start - lines < self.stop and self.start < other.stop + lines:
                return True
        return False


def split_lines(content: bytes) -> list[str]:
    """Split as git does, at line feeds alone."""
    lines = [line + "\n" for line in content.decode(errors="surrogateescape").split("\n")]
    unfinished = lines.pop()[:-1]
    if unfinished:
        lines.append(unfinished)
    return lines


def edited(lines: list[str], edits: Iterable[Edit]) -> bytes:
    result = list(lines)
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.stop, edit.is_own), reverse=True):
        result[edit.start : edit.stop] = edit.added
    return "".join(result).encode(errors="surrogateescape")
