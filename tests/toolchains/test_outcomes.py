"""What real test runners print, recorded with tests/fixtures/record.py. The first case of each file is a failure."""

import json
import shlex
from pathlib import Path

import pytest

from epl_run.diagnostics.reading import Reading
from epl_run.project import Project
from epl_run.toolchains.invocation import Invocation
from epl_run.toolchains.outcomes import ran_nothing, verdict_on

RUNS = sorted((Path(__file__).parent / "runs").glob("*.json"))


def read(case, stream, root):
    output = case[stream].replace("<ROOT>", str(root)).encode()
    return Reading(output, Project.around(str(root)), str(root), tuple(case["argv"]))


@pytest.mark.parametrize("stream", ["pipe", "terminal"])
@pytest.mark.parametrize("path", RUNS, ids=lambda path: path.stem)
def test_what_a_later_run_shows_of_a_failed_test(path, stream, tmp_path):
    failure, *later = json.loads(path.read_text())["cases"]
    for name, text in failure["files"].items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    failed = Invocation(failure["argv"], str(tmp_path))
    reading = read(failure, stream, tmp_path)
    error = reading.errors()[0]
    file = error.file and str(tmp_path / error.file)
    test = failure.get("test", error.test)  # the case names it where no reader does
    assert not ran_nothing(failed, failure["exit"], reading.log.text)

    shown = {}
    for case in later:
        invocation = Invocation(case["argv"], str(tmp_path))
        output = read(case, stream, tmp_path).log.text
        if ran_nothing(invocation, case["exit"], output):
            shown[case["name"]] = "nothing"
        else:
            shown[case["name"]] = verdict_on(invocation, output, test, file, failed)
    assert shown == {case["name"]: case["expect"] for case in later}


@pytest.mark.parametrize(
    ("line", "status", "output", "is_nothing"),
    [
        ("go test -run Typo", 0, "testing: warning: no tests to run\nPASS\nok  \tshop/cart\t0.002s", True),
        ("go test ./...", 1, "?   \tshop\t[no test files]\nFAIL\tshop/cart [build failed]", False),
        ("python -m unittest", 1, "ERROR: setUpClass (test_a.A)\nRan 0 tests in 0.0s\n\nFAILED (errors=1)", False),
        ("sh -c 'jest --passWithNoTests && eslint .'", 1, "No tests found, exiting with code 0\n1 problem", False),
        ("mvn test -Dtest=Typo", 1, '[ERROR] No tests matching pattern "Typo" were executed!', True),
        ("mvn test", 0, "Tests run: 0, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD SUCCESS", True),
        ("mvn verify", 1, "Tests run: 0, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD FAILURE", False),
        ("gradle test --tests Typo", 1, "> No tests found for given includes: [Typo](--tests filter)", True),
        ("rspec -e typo", 0, "0 examples, 0 failures", True),
        ("rspec", 1, "0 examples, 0 failures, 1 error occurred outside of examples", False),
        ("python app.py", 5, "No tests found", False),
    ],
)
def test_whether_a_run_selected_no_tests(line, status, output, is_nothing):
    assert ran_nothing(Invocation(shlex.split(line)), status, output) == is_nothing


CARGO_PASSED = "running 1 test\ntest tests::tax ... ok"
PYTEST_PASSED = "test_cart.py::test_tax PASSED\n1 passed in 0.01s"
MAVEN_PASSED = "Tests run: 1, Failures: 0, Errors: 0, Skipped: 0"


@pytest.mark.parametrize(
    ("failed", "passed", "output", "test", "file", "verdict"),
    [
        ("cargo test", "cargo test -p a tax", CARGO_PASSED, "tests::tax", "a/src/lib.rs", "named"),
        ("cargo test", "cargo test -p b tax", CARGO_PASSED, "tests::tax", "a/src/lib.rs", None),
        ("pytest", "pytest -v test_cart.py", PYTEST_PASSED, "test_tax", "cart.py", "named"),
        ("pytest", "pytest test_cart.py::test_tax", "1 passed in 0.01s", "test_tax", "cart.py", "selected"),
        ("pytest", "pytest test_user.py", "1 passed in 0.01s", "test_tax", "cart.py", None),
        ("pytest -W error", "pytest -v", PYTEST_PASSED, "test_tax", "test_cart.py", None),
        ("python -m unittest", "pytest -v", PYTEST_PASSED, "test_tax", "test_cart.py", None),
        ("pytest", "env -C a pytest -v", PYTEST_PASSED, "test_tax", "cart.py", None),
        ("mvn test", "mvn test -Dtest=CartTest#tax", MAVEN_PASSED, "tax", "CartTest.java", "selected"),
        ("mvn test", "mvn test -Dtest=CartTest#empty", MAVEN_PASSED, "tax", "CartTest.java", None),
        ("gradle test", "gradle test --tests '*.CartTest'", "BUILD SUCCESSFUL", "tax()", "CartTest.java", "selected"),
        ("gradle test", "gradle test --tests UserTest", "BUILD SUCCESSFUL", "tax()", "CartTest.java", None),
    ],
)
def test_a_verdict_needs_the_same_tool_package_and_conditions(failed, passed, output, test, file, verdict, tmp_path):
    (tmp_path / "Cargo.toml").write_text("[workspace]\n")
    (tmp_path / "a").mkdir()
    (tmp_path / "a/Cargo.toml").write_text('[package]\nname = "a"\n')
    (tmp_path / "a/pytest.ini").touch()
    old = Invocation(shlex.split(failed), str(tmp_path))
    new = Invocation(shlex.split(passed), str(tmp_path))
    assert verdict_on(new, output, test, str(tmp_path / file), old) == verdict
