"""The one line in ~/.zshrc, ~/.bashrc or config.fish that loads epl's shell integration."""

import os
import shlex

from epl_run.fish.quoting import fish_quoted
from epl_run.store import hook_scripts
from epl_run.system import files

NEW_FILE_MODE = 0o644
PERMISSION_BITS = 0o777


def loading_line(shell: str, program: str) -> str:
    """Return the line, with its line end. `program` is the full path by which epl was started."""
    if shell == "fish":
        return _fish_loading_line(program)
    script = shlex.quote(hook_scripts.copy_path(shell))
    load = f". {script}"
    if os.path.basename(program) == "epl":
        load = f"EPL_BIN={shlex.quote(program)}; {load}"
    return f"if [ -r {script} ]; then {load}; fi  {hook_scripts.RC_MARK}\n"


def _fish_loading_line(program: str) -> str:
    script = fish_quoted(hook_scripts.copy_path("fish"))
    load = f"source {script}"
    if os.path.basename(program) == "epl":
        load = f"set -g EPL_BIN {fish_quoted(program)}; {load}"
    return f"if status is-interactive; and test -r {script}; {load}; end  {hook_scripts.RC_MARK}\n"


class StartupFile:
    """A shell's startup file, as it read when this was made."""

    def __init__(self, shell: str) -> None:
        self.path = hook_scripts.rc_path(shell)
        content = files.read(self.path) or b""
        self._lines = content.splitlines(keepends=True)

    def has_line(self, line: str) -> bool:
        return os.fsencode(line) in self._lines

    def has_any_epl_line(self) -> bool:
        return any(map(_is_epl_line, self._lines))

    def set_epl_line(self, line: str) -> None:
        """Put the line at the end, and remove any earlier one of epl's."""
        content = self._without_epl_lines()
        if content and not content.endswith(b"\n"):
            content += b"\n"
        self._write(content + os.fsencode(line))

    def remove_epl_lines(self) -> None:
        self._write(self._without_epl_lines())

    def _without_epl_lines(self) -> bytes:
        return b"".join(line for line in self._lines if not _is_epl_line(line))

    def _write(self, content: bytes) -> None:
        mode = NEW_FILE_MODE
        if os.path.exists(self.path):
            mode = os.stat(self.path).st_mode & PERMISSION_BITS
        files.write_through_link(self.path, content, durable=True, mode=mode)


def _is_epl_line(line: bytes) -> bool:
    return hook_scripts.RC_MARK.encode() in line
