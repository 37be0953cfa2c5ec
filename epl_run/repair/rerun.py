"""Run a stored command again, out of sight."""

import os
import select
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from epl_run import redact
from epl_run.problems import Problem
from epl_run.system import context
from epl_run.terminal import sessions
from epl_run.terminal.launch import NOT_FOUND
from epl_run.toolchains.invocation import Invocation

_STDOUT = 1
_READ_BYTES = 65536
_OUTPUT_WAIT_SECONDS = 0.05
_PAUSE_SECONDS = 0.01
# A shell finds and starts the command as it did when it was typed. It first writes its own Unix session to what it
# has as stdin: if epl did that, it could be killed in between.
_STARTER = 'echo $$ >&0; exec "$@" </dev/null'


def check_runnable(command: Sequence[str], *, keeps_running: bool) -> None:
    if keeps_running:
        raise Problem("the command keeps running, so it cannot be run again for a result")
    if not command:
        raise Problem("the command is not known, so it cannot be run again")
    if any(redact.MASK in word for word in command):
        raise Problem("the command held a secret, which was not stored, so it cannot be run again")
    if Invocation(tuple(command)).command.job.moves_work:
        raise Problem("epl does not run this git command again, since that would commit or push, or move your work")


def run_hidden(
    command: Sequence[str],
    cwd: str,
    sink: Callable[[int, bytes], None],
    seconds: float,
    session_notes: int | None = None,
) -> int | None:
    """Return the command's status, or None if it ran out of time. Nothing that it started is left running.

    `sink` gets both of its streams, as if they were all stdout. The descriptor `session_notes` gets a line with
    the command's Unix session, and an empty line once that has ended.
    """
    try:
        job = _start(command, cwd, session_notes)
    except OSError:
        return NOT_FOUND
    with job:
        try:
            return _read_until_exit(job, sink, seconds)
        finally:
            sessions.end(job.pid)
            if session_notes is not None:
                with suppress(OSError):
                    os.write(session_notes, b"\n")


def _start(command: Sequence[str], cwd: str, session_notes: int | None) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        ["/bin/sh", "-c", _STARTER, "sh", *command],
        cwd=cwd,
        env={**context.environment(), "EPL_DISABLE": "1", "PWD": cwd},
        stdin=subprocess.DEVNULL if session_notes is None else session_notes,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )


def _read_until_exit(job: subprocess.Popen[bytes], sink: Callable[[int, bytes], None], seconds: float) -> int | None:
    """Pass the output on until the command ends. The pipe may stay open after that, in a process that it left."""
    assert job.stdout is not None
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        has_ended = job.poll() is not None  # asked before the read, so that its last output is not missed
        patience = 0 if has_ended else _OUTPUT_WAIT_SECONDS
        if data := _read_within(job.stdout.fileno(), patience):
            sink(_STDOUT, data)
        elif has_ended:
            return job.returncode
        else:
            time.sleep(_PAUSE_SECONDS)  # a pipe that has been closed is always ready
    return None


def _read_within(descriptor: int, seconds: float) -> bytes:
    ready, _, _ = select.select([descriptor], [], [], seconds)
    if not ready:
        return b""
    return os.read(descriptor, _READ_BYTES)
