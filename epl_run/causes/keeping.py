"""Turn the notes of passing runs into remembered passes, and keep those within their limits."""

import os

from epl_run import config
from epl_run.causes.pass_copies import PassCopies
from epl_run.causes.setups import setup_here
from epl_run.changes import reflog
from epl_run.changes.snapshot import Snapshot
from epl_run.changes.unseen import changed_ns
from epl_run.learning import variables
from epl_run.project import Project
from epl_run.store import last_passes, pass_notes
from epl_run.store.last_passes import LastPass
from epl_run.system import context, files

MAX_COMMANDS = 20
MAX_PROJECT_BYTES = 50_000_000
MAX_BYTES = 200_000_000
MAX_PROJECTS = 100


def catch_up(project: Project) -> None:
    """Whoever needs the passes calls this too: it waits for the background, or does what that has left undone."""
    # A run that finds the lock held starts no process, so the notes are looked for again after it is released.
    while pass_notes.paths(project):
        with last_passes.locked(project):
            _read_notes(project)


def tidy_up() -> None:
    """Drop what has expired or may no longer be kept, and then whole projects until the rest are within the limits."""
    settings = config.load()
    room = MAX_BYTES
    for position, project in enumerate(sorted(last_passes.projects(), key=_latest_ns, reverse=True)):
        is_allowed = settings.remember_passes and not project.is_among(settings.ignore_projects)
        passes = _all_of(project)
        room -= last_passes.bytes_held(project)
        is_of_use = os.path.isdir(project.root) and not all(passed.has_expired for passed in passes)
        if not is_allowed or not is_of_use or room < 0 or position >= MAX_PROJECTS:
            last_passes.forget(project)
        elif any(passed.has_expired for passed in passes):
            with last_passes.locked(project):
                _prune(project)


def _all_of(project: Project) -> list[LastPass]:
    return last_passes.of_project(project) + last_passes.only_noted(project)


def _latest_ns(project: Project) -> int:
    return max((passed.ended_ns for passed in _all_of(project)), default=0)


def _read_notes(project: Project) -> None:
    paths = pass_notes.paths(project)
    latest = {passed.name: passed for passed in last_passes.only_noted(project)}
    try:
        for passed in sorted(latest.values(), key=lambda passed: passed.ended_ns):
            _keep(project, passed)
        _prune(project)
    finally:  # a note that cannot be used must not be tried for ever
        for path in paths:
            files.remove(path)


def _keep(project: Project, passed: LastPass) -> None:
    if project.uses_reftable():
        has_moved_since = changed_ns(f"{project.git_folder()}/reftable/tables.list") >= passed.ended_ns
        if has_moved_since:  # only git can read such a reflog, so the run could not note where HEAD was
            return
        passed = passed._replace(reflog_size=reflog.size(project))
    copies = PassCopies(project, config.load(project).ignore_files)
    snapshot = copies.as_at(passed, _snapshot_to_build_on(project, copies))
    if not pass_notes.paths(project):  # the store has been deleted meanwhile, and must not come back
        return
    copies.save(snapshot)
    if _is_its_environment(passed):
        passed = passed._replace(setup=setup_here(project, passed.command, passed.cwd, passed.ended_ns))
    last_passes.save(passed._replace(snapshot=snapshot.name))


def _is_its_environment(passed: LastPass) -> bool:
    """This process may have been started by a run in another terminal."""
    return not variables.differing(passed.variables, variables.digests(context.environment()))


def _snapshot_to_build_on(project: Project, copies: PassCopies) -> Snapshot | None:
    passes = last_passes.of_project(project)
    # One copy that is still in use keeps its whole pack, so a full folder starts afresh.
    if not passes or last_passes.bytes_held(project) > MAX_PROJECT_BYTES:
        return None
    return _loaded(copies, passes[-1])


def _loaded(copies: PassCopies, passed: LastPass) -> Snapshot | None:
    """Return None if it is damaged, or a part of it has been deleted."""
    try:
        snapshot = copies.load(passed.snapshot)
    except (ValueError, TypeError):
        return None
    return snapshot if copies.has_packs_of(snapshot) else None


def _prune(project: Project) -> None:
    """The oldest passes go first. The latest stays whatever its size."""
    copies = PassCopies(project, ignore=[])
    passes = last_passes.of_project(project)
    kept = [passed for passed in passes[-MAX_COMMANDS:] if not passed.has_expired and _loaded(copies, passed)]
    for passed in passes:
        if passed not in kept:
            last_passes.remove(passed)
    copies.keep_only([passed.snapshot for passed in kept])
    while len(kept) > 1 and last_passes.bytes_held(project) > MAX_PROJECT_BYTES:
        last_passes.remove(kept.pop(0))
        copies.keep_only([passed.snapshot for passed in kept])
