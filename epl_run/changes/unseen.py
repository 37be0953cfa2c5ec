"""Look for changes where snapshots do not. This is slow, so it is for when they have shown none."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from epl_run.changes import git, kinds
from epl_run.changes.ignore import IgnoreRules
from epl_run.changes.listing import all_files, folders_of_the_store, walk
from epl_run.changes.snapshot import Snapshot
from epl_run.project import Project

# Enough to reach .venv/lib/python3.13/site-packages, whose own time tells of a package that came or went.
MAX_DEPTH_IN_IGNORED_FOLDER = 3
MAX_ENTRIES_IN_IGNORED_FOLDER = 5000
# Editors, linters and version control write in these all day, and no run depends on that.
_BUSY_FOLDERS = (".git", ".hg", ".svn", ".jj", ".idea", ".vscode", ".epl", "__pycache__", ".mypy_cache", ".ruff_cache")


def touched_and_unlisted(project: Project, old: Snapshot, new: Snapshot, stop_ns: int) -> list[str]:
    """Return the files touched between the old snapshot and a time, which git hid or which were too many to list."""
    paths = set()
    if new.heads.get(""):
        paths.update(git.tracked_files(project.root))
    if new.is_partial:
        paths.update(all_files(project))
    unlisted = paths - new.entries.keys()
    return sorted(path for path in unlisted if old.taken_ns <= changed_ns(project.path(path)) < stop_ns)


def changed_ns(full_path: str) -> int:
    """Return 0 for a file that is not there."""
    try:
        return os.lstat(full_path).st_ctime_ns
    except OSError:
        return 0


def has_ignored_file_changed(project: Project, ignore: list[str], start_ns: int, stop_ns: int) -> bool:
    """Return whether something that snapshots leave out last changed between two times."""
    return any(start_ns <= changed_ns(path) < stop_ns for path in _left_out(project, IgnoreRules(ignore)))


def _left_out(project: Project, rules: IgnoreRules) -> Iterator[str]:
    """Yield the full paths of ignored files, and of the folders, whose times tell of a file that was removed."""
    names_by_folder = dict(walk(project))
    passed_over = {*names_by_folder, *folders_of_the_store(project)}
    for folder, names in names_by_folder.items():
        yield project.path(folder)
        seen = {name for name in names if not rules.ignores(folder + name)}
        for entry in _entries_of(project.path(folder)):
            if entry.is_dir():
                if f"{folder}{entry.name}/" not in passed_over:
                    yield from islice(_top_of(entry), MAX_ENTRIES_IN_IGNORED_FOLDER)
            elif entry.name not in seen and not kinds.is_skipped(entry.name):
                yield entry.path


def _top_of(ignored_folder: os.DirEntry[str]) -> Iterator[str]:
    """Yield the folder and what lies near its top, the shallowest first."""
    waiting = deque([(ignored_folder, 0)])
    while waiting:
        entry, depth = waiting.popleft()
        yield entry.path
        if depth < MAX_DEPTH_IN_IGNORED_FOLDER:
            waiting.extend((inner, depth + 1) for inner in _entries_of(entry.path))


def _entries_of(folder: str) -> Iterable[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return [entry for entry in entries if entry.name not in _BUSY_FOLDERS]
    except OSError:
        return []
