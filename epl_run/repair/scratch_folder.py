"""A temporary folder that goes however epl ends, and with it the command that is running there.

epl can do nothing after SIGKILL, so another process does the removing: this module, run as a program.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from epl_run.terminal import sessions


class ScratchFolder(NamedTuple):
    path: str
    session_notes: int  # the descriptor on which the remover is told which Unix session is running


@contextmanager
def scratch_folder() -> Iterator[ScratchFolder]:
    path = os.path.realpath(tempfile.mkdtemp(prefix="epl-"))
    remover = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, path],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    assert remover.stdin is not None
    try:
        yield ScratchFolder(path, remover.stdin.fileno())
    finally:
        remover.stdin.close()
        if remover.wait() != 0:  # it was killed, or could not start
            _remove(path)


def _remove_when_input_ends(path: str) -> None:
    """The input ends when epl is done or dead. Its last line is the session that is running, or is empty."""
    notes = sys.stdin.read().splitlines()
    try:
        if notes and notes[-1]:
            sessions.end(int(notes[-1]))
    finally:
        _remove(path)


def _remove(path: str) -> None:
    # Nothing can be deleted from a read-only folder, and some tools make those.
    for folder, subfolders, _ in os.walk(path):
        for name in subfolders:
            subfolder = os.path.join(folder, name)
            if not os.path.islink(subfolder):
                with suppress(OSError):
                    os.chmod(subfolder, 0o700)
    shutil.rmtree(path, ignore_errors=True)


if __name__ == "__main__":
    _remove_when_input_ends(sys.argv[1])
