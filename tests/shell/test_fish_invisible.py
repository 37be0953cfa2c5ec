"""A wrapped command looks to fish as a bare one does, and fish stays as its user left it."""

import os
import shutil

import pytest
from shell.fishes import FISHES, TELLER, Fish, add_programs

from support import BIN, until

PROGRAMS = {
    "pytest": "#!/bin/sh\nkill -SEGV $$\n",
    "jest": "#!/usr/bin/env bash\necho ready; until [ -e gate ]; do sleep 0.05; done; exit 5\n",
    "make": TELLER,
    "cmake": "#!/bin/sh\nenv | grep -v -e ^_= -e ^EPL_ACTIVE= -e ^EPL_DISABLE= | sort\n",
    "vitest": "#!/bin/sh\necho $$ $PPID >started; exec sleep 99\n",
    "tsc": '#!/bin/sh\nprintf "<%s>" "$@"; exit 3\n',
}


@pytest.fixture
def project(sandbox):
    made = sandbox.project(git=True)
    add_programs(made, {f"bin/{name}": text for name, text in PROGRAMS.items()})
    return made


@pytest.fixture(params=FISHES)
def start(request, project):
    path = f"{project.path}/bin:{BIN}:{os.environ['PATH']}"
    return lambda **options: Fish(request.param, project, env={"PATH": path}, **options)


def test_statuses_and_arguments_are_those_of_the_bare_command(start):
    shell = start(after="source $EPL_HOME/shell/epl.fish")
    for before in ("", "true; ", "true; bin/"):
        assert shell.enter(before + r"tsc 'a b' '' \$c '*' -- \#") == "<a b><><$c><*><--><#>"
        assert shell.enter("echo $status") == "3"
        shell.enter(f"{before}tsc | true")
        assert shell.enter("echo $pipestatus") == "3 0"
        assert shell.enter(f"{before}tsc a >out; or cat out") == "<a>"


def test_a_name_is_still_a_path(start):
    shell = start()
    gcc = shutil.which("gcc")
    for asking in ("command -v gcc", "echo (which gcc)", "type -p gcc"):
        assert shell.enter(asking) == gcc
        assert shell.enter(f"gcc -dumpversion >/dev/null; {asking}") == gcc
    assert f"CC={gcc}" in shell.enter("CC=(which gcc) cmake").splitlines()
    assert shell.enter("gcc -E -x c -DP=(command -v gcc) /dev/null -dM | grep 'define P '") == f"#define P {gcc}"


@pytest.mark.parametrize("line", ["pytest -x", "true; pytest -x; echo $status"])
def test_a_crash_is_named_as_when_bare(project, start, line):
    shell = start(before="ulimit -c 0")
    said = shell.enter(line)
    assert "'pytest -x' terminated by signal SIGSEGV" in said
    assert said == shell.enter(f" {line}")
    assert project.ask("last")["command"] == ["pytest", "-x"]


@pytest.mark.parametrize("command", ["jest", "bin/jest", "cd . && jest"])
def test_a_stopped_job_keeps_its_name_and_goes_on(project, start, command):
    shell = start()
    shell.begin(f"{command} a")
    shell.screen.expect("ready")
    shell.screen.type("\x1a")
    assert "jest a' has stopped" in shell.finish()
    assert shell.enter("jobs").replace("env ", "").split("\t")[-1] == f"{command.split()[-1]} a"
    shell.enter("bg")
    shell.begin("fg")
    project.write({"gate": ""})
    shell.finish()
    until(lambda: project.ask("last"))
    assert project.ask("last")["exit_code"] == 5


@pytest.mark.parametrize("line", ["jest", "jest; echo went on", "while true; bin/jest; end"])
def test_ctrl_c_ends_the_line_and_the_wrapping(start, line):
    shell = start()
    shell.begin(line)
    shell.screen.expect("ready")
    shell.screen.type("\x03")
    assert "went on" not in shell.finish()
    assert shell.enter("echo $status; type -t jest; string match '*launchers*' $PATH").split() == ["130", "file"]


@pytest.mark.parametrize("command", ["vitest", "bin/vitest", "mkdir a; and vitest"])
def test_a_background_job_is_the_process_that_fish_names(project, start, command):
    shell = start()
    shell.enter(f"{command} &")
    own, parent = until(lambda: (project / "started").exists() and project.read("started")).split()
    assert shell.enter("echo $last_pid") == parent
    shell.enter("kill $last_pid")
    until(lambda: not os.path.exists(f"/proc/{own}"))


@pytest.mark.parametrize("line", ["jest | cat", "jest | cat | relay", "set PATH $PATH; jest | cat | relay"])
def test_a_pipe_streams(project, start, line):
    shell = start(before="function relay; cat; end")
    shell.begin(line)
    shell.screen.expect("ready")
    project.write({"gate": ""})
    shell.finish()


def test_the_command_gets_the_environment_that_it_would_bare(start):
    shell = start()
    bare = shell.enter("EPL_DISABLE=1 cmake")
    for line in ("cmake", "true && cmake", "bin/cmake", "cmake | cat", "set PATH $PATH; cmake | cat", "command cmake"):
        assert shell.enter(line) == bare, line


def test_variables_with_plain_names_reach_the_command(start):
    settings = {f"{name}=mine" for name in ("name", "words", "text", "code", "before", "folder")}
    assert settings <= set(start().enter(f"true; {' '.join(settings)} cmake").splitlines())


def test_the_users_variables_and_functions_stay_as_they_were(start):
    shell = start(before="alias r bin/make; set name mine; set word mine; set store mine")
    state = "set --global --names | string match -rv '^_|^fish_|^CMD'; functions --names; functions r; echo $name $word"
    shell.enter("cd .; alias >/dev/null")
    before = shell.enter(state)
    for line in ("make", "true; make", "bin/make", "r", "make | cat"):
        assert shell.enter(line) == "recorded"
    assert shell.enter(state) == before
    shell.enter("make; function make; echo mine; end; function later; bin/make; end")
    assert shell.enter("make") == "mine"
    assert "env" not in shell.enter("functions later")


def test_history_keeps_the_typed_words_where_fish_allows(start):
    shell = start()
    for line in ("make", "bin/make"):
        shell.enter(line)
    path = "bin/make" if shell.version >= "4" else "env bin/make"
    assert shell.enter("printf '%s\\n' $history[1..2]").splitlines() == [path, "make"]
    assert shell.enter("\x1b[A\x1b[A") == "recorded"


@pytest.mark.parametrize(
    "setup",
    [
        "fish_vi_key_bindings",
        "function mine; set -g ran yes; commandline -f repaint execute; end; bind \\r mine",
        "function fish_user_key_bindings; bind \\r 'set -g ran yes' 'commandline -f execute'; end",
    ],
    ids=["vi", "plugin", "user"],
)
@pytest.mark.parametrize("when", ["before", "after"])
def test_enter_keeps_its_binding_and_paths_are_recorded(start, setup, when):
    shell = start(**{when: setup})
    assert shell.enter("bin/make") == "recorded"
    assert shell.enter("echo $ran") == ("yes" if "ran" in setup else "")


def test_bindings_that_are_changed_at_the_prompt_end_no_recording(start):
    shell = start()
    shell.enter("fish_vi_key_bindings")
    shell.screen.type("bin/make\x1b")
    shell.screen.expect("bin/make")
    assert shell.enter("0") == "recorded"
    assert shell.enter("echo back in insert mode") == "back in insert mode"


def test_a_plugin_that_binds_enter_late_costs_one_line(start):
    shell = start(before="function plugin; bind \\r execute; bind \\n execute; end")
    for line in ("plugin", "true"):
        shell.enter(line)
    assert shell.enter("bin/make") == "recorded"


def test_a_key_that_runs_no_line_is_left_alone(start):
    assert "epl" not in start(before="bind \\n end-of-line").enter("bind --user")


def test_a_long_paste_runs_whole(start):
    assert start().enter("\x1b[200~bin/make\n" + "true\n" * 200 + "echo last\x1b[201~").split() == ["bare", "last"]


def test_a_shell_that_a_hidden_line_opens_records_its_first_line(start):
    shell = start()
    shell.begin(" set fish (status fish-path); exec $fish")
    shell.screen.expect("<prompt>")
    assert shell.enter("make") == "recorded"


def test_an_answer_to_read_and_a_folder_get_no_env(project, start):
    shell = start()
    shell.begin("read -P 'Which? ' answer")
    shell.screen.expect(r"Which\? ")
    shell.screen.type("bin/make\r")
    shell.finish()
    assert shell.enter("echo $answer") == "bin/make"
    assert shell.enter("true; ./bin; pwd") == f"{project.path}/bin"


@pytest.mark.parametrize(
    "epl",
    [None, "#!/no/such/python\n", f"#!{BIN}/python\nimport no_such_package\n", "#!/bin/sh\nexit 1\n", "#!@/python\n"],
    ids=["missing", "no Python", "no package", "broken shim", "broken Python"],
)
def test_a_command_runs_once_without_a_working_epl(sandbox, project, start, epl):
    add_programs(project, {"../python": "#!/bin/sh\nexit 1\n"})
    if epl:
        add_programs(project, {"../epl": epl.replace("@", str(sandbox.folder))})
    setup = f"set PATH (string match -v {BIN} $PATH); set -x TMPDIR {sandbox.folder}"
    shell = start(after=f"{setup}; set __epl_bin {sandbox.folder}/epl")
    for line in ("make", "true; make", "bin/make", "make & wait"):
        assert shell.enter(line).split("\n").count("bare") == 1, line
    shell.enter("tsc")
    assert (shell.enter("echo $status"), list(sandbox.folder.glob(".epl-*"))) == ("3", [])


def test_launchers_that_are_deleted_or_cannot_be_written_cost_nothing(sandbox, start):
    shell = start()
    shell.enter("make")
    shutil.rmtree(sandbox.store / "launchers")
    assert shell.enter("make") == "recorded"
    shutil.rmtree(sandbox.store / "launchers")
    (sandbox.store / "launchers").write_text("in the way")
    assert (shell.enter("make"), shell.enter("bin/make")) == ("recorded", "recorded")
