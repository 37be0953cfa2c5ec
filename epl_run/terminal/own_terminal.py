"""Run a command on a terminal, and in a process group, of its own."""

from __future__ import annotations

import errno
import os
import select
import signal
import termios
import tty
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING

from ptyprocess import PtyProcess

from epl_run.terminal import keeper, launch, sessions
from epl_run.terminal.channel import DRAIN_LIMIT, READ_SIZE, Sink
from epl_run.terminal.launch import STDERR, STDIN, STDOUT
from epl_run.terminal.link import KEYS_READ_SIZE, OUTPUT_FLAGS, in_foreground
from epl_run.terminal.signals import ENDING, PASSED_ON, Signals

if TYPE_CHECKING:
    from epl_run.terminal.round_feed import RoundFeed

CTRL_C = b"\x03"
CTRL_D = b"\x04"
# The longest time between two chores.
CHORE_INTERVAL_SECONDS = 0.05
DEFAULT_ROWS = 24
DEFAULT_COLUMNS = 80

_HANDLED_SIGNALS = (*PASSED_ON, signal.SIGWINCH)


class OwnTerminalJob:
    """A running command. Creating the job starts the command, and raises only if the command has not started.

    With a keeper, the job ends only once all that the command started has: see keeper.py.
    """

    def __init__(
        self,
        argv: list[str],
        environment: dict[bytes, bytes],
        sink: Sink,
        *,
        takes_input: bool = True,
        has_keeper: bool = False,
    ) -> None:
        self.sink = sink
        self.has_keeper = has_keeper
        # These are input too, as in `cat <(ls)`.
        self.passed_descriptors = launch.inherited_descriptors() if takes_input else []
        self.has_keyboard = takes_input and os.isatty(STDIN) and in_foreground()
        self.reads_input = takes_input and self._may_read_stdin()
        self.pending_input = b""
        self.input_is_at_line_start = True
        self.has_output = True
        self.interrupted = False
        self.status: int | None = None
        self.feed: RoundFeed | None = None
        self.signals = Signals(_HANDLED_SIGNALS, self._on_signal)
        try:
            self.process = self._spawn(argv, environment)
        except BaseException:
            self.signals.restore()
            raise
        self.process.delayafterclose = 0  # or closing it would sleep
        os.set_blocking(self.process.fd, False)

    def _may_read_stdin(self) -> bool:
        """Return False if stdin is closed, or is a terminal whose keys belong to another job."""
        if STDIN not in launch.open_streams():
            return False
        return self.has_keyboard or not os.isatty(STDIN)

    def _spawn(self, argv: list[str], environment: dict[bytes, bytes]) -> PtyProcess:
        keyboard_modes = termios.tcgetattr(STDIN) if self.has_keyboard else None
        prepare_child = partial(
            _prepare_child, keyboard_modes, output_is_terminal=os.isatty(STDOUT), has_keeper=self.has_keeper
        )
        spawn = partial(
            PtyProcess.spawn,
            env=environment,
            echo=self.has_keyboard,
            preexec_fn=prepare_child,
            dimensions=_terminal_size(),
            pass_fds=self.passed_descriptors,
        )
        try:
            return spawn(argv)
        except OSError as error:
            if error.errno != errno.ENOEXEC:
                raise
            return spawn(["/bin/sh", *argv])  # a script without a shebang

    def wait(self, chores: Iterator[object], make_feed: Callable[[], RoundFeed | None] | None = None) -> int:
        """Relay until the command exits, and return its status, in which a signal is negative.

        At each turn `chores` is advanced by a step, until it ends or yields None.
        """
        try:
            self.signals.start()
            self.feed = make_feed() if make_feed else None
            with self._raw_keyboard():
                self._relay(chores)
                self._drain()
        finally:
            if self.status is None:
                self._reap(block=True)
            self.signals.restore()
            self.process.close()
        assert self.status is not None
        return self.status

    def signal_group(self, number: int) -> None:
        """Send a signal to the command and to everything that it started in its process group, or to its keeper."""
        sessions.signal_group(self.process.pid, number)

    def _relay(self, chores: Iterator[object]) -> None:
        has_chores = True
        while self.status is None:
            readable, writable = self._select(has_chores)
            if self.process.fd in readable:
                self._pass_output()
            if STDIN in readable:
                self._read_input()
            if self.process.fd in writable:
                self._write_input()
            if self.signals.wakeup in readable:
                self.signals.clear_wakeup()
                self._reap(block=False)
            if self.feed and self.status is None:
                self.feed.take_turn(readable, is_quiet=self.process.fd not in readable)
            if has_chores:
                has_chores = next(chores, None) is not None

    def _select(self, has_chores: bool) -> tuple[list[int], list[int]]:
        """Wait, and return the descriptors that can be read and those that can be written."""
        to_read = [self.signals.wakeup]
        to_write = []
        if self.has_output:
            to_read.append(self.process.fd)
            if self.pending_input:
                to_write.append(self.process.fd)
        if self.reads_input and not self.pending_input:
            to_read.append(STDIN)

        timeouts = [CHORE_INTERVAL_SECONDS] if has_chores else []
        if self.feed:
            to_read += self.feed.descriptors
            timeouts += self.feed.timeouts
        readable, writable, _ = select.select(to_read, to_write, [], min(timeouts, default=None))
        return readable, writable

    def _drain(self) -> None:
        """Pass on the output that the command left behind."""
        drained = 0
        while drained < DRAIN_LIMIT:
            size = self._pass_output()
            if not size:
                break
            drained += size

    def _reap(self, *, block: bool) -> None:
        """Take the command's status if it has ended."""
        # PtyProcess.isalive would block once it has seen the end of the output.
        flags = 0 if block else os.WNOHANG
        pid, wait_status = os.waitpid(self.process.pid, flags)
        if pid:
            self.status = os.waitstatus_to_exitcode(wait_status)
            self.process.terminated = True

    def _pass_output(self) -> int:
        """Pass on a piece of the command's output, and return its size."""
        try:
            data = os.read(self.process.fd, READ_SIZE)
        except BlockingIOError:
            return 0
        except OSError:  # Linux reports the end of a pty as EIO
            self.has_output = False
            return 0
        if not data:  # other systems report it as an empty read
            self.has_output = False

        self.sink(STDOUT, data)
        try:
            _write_all(STDOUT, data)
        except OSError:
            self.signal_group(signal.SIGPIPE)
        return len(data)

    def _read_input(self) -> None:
        try:
            data = os.read(STDIN, KEYS_READ_SIZE)
        except OSError:
            data = b""
        if not data:
            self._end_input()
            return

        self.pending_input = data
        self.input_is_at_line_start = data.endswith(b"\n")
        if self.has_keyboard and CTRL_C in data:
            self.interrupted = True

    def _end_input(self) -> None:
        self.reads_input = False
        self.pending_input = CTRL_D
        if not self.input_is_at_line_start:
            self.pending_input += CTRL_D  # the first only sends the unfinished line

    def _write_input(self) -> None:
        with suppress(OSError):
            written = os.write(self.process.fd, self.pending_input)
            self.pending_input = self.pending_input[written:]

    def _on_signal(self, number: int) -> None:
        if number == signal.SIGCHLD:
            return  # it has woken the relay, which looks at the command
        if number == signal.SIGWINCH:
            rows, columns = _terminal_size()
            self.process.setwinsize(rows, columns)
        elif self.status is None:
            if number in ENDING:
                self.interrupted = True
            self.signal_group(number)

    @contextmanager
    def _raw_keyboard(self) -> Iterator[None]:
        """Let every key through untouched, for the command's own terminal to interpret."""
        if not self.has_keyboard:
            yield
            return

        saved_modes = termios.tcgetattr(STDIN)
        tty.setraw(STDIN, termios.TCSANOW)
        if not os.isatty(STDOUT):  # whatever reads the output still needs its newlines translated
            modes = termios.tcgetattr(STDIN)
            modes[OUTPUT_FLAGS] = saved_modes[OUTPUT_FLAGS]
            termios.tcsetattr(STDIN, termios.TCSANOW, modes)
        try:
            yield
        finally:
            with suppress(termios.error):
                termios.tcsetattr(STDIN, termios.TCSADRAIN, saved_modes)


def _prepare_child(keyboard_modes: termios._AttrReturn | None, *, output_is_terminal: bool, has_keeper: bool) -> None:
    """Set the signals and the new terminal's modes. This runs in the forked child, whose stdin is that terminal."""
    if has_keeper:
        keeper.split_off_command()
    launch.undo_python_signals()
    for number in _HANDLED_SIGNALS:
        if callable(signal.getsignal(number)):
            signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])

    modes = keyboard_modes or termios.tcgetattr(STDIN)
    if not output_is_terminal:
        modes[OUTPUT_FLAGS] &= ~termios.ONLCR  # a log has no use for carriage returns
    termios.tcsetattr(STDIN, termios.TCSANOW, modes)


def _write_all(descriptor: int, data: bytes) -> None:
    """Write all the data, waiting for room even if the descriptor is non-blocking."""
    while data:
        select.select([], [descriptor], [])
        with suppress(BlockingIOError):
            written = os.write(descriptor, data)
            data = data[written:]


def _terminal_size() -> tuple[int, int]:
    """Return the rows and columns of the first standard stream that is a terminal and knows its size."""
    for descriptor in (STDOUT, STDERR, STDIN):
        with suppress(termios.error):
            rows, columns = termios.tcgetwinsize(descriptor)
            if rows and columns:
                return rows, columns
    return DEFAULT_ROWS, DEFAULT_COLUMNS
