"""A project's files with changes planned on them. Nothing here writes."""

import os
import stat
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from epl_run import redact
from epl_run.changes import patch
from epl_run.changes.edits import edits_of
from epl_run.changes.file_change import FileChange
from epl_run.changes.listing import walk
from epl_run.changes.snapshot import EXECUTABLE_MODE, PLAIN_MODE, TEXT, Content, size_limit
from epl_run.problems import Problem
from epl_run.project import Project, is_too_wide
from epl_run.records.diffs import split_lines
from epl_run.syntax import trees

MAX_FILES_SEARCHED = 2000
_NEW_FILE_MODE = 0o644
_BYTE_ORDER_MARK = "\ufeff"
HOLDS_A_SECRET = "the fix holds a masked secret, which you will have to fill in yourself"


class Declined(Problem):
    """The fix cannot be carried over with confidence."""


class Contradicted(Declined):
    """There is evidence that the fix is wrong for this error."""


class Misplaced(Declined):
    """The code here has no place for the fix's edit."""


class Unlike(Misplaced):
    """The code at fault was found, and is of another kind than that which the fix changed."""


class Unproven(Declined):
    """The fix's edit has a place here, but nothing shows that it is right."""


class Unsafe(Declined):
    """Carrying it over would write what, or where, epl never does."""


class Splice(NamedTuple):
    """`lines` take the place of a file's lines from `start` up to `stop`, which count from 0."""

    path: str
    start: int
    stop: int
    lines: list[str]

    def overlaps(self, other: "Splice") -> bool:
        return self.path == other.path and other.start < self.stop and self.start < other.stop


class File(NamedTuple):
    data: bytes
    mode: int


def as_content(file: File | None) -> Content | None:
    if file is None:
        return None
    git_mode = EXECUTABLE_MODE if file.mode & stat.S_IXUSR else PLAIN_MODE
    return Content(TEXT, file.data, git_mode)


def checked_path(project: Project, path: str) -> str:
    """Return the full path, or raise Unsafe if epl may not write there."""
    parts = path.split("/")
    if "\0" in path or any(part in ("", ".", "..") for part in parts):
        raise Unsafe(f"{path} is not a path inside the project")
    if any(_names_git_folder(part) for part in parts):
        raise Unsafe(f"{path} is inside .git")

    full_path = project.root
    for part in parts:
        full_path = os.path.join(full_path, part)
        if os.path.islink(full_path):
            raise Unsafe(f"{path} is, or lies behind, a symbolic link")
    return full_path


def _names_git_folder(name: str) -> bool:
    # Some file systems ignore case, and dots and spaces at the end of a name.
    return name.lower().rstrip(". ") == ".git"


def read_file(project: Project, path: str) -> File | None:
    full_path = checked_path(project, path)
    if not os.path.lexists(full_path):
        return None
    limit = size_limit(path)
    if not os.path.isfile(full_path) or os.path.getsize(full_path) > limit:
        raise Declined(f"{path} is not a plain file of at most {limit:,} bytes")
    with open(full_path, "rb") as file:
        return File(file.read(), stat.S_IMODE(os.stat(full_path).st_mode))


class Workspace:
    """Holds a plan. Its paths and line numbers, and what `file` and `lines` return, are from before any change."""

    def __init__(self, project: Project, max_files: int = MAX_FILES_SEARCHED) -> None:
        self.project = project
        self.max_files = max_files
        self.splices: list[Splice] = []
        self.renamed: dict[str, str | None] = {}  # to None, for a file that is deleted
        self.executable: dict[str, bool] = {}
        self.replaced: dict[str, File | None] = {}  # whole files, as other workspaces have planned them
        self.awaited: set[str] = set()  # the packages that are to be installed once the plan is written
        self._files: dict[str, File | None] = {}

    @cached_property
    def paths(self) -> list[str]:
        """The project's files that can be searched."""
        if is_too_wide(self.project.root):
            return []
        first_paths = islice(self._every_path(), self.max_files)
        return [path for path in first_paths if self._is_readable(path)]

    def file(self, path: str) -> File | None:
        if path not in self._files:
            self._files[path] = read_file(self.project, path)
        return self._files[path]

    def lines(self, path: str) -> list[str]:
        file = self.file(path)
        if file is None:
            return []
        return split_lines(file.data.decode(errors="surrogateescape"))

    def splice(self, path: str, start: int, stop: int, lines: list[str]) -> None:
        splice = Splice(path, start, stop, lines)
        if splice in self.splices:
            return
        if any(splice.overlaps(other) for other in self.splices):
            raise Declined(f"two parts of the fix fall on the same line of {path}")
        self.splices.append(splice)

    def as_planned(self) -> "Workspace":
        """Return another workspace, in which the files read as they are planned here."""
        planned = Workspace(self.project)
        planned._files = self._files | self.result()
        return planned

    def reading(self, files: dict[str, File | None]) -> "Workspace":
        """Return an empty workspace with the same paths, in which these files take the place of those on disk."""
        other = Workspace(self.project)
        other.paths = self.paths
        other.awaited = set(self.awaited)
        other._files = self._files | files
        return other

    def forget_plans(self) -> None:
        self.splices = []
        self.renamed = {}
        self.executable = {}

    def text(self, path: str) -> str:
        """Return the file as it is on disk, with LF line ends and no byte order mark."""
        return _plain_text(self.lines(path))

    def planned_text(self, path: str) -> str:
        """Return the file as `text` does, but with the changes that are planned so far."""
        return _plain_text(self._planned_lines(path))

    def rewrite(self, path: str, text: str) -> None:
        """Plan `text` as the file's whole content, in place of earlier plans. Lines that stay keep their bytes."""
        lines = self.lines(path)
        old_lines = split_lines(self.text(path))
        new_lines = split_lines(text)
        self.splices = [splice for splice in self.splices if splice.path != path]
        has_mark = bool(lines) and lines[0].startswith(_BYTE_ORDER_MARK)
        if has_mark and old_lines and new_lines:
            old_lines[0] = _BYTE_ORDER_MARK + old_lines[0]
            new_lines[0] = _BYTE_ORDER_MARK + new_lines[0]
        for tag, start, stop, new_start, new_stop in SequenceMatcher(None, old_lines, new_lines).get_opcodes():
            if tag != "equal":
                added = [line.replace("\n", line_end(lines)) for line in new_lines[new_start:new_stop]]
                self.splices.append(Splice(path, start, stop, added))

    def tree(self, path: str) -> trees.Tree:
        """Return the syntax tree of `text`."""
        return trees.parse(self.text(path), path)

    def paths_holding(self, word: str, paths: Iterable[str]) -> list[str]:
        """Return those of the paths whose files have the word anywhere. It is far quicker than parsing them."""
        wanted = word.encode(errors="surrogateescape")
        holding = []
        for path in paths:
            file = self.file(path)
            if file and wanted in file.data:
                holding.append(path)
        return holding

    def result(self) -> dict[str, File | None]:
        """Return each file that changes as it will be, or as None if it goes."""
        spliced_paths = {splice.path for splice in self.splices}
        planned = dict(sorted(self.replaced.items()))
        for path in sorted({*spliced_paths, *self.renamed, *self.executable}):
            target = self.renamed.get(path, path)
            if target != path:
                planned[path] = None
                if target and self.file(target):
                    raise Declined(f"{target} exists already")
            if target:
                planned[target] = File(self._new_data(path), self._new_mode(path))
        return {path: file for path, file in planned.items() if file != self.file(path)}

    def diff(self) -> str:
        changes = []
        for path, file in self.result().items():
            changes.append(FileChange(path, as_content(self.file(path)), as_content(file)))
        return patch.unified_diff(edits_of(changes))

    def _every_path(self) -> Iterator[str]:
        for folder, names in walk(self.project):
            for name in names:
                yield folder + name

    def _is_readable(self, path: str) -> bool:
        full_path = self.project.path(path)
        if not os.path.isfile(full_path) or os.path.islink(full_path):
            return False
        return os.access(full_path, os.R_OK) and os.path.getsize(full_path) <= size_limit(path)

    def _planned_lines(self, path: str) -> list[str]:
        splices = [splice for splice in self.splices if splice.path == path]
        return _spliced(self.lines(path), splices)

    def _new_data(self, path: str) -> bytes:
        new_data = "".join(self._planned_lines(path)).encode(errors="surrogateescape")

        old = self.file(path)
        old_data = old.data if old else b""
        mask = redact.MASK.encode()
        if new_data.count(mask) > old_data.count(mask):
            raise Unsafe(HOLDS_A_SECRET)
        return new_data

    def _new_mode(self, path: str) -> int:
        old = self.file(path)
        mode = old.mode if old else _NEW_FILE_MODE
        if path not in self.executable:
            return mode
        if not self.executable[path]:
            return mode & ~0o111
        execute_for_readers = (mode & 0o444) >> 2
        return mode | execute_for_readers


def _plain_text(lines: list[str]) -> str:
    return "".join(lines).removeprefix(_BYTE_ORDER_MARK).replace("\r\n", "\n")


def _spliced(lines: list[str], splices: list[Splice]) -> list[str]:
    lines = list(lines)
    in_order = sorted(splices, key=lambda splice: (splice.start, splice.stop))
    # From the bottom up, so that no splice moves the lines of the next.
    for splice in reversed(in_order):
        appends = splice.lines and splice.start == len(lines)
        lacks_last_line_end = lines and not lines[-1].endswith("\n")
        if appends and lacks_last_line_end:
            lines[-1] += line_end(lines)
        lines[splice.start : splice.stop] = splice.lines
    return lines


def line_end(lines: list[str]) -> str:
    """Return the line end that the first of these lines has, or else LF."""
    if lines and lines[0].endswith("\r\n"):
        return "\r\n"
    return "\n"
