"""A project of real source, in which a small fix is made beside a wide change. speed.py takes the times."""

import json
import os
import re
import resource
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from workbench import EPL

LIBRARY = Path(sysconfig.get_path("stdlib"))
FILES = 1000
MAX_FILE_BYTES = 40_000
LONG_FILE_LINES = 1000
COMMIT = "git add -A && git -c gc.auto=0 -c user.name=Dev -c user.email=dev@localhost commit -qm work"
# Puts the tree's changes in a commit that HEAD never made, as if it were someone else's, and pulls that.
PULL = (
    "git add -A && theirs=$(git -c user.name=Ann -c user.email=ann@localhost commit-tree $(git write-tree) -p @ -m w)"
    " && git branch -f theirs $theirs && git read-tree -u --reset @ && git -c gc.auto=0 pull -q --ff-only . theirs"
)
# Prints a failure that was recorded, with a shell's speed, so that what is timed is epl.
COMMAND = ("sh", "-c", "if [ -e ../failure ]; then cat ../failure >&2; exit 1; fi")
# The file that has the bug is a copy of this one, so that the pass after one file has real source to read too.
HOST = "shlex.py"
TEST = """import unittest
from orders import total

class Orders(unittest.TestCase):
    def test_total(self):
        self.assertEqual(total([1, 2]), 3)
"""


class Bug(NamedTuple):
    arguments: tuple[str, ...]  # Python's, to show it
    broken: str
    mended: str


CRASH = Bug(("orders.py",), "print(json.dumps(1))\n", "import json\nprint(json.dumps(1))\n")
FAILED_TEST = Bug(
    ("-m", "unittest", "test_orders"),
    "def total(prices):\n    return sum(prices[1:])\n",
    "def total(prices):\n    return sum(prices)\n",
)


def add_a_line(text: str) -> str:
    return f"{text}AUDITED = True\n"


def add_its_own_line(text: str) -> str:
    return f"{text}SIZE_{len(text)} = {len(text)}\n"


def reindent(text: str) -> str:
    return re.sub(r"(?m)^ +", lambda blanks: blanks[0] * 2, text)


def rename(text: str) -> str:
    return re.sub(r"\bname\b", "label", text)


def reformat(text: str) -> str:
    return text.replace("'", '"').replace(",\n", ",\n\n")


class Change(NamedTuple):
    words: str
    count: int
    rewrite: Callable[[str], str] | None = None  # None deletes the file
    folder: str = "python"  # or "long", "javascript" or "new"
    bug: Bug = CRASH
    kept_in: str = "tree"  # or "commit", "pull" or "no git"
    attempts: int = 0  # runs that fail after the change


class Cost(NamedTuple):
    passing: float
    failing: float  # of the first run that fails after the change


class WideProject:
    def __init__(self, folder: Path) -> None:
        self.folder, self.project = folder, folder / "shop"
        self.env = {"HOME": str(folder), "EPL_HOME": str(folder / "store"), "PATH": os.environ["PATH"]}
        self.env["PYTHONDONTWRITEBYTECODE"] = "1"
        python = _sources(LIBRARY, "*.py")
        long = [text for text in python if text.count("\n") >= LONG_FILE_LINES]
        self.texts = {
            "python": python[:FILES],
            "long": ["".join(text.splitlines(keepends=True)[:LONG_FILE_LINES]) for text in long[:10]],
            "javascript": _javascript()[:FILES],
        }
        for name, texts in self.texts.items():
            for number, text in enumerate(texts):
                _write(self._path(name, number), text)
        self.texts["new"] = self.texts["python"]
        _write(self.project / "test_orders.py", TEST)
        self._shell(f"git init -q && {COMMIT} && git tag start")

    def cost(self, change: Change, *, is_made: bool = True) -> Cost:
        """Return the CPU seconds of a cycle's runs. Without the change, only the file with the bug is edited."""
        self._start_afresh(change)
        self._run()
        if is_made:
            self._make(change)
        failing = [self._attempt(change.bug, number) for number in range(change.attempts)]
        self._write_bug(change.bug.mended)
        if change.kept_in == "commit":
            self._shell(COMMIT)
        (self.folder / "failure").unlink()
        passing = self._run()
        self._check_what_was_learned()
        return Cost(passing, failing[0] if failing else 0)

    def _start_afresh(self, change: Change) -> None:
        if (self.folder / "git").exists():
            (self.folder / "git").rename(self.project / ".git")
        shutil.rmtree(self.folder / "store", ignore_errors=True)
        _write(self.folder / "store/config.toml", "monitor = false\n")
        self._shell("git reset -q --hard start && git clean -qfd")
        self._write_bug(change.bug.broken)
        self._shell(COMMIT)
        if change.kept_in == "no git":
            (self.project / ".git").rename(self.folder / "git")
        command = [sys.executable, *change.bug.arguments]
        failed = subprocess.run(command, cwd=self.project, env=self.env, capture_output=True, check=False)
        (self.folder / "failure").write_bytes(failed.stderr)

    def _make(self, change: Change) -> None:
        for number, text in enumerate(self.texts[change.folder][: change.count]):
            path = self._path(change.folder, number)
            if change.rewrite:
                _write(path, change.rewrite(text))
            else:
                path.unlink()
        if change.kept_in == "pull":
            self._shell(PULL)

    def _attempt(self, bug: Bug, number: int) -> float:
        self._write_bug(f"{bug.broken}TRIES = {number}\n")
        return self._run()

    def _check_what_was_learned(self) -> None:
        listed = subprocess.check_output([EPL, "list", "--all", "--json"], cwd=self.project, env=self.env)
        files = [fix["files"] for pattern in json.loads(listed) for fix in pattern["fixes"]]
        assert files == [["orders.py"]], f"the fix is of {files}"

    def _run(self) -> float:
        before = _cpu_of_children()
        subprocess.run([EPL, "run", "--", *COMMAND], cwd=self.project, env=self.env, capture_output=True, check=False)
        return _cpu_of_children() - before

    def _write_bug(self, code: str) -> None:
        host, _, _ = (LIBRARY / HOST).read_text().partition("if __name__ ==")
        _write(self.project / "orders.py", host + code)

    def _path(self, folder: str, number: int) -> Path:
        ending = "js" if folder == "javascript" else "py"
        return self.project / folder / f"part{number // 50}" / f"m{number}.{ending}"

    def _shell(self, script: str) -> None:
        subprocess.run(script, shell=True, cwd=self.project, env=self.env, check=True)


def _sources(folder: Path, glob: str) -> list[str]:
    paths = [path for path in folder.rglob(glob) if path.is_file() and "site-packages" not in path.parts]
    paths.sort(key=lambda path: (len(path.parts), path))
    return [path.read_text(errors="replace") for path in paths if 1000 < path.stat().st_size <= MAX_FILE_BYTES]


def _javascript() -> list[str]:
    """Return npm's own source, if npm is installed."""
    npm = shutil.which("npm")
    if not npm:
        return []
    return _sources(Path(npm).resolve().parent.parent, "*.js")


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


CHANGES = (
    Change("a line added to 40 files", 40, add_a_line),
    Change("a line added to 160 files", 160, add_a_line),
    Change("a line added to 1,000 files", 1000, add_a_line),
    Change("the same, committed", 1000, add_a_line, kept_in="commit"),
    Change("the same, pulled", 1000, add_a_line, kept_in="pull"),
    Change("the same, without git", 1000, add_a_line, kept_in="no git"),
    Change("the same, and five failed attempts", 1000, add_a_line, attempts=5),
    Change("the same, for a failed test", 1000, add_a_line, bug=FAILED_TEST),
    Change("another line added to each of 8 files", 8, add_its_own_line),
    Change("another line added to each of 1,000 files", 1000, add_its_own_line),
    Change("the same, for a failed test", 1000, add_its_own_line, bug=FAILED_TEST),
    Change("1 file of 1,000 lines re-indented", 1, reindent, "long"),
    Change("10 such files re-indented", 10, reindent, "long"),
    Change("a rename across 1,000 files", 1000, rename),
    Change("1,000 files reformatted", 1000, reformat),
    Change("160 JavaScript files reformatted", 160, reformat, "javascript"),
    Change("1,000 new files", 1000, add_a_line, "new"),
    Change("1,000 files deleted", 1000),
)
