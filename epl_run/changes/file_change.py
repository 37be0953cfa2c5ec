"""One file that differs between two snapshots."""

from collections.abc import Callable
from functools import cached_property

from epl_run.changes.snapshot import TEXT, UNREAD, Content
from epl_run.changes.texts import Text


class FileChange:
    """`before` is None for a new file, and `after` for a deleted one. Only a change of text has lines.

    Changes that share a `text_of` with a memory share the work on each version of a file.
    """

    def __init__(
        self,
        path: str,
        before: Content | None,
        after: Content | None,
        old_path: str = "",
        text_of: Callable[[bytes], Text] = Text,
    ) -> None:
        self.path = path
        self.before = before
        self.after = after
        self.old_path = old_path or path
        self._text_of = text_of

    @cached_property
    def is_text(self) -> bool:
        return all(side is None or side.kind == TEXT for side in (self.before, self.after))

    @property
    def is_edited_in_place(self) -> bool:
        """Whether its lines changed, and nothing else."""
        if not self.before or not self.after:
            return False
        return self.is_text and self.old_path == self.path and self.before.mode == self.after.mode

    @property
    def old_data(self) -> bytes:
        return self.before.data if self.before and self.is_text else b""

    @property
    def new_data(self) -> bytes:
        return self.after.data if self.after and self.is_text else b""

    @property
    def size(self) -> int:
        """The bytes of text before and after, together."""
        return len(self.old_data) + len(self.new_data)

    @cached_property
    def old_text(self) -> Text:
        return self.unmasked.old_text.masked_beside(self.unmasked.new_text)

    @cached_property
    def new_text(self) -> Text:
        return self.unmasked.new_text.masked_beside(self.unmasked.old_text)

    @property
    def old(self) -> list[str]:
        """The lines before, masked."""
        return self.old_text.lines

    @property
    def new(self) -> list[str]:
        return self.new_text.lines

    @property
    def masked(self) -> "FileChange":
        return self

    @cached_property
    def unmasked(self) -> "FileChange":
        """The same change with any secrets in its lines. It is for judging edits, and nothing of it may be stored."""
        return _UnmaskedChange(self)

    @cached_property
    def by_name(self) -> "FileChange":
        """The same change with no lines."""
        if not self.is_text:
            return self
        return FileChange(self.path, _unread(self.before), _unread(self.after), self.old_path)


class _UnmaskedChange(FileChange):
    def __init__(self, change: FileChange) -> None:
        super().__init__(change.path, change.before, change.after, change.old_path, change._text_of)
        self._masked = change

    @cached_property
    def old_text(self) -> Text:
        return self._text_of(self.old_data)

    @cached_property
    def new_text(self) -> Text:
        return self._text_of(self.new_data)

    @property
    def masked(self) -> FileChange:
        return self._masked

    @cached_property
    def unmasked(self) -> FileChange:
        return self


def _unread(side: Content | None) -> Content | None:
    if side is None:
        return None
    return Content(UNREAD, mode=side.mode)
