"""An interactive shell on a pty, for speed.py to time from a key to the next prompt."""

import os
import time

from ptyprocess import PtyProcess
from workbench import Bench

PROMPT = b"<prompt>"
# Each shell: its startup file, the text that sets its prompt, and the flags that leave out the system's own files.
SHELLS = {
    "bash": (".bashrc", "PS1='<prompt>'", ["--noprofile"]),
    "zsh": (".zshrc", "PS1='<prompt>'", ["-d"]),
    "fish": (".config/fish/config.fish", "set fish_greeting; function fish_prompt; echo -n '<prompt>'; end", []),
}


class Prompt:
    """A shell with a home of its own, with the hook or without it."""

    def __init__(self, bench: Bench, name: str, *, has_hook: bool) -> None:
        startup_file, text, flags = SHELLS[name]
        home = bench.folder / f"{name}-{has_hook}"
        (home / startup_file).parent.mkdir(parents=True)
        for folder in (".local/share", ".cache"):  # or fish reads every manual page, in the background
            (home / folder / "fish/generated_completions").mkdir(parents=True)
        if has_hook:
            (home / "hook").write_text(bench.epl("init", name))
            text += f"\nsource {home}/hook"
        (home / startup_file).write_text(f"{text}\n")
        self.argv = [name, *flags, "-i"]
        self.folder = str(bench.project)
        self.env = bench.env | {"HOME": str(home), "TERM": "dumb"}
        self.shell: PtyProcess | None = None

    def open(self) -> float:
        """Return the seconds to the first prompt."""
        self.close()
        began = time.perf_counter()
        self.shell = PtyProcess.spawn(self.argv, cwd=self.folder, env=self.env)
        self._wait_for_prompt(after=b"")
        return time.perf_counter() - began

    def enter(self, line: str) -> float:
        """Return the seconds from typing the line to the next prompt."""
        began = time.perf_counter()
        os.write(self.shell.fd, f"{line}\r".encode())
        self._wait_for_prompt(after=b"\n")
        return time.perf_counter() - began

    def close(self) -> None:
        if self.shell:
            self.shell.close(force=True)

    def _wait_for_prompt(self, after: bytes) -> None:
        said = b""
        while after not in said or PROMPT not in said[said.index(after) :]:
            said += os.read(self.shell.fd, 4096)
