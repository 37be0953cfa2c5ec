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

    @cached_property
    def secrets(self) -> list[str]:
        if self.masked is self:
            return []
        return redact.secrets_in(self._data.decode(errors="surrogateescape"))

    def masked_beside(self, other: "Text") -> "Text":
        """Another version of the file may name a secret that this one holds with nothing to give it away."""
        if not other.secrets:
            return self.masked
        masked = self.masked._data.decode(errors="surrogateescape")
        left = [secret for secret in other.secrets if secret in masked]
        if not left:
            return self.masked
        return Text(redact.mask(masked, left).encode(errors="surrogateescape"))
