import os
import signal
import threading

import pytest

from epl_run.terminal.channel import Channel
from support import EPL, PATIENCE


def test_less_takes_keys(sandbox):
    project = sandbox.project(files={"long.txt": "".join(f"row {n}\n" for n in range(500))})
    screen = project.terminal(EPL, "run", "--", "less", "long.txt")
    screen.expect("row 20")
    screen.type("G")
    screen.expect("row 499")
    screen.type("q")
    assert screen.finish() == 0


def test_vim_edits_a_file(sandbox):
    project = sandbox.project(files={"note.txt": "first\n"})
    screen = project.terminal(EPL, "run", "--", "vim", "-u", "NONE", "note.txt")
    screen.expect("first")
    screen.type("osecond\x1b:wq\r")
    assert screen.finish() == 0
    assert project.read("note.txt") == "first\nsecond\n"


def test_pdb_takes_commands(sandbox):
    project = sandbox.project(files={"app.py": "answer = 6 * 7\nbreakpoint()\nprint('done')\n"})
    screen = project.terminal(EPL, "run", "--", "python", "app.py")
    screen.expect(r"\(Pdb\)")
    screen.type("p answer + 1\r")
    screen.expect("43")
    screen.type("c\r")
    screen.expect("done")
    assert screen.finish() == 0


def test_output_on_a_terminal_is_read(sandbox):
    project = sandbox.project(files={"main.c": "int main(void) { return total; }\n"})
    assert project.terminal(EPL, "run", "--", "gcc", "-c", "main.c").finish() == 1
    assert project.ask("last")["errors"][0]["message"].startswith("error: 'total' undeclared")


def test_tty_gives_a_terminal_where_there_is_none(sandbox):
    project = sandbox.project()
    script = "test -t 0 && test -t 1 && test -t 2 && read -r word </dev/tty; echo error: got $word; exit 3"
    done = project.epl("run", "--tty", "--", "sh", "-c", script, input="hello\n")
    assert (done.returncode, done.stdout) == (3, "error: got hello\n")
    assert project.ask("last")["errors"][0]["message"] == "error: got hello"


def test_tty_ends_as_a_shell_would(sandbox):
    project = sandbox.project(files={"plain": "echo ran\n", "script": "echo ran\n"})
    (project / "script").chmod(0o755)
    statuses = [project.epl("run", "--tty", "--", name).returncode for name in ("no-such", "./plain", "./script")]
    assert statuses == [127, 126, 0]
    assert project.epl("run", "--tty", "--", "sh", "-c", "kill -TERM $$").returncode == -signal.SIGTERM
    assert project.epl("run", "--tty", "--", "cat", input="no newline").stdout == "no newline"


def test_tty_gives_a_nested_shell_job_control(sandbox):
    screen = sandbox.project().terminal(EPL, "run", "--tty", "--", "bash", "--norc", "-i", env={"PS1": "<ready>"})
    screen.expect("<ready>")
    screen.type("sh -c 'echo $((6*7)); exec sleep 30'\r")
    screen.expect("42")
    screen.type("\x1a")
    screen.expect("Stopped")
    screen.type("kill -9 %1; wait; exit 4\rexit 4\r")
    assert screen.finish() == 4


@pytest.mark.parametrize("command", ["yes", "head -c 300000 /dev/zero"], ids=["running", "already ended"])
def test_ctrl_z_works_while_a_pager_holds_the_output_back(sandbox, command):
    screen = sandbox.project().terminal("bash", "--norc", "-i", env={"PS1": "<ready>"})
    screen.expect("<ready>")
    pager = "head -c 200000 >/dev/null; sleep 0.2; echo $((6*7)); exec sleep 30"
    screen.type(f"epl run -- {command} | sh -c '{pager}'\r")
    screen.expect("42")
    screen.type("\x1a")
    screen.expect("Stopped")


def test_a_write_to_a_nearly_full_pipe_returns_so_that_signals_are_seen():
    reader, writer = os.pipe()
    os.write(writer, b"unread")
    channel = Channel([writer], lambda stream, data: None)
    channel.pending = b"x" * 1_000_000
    writing = threading.Thread(target=channel.write_pending)
    writing.start()
    writing.join(PATIENCE)
    left = len(channel.pending)
    os.close(reader)
    writing.join()
    channel.close()
    os.close(channel.write_end)
    os.close(writer)
    assert 0 < left < 1_000_000


def test_ctrl_c_is_not_an_error_even_if_the_command_reports_one(sandbox):
    project = sandbox.project()
    script = "trap 'echo error: cut short; exit 2' INT; echo ready; while :; do sleep 0.05; done"
    screen = project.terminal(EPL, "run", "--", "sh", "-c", script)
    screen.expect("ready")
    screen.type("\x03")
    assert screen.finish() == 2
    assert project.ask("status") == []


def test_tty_keeps_inherited_descriptors_and_adds_none(sandbox):
    project = sandbox.project()
    assert project.sh("epl run --tty -- cat <(echo hi)") == "hi\n"
    listing = "sh -c 'ls -1 /proc/$$/fd; true' 7>seven"
    assert project.sh(f"epl run --tty -- {listing}") == project.sh(listing)
