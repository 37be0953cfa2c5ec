"""A wrapped command looks to its shell as a bare one does, and the shell stays as its user left it."""

import os
import shutil

import pytest
from shell.shells import BASHES, SHELLS, Shell, is_before_bash

from support import until

PROGRAMS = {
    "pytest": "#!/bin/sh\nkill -SEGV $$\n",
    "jest": "#!/usr/bin/env bash\necho ready; until [ -e gate ]; do sleep 0.05; done; exit 5\n",
    "make": '#!/bin/sh\nif [ -n "$EPL_ACTIVE" ]; then echo recorded; else echo bare; fi\n',
    "cmake": "#!/bin/sh\nenv | grep -v -e ^_= -e ^EPL_ACTIVE= -e ^EPL_DISABLE= -e ^SHLVL= | sort\n",
    "vitest": "#!/bin/sh\necho $$ >started; exec sleep 99\n",
}


@pytest.fixture
def project(sandbox):
    made = sandbox.project(files={f"bin/{name}": text for name, text in PROGRAMS.items()}, git=True)
    for name in PROGRAMS:
        (made / "bin" / name).chmod(0o755)
    return made


def started(program, project, **options):
    return Shell(program, project, env={"PATH": f"{project.path}/bin:{os.environ['PATH']}"}, **options)


@pytest.fixture(params=SHELLS)
def start(request, project):
    return lambda **options: started(request.param, project, **options)


@pytest.fixture(params=BASHES)
def start_bash(request, project):
    return lambda **options: started(request.param, project, **options)


def test_a_name_is_still_a_path(start):
    shell = start(after='[ -x "$(command -v gcc)" ] || echo lost; where_is() { command -v gcc; }')
    gcc = shutil.which("gcc")
    assert shell.opening == ""
    for line in ("command -v gcc", "echo $(which gcc)", "where_is", "gcc --version >/dev/null; command -v gcc"):
        assert shell.enter(line) == gcc, line
    assert f"CC={gcc}" in shell.enter("CC=$(which gcc) cmake").splitlines()
    assert shell.enter("gcc -E -x c -DP=$(command -v gcc) /dev/null -dM | grep 'define P '") == f"#define P {gcc}"
    shell.enter("make")
    assert shell.enter("command -v make").endswith("/bin/make")


def test_a_crash_is_named_as_when_bare(project, start):
    shell = start(before="ulimit -c 0")
    assert shell.enter("pytest; echo $?") == shell.enter("command pytest; echo $?").replace("command ", "")
    assert project.ask("last")["command"] == ["pytest"]
    for line in ("bin/pytest", "export PATH=$PATH:/none && pytest"):
        assert shell.enter(line).lower().count("segmentation fault") == 1, line


@pytest.mark.parametrize(("command", "name"), [("jest", "%jest"), ("bin/jest", "%env"), ("cd . && jest", "%jest")])
def test_a_stopped_job_keeps_its_name_and_status(project, start, command, name):
    shell = start()
    shell.screen.type(f"{command} a\r")
    shell.screen.expect("ready")
    shell.screen.type("\x1a")
    shell.screen.expect("<prompt>")
    assert shell.enter("echo $?") == "148"
    listed = shell.enter("jobs")
    assert "epl" not in listed
    assert listed.endswith(f"{command.split()[-1]} a")
    project.write({"gate": ""})
    assert shell.enter(f"fg {name}; echo $?").endswith("\n5")
    assert project.ask("last")["exit_code"] == 5


@pytest.mark.parametrize("command", ["vitest", "bin/vitest", "export PATH=$PATH; vitest"])
def test_a_background_job_ends_with_the_process_that_the_shell_names(project, start, command):
    shell = start()
    shell.enter(f"{command} &")
    until(lambda: (project / "started").exists() and project.read("started"))
    shell.enter("kill $!")
    until(lambda: not os.path.exists(f"/proc/{project.read('started').strip()}"))


def test_the_command_gets_the_environment_that_it_would_bare(start):
    shell = start()
    shell.enter("pytest")
    for line in ("cmake", "true && cmake", "bin/cmake", "export PATH=$PATH; cmake | cat"):
        assert shell.enter(line) == shell.enter("EPL_DISABLE=1 cmake"), line


def test_history_and_a_function_keep_the_typed_words(start):
    shell = start()
    shell.enter("later() { bin/make; }; bin/make")
    shell.enter("bin/make")
    assert "env" not in shell.enter("fc -l -2; typeset -f later; alias")


def test_a_copy_of_the_functions_runs_make_once_and_says_nothing(project, start):
    shell = start()
    shell.enter("make; typeset -f >../saved")
    assert project.sh(f"PATH=$PWD/bin:$PATH {shell.program} -c '. ../saved; make' 2>&1").strip() == "bare"


@pytest.mark.parametrize("line", ["make", "bin/make", "export PATH=$PATH; make", "make & wait"])
def test_a_command_runs_once_if_python_cannot_start(sandbox, project, start, line):
    project.write({"../python": "#!/bin/sh\nexit 1\n", "../epl": f"#!{sandbox.folder}/python\n"})
    for name in ("python", "epl"):
        (sandbox.folder / name).chmod(0o755)
    assert start(after=f"__epl_bin={sandbox.folder}/epl").enter(line).split("\n").count("bare") == 1


def test_launchers_that_are_deleted_or_cannot_be_written_cost_nothing(sandbox, start):
    shell = start()
    shell.enter("make")
    shutil.rmtree(sandbox.store / "launchers")
    assert shell.enter("make") == "recorded"
    shutil.rmtree(sandbox.store / "launchers")
    (sandbox.store / "launchers").write_text("in the way")
    assert (shell.enter("make"), shell.enter("bin/make")) == ("recorded", "recorded")


def test_a_long_loop_is_soon_left_alone_and_the_next_line_is_not(start_bash):
    shell = start_bash()
    assert shell.enter("for n in {1..600}; do :; done; make") == "bare"
    assert shell.enter("make") == "recorded"


def test_bash_keeps_its_options_variables_and_return_traps(start_bash):
    shell = start_bash(before="inner() { :; }; outer() { trap 'echo left; trap - RETURN' RETURN; inner; echo after; }")
    assert "T" not in shell.enter("echo $-")
    assert shell.enter("trap -p DEBUG") == ""
    assert shell.enter("outer").split() == ["after", "left"]
    assert shell.enter("A=1 command printenv A") == "1"
    assert shell.enter("false | true; echo ${PIPESTATUS[*]}") == "1 0"
    shell.enter("set -T")
    assert "T" in shell.enter("make >/dev/null; echo $-")


def test_a_return_trap_that_was_left_behind_stays_quiet(start_bash):
    shell = start_bash(before="careless() { trap 'echo left' RETURN; }; other() { :; }")
    assert [shell.enter(line) for line in ("careless", "other", "make")] == ["left", "", "recorded"]


def test_a_debug_trap_of_the_users_own_sees_what_it_would_bare(project, start_bash):
    theirs = """trap 'echo "$? $_ $BASH_COMMAND" >>../seen' DEBUG"""
    shell = start_bash(before="build() { make; }")
    shell.enter(theirs)
    project.write({"../seen": ""})
    assert shell.enter("false a; build; (true b); make").split() == ["recorded", "recorded"]
    seen = project.read("../seen").splitlines()
    assert "1 a build" in seen
    assert [line.split()[-1] for line in seen if "__epl_prompt" not in line] == ["a", "build", "make"]


def test_a_trap_that_a_sourced_file_sets_ends_no_recording(project, start_bash):
    project.write({"theirs": "trap 'touch fired' DEBUG\n"})
    shell = start_bash()
    if is_before_bash(shell.program, "4.4"):
        pytest.skip("this bash puts the earlier trap back")
    shell.enter(". ./theirs")
    (project / "fired").unlink()
    assert shell.enter("make") == "recorded"
    assert (project / "fired").exists()


def test_a_prompt_that_calls_the_hook_from_a_function_ends_no_recording(start_bash):
    theme = 'earlier=${PROMPT_COMMAND[*]}; theme() { eval "$earlier"; }; unset PROMPT_COMMAND; PROMPT_COMMAND=theme'
    shell = start_bash(after=f"trap ': mine' DEBUG; {theme}")
    shell.enter("")
    assert (shell.enter("make"), shell.enter("trap -p DEBUG")) == ("recorded", "trap -- ': mine' DEBUG")


def test_xtrace_shows_nothing_of_the_hook(start_bash):
    assert start_bash().enter("set -x; make; set +x").splitlines() == ["+ make", "bare", "+ set +x"]


def test_zsh_gives_its_own_precmd_the_status_and_keeps_it(project):
    shell = started("zsh", project, after="precmd() { print -r -- seen $? $pipestatus }")
    assert shell.enter("make | (exit 3)") == "seen 3 0 3"
    assert shell.enter("print -r -- $precmd_functions $+functions[precmd]") == "__epl_prompt 1\nseen 0 0"


@pytest.mark.parametrize(
    "options",
    ["ksh_arrays sh_word_split no_unset", "extended_glob glob_subst rc_expand_param warn_create_global", "no_zle"],
)
def test_zshs_options_change_nothing(project, options):
    shell = started("zsh", project, before=f"setopt {options}; build() {{ make; }}")
    assert shell.opening == ""
    for line in ("make", "bin/make", "build", "true && make", "export PATH=$PATH; make"):
        assert shell.enter(line) == "recorded", line


def test_a_hook_that_changes_the_path_at_cd_ends_no_recording(project):
    shell = started("zsh", project, before="chpwd() { PATH=$PATH:/none }")
    assert shell.enter("cd bin && make") == "recorded"


def test_the_hooks_own_variables_hide_none_of_the_commands(start):
    shell = start()
    shell.enter("pytest")
    settings = ["before=1", "code=2", "name=3", "pending=4"]
    assert set(settings) <= set(shell.enter(f"{' '.join(settings)} cmake || true").splitlines())


def test_allexport_exports_nothing_of_the_hook(start):
    shell = start()
    for line in ("set -a", "cmake", "set +a; cmake"):
        assert "__epl" not in shell.enter(line)
    assert "__epl" not in shell.enter("env")


def test_xtrace_shows_only_a_few_lines_of_the_hook(start):
    shell = start()
    shell.enter("set -x")
    assert len(shell.enter("true").splitlines()) < 8


def test_a_script_with_no_first_line_gets_the_shell_that_it_would_bare(project, start):
    project.write({"plain": 'echo "[${BASH_VERSION+bash}]"\n'})
    (project / "plain").chmod(0o755)
    shell = start()
    assert shell.enter("./plain") == shell.enter("EPL_DISABLE=1 ./plain")
    assert project.ask("last")["command"] == ["./plain"]


@pytest.mark.parametrize(
    ("last_line", "answer"),
    [
        ("A=1 bash --norc; echo back", "bare"),
        ('exec "${SHELL:-sh}" -l', "bare"),
        ("exec bash --rcfile <(echo a)", "bare"),
        ("bash other.sh", "recorded"),
        ("cat x | bash", "recorded"),
    ],
)
def test_a_script_that_opens_a_shell_stays_bare(project, last_line, answer):
    project.write({"bin/make": f"{PROGRAMS['make']}exit\n{last_line}\n"})
    shell = started("bash", project)
    assert (shell.enter("bin/make"), shell.enter("sh -e bin/make")) == (answer, answer)


def test_a_debug_trap_that_prints_is_kept(start_bash):
    shell = start_bash(before="trap 'printf \"[%s]\" ${BASH_COMMAND%% *}' DEBUG")
    assert shell.enter("make").startswith("[make]recorded")


def test_a_failure_sets_off_errexit_and_an_err_trap_only_as_it_would_bare(start_bash):
    shell = start_bash()
    assert [shell.enter(line) for line in ("trap 'echo E' ERR; false", "", "trap - ERR", "false")] == ["E", "", "", ""]
    shell.enter("set -e; false && true")
    assert shell.enter("echo alive") == "alive"


def test_a_here_document_is_not_taken_for_a_hidden_line(project):
    shell = started("bash", project, before="HISTCONTROL=ignoreboth")
    assert shell.enter("make <<END\rtext\rEND").endswith("recorded")
    assert shell.enter(" make <<END\rother\rEND").endswith("bare")


def test_a_suffix_alias_still_runs_a_path(project):
    project.write({"a.txt": "echo run\n"})
    (project / "a.txt").chmod(0o755)
    assert started("zsh", project, before="alias -s txt=cat").enter("./a.txt") == "echo run"


@pytest.mark.parametrize("line", ["make && . ./steps", "make && cd bin", "make $(tell >&2)"])
def test_in_zsh_what_follows_a_wrapped_command_does_not_find_its_entry(project, line):
    project.write({"steps": "make\n"})
    shell = started("zsh", project, before="tell() { echo $(make) }; chpwd_functions=(tell)")
    assert sorted(shell.enter(line).split()) == ["bare", "recorded"]
