"""Print epl's own words while the command still runs."""

import os
import select
import stat
import termios
from contextlib import suppress

from epl_run.terminal.launch import STDERR, STDOUT
from epl_run.terminal.link import OUTPUT_FLAGS, is_in_background

_TRANSLATES_NEWLINES = termios.OPOST | termios.ONLCR


def can_speak() -> bool:
    """Return False if stderr would block, or if another program may have its screen."""
    _, writable, _ = select.select([], [STDERR], [], 0)
    if not os.isatty(STDERR):
        return bool(writable)
    leads_to_a_pager = stat.S_ISFIFO(os.fstat(STDOUT).st_mode)
    return bool(writable) and not leads_to_a_pager and not is_in_background(STDERR)


def goes_up(output: bytes) -> bool:
    import re  # not at the top, as any slow run loads this module

    return re.search(rb"\x1b\[\d*[AF]", output) is not None


def speak(text: bytes) -> None:
    with suppress(OSError, termios.error):
        if os.isatty(STDERR) and termios.tcgetattr(STDERR)[OUTPUT_FLAGS] & _TRANSLATES_NEWLINES != _TRANSLATES_NEWLINES:
            text = text.replace(b"\n", b"\r\n")  # the command has made the terminal raw
        while text:
            text = text[os.write(STDERR, text) :]
