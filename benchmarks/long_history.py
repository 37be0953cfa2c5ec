"""A real repository with a long history, in which a script fails with an empty store."""

import shutil
import subprocess
from pathlib import Path

from workbench import EPL, FAILING, Bench

COMMITS_SWITCHED = 100
TRACEBACK = 'Traceback (most recent call last):\n  File "{root}/probe.py", line 1, in <module>\n{error}\n'


class LongHistory:
    def __init__(self, folder: Path, repository: str) -> None:
        self.bench = bench = Bench(folder, files=2, patterns=0)
        shutil.rmtree(bench.project)
        subprocess.run(["git", "clone", "-q", repository, bench.project], check=True)
        (bench.project / "probe.py").write_text("polish_the_teapot()\n")
        self.commits = int(self._git("rev-list", "--count", "HEAD"))
        self._latest = self._git("rev-parse", "HEAD")
        self._earlier = self._git("rev-list", f"--skip={COMMITS_SWITCHED}", "-1", "HEAD")

    def plain_failure(self) -> float:
        return self._failure("ValueError: the valve is stuck", passed_at=self._latest)

    def failure_that_lacks_a_name(self) -> float:
        return self._failure("NameError: name 'polish_the_teapot' is not defined", passed_at=self._latest)

    def failure_after_a_switch(self) -> float:
        return self._failure("ValueError: the valve is stuck", passed_at=self._earlier)

    def why(self) -> float:
        return self.bench.timed(EPL, "why")

    def _failure(self, error: str, passed_at: str) -> float:
        bench = self.bench
        bench.close()
        shutil.rmtree(bench.store, ignore_errors=True)
        (bench.folder / "broken").unlink(missing_ok=True)
        self._git("checkout", "-q", passed_at)
        bench.run(*FAILING)
        bench.settle()

        self._git("checkout", "-q", self._latest)
        (bench.folder / "broken").touch()
        (bench.folder / "traceback").write_text(TRACEBACK.format(root=bench.project, error=error))
        seconds = bench.run(*FAILING, status=1)
        bench.settle()
        return seconds

    def _git(self, *words: str) -> str:
        return subprocess.check_output(["git", *words], cwd=self.bench.project, text=True).strip()
