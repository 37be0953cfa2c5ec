"""End all that a command started, and give each process time to clean up.

The command must have a Unix session of its own. Its process group would not do: `timeout`, ninja and shells with job
control make further groups. Only a daemon leaves the session, and means to outlive the command.
"""

import os
import signal
import time
from contextlib import suppress

GRACE_SECONDS = 2
_LOOK_INTERVAL_SECONDS = 0.05


def signal_group(group: int, number: int) -> None:
    with suppress(OSError):  # it has ended
        os.killpg(group, number)


def end(session: int, number: int = signal.SIGTERM) -> None:
    """Send the signal, wait until nothing is left or the grace period is over, and kill what is left.

    The caller's own process group is spared.
    """
    groups = _groups_in(session)
    try:
        for group in groups:
            signal_group(group, number)
            signal_group(group, signal.SIGCONT)  # a stopped process handles no signal
        deadline = time.monotonic() + GRACE_SECONDS
        while groups and time.monotonic() < deadline:
            time.sleep(_LOOK_INTERVAL_SECONDS)
            groups = _groups_in(session)
    finally:
        for group in groups:
            signal_group(group, signal.SIGKILL)


def _groups_in(session: int) -> set[int]:
    groups = set()
    for pid in _all_pids():
        with suppress(OSError):  # it has just gone
            if os.getsid(pid) == session and not _is_zombie(pid):
                groups.add(os.getpgid(pid))
    return groups - {os.getpgrp()}


def _all_pids() -> list[int]:
    if os.path.exists("/proc/self/stat"):
        return [int(name) for name in os.listdir("/proc") if name.isdecimal()]
    import subprocess  # not at the top, as `run --tty` loads this module

    listing = subprocess.run(["/bin/ps", "-A", "-o", "pid="], capture_output=True, check=False).stdout
    return [int(pid) for pid in listing.split()]


def _is_zombie(pid: int) -> bool:
    """Linux keeps a process that has ended in its session until it is waited for. In a container, that may be never."""
    try:
        with open(f"/proc/{pid}/stat", "rb") as file:
            after_name = file.read().rpartition(b")")[2]
    except FileNotFoundError:
        return False
    return after_name.startswith(b" Z")
