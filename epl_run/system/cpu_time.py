"""Cut short work whose cost a repository decides, such as that of its regular expressions."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

UNLIMITED = 0


class OutOfTime(Exception):
    """Not TimeoutError: that is an OSError, which code that walks folders passes over."""


@contextmanager
def limit(seconds: float) -> Iterator[None]:
    """Raise OutOfTime in the block once it has used so much processor time."""
    previous_handler = signal.signal(signal.SIGVTALRM, _raise_timeout)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous_handler)


def _raise_timeout(signal_number: int, frame: object) -> None:
    raise OutOfTime
