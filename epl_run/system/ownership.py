"""Keep a user's files theirs when root works on them, as under `sudo -E`.

Root takes on the owner's identity for each access to their store. What it makes there is then the owner's from the
start, and a link in the store leads nowhere that the owner could not go. The wrapped command stays root.
"""

import os
import stat
from _thread import RLock
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from epl_run.problems import Problem, TakenByRoot
from epl_run.system import places

ROOT = 0
_STARTED_AS_ROOT = os.geteuid() == ROOT
# All threads share one identity, so one must not change it back while another is at work.
_identity_lock = RLock()


@contextmanager
def as_owner(path: str) -> Iterator[None]:
    """Access a path as the owner of the store that it is in. Outside the store, nothing changes.

    Start no process in the block, and import nothing: Python's own files may be closed to the owner.
    """
    folder = _store_folder_of(path) if _STARTED_AS_ROOT else None
    try:
        if folder is None:
            yield
        else:
            with as_owner_of_folder(folder, path):
                yield
    except PermissionError:
        if _store_folder_of(path):
            check_not_taken(path)
        raise


@contextmanager
def as_owner_of_folder(folder: str, path: str) -> Iterator[None]:
    """If this is root and the folder is someone else's, access a path in it with no more than their rights."""
    with _identity_lock:
        owner = _other_owner(folder)
        if owner is None:
            yield
            return
        place, status = owner
        with _identity(status.st_uid, status.st_gid):
            is_owner_now = os.geteuid() == status.st_uid
            if is_owner_now and os.path.lexists(place):
                yield
                return
        # Root may not change its identity, or the way is closed to the owner, as to a volume mounted below /root.
        _check_belongs_to(status.st_uid, path)
        yield


def is_in_store_of_another(path: str) -> bool:
    folder = _store_folder_of(path)
    return folder is not None and _other_owner(folder) is not None


def hand_over(path: str) -> None:
    """Give a file or folder that root has just made to the owner of the folder that it is in."""
    if os.geteuid() != ROOT:
        return
    with suppress(OSError):  # some file systems know no owners
        folder = os.stat(os.path.dirname(path))
        if folder.st_uid != ROOT:
            os.lchown(path, folder.st_uid, folder.st_gid)


def keep_owner(descriptor: int, replaced: str) -> None:
    """Give a new file the owner and group of the one that it is about to replace, if there is one."""
    with suppress(OSError):  # only root may give a file away
        old = os.lstat(replaced)
        os.fchown(descriptor, old.st_uid, old.st_gid)


def check_not_taken(path: str) -> None:
    """Raise TakenByRoot if root has closed this path of the store to its user, as an older epl under sudo did."""
    taken = _taken_part_of(path)
    if taken is None:
        return
    raise TakenByRoot(
        f"{taken} belongs to root, probably since epl ran under sudo; take the store back with: {_remedy()}"
    ) from None


def check_whole_store() -> None:
    """Raise TakenByRoot if root has closed any file or folder of the store to its user."""
    for top in places.folders():
        with as_owner(top):
            check_not_taken(top)
            for folder, folder_names, file_names in os.walk(top):
                for name in folder_names + file_names:
                    check_not_taken(os.path.join(folder, name))


def _store_folder_of(path: str) -> str | None:
    with suppress(Problem, FileNotFoundError):  # there is no home, or no working folder for a relative EPL_HOME
        for folder in places.folders():
            if f"{path}/".startswith(f"{folder}/"):
                return folder
    return None


def _steps_to(path: str) -> Iterator[tuple[str, os.stat_result]]:
    """Yield /a, /a/b and so on, each with its own status, for as long as they can be found."""
    step = "/"
    for name in path.strip("/").split("/"):
        step = os.path.join(step, name)
        try:
            status = os.lstat(step)
        except OSError:
            return
        yield step, status


def _other_owner(folder: str) -> tuple[str, os.stat_result] | None:
    """If this is root and the folder is someone else's, return the place that shows whose, with its status.

    That is the folder, or the nearest above it while it does not exist. A user's link on the way comes first, since
    they may point it at a folder of root's.
    """
    if os.geteuid() != ROOT:
        return None
    nearest = "/"
    for step, status in _steps_to(folder):
        if stat.S_ISLNK(status.st_mode) and status.st_uid != ROOT:
            return step, status
        if os.path.exists(step):
            nearest = step
    status = os.stat(nearest)
    return None if status.st_uid == ROOT else (nearest, status)


@contextmanager
def _identity(user: int, group: int) -> Iterator[None]:
    """Be that user within the block, if root is allowed to."""
    own_group = os.getegid()
    own_groups = os.getgroups()
    try:
        with suppress(OSError):  # a user namespace may forbid this step alone
            os.setgroups([])
        with suppress(OSError):
            os.setegid(group)
            os.seteuid(user)
        yield
    finally:
        os.seteuid(ROOT)
        os.setegid(own_group)
        with suppress(OSError):
            os.setgroups(own_groups)


def _check_belongs_to(user: int, path: str) -> None:
    """Refuse a path that leads, by any kind of link, to a file or into a folder that is not this user's."""
    *_, (found, status) = _steps_to(os.path.realpath(path))
    if status.st_uid != user:
        raise PermissionError(f"{path}: root does not use it, as {found} does not belong to the store's owner")


def _taken_part_of(path: str) -> str | None:
    """Return the first step to a path that is root's and closed, if the user has a claim to it, unlike to /root."""
    user = os.geteuid()
    if user == ROOT:
        return None
    is_in_own_folder = False
    for step, status in _steps_to(path):
        is_closed = status.st_uid == ROOT and not status.st_mode & (stat.S_IRWXG | stat.S_IRWXO)
        if is_closed and (is_in_own_folder or _store_folder_of(step)):
            return step
        is_in_own_folder = status.st_uid == user
    return None


def _remedy() -> str:
    """Return one command for all of the store's folders, and for those above them that root made too."""
    tops = [_taken_part_of(folder) or folder for folder in places.folders()]
    # Not shlex.quote, as nothing may be imported here.
    quoted = ["'" + top.replace("'", "'\\''") + "'" for top in dict.fromkeys(tops) if os.path.lexists(top)]
    return f"sudo chown -R {os.geteuid()}:{os.getegid()} {' '.join(quoted)}"
