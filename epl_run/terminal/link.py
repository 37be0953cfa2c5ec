"""Keep the command's pty and the user's terminal in step: size, modes and, when asked for, keys."""

import os
import select
import sys
import termios
import time
from contextlib import suppress

# Positions in the list of modes that termios.tcgetattr returns.
INPUT_FLAGS = 0
OUTPUT_FLAGS = 1
CONTROL_FLAGS = 2
LOCAL_FLAGS = 3
CONTROL_CHARACTERS = 6

# A key that has lain unread on the real terminal for this long is taken to be wanted on the pty.
UNREAD_KEY_SECONDS = 0.15
# The same for a line that follows a question. It waits longer, as a wrong guess takes a whole line from its reader.
UNREAD_ANSWER_SECONDS = 0.5
KEYS_READ_SIZE = 1024

# How much of the end of the output is kept, to tell whether it asks something.
_LAST_OUTPUT_BYTES = 200
_COLOUR = rb"\x1b\[[0-9;?]*[A-Za-z]"
# "Name:", "sql>" and "Go on? [y/N] " with the cursor still on their line, or a question mark on any last line.
_END_OF_QUESTION = rb"(?:[:>] *|[\])] +|\?\s*)\Z"


def in_foreground() -> bool:
    """Return whether the keyboard's signals reach this process group by themselves."""
    try:
        terminal = os.open("/dev/tty", os.O_RDONLY | os.O_NONBLOCK)
    except OSError:
        return False
    try:
        return not is_in_background(terminal)
    finally:
        os.close(terminal)


def is_in_background(terminal: int) -> bool:
    try:
        return os.tcgetpgrp(terminal) != os.getpgrp()
    except OSError:  # not the controlling terminal, so there is no job control to respect
        return False


def _has_unread_input(terminal: int) -> bool:
    readable, _, _ = select.select([terminal], [], [], 0)
    return bool(readable)


def _can_see_blocked_readers() -> bool:
    return sys.platform == "linux"


def _ends_in_question(output: bytes) -> bool:
    import re  # not at the top, as a passing run loads this module

    return re.search(_END_OF_QUESTION, re.sub(_COLOUR, b"", output)) is not None


def _reopen_non_blocking(terminal: int) -> int:
    """Open a terminal afresh, since making its descriptor non-blocking would affect everyone who shares it."""
    return os.open(os.ttyname(terminal), os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)


def _apply_changes(target: "termios._AttrReturn", old: "termios._AttrReturn", new: "termios._AttrReturn") -> None:
    """Change in `target` the flags and control characters that differ between `old` and `new`."""
    for field in (INPUT_FLAGS, OUTPUT_FLAGS, CONTROL_FLAGS, LOCAL_FLAGS):
        changed_bits = old[field] ^ new[field]
        if field == OUTPUT_FLAGS:
            changed_bits &= ~termios.OPOST  # the real terminal goes on translating newlines
        kept = target[field] & ~changed_bits
        copied = new[field] & changed_bits
        target[field] = kept | copied

    for position, character in enumerate(new[CONTROL_CHARACTERS]):
        if character != old[CONTROL_CHARACTERS][position]:
            target[CONTROL_CHARACTERS][position] = character


class TerminalLink:
    """The tie between the user's real `terminal` and a pty. The command writes to `slave`, and epl reads `master`."""

    def __init__(self, terminal: int, master: int, slave: int) -> None:
        self.terminal = terminal
        self.master = master
        self.slave = slave

        modes = termios.tcgetattr(terminal)
        modes[OUTPUT_FLAGS] &= ~termios.OPOST  # newlines are translated once, by the real terminal
        termios.tcsetattr(slave, termios.TCSANOW, modes)
        self.initial_modes = termios.tcgetattr(slave)
        self.mirrored_modes = self.initial_modes  # the pty's modes when they were last copied to the real terminal

        self.key_waiting_since: float | None = None
        self.has_moved_keys = False  # since the modes last changed
        self.last_output = b""  # since keys were last moved
        self.line_waiting_since: float | None = None
        self.line_is_typed_ahead = False  # whether the waiting line came before some of the output
        self.copy_size()

    def note_output(self, data: bytes) -> None:
        """Call this before the user can see the output."""
        if _can_see_blocked_readers():
            return
        self.last_output = (self.last_output + data[-_LAST_OUTPUT_BYTES:])[-_LAST_OUTPUT_BYTES:]
        self.line_is_typed_ahead = _has_unread_input(self.terminal)

    def descriptors_for_keys(self) -> list[int]:
        """Return what to wait on for the next key. Keys that lie unread would end every wait at once."""
        return [] if _has_unread_input(self.terminal) else [self.terminal]

    def copy_size(self) -> bool:
        """Give the pty the real terminal's size, and return whether that changed it."""
        with suppress(termios.error):
            size = termios.tcgetwinsize(self.terminal)
            if size != termios.tcgetwinsize(self.master):
                termios.tcsetwinsize(self.master, size)
                return True
        return False

    def mirror_modes(self) -> None:
        """Copy the pty's modes to the real terminal, because curses sets modes on stdout but reads stdin."""
        try:
            modes = termios.tcgetattr(self.slave)
            if modes != self.mirrored_modes:
                self._copy_changes(modes)
        except termios.error:
            pass  # the terminal has been closed

    def restore_modes(self) -> None:
        """Undo on the real terminal whatever was mirrored to it."""
        if self.mirrored_modes != self.initial_modes:
            self._copy_changes(self.initial_modes)

    def _copy_changes(self, modes: "termios._AttrReturn") -> None:
        """Copy only what changed, as another program may have set modes of its own."""
        if is_in_background(self.terminal):
            return
        real_modes = termios.tcgetattr(self.terminal)
        _apply_changes(real_modes, old=self.mirrored_modes, new=modes)
        termios.tcsetattr(self.terminal, termios.TCSADRAIN, real_modes)
        self.mirrored_modes = modes
        self.has_moved_keys = False

    def move_keys(self) -> None:
        """Move typed keys to the pty, if there is evidence that they are wanted there.

        less reads keys from stderr's terminal, which is the pty. Nobody else's keys are touched.
        """
        with suppress(OSError):
            if is_in_background(self.terminal) or not _has_unread_input(self.terminal):
                self.key_waiting_since = None
                self.line_waiting_since = None
            elif self._pty_has_blocked_reader() or self._pty_probably_has_reader() or self._answer_lies_unread():
                self._move_waiting_keys()

    def _move_waiting_keys(self) -> None:
        keyboard = _reopen_non_blocking(self.terminal)
        try:
            keys = os.read(keyboard, KEYS_READ_SIZE)
            os.write(self.master, keys)
        finally:
            os.close(keyboard)
        self.key_waiting_since = None
        self.line_waiting_since = None
        self.last_output = b""
        self.has_moved_keys = True

    def _pty_has_blocked_reader(self) -> bool:
        """Ask Linux, which refuses even an empty read while another process is blocked reading."""
        probe = _reopen_non_blocking(self.slave)
        try:
            os.read(probe, 0)
        except BlockingIOError:
            return True
        finally:
            os.close(probe)
        return False

    def _pty_probably_has_reader(self) -> bool:
        """Return whether the command wants single keys, took those moved so far, and leaves the real terminal alone."""
        flags_turned_off = self.initial_modes[LOCAL_FLAGS] & ~self.mirrored_modes[LOCAL_FLAGS]
        wants_single_keys = flags_turned_off & termios.ICANON
        if not wants_single_keys or _has_unread_input(self.slave):
            return False

        if self.key_waiting_since is None:
            self.key_waiting_since = time.monotonic()
        if self.has_moved_keys:
            return True
        return time.monotonic() - self.key_waiting_since >= UNREAD_KEY_SECONDS

    def _answer_lies_unread(self) -> bool:
        """Return whether the command asked something, and has left the line that was typed since on the terminal."""
        if not self.last_output or self.line_is_typed_ahead or _has_unread_input(self.slave):
            return False
        if self.line_waiting_since is None:
            self.line_waiting_since = time.monotonic()
        has_waited = time.monotonic() - self.line_waiting_since >= UNREAD_ANSWER_SECONDS
        return has_waited and _ends_in_question(self.last_output)
