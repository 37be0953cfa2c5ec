"""A reftable repository keeps its branches, reflogs and stash where only git can read them."""

import os
import shutil

import pytest

from support import BROKEN, MENDED

APP = ("python", "app.py")


@pytest.fixture
def project(sandbox):
    """The error is committed on main, and the branch `old` is from before it."""
    tools = sandbox.project("tools")
    (tools / "git").symlink_to(os.environ.get("EPL_TEST_NEW_GIT") or shutil.which("git"))
    sandbox.env["PATH"] = f"{tools.path}:{sandbox.env['PATH']}"
    project = sandbox.project(files={"app.py": "pass\n"})
    if project.call(["git", "init", "--ref-format=reftable"]).returncode:
        pytest.skip("reftable needs git 2.45; EPL_TEST_NEW_GIT may name one")
    project.sh("git add -A; git commit -m start; git branch old")
    project.write({"app.py": BROKEN})
    project.sh("git commit -am broken")
    return project


@pytest.mark.parametrize(
    ("before", "between"),
    [
        ("", "git switch old"),
        ("git switch --detach", "git checkout HEAD~"),
        ("git reset HEAD~", "git stash"),
    ],
)
def test_a_pass_without_the_work_teaches_nothing(sandbox, project, before, between):
    project.sh(before)
    project.fails(*APP)
    project.sh(between)
    project.passes(*APP)
    assert (len(project.ask("status")), sandbox.fixes()) == (1, [])


@pytest.mark.parametrize("between", ["git switch -c fix", "git branch -m trunk", "git commit --allow-empty -m more"])
def test_a_branch_that_goes_on_from_the_failure_carries_the_cycle(sandbox, project, between):
    project.fails(*APP)
    assert project.ask("status")[0]["branch"] == "main"
    project.sh(between)
    project.write({"app.py": MENDED})
    project.passes(*APP)
    assert "+import json" in sandbox.only_fix()["diff"]


def test_a_pull_is_not_ones_own_edit(sandbox, project):
    project.sh("git clone --ref-format=reftable . ../clone; sed -i '1i import json' app.py; git commit -am mend")
    clone = sandbox.project("clone")
    clone.fails(*APP)
    clone.sh("git pull")
    clone.passes(*APP)
    fix = sandbox.only_fix()
    assert (fix["kind"], fix["commands"], fix["diff"]) == ("history", ["git pull"], "")
