"""Write large pieces to a pipe without waiting long, where the system has no write that never waits."""

# Not `threading`, for the reason that writer.py gives.
import _thread
import os
import signal
import time

# A write waits for at most this long.
_INTERVAL_SECONDS = 0.05


class TimedWrite:
    """A thread interrupts a write that waits, which then returns how much it has written.

    The thread sends SIGCHLD, which the relay handles and which is harmless at any time. A timer would do as well,
    but a process has only one, and the caller may have set it to limit the command.
    """

    def __init__(self) -> None:
        self._is_writing = False
        self._has_written = False  # since the thread last looked
        self._has_thread = False
        self._lock = _thread.allocate_lock()
        self._pid = os.getpid()

    def __call__(self, descriptor: int, data: bytes) -> int:
        """The pipe must have some room. Raise RuntimeError if no thread is to be had."""
        if os.getpid() != self._pid:  # a relay that was left behind has no signal to miss
            return os.write(descriptor, data)
        with self._lock:
            if not self._has_thread:
                _thread.start_new_thread(self._interrupt_while_busy, (_thread.get_ident(),))
                self._has_thread = True
            self._is_writing = True
            self._has_written = True
        try:
            return os.write(descriptor, data)
        finally:
            self._is_writing = False

    def _interrupt_while_busy(self, writer: int) -> None:
        while True:
            time.sleep(_INTERVAL_SECONDS)
            with self._lock:
                if self._is_writing:
                    signal.pthread_kill(writer, signal.SIGCHLD)
                elif not self._has_written:
                    self._has_thread = False
                    return
                self._has_written = False
