"""Private, atomic and locked access to epl's own files."""

import fcntl
import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from epl_run.problems import Problem
from epl_run.system import ownership

# Seconds to wait for one holder of a lock: as a rule, and if it is seen to be at work.
LOCK_PATIENCE = 2.0
BUSY_PATIENCE = 10.0
LOCK_POLL = 0.005

USUAL_FOLDER = 0o777  # for a folder in a project; the umask narrows it
_PRIVATE_FILE = 0o600
_PRIVATE_FOLDER = 0o700
_FOLDER_TRIES = 5
_ASIDE_START = ".epl-"
_ASIDE_END = ".tmp"
_PID_WIDTH = 16  # a lock file holds its holder's pid, padded so that it covers any earlier one


def make_folder(path: str, mode: int = _PRIVATE_FOLDER) -> None:
    """Make a folder and those above it. os.makedirs would give its mode to the last folder only."""
    if os.path.isdir(path):
        return
    make_folder(os.path.dirname(path), mode)
    with suppress(FileExistsError):
        os.mkdir(path, mode)
        ownership.hand_over(path)


def open_private(path: str, flags: int) -> int:
    """Open or create a file. Its folder is made if need be, and again if another run removes it as empty."""
    with ownership.as_owner(path):
        for _ in range(_FOLDER_TRIES):
            with suppress(FileNotFoundError):
                return _open_or_create(path, flags)
            with suppress(FileNotFoundError):
                make_folder(os.path.dirname(path))
        return _open_or_create(path, flags)


def open_in_existing_folder(path: str, flags: int) -> int:
    """Open or create a private file, or raise FileNotFoundError if its folder is gone."""
    with ownership.as_owner(path):
        return _open_or_create(path, flags)


def _open_or_create(path: str, flags: int) -> int:
    is_new = not os.path.lexists(path)
    descriptor = os.open(path, flags | os.O_CREAT, _PRIVATE_FILE)
    if is_new:
        ownership.hand_over(path)
    return descriptor


def read(path: str, limit: int = -1) -> bytes | None:
    """Return a file's bytes, or None if there is no plain file there."""
    try:
        with open(path, "rb", opener=opener) as file:
            mode = os.fstat(file.fileno()).st_mode
            if not stat.S_ISREG(mode):
                return None
            return file.read(limit)
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return None


def opener(path: str, flags: int) -> int:
    """For `open`, to read a file of the store. Without O_NONBLOCK, opening a FIFO would wait for ever."""
    with ownership.as_owner(path):
        return os.open(path, flags | os.O_NONBLOCK)


def names_in(folder: str) -> list[str]:
    try:
        with ownership.as_owner(folder):
            return sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []


def remove(path: str) -> None:
    with suppress(FileNotFoundError), ownership.as_owner(path):
        os.unlink(path)


def remove_empty_folder(path: str) -> None:
    with ownership.as_owner(path):
        os.rmdir(path)


def rename(path: str, new_path: str) -> None:
    """Give a file another name in its folder."""
    with ownership.as_owner(path):
        os.replace(path, new_path)


def append(path: str, data: bytes) -> None:
    descriptor = open_private(path, os.O_WRONLY | os.O_APPEND)
    with open(descriptor, "wb") as file:
        file.write(data)


def aside_path(path: str, pid: int) -> str:
    """Return where a process builds the file before it renames it to `path`."""
    return os.path.join(os.path.dirname(path), f"{_ASIDE_START}{pid}{_ASIDE_END}")


def is_aside(name: str) -> bool:
    return name.startswith(_ASIDE_START) and name.endswith(_ASIDE_END)


def write(path: str, data: bytes, *, durable: bool = False, mode: int = _PRIVATE_FILE) -> None:
    """Replace a file in one step: a reader, or a crash, sees the old bytes or the new. It keeps its owner."""
    aside = aside_path(path, os.getpid())
    with ownership.as_owner(aside):
        try:
            with open(_create_aside(aside), "wb") as file:
                ownership.keep_owner(file.fileno(), path)
                file.write(data)
                file.flush()
                os.fchmod(file.fileno(), mode)
                if durable:
                    os.fsync(file.fileno())
                os.replace(aside, path)  # before it is closed, which ends the lock
        except BaseException:
            with suppress(OSError):
                os.unlink(aside)
            raise


def _create_aside(aside: str) -> int:
    """Create the file and lock it, which tells it from one that a killed process left."""
    flags = os.O_WRONLY | os.O_EXCL  # what is there already may be a link to another file
    try:
        descriptor = open_private(aside, flags)
    except FileExistsError:
        remove(aside)
        descriptor = open_private(aside, flags)
    with suppress(OSError):  # a project may be on a file system that has no locks
        try_lock(descriptor)
    return descriptor


def write_through_link(path: str, data: bytes, *, durable: bool = False, mode: int = _PRIVATE_FILE) -> None:
    """Write a file of settings. A link is followed and not replaced, as many keep their dotfiles in a repository."""
    with ownership.as_owner_of_folder(os.path.dirname(path), path):
        write(os.path.realpath(path), data, durable=durable, mode=mode)


def try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextmanager
def locked(path: str) -> Iterator[None]:
    """Hold a lock, or raise Problem if its holder is stuck."""
    descriptor = open_private(path, os.O_RDWR)
    try:
        _wait_for_lock(descriptor)
        own_pid = str(os.getpid()).ljust(_PID_WIDTH)
        os.pwrite(descriptor, own_pid.encode(), 0)
        yield
    finally:
        os.close(descriptor)


def _wait_for_lock(descriptor: int) -> None:
    """Wait for as long as the queue moves: the patience starts anew with each holder."""
    holder = b""
    held_since = time.monotonic()
    while not try_lock(descriptor):
        current_holder = os.pread(descriptor, _PID_WIDTH, 0)
        if current_holder != holder:
            holder = current_holder
            held_since = time.monotonic()
        elif time.monotonic() - held_since > _patience_with(holder):
            pid = holder.decode(errors="replace").strip() or "unknown"
            raise Problem(f"the store is locked by process {pid}")
        time.sleep(LOCK_POLL)


def _patience_with(pid: bytes) -> float:
    """Return the seconds to wait for this holder of a lock."""
    state = _process_state(pid)
    if state == b"T":  # stopped
        return 0
    if state in (b"R", b"D"):  # at work, or waiting for a slow disk
        return BUSY_PATIENCE
    return LOCK_PATIENCE


def _process_state(pid: bytes) -> bytes:
    """Return the letter that `ps` shows for a process, or nothing if it is unknown. Only Linux tells."""
    try:
        line = read(f"/proc/{int(pid)}/stat") or b""
    except (OSError, ValueError):
        return b""
    _, _, after_name = line.rpartition(b") ")  # 4021 (python3) T 4000 ...
    state, _, _ = after_name.partition(b" ")
    return state
