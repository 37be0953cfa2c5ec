"""What epl does on macOS, shown on Linux by taking away what macOS lacks. No real Mac has run these."""

import os
import signal
import subprocess
import sys
import time

import pytest

from epl_run.terminal import sessions
from support import REPOSITORY, until

LAUNCHER = """
import builtins, os, sys
from epl_run.cli import main

def open_without_proc(path, *rest, real=builtins.open, **options):
    if str(path).startswith("/proc/"):
        raise FileNotFoundError(path)
    return real(path, *rest, **options)

def read_that_never_refuses_nothing(descriptor, size, real=os.read):
    return real(descriptor, size) if size else b""

def counted_write(descriptor, data, real=os.write, log=os.environ.get("WRITES")):
    if log and descriptor == 1:
        with open(log, "a") as file:
            file.write(".")
    return real(descriptor, data)

import select, ctypes  # ctypes looks at the platform as it loads
builtins.open, os.read, os.write = open_without_proc, read_that_never_refuses_nothing, counted_write
sys.platform, select.PIPE_BUF = "darwin", 512
del os.pwritev
main()
"""
# EPL_TEST_NEW_PYTHON names a Python 3.15 or later, in which UTF-8 mode is always on.
PYTHONS = [sys.executable, *filter(None, [os.environ.get("EPL_TEST_NEW_PYTHON")])]


@pytest.fixture
def project(sandbox):
    sandbox.env["PYTHONPATH"] = str(REPOSITORY)
    return sandbox.project(files={"../mac.py": LAUNCHER})


def run_on_mac(*command, python=sys.executable):
    return [python, "../mac.py", "run", "--", *command]


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize(
    "given",
    [{}, {"LC_CTYPE": "C.UTF-8"}, {"LC_CTYPE": "C.UTF-8", "LC_ALL": "C"}, {"LC_CTYPE": "C.UTF-8", "PYTHONUTF8": "1"}],
    ids=str,
)
def test_lc_ctype_is_as_it_was_given(project, python, given):
    done = project.call(run_on_mac("sh", "-c", "echo $LC_CTYPE", python=python), env={"LC_ALL": None} | given)
    assert (done.stdout.strip(), done.stderr) == (given.get("LC_CTYPE", ""), "")


@pytest.mark.parametrize("name", ["SEGV", "ABRT", "BUS", "ILL", "FPE", "TRAP", "SYS", "QUIT"])
def test_a_crash_gives_its_status_without_epl_crashing(project, name):
    number = signal.Signals[f"SIG{name}"]
    done = project.call(run_on_mac("sh", "-c", f"ulimit -c 0; kill -{name} $$"))
    assert (done.returncode, done.stderr) == (128 + number, "")


def test_a_crash_is_named_on_a_terminal_as_the_shell_would(project):
    screen = project.terminal(*run_on_mac("sh", "-c", "ulimit -c 0; kill -SEGV $$"))
    screen.expect("Segmentation fault")


@pytest.mark.parametrize("name", ["INT", "TERM", "KILL"])
def test_any_other_signal_still_ends_epl_too(project, name):
    assert project.call(run_on_mac("sh", "-c", f"kill -{name} $$")).returncode == -signal.Signals[f"SIG{name}"]


@pytest.mark.parametrize("question", ["Name: ", "Go on? [y/N] ", "name> ", "What name?\\n", "\\033[1mName:\\033[0m "])
def test_an_answer_reaches_a_command_that_reads_it_from_stderr(project, question):
    screen = project.terminal(*run_on_mac("sh", "-c", f"printf '{question}'; read -r name <&2; echo got $name"))
    screen.expect("ame|N]")
    screen.type("tea\r")
    screen.expect("got tea")


@pytest.mark.parametrize("output", ["working...", "Steps:\\n", "[ 50%%]"])
def test_a_line_typed_ahead_is_left_for_the_shell(project, output):
    command = f"printf '{output}'; until [ -e gate ]; do sleep 0.05; done"
    screen = project.terminal("sh", "-c", '"$@"; read -r line; echo next $line', "sh", *run_on_mac("sh", "-c", command))
    screen.expect("working|Steps|50")
    screen.type("ahead\r")
    time.sleep(1.5)  # time for a move that should not come
    project.write({"gate": ""})
    screen.expect("next ahead")


def test_a_line_typed_before_the_question_is_left_for_the_shell(project):
    command = "echo ready; sleep 1; printf 'Linking: '; sleep 1.5"
    screen = project.terminal("sh", "-c", '"$@"; read -r line; echo next $line', "sh", *run_on_mac("sh", "-c", command))
    screen.type("ahead\r")
    screen.expect("next ahead")


def test_a_pipe_is_written_in_large_pieces(sandbox, project):
    size = 5_000_000
    done = project.call(run_on_mac("head", "-c", str(size), "/dev/zero"), env={"WRITES": "../writes"})
    assert len(done.stdout) == size
    assert len(project.read("../writes")) < size / 4000


def test_a_large_write_to_a_full_pipe_returns_so_that_signals_are_seen(project):
    script = """if True:
        import os, signal
        del os.pwritev
        from epl_run.terminal.channel import Channel
        signal.signal(signal.SIGCHLD, lambda *_: None)
        reader, writer = os.pipe()
        channel = Channel([writer], lambda stream, data: None)
        channel.pending = b"x" * 1_000_000
        channel.write_pending()
        print(len(channel.pending))
    """
    assert 0 < int(project.call([sys.executable, "-c", script]).stdout) < 990_000


def test_a_session_is_ended_with_no_proc(sandbox, monkeypatch):
    script = "timeout 99 sleep 99 & wait"
    with subprocess.Popen(["sh", "-c", script], env=sandbox.env, start_new_session=True) as job:
        until(lambda: len(sandbox.processes()) == 3, "the command to start")
        with monkeypatch.context() as patch:
            patch.setattr(os.path, "exists", lambda path: False)
            sessions.end(job.pid)
    until(lambda: not sandbox.processes(), "everything to end")


def test_a_python_that_cannot_spawn_into_a_session_still_starts_its_helpers(monkeypatch):
    from epl_run.terminal import launch

    spawn = os.posix_spawn

    def without_sessions(*arguments, setsid=False, **options):
        if setsid:
            raise NotImplementedError
        return spawn(*arguments, **options)

    monkeypatch.setattr(os, "posix_spawn", without_sessions)
    pid = launch.spawn_apart(["/bin/true"], {}, [])
    assert os.getpgid(pid) == pid
    os.waitpid(pid, 0)
