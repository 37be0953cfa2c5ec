"""A git project and a store of a given size, for speed.py to time commands in. Linux only."""

import contextlib
import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

EPL = str(Path(sys.executable).with_name("epl"))
# Prints a real traceback with a shell's speed, so that what is timed is epl.
FAILING = ("sh", "-c", "if [ -e ../broken ]; then cat ../traceback >&2; exit 1; fi")
BROKEN = 'orders = {"tea": 2}\nprint(json.dumps(orders))\n'
_PEAK = "import os, sys; print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2].ru_maxrss)"


class Bench:
    def __init__(self, folder: Path, files: int, patterns: int) -> None:
        self.files, self.patterns, self.folder = files, patterns, folder
        self.project, self.store = folder / "shop", folder / "store"
        self.env = {
            "HOME": str(folder / "home"),
            "EPL_HOME": str(self.store),
            "PATH": f"{Path(EPL).parent}:{os.environ['PATH']}",
            "SHELL": "/bin/sh",
            "LC_ALL": "C.UTF-8",
        }
        self.said, self.edits = b"", 0
        (folder / "home").mkdir(parents=True)
        self._make_project()
        if patterns:
            self._make_patterns()
            self.mending_pass()
            self._mend(False)

    def __str__(self) -> str:
        return f"{self.files:,} files, {self.patterns:,} patterns"

    def timed(self, *argv: str, status: int | None = 0, on_terminal: bool = False) -> float:
        """Wall seconds until it has exited and its output has been read."""
        source, inlet = os.openpty() if on_terminal else os.pipe()
        began = time.perf_counter()
        streams = {"stdin": inlet if on_terminal else subprocess.DEVNULL, "stdout": inlet, "stderr": inlet}
        job = subprocess.Popen(argv, cwd=self.project, env=self.env, start_new_session=True, **streams)
        os.close(inlet)
        self.said = b""
        with contextlib.suppress(OSError):  # the end of a pty is EIO
            while chunk := os.read(source, 1 << 20):
                self.said = self.said[-2000:] + chunk[-2000:]
        job.wait()
        seconds = time.perf_counter() - began
        os.close(source)
        assert status in (None, job.returncode) and b"epl: this run" not in self.said, (argv, self.said)
        return seconds

    def run(self, *command: str, status: int = 0) -> float:
        return self.timed(EPL, "run", "--", *command, status=status)

    def remembered_pass(self) -> float:
        """The copies are made after it has returned, and must not slow what is timed next."""
        seconds = self.run("sh", "/dev/null")
        self.settle()
        assert any(self.store.glob("passes/*/*.pass"))
        return seconds

    def peak_mb(self, *command: str) -> float:
        """Through a small parent, since a process starts with its parent's figure."""
        self.timed(sys.executable, "-Sc", _PEAK, EPL, "run", "--", *command)
        return int(self.said.split()[-1]) / 1024

    def epl(self, *words: str) -> str:
        return subprocess.check_output([EPL, *words], cwd=self.project, env=self.env, text=True)

    def first_failure(self, command: tuple[str, ...] = FAILING) -> float:
        """The costly kind: it opens a cycle, counts the pattern, starts the monitor and prints the whole suggestion."""
        self.close()
        subprocess.run(["rm", "-rf", self.store / "cycles"], check=True)
        seconds = self.run(*command, status=1)
        assert b"Usual fix" in self.said, self.said
        self.settle()
        return seconds

    def failure_with_another_name(self) -> float:
        """The stored fix does not apply as it stands, so the fuzzy search and the whole check are needed."""
        traceback, app = self.folder / "traceback", self.project / "app.py"
        usual = {path: path.read_text() for path in (traceback, app)}
        for path, text in usual.items():
            path.write_text(text.replace("json", "pickle"))
        seconds = self.first_failure()
        for path, text in usual.items():
            path.write_text(text)
        return seconds

    def mending_pass(self, command: tuple[str, ...] = FAILING) -> float:
        self.close()
        self._mend(False)
        self.run(*command, status=1)
        self.settle()
        self._mend(True)
        seconds = self.timed(EPL, "run", "-v", "--", *command)
        assert b"learned err-" in self.said, self.said
        self._mend(False)
        return seconds

    def background(self) -> list[int]:
        found = []
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if f"EPL_HOME={self.store}\0".encode() in (folder / "environ").read_bytes():
                    found.append(int(folder.name))
        return found

    def settle(self) -> None:
        """Wait for the monitor to finish starting, so that it does not slow what is timed next."""
        busy = None
        while busy != (busy := [cpu_ms(pid) for pid in self.background()]):
            time.sleep(0.15)

    def close(self) -> None:
        while running := self.background():
            for pid in running:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            time.sleep(0.01)

    def fill_history(self, runs: int) -> int:
        """The one real cycle again and again, with passing runs between: one run in ten fails."""
        path = self.store / "history.jsonl"
        events = [json.loads(line) for line in path.read_text().split("\n") if line]
        passed = next(event for event in events if event.get("outcome") == "pass") | {"cycle": None}
        lines = []
        for number in range(runs // 10):
            for position, event in enumerate([*events, *[passed] * 8]):
                at = time.time() - 600 * (runs // 10 - number) + 30 * position
                changes = {"at": at, "closed": at + 60, "id": f"c{number}", "cycle": f"c{number}"}
                lines.append(json.dumps(event | {key: value for key, value in changes.items() if event.get(key)}))
        path.write_text("\n".join(lines))
        self.epl("stats")
        return runs

    def _mend(self, is_mended: bool) -> None:
        self.edits += is_mended
        (self.project / "app.py").write_text(f"import json, lib{self.edits}\n" * is_mended + BROKEN)
        (self.folder / "broken").unlink() if is_mended else (self.folder / "broken").touch()

    def _make_project(self) -> None:
        for number in range(self.files - 1):
            (folder := self.project / f"src/{number // 50}").mkdir(parents=True, exist_ok=True)
            (folder / f"m{number}.py").write_text(f"def total_{number}(prices):\n    return sum(prices)\n" * 20)
        self._mend(False)
        traceback = subprocess.run([sys.executable, "app.py"], cwd=self.project, capture_output=True, check=False)
        (self.folder / "traceback").write_bytes(traceback.stderr)
        time.sleep(1.1)  # git reads every file that is as new as its index
        script = (
            "git init -q && git add -A && git -c gc.auto=0 -c user.name=Dev -c user.email=dev@localhost commit -qm 1"
        )
        subprocess.run(script, shell=True, cwd=self.project, env=self.env, check=True)

    def _make_patterns(self) -> None:
        """Each with wording of its own, which is the worst case for fuzzy matching."""
        chance = random.Random(1)
        words = ["".join(chance.choices("abcdefghiklmnoprstuvw", k=chance.randint(3, 9))) for _ in range(3000)]
        errors = (f"error: cannot {' '.join(chance.sample(words, 6))}" for _ in range(self.patterns - 1))
        diff = "--- a/app.py\n+++ b/app.py\n@@ -1,4 +1,4 @@\n" + " a line of context\n" * 3 + "-old\n+new\n"
        fields = {"category": "build", "occurrence_count": 2, "fixes": [{"summary": "Change old to new", "diff": diff}]}
        patterns = [fields | {"error_normalized": error, "error_raw_example": error} for error in errors]
        (path := self.folder / "errors.json").write_text(json.dumps({"patterns": patterns}))
        self.epl("import", str(path))


def cpu_ms(pid: int) -> float:
    with contextlib.suppress(OSError):
        return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e6
    return 0


def memory_mb(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
