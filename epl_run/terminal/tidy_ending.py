"""Let a signal that ends epl run its `finally` blocks first, as Ctrl-C does."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from epl_run.terminal import launch
from epl_run.terminal.signals import PASSED_ON

_ENDING_BY_DEFAULT = (*PASSED_ON, signal.SIGXCPU, signal.SIGVTALRM, signal.SIGPROF)


class _Ended(BaseException):
    """This is no Exception, so that nothing takes it for a fault and carries on."""


@contextmanager
def tidy_ending() -> Iterator[None]:
    """If such a signal comes, leave the block by an exception, and then die by that signal."""
    received: list[int] = []

    def leave(number: int, frame: object) -> None:
        if not received:  # a second one must not cut the tidying short
            received.append(number)
            raise _Ended

    numbers = [number for number in _ENDING_BY_DEFAULT if signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in numbers:
            signal.signal(number, leave)
        yield
    finally:
        if received:
            launch.end_as(-received[0])
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
