"""A new place for the command to write, whose bytes go on to where they were meant to go."""

import errno
import os
import select
import signal
import stat
import termios
from collections.abc import Callable
from contextlib import suppress

from epl_run.terminal.launch import STDERR, STDIN, STDOUT, close_all_but
from epl_run.terminal.link import TerminalLink

# A sink is given a copy of each piece of output, after the number of the stream that it is for.
Sink = Callable[[int, bytes], None]

READ_SIZE = 65536
# This is more than any pipe holds. Beyond it, what keeps coming is a descendant's.
DRAIN_LIMIT = 2_000_000

# This much output at once, for a terminal, is a flood.
FLOOD_BYTES = 16_000
# How far reading may run ahead of writing in a flood.
FLOOD_READ_AHEAD_BYTES = 130_000
# After this much of a flood the relay loop gets a turn, to look at the command and the other channel.
FLOOD_TURN_BYTES = 2_000_000
# How long to wait for more of a flood, before looking whether the writer has caught up.
FLOOD_LULL_SECONDS = 0.002

# Up to this size, a few small writes to a pipe cost less than the thread that a large one may need.
MAX_BYTES_IN_SMALL_WRITES = 4096

_DESTINATION_IS_GONE = (errno.EPIPE, errno.EIO, errno.EBADF)


class _PipeWrite:
    """Write only what fits. A write that waits for a stopped pager would miss a signal that came just before it."""

    def __init__(self) -> None:
        self._timed_write: Callable[[int, bytes], int] | None = None

    def __call__(self, descriptor: int, data: bytes) -> int:
        try:
            return os.pwritev(descriptor, [data], -1, os.RWF_NOWAIT)
        except BlockingIOError:
            pass
        except (AttributeError, NotImplementedError, OSError):  # it needs a recent Linux; other errors come again below
            if len(data) > MAX_BYTES_IN_SMALL_WRITES:
                with suppress(RuntimeError):  # no thread is to be had
                    return self._write_large_piece(descriptor, data)
        # This much always fits in a pipe that is ready. On macOS it is 512 bytes.
        return os.write(descriptor, data[: select.PIPE_BUF])

    def _write_large_piece(self, descriptor: int, data: bytes) -> int:
        if self._timed_write is None:
            from epl_run.terminal.timed_write import TimedWrite

            self._timed_write = TimedWrite()
        return self._timed_write(descriptor, data)


def _discard(stream: int, data: bytes) -> None:
    """Be a sink that keeps nothing."""


class Channel:
    """A pty where the destination is a terminal, else a pipe.

    The command writes to `write_end`. epl reads that from `read_end`, gives a copy to `sink`, and holds it in
    `pending` until `destination` has taken it.
    """

    def __init__(self, streams: list[int], sink: Sink) -> None:
        self.streams = streams
        self.destination = streams[0]
        self.sink = sink
        self.pending = b""
        self.is_open = True

        leads_to_pipe = stat.S_ISFIFO(os.fstat(self.destination).st_mode)
        self._write: Callable[[int, bytes], int] = _PipeWrite() if leads_to_pipe else os.write

        self.link: TerminalLink | None = None
        if os.isatty(self.destination):
            self.read_end, self.write_end = os.openpty()
            self.link = TerminalLink(self.destination, master=self.read_end, slave=self.write_end)
        else:
            self.read_end, self.write_end = os.pipe()
        os.set_blocking(self.read_end, False)

    def release_write_end(self) -> None:
        """Leave a pipe's write end to the command, which has it by now. A pty's stays open, to show its modes."""
        if not self.link:
            os.close(self.write_end)

    def read_output(self) -> int:
        """Read what the command wrote, and return its size. A terminal is sent it at once; otherwise it is pending."""
        try:
            data = os.read(self.read_end, READ_SIZE)
        except BlockingIOError:
            return 0
        except OSError:  # Linux reports the end of a pty as EIO
            data = b""
        if not data:
            self.close()
            return 0

        if self.link:
            data += self._read_burst(already_read=len(data))
        self.pending = data
        self.sink(self.destination, data)

        size = len(data)
        if self.link:
            self.link.note_output(data)
            self.link.mirror_modes()
            if size >= FLOOD_BYTES:
                size += self._relay_flood()
            self.write_pending()
        return size

    def _read_burst(self, already_read: int = 0) -> bytes:
        """Return what else is waiting. A pty gives 4 KB a read, and a turn of the relay for each would be slow."""
        parts = []
        size = already_read
        with suppress(OSError):  # nothing more for now, or the end, which the next read meets again
            while size < READ_SIZE:
                part = os.read(self.read_end, READ_SIZE)
                if not part:
                    break
                parts.append(part)
                size += len(part)
        return b"".join(parts)

    def _relay_flood(self) -> int:
        """Read the next parts while one is written, as a terminal takes output slowly. Return how much was read."""
        from epl_run.terminal.writer import Writer

        try:
            writer = Writer(self.destination)
        except RuntimeError:  # no thread is to be had
            return 0

        writer.add(self.pending)
        size = 0
        try:
            while writer.backlog and size < FLOOD_TURN_BYTES and not writer.unwritten:
                if part := self._read_burst():
                    self.sink(self.destination, part)
                    if self.link:
                        self.link.note_output(part)
                    writer.add(part)
                    size += len(part)
                else:
                    select.select([self.read_end], [], [], FLOOD_LULL_SECONDS)
                writer.catch_up(FLOOD_READ_AHEAD_BYTES)
        finally:
            self.pending = writer.finish()
        return size

    def write_pending(self) -> None:
        """Write as much of what is pending as the destination takes."""
        try:
            written = self._write(self.destination, self.pending)
        except BlockingIOError:
            return
        except OSError as error:
            if error.errno not in _DESTINATION_IS_GONE:
                with suppress(OSError):
                    os.write(STDERR, f"epl: cannot write the command's output: {error.strerror}\n".encode())
            self.close()  # the command now meets SIGPIPE or EIO by itself
            return
        self.pending = self.pending[written:]

    def _flush(self) -> None:
        """Write all that is pending, however long the destination takes."""
        while self.pending:
            select.select([], [self.destination], [])
            self.write_pending()

    def drain(self) -> None:
        """Pass on all that the command has written so far."""
        self._flush()
        drained = 0
        while self.is_open and drained < DRAIN_LIMIT:
            size = self.read_output()
            if not size:
                break
            drained += size
            self._flush()

    def finish(self) -> None:
        """Pass on the rest, once the command has exited."""
        self.drain()  # first, as macOS may discard a pty's output when its last writer goes
        self._end_link()
        self.drain()
        if self.is_open:
            self._leave_relay_behind()
            self.close()

    def close(self) -> None:
        self.pending = b""
        if self.is_open:
            self.is_open = False
            self._end_link()
            os.close(self.read_end)

    def _end_link(self) -> None:
        """Give the real terminal its modes back, and close epl's own copy of the pty's write end."""
        link = self.link
        if link is None:
            return
        self.link = None
        with suppress(termios.error):
            link.restore_modes()
        os.close(self.write_end)

    def _leave_relay_behind(self) -> None:
        """Fork a relay for a descendant that still holds the channel. Its next write would kill it if nobody read."""
        child = os.fork()
        if child:
            return
        try:
            os.setsid()
            signal.set_wakeup_fd(-1)
            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                signal.signal(number, signal.SIG_DFL)
            close_all_but([self.read_end, self.destination])
            os.chdir("/")
            self.sink = _discard
            while self.is_open:
                select.select([self.read_end], [], [])
                self.drain()
        finally:
            os._exit(0)


def open_channels(streams: list[int], sink: Sink) -> list[Channel]:
    """Open a channel for each output stream. Two that lead to the same place share one: only that keeps their order."""
    outputs = [stream for stream in streams if stream != STDIN]
    has_both = STDOUT in outputs and STDERR in outputs
    if has_both and os.path.sameopenfile(STDOUT, STDERR):
        return [Channel(outputs, sink)]
    return [Channel([stream], sink) for stream in outputs]
