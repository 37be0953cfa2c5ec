"""Write a plan to the project, all files or none, and take it back."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress

from epl_run.problems import Problem
from epl_run.project import Project
from epl_run.repair.workspace import File, Workspace, checked_path, read_file
from epl_run.store import undo_log
from epl_run.store.setbacks import Trial
from epl_run.store.undo_log import Applied, FixMade, Written
from epl_run.syntax.common_ends import common_ends
from epl_run.system import clock, files


def apply(workspace: Workspace, fix_id: str, category: str, trial: Trial | None = None) -> Applied:
    return add_to(None, workspace, [FixMade(fix_id, category, trial)])


def add_to(earlier: Applied | None, workspace: Workspace, fixes: Sequence[FixMade]) -> Applied:
    """Write what the workspace has planned, as one apply with the earlier one, if there is any.

    The way back is on disk before the first file changes.
    """
    project = workspace.project
    planned = workspace.result()
    for path in planned:
        _check_writable(workspace, path)

    first, *others = fixes
    step = Applied(first.fix_id, first.category, clock.now(), (), (), os.getpid(), first.trial, tuple(others))
    if earlier:
        step = earlier._replace(more_fixes=(*earlier.more_fixes, *fixes))
    written = tuple(_way_back(path, workspace.file(path), file) for path, file in planned.items())
    step = step._replace(files=step.files + written, folders=step.folders + _missing_folders(project, planned))
    undo_log.save(project, [*(each for each in undo_log.load(project) if each != earlier), step])
    try:
        for path, file in planned.items():
            put(project, path, file)
    except BaseException:
        take_back_to(earlier, project)
        raise
    return step


def undo(project: Project) -> Applied:
    """Take the latest apply back, and return it."""
    return take_back_to(None, project)


def take_back_to(earlier: Applied | None, project: Project) -> Applied:
    """Take back what the latest apply has added to the earlier one, and return that part.

    Nothing is written unless every file can be restored.
    """
    steps = undo_log.load(project)
    if not steps:
        raise Problem("there is nothing to undo in this project")
    step = steps.pop()
    if earlier:
        steps.append(earlier)
        step = step._replace(files=step.files[len(earlier.files) :], folders=step.folders[len(earlier.folders) :])
    for path, file in _files_to_restore(project, step).items():
        put(project, path, file)
    _remove_leftovers(project, step)
    undo_log.save(project, steps)
    return step


def diff_of(step: Applied, project: Project) -> str | None:
    """Return all that an apply has changed, or None if its files have been edited since."""
    try:
        originals = _files_to_restore(project, step)
    except Problem:
        return None
    before = Workspace(project).reading(originals)
    before.replaced = {path: read_file(project, path) for path in originals}
    return before.diff()


def put(project: Project, path: str, file: File | None) -> None:
    """Write one file of the project, or delete it if `file` is None."""
    full_path = checked_path(project, path)
    if file is None:
        files.remove(full_path)
        return

    files.make_folder(os.path.dirname(full_path), files.USUAL_FOLDER)
    old = os.stat(full_path) if os.path.exists(full_path) else None
    files.write(full_path, file.data, durable=True, mode=file.mode)
    if old is None:
        return

    # Python's bytecode cache would miss a change of the same size within one second.
    is_same_second = int(old.st_mtime) == int(os.path.getmtime(full_path))
    if is_same_second and old.st_size == len(file.data):
        os.utime(full_path, (old.st_atime, int(old.st_mtime) + 1))


def _check_writable(workspace: Workspace, path: str) -> None:
    if read_file(workspace.project, path) != workspace.file(path):
        raise Problem(f"{path} changed while you were being asked; nothing was written")
    full_path = workspace.project.path(path)
    if os.path.exists(full_path) and not os.access(full_path, os.W_OK):
        raise Problem(f"{path} is read-only; nothing was written")


def _missing_folders(project: Project, paths: Iterable[str]) -> tuple[str, ...]:
    """Return the folders that have to be made for these files, each before those inside it."""
    missing = set()
    for path in paths:
        folder = os.path.dirname(path)
        while folder and not os.path.isdir(project.path(folder)):
            missing.add(folder)
            folder = os.path.dirname(folder)
    return tuple(sorted(missing))


def _way_back(path: str, old: File | None, new: File | None) -> Written:
    if old is None:
        return Written(path, before=_digest(old), after=_digest(new))
    new_data = new.data if new else b""
    head, tail = common_ends(old.data, new_data)
    middle = old.data[head : len(old.data) - tail]
    return Written(path, _digest(old), _digest(new), old.mode, head, tail, middle.hex())


def _files_to_restore(project: Project, step: Applied) -> dict[str, File | None]:
    restored: dict[str, File | None] = {}
    for written in reversed(step.files):
        current = restored[written.path] if written.path in restored else read_file(project, written.path)
        digest = _digest(current)
        if digest == written.before:  # the apply may have been cut short
            continue
        if digest != written.after:
            raise Problem(f"{written.path} has been edited since {step.fix_id} was applied, so nothing was undone")
        restored[written.path] = _as_before(written, current)
    return restored


def _as_before(written: Written, current: File | None) -> File | None:
    if not written.before:
        return None
    data = current.data if current else b""
    head = data[: written.head]
    tail = data[len(data) - written.tail :]
    return File(head + bytes.fromhex(written.middle) + tail, written.mode)


def _remove_leftovers(project: Project, step: Applied) -> None:
    """Remove the half-written files of an apply that was killed, and the folders that it made if they are empty."""
    for written in step.files:
        with suppress(OSError):
            os.unlink(files.aside_path(project.path(written.path), step.pid))
    for folder in reversed(step.folders):
        with suppress(OSError):
            os.rmdir(project.path(folder))


def _digest(file: File | None) -> str:
    if file is None:
        return ""
    return f"{hashlib.sha256(file.data).hexdigest()} {file.mode:o}"
