"""The projects that a TOML file names, and what their commits changed. The clones are only read."""

import subprocess
import tomllib
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path


@dataclass
class ChangedFile:
    """A file on both sides of a commit. The side that lacks it has an empty path and no text."""

    old_path: str
    new_path: str
    old_text: str
    new_text: str


@dataclass
class History:
    """One table of the TOML file. The README describes the fields."""

    name: str
    clone: Path
    sources: list[str]
    exclude: list[str] = field(default_factory=list)
    cases: int = 15
    go_module: str = ""
    tools: list[str] = field(default_factory=list)

    def commits(self) -> list[str]:
        """Return the commits with one parent that touch the sources."""
        return self._git("rev-list", "--min-parents=1", "--max-parents=1", "HEAD", "--", *self.sources).split()

    def descendants(self, commit: str) -> list[str]:
        """Return the commits that build on this one, oldest first."""
        return self._git("rev-list", "--ancestry-path", "--topo-order", "--reverse", f"{commit}..HEAD").split()

    def subject(self, commit: str) -> str:
        return self._git("log", "-1", "--format=%s", commit).strip()

    def ever_held(self, word: str) -> bool:
        return bool(self._git("log", "-1", "--format=%H", f"-S{word}", "--", *self.sources))

    def text(self, commit: str, path: str) -> str:
        """A file that the commit does not have has no text."""
        return self._git("cat-file", "blob", f"{commit}:{path}") if path else ""

    def changed_paths(self, commit: str) -> list[tuple[str, str]]:
        """Return the old and the new path of each source that the commit changed."""
        pairs = []
        for line in self._git("diff", "--name-status", "--find-renames", f"{commit}^", commit).splitlines():
            status, *paths = line.split("\t")
            old_path = "" if status == "A" else paths[0]
            new_path = "" if status == "D" else paths[-1]
            if all(self._is_source(path) for path in paths):
                pairs.append((old_path, new_path))
        return pairs

    def changed_file(self, commit: str, old_path: str, new_path: str) -> ChangedFile:
        return ChangedFile(old_path, new_path, self.text(f"{commit}^", old_path), self.text(commit, new_path))

    def _is_source(self, path: str) -> bool:
        is_excluded = any(fnmatch(path, glob) for glob in self.exclude)
        return not is_excluded and any(fnmatch(path, glob) for glob in self.sources)

    def _git(self, *words: str) -> str:
        done = subprocess.run(["git", "-C", self.clone, *words], capture_output=True, check=False)
        return done.stdout.decode(errors="replace")


def read_listing(listing: Path) -> list[History]:
    settings = tomllib.loads(listing.read_text())
    tools = [str((listing.parent / folder).resolve()) for folder in settings.get("tools", [])]
    histories = []
    for table in settings["project"]:
        table["clone"] = (listing.parent / table["clone"]).resolve()
        histories.append(History(**table, tools=tools))
    return histories
