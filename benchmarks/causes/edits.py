"""An edit, harmless or not, as replacements in one file of the passing project."""

import difflib
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from ..faults.sources import Source


@dataclass(frozen=True, order=True)
class Splice:
    """Bytes `start` to `end` of the passing file, and what takes their place."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Edit:
    kind: str
    path: str
    original: bytes
    splices: tuple[Splice, ...]  # the first is the heart of the edit, and any others go with it

    @property
    def position(self) -> int:
        return self.splices[0].start

    @cached_property
    def rows(self) -> set[int]:
        rows = set()
        for splice in self.splices:
            first = self.original.count(b"\n", 0, splice.start)
            last = self.original.count(b"\n", 0, splice.end)
            rows.update(range(first, last + 1))
        return rows

    @cached_property
    def diff(self) -> str:
        before = self.original.decode(errors="replace").splitlines()
        after = edited_files([self])[self.path].decode(errors="replace").splitlines()
        return "\n".join(difflib.unified_diff(before, after, self.path, self.path, n=1, lineterm=""))

    def touches(self, other: "Edit") -> bool:
        """Tell whether no unchanged line would be left between the two."""
        if self.path != other.path:
            return False
        return any(other.rows & {row - 1, row, row + 1} for row in self.rows)


def edit_of(source: Source, kind: str, *splices: Splice) -> Edit:
    return Edit(kind, source.path, source.content, splices)


def replacing(node: Node, text: str) -> Splice:
    return Splice(node.start_byte, node.end_byte, text)


def inserting(position: int, text: str) -> Splice:
    return Splice(position, position, text)


def edited_files(edits: list[Edit]) -> dict[str, bytes]:
    """Return the content of each file that the edits change."""
    files = {edit.path: edit.original for edit in edits}
    splices = [(splice, edit.path) for edit in edits for splice in edit.splices]
    # From the end backwards, so that no splice moves one that is still to come.
    for splice, path in sorted(splices, reverse=True):
        content = files[path]
        files[path] = content[: splice.start] + splice.text.encode() + content[splice.end :]
    return files


def changed_lines(diff: str) -> set[str]:
    """Return the added and removed lines that are not blank, each with its sign."""
    lines = set()
    for line in diff.splitlines():
        is_header = line.startswith(("+++ ", "--- "))
        if line.startswith(("+", "-")) and line[1:].strip() and not is_header:
            lines.add(line.rstrip())
    return lines
