"""`epl init fish`, `epl doctor` in fish, and completion."""

import pytest
from shell.fishes import FISHES, Fish, with_tellers
from shell.shells import MAKEFILE


@pytest.fixture
def project(sandbox):
    return sandbox.project(files={"Makefile": MAKEFILE})


@pytest.fixture(params=FISHES)
def start(request, project):
    return lambda **options: Fish(request.param, project, **options)


def test_install_makes_the_folder_and_uninstall_removes_the_line(sandbox, project):
    env = {"XDG_CONFIG_HOME": str(sandbox.folder / "settings"), "EPL_HOME": str(sandbox.folder / "it's a\\")}
    config = sandbox.folder / "settings/fish/config.fish"
    assert project.epl("init", "fish", "--install", env=env).returncode != 0
    assert not config.exists()
    said = project.epl("init", "fish", "--install", "--yes", env=env).stdout
    assert config.read_text() in said
    assert project.call(["fish", "--private", "-ic", "echo $EPL_HOOK"], env=env).stdout.startswith("fish-")
    assert project.call(["fish", "-c", "echo $EPL_HOOK"], env=env).stdout == "\n"
    project.epl("init", "fish", "--uninstall", env=env)
    assert config.read_text() == ""


def test_the_printed_hook_can_be_sourced(project, start):
    shell = start(before=with_tellers(project, "make"), install=False)
    assert "the hook is not loaded" in shell.enter("epl doctor")
    assert shell.enter("epl init fish | source") == ""
    assert (shell.enter("make"), shell.enter("../tellers/make")) == ("recorded", "recorded")


def test_most_of_the_hook_is_parsed_only_when_needed(start):
    shell = start()
    asking = "contains __epl_plan (functions --all); echo $status"
    assert shell.enter(asking) == "1"
    shell.enter("make other")
    assert shell.enter(asking) == "0"


def test_doctor_checks_fish(start):
    shell = start()
    said = shell.enter("epl doctor")
    assert "the fish hook is loaded and current" in said
    assert "recorded: " in said
    assert "set -e EPL_DISABLE" in shell.enter("EPL_DISABLE=1 epl doctor")
    shell.enter("functions --erase __epl_preexec")
    assert "hook did not see this line" in shell.enter("epl doctor")


def test_completion(project, start):
    project.epl("save", "--error", "error: no port", "--fix", "Open it")
    shell = start()
    expected = {
        "epl mini": "minimize",
        "epl list --categ": "--category",
        "epl show ": "err-001",
        "epl init f": "fish",
        "epl import Makef": "Makefile",
        "epl run -- gzi": "gzip",
        "epl run -- make oth": "other",
        "make oth": "other",
    }
    assert {line: shell.enter(f"complete -C '{line}'").split()[0] for line in expected} == expected
    assert project.ask("status") == []
