import json

import pytest

from support import BROKEN, MENDED

APP = ("python", "app.py")
FILLER = "".join(f"\n\ndef step_{n}():\n    return {n}\n" for n in range(6))


def added(fix):
    return [line[1:].strip() for line in fix["diff"].split("\n") if line.startswith("+") and line[:3] != "+++"]


def test_errors_in_turn_each_get_their_edit(sandbox):
    project = sandbox.project(files={"app.py": "print(json.dumps(1))\nprint(1 / 0)\n"})
    project.fails(*APP)
    project.write({"app.py": "import json\nprint(json.dumps(1))\nprint(1 / 0)\n"})
    project.cycle(APP, {"app.py": "import json\nprint(json.dumps(1))\nprint(1 / 2)\n"})
    assert [added(fix) for fix in sandbox.fixes()] == [["import json"], ["print(1 / 2)"]]


@pytest.mark.parametrize("at_once", [False, True])
def test_errors_of_one_run_each_get_their_edit(sandbox, at_once):
    source = "int first_value = {};\nchar *second_value = {};\n"
    project, command = sandbox.project(files={"a.c": source.format("foo", "1 +")}), ("gcc", "-c", "a.c")
    project.fails(*command)
    if not at_once:
        project.write({"a.c": source.format("1", "1 +")})
        project.fails(*command)
    project.write({"a.c": source.format("1", "0")})
    project.passes(*command)
    assert [added(fix) for fix in sandbox.fixes()] == [["int first_value = 1;"], ["char *second_value = 0;"]]


def test_an_error_that_only_followed_from_another_teaches_nothing(sandbox):
    source = "int main() {\n    std::vector<int> primes;\n    return primes.size();\n}\n"
    sandbox.project(files={"a.cpp": source}).cycle(("g++", "-c", "a.cpp"), {"a.cpp": f"#include <vector>\n\n{source}"})
    assert len(sandbox.ask("list")) == 1


def test_a_reverted_attempt_is_kept_as_tried(sandbox):
    project = sandbox.project(files={"app.py": BROKEN})
    project.fails(*APP)
    project.write({"app.py": BROKEN.replace("dumps", "dump")})
    project.cycle(APP, {"app.py": MENDED})
    fix = sandbox.only_fix()
    assert (added(fix), fix["tried"]) == (["import json"], ["Change `dumps` to `dump` in app.py"])
    assert "Tried, did not work" in project.epl("show", "err-001").stdout


def test_an_edit_that_only_hid_the_error_is_not_its_fix(sandbox):
    project = sandbox.project(files={"app.py": BROKEN})
    project.fails(*APP)
    project.write({"app.py": f"import jsno\n{BROKEN}"})
    project.cycle(APP, {"app.py": MENDED})
    assert added(sandbox.fixes()[0]) == ["import json"]


def test_unrelated_work_stays_out_of_the_fix_but_visible(sandbox):
    files = {
        "app.py": BROKEN + FILLER,
        "README.md": "Shop\n",
        "other.py": "x = {'a':1}\n",
        "pyproject.toml": 'version = "1"\n',
    }
    project = sandbox.project(files=files, git=True)
    meanwhile = {
        "app.py": MENDED + FILLER.replace("return 5", "return 50") + "\n\ndef refund():\n    return 0\n",
        "README.md": "Shop, now with json\n",
        "other.py": 'x = {"a": 1}\n',
        "feature.py": "import json\n\n\ndef export():\n    return json.dumps([])\n",
        "pyproject.toml": 'version = "2"\n',
    }
    project.cycle(APP, meanwhile)
    fix = sandbox.only_fix()
    assert (fix["files"], added(fix), fix["summary"]) == (
        ["app.py"],
        ["import json"],
        "Add an import of json to app.py",
    )
    assert "refund" not in project.epl("show", "1").stdout
    assert all(word in project.epl("show", "--full", "1").stdout for word in ("refund", "README.md", "feature.py"))


def test_what_the_fix_depends_on_stays_in(sandbox):
    project = sandbox.project(files={"app.py": "import helpers\n\nprint(total([1]))\n", "helpers.py": "RATE = 2\n"})
    project.cycle(
        APP,
        {
            "app.py": "import helpers\n\nprint(helpers.add_up([1]))\n",
            "helpers.py": "RATE = 2\n\n\ndef add_up(items):\n    return sum(items)\n",
        },
    )
    assert sandbox.only_fix()["files"] == ["app.py", "helpers.py"]


def test_a_failed_test_points_at_the_code_it_calls(sandbox):
    code = "def total(prices):\n    return {}(prices)\n"
    files = {"cart.py": code.format("max"), "mail.py": "def send():\n    return 1\n"}
    project = sandbox.project(
        files=files | {"test_cart.py": "from cart import total\n\ndef test_it():\n    assert total([2, 3]) == 5\n"},
        git=True,
    )
    project.cycle(("pytest",), {"cart.py": code.format("sum"), "mail.py": "def send():\n    return 2\n"})
    assert sandbox.only_fix()["files"] == ["cart.py"]


def test_a_lockfile_is_told_by_its_packages(sandbox):
    def lock(**versions):
        packages = {"": {"name": "shop"}} | {f"node_modules/{name}": {"version": v} for name, v in versions.items()}
        return {"package-lock.json": json.dumps({"name": "shop", "packages": packages}, indent=2)}

    sandbox.project(files=lock(dayjs="1.0.0", ms="2.0.0")).teach(
        "error: out of sync", lock(dayjs="1.1.0", ms="2.0.0", zod="3.0.0")
    )
    assert sandbox.only_fix()["summary"] == "Update dayjs and zod in package-lock.json"


def test_a_pull_is_recorded_as_that_and_is_no_patch(sandbox):
    origin = sandbox.project("origin", {"app.py": BROKEN}, git=True)
    origin.sh("git clone -q . ../clone")
    origin.write({"app.py": MENDED})
    origin.sh("git commit -qam mend")
    clone = sandbox.project("clone")
    clone.fails(*APP)
    clone.sh("git pull -q")
    clone.passes(*APP)
    fix = sandbox.only_fix()
    assert (fix["summary"], fix["diff"]) == ("Ran: git pull, which changed app.py", "")
    other = sandbox.project("other", {"app.py": BROKEN})
    assert "epl apply" not in other.fails(*APP)
    assert (other.epl("apply", "--yes").returncode, other.read("app.py")) == (1, BROKEN)


def test_a_fix_of_ones_own_survives_a_rebase(sandbox):
    project = sandbox.project(files={"app.py": BROKEN}, git=True)
    project.sh("git branch work; echo 1 >other.txt; git add -A; git commit -qm other; git checkout -q work")
    project.fails(*APP)
    project.write({"app.py": MENDED})
    project.sh("git commit -qam mend; git rebase -q main")
    project.passes(*APP)
    assert added(sandbox.only_fix()) == ["import json"]


def test_test_first_work_is_logged_and_not_stored(sandbox):
    project = sandbox.project(files={"cart.py": "RATE = 2\n"}, git=True)
    project.write({"test_cart.py": "import cart\n\ndef test_total():\n    assert cart.total([2]) == 2\n"})
    project.cycle(("pytest",), {"cart.py": "RATE = 2\n\ndef total(prices):\n    return sum(prices)\n"})
    assert (sandbox.ask("list", "--all"), project.ask("status")) == ([], [])
    assert "test-first" in project.ask("log")[0]["resolution"].lower()


def test_a_wider_run_closes_the_narrow_and_the_wide_cycle_with_one_count(sandbox):
    test = "def test_a():\n    assert json.dumps(1)\n"
    project = sandbox.project(files={"test_a.py": test}, git=True)
    project.fails("pytest", "test_a.py")
    project.fails("pytest")
    project.passes("pytest", "--collect-only")
    project.write({"test_a.py": f"import json\n{test}"})
    project.passes("python", "-m", "pytest", "-q")
    (pattern,) = sandbox.ask("list")
    assert (pattern["occurrence_count"], len(pattern["fixes"]), project.ask("status")) == (1, 1, [])


def test_a_changed_flag_is_the_fix(sandbox):
    project = sandbox.project(files={"a.c": "#include <math.h>\nint main(int n) { return sqrt(n); }\n"})
    project.fails("gcc", "a.c")
    project.passes("gcc", "a.c", "-lm")
    fix = sandbox.only_fix()
    assert (fix["summary"], fix["commands"], fix["files"]) == ("Ran: gcc a.c -lm", ["gcc a.c -lm"], [])


def test_a_command_is_the_fix_but_looking_and_failing_are_not(sandbox):
    project = sandbox.project(files={"app.py": "open('reports/a', 'w')\n"})
    project.fails(*APP)
    project.passes("ls")
    project.fails("rmdir", "nothing")
    project.passes("mkdir", "reports")
    project.passes(*APP)
    assert (sandbox.only_fix()["summary"], sandbox.only_fix()["commands"]) == ("Ran: mkdir reports", ["mkdir reports"])


def test_a_command_is_weighed_as_a_hunk_is(sandbox):
    project = sandbox.project(files={"app.py": BROKEN})
    project.fails(*APP)
    project.passes("mkdir", "scratch")
    project.passes("python", "-c", "import json")
    project.write({"app.py": MENDED})
    project.passes(*APP)
    assert sandbox.only_fix()["commands"] == []


def test_a_reformat_is_kept_or_left_whole(sandbox):
    source = "fn eat(s: String) -> usize { s.len() }\n\nfn main() {\n    let count = 0;\n    count += 1;\n"
    source += '    let name = String::from("a");\n    eat(name);\n    println!("{} {}", name, count);\n}\n'
    mended = source.replace("{ s.len() }", "{\n    s.len()\n}").replace("let count", "let mut count")
    project = sandbox.project(files={"main.rs": source}, git=True)
    project.cycle(("rustc", "main.rs", "-o", "../app"), {"main.rs": mended.replace("eat(name)", "eat(name.clone())")})
    added = [[line for line in fix["diff"].split("\n") if line.startswith("+ ")] for fix in sandbox.fixes()]
    assert sorted(added) == [["+    eat(name.clone());"], ["+    let mut count = 0;"]]


@pytest.mark.parametrize(
    ("mended", "files"), [("len(name or '')", ["app.py"]), ("len(six.text(name))", ["app.py", "requirements.txt"])]
)
def test_a_new_dependency_belongs_only_if_the_fix_uses_it(mended, files, sandbox):
    project = sandbox.project(files={"app.py": "name = None\nlen(name)\n", "requirements.txt": "rich\n"})
    error = "app.py:2:1: error: 'name' is possibly None"
    project.teach(error, {"app.py": f"name = None\n{mended}\n", "requirements.txt": "rich\nsix\n"})
    assert sandbox.only_fix()["files"] == files


def test_sed_as_an_editor_is_no_command_of_the_fix(sandbox):
    project = sandbox.project(files={"app.py": "n = 1\nprint('a' + n)\n"})
    for edit, run in (("", project.fails), ("s/+ n/+ int(n)/", project.fails), ("s/int(n)/str(n)/", project.passes)):
        project.passes("sed", "-i", edit, "app.py")
        run("python", "app.py")
    fix = sandbox.only_fix()
    assert (fix["summary"], fix["commands"]) == ("Change `n` to `str(n)` in app.py", [])


def test_what_follows_from_a_syntax_error_learns_nothing(sandbox):
    source = "int main(int argc, char **argv) {\n    int n = argc\n    return n;\n}\n"
    project = sandbox.project(files={"main.c": source})
    project.cycle(
        ("gcc", "-Wall", "-Werror", "-fsyntax-only", "main.c"), {"main.c": source.replace("= argc", "= argc;")}
    )
    assert ["expected" in pattern["error_raw_example"] for pattern in sandbox.ask("list")] == [True]


def test_an_attempt_that_caused_another_error_is_tried_and_its_undoing_no_fix(sandbox):
    project = sandbox.project(files={"m.py": 'import cfg\nprint(cfg.D["host"])\n', "cfg.py": "D = {}\n"}, git=True)
    project.fails("python", "m.py")
    project.write({"m.py": project.read("m.py").replace("host", "hostname")})
    project.cycle(("python", "m.py"), {"m.py": project.sh("git show HEAD:m.py"), "cfg.py": 'D = {"host": 1}\n'})
    fix = sandbox.only_fix()
    assert (fix["files"], fix["tried"]) == (["cfg.py"], ["""Change "host" to "hostname" in m.py"""])


def test_two_failed_tests_each_get_the_edit_to_what_they_call(sandbox):
    tests = "from calc import add\nfrom txt import up\ndef test_add():\n    assert add(1, 2) == 3\n"
    tests += "def test_up():\n    assert up('a') == 'A'\n"
    calc, txt = "def add(a, b):\n    return a - b\n", "def up(s):\n    return s.lower()\n"
    project = sandbox.project(files={"test_a.py": tests, "calc.py": calc, "txt.py": txt}, git=True)
    mended = {"calc.py": calc.replace("-", "+"), "txt.py": txt.replace("lower", "upper")}
    project.cycle(("pytest", "-p", "no:cacheprovider"), mended)
    assert [fix["files"] for fix in sandbox.fixes()] == [["calc.py"], ["txt.py"]]


@pytest.mark.parametrize(
    ("before", "after", "summary"),
    [
        (
            "def a(x,y):\n    return x+y\ndef b():\n    return math.pi\nb( )\n",
            "import math\n\n\ndef a(x, y):\n    return x + y\n\n\ndef b():\n    return math.pi\n\n\nb()\n",
            "Add an import of math to m.py",
        ),
        (
            "def a():\n    return lenn('a')\n\na()\n",
            "import os\n\ndef a():\n    return len('a')\n\ndef feature():\n    return os.sep\n\na()\n",
            "Change `lenn('a')` to `len('a')` in a() in m.py",
        ),
    ],
)
def test_what_only_lies_beside_the_fix_is_left_out(before, after, summary, sandbox):
    sandbox.project(files={"m.py": before}).cycle(("python", "m.py"), {"m.py": after, "new.py": "x = 1\n"})
    assert sandbox.only_fix()["summary"] == summary


def test_a_syntax_check_does_not_close_the_cycle(sandbox):
    project = sandbox.project(files={"z.js": "x.y\n"})
    project.fails("node", "z.js")
    project.passes("node", "--check", "z.js")
    assert len(project.ask("status")) == 1
