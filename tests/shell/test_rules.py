"""The rules for what is wrapped give the same answers in Python and in each hook."""

import os
import shlex

import pytest
from shell.fishes import FISHES
from shell.shells import SHELLS
from shell.wrapping_cases import cases

from epl_run.toolchains import hook_lists, wrapping
from support import REPOSITORY

USUAL = [*hook_lists.wrapped_by_default(), wrapping.OWN_EXECUTABLES]
CHOSEN = "git docker python frob scripts/one.sh"
WITH_CHOSEN = {
    "git checkout main": True, "docker run x": True, "python -c 1": True, "frob": True, "env frob": True,
    "./scripts/one.sh": True, "scripts/one.sh": True,
    "git status": False, "python": False, "frob --version": False, "make": False, "scripts/two.sh": False,
}  # fmt: skip


@pytest.fixture
def project(sandbox):
    return sandbox.project(files={"sub/keep": ""}, git=True)


@pytest.fixture(params=[*SHELLS, *FISHES])
def answers(request, project):
    """Return what a hook says of each command. `listed` is its EPL_WRAP, and `after` a line of set-up."""

    def ask(commands, listed=None, after=":"):
        ask_shell = ask_fish if request.param in FISHES else ask_bash_or_zsh
        said = ask_shell(request.param, project, commands, listed, after)
        return dict(zip(commands, [word == "yes" for word in said.split()], strict=True))

    return ask


def ask_bash_or_zsh(program, project, commands, listed, after):
    before = f"EPL_WRAP='{listed}'" if listed else ""
    hook = f"{REPOSITORY}/shell/epl.{os.path.basename(program)}"
    asking = "".join(f"if __epl_wraps {command}; then echo yes; else echo no; fi\n" for command in commands)
    project.write({"../asking": f"{before}\n. {hook}\n__epl_load\n{after}\n{asking}"})
    return project.sh(f"{program} -ic '. ../asking' </dev/null")


def ask_fish(program, project, commands, listed, after):
    before = f"set EPL_WRAP {listed}" if listed else ""
    asking = "".join(f"__epl_wraps {command}; and echo yes; or echo no\n" for command in commands)
    script = f"{before}\nsource {REPOSITORY}/shell/epl.fish\n{after}\n{asking}"
    done = project.call([program, "--no-config", "-ic", script])
    assert done.stderr == ""
    return done.stdout


def test_the_usual_list_in_python():
    assert {command: wrapping.is_wrapped(shlex.split(command), USUAL, ()) for command in cases()} == cases()


def test_the_usual_list_in_a_hook(answers):
    assert answers(cases()) == cases()


def test_a_chosen_name_is_wrapped_unless_it_only_looks_or_opens_a_prompt(answers):
    names = CHOSEN.split()
    assert {command: wrapping.is_wrapped(command.split(), names, names) for command in WITH_CHOSEN} == WITH_CHOSEN
    assert answers(WITH_CHOSEN, listed=CHOSEN) == WITH_CHOSEN


@pytest.mark.parametrize("listed", [None, CHOSEN], ids=["usual", "chosen"])
def test_the_hook_agrees_with_python(answers, listed):
    chosen = (listed or "").split()
    commands = [*cases(), *WITH_CHOSEN, "'' make", "-n"]
    expected = {command: wrapping.is_wrapped(shlex.split(command), chosen or USUAL, chosen) for command in commands}
    assert answers(expected, listed) == expected


def test_a_full_path_counts_only_inside_the_working_folder(project, answers):
    expected = {f"{project.path}/sub/run": True, f"{project.path}-other/run": False}
    assert answers(expected) == expected
    assert answers(["$HOME/bin/run", "~/bin/run"], after="cd") == {"$HOME/bin/run": False, "~/bin/run": False}


def test_unwrapping_takes_a_name_or_a_path_and_wrapping_gives_it_back(answers):
    expected = {"./a.sh": False, "./b.sh": True, "python3 a.py": False, ".venv/bin/pytest": False, "make": True}
    assert answers(expected, after="epl-unwrap ./a.sh python3 pytest make; epl-wrap make") == expected
    assert answers(["./b.sh", "./c.sh"], after="epl-unwrap './*'; epl-wrap ./c.sh") == {"./b.sh": False, "./c.sh": True}


@pytest.mark.parametrize(
    "text",
    [
        'wrap = ["frob", "tools/nic"]',
        'wrap = ["frob", "(touch ran)", "*"]',
        "version = 1\n# wrap = ['cat']\n  wrap=[\n  'nic', # and cat]\n  'frob',\n]\nignore_files = ['cat']\n",
        '\ufeffWRAP = ["nic",\r\n"frob"]\r\n',
        "version = 1\n# wrap = ['cat']\n  wrap=[\n  'frob', # and cat]\n  'tools/nic',\n]\nignore_files = ['cat']\n",
        '\ufeffWRAP = ["frob",\r\n"tools/nic"]\r\n',
        'answer_commands = ["wrap", "cat"]\nunwrap = ["cat"]\n"wrap" = ["frob"]\n[[formats]]\nwrap = ["cat"]\n',
    ],
)
def test_a_project_may_name_more(project, answers, text):
    project.write({".epl/config.toml": text})
    expected = {"frob": True, "cat": False, "make": True}
    assert answers(expected, after="cd sub") == expected
    assert not (project / "sub/ran").exists()


def test_the_users_config_may_name_more_and_the_variable_overrules_it(project, answers):
    assert project.epl("config", "set", "wrap", "frob", "nic").returncode == 0
    assert answers(["frob", "nic"]) == {"frob": True, "nic": True}
    assert answers(["frob"], listed="make") == {"frob": False}


def test_the_list_of_a_project_around_this_one_does_not_count(project, answers):
    project.write({".epl/config.toml": 'wrap = ["frob"]', "sub/.git": ""})
    assert answers(["frob"], after="cd sub") == {"frob": False}


def test_a_projects_list_runs_nothing_and_doctor_names_what_is_wrong(project, answers):
    project.write({".epl/config.toml": 'wrap = ["$(touch ran)", "`touch ran`", "a[$(touch ran)]", "*", "; touch ran"]'})
    assert answers(["frob", "make"]) == {"frob": False, "make": True}
    assert not (project / "ran").exists()
    assert "is not one name or path of a program" in project.epl("config").stderr
