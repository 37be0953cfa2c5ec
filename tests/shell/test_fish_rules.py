"""The rules for what is wrapped give the same answers in Python and in fish's hook."""

import shlex

import pytest
from shell.fishes import FISHES
from shell.wrapping_cases import cases

from epl_run.toolchains import hook_lists, wrapping
from support import REPOSITORY

USUAL = [*hook_lists.wrapped_by_default(), wrapping.OWN_EXECUTABLES]
CHOSEN = ["git", "docker", "python", "frob", "scripts/one.sh"]
MORE = ["frob", "env frob", "frob --version", "./scripts/one.sh", "scripts/one.sh", "scripts/two.sh", "'' make", "-n"]


@pytest.fixture
def project(sandbox):
    return sandbox.project(files={"sub/keep": ""}, git=True)


@pytest.fixture(params=FISHES)
def answers(request, project):
    """Return what the hook says of each command, after a line of set-up."""

    def ask(commands, before="", after=""):
        asking = "".join(f"__epl_wraps {command}; and echo yes; or echo no\n" for command in commands)
        script = f"{before}\nsource {REPOSITORY}/shell/epl.fish\n{after}\n{asking}"
        done = project.call([request.param, "--no-config", "-ic", script])
        assert done.stderr == ""
        return dict(zip(commands, [word == "yes" for word in done.stdout.split()], strict=True))

    return ask


@pytest.mark.parametrize("chosen", [[], CHOSEN], ids=["usual", "chosen"])
def test_the_hook_agrees_with_python(answers, chosen):
    commands = [*cases(), *MORE]
    expected = {command: wrapping.is_wrapped(shlex.split(command), chosen or USUAL, chosen) for command in commands}
    assert answers(commands, before=f"set EPL_WRAP {' '.join(chosen)}" if chosen else "") == expected


def test_a_full_path_counts_only_inside_the_working_folder(project, answers):
    expected = {f"{project.path}/sub/run": True, f"{project.path}-other/run": False}
    assert answers(expected) == expected
    assert answers(["~/bin/run"], after="cd") == {"~/bin/run": False}


def test_unwrapping_takes_a_name_or_a_path_and_wrapping_gives_it_back(answers):
    expected = {"./a.sh": False, "./b.sh": True, "python3 a.py": False, ".venv/bin/pytest": False, "make": True}
    assert answers(expected, after="epl-unwrap ./a.sh python3 pytest make; epl-wrap make") == expected
    assert answers(["./b.sh", "./c.sh"], after="epl-unwrap './*'; epl-wrap ./c.sh") == {"./b.sh": False, "./c.sh": True}


@pytest.mark.parametrize(
    "text",
    [
        'wrap = ["frob", "(touch ran)", "*"]',
        "version = 1\n# wrap = ['cat']\n  wrap=[\n  'nic', # and cat]\n  'frob',\n]\nignore_files = ['cat']\n",
        '\ufeffWRAP = ["nic",\r\n"frob"]\r\n',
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
    assert answers(["frob"], before="set EPL_WRAP make") == {"frob": False}


def test_the_list_of_a_project_around_this_one_does_not_count(project, answers):
    project.write({".epl/config.toml": 'wrap = ["frob"]', "sub/.git": ""})
    assert answers(["frob"], after="cd sub") == {"frob": False}
