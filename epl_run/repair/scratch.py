"""A copy of a project, in which a fix's command runs with only some of the edits."""

import os
import shutil

from epl_run.changes import kinds
from epl_run.changes.edits import Edit
from epl_run.changes.file_change import FileChange
from epl_run.changes.listing import walk
from epl_run.model import Fix
from epl_run.problems import Problem
from epl_run.project import Project, is_too_wide
from epl_run.repair import rerun
from epl_run.repair.workspace import File
from epl_run.repair.writing import put
from epl_run.syntax import languages

MAX_COPY_BYTES = 2_000_000_000


class Scratch:
    """The copy is made inside `folder`, which the caller removes. `edits` are all that may be taken back."""

    def __init__(self, project: Project, folder: str, fix: Fix, edits: list[Edit], seconds: float) -> None:
        if is_too_wide(project.root):
            raise Problem("a home folder is not copied; minimize needs a project")
        self.real = project
        self.copy = Project(os.path.join(os.path.realpath(folder), project.name))
        self.changes = list(dict.fromkeys(edit.change for edit in edits))
        self.seconds = seconds
        self.command = [word.replace(f"{project.root}/", f"{self.copy.root}/") for word in fix.command]
        self.cwd = self.copy.path(fix.folder).rstrip("/")

        _copy_tree(self.real, self.copy)
        _redirect_links(self.real, self.copy)
        self.original_paths = _paths_in(self.copy)

    def passes(self, chosen: list[Edit]) -> bool:
        """Run the command with these edits in place, and all others taken back."""
        self._reset()
        for change in self.changes:
            edits_of_file = [edit for edit in chosen if edit.change is change]
            self._write(change, edits_of_file)
        status = rerun.run_hidden(self.command, self.cwd, _discard_output, self.seconds)
        return status == 0

    def _reset(self) -> None:
        """Drop what the last run made, and bring back what it changed."""
        for path in _paths_in(self.copy) - self.original_paths:
            os.unlink(self.copy.path(path))
        for path in self.original_paths:
            self._copy_again(path)
        for folder, _ in walk(self.copy):
            shutil.rmtree(self.copy.path(f"{folder}__pycache__"), ignore_errors=True)

    def _copy_again(self, path: str) -> None:
        source = self.real.path(path)
        if os.path.islink(source) or not os.path.isfile(source):
            return
        if languages.of_file(path) or kinds.is_config(path):
            shutil.copy(source, self.copy.path(path))  # with a new time, so that a build tool looks at it again
        else:
            shutil.copy2(source, self.copy.path(path))

    def _write(self, change: FileChange, chosen: list[Edit]) -> None:
        """Write one file as it was before the fix, but for the chosen edits."""
        put(self.copy, change.old_path, None)
        put(self.copy, change.path, None)

        # An edit of the file itself decides whether it exists, and its name and mode.
        if any(edit.of_file for edit in chosen):
            path, content = change.path, change.after
        else:
            path, content = change.old_path, change.before
        if content:
            put(self.copy, path, File(_bytes_with(change, chosen), content.mode & 0o777))


def _bytes_with(change: FileChange, chosen: list[Edit]) -> bytes:
    old_lines, new_lines = change.unmasked.old, change.unmasked.new
    lines = list(old_lines)
    # From the bottom up, so that no edit moves the lines of the next.
    for edit in sorted(chosen, key=lambda edit: (-edit.start, edit.of_file)):
        lines[edit.start : edit.stop] = new_lines[edit.new_start : edit.new_stop]
    return "".join(lines).encode(errors="surrogateescape")


def _discard_output(stream: int, data: bytes) -> None:
    pass


def _paths_in(project: Project) -> set[str]:
    paths = set()
    for folder, names in walk(project):
        paths |= {folder + name for name in names}
    return paths


def _copy_tree(real: Project, copy: Project) -> None:
    bytes_copied = 0

    def copy_within_limit(source: str, target: str) -> None:
        nonlocal bytes_copied
        bytes_copied += os.path.getsize(source)
        if bytes_copied > MAX_COPY_BYTES:
            raise Problem(f"the project is larger than the {MAX_COPY_BYTES // 10**9} GB that minimize will copy")
        shutil.copy2(source, target)

    def left_out(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if not _is_copied(f"{folder}/{name}")]

    shutil.copytree(real.root, copy.root, symlinks=True, ignore=left_out, copy_function=copy_within_limit)


def _is_copied(path: str) -> bool:
    # A worktree's .git file would lead git back to the real repository.
    if os.path.basename(path) == ".git" and os.path.isfile(path):
        return False
    is_ordinary = os.path.islink(path) or os.path.isdir(path) or os.path.isfile(path)
    return is_ordinary and os.access(path, os.R_OK)


def _redirect_links(real: Project, copy: Project) -> None:
    """Point links at the copy where they lead into the real tree, as they would let the command write there."""
    for folder, subfolders, names in os.walk(copy.root):
        for name in subfolders + names:
            path = f"{folder}/{name}"
            if target := _target_inside(real, path):
                os.unlink(path)
                os.symlink(copy.path(target), path)


def _target_inside(project: Project, path: str) -> str | None:
    """Return where in the project an absolute link leads, or None for any other file."""
    if not os.path.islink(path):
        return None
    target = os.readlink(path)
    if not os.path.isabs(target):
        return None
    return project.relative(target)
