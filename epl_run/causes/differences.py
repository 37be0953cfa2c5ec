"""How a project's files differ between a pass and a failure."""

import re
from collections.abc import Collection

from epl_run import redact
from epl_run.changes import kinds
from epl_run.changes.compare import compare
from epl_run.changes.edits import Edit, by_name, edits_of, rejoined
from epl_run.changes.file_change import FileChange
from epl_run.changes.snapshot import Snapshot, Snapshots
from epl_run.learning.named_files import named_by_error
from epl_run.model import Error
from epl_run.records.diffs import split_lines
from epl_run.signatures.signature import signature
from epl_run.syntax import languages

# Past these, a file is one suspect as a whole.
MAX_FILES_EXAMINED = 100
MAX_BYTES_EXAMINED = 4_000_000
MIN_NAME_LENGTH = 3


def changes_between(snapshots: Snapshots, old: Snapshot, new: Snapshot, error: Error) -> list[FileChange]:
    changes = map(_with_secrets_back, compare(snapshots, old, new, named_by_error(error)))
    return [change for change in changes if change.before != change.after or change.old_path != change.path]


def _with_secrets_back(change: FileChange) -> FileChange:
    """A pass's copy is masked. A line that may well hold the same secret still is no change."""
    if not change.before or not change.after or redact.MASK.encode() not in change.old_data:
        return change
    new_lines = change.unmasked.new
    lines = [
        _line_with_secret(line, new_lines) for line in split_lines(change.old_data.decode(errors="surrogateescape"))
    ]
    before = change.before._replace(data="".join(lines).encode(errors="surrogateescape"))
    return FileChange(change.path, before, change.after, change.old_path)


def _line_with_secret(line: str, candidates: list[str]) -> str:
    if redact.MASK not in line or line in candidates:
        return line
    start, *middle, end = line.split(redact.MASK)
    for candidate in candidates:
        if candidate.startswith(start) and candidate.endswith(end) and all(part in candidate for part in middle):
            return candidate
    return line


def hunks_of(
    changes: list[FileChange], error: Error, uncommitted: Collection[str], most: int
) -> tuple[list[Edit], list[Edit]]:
    """Return the hunks of the `most` likeliest files, and one edit for each of the others."""
    names = [name.encode(errors="replace") for name in _words_of(error)]
    named = named_by_error(error)

    def order(change: FileChange) -> tuple[bool, bool, bool, bool, int]:
        has_lost_a_name = any(change.old_data.count(name) > change.new_data.count(name) for name in names)
        is_code = languages.of_file(change.path) is not None and not kinds.is_test(change.path)
        return change.path not in named, change.path not in uncommitted, not has_lost_a_name, not is_code, change.size

    examined: list[Edit] = []
    others = []
    room = MAX_BYTES_EXAMINED
    for position, change in enumerate(sorted(changes, key=order)):
        if position < most and change.size <= room and not kinds.is_lockfile(change.path):
            examined += rejoined(edits_of([change]))
            room -= change.size
        else:
            others.append(_as_a_whole(change))
    return examined, others


def _words_of(error: Error) -> list[str]:
    words = re.findall(r"\w+", " ".join(signature(error.message).names))
    return [word for word in words if len(word) >= MIN_NAME_LENGTH]


def _as_a_whole(change: FileChange) -> Edit:
    if not change.is_text:
        return by_name(change)
    lines = change.unmasked
    return Edit(change, stop=len(lines.old), new_stop=len(lines.new), of_file=True)


def edits_in(changes: list[FileChange], paths: set[str]) -> list[Edit]:
    return edits_of([change for change in changes if change.path in paths])


def meet(one: Edit, other: Edit) -> bool:
    """Return whether two edits of the same old text are at the same place."""
    if one.change.old_path != other.change.old_path:
        return False
    return one.of_file or other.of_file or (one.start <= other.stop and other.start <= one.stop)
