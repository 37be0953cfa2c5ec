"""The patterns in a project's .epl/patterns. They are read as untrusted text, and use never changes them."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from epl_run import redact
from epl_run.model import Fix, Pattern, Tally
from epl_run.project import Project, short_key
from epl_run.store import documents, pattern_file
from epl_run.store.patterns import PatternStore
from epl_run.system import files, places

FOLDER = ".epl/patterns"
PREFIX = "shared-"
MAX_FILES = 1000
MAX_BYTES = 1_000_000
MAX_TOTAL_BYTES = 10_000_000
MAX_FIXES = 500  # in one file
UID_DIGITS_IN_A_HANDLE = 6

# 7fe7e1a43af24e7326f94c0d.toml, my-fix.toml
_FILE_NAME = r"[\w-]{1,80}\.toml"


class _TrackRecord(NamedTuple):
    """How a shared fix has done on this machine."""

    worked: Tally
    failed: Tally
    rejected_for: tuple[str, ...] = ()


class SharedPatterns(PatternStore):
    def __init__(self, project: Project, project_id: str, seconds: float | None) -> None:
        super().__init__(seconds)
        self.project = project
        self.project_id = project_id
        self.folder = project.path(FOLDER)
        self.index.path = places.state("shared", f"{project.key}.db")
        names = _pattern_files_in(self.folder)
        self.file_names = _by_handle(_within_limits(self.folder, names))
        self.count_left_out = len(names) - len(self.file_names)

    def ids(self) -> list[str]:
        return list(self.file_names)

    def path(self, pattern_id: str) -> str:
        return f"{self.folder}/{self.file_names.get(pattern_id, '')}"

    def catalog_path(self) -> str:
        return places.state("shared", f"{self.project.key}.catalog.db")

    def read(self, pattern_id: str) -> Pattern:
        pattern = super().read(pattern_id)
        fixes = tuple(map(self._as_shared, pattern.fixes))
        return pattern._replace(seen={}, went_away={}, archived=False, fixes=fixes, extra={})

    def read_as_written(self, pattern_id: str) -> Pattern:
        path = self.path(pattern_id)
        if os.path.realpath(path) != path:
            raise pattern_file.BrokenPattern(f"{path}: reached through a symbolic link")
        pattern = pattern_file.read_as_written(path, MAX_BYTES)
        if len(pattern.fixes) > MAX_FIXES:
            raise pattern_file.BrokenPattern(f"{path}: it holds more than the limit of {MAX_FIXES} fixes")
        return pattern

    def problems(self) -> list[str]:
        if not self.count_left_out:
            return super().problems()
        limits = f"{MAX_FILES:,} files or {MAX_TOTAL_BYTES:,} bytes in all"
        left_out = f"{self.folder}: the last {self.count_left_out:,} by name, past the limit of {limits}"
        return [*super().problems(), left_out]

    def change(self, pattern_id: str, how: Callable[[Pattern], Pattern]) -> Pattern | None:
        """Only the record of its fixes changes, and that is kept on this machine."""
        pattern = self.read(pattern_id)
        changed = how(pattern)
        for fix in changed.fixes:
            if fix not in pattern.fixes:
                documents.save(_track_record_path(fix), _TrackRecord(fix.worked, fix.failed, fix.rejected_for))
        return changed

    def _as_shared(self, fix: Fix) -> Fix:
        record = documents.load(_track_record_path(fix), _TrackRecord) or _TrackRecord({}, {})
        return fix._replace(
            source="project",
            project=fix.project or self.project.name,
            project_id=fix.project_id or self.project_id,  # left out when shared, as a shallow clone has another
            project_path=None,
            commands=tuple(map(redact.mask, fix.commands)),
            worked=record.worked,
            failed=record.failed,
            rejected_for=record.rejected_for,
            extra={},
        )


def _pattern_files_in(folder: str) -> list[str]:
    return [name for name in files.names_in(folder) if re.fullmatch(_FILE_NAME, name)]


def _within_limits(folder: str, names: list[str]) -> list[str]:
    """Return the first files, as many as epl reads."""
    total_bytes = 0
    for count, name in enumerate(names[:MAX_FILES]):
        with suppress(OSError):
            size = os.lstat(f"{folder}/{name}").st_size
            total_bytes += size if size <= MAX_BYTES else 0  # a larger one is refused unparsed
        if total_bytes > MAX_TOTAL_BYTES:
            return names[:count]
    return names[:MAX_FILES]


def _by_handle(names: list[str]) -> dict[str, str]:
    file_names: dict[str, str] = {}
    for name in names:
        stem = pattern_file.stem_of(name)
        handle = handle_for(stem)
        if handle in file_names:  # two uids begin alike
            handle = PREFIX + stem
        file_names[handle] = name
    return file_names


def paths_in(project: Project) -> list[str]:
    """Return the project's shared files that epl would read."""
    folder = project.path(FOLDER)
    paths = [f"{folder}/{name}" for name in _within_limits(folder, _pattern_files_in(folder))]
    plain_files = [path for path in paths if os.path.realpath(path) == path and os.path.isfile(path)]
    return [path for path in plain_files if os.path.getsize(path) <= MAX_BYTES]


def handle_for(uid: str) -> str:
    """A uid is shortened. A name that a person chose stays whole."""
    if re.fullmatch(r"[0-9a-f]{16,}", uid):
        return PREFIX + uid[:UID_DIGITS_IN_A_HANDLE]
    return PREFIX + uid


def drop_indexes() -> None:
    """The track records beside them, which are JSON, stay."""
    for name in files.names_in(places.state("shared")):
        if not name.endswith(".json"):
            files.remove(places.state("shared", name))


def _track_record_path(fix: Fix) -> str:
    return places.state("shared", f"{short_key(fix.uid)}.json")
