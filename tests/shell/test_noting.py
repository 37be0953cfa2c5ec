"""What real interactive shells note while a cycle is open, and in which folder."""

import os
import runpy
from pathlib import Path

import pytest
from shell.shells import BASHES, MAKEFILE, SHELLS, Shell, counting_epl, is_before_bash

from epl_run.project import Project
from epl_run.store import typed_commands
from support import REPOSITORY, fake_secret, until

SHARING = {
    "reload": "PROMPT_COMMAND='history -a; history -c; history -r'",
    "merge": "PROMPT_COMMAND='history -a; history -n'",
    "in a function": "share() { history -n; history -w; history -c; history -r; }; PROMPT_COMMAND=share",
}
THEIRS = "rm -rf theirs"


@pytest.fixture
def project(sandbox):
    makefile = MAKEFILE + "clean:\n\t@true\nenv:\n\t@env | sort >$(TO)\n"
    return sandbox.project(files={"Makefile": makefile, "sub/keep": ""}, git=True)


@pytest.fixture(params=SHELLS)
def start(request, project):
    return lambda **options: Shell(request.param, project, **options)


def noted(project):
    """Each noted line, after its folder if that is not the project's root."""
    found = []
    for typed in typed_commands.records_between(Project(str(project.path)), 0, float("inf")):
        folder = os.path.relpath(typed.cwd, project.path) if typed.cwd else "?"
        found.append(typed.line if folder == "." else f"{folder}: {typed.line}")
    return found


def check_each(shell, project, cases):
    for line, expected in cases.items():
        before = len(noted(project))
        shell.enter(line)
        assert noted(project)[before:] == expected, line
        shell.enter(f"cd {project.path}")


def test_a_fix_on_the_commands_own_line_is_stored_and_a_failed_one_was_tried(sandbox, start):
    shell = start()
    for line in ("make", "chmod +w sub && make", "(cd sub && mkdir ../reports) && make"):
        shell.enter(line)
    fix = sandbox.only_fix()
    assert fix["commands"] == ["mkdir ../reports"]
    assert "Ran: chmod +w sub" in fix["tried"]


def test_the_steps_around_a_wrapped_command_are_noted_once(project, start):
    shell = start(before="alias m='make -s' look='ls -l'")
    cases = {
        "make || touch opened": ["touch opened"],
        "touch a && touch b && make": ["touch a", "touch b"],
        "export X=1; make": ["export X=1"],
        "touch c && make clean && make": ["touch c", "make clean"],
        "make; touch d; make; touch e": ["touch d", "touch e"],
        "touch f && make 2>&1 | tee log": ["touch f"],
        "make | tee log": [],
        "look; touch g && m": ["touch g"],
        "false && touch h; make": [],
        "rmdir nothing; make": [],
        "for n in 1; do touch i; make; done": [],
        " touch j && make": [],
        "cd sub && touch k && make -C ..": ["sub: touch k"],
        "touch l &&\\\rmake": ["touch l"],
    }
    if is_before_bash(shell.program, "4.0"):  # it does not show its aliases
        del cases["look; touch g && m"]
    check_each(shell, project, cases)


def test_a_wrapped_command_in_a_function_is_not_taken_for_one_on_the_line(project, start):
    shell = start(before="build() { make; }")
    shell.enter("make")
    check_each(shell, project, {"build; touch a; make": []})


@pytest.mark.parametrize("name", BASHES)
def test_bash_writes_through_no_link_in_the_store(name, sandbox, project):
    shell = Shell(name, project)
    shell.enter("make")
    project.write({"../diary": "kept"})
    (scratch,) = sandbox.store.glob("cycles/*/typed")
    scratch.unlink()
    scratch.symlink_to(project / "../diary")
    shell.enter("touch a")
    assert project.read("../diary") == "kept"


def test_a_line_keeps_the_folder_in_which_it_was_entered(project, start):
    shell = start(before="enter() { mkdir -p $1; cd $1; }")
    shell.enter("make")
    cases = {
        "touch a; cd sub": ["touch a; cd sub"],
        "cd sub && touch b": ["sub: touch b"],
        "enter new": ["enter new"],
        "enter new && make -C ..": ["?: enter new"],
        "touch c && cd /": ["touch c && cd /"],
        "cd ../home && touch d": ["cd ../home && touch d"],
    }
    check_each(shell, project, cases)
    shell.enter("cd new")
    check_each(shell, project, {"rmdir ../new": ["new: rmdir ../new"]})


def test_pasted_lines_are_noted_one_by_one(project, start):
    shell = start(before="[ -z ${ZSH_VERSION-} ] || setopt interactive_comments")
    shell.enter("make")
    pasted = "# set up\rcd sub\rtouch a\rmake -C ..\rtouch b\rls"
    if "\x1b[?2004h" in shell.screen.screen:
        pasted = f"\x1b[200~{pasted}\x1b[201~"
    shell.screen.type(f"{pasted}\recho ended $?\r")
    shell.screen.expect("ended 0")
    assert noted(project) == ["sub: touch a", "sub: touch b"]


def test_the_line_reaches_neither_the_command_nor_the_store_unmasked(sandbox, project, start):
    shell = start(after=counting_epl(sandbox))
    secret = fake_secret("ghp_")
    for line in ("make", "make env TO=../alone", f"touch {secret} && rm {secret} && make env TO=../joined"):
        shell.enter(line)
    alone, joined = ((sandbox.folder / name).read_text().splitlines() for name in ("alone", "joined"))
    assert [entry.partition("=")[0] for entry in joined] == [entry.partition("=")[0] for entry in alone]
    assert noted(project).count("touch [REDACTED]") == 1
    assert sandbox.files_holding(secret) == []
    assert secret not in (sandbox.folder / "starts").read_text()


def test_only_what_surely_looks_is_kept_from_epl(sandbox, project, start):
    shell = start(after=counting_epl(sandbox))
    shell.enter("make")
    for line in (
        "git status",
        "cat Makefile | grep all",
        "grep 'all|a > b; c' Makefile || true",
        "ls 2>/dev/null && pwd >&2",
        "cd sub; ls; cd ..",
    ):
        shell.enter(line)
    assert (sandbox.folder / "starts").read_text() == "run -- make\n"
    changing = [
        "cat Makefile >> b",
        "echo X=1 > .env",
        "ls; touch a",
        "find . -name '*.pyc' -delete",
        "git checkout .",
        "command make clean",
        "echo a | tee c",
    ]
    check_each(shell, project, {line: [line] for line in changing})


def test_the_hooks_lists_are_those_of_the_toolchains():
    tool = runpy.run_path(str(REPOSITORY / "tools/hook_lists.py"))
    assert len(tool["SCRIPTS"]) >= 2
    for path in tool["SCRIPTS"]:
        assert path.read_text() == tool["with_current_lists"](path.read_text(), path.suffix[1:]), (
            "run `python tools/hook_lists.py`"
        )


def test_the_first_releases_hook_still_notes_a_line(project):
    project.fails("make")
    project.sh("EPL_LINE='cd sub && touch a' epl hook note")
    assert noted(project) == ["?: cd sub && touch a"]


def is_asleep(pid):
    return Path(f"/proc/{pid}/stat").read_text().split()[2] == "S"


def sharing_shells():
    for bash in BASHES:
        for name, setting in SHARING.items():
            yield pytest.param(bash, f"HISTCONTROL=ignoreboth; {setting}", id=f"{bash} {name}")
    yield pytest.param("zsh", "HISTFILE=~/.history SAVEHIST=99 HISTSIZE=99; setopt share_history", id="zsh")


@pytest.mark.parametrize(("program", "setting"), list(sharing_shells()))
def test_another_terminals_line_is_never_noted(project, program, setting):
    (project.sandbox.home / ".bash_history").write_text("ls\n")  # an old bash adds nothing to an empty history
    shell = Shell(program, project, before=setting)
    other = Shell(program, project, before=setting, env={"EPL_DISABLE": "1"})
    shell.enter("ls")
    cases = {
        "make; touch a": ["touch a"],
        "": [],
        "touch b": ["touch b"],
        " touch c": [],
        "touch d && make": ["touch d"],
        "ls": [],
    }
    if is_before_bash(program, "4.4"):  # it has no PS0
        cases |= {"make; touch a": [], "touch b": []}
    for number, (line, expected) in enumerate(cases.items()):
        other.enter(f"{THEIRS}{number}")
        check_each(shell, project, {line: expected})

    before = noted(project)
    other.enter(THEIRS)
    shell.screen.type("touch e")
    shell.screen.expect("touch e")
    until(lambda: is_asleep(shell.screen.job.pid))  # readline misses a signal that comes while it handles a key
    shell.screen.type("\x03")
    shell.screen.expect("<prompt>")
    shell.enter("")
    shell.enter(" touch f")
    assert noted(project) == before


def test_a_cycle_that_another_terminal_opened_gets_this_ones_next_line(project):
    shell = Shell("bash", project, before=SHARING["reload"])
    other = Shell("bash", project, before=SHARING["reload"])
    other.enter("make")
    shell.enter("touch a")
    assert noted(project) == ["touch a"]


@pytest.mark.parametrize("bash", BASHES)
def test_history_that_is_read_by_hand_is_not_noted(project, bash):
    shell = Shell(bash, project)
    shell.enter("make")
    (project.sandbox.home / "theirs").write_text(f"{THEIRS}\n")
    shell.enter("history -r ~/theirs")
    assert noted(project) == []


@pytest.mark.parametrize("bash", BASHES)
@pytest.mark.parametrize("setting", ["ignoredups", "erasedups", f"ignoredups; {SHARING['reload']}"])
def test_a_line_that_repeats_the_last_is_noted(project, bash, setting):
    if is_before_bash(bash, "4.4"):
        pytest.skip("this bash cannot tell a repeat from an empty line")
    shell = Shell(bash, project, before=f"HISTCONTROL={setting}")
    shell.enter("make")
    shell.enter("rmdir later")
    (project / "later").mkdir()
    shell.enter("rmdir later")
    shell.enter("")
    assert noted(project) == ["rmdir later"]


@pytest.mark.parametrize("bash", BASHES)
def test_a_hidden_line_is_not_taken_for_a_repeat_of_the_last(project, bash):
    shell = Shell(bash, project, before="HISTCONTROL=ignoreboth")
    for line in ("make", "rmdir later", " mkdir later", "touch a &&\rtouch b"):
        shell.enter(line)
    assert noted(project) == ["touch a && touch b"]


@pytest.mark.parametrize("bash", BASHES)
def test_saving_the_line_leaves_the_users_state_intact(project, bash):
    if is_before_bash(bash, "4.4"):
        pytest.skip("this bash has no PS0")
    shell = Shell(bash, project, before=f"set -uC; PS0='[mine]'; trap ': mine' DEBUG; {SHARING['merge']}")
    shell.enter("make")
    shell.enter("[[ ab =~ (b) ]]; false | touch 'a'")
    shown = shell.enter('echo "$? ${PIPESTATUS[*]} ${BASH_REMATCH[1]}"; trap -p DEBUG')
    assert shown == "[mine]0 1 0 b\ntrap -- ': mine' DEBUG"
    shell.enter("trap - DEBUG; mkdir reports && make")
    assert shell.enter('echo "$_ $PS0"') == "[mine]make [mine]"


def test_errexit_does_not_end_the_shell(project, start):
    shell = start(before="set -euC")
    for line in ("make || true", "", "ls", " touch a", "touch b", "touch c && make || true"):
        shell.enter(line)
    assert noted(project) == ["touch b", "touch c"]


def test_an_alias_or_an_option_is_no_part_of_a_fix(sandbox, project):
    project.write({"Makefile": "all:\n\t@test -e ../ready || { echo 'error: the widget is stale'; exit 1; }\n"})
    shell = Shell("bash", project)
    for line in ("make", "alias r=ls", "set -u", "touch ../ready", "make"):
        shell.enter(line)
    assert sandbox.only_fix()["commands"] == ["touch ../ready"]
