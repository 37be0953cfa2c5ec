import pytest

from support import BROKEN, MENDED

APP = ("python", "app.py")


def test_what_is_stored(sandbox):
    manifest = '{"dependencies": {"next": "15", "react": "19"}}'
    project = sandbox.project(files={"package.json": manifest, "index.ts": "import { a } from './utils';\n"})
    message = "error TS2307: Cannot find module './utils' or its corresponding type declarations."
    project.teach(f"index.ts(1,19): {message}", {"index.ts": "import { a } from './lib/utils';\n"})
    (pattern,) = sandbox.ask("list")
    expected = {
        "id": "err-001",
        "category": "type",
        "error_normalized": message.replace("./utils", "[path]"),
        "error_raw_example": message,
        "error_code": "TS2307",
        "fix_summary": "Change './utils' to './lib/utils' in index.ts",
        "file_types": [".ts"],
        "language": "typescript",
        "framework": "next.js",
        "occurrence_count": 1,
        "tags": ["typescript", "next.js", "tsc"],
    }
    assert {key: pattern[key] for key in expected} == expected
    assert "./lib/utils" in pattern["fix_example"] and pattern["first_seen"] <= pattern["last_seen"]


@pytest.mark.parametrize(
    ("command", "broken", "mended", "elsewhere", "summary"),
    [
        (APP, BROKEN, MENDED, "json.load(0)\n", "Add `import json` to app.py"),
        (
            ("node", "app.js"), "path.join('a');\n", "const path = require('path');\npath.join('a');\n",
            "\nconsole.log(path.sep);\n", "Add `const path = require('path');` to app.js",
        ),
    ],
    ids=["python", "node"],
)  # fmt: skip
def test_the_loop_with_real_tools(sandbox, command, broken, mended, elsewhere, summary):
    name = command[-1]
    assert sandbox.project("one", {name: broken}).cycle(command, {name: mended}) == ""
    done = sandbox.project("two", {name: elsewhere}).run(*command)
    assert "Known error pattern found (err-001, seen 2 times):" in done.stderr
    assert f"  Usual fix: {summary}\n" in done.stderr
    assert "err-001" not in done.stdout


@pytest.mark.parametrize(
    ("before", "after", "summary"),
    [
        ("let items = f();\n", "let mut items = f();\n", "Change `let items = f();` to `let mut items = f();` in a.x"),
        ("a\nb()\n", "a\n", "Remove `b()` from a.x"),
        ("all:\n    cc a\n", "all:\n\tcc a\n", "Indent `cc a` with a tab in a.x"),
        ("a\r\nb\r\n", "a\nb\n", "Change the line ends of a.x to LF"),
        ("a\n", None, "Delete the file a.x"),
    ],
)
def test_summaries_say_what_changed(sandbox, before, after, summary):
    sandbox.project(files={"a.x": before}).teach("error: wrong", {"a.x": after})
    assert sandbox.only_fix()["summary"] == summary


def test_a_known_error_counts_once_a_cycle_and_keeps_other_fixes(sandbox, taught):
    other = sandbox.project("other", {"app.py": BROKEN})
    assert "Known error" in other.fails(*APP)
    reminder = other.fails(*APP).splitlines()
    assert reminder[-1] == "epl: still err-001: Add `import json` to app.py" and "NameError" in reminder[-2]
    other.write({"app.py": BROKEN.replace("json.dumps", "str")})
    other.passes(*APP)
    (pattern,) = sandbox.ask("list")
    assert (pattern["occurrence_count"], [fix["id"] for fix in pattern["fixes"]]) == (2, ["err-001.1", "err-001.2"])


def test_the_same_edit_counts_as_worked(sandbox, taught):
    sandbox.project("same", {"app.py": "json.dumps(1)\n"}).cycle(APP, {"app.py": "import json\njson.dumps(1)\n"})
    assert [fix["worked"] for fix in sandbox.fixes()] == [1]
    sandbox.project("alike", {"app.py": "os.getpid()\n"}).cycle(APP, {"app.py": "import os\nos.getpid()\n"})
    assert [fix["worked"] for fix in sandbox.fixes()] == [2, 0]


@pytest.mark.parametrize(
    ("error", "second_line", "fixes_kept"),
    [
        ("error: too many arguments were supplied", "area = widen(top, true)", 1),
        ("error: too many arguments were supplied", "size = narrow(box, true)", 2),
        ("error: too many arguments were supplied", "size = twice(widen(box(), true))", 1),
        ("AssertionError: assert 1 == 2", "size = widen(box, true)", 1),
        ("AssertionError: assert 1 == 2", "area = widen(top, true)", 2),
    ],
)
def test_the_same_edit_is_kept_again_where_the_first_would_not_serve(sandbox, error, second_line, fixes_kept):
    project = sandbox.project()
    for line in ("size = widen(box, true)", second_line):
        project.write({"app.py": f"{line}\n"})
        project.teach(f"app.py:1: {error}", {"app.py": line.replace(", true", "") + "\n"})
    assert len(sandbox.fixes()) == fixes_kept


@pytest.mark.parametrize(("second_type", "fixes_kept"), [("Cart", 1), ("Order", 2)])
def test_a_member_that_is_renamed_for_two_types_is_kept_for_each(sandbox, second_type, fixes_kept):
    project = sandbox.project()
    for kind, line in (("Cart", "thing.sum_up()\n"), (second_type, "print(other.sum_up())\n")):
        project.write({"app.py": line})
        error = f"app.py:1: AttributeError: '{kind}' object has no attribute 'sum_up'"
        project.teach(error, {"app.py": line.replace("sum_up", "total")})
    assert len(sandbox.fixes()) == fixes_kept


def test_what_is_not_an_error(sandbox):
    sandbox.configure("answer_commands = ['grep', 'sh -c false']")
    project = sandbox.project(files={"a": "a\n"})
    assert project.epl("run", "--expect-failure", "--", "false").returncode == 1
    project.fails("grep", "b", "a")
    project.fails("sh", "-c", "false")
    project.fails("sh", "-c", "kill -INT $$")
    project.fails("false", env={"EPL_DISABLE": "1"})
    assert project.ask("status") == []
    project.fails("diff", "a", "/dev/null")  # no longer in the list
    assert len(project.ask("status")) == 1


def test_an_ignored_project_leaves_no_trace(sandbox):
    sandbox.configure(f"ignore_projects = ['{sandbox.folder}/client*']")
    sandbox.project("clients/acme", {"app.py": BROKEN}).cycle(APP, {"app.py": MENDED})
    assert sandbox.files_holding("acme") == sandbox.files_holding("app.py") == []


def test_nothing_changed_stores_no_fix_and_is_said_next_time(sandbox):
    project = sandbox.project(files={"a.py": ""})
    project.teach("error: the socket hung up", {})
    assert (sandbox.ask("list"), sandbox.fixes(), project.ask("status")) == ([], [], [])
    assert "gone away by itself before (1 time)" in project.fail_with("error: the socket hung up")


def test_quiet_and_verbose(sandbox, taught):
    project = sandbox.project("other", {"app.py": BROKEN})
    assert "err-001" not in project.epl("run", "-q", "--", *APP).stderr
    project.write({"app.py": MENDED})
    assert "learned err-001.1" in project.epl("run", "-v", "--", *APP).stderr


def test_a_nested_run_is_recorded_once(sandbox):
    project = sandbox.project()
    project.fails("epl", "run", "--", "false")
    assert [cycle["command"][0] for cycle in project.ask("status")] == ["epl"]


def test_a_fix_that_only_removed_a_line_is_weighed_for_another_name(sandbox):
    project = sandbox.project(files={"app.py": "print(1)\nprint(result)\n"})
    project.cycle(("python", "app.py"), {"app.py": "print(1)\n"})
    project.write({"app.py": "print(1)\nprint(total)\n"})
    assert "Usual fix" not in project.fails("python", "app.py")
