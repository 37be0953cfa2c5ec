"""Machines that lack things, and trees that hold odd ones."""

import sys

import pytest

from support import BIN, BROKEN, EPL, MENDED, WITHOUT_PRIVILEGE, in_namespace

APP = ("python", "app.py")


def test_no_git(sandbox):
    project = sandbox.project(files={"app.py": BROKEN}, git=True)
    sandbox.env["PATH"] = str(BIN)
    assert project.cycle(APP, {"app.py": MENDED}) == ""
    project.write({"app.py": BROKEN})
    assert "Usual fix: Add `import json`" in project.fails(*APP)
    assert "needs git" in project.epl("sync", "elsewhere").stderr


def test_git_goes_away_while_a_cycle_is_open(sandbox):
    project = sandbox.project(files={"app.py": BROKEN, "other.py": "x = 1\n"}, git=True)
    project.fails(*APP)
    sandbox.env["PATH"] = str(BIN)
    project.write({"app.py": MENDED})
    project.passes(*APP)
    assert [(fix["files"], fix["diff"]) for fix in sandbox.fixes()] == [(["app.py"], "")]


def test_no_inotify_watches_left(sandbox):
    sandbox.configure("", monitor=True)
    project = sandbox.project(files={"app.py": BROKEN, "../mended": MENDED}, git=True)
    script = """
        echo 0 >/proc/sys/user/max_inotify_watches
        epl run -- python app.py 2>../said || true
        epl doctor || true
        cp ../mended app.py
        epl run -- python app.py
    """
    done = in_namespace(project, script)
    assert "max_user_watches" in done.stdout and "epl:" not in done.stderr + project.read("../said")
    assert sandbox.only_fix()["files"] == ["app.py"]


def test_no_home(sandbox):
    project = sandbox.project(files={"app.py": BROKEN})
    del sandbox.env["HOME"]
    assert project.cycle(APP, {"app.py": MENDED}) == ""
    assert sandbox.only_fix()["files"] == ["app.py"]


def test_no_home_no_store_and_no_such_user(sandbox):
    """With a user's entry, Python would find the real home folder."""
    script = """unset HOME EPL_HOME; unshare --map-user=54321 epl run -- sh -c 'exit 7' || echo $?"""
    done = in_namespace(sandbox.project(), script)
    assert (done.stdout, "set HOME or EPL_HOME" in done.stderr, len(done.stderr.splitlines())) == ("7\n", True, 1)


@pytest.mark.parametrize("when", ["rmdir $PWD; epl run -- sh -c 'exit 7'", "epl run -- sh -c 'rmdir $PWD; exit 7'"])
def test_the_working_folder_is_deleted(when, sandbox):
    done = sandbox.project().call(["sh", "-c", f"{when}; echo $?; epl last; epl list"])
    assert done.stdout.startswith("7\nNo patterns") and "internal error" not in done.stderr
    assert "the working folder" in done.stderr


@pytest.mark.parametrize("folder", ["home", "/"])
def test_a_run_in_the_home_folder_or_the_root(folder, sandbox):
    sandbox.configure("", monitor=True)
    (sandbox.home / "diary.txt").write_text("marmalade")
    place = sandbox.project(folder)
    place.fail_with("error: the valve is stuck")
    assert sandbox.monitors() == [] and sandbox.files_holding("marmalade") == []
    assert place.now_passes() == ""


@pytest.mark.parametrize("git", [True, False])
@pytest.mark.parametrize("name", ["a b.ini", "a\nb.ini", "-rf.ini", "caf\udce9.ini", ":(glob)*.ini"])
@pytest.mark.parametrize("text", [b"# caf\xe9\nsize = 1\n", b"# x\r\nsize = 1\r\n"], ids=["latin-1", "crlf"])
def test_odd_names_and_encodings_are_learned_applied_and_undone(name, text, git, sandbox):
    project, mended = sandbox.project(files={name: text, "Makefile": ""}, git=git), text.replace(b"1", b"2")
    project.teach("error: the valve is stuck", {name: mended})
    assert sandbox.only_fix()["files"] == [name]
    project.write({name: text})
    assert "Usual fix" in project.fail_with("error: the valve is stuck")
    for words, expected in ((("apply", "--yes"), mended), (("undo",), text)):
        assert (project.epl(*words).returncode, (project / name).read_bytes()) == (0, expected)


@pytest.mark.parametrize("git", [True, False])
def test_links_in_a_loop_fifos_and_unreadable_files(git, sandbox):
    sandbox.configure("", monitor=True)
    project = sandbox.project(files={"app.py": BROKEN, "closed/a.py": "", "secret.py": "x"}, git=git)
    project.sh("ln -s b.py a.py; ln -s a.py b.py; ln -s . here; mkfifo pipe.py package.json; chmod 0 closed secret.py")

    def run():
        return project.call([*WITHOUT_PRIVILEGE, EPL, "run", "--", *APP]).stderr

    assert "epl:" not in run()
    project.write({"app.py": MENDED})
    assert run() == ""
    project.write({"app.py": BROKEN})
    assert "Usual fix" in run()
    assert sandbox.only_fix()["files"] == ["app.py"]
    (project / "closed").chmod(0o700)


def test_a_fifo_in_place_of_a_file_that_epl_reads(sandbox):
    project = sandbox.project(files={"app.py": BROKEN, "Makefile": ""})
    project.sh("mkdir -p .epl/patterns; mkfifo .git .gitignore pyproject.toml .epl/config.toml .epl/patterns/a.toml")
    assert project.cycle(APP, {"app.py": MENDED}) == ""
    assert sandbox.only_fix()["files"] == ["app.py"]


def test_a_passing_run_imports_little(sandbox, taught):
    """Each module costs every run of every user: measure with `make bench` before adding one."""
    taught.epl("guard", "add", "--file", "app.py", "--text", "breakpoint", "--", "true")
    taught.fail_with("error: another command's cycle is open")

    def imported(*argv):
        said = taught.call([sys.executable, "-X", "importtime", *argv]).stderr
        return {line.rpartition("| ")[2].strip() for line in said.splitlines()}

    script = "from epl_run.cli import main; main()"
    # If the machine is so busy that `true` seems slow, epl starts on its imports for a failure.
    added = min((imported("-c", script, "run", "--", "true") for _ in range(5)), key=len) - imported(
        "-c", "import contextlib, signal"
    )
    own = {name.removeprefix("epl_run.") for name in added if name.startswith("epl_run")}
    assert own == {
        "epl_run", "cli", "commands", "commands.run", "config", "diagnostics", "diagnostics.capture", "guardrails",
        "guardrails.tripwires", "kb", "kb.gate", "observers", "observers.recorder", "observers.wrapped", "pipeline",
        "pipeline.guarding", "pipeline.process", "pipeline.records", "pipeline.subject", "problems", "project",
        "redact", "store", "store.guardrail_state", "store.hook_scripts", "store.spool", "system", "system.clock",
        "system.context", "system.files", "system.places", "terminal", "terminal.channel", "terminal.launch",
        "terminal.link", "terminal.shared_terminal", "terminal.signals", "toolchains", "toolchains.invocation",
        "toolchains.command", "toolchains.naming", "toolchains.tool", "toolchains.tools", "toolchains.tools.unix",
        "toolchains.effects", "toolchains.parts", "toolchains.places", "store.cycle_names",
        "redact.signs", "system.ownership", "views", "views.waiting", "pipeline.remembering", "pipeline.detached",
        "learning", "learning.variables", "store.pass_notes", "kb.last_look",
    }  # fmt: skip
    assert {name for name in added if not name.startswith("epl_run")} <= {
        "__future__", "collections.abc", "errno", "fcntl", "gc", "select", "termios",
        "zlib", "_json", "contextvars", "_contextvars",
    }  # fmt: skip


def test_a_passing_run_from_a_hook_imports_no_reader_of_lines(sandbox):
    project = sandbox.project()
    project.epl("init", "fish", "--install", "--yes")
    argv = [sys.executable, "-X", "importtime", "-c", "from epl_run.cli import main; main()", "run", "--", "true"]
    # A busy machine can make `true` seem slow, and epl then starts on its imports for a failure.
    tries = [project.call(argv, env={"EPL_LINE": "cd . && true"}).stderr for _ in range(5)]
    assert not all("epl_run.fish.writing" in said or "epl_run.pipeline.typed_line" in said for said in tries)


def test_every_step_of_warming_up_works(monkeypatch):
    """A run hides their faults, and would only be slower."""
    from epl_run.pipeline import warming

    monkeypatch.setattr(warming, "_done", lambda step: step() or True)
    assert len(list(warming.steps(has_an_open_cycle=True))) > len(list(warming.steps(has_an_open_cycle=False)))
