"""What the hook adds to fish's start and to a line, in CPU time: python benchmarks/fish_hook.py [FISH...]"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

HOOK = Path(__file__).resolve().parent.parent / "shell/epl.fish"
LINES = ["ls", "git status", "mkdir a", "cat a | grep b | wc -l", "git add .", "gs", "make"]
LINES_IN_A_ROUND = 100
BARE = "set -e fish_private_mode; fish_default_key_bindings; function gs; git status; end;"
LOADED = f"{BARE} source {HOOK}; __epl_prompt;"
# What fish calls for a line, less the line itself.
EVENTS = "__epl_prompt; __epl_enter; __epl_preexec $line; true; __epl_postexec"


def milliseconds(fish: str, home: str, script: str) -> float:
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    environment = {"HOME": home, "PATH": path, "TERM": "xterm", "LANG": "C.UTF-8"}
    process = subprocess.Popen([fish, "--no-config", "-ic", script], env=environment, cwd=home)
    _, _, usage = os.wait4(process.pid, 0)
    return 1000 * (usage.ru_utime + usage.ru_stime)


def added(fish: str, home: str, script: str, baseline: str, rounds: int) -> float:
    """The least of each is the one that other work disturbed least."""
    pairs = [(milliseconds(fish, home, script), milliseconds(fish, home, baseline)) for _ in range(rounds)]
    with_it, without = zip(*pairs, strict=True)
    return min(with_it) - min(without)


def measure(fish: str, home: str) -> None:
    print(f"{fish}\n{added(fish, home, LOADED, BARE, rounds=60):5.1f} ms  start")
    for line in LINES:
        loop = f"set line '{line}'; commandline -r $line; for n in (seq {LINES_IN_A_ROUND}); {EVENTS}; end"
        print(f"{added(fish, home, LOADED + loop, LOADED, rounds=5) / LINES_IN_A_ROUND:5.1f} ms  {line}")


if __name__ == "__main__":
    for program in sys.argv[1:] or ["fish"]:
        with tempfile.TemporaryDirectory() as folder:
            measure(program, folder)
