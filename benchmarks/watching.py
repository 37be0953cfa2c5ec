"""A command that keeps running under epl, on a terminal, and prints whatever it is sent."""

import contextlib
import os
import subprocess
import threading
import time
from collections.abc import Callable

from workbench import BROKEN, EPL, Bench, cpu_ms

BEGINS = "Starting incremental compilation...\n"
REQUESTS_AT_ONCE = 500
# Slow enough for epl to read every line, and a thousand times the pace of a busy day.
REQUESTS_A_SECOND = 10_000


class Watched:
    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.traceback = (bench.folder / "traceback").read_text()
        master, slave = os.openpty()
        command = [EPL, "run", "--", "cat"]
        self.job = subprocess.Popen(
            command, cwd=bench.project, env=bench.env, stdin=subprocess.PIPE, stdout=slave, stderr=slave, text=True
        )
        os.close(slave)
        threading.Thread(target=_drain, args=(master,), daemon=True).start()
        self.prints("Watching for changes\nListening on port 8000\n")
        time.sleep(2)

    def prints(self, text: str) -> None:
        assert self.job.stdin
        self.job.stdin.write(text)
        self.job.stdin.flush()

    def play_round(self, number: int) -> None:
        """Of every three, two fail and one passes. It returns once epl has processed the one before."""
        is_mended = number % 3 == 2
        text = "import json\n" * is_mended + f"{BROKEN}# version {number}\n"
        result = (
            "Found 0 errors." if is_mended else "app.py(2,7): error TS2304: Cannot find name 'json'.\nFound 1 error."
        )
        history = self._history_stamp()
        (self.bench.project / "app.py").write_text(text)
        self.prints(f"{BEGINS}{result} Watching for file changes.\n")
        _wait_for(lambda: self._history_stamp() != history)
        time.sleep(0.015)

    def log_requests(self, first: int) -> None:
        """One in ten thousand fails, with a traceback."""
        for number in range(first, first + REQUESTS_AT_ONCE):
            has_failed = number % 10_000 == 0
            line = f'127.0.0.1:{number % 60_000} - "GET /orders/{number} HTTP/1.1" {500 if has_failed else 200} -\n'
            self.prints(self.traceback * has_failed + line)
        time.sleep(REQUESTS_AT_ONCE / REQUESTS_A_SECOND)

    def processes(self) -> list[int]:
        """epl's own: the relay, and the reader of rounds."""
        with open(f"/proc/{self.job.pid}/task/{self.job.pid}/children") as children:
            _command, reader = map(int, children.read().split())
        return [self.job.pid, reader]

    def cpu_ms(self) -> float:
        return sum(map(cpu_ms, self.processes()))

    def close(self) -> None:
        self.job.terminate()
        self.job.wait()
        self.bench.close()

    def _history_stamp(self) -> int:
        with contextlib.suppress(OSError):
            return (self.bench.store / "history.jsonl").stat().st_mtime_ns
        return 0


def _drain(master: int) -> None:
    with contextlib.suppress(OSError):
        while os.read(master, 65536):
            pass


def _wait_for(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "epl has not processed a round"
        time.sleep(0.002)
