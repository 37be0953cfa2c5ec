"""A copy of a project, in which a command runs with only some of the edits."""

import os
import shutil
from collections.abc import Callable, Sequence

from epl_run.changes import kinds
from epl_run.changes.edits import Edit
from epl_run.changes.file_change import FileChange
from epl_run.changes.listing import walk
from epl_run.problems import Problem
from epl_run.project import Project, is_too_wide
from epl_run.repair import rerun
from epl_run.repair.relocation import MAX_REWRITTEN_BYTES, Relocation
from epl_run.repair.scratch_folder import ScratchFolder
from epl_run.repair.workspace import File
from epl_run.repair.writing import put
from epl_run.syntax import languages
from epl_run.system import context

MAX_COPY_BYTES = 2_000_000_000
# With these, `cd -` or `cd NAME` could leave the copy.
_DROPPED_VARIABLES = ("OLDPWD", "CDPATH")


class Scratch:
    """The copy is made inside `folder`. The command runs in its `place`. `edits` are all that may be taken back."""

    def __init__(
        self,
        project: Project,
        folder: ScratchFolder,
        command: Sequence[str],
        place: str,
        edits: list[Edit],
        seconds: float,
    ) -> None:
        if is_too_wide(project.root):
            raise Problem("a home folder is not copied; this needs a project")
        self.real = project
        self.copy = Project(os.path.join(folder.path, project.name))
        self.changes = list(dict.fromkeys(edit.change for edit in edits))
        self.seconds = seconds
        self.session_notes = folder.session_notes
        self.cwd = self.copy.path(place).rstrip("/")

        # The command and the environment come first, as they show the spellings to look for in files.
        self.relocation = Relocation(self.real, self.copy)
        self.command = [self.relocation.in_text(word) for word in command]
        self.environment = _environment_in_copy(self.relocation, self.cwd)
        _copy_tree(self.real, self.copy, self.relocation)
        _redirect_links(self.copy, self.relocation)
        self.relocation.check_keeps_out(self.command, self.cwd, self.environment)
        self.original_paths = _paths_in(self.copy)

    def passes(self, chosen: list[Edit]) -> bool:
        return self.run(chosen, _discard_output) == 0

    def run(self, chosen: list[Edit], sink: Callable[[int, bytes], None]) -> int | None:
        """Run the command with these edits in place, and all others taken back. Return None if it takes too long."""
        self._reset()
        for change in self.changes:
            edits_of_file = [edit for edit in chosen if edit.change is change]
            self._write(change, edits_of_file)
        with context.acting_in(self.cwd, self.environment):
            return rerun.run_hidden(self.command, self.cwd, sink, self.seconds, self.session_notes)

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
        _copy_file(source, self.copy.path(path), self.relocation)
        if languages.of_file(path) or kinds.is_config(path):
            os.utime(self.copy.path(path))  # so that a build tool looks at it again

    def _write(self, change: FileChange, chosen: list[Edit]) -> None:
        """Write one file as it was before its change, but for the chosen edits."""
        put(self.copy, change.old_path, None)
        put(self.copy, change.path, None)

        # An edit of the file itself decides whether it exists, and its name and mode.
        if any(edit.of_file for edit in chosen):
            path, content = change.path, change.after
        else:
            path, content = change.old_path, change.before
        if content:
            data = self.relocation.in_file(_bytes_with(change, chosen))
            put(self.copy, path, File(data, content.mode & 0o777))


def _environment_in_copy(relocation: Relocation, cwd: str) -> dict[str, str]:
    environment = {}
    for name, value in context.environment().items():
        if name not in _DROPPED_VARIABLES:
            environment[name] = relocation.in_text(value)
    return environment | {"PWD": cwd}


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


def _copy_file(source: str, target: str, relocation: Relocation) -> None:
    if os.path.getsize(source) > MAX_REWRITTEN_BYTES:
        shutil.copy2(source, target)
        return
    with open(source, "rb") as original, open(target, "wb") as copied:
        copied.write(relocation.in_file(original.read()))
    shutil.copystat(source, target)


def _copy_tree(real: Project, copy: Project, relocation: Relocation) -> None:
    bytes_copied = 0

    def copy_within_limit(source: str, target: str) -> None:
        nonlocal bytes_copied
        bytes_copied += os.path.getsize(source)
        if bytes_copied > MAX_COPY_BYTES:
            raise Problem(f"the project is larger than the {MAX_COPY_BYTES // 10**9} GB that epl will copy")
        _copy_file(source, target, relocation)

    def left_out(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if not _is_copied(f"{folder}/{name}")]

    shutil.copytree(real.root, copy.root, symlinks=True, ignore=left_out, copy_function=copy_within_limit)


def _is_copied(path: str) -> bool:
    # A worktree's .git file would lead git back to the real repository.
    if os.path.basename(path) == ".git" and os.path.isfile(path):
        return False
    is_ordinary = os.path.islink(path) or os.path.isdir(path) or os.path.isfile(path)
    return is_ordinary and os.access(path, os.R_OK)


def _redirect_links(copy: Project, relocation: Relocation) -> None:
    """Point links at the copy where they lead into the real tree, as they would let the command write there."""
    for folder, subfolders, names in os.walk(copy.root):
        for name in subfolders + names:
            path = f"{folder}/{name}"
            if os.path.islink(path) and (target := _new_target(path, relocation)):
                os.unlink(path)
                os.symlink(target, path)


def _new_target(link: str, relocation: Relocation) -> str | None:
    target = os.readlink(link)
    rewritten = relocation.in_text(target)
    if rewritten != target:
        return rewritten
    # A relative link may climb out of the copy, and down into the project.
    return relocation.in_copy(link)
