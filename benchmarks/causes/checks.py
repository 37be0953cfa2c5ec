"""Whether the bare command passes with some edits. No answer depends on epl, so a file keeps them all."""

import hashlib
from pathlib import Path

from ..faults.projects import Project
from .edits import Edit, edited_files

PASSES = "passes"
FAILS = "fails"
HANGS = "hangs"

_HANG_SECONDS = 20


class Checker:
    def __init__(self, project: Project, cache: Path) -> None:
        self._project = project
        self._cache = cache
        self._tree = project.git("rev-parse", "HEAD^{tree}")
        lines = cache.read_text().splitlines() if cache.exists() else []
        self._outcomes = dict(line.split() for line in lines)

    def outcome(self, edits: list[Edit]) -> str:
        files = edited_files(edits)
        state = repr((self._tree, self._project.command, sorted(files.items())))
        key = hashlib.sha256(state.encode()).hexdigest()
        if key not in self._outcomes:
            self._outcomes[key] = self._run_with(files)
            with self._cache.open("a") as cache:
                print(key, self._outcomes[key], file=cache)
        return self._outcomes[key]

    def _run_with(self, files: dict[str, bytes]) -> str:
        for path, content in files.items():
            self._project.write(path, content)
        done = self._project.run(self._project.command, seconds=_HANG_SECONDS)
        self._project.discard_changes()
        if done is None:
            return HANGS
        return FAILS if done.returncode else PASSES
