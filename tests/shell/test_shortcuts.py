"""The hooks take few steps for the commonest lines. Each test fails if such a shortcut skips work that was due."""

import pytest
from shell.fishes import FISHES, TELLER, Fish, add_programs, with_tellers
from shell.shells import BASHES, MAKEFILE, Shell, is_before_bash
from shell.test_noting import SHARING, noted

NEEDS_A_NAME = "all:\n\t@test -n \"$$WHO\" || { echo 'error: WHO is not set'; exit 1; }\n"


@pytest.fixture
def project(sandbox):
    made = sandbox.project(files={"Makefile": MAKEFILE, "sub/keep": ""}, git=True)
    add_programs(made, {f"../tellers/{name}": TELLER for name in ("tree", "git", "cmake")})
    return made


def started(program, project, before=""):
    """Return a shell that has already taken its shortcuts, and in which tree, git and cmake are tellers."""
    if program in FISHES:
        shell = Fish(program, project, before=f"{with_tellers(project)}; {before}")
    else:
        shell = Shell(program, project, before=f"PATH={project.sandbox.folder}/tellers:$PATH; {before}")
    for _ in range(2):
        shell.enter("true")
    return shell


@pytest.fixture(params=[*BASHES, "zsh", *FISHES])
def start(request, project):
    return lambda **options: started(request.param, project, **options)


@pytest.fixture(params=BASHES)
def start_bash(request, project):
    return lambda **options: started(request.param, project, **options)


@pytest.fixture(params=FISHES)
def start_fish(request, project):
    return lambda **options: started(request.param, project, **options)


def test_a_program_that_only_looks_is_wrapped_once_it_is_chosen(start):
    shell = start()
    assert shell.enter("tree") == "bare"
    shell.enter("epl-wrap tree git")
    assert [shell.enter(line) for line in ("tree", "git add", "git status")] == ["recorded", "recorded", "bare"]


def test_a_config_that_is_written_between_two_lines_counts(project, start):
    shell = start()
    assert shell.enter("git add") == "bare"
    project.write({".epl/config.toml": 'wrap = ["tree", "git"]'})
    assert [shell.enter(line) for line in ("git add", "tree")] == ["recorded", "recorded"]


def test_a_command_that_only_looks_hides_none_after_it(start):
    shell = start()
    for line in (
        "true; cmake",
        "true && cmake",
        "true | cmake",
        "false || cmake",
        "true | cat && cmake",
        "git status >/dev/null; cmake",
        "git  push",
    ):
        assert shell.enter(line) == "recorded", line


def test_a_cycle_that_opens_elsewhere_gets_the_next_line_with_its_folder(project, start):
    shell = start()
    project.fails("make")
    for line in ("ls", "cd sub", "ls", "touch a", "ls", "ls > b", "ls; touch c", "git add", "ls"):
        shell.enter(line)
    assert noted(project) == ["sub: touch a", "sub: ls > b", "sub: ls; touch c", "sub: git add"]


def test_the_first_noted_line_has_the_folder_that_an_unnoted_line_entered(project, start):
    shell = start()
    if isinstance(shell, Shell) and is_before_bash(shell.program, "4.4"):
        pytest.skip("this bash cannot tell the first line of a cycle from an empty one")
    shell.enter("cd sub")
    project.fails("make")
    shell.enter("touch a")
    assert noted(project) == ["sub: touch a"]


def test_a_missing_program_that_would_only_look_is_looked_up(project, start):
    project.epl("save", "--error", "bash: otool: command not found", "--fix", "Ran: brew install cctools")
    assert "Run `brew install cctools`" in start().enter("otool a")


def test_bash_turns_tracing_off_for_a_command_that_could_tell(project, start_bash):
    project.write({"steps": "echo $-\n"})
    shell = start_bash()
    for line in ("echo $-", "source steps", "set -o", "shopt -o functrace", "echo `set -o`", "echo $(set -o)"):
        said = shell.enter(line).split()
        assert "T" not in said[0], line
        assert "functrace on" not in " ".join(said), line


def test_bash_leaves_tracing_on_if_the_user_turned_it_on(start_bash):
    shell = start_bash()
    for line in ("set -T", "true", "true"):
        shell.enter(line)
    assert "T" in shell.enter("echo $-")


def test_bash_sets_its_trap_again_if_it_has_gone(start_bash):
    shell = start_bash()
    shell.enter("builtin trap - DEBUG $(true)")
    assert shell.enter("cmake") == "recorded"


def test_bash_sees_into_a_subshell_after_a_quick_prompt(start_bash):
    assert start_bash().enter("(cmake)") == "recorded"


def test_bash_knows_a_prompt_command_that_is_added_later(project, start_bash):
    shell = start_bash(before="theme() { cmake >../told; }")
    for line in ("PROMPT_COMMAND+=$'\\n'theme", "true", "true"):
        shell.enter(line)
    assert project.read("../told") == "bare\n"


def test_bash_wraps_nothing_of_a_key_binding(project, start_bash):
    shell = start_bash(before="""bind -x '"\\C-t": true; cmake'""")
    if is_before_bash(shell.program, "4.0"):
        pytest.skip("this bash does not tell a key binding from a line")
    shell.screen.type("\x14")
    assert "recorded" not in shell.screen.expect("<prompt>")


def test_bash_notices_that_history_is_turned_off(start_bash):
    shell = start_bash()
    for line in ("set +o history", "true"):
        shell.enter(line)
    assert shell.enter("cmake") == "bare"
    for line in ("set -o history", "true"):
        shell.enter(line)
    assert shell.enter("cmake") == "recorded"


def test_bash_notices_that_history_has_become_shared(project):
    shell = started("bash", project)
    for line in ("make", "mkdir reports", "make", "rmdir reports", SHARING["merge"]):
        shell.enter(line)
    project.fails("make")
    shell.enter("ls")
    Shell("bash", project, before=SHARING["merge"], env={"EPL_DISABLE": "1"}).enter("rm -rf theirs")
    shell.enter("touch a")
    assert noted(project)[-1] == "touch a"


def test_fish_looks_into_a_function_that_is_on_no_list(start_fish):
    assert start_fish(before="function build; cmake; end").enter("build") == "recorded"


def test_fish_wraps_a_plain_program_that_a_config_names(project, start_fish):
    add_programs(project, {"../tellers/frob": TELLER})
    shell = start_fish()
    assert shell.enter("frob") == "bare"
    project.write({".epl/config.toml": 'wrap = ["frob"]'})
    assert shell.enter("frob") == "recorded"


def test_fish_looks_into_a_function_named_git(start_fish):
    assert start_fish(before="function git; cmake; end").enter("git status") == "recorded"


def test_fish_takes_no_later_line_of_a_paste_for_its_list(start_fish):
    assert start_fish().enter("\x1b[200~cmake\ntrue ,cmake,\x1b[201~") == "recorded"


@pytest.mark.parametrize(
    "setting",
    ["set -g fish_private_mode 1", "set -g fish_history ''", "function fish_should_add_to_history; false; end"],
)
def test_fish_hides_a_line_that_only_looks(start_fish, setting):
    shell = start_fish()
    if "should_add" in setting and shell.version < "4":
        pytest.skip("this fish does not call that function")
    shell.enter(setting)
    assert shell.enter("printenv EPL_HIDDEN") == "1"


def test_fish_keeps_a_hidden_value_from_a_run_that_is_typed_out(sandbox, project, start_fish):
    project.write({"Makefile": NEEDS_A_NAME})
    shell = start_fish()
    for line in ("make", " set -x WHO quokka", "epl run -- make"):
        shell.enter(line)
    assert sandbox.files_holding("quokka") == []
