"""A summary quotes whole expressions, and names the function."""

import pytest

from edit_cases import edits_between, kept
from epl_run.changes.edits import Edit
from epl_run.learning.summary import example, summarize
from epl_run.model import Error

LONG = "first_argument, second_argument, third_argument, fourth_argument"


def summary(path, before, after):
    return summarize(edits_between({path: before}, {path: after}), [])


@pytest.mark.parametrize(
    ("before", "after", "clause"),
    [
        ("return max(prices)", "return sum(prices)", "`max(prices)` to `sum(prices)`"),
        ("if n > 0:\n        pass", "if n >= 0:\n        pass", "`n > 0` to `n >= 0`"),
        ("return ok and n > 0", "return ok and n > 1", "`n > 0` to `n > 1`"),
        ("return 0", "return 1", "`return 0` to `return 1`"),
        ("n = 0", "n = -1", "`n = 0` to `n = -1`"),
        ("n += a", "n -= a", "`n += a` to `n -= a`"),
        ("x = round(a, 1) * 2", "x = round(a, 2) * 2", "`round(a, 1) * 2` to `round(a, 2) * 2`"),
        ("x = f(a) + f(x)", "x = f(a, 1) - f(y)", "`f(a) + f(x)` to `f(a, 1) - f(y)`"),
        ("x = rows[1:]", "x = rows[2:]", "`rows[1:]` to `rows[2:]`"),
        ("x = s.lower()", "x = s.upper()", "`s.lower()` to `s.upper()`"),
        ("x = 'a' + n", "x = 'a' + str(n)", "`n` to `str(n)`"),
        ("x = d['a']", "x = d['b']", "'a' to 'b'"),
        ("x = a or b", "x = a and b", "`a or b` to `a and b`"),
        ("f(\n        a,\n        1,\n    )", "f(\n        a,\n        2,\n    )", "`f(a, 1)` to `f(a, 2)`"),
        ("x = (a\n        + b)", "x = (a\n        - b)", "`a + b` to `a - b`"),
        ("return a and b", "return a and c\n    d()", "`return a and b` to `return a and c; d()`"),
        ("print(f(x)", "print(f(x))", "`print(f(x)` to `print(f(x))`"),
        (
            f"run({LONG}, 1)",
            f"run({LONG}, 2)",
            "`run(first_argument, …fourth_argument, 1)` to `run(first_argument, …fourth_argument, 2)`",
        ),
    ],
)
def test_a_whole_expression_is_quoted(before, after, clause):
    said = summary("cart.py", f"def total():\n    {before}\n", f"def total():\n    {after}\n")
    assert said == f"Change {clause} in total() in cart.py"


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", "class A:\n    def total(self):\n        return map(lambda n: n > 0, [])\n"),
        ("a.js", "const total = (n) => {\n  return rows.filter((n) =>\n    n > 0);\n};\n"),
        ("a.js", "A.prototype.total = function (n) {\n  return n > 0;\n};\n"),
        ("a.ts", "class A {\n  total(n: number) {\n    if (n > 0) {\n      f();\n    }\n  }\n}\n"),
        ("a.c", "static int *\ntotal(int n)\n{\n    return n > 0;\n}\n"),
        ("a.cpp", "int A::total(int n) {\n    return n > 0;\n}\n"),
        ("a.rs", "impl A {\n    fn total(&self) -> bool {\n        n > 0\n    }\n}\n"),
        ("a.go", "package a\nfunc (a *A) total() {\n\tif n > 0 {\n\t}\n}\n"),
        ("A.java", "class A {\n  boolean total() {\n    return n > 0;\n  }\n}\n"),
        ("a.rb", "def total\n  n > 0\nend\n"),
        ("a.lua", "function M.total(n)\n  return n > 0\nend\n"),
        ("a.cs", "class A {\n  public bool total(int n)\n  {\n    return n > 0;\n  }\n}\n"),
    ],
)
def test_the_function_is_named_in_any_language(path, source):
    said = summary(path, source, source.replace("n > 0", "n >= 0"))
    assert said.endswith(f"n >= 0` in total() in {path}")


@pytest.mark.parametrize(
    ("path", "before", "after", "expected"),
    [
        ("a.js", "module.exports = () => {\n};\n", "module.exports = () => {\n  f();\n};\n", "Add `f();` to a.js"),
        ("a.py", "a()\n", "a()\nif b:\n    c(\n        d\n    )\ne()\n", "Add `if b: c(d); e()` to a.py"),
        ("a.ini", "size = 1\n", "size = 2\n", "Change `size = 1` to `size = 2` in a.ini"),
        ("a.py", "DEBUG = True\n", "DEBUG = False\n", "Change `DEBUG = True` to `DEBUG = False` in a.py"),
        ("a.py", "json.dump(1)\n", "json.dumps(1)\n", "Change `dump` to `dumps` in a.py"),
        ("a.py", "def f():\n    a()\n", "def f():\n    a()\n    b()\n", "Add `b()` to f() in a.py"),
        ("a.py", "def f():\n    a()\n    b()\n", "def f():\n    a()\n", "Remove `b()` from f() in a.py"),
        ("a.py", "def f():\n    a()\n", "def f():\n    a()\ndef g(): pass\n", "Add `def g(): pass` to a.py"),
        (
            "a.py",
            "def f(a):\n    pass\n",
            "def f(a, b):\n    pass\n",
            "Change `def f(a)` to `def f(a, b)` in f() in a.py",
        ),
    ],
)
def test_the_place_of_an_edit(path, before, after, expected):
    assert summary(path, before, after) == expected


def test_a_long_example_shows_the_difference():
    edits = edits_between({"a.py": f"run({LONG}, {LONG}, 1)\n"}, {"a.py": f"run({LONG}, {LONG}, 2)\n"})
    assert example(edits, []).endswith("fourth_argument, 2)`")


def test_the_mend_leads_and_its_import_follows():
    error = Error("NameError: name 'sqrt' is not defined", file="a.py", line=1)
    fix = kept(error, {"a.py": "print(sqrt(4))\n"}, {"a.py": "import math\nprint(math.sqrt(4))\n"})
    assert summarize(fix, []).endswith("`print(math.sqrt(4))` in a.py, and add an import of math to a.py")


def test_the_code_leads_and_its_test_follows():
    before = {"test_a.py": "def test_it():\n    assert total(1) == 2\n", "a.py": "def total(n):\n    return n\n"}
    after = {"test_a.py": before["test_a.py"].replace("2", "3"), "a.py": before["a.py"].replace("n n", "n n * 3")}
    source = "    assert total(1) == 2"
    error = Error("assert 1 == 2", None, "test", "test_a.py", 2, test="test_it", source=source, context=source)
    assert summarize(kept(error, before, after), []).startswith("Change `return n` to `return n * 3` in total()")


def test_a_comment_that_is_the_fix_is_quoted_without_the_code_around_it():
    source = '"""\n>>> f()\n3\n"""\nx = 1\n'
    assert summary("a.py", source, source.replace("3", "2")) == "Change `3` to `2` in a.py"


def test_a_new_function_is_not_quoted_from_the_bracket_above_it():
    before = "function a() {\n  f();\n}\n"
    (edit,) = edits_between({"a.js": before}, {"a.js": before + "function b() {\n}\n"})
    from_the_bracket = Edit(edit.change, 2, 2, 2, 4)
    assert summarize([from_the_bracket], []) == "Add `function b() { }` to a.js"


def test_a_pass_that_stores_an_import_does_not_load_the_matcher(sandbox):
    project = sandbox.project(files={"app.py": "print(os.sep)\n"})
    project.fails("sh", "-c", "python -E app.py")
    project.write({"app.py": "import os\nprint(os.sep)\n"})
    imported = project.passes("sh", "-c", "python -E app.py", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "epl_run.learning.summary" in imported
    assert "rapidfuzz" not in imported


def test_a_missing_semicolon_shows_in_the_quotes():
    before = 'int main() {\n    const char *name = "bob"\n    puts(name);\n}\n'
    assert '`const char *name = "bob";`' in summary("a.c", before, before.replace('"bob"', '"bob";'))


@pytest.mark.parametrize(
    ("path", "before", "old", "new"),
    [
        ("Makefile", "{}\nSRC = m.c\n", "LIBS =", "LIBS = -lm"),
        ("a.py", "total: int\n\n{}\ndef f(): pass\n", "@check", "@check(late=True)"),
    ],
)
def test_a_quotation_takes_in_no_neighbouring_statement(path, before, old, new):
    assert f"`{old}` to `{new}`" in summary(path, before.format(old), before.format(new))
