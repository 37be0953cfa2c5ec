"""Run a command that keeps the user's terminal, stdin and process group; only its output comes by here."""

from __future__ import annotations

import os
import select
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from epl_run.terminal import launch
from epl_run.terminal.channel import Channel, Sink, open_channels
from epl_run.terminal.link import in_foreground
from epl_run.terminal.signals import ENDING, PASSED_ON, Signals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from epl_run.terminal.round_feed import RoundFeed

# How often a pty's modes and the keyboard are looked at, and how long a silence must be for a chore to be done.
TICK_SECONDS = 0.02
# The longer nothing happens, the rarer the ticks: one for each such share of the silence, down to the longest.
TICKS_IN_A_SILENCE = 4
LONGEST_TICK_SECONDS = 60.0
# A command that has run this long may be one that keeps running.
FEED_AFTER_SECONDS = 0.05
# A command that has run this long will probably leave time for the chores.
CHORES_AFTER_SECONDS = 0.2
SECONDS_BETWEEN_CHORES = 0.005

_HANDLED_SIGNALS = (*PASSED_ON, signal.SIGTSTP, signal.SIGWINCH, signal.SIGCONT)
_KEYBOARD_SIGNALS = (signal.SIGINT, signal.SIGQUIT, signal.SIGTSTP)


def _suspend_self() -> None:
    """Stop this process as Ctrl-Z would, and return when it is continued."""
    handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
    os.kill(os.getpid(), signal.SIGTSTP)
    signal.signal(signal.SIGTSTP, handler)


class SharedTerminalJob:
    """A running command. Creating the job starts the command, and raises only if the command has not started."""

    def __init__(self, argv: list[str], environment: dict[bytes, bytes], sink: Sink) -> None:
        self.channels = open_channels(launch.open_streams(), sink)
        self.status: int | None = None
        self.interrupted = False
        self.asked_to_stop = False
        self.feed: RoundFeed | None = None
        self._last_event = time.monotonic()
        self.signals = Signals(_HANDLED_SIGNALS, self._on_signal)
        try:
            self.pid = os.fork()
        except OSError:
            self.signals.restore()
            raise
        if self.pid == 0:
            self._become_command(argv, environment)

    def _become_command(self, argv: list[str], environment: dict[bytes, bytes]) -> None:
        """In the forked child, send the output to the channels and start the command. This never returns."""
        try:
            for channel in self.channels:
                for stream in channel.streams:
                    os.dup2(channel.write_end, stream)
            self.signals.restore(for_exec=True)
            launch.become(argv, environment)
        finally:
            os._exit(launch.NOT_EXECUTABLE)

    def wait(self, chores: Iterator[object], make_feed: Callable[[], RoundFeed | None] | None = None) -> int:
        """Relay until the command exits, and return its status, in which a signal is negative.

        Whenever the command is quiet, `chores` is advanced by a step, until it ends or yields None.
        `make_feed` is called once, if the command lasts.
        """
        try:
            self.signals.start()
            for channel in self.channels:
                channel.release_write_end()
            self._relay(chores, make_feed)
            for channel in self.channels:
                channel.finish()
        finally:
            for channel in self.channels:
                channel.close()
            if self.status is None:
                _, wait_status = os.waitpid(self.pid, 0)
                self.status = os.waitstatus_to_exitcode(wait_status)
            self.signals.restore()
        return self.status

    def _relay(self, chores: Iterator[object], make_feed: Callable[[], RoundFeed | None] | None) -> None:
        started = time.monotonic()
        last_tick = started
        has_chores = True
        while self.status is None:
            was_busy = self._handle_next_events(has_chores)

            now = time.monotonic()
            if now - last_tick >= TICK_SECONDS:
                last_tick = now
                self._sync_terminals()
            if make_feed and self.status is None and now - started > FEED_AFTER_SECONDS:
                self.feed = make_feed()
                make_feed = None
            if has_chores and not was_busy and now - started > CHORES_AFTER_SECONDS:
                has_chores = next(chores, None) is not None

    def _handle_next_events(self, has_chores: bool) -> bool:
        """Wait for output, room to write it, or a signal, and deal with that. Return False if only a tick passed."""
        channels = [channel for channel in self.channels if channel.is_open]
        readable, writable = self._select(channels, has_chores)
        for channel in channels:
            if channel.destination in writable:
                channel.write_pending()
            elif channel.read_end in readable:
                channel.read_output()
        if self.signals.wakeup in readable:
            self.signals.clear_wakeup()
            self._check_command()
        if self.feed and self.status is None:
            is_quiet = not any(channel.read_end in readable or channel.pending for channel in channels)
            self.feed.take_turn(readable, is_quiet=is_quiet)
        if readable or writable:
            self._last_event = time.monotonic()
        return bool(readable or writable)

    def _select(self, channels: list[Channel], has_chores: bool) -> tuple[list[int], list[int]]:
        """Wait, and return the descriptors that can be read and those that can be written."""
        to_read = [self.signals.wakeup]
        to_write = []
        timeouts = [SECONDS_BETWEEN_CHORES] if has_chores else []
        for channel in channels:
            # Nothing is read while output is pending, so a slow destination holds the command back.
            if channel.pending:
                to_write.append(channel.destination)
            else:
                to_read.append(channel.read_end)
            if channel.link:
                timeouts.append(self._tick_seconds())
                if self._tick_seconds() > TICK_SECONDS:
                    to_read += channel.link.descriptors_for_keys()
        if self.feed:
            to_read += self.feed.descriptors
            timeouts += self.feed.timeouts

        readable, writable, _ = select.select(to_read, to_write, [], min(timeouts, default=None))
        return readable, writable

    def _tick_seconds(self) -> float:
        """Nothing tells of a change of a pty's modes, but programs make one when they print or are given a key."""
        silence = time.monotonic() - self._last_event
        return min(max(silence / TICKS_IN_A_SILENCE, TICK_SECONDS), LONGEST_TICK_SECONDS)

    def _sync_terminals(self) -> None:
        for channel in self.channels:
            if channel.link:
                channel.link.mirror_modes()
                channel.link.move_keys()

    def _on_signal(self, number: int) -> None:
        if number == signal.SIGCHLD:
            return  # it has woken the relay, which looks at the command
        if number in (signal.SIGWINCH, signal.SIGCONT):
            self._follow_resize()
        elif self.status is None:
            self._pass_on(number)
        elif number == signal.SIGTSTP:  # the command has ended, and a pager holds back the last of its output
            _suspend_self()

    def _follow_resize(self) -> None:
        has_resized = False
        for channel in self.channels:
            if channel.link and channel.link.copy_size():
                has_resized = True
        if has_resized:
            # The command may have asked for the size before its pty had it, so tell the process group again.
            os.killpg(0, signal.SIGWINCH)

    def _pass_on(self, number: int) -> None:
        if number in ENDING:
            self.interrupted = True
        if number == signal.SIGTSTP:
            self.asked_to_stop = True
        if number in _KEYBOARD_SIGNALS and in_foreground():
            # The command has had it already, and many tools take a second interrupt as "quit without cleaning up".
            return
        with suppress(OSError):
            os.kill(self.pid, number)

    def _check_command(self) -> None:
        """Take the command's status if it has ended, or follow it if it has stopped."""
        pid, wait_status = os.waitpid(self.pid, os.WNOHANG | os.WUNTRACED)
        if not pid:
            return
        if not os.WIFSTOPPED(wait_status):
            self.status = os.waitstatus_to_exitcode(wait_status)
        elif self.asked_to_stop or in_foreground():
            self._stop_with_command()

    def _stop_with_command(self) -> None:
        """Stop after the command, so that what it wrote while tidying up comes before the prompt."""
        for channel in self.channels:
            if channel.link:  # not a pipe: its reader may be stopped as well
                channel.link.mirror_modes()
                channel.drain()
        self.asked_to_stop = False
        _suspend_self()

        pid, wait_status = os.waitpid(self.pid, os.WNOHANG | os.WCONTINUED)
        if not pid:  # only epl was told to continue
            os.kill(self.pid, signal.SIGCONT)
        elif not os.WIFCONTINUED(wait_status):
            self.status = os.waitstatus_to_exitcode(wait_status)
