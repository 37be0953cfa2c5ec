"""Each scenario runs in a real interactive bash and zsh."""

import os
import re
import shutil
import subprocess

import pytest
from shell.shells import MAKEFILE, SHELLS, Shell, counting_epl

from support import BIN, REPOSITORY


@pytest.fixture
def project(sandbox):
    return sandbox.project(files={"Makefile": MAKEFILE})


@pytest.fixture(params=SHELLS)
def start(request, project):
    return lambda **options: Shell(request.param, project, **options)


def test_a_bare_command_becomes_the_fix(sandbox, start):
    shell = start(before="alias l='ls -l'")
    assert shell.opening == ""
    assert "no reports folder" in shell.enter("make")
    for line in (
        "ls",
        "l",
        "cat Makefile",
        "git status",
        "cd .",
        "rmdir nothing",
        " touch hidden.log",
        "",
        "mkdir reports",
    ):
        shell.enter(line)
    assert shell.enter("make") == "built"
    assert sandbox.only_fix()["commands"] == ["mkdir reports"]
    shell.enter("rmdir reports")
    assert "Usual fix: Run `mkdir reports`" in shell.enter("make")


def test_an_export_is_noted_with_its_secret_masked(sandbox, project, start):
    project.write({"Makefile": "all:\n\t@test -n \"$$API_TOKEN\" || { echo 'error: API_TOKEN is not set'; exit 1; }\n"})
    shell = start()
    for line in ("make", "export API_TOKEN=" + "a1" * 8, "make"):
        shell.enter(line)
    assert sandbox.only_fix()["summary"] == "Ran: export API_TOKEN=[REDACTED]"
    assert sandbox.files_holding("a1" * 8) == []


def test_epl_starts_only_when_it_has_work(sandbox, start):
    shell = start(after=counting_epl(sandbox) + "\nmake other")
    for line in (
        "mkdir a",
        "false",
        "command make",
        "EPL_DISABLE=1 make",
        "sh -c make",
        "make --version >/dev/null",
        "make",
        "ls",
        "git status",
        "mkdir b",
    ):
        shell.enter(line)
    assert (sandbox.folder / "starts").read_text().splitlines() == ["run -- make", "hook note 0"]


def test_the_users_state_is_intact(start):
    shell = start(before="set -u", after="source $EPL_HOME/shell/epl.${ZSH_VERSION:+zsh}${BASH_VERSION:+bash}")
    assert shell.opening == ""
    shell.enter("make WHAT=x")
    assert shell.enter("echo $? $_") == "2 WHAT=x"
    shell.enter("make 2>/dev/null | true")
    assert shell.enter('echo "${PIPESTATUS[*]-}${pipestatus[*]-}"') == "2 0"
    assert shell.enter('echo "${PROMPT_COMMAND[*]-} ${precmd_functions[*]-}"').count("__epl_prompt") == 1


@pytest.mark.parametrize("make", ["make", "EPL_DISABLE=1 make", "make --version -Z", "epl run -- make"])
@pytest.mark.parametrize("space", ["", " "], ids=["shown", "hidden"])
def test_errexit_ends_a_subshell_only_where_it_would_bare(start, make, space):
    shell = start()
    make += " >/dev/null 2>&1"
    assert shell.enter(f"{space}(set -e; {make} || echo fallback; false; echo not reached)") == "fallback"
    assert shell.enter(f"{space}(set -e; if {make}; then echo yes; else echo no; fi)") == "no"
    assert shell.enter(f"{space}(set -e; {make}; echo not reached); echo $?") == "2"


def test_aliases_and_functions_keep_working(project, start):
    (project / "reports").mkdir()
    shell = start(before="alias make='make WHAT=aliased'\ngcc() { echo mine; }")
    assert (shell.enter("make"), shell.enter("gcc")) == ("built aliased", "mine")
    assert project.ask("last")["command"] == ["make", "WHAT=aliased"]


def test_the_list_can_be_replaced_and_changed(project, start):
    shell = start(before="EPL_WRAP='cat later'")
    shell.enter("make")
    assert project.ask("status") == []
    project.write({"venv/bin/later": "#!/bin/sh\nexit 3\n"})
    (project / "venv/bin/later").chmod(0o755)
    assert shell.enter("command -v later") == ""
    for line in ("PATH=$PWD/venv/bin:$PATH", "later", "epl-wrap make; epl-unwrap cat", "make", "cat nothing"):
        shell.enter(line)
    assert sorted(cycle["command"] for cycle in project.ask("status")) == [["later"], ["make"]]


@pytest.mark.parametrize("broken", [None, "#!/no/such/python\n", f"#!{BIN}/python\nimport no_such_package\n"])
def test_make_runs_once_without_a_working_epl(sandbox, project, start, broken):
    project.write({"Makefile": "all:\n\t@echo ran; exit 1\n"})
    if broken:
        (sandbox.folder / "epl").write_text(broken)
        (sandbox.folder / "epl").chmod(0o755)
    path = os.environ["PATH"].replace(str(BIN), "/nowhere")
    shell = start(after=f"__epl_bin={sandbox.folder}/epl", env={"PATH": path, "TMPDIR": str(sandbox.folder)})
    assert shell.opening == ""
    assert shell.enter("make").split("\n").count("ran") == 1
    assert (shell.enter("echo $?"), list(sandbox.folder.glob(".epl-*"))) == ("2", [])


def test_a_missing_command_gets_its_known_fix_and_a_typo_nothing(project, start):
    project.epl("save", "--error", "bash: frobnicate: command not found", "--fix", "Ran: pipx install frobnicate")
    project.epl("save", "--error", "bash: ./build.sh: Permission denied", "--fix", "Ran: chmod +x build.sh")
    project.write({"build.sh": "#!/bin/sh\n"})
    shell = start()
    assert "Run `pipx install frobnicate`" in shell.enter("frobnicate --all")
    assert (shell.enter(""), shell.enter("echo $?")) == ("", "127")
    assert "Run `chmod" in shell.enter("./build.sh")
    assert "err-" not in shell.enter("gti status")
    assert [cycle["command"] for cycle in project.ask("status")] == [["./build.sh"]]


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("epl mini", "mize"),
        ("epl show er", "r-001"),
        ("epl apply --dry", "-run"),
        ("epl run -- setsi", "d"),
        ("make ot", "her"),
    ],
)
def test_tab_completion(project, start, typed, completed):
    project.epl("save", "--error", "error: a b", "--fix", "c")
    setup = 'if [ -n "${ZSH_VERSION-}" ]; then autoload compinit; compinit -u -D; else complete -W other make; fi'
    shell = start(after=setup)
    shell.screen.type(typed)
    shell.screen.expect(re.escape(typed[-2:]))
    shell.screen.type("\t")
    shell.screen.expect(completed)


def test_ctrl_z_and_fg(project, start):
    project.write({"Makefile": "all:\n\t@echo ready; until [ -e gate ]; do sleep 0.05; done; echo got on\n"})
    shell = start()
    shell.screen.type("make\r")
    shell.screen.expect("ready")
    shell.screen.type("\x1a")
    shell.screen.expect("<prompt>")
    shell.screen.type("touch gate; fg\r")
    shell.screen.expect("got on")


def test_a_stopped_job_is_known_by_its_words_in_bash(project):
    project.write({"slow.sh": "echo ready; exec sleep 99\n"})
    shell = Shell("bash", project)
    shell.screen.type("epl run -- sh slow.sh\r")
    shell.screen.expect("ready")
    shell.screen.type("\x1a")
    shell.screen.expect("<prompt>")
    assert "epl run -- sh slow.sh" in shell.enter("jobs %?slow")


def test_awkward_words_reach_the_command_as_typed(project, start):
    project.write({"say.sh": "printf '[%s]' \"$@\" >said\n"})
    shell = start(before="EPL_WRAP=sh")
    shell.enter(r"""sh say.sh '' '~' 'a=~' '*' '$(x)' 'a b;#' "it's" $'x\ny\xe9' '{a,b}' '!x'""")
    assert project.read("said") == "[][~][a=~][*][$(x)][a b;#][it's][x\ny\udce9][{a,b}][!x]"


@pytest.mark.parametrize("command", ["sh slow.sh", "epl run -- sh slow.sh"])
@pytest.mark.parametrize("key", ["\x03", "\x1a"], ids=["ctrl-c", "ctrl-z"])
def test_the_status_after_a_key_is_as_bare(project, start, command, key):
    project.write({"slow.sh": "echo ready; exec sleep 99\n"})
    shell = start(before="EPL_WRAP=sh")
    statuses = []
    for line in (command, "command sh slow.sh"):
        shell.screen.type(f"{line}\r")
        shell.screen.expect("ready")
        shell.screen.type(key)
        shell.screen.expect("<prompt>")
        statuses.append(shell.enter("echo $?"))
    assert statuses[0] == statuses[1]


def test_doctor_sees_the_hook(start):
    shell = start()
    assert "hook is loaded and current" in shell.enter("epl doctor")
    assert shell.enter("echo $?") == "0"
    assert "open a new shell" in shell.enter("EPL_HOOK=bash-0 epl doctor")


@pytest.mark.parametrize(
    "form", ["PROMPT_COMMAND='echo seen $? ${PIPESTATUS[*]}'", "PROMPT_COMMAND=(true 'echo seen $? ${PIPESTATUS[*]}')"]
)
def test_bash_prompt_commands_traps_and_history_settings_stay(project, form):
    shell = Shell("bash", project, before=f"{form}\ntrap ': mine' DEBUG\nHISTCONTROL=ignoreboth HISTTIMEFORMAT='%F '")
    shell.enter("make")
    assert shell.enter("false | (exit 3)") == "seen 3 1 3"
    assert shell.enter('trap -p DEBUG; echo "$HISTCONTROL $HISTTIMEFORMAT"').startswith(
        "trap -- ': mine' DEBUG\nignoreboth %F"
    )
    shell.enter("mkdir reports")
    shell.enter("make")
    assert project.sandbox.only_fix()["commands"] == ["mkdir reports"]


def test_with_bash_preexec_it_is_one_of_its_functions(project):
    shell = Shell(
        "bash", project, before="bash_preexec_imported=defined; precmd_functions=(theirs); PROMPT_COMMAND=true"
    )
    assert shell.enter('echo "${precmd_functions[*]}, ${PROMPT_COMMAND[*]}"') == "theirs __epl_prompt, true"


def test_it_joins_an_older_bash_preexec_that_is_loaded_later(project):
    theirs = "__bp_interactive_mode() { armed+=x; }; precmd_functions=(theirs); PROMPT_COMMAND=__bp_interactive_mode"
    shell = Shell("bash", project, after=theirs)
    shown = shell.enter('echo "${precmd_functions[*]}, ${PROMPT_COMMAND[*]}, $armed"')
    assert shown == "theirs __epl_prompt, __bp_interactive_mode, xx"


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_install_asks_adds_once_refreshes_and_uninstalls(sandbox, shell):
    rc, copy = sandbox.home / f".{shell}rc", sandbox.store / f"shell/epl.{shell}"
    (sandbox.home / "dotfile").write_text("alias a=b\n")
    rc.symlink_to("dotfile")
    refused = sandbox.epl("init", shell, "--install")
    assert (refused.returncode, str(copy) in refused.stdout, rc.read_text()) == (1, True, "alias a=b\n")
    for _ in range(2):
        sandbox.epl("init", shell, "--install", "--yes")
    assert len(rc.read_text().splitlines()) == 2
    copy.write_text("# from an older epl\n")
    sandbox.project().passes("true")
    assert copy.read_text() == sandbox.epl("init", shell).stdout == (REPOSITORY / f"shell/epl.{shell}").read_text()
    sandbox.epl("init", shell, "--uninstall")
    assert (rc.is_symlink(), rc.read_text(), copy.exists()) == (True, "alias a=b\n", False)


def test_shellcheck(tmp_path):
    # What the hook parses later is a here-document, which shellcheck would pass over.
    hook = (REPOSITORY / "shell/epl.bash").read_text()
    (tmp_path / "epl.bash").write_text(re.sub(r"builtin source /dev/stdin <<'\w+'|END_OF_THE_REST", "", hook))
    scripts = [tmp_path / "epl.bash", REPOSITORY / ".ci/run"]
    done = subprocess.run(
        [shutil.which("shellcheck") or "shellcheck", *scripts], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout
