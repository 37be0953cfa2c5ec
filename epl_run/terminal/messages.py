"""What the relay and the reader of rounds say to each other. A message is a tuple that starts with one of these."""

from __future__ import annotations

import marshal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Message = tuple[Any, ...]

# To the reader.
START = "start"  # the command's words, when it began, and the options of the run
OUTPUT = "output"  # when it came, how many bytes there have been with it, and the bytes
MISSED = "missed"  # some output was dropped, as the reader was behind
SPOKEN = "spoken"  # the latest text has been printed
ERASED = "erased"  # and taken off the screen again
INTERRUPTED = "interrupted"  # when
ENDED = "ended"  # when, and the status
# To the relay.
ENGAGED = "engaged"  # the reader is about to change the store, so it must be waited for
SPEAK = "speak"  # a text, what erases it, and the count of bytes of output after which alone it fits
DONE = "done"  # whether the command had rounds, the last text, and what went wrong in epl, if anything

_LENGTH_BYTES = 4


def packed(*message: Any) -> bytes:
    data = marshal.dumps(message)
    return len(data).to_bytes(_LENGTH_BYTES) + data


class Unpacker:
    def __init__(self) -> None:
        self._data = bytearray()

    def messages_with(self, data: bytes) -> list[Message]:
        """Return the messages that this data completes."""
        self._data += data
        messages = []
        while len(self._data) >= _LENGTH_BYTES:
            end = _LENGTH_BYTES + int.from_bytes(self._data[:_LENGTH_BYTES])
            if len(self._data) < end:
                break
            messages.append(marshal.loads(self._data[_LENGTH_BYTES:end]))
            del self._data[:end]
        return messages
