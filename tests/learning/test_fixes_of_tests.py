"""A failed test's stack seldom reaches the code at fault. Its fix is told from other work all the same."""

import pytest

from edit_cases import added, edits_between, kept, paths
from epl_run.learning import relevance
from epl_run.learning.clues import Clues
from epl_run.model import Error
from epl_run.project import Project

TEST = """\
from shop import checkout


def test_checkout():
    order = [2, 3]
    assert checkout(order) == 5


def test_other():
    assert checkout([]) == 0
"""
CART = """\
RATE = 1


def total(prices):
    amount = max(prices)
    return amount * RATE


def weight(parcels):
    heaviest = max(parcels)
    return heaviest + 1
"""
FILES = {
    "test_shop.py": TEST,
    "shop.py": "from cart import total\n\n\ndef checkout(order):\n    return rounded(order)\n\n\n"
    "def rounded(order):\n    cents = total(order)\n    return cents\n",
    "cart.py": CART,
    "mail.py": "def send():\n    return 1\n",
    "pyproject.toml": 'dependencies = ["rich"]\n',
    "web/cart.js": "function total() {\n  return 1;\n}\n",
    "examples/shop.py": "def checkout():\n    return 1\n",
}
MENDED = CART.replace("max(prices)", "sum(prices)")
MEND = "amount = sum(prices)"


def failed(path, line, test, files):
    source = files[path].split("\n")[line - 1]
    return Error("assert 3 == 5", category="test", file=path, line=line, test=test, source=source, context=source)


ERROR = failed("test_shop.py", 6, "test_checkout", FILES)


@pytest.fixture
def fix(tmp_path):
    def choose(after, files=FILES, error=ERROR):
        for path, text in (files | after).items():
            if text is not None:
                (tmp_path / path).parent.mkdir(exist_ok=True)
                (tmp_path / path).write_text(text)
        return kept(error, files, after, Project(str(tmp_path)))

    return choose


def changed(path, old, new):
    text = MENDED if path == "cart.py" else FILES[path]
    assert old in text
    return {path: text.replace(old, new)}


@pytest.mark.parametrize(
    "other_work",
    [
        changed("mail.py", "1", "2"),
        changed("cart.py", "+ 1", "+ 2"),
        changed("web/cart.js", "1", "2"),
        changed("examples/shop.py", "1", "2"),
        changed("pyproject.toml", "rich", "textual"),
        changed("test_shop.py", "== 0", "== 0.0"),
        changed("shop.py", "cents", "pennies"),
        changed("shop.py", "rounded(order):", "rounded(order: list[int]) -> int:"),
        changed("shop.py", "total(order)", "total( order )"),
        changed("shop.py", "return cents", "return cents  # type: ignore"),
        changed("shop.py", "    return cents", "    print(cents)\n    return cents"),
        changed("cart.py", "RATE = 1\n", "RATE = 1\n__version__ = '1.2'\n"),
        changed("cart.py", "\n\ndef weight", "\n\ndef refund(prices):\n    return 0\n\n\ndef weight"),
        changed("cart.py", "    amount =", "    print('DEBUG', prices)\n    amount ="),
        {"notes.py": "def later():\n    return 1\n"},
        {"scratch.py": "from cart import total\nprint(total([1]))\n"},
        {"cart2.py": CART},
    ],
    ids=lambda files: next(iter(files)),
)
def test_other_work_stays_out(fix, other_work):
    assert added(fix({"cart.py": MENDED} | other_work)) == [MEND]


@pytest.mark.parametrize(
    ("other_half", "lines"),
    [
        (changed("shop.py", "return cents", "return round(cents)"), ["return round(cents)"]),
        (changed("cart.py", "RATE = 1", "RATE = 2"), ["RATE = 2"]),
        (changed("cart.py", "amount", "owed"), ["return owed * RATE"]),
    ],
)
def test_all_that_the_test_runs_stays_in(fix, other_half, lines):
    found = added(fix({"cart.py": MENDED} | changed("mail.py", "1", "2") | other_half))
    assert [line for line in found if "sum(prices)" not in line] == lines and len(found) == 2


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "    for n in prices:\n        n += 1\n        return n\n",
            "    for n in prices:\n        n += 1\n    return n\n",
        ),
        ("    return ','.join(prices)\n", "    return ', '.join(prices)\n"),
        ("    return (prices)\n", "    return (prices,)\n"),
    ],
)
def test_what_looks_like_layout_may_be_the_fix(fix, before, after):
    files = FILES | {"cart.py": f"def total(prices):\n{before}"}
    assert paths(fix({"cart.py": f"def total(prices):\n{after}"} | changed("mail.py", "1", "2"), files)) == ["cart.py"]


def test_a_data_file_that_the_code_reads_is_the_fix(fix):
    files = FILES | {"cart.py": "def total(prices):\n    return load('rates.json')\n", "rates.json": "[1]\n"}
    assert paths(fix({"rates.json": "[2]\n"} | changed("mail.py", "1", "2"), files)) == ["rates.json"]


def test_what_is_typed_beside_the_mend_is_cut_off(fix):
    files = FILES | {"cart.py": "def total(prices):\n    prices.sort()\n"}
    more = "    # Add them up.\n    print('here')\n    return sum(prices)\n\n\ndef refund():\n    return 0\n"
    assert added(fix({"cart.py": files["cart.py"] + more}, files)) == ["return sum(prices)"]


def test_a_new_function_is_known_though_the_diff_starts_it_with_a_bracket(fix):
    code = "func A() int {\n\treturn 1\n}\n\nfunc Total() int {\n\treturn 2\n}\n"
    files = {"a.go": code, "a_test.go": "func TestIt(t *testing.T) {\n\tcheck(A(), Total())\n}\n"}
    after = {"a.go": code.replace("1", "3") + "\nfunc unused() int {\n\treturn 4\n}\n"}
    assert added(fix(after, files, failed("a_test.go", 2, "TestIt", files))) == ["return 3"]


HANDLERS = {
    "render.py": "def render(kind):\n    return globals()['on_' + kind]()\n\n\n"
    "def on_a():\n    return 1\n\n\ndef on_b():\n    return 2\n",
    "test_it.py": "from render import render\n\n\ndef test_footnote_spacing():\n    assert render(KIND)\n",
}
HANDLER_ERROR = failed("test_it.py", 5, "test_footnote_spacing", HANDLERS)


def test_the_tests_words_decide_where_its_calls_do_not(fix):
    after = {"render.py": HANDLERS["render.py"].replace("1", "footnote.spacing").replace("2", "table.width")}
    assert added(fix(after, HANDLERS, HANDLER_ERROR)) == ["return footnote.spacing"]


def test_nothing_is_stored_where_two_edits_are_as_likely(fix):
    after = {"render.py": HANDLERS["render.py"].replace("1", "3").replace("2", "4")}
    assert fix(after, HANDLERS, HANDLER_ERROR) == []


@pytest.mark.parametrize(("count", "stored"), [(2, 2), (9, 0)])
@pytest.mark.parametrize("error", [Error("it failed"), Error("it failed", category="test", test="end to end")])
def test_of_an_error_that_tells_nothing_only_a_small_mixture_is_stored(fix, error, count, stored):
    files = {f"part{n}.py": f"def step{n}():\n    return {n}\n" for n in range(count)}
    after = {path: text.replace("return ", "return -") for path, text in files.items()}
    assert len(fix(after, files, error)) == stored


def test_an_earlier_edit_counts_only_as_a_part_of_a_later_one():
    before = {"a.py": "def f():\n    return 1\n", "b.py": "X = 1\n", "c.py": "Y = 1\n"}
    after = {"a.py": "def f():\n    return b.TAX\n", "b.py": "TAX = 1\n", "c.py": "Y = 2\n"}
    later, *earlier = edits_between(before, after)
    clues = Clues(Error("it failed", category="test", test="end to end"))
    assert paths(relevance.select(clues, [later], [], earlier).edits) == ["a.py", "b.py"]


CHECK = "    assert checkout(order) == 5\n"
HEADER = "def test_checkout"


@pytest.mark.parametrize(
    "test_file",
    [
        None,
        TEST.replace(f"{HEADER}():\n    order = [2, 3]\n{CHECK}", ""),
        TEST.replace(HEADER, f"@pytest.mark.skip(reason='later')\n{HEADER}"),
        TEST.replace(HEADER, f"@pytest.mark.xfail\n{HEADER}"),
        TEST.replace(HEADER, "def off_checkout"),
        TEST.replace(CHECK, ""),
        TEST.replace(CHECK, "    pass\n"),
        TEST.replace(CHECK, "    assert True\n"),
        TEST.replace(CHECK, f"    #{CHECK}"),
        TEST.replace(CHECK, f"    return\n{CHECK}"),
        TEST.replace(CHECK, f"    pytest.skip()\n{CHECK}"),
        f"pytestmark = pytest.mark.skip\n{TEST}",
    ],
)
def test_putting_the_test_out_of_action_is_no_fix(fix, test_file):
    assert fix({"test_shop.py": test_file} | changed("mail.py", "1", "2")) == []


@pytest.mark.parametrize(
    ("path", "test", "before", "after"),
    [
        ("a.test.js", "cart › adds up", "it('adds up', () => {\n  expect(f()).toBe(1);\n});\n", ("it(", "it.skip(")),
        ("a_test.go", "TestIt/one", "func TestIt(t *T) {\n\tt.Error(f())\n}\n", ("{\n", "{\n\tt.Skip()\n")),
        ("a.rs", "tests::adds", "#[test] fn adds() {\n    assert!(f());\n}\n", ("#[test]", "#[ignore]\n#[test]")),
    ],
)
def test_a_skip_in_another_language_is_no_fix(fix, path, test, before, after):
    files = {path: before}
    assert fix({path: before.replace(*after)}, files, failed(path, 2, test, files)) == []


@pytest.mark.parametrize(
    "mend",
    [
        {"test_shop.py": TEST.replace("== 5", "== 3")},
        {"test_shop.py": TEST.replace("[2, 3]", "[5]")},
        {"test_shop.py": TEST.replace(f"{HEADER}(", f"{HEADER}(database")},
        {"cart.py": MENDED, "test_shop.py": TEST.replace("def test_other", "@pytest.mark.skip\ndef test_other")},
    ],
)
def test_mending_the_test_or_skipping_another_is_still_a_fix(fix, mend):
    assert paths(fix(mend | changed("mail.py", "1", "2"))) == [next(iter(mend))]


def test_with_a_real_test_runner(sandbox):
    project = sandbox.project(files={path: FILES[path] for path in FILES if path.endswith(".py")}, git=True)
    after = changed("cart.py", "+ 1", "+ 2") | changed("mail.py", "1", "2")
    project.cycle(("pytest", "-p", "no:cacheprovider", "-k", "checkout"), after)
    assert sandbox.only_fix()["summary"] == "Change `max(prices)` to `sum(prices)` in total() in cart.py"


def test_a_print_of_the_words_that_the_test_expects_is_the_fix(fix):
    thanking = CART.replace("    amount =", "    print('Thank you')\n    amount =")
    after = {"cart.py": thanking} | changed("mail.py", "1", "2")
    assert paths(fix(after, error=ERROR._replace(message="assert 'Thank you' in ''"))) == ["cart.py"]


def test_taking_a_print_out_is_no_part_of_the_fix(fix):
    files = FILES | changed("shop.py", "    return cents", "    print(cents)\n    return cents")
    assert paths(fix({"cart.py": MENDED, "shop.py": FILES["shop.py"]}, files)) == ["cart.py"]


def test_an_attribute_that_the_mended_line_uses_stays_in():
    before = "class A:\n    def __init__(self):\n        pass\n\n    def f(self):\n        return 1 / 0\n"
    after = before.replace("pass", "self.parts = 2").replace("/ 0", "/ self.parts")
    assert len(kept(Error("ZeroDivisionError", file="a.py", line=6), {"a.py": before}, {"a.py": after})) == 2


def test_a_folder_of_examples_is_no_side_work_for_an_error_in_it():
    before = {"examples/a.py": "run(rate)\n", "examples/b.py": "def run():\n    pass\n", "c.py": "x = 1\n"}
    error = Error("TypeError: too many", file="examples/a.py", line=1, source="run(rate)")
    after = {"examples/b.py": "def run(rate):\n    pass\n", "c.py": "x = 2\n"}
    assert paths(kept(error, before, after)) == ["examples/b.py"]


def test_a_far_likelier_edit_that_the_test_outlasted_is_the_first_half_of_its_fix(tmp_path):
    after = {"render.py": HANDLERS["render.py"].replace("1", "footnote.spacing").replace("2", "table.width")}
    (tmp_path / "test_it.py").write_text(HANDLERS["test_it.py"])
    earlier, later = edits_between(HANDLERS, after)
    clues = Clues(HANDLER_ERROR, Project(str(tmp_path)))
    assert relevance.select(clues, [later], [], [earlier]).edits == [earlier, later]


def test_the_constructor_of_what_the_test_calls_is_surely_run(fix):
    code = "class Cart:\n    def __init__(self):\n        self.n = 1\n\n    def total(self):\n        return self.n\n"
    code += "\n    def label(self):\n        return 'a'\n"
    files = {"cart.py": code, "test_it.py": "def test_it(made):\n    assert made.total() == 2\n"}
    after = {"cart.py": code.replace("1", "2").replace("'a'", "'b'")}
    assert added(fix(after, files, failed("test_it.py", 2, "test_it", files))) == ["self.n = 2"]


def test_a_crash_leaves_out_code_that_the_program_does_not_lead_to(fix):
    files = FILES | {"app.py": "from cart import total\nn = total([0])\nprint(1 / n)\n"}
    error = Error("ZeroDivisionError: division by zero", file="app.py", line=3, source="print(1 / n)")
    assert paths(fix({"cart.py": MENDED} | changed("mail.py", "1", "2"), files, error)) == ["cart.py"]


def test_a_new_file_with_a_scratch_name_stays_in_if_the_mend_uses_it(fix):
    after = {"cart.py": CART.replace("max(", "temp.add_up("), "temp.py": "def add_up(ns):\n    return sum(ns)\n"}
    assert sorted(set(paths(fix(after)))) == ["cart.py", "temp.py"]


def test_a_tests_own_variable_is_no_use_of_a_namesake(fix):
    files = {
        "a.test.js": "it('adds up', () => {\n  const order = total(2);\n  expect(order).toBe(2);\n});\n",
        "cart.js": "function total(n) {\n  return 1;\n}\n",
        "show.js": "const order = total(1);\n",
    }
    after = {"cart.js": files["cart.js"].replace("1", "n"), "show.js": "const order = 7;\n"}
    assert paths(fix(after, files, failed("a.test.js", 3, "adds up", files))) == ["cart.js"]


LOCALES = {
    "test/it.test.js": "import '../src/it'\nimport say from '../src'\nit('reads', () => {\n  expect(say(hour));\n});\n",
    "src/index.js": "export default function say(word) {\n  return word;\n}\n",
    "src/it.js": "export const hour = 1;\n",
    "src/be.js": "export const hour = 2;\n",
}


@pytest.mark.parametrize(
    ("index", "expected"),
    [
        ("", ["src/it.js"]),
        ("import './be'\n", ["src/be.js", "src/it.js"]),
        ("require(name)\n", ["src/be.js", "src/it.js"]),
    ],
)
def test_code_that_the_test_never_loads_stays_out(fix, index, expected):
    files = LOCALES | {"src/index.js": index + LOCALES["src/index.js"]}
    after = {"src/it.js": "export const hour = 3;\n", "src/be.js": "export const hour = 4;\n"}
    assert sorted(paths(fix(after, files, failed("test/it.test.js", 4, "reads", files)))) == expected


def test_what_a_neighbouring_test_calls_is_not_surely_run(fix):
    files = {
        "a.test.js": "it('adds up', () => {\n  expect(total());\n});\nit('weighs', () => {\n  expect(weight());\n});\n",
        "cart.js": "function total() {\n  return 1;\n}\nfunction weight() {\n  return 2;\n}\n",
    }
    after = {"cart.js": files["cart.js"].replace("1", "3").replace("2", "4")}
    assert added(fix(after, files, failed("a.test.js", 2, "adds up", files))) == ["return 3;"]


def test_a_missing_module_is_mended_by_the_index_of_its_folder():
    error = Error(
        "Cannot find module '../src/years' from 'a.test.js'", category="environment", file="a.test.js", line=1
    )
    after = {"src/years/index.js": "export default 1\n", "types/years.d.ts": "export default number\n"}
    assert "src/years/index.js" in paths(kept(error, {}, after))


def test_two_doors_to_a_whole_program_are_not_both_taken_for_the_fix(fix):
    steps = "".join(f"def step{n}():\n    return {n}\n\n\n" for n in range(20))
    calls = ", ".join(f"step{n}()" for n in range(20))
    doors = f"def front():\n    {calls}\n    return 'a'\n\n\ndef back():\n    {calls}\n    return 'b'\n"
    files = {
        "app.py": steps + doors,
        "test_it.py": "import app\n\n\ndef test_it():\n    assert app.front() > app.back()\n",
    }
    after = {"app.py": steps + doors.replace("'a'", "'c'").replace("'b'", "'bb'")}
    assert fix(after, files, failed("test_it.py", 5, "test_it", files)) == []
