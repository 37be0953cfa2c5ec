"""A scratch clone in a case's failing state, with a home folder of its own."""

import subprocess
from pathlib import Path

from benchmarks.faults.projects import Project

from .cases import Case
from .edits import Edit, edited
from .history import History


class Checkout(Project):
    def __init__(self, history: History, case: Case, folder: Path, seconds: float) -> None:
        super().__init__(folder / history.name, command="")
        self.command = case.command
        self.seconds = seconds
        self._history = history
        self._case = case
        self._made: list[Edit] = []

        home = folder / "home"
        home.mkdir(parents=True)
        self._environment = {key: value for key, value in self._environment.items() if not key.startswith("XDG_")}
        self._environment |= {"HOME": str(home)} | history.environment

        self.root.mkdir()
        self.git("clone", "--quiet", "--shared", "--no-checkout", "--no-tags", str(history.clone), ".")
        self.git("checkout", "--quiet", "-B", "main", case.parent)
        # The remote's branches hold the fix, which the person who made it did not have.
        self.git("remote", "remove", "origin")
        self.git("restore", "--source", case.commit, "--", *case.test_files)

    def lay_out(self, edits: list[Edit]) -> None:
        """Make the files hold the failing state with just these edits. Only files that must change are written."""
        differing = [edit for edit in self._made + edits if (edit in self._made) != (edit in edits)]
        for path in sorted({edit.path for edit in differing}):
            lines = self._history.lines(self._case.parent, path)
            content = edited(lines, [edit for edit in edits if edit.path == path])
            self._write_or_delete(path, content)
        self._made = list(edits)

    def test(self, edits: list[Edit]) -> subprocess.CompletedProcess[str] | None:
        """Run the bare command with just these edits. Return None if it hangs."""
        self.lay_out(edits)
        return self.run(self.command, seconds=self.seconds)

    def passes_with(self, edits: list[Edit]) -> bool:
        self.lay_out(edits)
        return self.passes(self.seconds)

    def fails_with(self, edits: list[Edit]) -> bool:
        done = self.test(edits)
        return done is not None and done.returncode != 0

    def passes_with_diff(self, diff: str) -> bool | None:
        """Try a diff on the failing state, and take it back. Return None if it does not apply."""
        self.lay_out([])
        self.git("add", "--all")
        patch = self.root.parent / "stored.diff"
        patch.write_text(diff, errors="replace")
        # The diff's context may hold other edits of the replay.
        if self.run(["git", "apply", "-C0", str(patch)]).returncode:
            return None
        self._forget_bytecode_of_changes()
        passed = self.passes(self.seconds)
        self._forget_bytecode_of_changes()
        self.git("restore", ".")
        self.git("clean", "--quiet", "--force")
        return passed

    def _forget_bytecode_of_changes(self) -> None:
        for path in self.git("diff", "--name-only", "-z").split("\0")[:-1]:
            self._forget_bytecode(path)

    def _write_or_delete(self, path: str, content: bytes) -> None:
        file = self.root / path
        if content:
            file.parent.mkdir(parents=True, exist_ok=True)
            self.write(path, content)
        else:
            file.unlink(missing_ok=True)
