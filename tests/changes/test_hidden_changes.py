"""Changes that git's view of a project hides, and ones that it makes up."""

import os
import time

import pytest

from epl_run.changes import listing
from epl_run.changes.snapshot import Snapshots
from epl_run.config import Config
from epl_run.learning import passing
from epl_run.learning.timeline import Timeline
from epl_run.project import Project
from epl_run.store import cycles
from support import BROKEN, MENDED

APP = ("python", "app.py")
SUBMODULE = "git -c protocol.file.allow=always submodule"


def changed_lines(fix):
    return [line for line in fix["diff"].split("\n") if line[:1] in "+-" and line and line[:3] not in ("+++", "---")]


@pytest.mark.parametrize("git", [False, True])
@pytest.mark.parametrize("name", ["ci.yml", "data.json", "page.html"])
def test_a_file_of_any_kind_saved_during_the_failing_run_is_the_fix(sandbox, git, name):
    project = sandbox.project(files={name: "bad\n"}, git=git)
    script = f"grep -q good {name} || {{ echo good >{name}; echo '[]' >report.json; echo 'error: bad'; exit 1; }}"
    project.cycle(("sh", "-c", script), {})
    assert sandbox.only_fix()["files"] == [name]


@pytest.mark.parametrize("name", ["state", "state.txt"])
def test_a_note_that_the_failing_run_keeps_is_no_fix(sandbox, name):
    project = sandbox.project(files={name: "cold\n"}, git=True)
    project.cycle(("sh", "-c", f"grep -q warm {name} || {{ echo warm >{name}; echo 'error: bad'; exit 1; }}"), {})
    assert sandbox.fixes() == []


def test_data_saved_during_the_failing_run_and_again_after_it_is_the_fix(sandbox):
    project = sandbox.project(files={"ci.yml": "bad\n"}, git=True)
    script = "grep -q good ci.yml || { echo worse >ci.yml; echo 'error: bad'; exit 1; }"
    project.cycle(("sh", "-c", script), {"ci.yml": "good\n"})
    assert changed_lines(sandbox.only_fix()) == ["-worse", "+good"]


def test_an_edit_to_a_skipped_file_is_seen_without_its_older_changes(sandbox):
    project = sandbox.project(files={"app.py": BROKEN}, git=True)
    project.sh("git update-index --skip-worktree app.py; echo 'print(json)' >>app.py")
    project.cycle(APP, {"app.py": MENDED + "print(json)\n"})
    assert changed_lines(sandbox.only_fix()) == ["+import json"]


def test_an_edit_to_a_file_that_is_assumed_unchanged_is_seen(sandbox):
    project = sandbox.project(files={"app.py": BROKEN}, git=True)
    project.sh("git update-index --assume-unchanged app.py")
    project.cycle(APP, {"app.py": MENDED})
    assert changed_lines(sandbox.only_fix()) == ["+import json"]


@pytest.mark.parametrize("setting", ["true", "input"])
def test_a_mend_of_line_ends_is_seen_under_autocrlf(sandbox, setting):
    project = sandbox.project(files={"a.sh": "set -e\r\ntrue\r\n"})
    project.sh(f"git init; git config core.autocrlf {setting}; git add -A; git commit -m start")
    project.cycle(("sh", "a.sh"), {"a.sh": "set -e\ntrue\n"})
    assert "-set -e\r" in changed_lines(sandbox.only_fix())


@pytest.mark.parametrize(
    "setup",
    [
        "git config core.fileMode false; chmod +x app.py",
        "echo 'app.py ident' >.git/info/attributes; rm app.py; git checkout app.py",
        "git config core.autocrlf true; rm app.py; git checkout app.py",
    ],
)
def test_what_git_does_to_a_file_is_no_change(sandbox, setup):
    project = sandbox.project(files={"app.py": f'{BROKEN}VERSION = "$Id$"\n'}, git=True)
    project.sh(setup)
    project.fails(*APP)
    project.sh("sed -i '1{h;s/orders.*}/import json/;G}' app.py")
    project.passes(*APP)
    fix = sandbox.only_fix()
    assert [line.strip() for line in changed_lines(fix)] == ["+import json"]
    assert "mode" not in fix["full_diff"] + fix["diff"] and "-VERSION" not in fix["full_diff"]


def test_a_chmod_is_seen_where_git_ignores_modes(sandbox):
    project = sandbox.project(files={"job.sh": "#!/bin/sh\n"}, git=True)
    project.sh("git config core.fileMode false")
    project.fails("sh", "-c", "./job.sh")
    project.sh("chmod +x job.sh")
    project.passes("sh", "-c", "./job.sh")
    assert "new mode 100755" in sandbox.only_fix()["diff"]


@pytest.fixture
def with_submodule(sandbox):
    sandbox.project("lib", {"app.py": BROKEN, "fine.py": "pass\n"}, git=True)
    project = sandbox.project(git=True)
    project.sh(f"{SUBMODULE} add $PWD/../lib .vendor/lib; git commit -m lib")
    return project


def test_an_edit_in_a_submodule_under_a_dot_folder_is_seen(sandbox, with_submodule):
    with_submodule.cycle(("python", ".vendor/lib/app.py"), {".vendor/lib/app.py": MENDED})
    assert changed_lines(sandbox.only_fix()) == ["+import json"]


def test_checking_out_a_submodule_is_the_fix(sandbox, with_submodule):
    with_submodule.sh("git clone . ../clone")
    clone = sandbox.project("clone")
    clone.fails("sh", "-c", "python .vendor/lib/fine.py")
    clone.sh(f"{SUBMODULE} update --init")
    clone.passes("sh", "-c", "python .vendor/lib/fine.py")
    fix = sandbox.only_fix()
    assert (fix["commands"], fix["diff"]) == (["git submodule update --init --recursive"], "")


def changes_by(folder, script):
    reader = Snapshots(Project(str(folder.path)), str(folder.sandbox.folder / "snapshots"), [])
    time.sleep(0.02)  # so that the files are older than the snapshot by the clock that stamps them
    before = reader.take(None)
    folder.sh(script)
    timeline = Timeline(reader, [before, reader.take(before)], runs=[])
    return {change.path: change for change in timeline.changes(0, 1)}


@pytest.mark.parametrize("git", [False, True])
@pytest.mark.parametrize(
    ("path", "is_copied"), [("src/deep/app.py", True), ("src/deep/ci.yml", True), ("data/9.txt", False)]
)
def test_an_edit_among_too_many_files_is_seen(sandbox, monkeypatch, git, path, is_copied):
    monkeypatch.setattr(listing, "MAX_FILES_LISTED", 5)
    project = sandbox.project(git=git)
    project.write(dict.fromkeys([f"data/{n}.txt" for n in range(10)] + ["src/deep/app.py", "src/deep/ci.yml"], "1\n"))
    changes = changes_by(project, f"echo 2 >{path}")
    assert list(changes) == [path]
    assert changes[path].before and changes[path].is_text == is_copied


def test_a_file_written_and_committed_after_git_init_is_seen(sandbox):
    project = sandbox.project(files={"app.py": "import cart\n"})
    assert list(changes_by(project, "git init; echo 1 >cart.py; git add -A; git commit -m start")) == ["cart.py"]


@pytest.mark.parametrize(("seconds_newer", "fixes"), [(0.3, 1), (60, 0)])
def test_outside_git_only_a_much_newer_test_is_test_first_work(sandbox, seconds_newer, fixes):
    test = "import cart\n\ndef test_total():\n    assert cart.total([2]) == 2\n"
    project = sandbox.project(files={"cart.py": "RATE = 2\n", "test_cart.py": test})
    written = os.path.getmtime(project / "test_cart.py") - seconds_newer
    os.utime(project / "cart.py", (written, written))
    project.cycle(("pytest",), {"cart.py": "RATE = 2\n\ndef total(prices):\n    return sum(prices)\n"})
    assert len(sandbox.fixes()) == fixes


@pytest.mark.parametrize(
    ("between", "may_have_missed"),
    [
        ("git status; touch app.py", False),
        ("echo 2 >local.ini", True),
        ("echo 2 >a.snap", True),
        ("rm local.ini", True),
        ("mkdir .venv/lib/python3/site-packages/yaml", True),
        ("git commit --allow-empty -m more", True),
    ],
)
def test_whether_a_change_may_have_been_missed(sandbox, between, may_have_missed):
    ignored = {"local.ini": "1\n", ".venv/lib/python3/site-packages/six.py": ""}
    project = sandbox.project(files={".gitignore": "*.ini\n.venv\n", "app.py": "", "a.snap": ""} | ignored, git=True)
    project.fails("sh", "-c", "date >cache.ini; echo 'error: no luck'; exit 1")
    project.sh(f"sleep 0.02; {between}; sleep 0.02")
    (cycle,) = cycles.of_project(Project(str(project.path)))
    config = Config()
    config.ignore_files = ["*.snap"]
    timeline = passing.timeline_of(cycle, config)
    assert timeline.may_have_missed_a_change == may_have_missed


def test_a_change_may_have_been_missed_in_a_home_folder(sandbox):
    reader = Snapshots(Project(str(sandbox.home)), str(sandbox.folder / "snapshots"), [])
    assert Timeline(reader, [reader.take(None), reader.take(None)], runs=[]).may_have_missed_a_change
