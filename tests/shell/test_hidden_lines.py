"""A line that starts with a space, or that the shell keeps out of its history, leaves nothing in the store."""

import pytest
from shell.shells import BASHES, MAKEFILE, SHELLS, Shell, is_before_bash

WORD = "plainword99"
NEEDS_A_CUSTOMER = "all:\n\t@test -n \"$$CUSTOMER\" || { echo 'error: CUSTOMER is not set'; exit 1; }\n"
SHARED_HISTORY = "PROMPT_COMMAND='history -a; history -c; history -r'"


@pytest.fixture
def project(sandbox):
    return sandbox.project(files={"Makefile": MAKEFILE})


def hiding(program):
    return "setopt hist_ignore_space" if program == "zsh" else "HISTCONTROL=ignoreboth"


def runs(sandbox):
    history = sandbox.store / "history.jsonl"
    return history.read_text().count('"exit"') if history.exists() else 0


def settings():
    for bash in BASHES:
        for setting in ("", "HISTCONTROL=ignorespace", "HISTCONTROL=ignoreboth", "HISTIGNORE=' *:&'"):
            yield bash, setting
        yield bash, f"HISTCONTROL=ignoreboth; {SHARED_HISTORY}"
    yield "zsh", ""
    yield "zsh", "setopt hist_ignore_space hist_reduce_blanks"


@pytest.mark.parametrize(("program", "setting"), list(settings()))
def test_a_line_with_a_leading_space_runs_and_leaves_nothing(sandbox, project, program, setting):
    shell = Shell(program, project, before=f'{setting}\nbuild() {{ make "$@"; }}')
    assert "no reports folder" in shell.enter(f" make WHAT={WORD}")
    assert shell.enter("echo $?") == "2"
    assert (runs(sandbox), project.ask("status")) == (0, [])

    for line in (
        f" make WHAT={WORD}",
        f" make WHAT={WORD} | cat",
        f" (make WHAT={WORD})",
        f" echo $(make WHAT={WORD})",
        f" touch ../{WORD} && make",
        f" build WHAT={WORD}",
        f" epl run -- make WHAT={WORD}",
        f" epl run --tty -- make WHAT={WORD}",
    ):
        shell.enter("make -s")
        assert "no reports folder" in shell.enter(line), line
    shell.enter(f" touch ../{WORD}")
    shell.enter(f" {WORD}")
    assert sandbox.files_holding(WORD) == []
    assert runs(sandbox) == 8


@pytest.mark.parametrize(
    ("program", "setup"),
    [
        *[(bash, setup) for bash in BASHES for setup in ("HISTIGNORE='*WHAT=*'", "set +o history", "HISTSIZE=0")],
        ("zsh", "HISTORY_IGNORE='(ls|*WHAT=*)'"),
        ("zsh", "setopt hist_ignore_space; alias make=' make' epl=' epl' touch=' touch'"),
    ],
)
def test_a_line_that_history_leaves_out_for_another_reason(sandbox, project, program, setup):
    shell = Shell(program, project)
    shell.enter("make")
    shell.enter(setup)
    for line in (f"make WHAT={WORD}", f"true; epl run -- make WHAT={WORD}"):
        assert "no reports folder" in shell.enter(line)
    shell.enter(f"touch ../WHAT={WORD}")
    assert (sandbox.files_holding(WORD), runs(sandbox)) == ([], 1)


@pytest.mark.parametrize("program", SHELLS)
def test_a_line_that_history_drops_as_a_repeat_is_recorded(sandbox, project, program):
    setup = f"{hiding(program)}; T=all; alias m='make -s'; build() {{ make \"$@\"; }}"
    shell = Shell(program, project, before=setup)
    lines = ["make", "make $T 2>&1 >/dev/null | cat", "make >&2 |cat", "m", "build all", "A=1 make", "epl run -- make"]
    if not is_before_bash(program, "4.0"):
        lines += ["m | cat", "make |& cat"]
    for line in lines:
        before = runs(sandbox)
        shell.enter(line)
        shell.enter(line)
        assert runs(sandbox) == before + 2, line


@pytest.mark.parametrize("bash", BASHES)
def test_a_repeat_of_an_earlier_shells_last_line_is_recorded(sandbox, project, bash):
    (sandbox.home / ".bash_history").write_text("ls\nmake\n")
    Shell(bash, project, before=hiding(bash)).enter("make")
    assert runs(sandbox) == 1


@pytest.mark.parametrize("bash", BASHES)
def test_a_command_of_several_lines_is_recorded(sandbox, project, bash):
    shell = Shell(bash, project, before="HISTCONTROL=ignorespace")
    shell.enter("for n in 1\rdo make\rdone")
    assert runs(sandbox) == 1


@pytest.mark.parametrize("bash", BASHES)
def test_a_hidden_line_that_is_part_of_the_last_is_no_repeat(sandbox, project, bash):
    shell = Shell(bash, project, before=hiding(bash))
    for line in ("make -s all", " make -s", "echo cmake", " make"):
        shell.enter(line)
    assert runs(sandbox) == 1


def test_with_ignorespace_alone_no_line_is_a_repeat(sandbox, project):
    shell = Shell("bash", project, before="HISTCONTROL=ignorespace")
    shell.enter("make")
    shell.enter(" make")
    assert runs(sandbox) == 1


@pytest.mark.parametrize("program", SHELLS)
@pytest.mark.parametrize("hides", [True, False], ids=["hidden", "only a space"])
@pytest.mark.parametrize(
    "lines",
    [
        [f" CUSTOMER={WORD} make"],
        [f" export CUSTOMER={WORD}; make"],
        [f" export CUSTOMER={WORD}", "make"],
        [f" export CUSTOMER={WORD}", "epl run -- make"],
    ],
)
def test_a_variable_that_a_hidden_line_set_is_not_stored_as_the_fix(sandbox, project, program, hides, lines):
    project.write({"Makefile": NEEDS_A_CUSTOMER})
    shell = Shell(program, project, before=hiding(program) if hides else "")
    for line in ("make", *lines):
        shell.enter(line)
    assert shell.enter("echo $?") == "0"
    assert sandbox.files_holding(WORD) == []


@pytest.mark.parametrize("program", SHELLS)
def test_a_variable_on_a_line_that_is_shown_is_still_the_fix(sandbox, project, program):
    project.write({"Makefile": NEEDS_A_CUSTOMER})
    shell = Shell(program, project, before=hiding(program))
    for line in (" true", "make", "CUSTOMER=acme make"):
        shell.enter(line)
    assert sandbox.only_fix()["commands"] == ["export CUSTOMER=acme"]


@pytest.mark.parametrize("program", SHELLS)
def test_a_hidden_watch_or_tty_does_its_job_and_leaves_nothing(sandbox, project, program):
    shell = Shell(program, project, before=hiding(program))
    assert shell.enter(" epl run --tty -- sh -c 'test -t 1 && echo own' | cat") == "own"
    shell.screen.type(f" epl watch -- make WHAT={WORD}\r")
    shell.screen.expect("failed with status 2; waiting")
    shell.screen.type("\x03")
    shell.screen.expect("<prompt>")
    assert (sandbox.files_holding(WORD), runs(sandbox)) == ([], 0)


@pytest.mark.parametrize("program", SHELLS)
def test_a_function_of_the_users_own_named_epl_stays(project, program):
    assert Shell(program, project, before="epl() { echo mine; }").enter("epl run") == "mine"
