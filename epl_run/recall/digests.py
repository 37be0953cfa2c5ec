"""Digests by which a patch is known again, so that its text need not be kept."""

import zlib

from epl_run.model import Suggestion
from epl_run.project import Project
from epl_run.records import diffs
from epl_run.repair.workspace import Declined, read_file


def of_plan(suggestion: Suggestion) -> str:
    """Return a digest of the patch and commands, or "" if there are none. It stays the same when lines move."""
    parts: list[object] = list(suggestion.commands)
    for file in diffs.parse(suggestion.patch or ""):
        changed_lines = [(block.removed, block.added) for block in file.blocks]
        parts.append((file.old_path, file.path, file.mode, changed_lines))
    if not parts:
        return ""
    return _digest(ascii(parts).encode())


def of_file(project: Project, path: str) -> str:
    """Return "" for a file that is missing or cannot be read."""
    try:
        file = read_file(project, path)
    except (Declined, OSError):
        return ""
    if file is None:
        return ""
    return _digest(file.data)


def _digest(data: bytes) -> str:
    """It only has to show an edit, and hashlib takes a third as long to import as Python to start."""
    return f"{len(data):x}-{zlib.crc32(data):08x}{zlib.adler32(data):08x}"
