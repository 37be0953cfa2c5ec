"""Which pass closes a cycle, and what its fix then holds."""

import os
import subprocess

import pytest

from support import BROKEN, MENDED

APP = ("python", "app.py")
TOTAL = "def total(prices):\n    return {}(prices)\n"
TESTS = "from cart import total\n\ndef test_total():\n    assert total([2, 3]) == 5\n\ndef test_good():\n    pass\n"


@pytest.fixture
def failed(sandbox):
    files = {"cart.py": TOTAL.format("max"), "tests/test_cart.py": TESTS, "conftest.py": "", "mail.py": "x = 1\n"}
    project = sandbox.project(files=files, git=True)
    project.fails("pytest")
    return project


def test_a_narrower_run_of_other_tests_teaches_nothing(sandbox, failed):
    failed.write({"mail.py": "x = 2\n"})
    failed.passes("pytest", "-v", "-kgood")
    assert (sandbox.fixes(), len(failed.ask("status"))) == ([], 1)


def test_output_that_names_the_failed_test_as_passed_closes_the_cycle(sandbox, failed):
    failed.write({"cart.py": TOTAL.format("sum")})
    failed.passes("pytest", "-v", "-ktotal")
    assert (sandbox.only_fix()["files"], failed.ask("status")) == (["cart.py"], [])


def test_the_fix_is_what_had_changed_when_the_failed_test_first_passed(sandbox, failed):
    failed.write({"cart.py": TOTAL.format("sum")})
    failed.passes("pytest", "tests/test_cart.py::test_total")
    assert len(failed.ask("status")) == 1
    failed.write({"tests/test_cart.py": TESTS.replace("[2, 3]) == 5", "[2, 4]) == 6")})
    failed.passes("pytest")
    fix = sandbox.only_fix()
    assert (fix["files"], fix["worked"], failed.ask("status")) == (["cart.py"], 0, [])
    assert sandbox.ask("list")[0]["occurrence_count"] == 1


def test_a_test_that_passes_alone_with_no_edit_is_left_to_its_cycle(sandbox):
    tests = "seen = []\n\ndef test_a():\n    seen.append(1)\n\ndef test_b():\n    assert not seen\n"
    project = sandbox.project(files={"test_a.py": tests}, git=True)
    project.fails("pytest")
    project.passes("pytest", "test_a.py::test_b")
    assert sandbox.ask("list", "--all") == []
    project.write({"test_a.py": tests.replace("    assert", "    seen.clear()\n    assert")})
    project.passes("pytest")
    assert "seen.clear()" in sandbox.only_fix()["summary"]


def test_the_same_tests_from_another_folder(sandbox):
    test = "def test_a():\n    assert json.dumps(1)\n"
    project = sandbox.project(files={"tests/test_a.py": test}, git=True)
    project.inside("tests").fails("pytest", "test_a.py")
    project.write({"tests/test_a.py": f"import json\n{test}"})
    project.passes("pytest", "tests/test_a.py", "--durations", "5")
    assert (sandbox.only_fix()["files"], project.ask("status")) == (["tests/test_a.py"], [])


def test_a_stricter_try_that_failed_alike_does_not_keep_the_cycle_open(sandbox, failed):
    failed.fails("pytest", "-W", "error")
    failed.write({"cart.py": TOTAL.format("sum")})
    failed.passes("pytest")
    assert (len(sandbox.fixes()), failed.ask("status")) == (1, [])


@pytest.mark.parametrize(
    ("report", "is_closed"),
    [("./a.go:1:1: undefined: x", True), ("--- FAIL: TestA (0.00s)\n    a_test.go:1: got 1, want 2", False)],
)
def test_a_pass_with_no_tests_closes_no_cycle_of_a_failed_test(sandbox, report, is_closed):
    """A script stands in for go, which the tests do not install."""
    project = sandbox.project(files={"go.mod": "module a\n", "go": f"#!/bin/sh\necho '{report}'; exit 1\n"})
    project.sh("chmod +x go")
    project.fails("./go", "test")
    project.write({"go": "#!/bin/sh\necho '?   \ta\t[no test files]'\n"})
    project.passes("./go", "test")
    assert (project.ask("status") == []) == is_closed


def test_a_branch_made_from_the_failing_state_carries_the_cycle(sandbox):
    project = sandbox.project(files={"app.py": BROKEN}, git=True)
    project.fails(*APP)
    project.sh("git checkout -qb fix")
    project.fails(*APP)
    assert [(cycle["branch"], cycle["attempts"]) for cycle in project.ask("status")] == [("fix", 2)]
    project.sh("git checkout -qb other-name")
    project.write({"app.py": MENDED})
    assert project.epl("save").stdout == "Saved err-001.1: Add an import of json to app.py\n"


def all_at_once(project, count):
    jobs = [project.start("run", "--", *APP, stderr=subprocess.STDOUT) for _ in range(count)]
    return "".join(job.communicate()[0] for job in jobs)


def test_one_command_in_several_terminals_at_once(sandbox):
    project = sandbox.project(files={"app.py": BROKEN}, git=True)
    for rounds in (1, 2):
        project.write({"app.py": BROKEN})
        assert "not fully recorded" not in all_at_once(project, 4)
        assert [cycle["attempts"] for cycle in project.ask("status")] == [4]
        project.write({"app.py": MENDED})
        assert "epl" not in all_at_once(project, 4)
        (pattern,) = sandbox.ask("list")
        assert (pattern["occurrence_count"], pattern["fixes"][0]["worked"]) == (rounds, rounds - 1)
        assert len(project.ask("log")) == rounds
        assert not os.path.exists(sandbox.store / "cycles")
