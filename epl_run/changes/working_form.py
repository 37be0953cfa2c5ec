"""A committed file as it stood in the working tree, where git may give it other line ends, keywords and a mode."""

import re
from functools import cached_property

from epl_run.changes import git, index
from epl_run.changes.snapshot import LINK_MODE, TEXT, Content, Snapshot

# What the `ident` attribute makes of "$Id$".
_FILLED_ID = rb"\$Id: [0-9a-f]{40,64} \$"


class WorkingForm:
    """For these files, which the old snapshot left to git and the new one has looked at."""

    def __init__(self, root: str, old: Snapshot, new: Snapshot, paths: list[str]) -> None:
        self._root = root
        self._old = old
        self._new = new
        self._paths = paths

    def of(self, path: str, committed: Content, working: Content) -> Content:
        if committed.kind == TEXT:
            committed = committed._replace(data=self._text(path, committed.data, working.data))
        if committed.mode != working.mode and self._had_mode_already(path, committed, working):
            committed = committed._replace(mode=working.mode)
        return committed

    def _text(self, path: str, committed: bytes, working: bytes) -> bytes:
        if filled_id := re.search(_FILLED_ID, working):
            committed = committed.replace(b"$Id$", filled_id[0])
        size = self._old_sizes.get(path)
        if size == len(committed) or b"\r\n" in committed:
            return committed

        # With autocrlf, git holds LF where the tree has CRLF. The file's size tells which it had.
        with_crlf = committed.replace(b"\n", b"\r\n")
        is_all_crlf_now = 0 < working.count(b"\r\n") == working.count(b"\n")
        if size == len(with_crlf) or is_all_crlf_now:
            return with_crlf
        return committed

    def _had_mode_already(self, path: str, committed: Content, working: Content) -> bool:
        """With core.fileMode off, git's mode says nothing. Only a file that was not written shows a `chmod`."""
        if LINK_MODE in (committed.mode, working.mode) or self._heeds_modes:
            return False
        entry = self._new.entries[path]
        was_given_a_mode = entry.modified_ns < self._old.taken_ns <= entry.changed_ns
        return not was_given_a_mode

    @cached_property
    def _heeds_modes(self) -> bool:
        return git.heeds_modes(self._root)

    @cached_property
    def _old_sizes(self) -> dict[str, int]:
        """The index has a file's old size until the file is added or checked out again."""
        entries = index.entries(self._root, self._paths)
        return {entry.path: entry.size for entry in entries if entry.modified_ns < self._old.taken_ns}
