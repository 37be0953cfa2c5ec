"""Commands that keep running, under the real executable: tsc, vitest, uvicorn, and a small watcher of our own."""

import contextlib
import http.client
import os
import re
import signal
import socket
import subprocess
import sys
import time

import pytest
from shell.shells import SHELLS, Shell

from epl_run.rounds.screen import Screen
from playing import transcript
from support import BROKEN, EPL, MENDED, REPOSITORY, until

NODE_MODULES = REPOSITORY / ".venv/js/node_modules"
FOUND = "Known error pattern found"
READER = b"epl_run.observers.rounds.reader"
# Runs app.py whenever it changes. With "raw", it takes the keyboard, and `q` ends it with status 0.
WATCHER = """\
import os, select, subprocess, sys, tty
is_raw = "raw" in sys.argv
if is_raw:
    tty.setraw(0)
seen = None
while True:
    if seen != (seen := os.stat("app.py").st_mtime_ns):
        print("Rebuilding...", flush=True)
        if subprocess.run([sys.executable, "app.py"]).returncode == 0:
            print("ok")
        print("Watching for changes", end="\\r\\n" if is_raw else "\\n", flush=True)
    if select.select([0] if is_raw else [], [], [], 0.05)[0]:
        key = os.read(0, 1)
        print("key", key, end="\\r\\n", flush=True)
        if key == b"q":
            break
"""
SERVER = """\
async def app(scope, receive, send):
    if scope["type"] == "http":
        body = total() if scope["path"] == "/total" else "home"
        await send({"type": "http.response.start", "status": 200})
        await send({"type": "http.response.body", "body": body.encode()})


def total():
    return json.dumps(5)
"""


@pytest.fixture
def watched(sandbox):
    return sandbox.project("watched", {"app.py": BROKEN, "dev.py": WATCHER}, git=True)


def with_node_tools(sandbox):
    assert NODE_MODULES.is_dir(), "`make test` installs them"
    (sandbox.folder / "node_modules").symlink_to(NODE_MODULES)  # Node looks in the folders above
    sandbox.env["PATH"] = f"{NODE_MODULES}/.bin:{sandbox.env['PATH']}"


def saves_of(name):
    return [step["save"] for step in transcript(name)["steps"] if "save" in step]


def soon(screen, condition):
    """Wait, and meanwhile take the command's output as a terminal would."""

    def read_and_test():
        while screen.read():
            pass
        return condition()

    return until(read_and_test)


def stop(screen):
    screen.type("\x03")
    return screen.finish()


def test_tsc_in_watch_mode_and_plain_tsc_teach_each_other(sandbox):
    with_node_tools(sandbox)
    files = transcript("tsc-basic")["files"]
    _, mend, other_error = saves_of("tsc-basic")
    first = sandbox.project("first", files, git=True)
    screen = first.terminal(EPL, "run", "--", "tsc", "-w")
    assert soon(screen, lambda: first.ask("status"))[0]["error"]["code"] == "TS2304"
    first.write(mend)
    screen.expect("Found 0 errors")
    assert stop(screen) == -signal.SIGINT
    assert sandbox.only_fix()["files"] == ["src/cart.ts"]

    second = sandbox.project("second", files, git=True)
    assert FOUND in second.fails("tsc")
    second.write(mend | other_error)
    second.cycle(["tsc"], {name: text.replace('"none"', "0") for name, text in other_error.items()})

    first.write(other_error)
    screen = first.terminal(EPL, "run", "--", "tsc", "-w")
    screen.expect("Found 1 error")
    screen.expect(FOUND)
    refused = first.epl("apply", "--yes", "--verify")
    assert "keeps running" in refused.stderr
    assert first.epl("apply", "--yes").returncode == 0
    screen.expect("Found 0 errors")
    soon(screen, lambda: not first.ask("status"))
    stop(screen)
    assert "keeps running" in first.epl("minimize", "err-001").stderr


def test_vitest_keeps_its_keys_and_quitting_it_is_no_pass(sandbox):
    with_node_tools(sandbox)
    files = transcript("vitest-basic")["files"]
    _, mend, _ = saves_of("vitest-basic")
    project = sandbox.project(files=files, git=True)
    screen = project.terminal(EPL, "run", "--", "vitest")
    soon(screen, lambda: project.ask("status"))
    project.write({"b.js": f"// Greetings\n{files['b.js']}"})
    screen.expect("Waiting for file changes")
    project.write(mend)
    soon(screen, sandbox.fixes)
    assert sandbox.only_fix()["files"] == ["a.js"]

    project.write({"a.js": files["a.js"]})
    screen.expect(FOUND)
    screen.type("h")
    screen.expect("Watch Usage")
    screen.type("q")
    screen.finish()
    assert len(project.ask("status")) == 1


def test_uvicorn_learns_only_from_the_request_that_failed(sandbox):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def ask_for(path, status):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=20)) as connection:
            connection.request("GET", path)
            assert connection.getresponse().status == status

    project = sandbox.project(files={"app.py": SERVER}, git=True)
    screen = project.terminal(EPL, "run", "--", "uvicorn", "app:app", "--reload", "--port", str(port))
    screen.expect("startup complete")
    ask_for("/total", 500)
    soon(screen, lambda: project.ask("status"))
    project.write({"app.py": f"import json\n{SERVER}"})
    screen.expect("startup complete")
    ask_for("/", 200)
    time.sleep(1.5)
    assert sandbox.fixes() == []
    ask_for("/total", 200)
    soon(screen, sandbox.fixes)

    project.write({"app.py": SERVER})
    screen.expect("startup complete")
    ask_for("/total", 500)
    screen.expect(FOUND)
    assert stop(screen) == 0
    assert len(project.ask("status")) == 1


@pytest.mark.parametrize("program", SHELLS)
def test_the_hook_needs_no_flag(taught, watched, program):
    screen = Shell(program, watched).screen
    screen.type("python dev.py\r")
    screen.expect(f"\n[^\n]{{0,12}}{FOUND}")
    watched.write({"app.py": MENDED})
    screen.expect("ok\r\nWatching")
    screen.type("\x03")
    screen.expect("<prompt>")
    assert watched.ask("status") == []
    assert watched.sandbox.processes(READER) == []


@pytest.mark.parametrize("flags", [(), ("--tty",)])
def test_in_raw_mode_its_lines_are_whole_and_the_keys_are_the_tools(taught, watched, flags):
    screen = watched.terminal(EPL, "run", *flags, "--", "python", "dev.py", "raw")
    screen.expect("Watching for changes")
    said = screen.expect("Try: epl apply")
    assert FOUND in said
    assert not re.search(r"(?<!\r)\n", said)
    screen.type("q")
    screen.expect("key b'q'")
    assert screen.finish() == 0
    assert len(watched.ask("status")) == 1


@pytest.mark.parametrize(("last_words", "cycles_left"), [("Watching for changes", 1), ("Watching for changes\nok", 0)])
def test_quitting_a_watcher_before_its_round_was_read_is_no_pass(watched, last_words, cycles_left):
    script = ("sh", "-c", 'echo "$WORDS"; exit $STATUS')
    watched.fails(*script, env={"WORDS": "error: no input", "STATUS": "1"})
    watched.passes(*script, env={"WORDS": last_words, "STATUS": "0"})
    assert len(watched.ask("status")) == cycles_left


def test_on_pipes_the_suggestion_goes_to_stderr_alone(taught, watched):
    with watched.start("run", "--", "python", "dev.py") as job:
        until(lambda: FOUND in job.stderr.readline())
        job.terminate()
        assert job.stdout.read() == "Rebuilding...\nWatching for changes\n"


@pytest.mark.parametrize("line", ["epl run -- python dev.py | cat", "set -m; epl run -- python dev.py & wait"])
def test_nothing_is_printed_while_another_program_may_have_the_screen(taught, watched, line):
    screen = watched.terminal("bash", "-c", line)
    soon(screen, lambda: "err-001" in watched.epl("last").stdout)
    quiet_until = time.monotonic() + 2
    soon(screen, lambda: time.monotonic() > quiet_until)
    assert FOUND not in screen.screen


def test_a_slow_build_is_one_run_with_one_suggestion_after_its_output(taught, watched):
    screen = watched.terminal(EPL, "run", "--", "sh", "-c", "python app.py; sleep 3; echo the end; exit 1")
    assert screen.finish() == 1
    before, _, after = screen.screen.partition("the end")
    assert (before.count(FOUND), after.count(FOUND)) == (0, 1)
    assert [cycle["attempts"] for cycle in watched.ask("status")] == [1]
    assert watched.sandbox.processes(READER) == []


def test_a_build_that_says_nothing_alarming_gets_no_reader(sandbox, watched):
    screen = watched.terminal(EPL, "run", "--", "sh", "-c", "echo compiling; sleep 1; echo later; read line")
    screen.expect("later")
    assert sandbox.processes(READER) == []


@pytest.mark.parametrize("number", [signal.SIGSTOP, signal.SIGKILL])
def test_a_reader_that_is_stuck_or_dead_holds_nothing_back(sandbox, watched, number):
    script = "echo error: no input; read line; yes | head -c 20000000; exit 3"
    with watched.start("run", "--", "sh", "-c", script, stdin=subprocess.PIPE) as job:
        (reader,) = until(lambda: sandbox.processes(READER))
        os.kill(reader, number)
        output, _ = job.communicate("\n", timeout=60)
    assert (job.returncode, len(output)) == (3, 20_000_016)


def test_the_reader_ends_when_epl_is_killed(sandbox, watched):
    with watched.start("run", "--", "python", "dev.py") as job:
        until(lambda: watched.ask("status"))
        job.kill()
        until(lambda: not sandbox.processes(READER))


def test_a_store_that_cannot_be_written_costs_one_line_at_the_end(sandbox, watched):
    (sandbox.store / "cycle-locks").write_text("")
    screen = watched.terminal(EPL, "run", "--", sys.executable, "dev.py")
    soon(screen, lambda: "NameError" in watched.epl("last").stdout)
    watched.write({"app.py": "{}[7]\n"})
    soon(screen, lambda: "KeyError" in watched.epl("last").stdout)
    stop(screen)
    assert screen.screen.count("epl: this run was not fully recorded") == 1


def test_a_pager_that_starts_after_a_long_silence_gets_its_keys(sandbox, watched):
    program = "import os, time; time.sleep(4); print('>', flush=True); print(os.read(2, 9))"
    screen = watched.terminal(EPL, "run", "--", "python", "-c", program)
    screen.expect(">")
    time.sleep(2)
    screen.type("yes\r")
    screen.expect(r"b'yes\\n'")


def test_its_lines_are_taken_away_before_a_tool_redraws_its_own(taught, watched):
    script = 'python app.py; echo Watching for changes; read line; printf "\\033[1A\\033[2KStill watching\\n"'
    screen = watched.terminal(EPL, "run", "--", "sh", "-c", f"stty -echo; {script}")
    screen.expect("Try: epl apply.*\n")
    screen.type("\r")
    screen.finish()
    drawn = Screen(lambda line: None, lambda switches_screens: None)
    drawn.columns = 80
    drawn.feed(screen.screen.encode())
    assert drawn.cut_above_cursor()[-2:] == ["NameError: name 'json' is not defined", "Still watching"]
