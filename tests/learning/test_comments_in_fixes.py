"""A comment is no fix, unless a tool obeys it or the error is about it."""

import pytest

from edit_cases import added, edits_between, kept
from epl_run.learning.summary import example, summarize
from epl_run.model import Error

VAGUE = Error("it went wrong")


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.py", "x = 1\n", "# Why\nx = 1\n"),
        ("a.py", "x = 1  # keep\n", "x = 1\n"),
        ("a.py", "x = '#'  #old\n", "x = '#'  #new\n"),
        ("a.py", 'def f():\n    """Old.\n\n    More.\n    """\n', 'def f():\n    """Old.\n\n    Less.\n    """\n'),
        ("a.py", "def f():\n    pass\n", "def f():\n    'New.'\n    pass\n"),
        ("a.rs", "fn f<'a>() {} // keep\n", "fn f<'a>() {}\n"),
        ("a.rs", "fn f() {}\n", "/// Does nothing.\nfn f() {}\n"),
        ("a.c", "/*\n  old\n*/\nint n;\n", "/*\n  new\n*/\nint n;\n"),
        ("a.c", "int n = f(1);\n", "int n = f(/* size */ 1);\n"),
        ("a.js", "const q = /['\"]/; // old\n", "const q = /['\"]/; // new\n"),
        ("a.tsx", "let n = 1;\n", "/** The count. */\nlet n = 1;\n"),
        ("a.go", "package a // old\n", "package a\n"),
        ("A.java", "class A {} // old\n", "class A {}\n"),
        ("a.rb", "=begin\nold\n=end\n", "=begin\nnew\n=end\n"),
        ("a.sh", "echo $# # old\n", "echo $#\n"),
        ("run", "#!/bin/sh\nls # old\n", "#!/bin/sh\nls\n"),
        ("a.php", "<?php f(); # old\n", "<?php f();\n"),
        ("a.lua", "f() -- old\n", "f() --[[ new ]]\n"),
        ("a.sql", "select 1; -- old\n", "select 1;\n"),
        ("a.kt", "val n = 1 // old\n", "val n = 1\n"),
        ("a.hs", "n = 1 -- old\n", "n = 1 {- new -}\n"),
        ("a.html", "<p>It's</p>\n", "<!-- new -->\n<p>It's</p>\n"),
        ("a.yml", "name: it's # old\n", "name: it's\n"),
        ("a.toml", 'a = "#" # old\n', 'a = "#"\n'),
        ("setup.cfg", "; old\n[a]\n", "; new\n[a]\n"),
        ("tsconfig.json", "{\n}\n", "{\n  // new\n}\n"),
        ("Makefile", "CC = cc # old\n", "CC = cc # new\n"),
        ("requirements-dev.txt", "rich  # old\n", "rich\n"),
        ("Dockerfile.dev", "FROM a\n", "#new\nFROM a\n"),
        ("a.unknown", "a\n", "// new\na\n"),
    ],
)
def test_a_comment_is_no_fix(path, before, after):
    assert kept(VAGUE, {path: before}, {path: after}) == []
    code_line = Error("it went wrong", file=path, line=before.count("\n") + 1)
    assert kept(code_line, {path: before}, {path: after}) == []


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.py", "x = a // 2\n", "x = a // 3\n"),
        ("a.py", "x = 'a # b'\n", "x = 'a # c'\n"),
        ("a.py", 'x = """\n# a\n"""\n', 'x = """\n# b\n"""\n'),
        ("a.py", 'f(\n    "a"\n)\n', 'f(\n    "b"\n)\n'),
        ("a.js", "get('http://a');\n", "get('http://b');\n"),
        ("a.js", "class A { #a = 1 }\n", "class A { #a = 2 }\n"),
        ("a.c", "int n;\n", "# include <a.h>\nint n;\n"),
        ("a.c", "int n = 2\n * 3;\n", "int n = 2\n * 4;\n"),
        ("a.rs", "struct A;\n", "#[derive(Debug)]\nstruct A;\n"),
        ("a.sh", "cat <<E\n# a\nE\n", "cat <<E\n# b\nE\n"),
        ("a.yml", "url: http://a/#b\n", "url: http://a/#c\n"),
        ("a.scss", "a { b: url(//c/d) }\n", "a { b: url(//c/e) }\n"),
        ("a.css", "a { color: #fff }\n", "a { color: #000 }\n"),
        ("a.php", "<?php\n#[A]\n", "<?php\n#[B]\n"),
        ("expected.txt", "# a\n", "# b\n"),
        ("a.py", "f()\n", "# f()\n"),
        ("a.js", "// f();\n", "f();\n"),
        ("a.c", "/* open\nint n;\n", "/* open */\nint n;\n"),
        ("a.py", "import a\n", "import a  # noqa: F401\n"),
        ("a.py", "f()  # type: ignore\n", "f()\n"),
        ("a.py", "f()\n", "# -*- coding: latin-1 -*-\nf()\n"),
        ("a.js", "f();\n", "// eslint-disable-next-line no-undef\nf();\n"),
        ("a.ts", "f();\n", "// @ts-expect-error\nf();\n"),
        ("a.go", "package a\n", "//go:build linux\npackage a\n"),
        ("a.sh", "#!/bin/sh\n", "#!/bin/bash\n"),
        ("a.sh", "ls $a\n", "# shellcheck disable=SC2086\nls $a\n"),
    ],
)
def test_what_only_looks_like_a_comment_is_a_fix(path, before, after):
    assert len(kept(VAGUE, {path: before}, {path: after})) == 1


@pytest.mark.parametrize(
    ("message", "line", "before", "after"),
    [
        ("E501 Line too long (99 > 88)", 1, "x = 1  # long\n", "x = 1\n"),
        ("Missing docstring in public function", 1, "def f():\n    pass\n", 'def f():\n    """New."""\n    pass\n'),
        ("Missing docstring", 1, "def f(\n    a,\n):\n    pass\n", 'def f(\n    a,\n):\n    """New."""\n    pass\n'),
        ("teh ==> the", 1, "x = 1  # teh\n", "x = 1  # the\n"),
        ("Unknown word 'teh'", 1, "x = 1  # teh\n", "x = 1  # the\n"),
        ("Expected 3, got 2", 2, '"""\n>>> 1 + 1\n3\n"""\n', '"""\n>>> 1 + 1\n2\n"""\n'),
        ("Would reformat: a.py", None, "x = 1 #a\n", "x = 1  # a\n"),
    ],
)
def test_an_error_about_a_comment_is_mended_by_it(message, line, before, after):
    error = Error(message, category="lint", file="a.py", line=line)
    elsewhere = {"b.py": "# New\n"}
    fix = kept(error, {"a.py": before, "b.py": "# Old\n"}, {"a.py": after} | elsewhere)
    assert fix == [edit._replace(change=fix[0].change) for edit in edits_between({"a.py": before}, {"a.py": after})]


def test_another_comment_stays_out_of_the_fix_for_a_long_one():
    error = Error("Line too long", category="lint", file="a.py", line=1)
    assert added(kept(error, {"a.py": "# long\nx = 1\n"}, {"a.py": "# short\nx = 1\n# more\n"})) == ["# short"]


def test_both_ends_of_a_comment_around_code_are_kept():
    before = "int a;\nint b = c;\nint d;\n\nint e;\n"
    after = "int a;\n/*\nint b = c;\nint d;\n\nint e;\n*/\n"
    error = Error("'c' undeclared", category="build", file="a.c", line=2)
    assert added(kept(error, {"a.c": before}, {"a.c": after})) == ["/*", "*/"]


def test_a_name_in_a_comment_is_no_evidence():
    before = {"a.py": "print(total)\n", "b.py": "x = 1  # total\n"}
    error = Error("NameError: name 'total' is not defined", file="a.py", line=1)
    assert added(kept(error, before, {"a.py": "print(1)\n", "b.py": "x = 2\n"})) == ["print(1)"]


@pytest.mark.parametrize(
    "after", ["// It changes, so it has to be declared as such.\nlet mut n = 1;\n", "let mut n = 1; // It changes.\n"]
)
def test_a_comment_beside_a_change_is_not_told(after):
    edits = edits_between({"a.rs": "let n = 1;\n"}, {"a.rs": after})
    assert summarize(edits, []) == "Change `let n = 1;` to `let mut n = 1;` in a.rs"
    assert example(edits, []) == "Changed `let n = 1;` to `let mut n = 1;`"


def test_a_pass_after_only_a_comment_stores_nothing(sandbox):
    project = sandbox.project(files={"a.rs": "fn f() {} // keep\n"})
    project.teach("a.rs:1:1: error: the socket hung up", {"a.rs": "fn f() {}\n"})
    assert sandbox.fixes() == []


def test_a_directive_that_quiets_a_linter_is_stored(sandbox):
    project = sandbox.project(files={"a.py": "import os\n"})
    project.cycle(("ruff", "check", "--no-cache", "--select=F"), {"a.py": "import os  # noqa: F401\n"})
    assert sandbox.only_fix()["summary"] == "Change `import os` to `import os # noqa: F401` in a.py"
