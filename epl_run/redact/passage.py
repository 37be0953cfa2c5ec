"""A text that is searched for secrets."""

# Where a secret starts and ends.
Span = tuple[int, int]

# No rule looks further along a line than this, so that one very long line takes no longer than many short ones.
MAX_LOOK = 200


class Passage:
    def __init__(self, text: str) -> None:
        self.text = text
        # Searching this is quicker than ignoring case. Unlike `str.lower`, this way keeps every position.
        self.lower = text.encode("ascii", "replace").lower().decode()

    def line_before(self, position: int) -> str:
        return self.text[max(position - MAX_LOOK, 0) : position].rpartition("\n")[2]

    def line_after(self, position: int) -> str:
        return self.text[position : position + MAX_LOOK].partition("\n")[0].rstrip()

    def is_within(self, quote: str, position: int) -> bool:
        """Return whether that kind of quote was opened earlier on the line, and is still open."""
        before = self.line_before(position).replace("\\" + quote, "")
        if quote == "'":
            before = before.replace("n't ", "").replace("'static ", "")
        return before.count(quote) % 2 == 1
