"""One bug is one pattern, and two bugs are two fixes, whatever their words."""

import pytest

from edit_cases import edits_between
from epl_run.learning import one_bug
from epl_run.learning.failing import MAX_ERRORS_LEARNED
from epl_run.learning.hiding import is_hidden
from epl_run.learning.lesson import Lesson
from epl_run.model import Error

UNITTEST = ("python", "-m", "unittest")
CHECK = "import unittest\nimport {0}\n\n\nclass Check(unittest.TestCase):\n    def test_{0}(self):\n"
CHECK += "        self.assertTrue({0}.is_{0}_valid())\n"
CODE = "def is_{}_valid():\n    return {}\n"
TOTAL = "def total(prices):\n    return {}(prices)\n"


def files_of_fixes(sandbox):
    return sorted(fix["files"] for fix in sandbox.fixes())


def test_many_tests_that_one_line_fails(sandbox):
    tests = "import pytest\nfrom cart import total\n\n@pytest.mark.parametrize('n', [1, 2, 3])\n"
    tests += "def test_total(n):\n    assert total([n, n]) == 2 * n\n\n"
    tests += "def test_empty():\n    assert total([]) == 0\n\ndef test_text():\n    assert str(total([1, 2])) == '3'\n"
    project = sandbox.project(files={"cart.py": TOTAL.format("max"), "test_cart.py": tests}, git=True)
    project.cycle(("pytest",), {"cart.py": TOTAL.format("sum")})
    (pattern,) = sandbox.ask("list", "--all")
    assert (pattern["occurrence_count"], [fix["worked"] for fix in pattern["fixes"]]) == (1, [0])


def test_errors_that_follow_from_one_missing_header(sandbox):
    source = "int main(void) {\n    FILE *log = stderr;\n    return log == NULL;\n}\n"
    sandbox.project(files={"a.c": source}).cycle(("gcc", "-c", "a.c"), {"a.c": f"#include <stdio.h>\n{source}"})
    assert len(sandbox.ask("list", "--all")) == 1


def test_a_test_that_fails_with_other_values_after_a_wrong_edit(sandbox):
    test = (
        "from cart import label\n\ndef test_label():\n    assert label() == 'Tea pot', f'the label reads {label()!r}'\n"
    )
    code = "def label():\n    return {!r}\n"
    project = sandbox.project(files={"cart.py": code.format("tea"), "test_cart.py": test}, git=True)
    project.fails("pytest")
    project.write({"cart.py": code.format("pot")})
    project.cycle(("pytest",), {"cart.py": code.format("Tea pot")})
    fix = sandbox.only_fix()
    assert "-    return 'tea'" in fix["diff"] and "pot" in str(fix["tried"])


def test_one_install_is_kept_for_each_package_that_it_brought(sandbox):
    project = sandbox.project(files={"a.py": "import yaml\nimport toml\n"})
    project.fail_with("a.py:1:0: E0401: Unable to import 'yaml' (import-error)\n"
                      "a.py:2:0: E0401: Unable to import 'toml' (import-error)")  # fmt: skip
    project.epl("hook", "note", env={"EPL_LINE": "pip install pyyaml toml"})
    project.now_passes()
    assert len(sandbox.ask("list")) == 2


@pytest.fixture
def two_bugs(sandbox):
    files = {}
    for name in ("cart", "user"):
        files |= {f"test_{name}.py": CHECK.format(name), f"{name}.py": CODE.format(name, False)}
    return sandbox.project(files=files, git=True)


@pytest.mark.parametrize("fails_alone_first", [True, False])
def test_a_second_fix_for_the_same_words_is_kept(sandbox, two_bugs, fails_alone_first):
    two_bugs.fails(*UNITTEST)
    if fails_alone_first:
        two_bugs.fails(*UNITTEST, "test_cart")
    two_bugs.write({"cart.py": CODE.format("cart", True)})
    two_bugs.passes(*UNITTEST, "test_cart")
    two_bugs.write({"user.py": CODE.format("user", True)})
    two_bugs.passes(*UNITTEST)
    assert files_of_fixes(sandbox) == [["cart.py"], ["user.py"]]
    assert [fix["worked"] for fix in sandbox.fixes()] == [0, 0]


def test_the_same_name_error_in_another_file_is_learned(sandbox):
    project = sandbox.project(files={"a.py": "print(rate)\n", "b.py": "print(rate)\n"})
    project.fails("python", "a.py")
    project.fails("python", "b.py")
    project.write({"a.py": "rate = 1\nprint(rate)\n"})
    project.passes("python", "a.py")
    project.write({"b.py": "print('rate')\n"})
    project.passes("python", "b.py")
    assert files_of_fixes(sandbox) == [["a.py"], ["b.py"]]


def test_an_error_that_returns_after_its_fix_was_stored_is_learned_again(sandbox, two_bugs):
    two_bugs.fails(*UNITTEST)
    two_bugs.cycle((*UNITTEST, "test_cart"), {"cart.py": CODE.format("cart", True)})
    two_bugs.write({"cart.py": CODE.format("cart", False), "user.py": CODE.format("user", True)})
    two_bugs.cycle(UNITTEST, {"cart.py": CODE.format("cart", "1 > 0")})
    assert files_of_fixes(sandbox) == [["cart.py"], ["cart.py"], ["user.py"]]


def test_a_bug_that_a_narrower_cycle_has_taught_is_not_stored_for_another_test(sandbox):
    test = "from cart import total\n\ndef test_{}():\n    assert total([1, 2]) == 3\n"
    files = {"cart.py": TOTAL.format("max"), "test_a.py": test.format("a"), "test_b.py": test.format("b")}
    project = sandbox.project(files=files, git=True)
    project.fails("pytest", "test_a.py")
    project.cycle(("pytest", "test_b.py"), {"cart.py": TOTAL.format("sum")})
    project.passes("pytest", "test_a.py")
    assert len(sandbox.ask("list", "--all")) == 1


def test_a_debugging_print_is_no_attempt_and_its_removal_no_fix(sandbox):
    def app(header="", debugging="", divisor=0):
        body = f"{debugging}    text = json.dumps(1)\n    return 1 / {divisor}\n"
        return {"app.py": f"{header}def share():\n{body}\nshare()\n"}

    project, command = sandbox.project(files=app()), ("python", "app.py")
    project.fails(*command)
    project.write(app("import json\n", "    print('here')\n"))
    project.cycle(command, app("import json\n", divisor=2))
    changed = [[line for line in fix["diff"].split("\n")[2:] if line.startswith(("+", "-"))] for fix in sandbox.fixes()]
    assert [lines[-1] for lines in changed] == ["+import json", "+    return 1 / 2"]
    assert not any("print" in str(lines) for lines in changed)
    assert [fix["tried"] for fix in sandbox.fixes()] == [[], []]


def test_a_second_fix_is_kept_though_both_bugs_were_in_functions_of_one_name(sandbox):
    files = {}
    for name in ("cart", "user"):
        test = CHECK.format(name).replace(f"is_{name}_valid", "ok")
        files |= {f"test_{name}.py": test, f"{name}.py": "def ok(): return False\n"}
    project = sandbox.project(files=files, git=True)
    project.fails(*UNITTEST)
    project.fails(*UNITTEST, "test_cart")
    project.write({"cart.py": "def ok(): return True\n"})
    project.passes(*UNITTEST, "test_cart")
    project.write({"user.py": "def ok(): return 1 == 1\n"})
    project.passes(*UNITTEST)
    assert files_of_fixes(sandbox) == [["cart.py"], ["user.py"]]


@pytest.mark.parametrize(
    "half_made",
    ["def total(prices):\n    return math.fsum(prices)\n", "ADD = math.fsum\n" + TOTAL.format("ADD")],
    ids=["the test crashes", "no test runs"],
)
def test_a_fix_is_whole_though_its_first_half_hid_the_failed_check(sandbox, half_made):
    test = "from cart import total\n\ndef test_total():\n    assert total([1, 2]) == 3\n"
    project = sandbox.project(files={"cart.py": TOTAL.format("max"), "test_cart.py": test}, git=True)
    project.fails("pytest")
    project.write({"cart.py": half_made})
    project.cycle(("pytest",), {"cart.py": "import math\n\n\n" + half_made})
    of_the_check, of_the_import = sorted(sandbox.ask("list", "--all"), key=lambda pattern: pattern["id"])
    assert "+import math" in of_the_check["fixes"][0]["diff"] and "fsum" in of_the_check["fixes"][0]["diff"]
    assert of_the_import["fixes"][0]["summary"] == "Add an import of math to cart.py"


def test_a_test_that_gets_further_has_had_its_first_fix(sandbox):
    test = "import cart\n\ndef test_it():\n    assert cart.total([1, 2]) == 3\n    cart.send()\n"
    files = {"cart.py": "from mail import send\n" + TOTAL.format("max"), "mail.py": "def send():\n    os.getcwd()\n"}
    project = sandbox.project(files=files | {"test_cart.py": test}, git=True)
    project.fails("pytest")
    project.write({"cart.py": files["cart.py"].replace("max", "sum")})
    project.cycle(("pytest",), {"mail.py": "import os\n" + files["mail.py"]})
    assert files_of_fixes(sandbox) == [["cart.py"], ["mail.py"]]


def test_a_fix_is_whole_though_its_first_half_crashed_in_another_way(sandbox):
    test = "from cart import total\n\ndef test_total():\n    total([])\n"
    code = "def total(prices):\n    found = {}\n    prices.sort()\n    found.{}(1)\n    return found.pop(0)\n"
    files = {"cart.py": code.format("set()", "add"), "test_cart.py": test}
    project = sandbox.project(files=files, git=True)
    project.fails("pytest")
    project.write({"cart.py": code.format("[]", "add")})
    project.cycle(("pytest",), {"cart.py": code.format("[]", "append")})
    diff = project.ask("show", "err-001")["fixes"][0]["diff"]
    assert "+    found = []" in diff and "+    found.append(1)" in diff


def test_a_definition_that_is_written_anew_is_one_fix_for_both_its_tests(sandbox):
    tests = "import copy, pickle\nfrom marks import missing\n\ndef test_pickle():\n    pickle.dumps(missing)\n\n"
    tests += "def test_copy():\n    assert copy.copy(missing) is missing\n"
    old = "SIZE = 1\nmissing = type('MissingType', (), {})()\n"
    new = "class _Mark:\n    def __reduce__(self):\n        return 'missing'\n\n\nmissing = _Mark()\nSIZE = 1\n"
    project = sandbox.project(files={"marks.py": old, "test_marks.py": tests}, git=True)
    project.cycle(("pytest",), {"marks.py": new})
    diff = sandbox.only_fix()["diff"]
    assert "+missing = _Mark()" in diff and "-missing = type" in diff


def test_a_fix_that_was_begun_before_its_test_ran_alone_is_whole(sandbox):
    test = "from cart import total\n\ndef test_total():\n    assert total([1, 2]) == 6\n\ndef test_other():\n    pass\n"
    code = "def total(prices):\n    amount = {}(prices)\n    prices.clear()\n    return amount * {}\n"
    project = sandbox.project(files={"cart.py": code.format("max", 1), "test_cart.py": test}, git=True)
    project.fails("pytest")
    project.write({"cart.py": code.format("sum", 1)})
    project.cycle(("pytest", "test_cart.py::test_total"), {"cart.py": code.format("sum", 2)})
    project.passes("pytest")
    fix = sandbox.only_fix()
    assert "+    amount = sum(prices)" in fix["diff"] and "+    return amount * 2" in fix["diff"]
    assert (fix["worked"], project.ask("status")) == (0, [])


def test_an_error_that_comes_midway_does_not_repeat_the_lines_of_the_fix():
    mended = {"cart.py": "BASE = 2\nSIZE = 1\nRATE = BASE\n"}
    whole = edits_between({"cart.py": "SIZE = 1\nRATE = 1\n"}, mended)
    rest = edits_between({"cart.py": "SIZE = 1\nRATE = BASE\n"}, mended)
    found = [Lesson(Error("assert 1 == 2", test="test_rate"), whole, [], whole, [], start=0, end=2)]
    midway = Error("NameError: name 'BASE' is not defined", file="cart.py", line=2)
    one_bug.add_or_merge(found, Lesson(midway, rest, [], rest, [], start=1, end=2))
    assert [lesson.edits for lesson in found] == [whole]


@pytest.mark.parametrize(("count", "expected"), [(3, False), (MAX_ERRORS_LEARNED, True)])
def test_a_failed_test_may_be_among_the_errors_that_were_not_kept(count, expected):
    later = [Error("TypeError: too few", test=f"test_{n}") for n in range(count)]
    assert is_hidden(Error("assert 1 == 2", test="test_total"), later) == expected


def test_a_second_test_of_the_same_bug_does_not_take_later_work_for_its_fix(sandbox):
    tests = "from app import run\n\ndef test_total():\n    assert run()[0] == 1\n\n"
    tests += "def test_footnote_spacing():\n    assert run()[0], 'footnote spacing'\n"
    code = "def run():\n    return [globals()['on_' + kind]() for kind in 'ab']\n\n\n"
    code += "def on_a():\n    return {}\n\n\ndef on_b():\n    return {!r}\n"
    project = sandbox.project(files={"app.py": code.format(0, ""), "test_it.py": tests}, git=True)
    project.fails("pytest")
    project.write({"app.py": code.format(1, "")})
    project.passes("pytest", "test_it.py::test_total")
    project.write({"app.py": code.format(1, "footnote spacing")})
    project.passes("pytest")
    assert "footnote" not in sandbox.only_fix()["diff"]


def test_tests_that_fail_together_are_not_each_given_a_guess(sandbox):
    tests = "from app import run\n\ndef test_table_width():\n    assert run()[0], 'table width'\n\n"
    tests += "def test_footnote_spacing():\n    assert run()[0], 'footnote spacing'\n"
    code = "def run():\n    return [globals()['on_' + kind]() for kind in 'ab']\n\n\n"
    code += "def on_a():\n    return {!r}\n\n\ndef on_b():\n    return {!r}\n"
    project = sandbox.project(files={"app.py": code.format("", ""), "test_it.py": tests}, git=True)
    project.cycle(("pytest",), {"app.py": code.format("table width", "footnote spacing")})
    assert "footnote" not in sandbox.only_fix()["diff"]
