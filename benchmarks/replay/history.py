"""The projects that a TOML file names, and what their commits changed. The clones are only read."""

import re
import shlex
import subprocess
import tomllib
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

from .edits import SPARE, Edit, split_lines

# "@@ -12,3 +12 @@"
_HUNK_HEADER = re.compile(rb"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)


@dataclass
class History:
    """One table of the TOML file. The README describes the fields."""

    name: str
    clone: Path
    command: str
    sources: list[str]
    tests: list[str]
    runnable: list[str] = field(default_factory=list)
    narrow: str = ""
    failed_test: str = ""
    generated: list[str] = field(default_factory=list)
    newest: str = "HEAD"
    environment: dict[str, str] = field(default_factory=dict)

    def is_test(self, path: str) -> bool:
        return _matches(path, self.tests)

    def is_source(self, path: str) -> bool:
        return _matches(path, self.sources) and not self.is_test(path)

    def is_generated(self, path: str) -> bool:
        return _matches(path, self.generated)

    def wide_command(self, test_files: list[str]) -> list[str]:
        """Return the command for a commit that changes these tests, or nothing if none of them can be run."""
        runnable = [path for path in test_files if _matches(path, self.runnable or self.tests)]
        if not runnable:
            return []
        return shlex.split(self.command.replace("{tests}", shlex.join(runnable)))

    def narrow_command(self, wide: list[str], failure: str) -> list[str]:
        """Return the command for only the first test that failed, or nothing if the output names none."""
        match = re.search(self.failed_test, failure, re.MULTILINE)
        if not self.narrow or not match:
            return []
        return wide + [word.replace("{name}", match[1]) for word in shlex.split(self.narrow)]

    def commits(self) -> list[tuple[str, str]]:
        """Return the id and subject of each commit with one parent, newest first."""
        log = self._git("log", "--min-parents=1", "--max-parents=1", "--format=%H %s", self.newest)
        return [(line[:40], line[41:].strip()) for line in split_lines(log)]

    def changed_paths(self, commit: str) -> dict[str, str]:
        """Return git's letter, such as M or D, for each path."""
        listing = self._git("diff", "--name-status", "--no-renames", "-z", f"{commit}^", commit)
        words = listing.decode().split("\0")[:-1]
        return dict(zip(words[1::2], words[::2], strict=True))

    def paths(self, commit: str) -> list[str]:
        return self._git("ls-tree", "-r", "--name-only", "-z", commit).decode().split("\0")[:-1]

    def lines(self, commit: str, path: str) -> list[str]:
        """A file that the commit does not have has no lines."""
        return split_lines(self._git("cat-file", "blob", f"{commit}:{path}", check=False))

    def edits(self, commit: str, path: str) -> list[Edit]:
        before = self.lines(f"{commit}^", path)
        after = self.lines(commit, path)
        diff = self._git("diff", "--unified=0", "--no-ext-diff", f"{commit}^", commit, "--", path)
        edits = []
        for old_line, old_count, new_line, new_count in _HUNK_HEADER.findall(diff):
            old = _span(old_line, old_count)
            new = _span(new_line, new_count)
            edits.append(Edit(SPARE, path, old.start, before[old], after[new]))
        return edits

    def _git(self, *words: str, check: bool = True) -> bytes:
        return subprocess.run(["git", "-C", self.clone, *words], capture_output=True, check=check).stdout


def read_listing(listing: Path) -> list[History]:
    histories = []
    for table in tomllib.loads(listing.read_text())["project"]:
        table["clone"] = (listing.parent / table["clone"]).resolve()
        histories.append(History(**table))
    return histories


def _matches(path: str, globs: list[str]) -> bool:
    return any(fnmatch(path, glob) for glob in globs)


def _span(line: bytes, count: bytes) -> slice:
    length = int(count or 1)
    if length == 0:  # git names the line before an empty span
        return slice(int(line), int(line))
    return slice(int(line) - 1, int(line) - 1 + length)
