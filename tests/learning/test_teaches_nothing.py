"""Slips, work that was given up, and epl's own patches teach no fix and no guardrail."""

import pytest

from support import BROKEN, MENDED

APP = ("python", "app.py")
TEST = "def test_total():\n    assert sum([1, 2]) == 3\n"


def assert_nothing_is_learned(project):
    assert project.sandbox.ask("list", "--all") == []
    assert (project.ask("status"), project.ask("guard")) == ([], [])


@pytest.mark.parametrize(
    ("slip", "meant"),
    [
        ("pytest -k typo", "pytest"),
        ("pytest test_crat.py", "pytest test_cart.py"),
        ("pytest nowhere.py", "pytest"),
        ("pytest test_cart.py::test_nothing", "pytest"),
        ("pytest --bogus", "pytest"),
        ("make tset", "make test"),
        ("python ap.py", "python app.py"),
    ],
)
def test_a_mistyped_command(sandbox, slip, meant):
    project = sandbox.project(files={"test_cart.py": TEST, "app.py": "x = 1\n", "Makefile": "test:\n\t@true\n"})
    project.fails(*slip.split())
    project.write({"app.py": "x = 22\n"})
    assert project.passes(*meant.split()) == ""
    assert_nothing_is_learned(project)


def test_a_slip_is_forgotten_when_what_was_meant_fails(sandbox):
    project = sandbox.project(files={"app.py": BROKEN})
    project.fails("python", "ap.py")
    project.fails(*APP)
    assert [cycle["command"] for cycle in project.ask("status")] == [list(APP)]


def test_a_slip_in_the_middle_of_a_cycle_does_not_cost_its_fix(sandbox):
    test = "def test_a():\n    assert json.dumps(1)\n"
    project = sandbox.project(files={"test_a.py": test}, git=True)
    project.fails("pytest")
    project.fails("pytest", "--bogus")
    project.write({"test_a.py": f"import json\n{test}"})
    project.passes("pytest")
    assert sandbox.only_fix()["summary"] == "Add an import of json to test_a.py"


def test_a_missing_target_that_is_then_written_is_learned(sandbox):
    project = sandbox.project(files={"Makefile": "all:\n\t@true\n"})
    project.fails("make", "docs")
    project.passes("make")
    project.write({"Makefile": "all:\n\t@true\ndocs:\n\t@true\n"})
    project.passes("make", "docs")
    assert sandbox.only_fix()["files"] == ["Makefile"]


def test_giving_up_three_times_makes_no_guardrail(sandbox):
    project = sandbox.project(files={"app.py": MENDED}, git=True)
    for _ in range(3):
        project.write({"app.py": f"{MENDED}print(result)\n"})
        project.fails(*APP)
        project.sh("git checkout -q .")
        assert project.passes(*APP) == ""
    assert_nothing_is_learned(project)
    assert project.ask("log")[0]["resolution"] == "The work was given up; nothing was learned"
    assert [insight for insight in project.ask("insights") if insight["kind"] == "repeated error"] == []

    project.write({"app.py": f"{MENDED}print(result)\n"})
    project.cycle(APP, {"app.py": f"{MENDED}result = 1\nprint(result)\n"})
    assert (len(sandbox.fixes()), project.ask("guard")) == (1, [])


def test_verbose_says_why_nothing_was_stored(sandbox):
    project = sandbox.project(files={"app.py": MENDED}, git=True)
    project.write({"app.py": BROKEN})
    project.fails(*APP)
    project.sh("git restore app.py")
    assert "closed with no new fix: The work was given up" in project.epl("run", "-v", "--", *APP).stderr


def test_discard_drops_the_latest_cycle(sandbox):
    project = sandbox.project(files={"app.py": BROKEN})
    project.fails("false")
    project.fails(*APP)
    assert project.epl("save", "--discard").stdout == "Discarded the cycle of `python app.py`. Nothing was learned.\n"
    assert project.ask("save", "--discard") is None
    project.write({"app.py": MENDED})
    project.passes(*APP)
    assert_nothing_is_learned(project)


@pytest.mark.parametrize(
    ("words", "status", "says"),
    [((), 1, "none to discard"), (("--fix", "a"), 2, "takes no --fix")],
)
def test_discard_says_why_it_cannot(sandbox, words, status, says):
    done = sandbox.project().epl("save", "--discard", *words)
    assert (done.returncode, says in done.stderr) == (status, True)


@pytest.fixture
def misled(sandbox, taught):
    """A project where the known fix applies, and only makes another error."""
    source = "print(json.dumps({1, 2}))\n"
    project = sandbox.project("blog", {"app.py": source, "other.py": "import app\n", "own.py": "1 / 0\n"})
    project.fails(*APP)
    return project


def test_a_patch_that_was_undone_leaves_no_error_and_no_attempt(sandbox, misled):
    misled.epl("apply", "--yes")
    assert "not JSON serializable" in misled.fails(*APP)
    misled.fails("python", "other.py")
    misled.fails("python", "own.py")
    misled.epl("undo")
    assert sorted(cycle["command"][1] for cycle in misled.ask("status")) == ["app.py", "own.py"]

    misled.write({"app.py": "print({1, 2})\n"})
    misled.passes(*APP)
    (pattern,) = sandbox.ask("list", "--all")
    assert [fix["tried"] for fix in pattern["fixes"]] == [[], []]


def test_a_patch_that_verify_rolled_back_is_no_attempt(sandbox):
    project = sandbox.project(files={"a.ini": "size = 1\n", "b.ini": "mode = 1\n"})
    project.teach("error: the valve is stuck", {"a.ini": "size = 2\n"})
    project.write({"a.ini": "size = 1\n"})
    project.fail_with("error: the valve is stuck")
    assert "rolled back" in project.epl("apply", "--yes", "--verify").stderr
    assert [cycle["attempts"] for cycle in project.ask("status")] == [1]
