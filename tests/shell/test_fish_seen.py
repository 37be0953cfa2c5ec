"""What is typed in fish is learned from, and what should stay bare never starts epl."""

import os
import shutil

import pytest
from shell.fishes import FISHES, TELLER, Fish, add_programs, counting_epl, with_tellers
from shell.shells import MAKEFILE

from support import BIN


@pytest.fixture
def project(sandbox):
    return sandbox.project(files={"Makefile": MAKEFILE, "sub/keep": ""}, git=True)


@pytest.fixture(params=FISHES)
def start(request, project):
    return lambda **options: Fish(request.param, project, **options)


def check_each(shell, expected):
    assert {line: " ".join(shell.enter(line).split()) for line in expected} == expected


def test_a_bare_command_becomes_the_fix(sandbox, start):
    shell = start()
    assert "no reports folder" in shell.enter("make")
    for line in ("ls", "git status", "rmdir nothing", " touch hidden.log", "mkdir reports"):
        shell.enter(line)
    assert shell.enter("make") == "built"
    assert sandbox.only_fix()["commands"] == ["mkdir reports"]
    shell.enter("rmdir reports")
    assert "Usual fix: Run `mkdir reports`" in shell.enter("make")


def test_a_script_teaches_its_fix(sandbox, project, start):
    add_programs(project, {"build.sh": "#!/bin/sh\nehco done\n"})
    shell = start()
    shell.enter("./build.sh")
    assert project.ask("last")["command"] == ["./build.sh"]
    project.write({"build.sh": "#!/bin/sh\necho done\n"})
    shell.enter("./build.sh")
    assert "+echo done" in sandbox.only_fix()["diff"]


def test_a_denied_script_teaches_chmod(sandbox, project, start):
    project.write({"gradlew": "#!/bin/sh\necho built\n"})
    shell = start()
    bare_message = shell.enter(" ./gradlew build")
    assert shell.enter("./gradlew build").splitlines()[0] == bare_message.splitlines()[0]
    shell.enter("chmod +x gradlew")
    assert shell.enter("./gradlew build") == "built"
    assert sandbox.only_fix()["commands"] == ["chmod +x gradlew"]


def test_a_program_that_has_gone_gets_the_shells_message_and_then_its_fix(sandbox, project, start):
    project.sh("python3 -m venv --without-pip .venv")
    add_programs(project, {".venv/bin/pytest": "#!/bin/sh\necho 1 passed\n"})
    project.write({".gitignore": ".venv\n"})
    folders = [folder for folder in os.environ["PATH"].split(":") if not shutil.which("pytest", path=folder)]
    shell = start(after=f"set __epl_bin {BIN}/epl", env={"PATH": ":".join(folders), "VIRTUAL_ENV_DISABLE_PROMPT": "1"})
    message = shell.enter("command pytest").splitlines()[0]
    assert shell.enter("pytest").splitlines()[0] == message
    assert shell.enter("source .venv/bin/activate.fish; and pytest") == "1 passed"
    assert sandbox.only_fix()["commands"] == ["source .venv/bin/activate"]
    shell.enter("deactivate")
    assert "launchers" not in shell.enter("echo $PATH")
    assert "`source .venv/bin/activate.fish`" in shell.enter("pytest")
    assert shell.enter("true && pytest").splitlines()[0] == message


def test_every_way_to_type_a_command_is_recorded(project, start):
    add_programs(project, {"run": TELLER, "my run": TELLER, "sub/inner": TELLER})
    setup = """
        alias m 'make -s'; alias g git; alias r ./run; abbr -a mk make; abbr -a rn ./run; set M make
        function build; make $argv; end; function outer; cd .; and build; end
    """
    shell = start(before=f"{with_tellers(project, 'make', 'git', 'sudo')}; {setup}")
    lines = [
        "X=1 make", "X='a b' Y=(echo c d) make", "env X=1 make", "nice -n 1 make", "timeout 9 ./run", "sudo make", "m",
        "mk", "rn", "r", "g push", "$M", "$PWD/run", '"$PWD"/run', "'./run'", "X=1 ./run",
        "\x1b[200~# pasted\ntrue; make\x1b[201~",        "./my\\ run", "true && make",
        "true; and make", "false; or ./run", "make | cat", "true | ./run",
        "m | grep rec", "echo | make | grep rec", "make &| grep rec", "not make", "build",
        "outer", "cd sub && ./inner && cd ..", "if true; make; end", "for n in 1; ./run; end", "begin; make; end",
        "PATH=\"$PATH:/none\" make", "set -x PATH $PATH /none; make", "git -c 'a.b=c d' commit", "make # ./it's",
        "git push origin (git branch)", "cp run new && ./new", "make 2>&1 </dev/null", "if true\r./run\rend",
    ]  # fmt: skip
    check_each(shell, dict.fromkeys(lines, "recorded"))
    assert shell.enter("time make").startswith("recorded")
    assert shell.enter("time ./run").startswith("recorded")


def test_what_is_to_stay_bare_does(project, start):
    add_programs(project, {"run": TELLER})
    project.write({"steps": "make\n"})
    shell = start(before=f"{with_tellers(project, 'make', 'git', 'sudo')}; alias g git")
    expected = {
        "command make": "bare",
        "EPL_DISABLE=1 make": "bare",
        "EPL_DISABLE=1 ./run": "bare",
        "sudo ls": "bare",
        "g log": "bare",
        "echo (make)": "bare",
        "source steps; make": "bare recorded",
        "git add . && git commit; command make; make": "bare recorded bare recorded",
        "make | sh -c 'cat; m\\ake'": "recorded bare",
        "set -g EPL_DISABLE 1; make": "bare",
        "make; ./run": "bare bare",
    }
    check_each(shell, expected)


def test_a_repl_and_looking_never_start_epl(sandbox, start):
    shell = start(before="set -x GIT_PAGER cat; alias gs 'git status'", after=f"{counting_epl(sandbox)}; make other")
    for starts in ("", "run -- make\n"):
        shell.begin("python3 -q")
        shell.screen.expect(">>> ")
        shell.screen.type("import os; print('parent', os.getppid()); exit()\r")
        assert f"parent {shell.screen.job.pid}" in shell.finish()
        for line in ("git status", "gs", "git log", "git diff | cat", "python3 $NONE </dev/null", "ls >/dev/null"):
            shell.enter(line)
        assert (sandbox.folder / "starts").read_text() == starts
        shell.enter("make")


def test_what_the_prompt_runs_never_starts_epl(sandbox, project, start):
    log = sandbox.folder / "told"
    theme = f"""
        function theme -e fish_preexec -e fish_postexec -e fish_prompt -v PWD; make >>{log}; git commit >>{log}; end
        function fish_title; theme; end; function fish_right_prompt; theme; end
    """
    shell = start(before=f"{with_tellers(project, 'make', 'git')}; {theme}", after=theme.replace("theme", "later"))
    for line in ("make", "git commit", "git add . && git commit", "cd sub; make | cat"):
        assert shell.enter(line).endswith("recorded")
    assert set(log.read_text().split()) == {"bare"}


def test_a_function_in_a_programs_place_is_kept_and_recorded_or_named(sandbox, project, start):
    loader = f"function npm; functions --erase npm; {with_tellers(project, 'npm')}; npm $argv; end"
    project.write({"../home/.config/fish/functions/cargo.fish": "function cargo; echo mine; end"})
    setup = f"""
        function gradle-or-gradlew; command gradle $argv; end; alias gradle gradle-or-gradlew
        alias git 'git -c a.b=c'; function bypass; command gradle; end; abbr -a make echo; {loader}
    """
    shell = start(before=with_tellers(project, "gradle", "git"), after=setup)
    for asking in ("epl-wrap", "COLUMNS=300 epl doctor"):
        said = " ".join(shell.enter(asking).split())
        assert "make is not recorded: it is an alias for `echo`" in said
        assert "cargo is not recorded: it is a function" in said
        assert "npm may not be recorded yet" in said
        assert "git is a function, and is recorded when" in said
        assert "gradle is an alias for the function gradle-or-gradlew, and is recorded when" in said
    shell.enter("npm test")
    recorded = dict.fromkeys(["gradle build", "git push", "npm test"], "recorded")
    check_each(shell, {**recorded, "git log": "bare", "bypass": "bare", "true; cargo": "mine", "cargo": "mine"})


def test_the_list_can_be_replaced_and_changed(project, start):
    add_programs(project, {"run": TELLER})
    shell = start(before=f"{with_tellers(project, 'make', 'frob')}; set EPL_WRAP 'frob cd'")
    check_each(shell, {"frob": "recorded", "make": "bare", "./run": "bare", "cd .": ""})
    shell.enter("epl-wrap make ./run; epl-unwrap frob")
    check_each(shell, {"frob": "bare", "make": "recorded", "./run": "recorded"})
    assert "not the name of a program" in shell.enter("epl-wrap 'a b'")


def test_a_change_to_the_projects_list_counts_from_the_next_line(project, start):
    shell = start(before=with_tellers(project, "frob", "git"))
    assert shell.enter("frob") == "bare"
    project.write({".epl/config.toml": 'wrap = ["frob", "git"]'})
    check_each(shell, {"frob": "recorded", "git add .": "recorded", "git log": "bare"})


@pytest.mark.parametrize(
    ("options", "space"),
    [
        ({}, " "),
        ({"flags": ["--private"]}, ""),
        ({"before": "set fish_history ''"}, ""),
        ({"before": "function fish_should_add_to_history; not string match -q '*quokka*' $argv; end"}, ""),
    ],
    ids=["space", "private", "no history", "refused"],
)
def test_a_hidden_line_leaves_nothing(sandbox, project, start, options, space):
    add_programs(project, {"run": "#!/bin/sh\nexit 1\n"})
    project.fails("make")
    shell = start(**options)
    if "should_add" in str(options) and shell.version < "4":
        pytest.skip("this fish does not call that function")
    for line in ("make WHO=quokka", "./run quokka", "epl run -- make WHO=quokka", "touch ../quokka", "quokka"):
        shell.enter(space + line)
    assert sandbox.files_holding("quokka") == []


def test_a_value_from_a_hidden_line_is_no_fix(sandbox, project, start):
    project.write({"Makefile": "all:\n\t@test -n \"$$WHO\" || { echo 'error: WHO is not set'; exit 1; }\n"})
    shell = start()
    for line in ("make", " set -x WHO quokka", "make"):
        shell.enter(line)
    assert sandbox.files_holding("quokka") == []
    for line in ("set -e WHO", "make", "WHO=wombat make"):
        shell.enter(line)
    assert sandbox.files_holding("wombat")
