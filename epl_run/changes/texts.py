"""One version of a file's text. Masking it costs far more than anything else, so that waits until it is needed."""

from functools import cached_property

from epl_run import redact
from epl_run.records.diffs import split_lines


class Text:
    def __init__(self, data: bytes) -> None:
        self._data = data

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self._data.decode(errors="surrogateescape"))

    @cached_property
    def masked(self) -> "Text":
        """The file is masked whole, as a few lines of a private key look like any text."""
        data = redact.mask(self._data.decode(errors="surrogateescape")).encode(errors="surrogateescape")
        if data == self._data:
            return self  # what has been worked out about it still holds
        return Text(data)
