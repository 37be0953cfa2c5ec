import signal
import time

import pytest

from support import BROKEN, EPL, MENDED, until


def test_watch_learns_at_each_pass_and_suggests(sandbox):
    project = sandbox.project(files={"app.py": BROKEN})
    screen = project.terminal(EPL, "watch", "--", "python", "app.py")
    screen.expect("failed with status 1; waiting")
    project.write({"app.py": MENDED})
    screen.expect("passed; waiting")
    project.write({"app.py": BROKEN})
    screen.expect("Usual fix: .*Add `import json`")
    screen.expect("waiting")
    screen.type("\x03")
    assert screen.finish() == -signal.SIGINT


def test_watch_ignores_its_commands_writes_and_gathers_saves(sandbox):
    project = sandbox.project(files={"a.py": "", "stamp.txt": ""})
    script = "echo run >>../runs; date +%N >stamp.txt; date +%N >made.py"
    screen = project.terminal(EPL, "watch", "--", "sh", "-c", script)
    screen.expect("waiting")
    project.write({"a.py": "1", "b.py": "2"})
    screen.expect("waiting")
    time.sleep(1)  # time for a run that should not come
    assert (sandbox.folder / "runs").read_text() == "run\n" * 2


def test_a_save_ends_the_previous_runs_whole_group(sandbox):
    project = sandbox.project(files={"a.txt": ""})
    screen = project.terminal(EPL, "watch", "--", "sh", "-c", "(trap '' TERM HUP; exec sleep 99) & echo child $!; wait")
    screen.expect("child ")
    child = int(screen.expect(r"\r?\n"))
    project.write({"a.txt": "1"})
    screen.expect("child ")
    until(lambda: child not in sandbox.processes(), "the old run's child to end")
    screen.type("\x03")
    screen.finish()
    until(lambda: not sandbox.processes(), "everything to end")
    assert project.ask("status") == []


SERVER = "trap 'sleep 0.3 && echo tidied && echo done >>../tidied; exit' TERM INT HUP; sleep 99 & echo up; wait\n"


@pytest.mark.parametrize(
    "command", [("sh", "-c", "sh server.sh; true"), ("make",), ("bash", "-mc", "sh server.sh & wait")]
)
def test_a_grandchild_gets_time_to_clean_up_after_a_save(sandbox, command):
    project = sandbox.project(files={"a.txt": "", "server.sh": SERVER, "Makefile": "all:\n\t@sh server.sh; true\n"})
    screen = project.terminal(EPL, "watch", "--", *command)
    screen.expect("up")
    project.write({"a.txt": "1"})
    assert "tidied" in screen.expect("changed; running")


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_grandchild_gets_time_to_clean_up_when_watch_is_ended(sandbox, name):
    project = sandbox.project(files={"server.sh": SERVER.replace("echo tidied && ", "")})
    screen = project.terminal(EPL, "watch", "--", "sh", "-c", "sh server.sh 2>/dev/null; true")
    screen.expect("up")
    screen.job.send_signal(signal.Signals[name])
    screen.finish()
    until(lambda: not sandbox.processes(), "everything to end")
    assert project.read("../tidied") == "done\n"


def test_what_a_finished_run_left_running_gets_time_to_clean_up(sandbox):
    project = sandbox.project(files={"server.sh": SERVER.replace("echo up", "touch ../up")})
    script = "sh server.sh & until [ -e ../up ]; do sleep 0.05; done; exit 3"
    screen = project.terminal(EPL, "watch", "--", "sh", "-c", script)
    assert "tidied" in screen.expect("failed with status 3")
