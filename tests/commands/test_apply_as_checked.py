"""`epl apply` makes the patch that was checked, and what is taken back stays silent until it has worked."""

import json
import time

import pytest

from support import EPL

APP = ("python", "app.py")
SOURCE = "rows = [1, 2]\nprint(rows, os.sep)\n"
MENDED = f"import os\n{SOURCE}"


@pytest.fixture
def failed(sandbox, taught):
    project = sandbox.project("blog", {"app.py": SOURCE})
    assert "Try: epl apply" in project.fails(*APP)
    return project


def record(sandbox):
    fix = sandbox.fixes()[0]
    return fix["worked"], fix["failed"]


def test_it_names_the_error_and_its_age_before_the_patch(failed):
    said = failed.epl("apply", "--dry-run", env={"EPL_NOW": str(time.time() + 310)}).stdout
    assert said.startswith("Failed 5 minutes ago: app.py:2  NameError: name 'os' is not defined")
    assert "\nerr-001.1: Add `import os` to app.py\n" in said


def test_it_names_the_command_and_its_folder(failed):
    assert "\nCommand: python app.py\n" in failed.epl("apply", "--dry-run").stdout
    failed.write({"pyproject.toml": "", "docs/a.md": ""})
    said = failed.inside("docs").epl("apply", "--dry-run", env={"COLUMNS": "300"}).stdout
    assert f"\nCommand: python app.py in {failed.path}\n" in said


def test_its_json_has_the_failure(failed):
    last = failed.ask("last")
    result = failed.ask("apply", "--dry-run")
    assert (result["command"], result["cwd"]) == (list(APP), str(failed.path))
    assert (result["failed_at"], result["error"]) == (last["started_at"], last["errors"][0])


@pytest.mark.parametrize("now", ["print('all new')\n", "", None])
def test_a_dry_run_declines_and_names_the_error_whose_line_is_gone(failed, now):
    failed.write({"app.py": now})
    done = failed.epl("apply", "--dry-run")
    first, second = done.stdout.splitlines()
    assert first.startswith("Failed just now: app.py:2  NameError")
    assert (done.returncode, second) == (1, "Command: python app.py")
    result = failed.ask("apply", "--dry-run")
    assert (result["diff"], result["error"]["file"]) == (None, "app.py")
    assert result["reason"] == "app.py has changed since that failure, just now; run the command again"


def test_a_command_is_not_offered_for_a_line_that_is_gone(sandbox):
    project = sandbox.project(files={"app.py": "import not_there\n"})
    project.epl("save", "--error", "ModuleNotFoundError: No module named 'not_there'", "--fix", "Ran: pip install x")
    project.fails(*APP)
    assert "$ pip install x" in project.epl("apply", "--dry-run").stdout
    project.write({"app.py": "print(1)\n"})
    assert "app.py has changed since" in project.epl("apply", "--dry-run").stderr


def test_it_names_the_failure_that_has_no_fix(sandbox):
    project = sandbox.project(files={"app.py": SOURCE})
    project.fails(*APP)
    said = project.epl("apply", env={"EPL_NOW": str(time.time() + 310)}).stderr
    assert said == "epl: no stored fix matches the latest failure: `python app.py`, 5 minutes ago\n"


@pytest.mark.parametrize("named", [(), ("err-001",)])
def test_it_refuses_if_the_line_has_changed(failed, named):
    edited = SOURCE.replace("os.sep", "os.name")
    failed.write({"app.py": edited})
    done = failed.epl("apply", "--yes", *named, env={"EPL_NOW": str(time.time() + 310)})
    assert done.stderr == "epl: app.py has changed since that failure, 5 minutes ago; run the command again\n"
    assert (done.returncode, failed.read("app.py")) == (1, edited)
    (suggestion,) = failed.ask("last")["suggestions"]
    assert (suggestion["shown"], suggestion["patch"]) == ("fix", None)
    assert suggestion["doubt"] == "app.py has changed since that failure"


def test_it_refuses_a_second_time(failed):
    assert failed.epl("apply", "--yes").returncode == 0
    assert "app.py has changed since" in failed.epl("apply", "--yes").stderr
    assert failed.read("app.py").count("import os") == 1


def test_it_refuses_another_patch_than_was_shown(sandbox):
    project = sandbox.project()
    project.epl("save", "--error", "error: there is no folder for logs", "--fix", "Ran: mkdir logs")
    project.fail_with("error: there is no folder for logs")
    stored = sandbox.store / "patterns/err-001.toml"
    stored.write_text(stored.read_text().replace("mkdir logs", "mkdir other"))
    assert "the stored fix has changed since that failure" in project.epl("apply", "--dry-run").stderr


def test_lines_may_move(sandbox):
    sandbox.project(files={"a.js": "const a = {};\nconsole.log(a.address.city);\n"}).cycle(
        ("node", "a.js"), {"a.js": "const a = {};\nconsole.log(a.address?.city);\n"}
    )
    source = "const a = {};\nconsole.log(a.address.city);\n"
    project = sandbox.project("blog", {"a.js": source})
    project.fails("node", "a.js")
    project.write({"a.js": f"// one\n// two\n{source}"})
    assert project.ask("last")["suggestions"][0]["advice"].endswith("a.js:4")
    assert project.epl("apply", "--yes").returncode == 0
    project.passes("node", "a.js")


def test_the_last_failure_keeps_no_patch(sandbox, failed):
    assert [path for path in sandbox.store.glob("last/*") if "import os" in path.read_text()] == []


def test_a_failure_that_the_last_release_kept_is_applied_or_refused(sandbox, failed):
    for path in sandbox.store.glob("last/*"):
        document = json.loads(path.read_text())
        for key in ("told", "landmarks"):
            document["record"].pop(key, None)
        path.write_text(json.dumps(document))
    failed.write({"app.py": "print(os.name)\n"})
    assert "app.py has changed since" in failed.epl("apply", "--yes").stderr
    failed.write({"app.py": SOURCE})
    assert failed.ask("apply", "--yes", "--verify")["verified"] is True


def test_a_guess_is_run_only_after_a_warning_and_a_yes(sandbox):
    project = sandbox.project(files={"a.js": "require('zod-not-there');\n", "package.json": "{}\n"})
    project.epl("save", "--error", "Error: Cannot find module 'clsx'", "--fix", "Ran: npm i clsx")
    said = project.fails("node", "a.js")
    assert "Run `npm i zod-not-there` (a guess" in said
    assert "Try: epl apply" not in said
    assert "only after a yes, on a terminal" in project.epl("apply", "--yes").stderr
    screen = project.terminal(EPL, "apply", "--yes")
    assert "anyone can publish" in screen.expect(r"Run `npm i zod-not-there`\? \[y/N\]")
    screen.type("n\r")
    assert screen.finish() == 1


@pytest.mark.parametrize(("way", "doubt"), [("undo", "you undid it here"), ("reject", "you rejected it")])
def test_what_was_taken_back_is_silent_until_it_has_worked(failed, way, doubt):
    if way == "undo":
        failed.epl("apply", "--yes")
    assert failed.epl(way).returncode == 0
    assert "err-" not in failed.fails(*APP)
    done = failed.epl("apply", "--yes")
    assert done.stderr == f"epl: not applied: {doubt}. To try it all the same: epl apply err-001.1\n"
    assert (done.returncode, failed.read("app.py")) == (1, SOURCE)

    failed.write({"app.py": MENDED})
    failed.passes(*APP)
    failed.epl("forget", "err-001.2", "--yes")  # what was just learned
    failed.write({"app.py": SOURCE})
    assert "Try: epl apply" in failed.fails(*APP)


def test_an_undone_fix_can_be_named_and_is_shown_for_other_errors_and_projects(sandbox, failed):
    failed.epl("apply", "--yes")
    failed.epl("undo")
    assert "Try: epl apply" in failed.copy("other").fails(*APP)
    failed.write({"more.py": "print(sys.argv)\n"})
    assert "Try: epl apply" in failed.fails("python", "more.py")
    failed.fails(*APP)
    assert failed.ask("apply", "err-001", "--yes", "--verify")["verified"] is True
    assert list(sandbox.store.glob("setbacks/*")) == []


def test_another_fix_that_comes_to_the_undone_patch_is_silent_too(sandbox, failed):
    sandbox.project("third", {"app.py": "sys.argv\n"}).cycle(APP, {"app.py": "import sys\nsys.argv\n"})
    failed.fails(*APP)
    failed.epl("apply", "--yes")
    failed.epl("undo")
    assert len(sandbox.fixes()) == 2
    assert "err-" not in failed.fails(*APP)


def test_a_fix_that_was_rolled_back_is_silent_and_fails_once(sandbox, taught):
    project = sandbox.project("blog", {"app.py": SOURCE, "frozen.txt": ""})
    (project / "frozen.txt").write_text(project.call(APP).stderr)
    always_fails = ("sh", "-c", "cat frozen.txt; exit 1")
    project.fails(*always_fails)
    assert project.ask("apply", "--yes", "--verify")["verified"] is False
    assert "err-" not in project.fails(*always_fails)
    assert project.ask("apply", "err-001", "--yes", "--verify")["verified"] is False
    assert record(sandbox) == (0, 1)


def test_forget_covers_what_was_taken_back(sandbox, failed):
    failed.epl("reject")
    assert len(list(sandbox.store.glob("setbacks/*"))) == 1
    failed.epl("forget", "err-001", "--yes")
    assert list(sandbox.store.glob("setbacks/*")) == []


def test_a_fix_that_is_followed_in_its_adapted_form_has_worked(sandbox, taught):
    source = "print(Decimal(1))\n"
    project = sandbox.project("blog", {"app.py": source})
    assert "from decimal import Decimal" in project.fails(*APP)
    project.write({"app.py": f"from decimal import Decimal\n{source}"})
    project.passes(*APP)
    assert record(sandbox) == (1, 0)


def test_a_fix_that_was_named_and_never_shown_has_worked(sandbox, taught):
    project = sandbox.project("blog", {"app.py": SOURCE})
    project.epl("run", "-q", "--", *APP)
    project.epl("apply", "--yes")
    project.passes(*APP)
    assert record(sandbox) == (1, 0)


def test_a_fix_that_is_verified_for_two_errors_of_a_cycle_has_worked_once(sandbox, taught):
    project = sandbox.project("blog", {"app.py": "os.sep\nsys.argv\nmath.pi\n"})
    project.fails(*APP)
    for _ in range(3):
        assert project.ask("apply", "err-001.1", "--yes", "--verify")["verified"] is True
    assert record(sandbox) == (1, 0)


def test_a_fix_that_is_made_by_hand_for_two_errors_of_a_cycle_has_worked_once(sandbox):
    def cycle(name):
        project = sandbox.project(name, {"a.c": "int a\n", "b.c": "int b\n"})
        output = "a.c:1:6: error: expected ';' after 'a'\nb.c:1:6: error: expected ';' after 'b'"
        project.teach(output, {"a.c": "int a;\n", "b.c": "int b;\n"})
        return [fix["worked"] for fix in sandbox.fixes()]

    assert cycle("one") == [0]
    assert cycle("two") == [1]
