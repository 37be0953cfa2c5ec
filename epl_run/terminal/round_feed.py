"""The relay's side of reading rounds: keep recent output, and pass it to another process that does all the work.

Nothing here waits for that process while the command runs. If it falls behind, output is dropped. It is started only
once the command rests after words that may matter, so most builds never have one.
"""

from __future__ import annotations

import os
import select
import signal
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from epl_run.problems import Problem
from epl_run.terminal import aside, messages
from epl_run.terminal.launch import spawn_apart
from epl_run.terminal.messages import packed

READER = "epl_run.observers.rounds.reader"
MAX_BACKLOG_BYTES = 1_000_000
# At most a pipeful is sent in this time, so a flood cannot keep the reader busy.
SEND_SECONDS = 0.05
PIPEFUL = 60_000
# Signs are looked for after so long a rest, and this often in output that never rests.
REST_SECONDS = 0.05
LOOK_SECONDS = 1.0
MAX_BYTES_SEARCHED = 100_000
# After the command has ended, the reader gets so long to store what it has learned. Then it goes on by itself.
MAX_WAIT_SECONDS = 10.0

SIGNS = (
    b"error", b"fail", b"exception", b"traceback", b"fatal", b"panic", b"cannot", b"undefined", b"not found",
    b"expected", b"watch", b"changes", b"reload", b"restart", *(cross.encode() for cross in "✖✘✗⨯×❌"),
)  # fmt: skip
# With a cycle open, a program that starts up well is news too.
SIGNS_OF_A_START = (b"listening", b"running", b"ready", b"serving", b"started", b"http", b"success", b"built")


class RoundFeed:
    """`start` is the reader's first message. With no `signs`, any output starts the reader."""

    def __init__(
        self, start: bytes, environment: dict[str, str], signs: tuple[bytes, ...], was_interrupted: Callable[[], bool]
    ) -> None:
        self.is_engaged = False
        self.trouble: Problem | None = None
        self._environment = environment
        self._signs = signs
        self._was_interrupted = was_interrupted
        self._has_told_of_interrupt = False
        self._unsent = start  # the first bytes in line, which may be the rest of a message
        self._backlog: deque[bytes] = deque()
        self._backlog_bytes = 0
        self._has_missed_output = False
        self._output_bytes = 0
        self._eraser = b""  # of the text that was printed last, while no line has followed it
        self._unsearched: deque[bytes] = deque(maxlen=100)
        self._searched_bytes = 0
        self._last_output = self._last_look = self._last_sent = time.monotonic()
        self._reader: int | None = None
        self._is_over = False
        self._to_reader = self._from_reader = -1
        self._unpacker = messages.Unpacker()
        self._had_rounds: bool | None = None

    def add(self, data: bytes) -> None:
        """Call this before the output is passed on."""
        if self._eraser:
            self._make_way_for(data)
        if self._is_over:
            return
        self._tell_of_interrupt()
        self._last_output = time.monotonic()
        self._output_bytes += len(data)
        if self._reader is None:
            self._unsearched.append(data[-MAX_BYTES_SEARCHED // 10 :])
        self._queue(packed(messages.OUTPUT, time.time(), self._output_bytes, data))

    @property
    def descriptors(self) -> list[int]:
        """Those to wait on for reading."""
        return [] if self._reader is None or self._is_over else [self._from_reader]

    @property
    def timeouts(self) -> list[float]:
        """The longest wait before the next turn, if there is work left."""
        has_work = self._unsearched if self._reader is None else self._unsent or self._backlog
        return [SEND_SECONDS] if has_work and not self._is_over else []

    def take_turn(self, readable: list[int], *, is_quiet: bool) -> None:
        """`is_quiet` says that no output is waiting to be read or written."""
        now = time.monotonic()
        try:
            if self._reader is None and self._has_seen_a_sign(now):
                self._start_reader()
            if self._reader is None or self._is_over:
                return
            if now - self._last_sent >= SEND_SECONDS:
                self._last_sent = now
                self._send()
            if self._from_reader in readable:
                self._receive(is_quiet=is_quiet)
        except Exception:  # the command comes first
            self._is_over = True

    def finish(self, status: int) -> bool:
        """Return whether the command had rounds, so that its end is not to be taken for a run's."""
        if self._reader is None:
            return False
        with suppress(OSError):
            self._receive(is_quiet=False)
        if not self.is_engaged:
            with suppress(OSError):
                os.killpg(self._reader, signal.SIGKILL)
                os.waitpid(self._reader, 0)
            return False
        self._tell_of_interrupt()
        self._queue(packed(messages.ENDED, time.time(), status))
        with suppress(OSError, KeyboardInterrupt):
            self._wait_until_done()
        return self._had_rounds is not False

    def _wait_until_done(self) -> None:
        deadline = time.monotonic() + MAX_WAIT_SECONDS
        while not self._is_over and time.monotonic() < deadline:
            to_write = [self._to_reader] if self._unsent or self._backlog else []
            readable, writable, _ = select.select([self._from_reader], to_write, [], SEND_SECONDS)
            if writable:
                self._send()
            if readable:
                self._receive(is_quiet=False)

    def _make_way_for(self, data: bytes) -> None:
        """A tool that goes back over its last lines counts them from the cursor, so epl's own must go first."""
        first_line, newline, _ = data.partition(b"\n")
        if aside.goes_up(first_line):
            aside.speak(self._eraser)
            self._queue(packed(messages.ERASED))
        elif not newline:
            return
        self._eraser = b""

    def _tell_of_interrupt(self) -> None:
        if self._was_interrupted() and not self._has_told_of_interrupt:
            self._has_told_of_interrupt = True
            self._queue(packed(messages.INTERRUPTED, time.time()))

    def _queue(self, message: bytes) -> None:
        self._backlog.append(message)
        self._backlog_bytes += len(message)
        while self._backlog_bytes > MAX_BACKLOG_BYTES and len(self._backlog) > 1:
            self._backlog_bytes -= len(self._backlog.popleft())
            self._has_missed_output = True

    def _has_seen_a_sign(self, now: float) -> bool:
        is_time = now - self._last_output >= REST_SECONDS or now - self._last_look >= LOOK_SECONDS
        if self._is_over or not self._unsearched or not is_time:
            return False
        is_flood = self._output_bytes - self._searched_bytes > MAX_BACKLOG_BYTES
        if is_flood and now - self._last_output < REST_SECONDS:
            self._last_look = now
            return False
        text = b"".join(self._unsearched)[-MAX_BYTES_SEARCHED:].lower()
        self._unsearched.clear()
        self._searched_bytes = self._output_bytes
        self._last_look = now
        return not self._signs or any(sign in text for sign in self._signs)

    def _start_reader(self) -> None:
        readers_input, self._to_reader = os.pipe()
        self._from_reader, readers_output = os.pipe()
        try:
            pipes = [(os.POSIX_SPAWN_DUP2, readers_input, 0), (os.POSIX_SPAWN_DUP2, readers_output, 1)]
            self._reader = spawn_apart([sys.executable, "-P", "-m", READER], self._environment, pipes)
        finally:
            os.close(readers_input)
            os.close(readers_output)
        os.set_blocking(self._to_reader, False)
        os.set_blocking(self._from_reader, False)

    def _send(self) -> None:
        if self._has_missed_output:
            self._has_missed_output = False
            self._unsent += packed(messages.MISSED)
        parts = [self._unsent]
        size = len(self._unsent)
        while self._backlog and size < PIPEFUL:
            parts.append(self._backlog.popleft())
            size += len(parts[-1])
            self._backlog_bytes -= len(parts[-1])
        self._unsent = b"".join(parts)
        with suppress(BlockingIOError):
            self._unsent = self._unsent[os.write(self._to_reader, self._unsent) :]

    def _receive(self, *, is_quiet: bool) -> None:
        try:
            data = os.read(self._from_reader, PIPEFUL)
        except BlockingIOError:
            return
        self._is_over |= not data
        for message in self._unpacker.messages_with(data):
            match message:
                case (messages.ENGAGED,):
                    self.is_engaged = True
                case (messages.SPEAK, text, eraser, output_bytes):
                    if is_quiet and output_bytes == self._output_bytes and aside.can_speak():
                        aside.speak(text)
                        self._eraser = eraser
                        self._queue(packed(messages.SPOKEN))
                case (messages.DONE, had_rounds, text, trouble):
                    self.trouble = Problem(trouble) if trouble and self.is_engaged else None
                    self._had_rounds = had_rounds
                    self._is_over = True
                    aside.speak(text)
