"""SIGKILL before each change that epl makes to any file."""

import json
import shutil
import signal
import subprocess
import sys
from itertools import count

import pytest

from epl_run.store import history
from epl_run.store.opening import open_store
from support import BROKEN, MENDED, REPOSITORY

KILLED_AT_A_STEP = """
import os, signal, sys
from epl_run import cli
steps_left = int(sys.argv.pop(1))

def changes_a_file(event, arguments):
    if event == "open":
        path, mode, flags = arguments
        return isinstance(flags, int) and flags & (os.O_WRONLY | os.O_RDWR)
    return event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod")

def at_each_event(event, arguments):
    global steps_left
    if changes_a_file(event, arguments):
        steps_left -= 1
        if steps_left < 0:
            os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(at_each_event)
cli.main()
"""


def kills(project, *words, status=0):
    """Run epl and yield after killing it: each time from the same start, one step later, until it gets to the end."""
    copies = {folder: folder.with_suffix(".start") for folder in (project.sandbox.store, project.path)}
    for folder, copy in copies.items():
        shutil.copytree(folder, copy)

    for step in count():
        done = project.call([sys.executable, "-c", KILLED_AT_A_STEP, str(step), *words])
        if done.returncode != -signal.SIGKILL:
            assert done.returncode == status, done.stderr
            assert step > 5, done.stderr
            return
        assert_store_is_whole()
        yield
        for folder, copy in copies.items():
            shutil.rmtree(folder)
            shutil.copytree(copy, folder)


def assert_store_is_whole():
    store = open_store()
    history.check()
    assert store.problems() == []
    assert store.get("err-001").fixes


def summaries():
    found = []
    for pattern in open_store().all():
        found += [fix.summary for fix in pattern.fixes]
    return sorted(found)


def test_while_learning(sandbox, taught):
    project = sandbox.project("blog", {"check": "echo 'error: the valve is stuck'; exit 1\n", "Makefile": ""})
    project.fails("sh", "check")
    project.write({"check": "true\n"})
    for _ in kills(project, "run", "--", "sh", "check"):
        assert project.passes("sh", "check") == ""
        assert len(summaries()) == 2


def test_while_recording_a_failure(sandbox, taught):
    taught.write({"app.py": BROKEN})
    for _ in kills(taught, "run", "--", "python", "app.py", status=1):
        assert "Add `import json` to app.py" in taught.fails("python", "app.py")
        taught.write({"app.py": MENDED})
        assert taught.passes("python", "app.py") == ""
        assert len(summaries()) == 1


def test_while_applying(sandbox, taught):
    before = {"a.ini": "size = 1\n", "b.ini": "size = 1\n", "Makefile": ""}
    project = sandbox.project("blog", before)
    project.teach("error: the valve is stuck", {"a.ini": "size = 2\n", "b.ini": None, "new/c.ini": "open\n"})
    project.sh("rm -r new")
    project.write(before)
    project.fail_with("error: the valve is stuck")
    for _ in kills(project, "apply", "--yes"):
        project.epl("undo")
        after = {str(path.relative_to(project.path)): path.read_text() for path in project.path.rglob("*")}
        assert after == before


def test_while_importing(sandbox, taught):
    sample = REPOSITORY / "tests/fixtures/errors.json"
    expected = sorted(pattern["fix_summary"] for pattern in json.loads(sample.read_text())["patterns"])
    for _ in kills(sandbox.project("blog"), "import", str(sample)):
        sandbox.epl("import", str(sample))
        _taught_fix, *imported = summaries()
        assert imported == expected


KILLED_BEFORE_A_RENAME = """
import os, signal, sys
from epl_run import cli
ending = sys.argv.pop(1)

def at_each_event(event, arguments):
    if event == "os.rename" and arguments[1].endswith(ending):
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(at_each_event)
cli.main()
"""


@pytest.mark.parametrize("ending", ["cycle.json", "err-001.toml"])
def test_forget_takes_what_a_kill_left(ending, sandbox):
    error = "error: the marmalade valve is stuck"
    sandbox.epl("save", "--error", error, "--fix", "Oil it")
    project = sandbox.project("blog", {"check": f"echo '{error}'; exit 1\n", "Makefile": ""})
    done = project.call([sys.executable, "-c", KILLED_BEFORE_A_RENAME, ending, "run", "--", "sh", "check"])
    assert done.returncode == -signal.SIGKILL
    sandbox.epl("forget", "1", "--yes")
    assert sandbox.files_holding("marmalade") == []


def test_forget_looks_in_every_folder_whoever_has_the_pid_now(sandbox, taught):
    del sandbox.env["EPL_HOME"]
    sandbox.epl("save", "--error", "error: the marmalade valve is stuck", "--fix", "Oil it")
    taught.sh("""
        cd ~; mv .local/share/epl/patterns dotfiles; ln -s ~/dotfiles .local/share/epl/patterns
        for folder in dotfiles .config/epl .local/share/epl .local/state/epl/last; do
            mkdir -p $folder; cp dotfiles/err-001.toml $folder/.epl-1.tmp
        done
    """)
    sandbox.epl("forget", "1", "--yes")
    assert taught.sh("grep -rl marmalade ~ || true") == ""


def test_forget_takes_an_unfinished_edit_of_that_pattern_only(sandbox, taught):
    sandbox.epl("save", "--error", "error: the marmalade valve is stuck", "--fix", "Oil it")
    for handle in ("1", "2"):
        sandbox.epl("edit", handle, env={"EDITOR": 'f() { cp "$1" "$1~"; false; }; f'})
    sandbox.epl("forget", "2", "--yes")
    assert sorted(path.name for path in (sandbox.store / "drafts").iterdir()) == ["err-001.toml", "err-001.toml~"]


WAITS_BEFORE_THE_RENAME = """
import sys
from epl_run.system import files, places
sys.addaudithook(lambda event, _: event == "os.rename" and input("written\\n"))
files.write(places.data("patterns", "note"), b"whole")
"""


def test_forget_leaves_the_file_that_a_live_process_is_writing(sandbox, taught):
    argv = [sys.executable, "-c", WAITS_BEFORE_THE_RENAME]
    with subprocess.Popen(argv, env=sandbox.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        sandbox.epl("forget", "1", "--yes")
        writer.communicate(b"\n")
    assert (sandbox.store / "patterns/note").read_text() == "whole"
