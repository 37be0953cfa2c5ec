"""Play a real cycle with real commands, in a temporary folder and store. Your own store is not touched.

examples:
  epl demo
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from epl_run.problems import Problem
from epl_run.views.screen import say, text
from epl_run.views.text import STDOUT

PAUSE_SECONDS = 1.2
# Both scripts lack `import json`.
REPORT_SCRIPT = """\
orders = {"tea": 2, "milk": 1}
print(json.dumps(orders))
"""
EXPORT_SCRIPT = """\
import sys

rows = [("north", 12), ("south", 7)]
json.dump(rows, sys.stdout)
print()
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--fast", action="store_true", help="do not pause between the steps")


def execute(options: argparse.Namespace) -> None:
    if options.fast or not os.isatty(STDOUT):
        _play(pause_seconds=0)
    else:
        _play(PAUSE_SECONDS)


def _play(pause_seconds: float) -> None:
    with tempfile.TemporaryDirectory(prefix="epl-demo-", ignore_cleanup_errors=True) as folder:
        demo = _Demo(Path(folder), pause_seconds)

        shop = demo.new_project("shop")
        (shop / "report.py").write_text(REPORT_SCRIPT)
        _announce("1. A script fails. epl reads the error, and starts to track the project.")
        demo.epl(shop, "run -- python report.py", expected_status=1)

        (shop / "report.py").write_text(f"import json\n\n{REPORT_SCRIPT}")
        _announce("2. You add `import json`, and it passes. epl stores the fix, silently.")
        demo.epl(shop, "run -- python report.py", expected_status=0)

        billing = demo.new_project("billing")
        (billing / "export.py").write_text(EXPORT_SCRIPT)
        _announce("3. In another project the error returns, and so does your fix.")
        demo.epl(billing, "run -- python export.py", expected_status=1)

        _announce("4. epl makes the fix here, and runs the script again to be sure.")
        demo.epl(billing, "apply --yes --verify", expected_status=0)

        _announce("5. This is what was stored.")
        demo.epl(billing, "show err-001", expected_status=0)
    say("", "After an upgrade with many errors, `epl apply --all` makes every known fix.")
    say(text("Now try it on a command of your own: epl run -- make test", "bold"))


def _announce(caption: str) -> None:
    say("", text(caption, "bold cyan"))


class _Demo:
    """A folder with a store of its own, and a `python` that is sure to exist."""

    def __init__(self, folder: Path, pause_seconds: float) -> None:
        self.folder = folder
        self.pause_seconds = pause_seconds
        programs = folder / "bin"
        programs.mkdir()
        (programs / "python").symlink_to(sys.executable)
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("EPL_")}
        self.environment["EPL_HOME"] = str(folder / "store")
        (folder / "store").mkdir(mode=0o700)
        (folder / "store/config.toml").write_text("remember_passes = false\n")  # the folder goes right after a pass
        self.environment["PATH"] = f"{programs}:{os.environ.get('PATH', '')}"

    def new_project(self, name: str) -> Path:
        project = self.folder / name
        project.mkdir()
        (project / "pyproject.toml").write_text(f'[project]\nname = "{name}"\n')
        return project

    def epl(self, project: Path, arguments: str, expected_status: int) -> None:
        """Show a command as if it were typed at a prompt, and run it."""
        say(text(f"{project.name} $ epl {arguments}", "bold"))
        time.sleep(self.pause_seconds)
        status = subprocess.call(
            [sys.executable, "-P", "-m", "epl_run", *arguments.split()],
            cwd=project,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.STDOUT,
        )
        if status != expected_status:
            raise Problem(f"that step ended with status {status}, and {expected_status} was expected")
        time.sleep(self.pause_seconds)
