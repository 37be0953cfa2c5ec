"""What git did between a failure and a pass: branches, the stash, and giving up."""

import pytest

from epl_run.config import Config
from epl_run.learning import attribution, git_history, passing
from epl_run.project import Project
from epl_run.store import cycles, typed_commands
from support import BROKEN, MENDED

APP = ("python", "app.py")
GOOD = "import os\n\nprint(os.getcwd())\n"
BAD = GOOD + "print(result)\n"


def timeline_now(folder):
    (cycle,) = cycles.of_project(Project(str(folder.path)))
    return cycle, passing.timeline_of(cycle, Config())


def gave_up(folder):
    _, timeline = timeline_now(folder)
    (lesson,) = attribution.lessons(timeline)
    return git_history.gave_up(timeline, lesson)


@pytest.fixture
def failing(sandbox):
    project = sandbox.project(files={"app.py": GOOD, "other.py": "SIZE = 1\n"}, git=True)
    project.write({"app.py": BAD, "other.py": "SIZE = 2\n"})
    project.fails(*APP)
    return project


@pytest.mark.parametrize(
    "script",
    [
        "git checkout .",
        "git checkout -- app.py",
        "git checkout HEAD app.py",
        "git restore app.py; git status; git status",
        "git reset --hard",
        "git stash; git stash drop",
        "git stash; git stash clear; git status",
        "git commit -am wip; git reset --hard HEAD~",
        "git commit -am wip; git revert --no-edit HEAD",
        "git checkout .; echo 'SIZE = 3' >other.py; git commit -am other",
        "git checkout .; echo 'print(\"bye\")' >>app.py",
        "git checkout .; sed -i '1i import sys' app.py; git status",
    ],
)
def test_work_thrown_away_with_git_is_giving_up(failing, script):
    failing.sh(script)
    assert gave_up(failing)


@pytest.mark.parametrize(
    "script",
    [
        "git show HEAD:app.py >app.py",
        "git show HEAD:app.py >app.py; git status",
        "git show HEAD:app.py >app.py; git add -A; git reset",
        "git show HEAD:app.py >new; sleep 0.02; mv new app.py; git status",
        "sed -i /result/d app.py",
        "git stash; git stash pop; sleep 0.1; git show HEAD:app.py >app.py; git status",
        "git checkout other.py; sed -i /result/d app.py",
        "rm app.py; echo 'print(1)' >app.py; git add app.py",
        "git checkout .; printf 'result = 1\\nprint(result)\\n' >>app.py",
        "git checkout .; echo 'print(\"result\")' >>app.py",
    ],
)
def test_a_mend_typed_by_hand_is_not_giving_up(failing, script):
    failing.sh(script)
    assert not gave_up(failing)


@pytest.mark.parametrize(
    ("line", "is_giving_up"),
    [
        ("git checkout .", True),
        ("git -C . restore ./app.py && clear", True),
        ("git reset --hard", True),
        ("git restore --staged app.py", False),
        ("git checkout -- other.py", False),
        ("git checkout -b app.py", False),
    ],
)
def test_a_typed_line_tells_when_the_files_do_not(failing, line, is_giving_up):
    cycle, _ = timeline_now(failing)
    failing.write({"app.py": GOOD})
    typed_commands.add(cycle.project, cycle.latest.started + 0.001, line, cycle.root)
    assert gave_up(failing) == is_giving_up


@pytest.mark.parametrize(("line", "is_giving_up"), [("git clean -fd", True), ("git clean -n", False)])
def test_a_typed_clean_gives_up_a_file_that_the_error_does_not_name(sandbox, line, is_giving_up):
    project = sandbox.project(git=True)
    project.write({"new.ini": "broken\n"})
    project.fail_with("error: bad settings")
    cycle, _ = timeline_now(project)
    project.write({"new.ini": None})
    typed_commands.add(cycle.project, cycle.latest.started + 0.001, line, cycle.root)
    assert gave_up(project) == is_giving_up


def test_going_back_to_what_was_staged_is_giving_up(sandbox):
    project = sandbox.project(files={"app.py": "pass\n"}, git=True)
    project.write({"app.py": GOOD})
    project.sh("git add app.py; echo 'print(result)' >>app.py")
    project.fails(*APP)
    project.sh("git restore app.py")
    assert gave_up(project)


def test_restoring_a_deleted_file_is_giving_up(sandbox):
    project = sandbox.project(files={"app.py": "import cart\n", "cart.py": "RATE = 2\n"}, git=True)
    project.write({"cart.py": None})
    project.fails(*APP)
    project.sh("git restore cart.py")
    assert gave_up(project)


def test_cleaning_away_the_new_file_that_failed_is_giving_up(sandbox):
    project = sandbox.project(files={"app.py": GOOD}, git=True)
    project.write({"new.py": BAD})
    project.fails("sh", "-ec", "for each in *.py; do python $each; done")
    project.sh("git clean -fd")
    assert gave_up(project)


def test_deleting_a_file_that_was_in_the_way_is_a_mend(sandbox):
    project = sandbox.project(files={"app.py": "import random\nrandom.choice([1])\n"}, git=True)
    project.write({"random.py": "SEED = 1\n"})
    project.fails(*APP)
    project.write({"random.py": None})
    assert not gave_up(project)


@pytest.mark.parametrize(
    ("script", "is_giving_up"),
    [("git reset --hard HEAD~", True), ("git revert --no-edit HEAD", True), ("git merge mended", False)],
)
def test_going_back_in_history_is_giving_up_and_going_forward_is_not(sandbox, script, is_giving_up):
    project = sandbox.project(files={"app.py": GOOD}, git=True)
    project.sh("echo 'print(result)' >>app.py; git commit -am bad; git checkout -b mended")
    project.sh("sed -i '1i result = 1' app.py; git commit -am mend; git checkout main")
    project.fails(*APP)
    project.sh(script)
    assert gave_up(project) == is_giving_up


@pytest.mark.parametrize(
    ("before", "after", "carries"),
    [
        ("", "git commit --allow-empty -m more", True),
        ("", "git checkout -b fix", True),
        ("", "git switch -c fix; git commit --allow-empty -m more; git switch -c fix-2", True),
        ("", "git branch -m trunk", True),
        ("", "git checkout HEAD~; git checkout main; git checkout -b fix", True),
        ("git checkout --detach", "git commit --allow-empty -m more", True),
        ("git checkout --detach", "git switch -c fix", True),
        ("git branch old", "git checkout old", False),
        ("", "git checkout -b fix HEAD~", False),
        ("git checkout --detach", "git checkout HEAD~", False),
        ("git checkout --detach; rm -r .git/logs; git config core.logAllRefUpdates false", "git checkout HEAD~", False),
        ("echo '# more' >>app.py", "git stash; git checkout -b fix", False),
    ],
)
def test_only_what_goes_on_from_the_failing_state_carries_the_cycle(sandbox, before, after, carries):
    project = sandbox.project(files={"app.py": MENDED}, git=True)
    project.write({"app.py": BROKEN})
    project.sh(f"git commit -am broken; {before}")
    project.fails(*APP)
    project.sh(after)
    cycle, timeline = timeline_now(project)
    assert git_history.carries_cycle(cycle.branch, timeline) == carries


def test_a_mend_by_hand_is_no_work_of_an_earlier_stash(sandbox):
    project = sandbox.project(files={"app.py": MENDED}, git=True)
    project.write({"app.py": BROKEN})
    project.fails(*APP)
    project.sh("git stash; git stash pop; sed -i '1i import json' app.py")
    project.passes(*APP)
    assert "+import json" in sandbox.only_fix()["diff"]


def test_a_failure_on_a_new_branch_without_the_stashed_work_leaves_the_cycle_behind(sandbox):
    project = sandbox.project(files={"app.py": "print(result)\n"}, git=True)
    project.write({"app.py": BROKEN})
    project.fails(*APP)
    project.sh("git stash; git checkout -b other")
    project.fails(*APP)
    assert sorted(cycle["branch"] for cycle in project.ask("status")) == ["main", "other"]


def test_git_init_carries_the_cycle(sandbox):
    project = sandbox.project(files={"app.py": BROKEN})
    project.fails(*APP)
    project.sh("git init; git add -A; git commit -m start")
    cycle, timeline = timeline_now(project)
    assert git_history.carries_cycle(cycle.branch, timeline)


def test_work_done_while_an_attempt_lies_in_the_stash_is_not_its_fix(sandbox):
    app = ("python", "app.py")
    project = sandbox.project(files={"app.py": "total = 1\nprint(total)\n"}, git=True)
    project.write({"app.py": "total = 1 / 0\nprint(total)\n"})
    project.fails(*app)
    project.sh("git stash -q")
    project.passes(*app)
    project.write({"app.py": "total = 2\nprint(total, os.sep)\n"})
    project.cycle(app, {"app.py": "import os\ntotal = 2\nprint(total, os.sep)\n"})
    assert sandbox.only_fix()["summary"] == "Add an import of os to app.py"

    project.sh("git checkout -q . && git stash pop -q")
    project.write({"app.py": "total = 1 / 2\nprint(total)\n"})
    project.passes(*app)
    assert len(sandbox.fixes()) == 2


def test_settling_a_conflict_is_no_fix(sandbox):
    conflict = ["<" * 7 + " HEAD", "size = 50", "=" * 7, "size = 30", ">" * 7 + " other", ""]
    project = sandbox.project(files={"app.py": "\n".join(conflict)}, git=True)
    project.cycle(("python", "app.py"), {"app.py": "size = 50\n"})
    assert sandbox.ask("list", "--all") == []
