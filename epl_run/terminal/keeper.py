"""A process that leads a command's terminal, and outlasts everything that the command started.

When the leader of a terminal exits, the kernel hangs up on the processes that are left. If the command were the
leader, its exit would cut short a grandchild that is still cleaning up.
"""

import os
import signal
from typing import NoReturn

from epl_run.terminal import launch, sessions
from epl_run.terminal.launch import STDIN
from epl_run.terminal.signals import ENDING, PASSED_ON

_AWAITED = (*PASSED_ON, signal.SIGPIPE, signal.SIGCHLD)


def split_off_command() -> None:
    """Fork. This process stays as the keeper, and only the child returns, in the terminal's foreground group."""
    # SIGTTOU would stop the child when it takes the foreground.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [*_AWAITED, signal.SIGTTOU])
    if command := os.fork():
        _keep(command)
    os.setpgid(0, 0)
    os.tcsetpgrp(STDIN, os.getpid())
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _keep(command: int) -> NoReturn:
    status = 1
    try:
        signal.set_wakeup_fd(-1)
        for number in _AWAITED:
            signal.signal(number, _do_nothing)  # one that is ignored may never reach sigwait
        launch.close_all_but([STDIN])
        status = os.waitstatus_to_exitcode(_wait_for_all(command))
    finally:
        launch.end_as(status)


def _do_nothing(number: int, frame: object) -> None:
    pass


def _wait_for_all(command: int) -> int:
    """Pass signals on until the command ends or is told to. End all that it started, and return its wait status."""
    own_session = os.getsid(0)
    while True:
        pid, wait_status = os.waitpid(command, os.WNOHANG)
        if pid:
            sessions.end(own_session)
            return wait_status

        number = signal.sigwait(_AWAITED)
        if number in ENDING:
            sessions.end(own_session, number)
            _, wait_status = os.waitpid(command, 0)
            return wait_status
        if number != signal.SIGCHLD:
            sessions.signal_group(command, number)
