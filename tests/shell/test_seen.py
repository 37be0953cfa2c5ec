"""What is typed at a real prompt is learned from, and what should stay bare never starts epl."""

import os
import shutil

import pytest
from shell.shells import MAKEFILE, SHELLS, Shell, counting_epl

from support import BIN

TEST = "import unittest\nclass A(unittest.TestCase):\n    def test_a(self):\n        json.dumps(1)\n"
# It says whether epl is among the processes above it.
TELLER = '#!/bin/sh\nif [ -n "$EPL_ACTIVE" ]; then echo recorded; else echo bare; fi\n'


@pytest.fixture
def project(sandbox):
    return sandbox.project(files={"Makefile": MAKEFILE, "sub/keep": ""}, git=True)


@pytest.fixture(params=SHELLS)
def start(request, project):
    return lambda **options: Shell(request.param, project, **options)


def add_programs(project, programs):
    project.write(programs)
    for name in programs:
        (project / name).chmod(0o755)


def with_tellers(project, *names):
    """Return the rc text that puts a teller of each name on the PATH."""
    add_programs(project, {f"../tellers/{name}": TELLER for name in names})
    return f"PATH={project.sandbox.folder}/tellers:$PATH"


@pytest.mark.parametrize(
    ("line", "name", "broken", "mended"),
    [
        ("python3 -m unittest", "test_a.py", TEST, f"import json\n{TEST}"),
        ("node app.js", "app.js", "path.join('a')\n", "const path = require('path')\npath.join('a')\n"),
        ("cc -c a.c", "a.c", "bool ready;\n", "#include <stdbool.h>\nbool ready;\n"),
        ("./build.sh", "build.sh", "#!/bin/sh\nehco done\n", "#!/bin/sh\necho done\n"),
        ("env X=1 make", "Makefile", "all:\n\t@ehco done\n", "all:\n\t@echo done\n"),
    ],
)
def test_a_command_teaches_its_fix_with_no_set_up(sandbox, project, start, line, name, broken, mended):
    add_programs(project, {name: broken})
    shell = start()
    shell.enter(line)
    project.write({name: mended})
    shell.enter(line)
    assert mended.splitlines()[-1 if "ehco" in broken else 0] in sandbox.only_fix()["diff"]


def test_a_commit_that_a_hook_refuses_teaches_its_fix(sandbox, project, start):
    add_programs(project, {".git/hooks/pre-commit": "#!/bin/sh\nexec python3 app.py\n"})
    project.write({"app.py": "json.dumps(1)\n"})
    shell = start()
    assert "NameError" in shell.enter("git add . && git commit -qm more")
    project.write({"app.py": "import json\njson.dumps(1)\n"})
    shell.enter("git commit -qam more")
    assert "+import json" in sandbox.only_fix()["diff"]


def test_git_opens_its_editor_on_the_terminal(project, start):
    add_programs(
        project, {"../editor": '#!/bin/sh\ntest -t 0 -a -t 1 && printf "Say: " && read x && echo "$x" >"$1"\n'}
    )
    shell = start(before=f"export GIT_EDITOR={project.sandbox.folder}/editor")
    shell.screen.type("git commit -q --allow-empty\r")
    shell.screen.expect("Say: ")
    shell.enter("typed here")
    assert shell.enter("git --no-pager log -1 --format=%s") == "typed here"
    assert project.ask("last")["command"][:2] == ["git", "commit"]


def test_a_denied_script_teaches_chmod(sandbox, project, start):
    project.write({"gradlew": "#!/bin/sh\necho built\n"})
    shell = start()
    bare_message = shell.enter("EPL_DISABLE=1 ./gradlew build")
    assert shell.enter("./gradlew build") == bare_message
    shell.enter("chmod +x gradlew")
    assert shell.enter("./gradlew build") == "built"
    assert sandbox.only_fix()["commands"] == ["chmod +x gradlew"]
    shell.enter("chmod -x gradlew")
    assert "Usual fix: Run `chmod +x gradlew`" in shell.enter("./gradlew build")


def test_a_program_that_has_gone_gets_the_shells_message_and_then_its_fix(project, start):
    project.sh("python3 -m venv --without-pip .venv")
    add_programs(project, {".venv/bin/pytest": "#!/bin/sh\necho 1 passed\n"})
    project.write({".gitignore": ".venv\n"})
    folders = [folder for folder in os.environ["PATH"].split(":") if not shutil.which("pytest", path=folder)]
    shell = start(before="VIRTUAL_ENV_DISABLE_PROMPT=1", after=f"__epl_bin={BIN}/epl", env={"PATH": ":".join(folders)})
    for line in ("source .venv/bin/activate", "deactivate"):
        shell.enter(line)
    assert shell.enter("pytest") in ("zsh: command not found: pytest", "bash: pytest: command not found")
    assert shell.enter("source .venv/bin/activate && pytest") == "1 passed"
    shell.enter("deactivate")
    assert "source .venv/bin/activate" in shell.enter("pytest")
    assert shell.enter("true && pytest").splitlines()[0] == shell.enter("command pytest").splitlines()[0]


def test_every_way_to_type_a_command_is_recorded(project, start):
    add_programs(project, {"run": TELLER, "sub/inner": TELLER})
    setup = "alias m='make -s' r=./run; build() { make; }; outer() { (cd sub && build); }; own() { ./run; }; M=make"
    shell = start(before=f"{with_tellers(project, 'make', 'git')}; {setup}")
    lines = [
        "X=1 make", 'X="a b" Y=$(echo c d) make', "env X=1 make", "nice -n 1 make", "timeout 9 ./run", "m", "r", "$M",
        '"$PWD"/run', "\\make", "'./run'", "true && make", "false || make", "true; ./run", "make | cat", "true | ./run",
        "(cd sub && ./inner)", "cd sub && ./inner && cd ..", "if true; then make; fi", "for n in 1; do ./run; done",
        "{ make; }", "! make", "2>&1 make", "build", "outer", "own", "PATH=$PATH:/none make", "git -c 'a.b=c d' commit",
        "export PATH=$PATH:/none && make", "git push origin $(git branch)", "cp run new && ./new",
    ]  # fmt: skip
    assert {line: shell.enter(line) for line in lines} == dict.fromkeys(lines, "recorded")
    assert shell.enter("time make").startswith("recorded")
    assert shell.enter("git add . && git commit; command make; make").split() == ["bare", "recorded"] * 2


def test_under_sudo_epl_stays_outside(project, start):
    shell = start(before=with_tellers(project, "sudo"))
    assert (shell.enter("sudo make install"), shell.enter("sudo ls")) == ("recorded", "bare")
    assert project.ask("last")["command"] == ["sudo", "make", "install"]


def test_a_repl_and_looking_never_start_epl(sandbox, project, start):
    shell = start(before="export GIT_PAGER=cat; NONE=", after=counting_epl(sandbox))
    for _ in ("with no cycle", "with an open one"):
        shell.enter("make")
        starts = (sandbox.folder / "starts").read_text()
        shell.screen.type("python3 -q\r")
        shell.screen.expect(">>> ")
        shell.screen.type("import os; print('parent', os.getppid()); exit()\r")
        shell.screen.expect(f"parent {shell.screen.job.pid}")
        shell.screen.expect("<prompt>")
        for line in ("git status", "git log", "git diff | cat", "python3 $NONE </dev/null"):
            shell.enter(line)
        assert (sandbox.folder / "starts").read_text() == starts


def test_what_the_prompt_runs_never_starts_epl(sandbox, project, start):
    log = sandbox.folder / "told"
    theme = f"theme() {{ make >>{log}; git commit >>{log}; }}"
    zsh = "precmd() { theme; }; precmd_functions+=(theme); preexec_functions+=(theme); setopt prompt_subst"
    bash = f"PROMPT_COMMAND=\"make >>{log}; theme; $PROMPT_COMMAND\"$'\\ntheme'"
    after = (
        f"if [ -n \"$ZSH_VERSION\" ]; then {zsh}; else {bash}; fi; PS1='$(make >>{log}; theme)<prompt>'; make >>{log}"
    )
    shell = start(before=f"{with_tellers(project, 'make', 'git')}; {theme}", after=after)
    for line in ("make", "git commit", "git add . && git commit", "(make)"):
        assert shell.enter(line).endswith("recorded")
        shell.enter("")
    assert set(log.read_text().split()) == {"bare"}


def test_a_sourced_file_and_a_substitution_stay_bare(project, start):
    project.write({"steps": "make\n"})
    shell = start(before=with_tellers(project, "make"))
    assert (shell.enter("echo $(make)"), shell.enter(". ./steps && make").split()) == ("bare", ["bare", "recorded"])


def test_a_lazy_loader_ends_no_recording(project, start):
    loader = f'npm() {{ unset -f npm; {with_tellers(project, "npm")}; npm "$@"; }}'
    shell = start(after=loader)
    assert "npm may not be recorded yet" in shell.enter("epl-wrap npm")
    shell.enter("npm test")
    assert shell.enter("npm test") == "recorded"


def test_a_function_in_a_programs_place_is_recorded_or_named(project, start):
    add_programs(project, {"gradlew": TELLER})
    setup = """
        gradle-or-gradlew() { command gradle "$@"; }; alias gradle=gradle-or-gradlew
        git() { command git "$@"; }; bypass() { command gradle; }
        mvn() { local root=$PWD; "$root/gradlew" "$@"; }
        alias make=echo; cargo() { echo mine; }
    """
    shell = start(before=with_tellers(project, "gradle", "git"), after=setup)
    lines = {"gradle build": "recorded", "git push": "recorded", "mvn": "recorded", "git log": "bare", "bypass": "bare"}
    assert {line: shell.enter(line) for line in lines} == lines
    for asking in ("epl-wrap", "COLUMNS=300 epl doctor"):
        said = " ".join(shell.enter(asking).split())
        assert "make is not recorded: it is an alias for `echo`" in said
        assert "cargo is not recorded: it is a function" in said
        assert "gradle is an alias for the function gradle-or-gradlew, and is recorded when" in said
    recorded = shell.enter("epl-wrap 2>/dev/null").split()
    assert {"gradle", "git", "gcc", "./*"} <= set(recorded)
    assert {"make", "cargo", "tflint"}.isdisjoint(recorded)


def test_a_project_may_name_a_program_but_no_builtin(project, start):
    shell = start(before=with_tellers(project, "frob", "cd"))
    assert shell.enter("frob") == "bare"
    project.write({".epl/config.toml": 'wrap = ["frob", "cd"]'})
    assert (shell.enter("cd sub"), shell.enter("frob")) == ("", "recorded")
    assert "not the name of a program" in shell.enter("epl-wrap 'a b'")


def test_a_script_is_noted_with_its_variables_and_redirections(sandbox, project, start):
    add_programs(project, {"setup.sh": '#!/bin/sh\nmkdir "$NAME"\n'})
    shell = start()
    for line in ("make", "NAME=reports ./setup.sh >/dev/null", "make"):
        shell.enter(line)
    assert sandbox.only_fix()["commands"] == ["NAME=reports ./setup.sh >/dev/null"]


def test_a_shell_that_is_given_its_commands_records_them(project, start):
    program = start(before=with_tellers(project, "make")).program
    assert project.sh(f"{program} -ic make </dev/null").strip() == "recorded"


def test_bare_epl_knows_that_the_hook_is_loaded(start):
    assert "Your shell has the hook" in start().enter("epl")


def test_doctor_checks_the_shell_that_it_is_typed_in(project, start):
    shell = start()
    assert "recorded: " in shell.enter("epl doctor")
    shell.enter("PS1='<prompt>' " + ("bash --norc" if shell.kind == "zsh" else "zsh -f"))
    assert "the hook is not loaded" in shell.enter("epl doctor")
    shell.enter("exit")
    shell.enter("preexec_functions=(); precmd_functions=(); unset PROMPT_COMMAND; builtin trap '' DEBUG")
    assert "hook did not see this line" in shell.enter("epl doctor")


def test_doctor_says_why_nothing_is_recorded_here(project, start):
    project.epl("config", "set", "ignore_projects", str(project.path))
    said = start().enter(" epl doctor")
    assert "this line is hidden" in said
    assert "nothing is recorded in this project" in said
