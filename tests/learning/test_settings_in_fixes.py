"""A new file of settings stays in a fix that needs it, and no other does."""

import pytest

from edit_cases import kept, paths
from epl_run.model import Error

PYTEST = ("pytest", "-q", "-p", "no:cacheprovider")
UNRELATED = {
    ".editorconfig": "[*]\nindent_size = 4\n",
    ".prettierrc": '{"semi": false}\n',
    ".github/workflows/ci.yml": "jobs:\n  test:\n    steps:\n      - run: pytest cart json\n",
    ".github/dependabot.yml": "version: 2\n",
    "ruff.toml": "line-length = 100\n",
}
CART = "def total():\n    return 1\n"
TEST = "from {} import total\n\n\ndef test_it():\n    assert total() == 1\n"


@pytest.mark.parametrize(
    ("command", "files", "mend"),
    [
        (PYTEST, {"cart.py": CART, "tests/test_cart.py": TEST.format("cart")}, {"conftest.py": ""}),
        (
            PYTEST,
            {"src/cart.py": CART, "tests/test_cart.py": TEST.format("basket")},
            {"tests/test_cart.py": TEST.format("cart"), "pytest.ini": "[pytest]\npythonpath = src\n"},
        ),
        (
            PYTEST,
            {"tests/cart.py": CART, "tests/test_cart.py": TEST.format("basket")},
            {"tests/test_cart.py": TEST.format(".cart"), "tests/__init__.py": ""},
        ),
        (
            ("python", "app.py"),
            {"app.py": "config = {}\nprint(config['rate'])\n"},
            {"app.py": "config = {}\nprint(open('config.json').read())\n", "config.json": '{"tax": 2}\n'},
        ),
        (("python", "app.py"), {"app.py": "print(json.dumps(1))\n"}, {"app.py": "import json\nprint(json.dumps(1))\n"}),
        (
            ("node", "app.js"),
            {"app.js": "const { n } = require('./cart');\n", "basket.mjs": "export const n = 1;\n"},
            {"app.js": "import { n } from './basket.mjs';\n", "package.json": '{"type": "module"}\n'},
        ),
        (
            ("gcc", "-fsyntax-only", "a.c"),
            {"a.c": "int n = SIZE;\n"},
            {"a.c": '#include "config.h"\nint n = SIZE;\n', "config.h": "#define SIZE 1\n"},
        ),
    ],
    ids=["conftest", "pytest.ini", "__init__", "data", "none", "package.json", "config.h"],
)
def test_with_real_tools(sandbox, command, files, mend):
    sandbox.project(files=files, git=True).cycle(command, mend | UNRELATED)
    assert sandbox.only_fix()["files"] == sorted(mend)


@pytest.mark.parametrize(
    ("tool", "category", "file", "message", "needed", "unneeded"),
    [
        ("tsc", "type", "a.ts", "Cannot find name 'n'.", "tsconfig.json", "jest.config.js"),
        ("tsc", "type", "a.ts", "Cannot find module './logo'.", "types/assets.d.ts", ".eslintrc.json"),
        ("jest", "build", "a.test.js", "Unexpected token '<'", "babel.config.js", "pytest.ini"),
        ("jest", "runtime", "a.test.js", "Cannot find module '@/cart'", "jest.config.js", ".prettierrc"),
        ("eslint", "lint", "a.js", "'n' is not defined", ".eslintrc.json", ".prettierrc"),
        ("mypy", "type", "a.py", "Missing library stubs", "mypy.ini", "pytest.ini"),
        ("go", "build", "a.go", "package cart is not in std", "go.mod", ".golangci.yml"),
        ("cargo", "build", "a.rs", "cannot find value `n`", ".cargo/config.toml", "rustfmt.toml"),
    ],
)
def test_the_failed_tools_own_settings_go_with_an_edit_at_its_line(tool, category, file, message, needed, unneeded):
    error = Error(message, category=category, file=file, line=1, tool=tool)
    assert paths(kept(error, {file: "a\n"}, {file: "b\n", needed: "c\n", unneeded: "d\n"})) == sorted([file, needed])


def test_settings_have_no_say_in_a_plain_mistake():
    error = Error("NameError: name 'json' is not defined", file="test_a.py", line=1, tool="pytest", test="test_it")
    after = {"test_a.py": "import json\njson\n", "pytest.ini": "[pytest]\naddopts = -q\n", "other/__init__.py": ""}
    assert paths(kept(error, {"test_a.py": "json\n"}, after)) == ["test_a.py"]


def test_another_tools_settings_alone_are_no_fix():
    assert kept(Error("TimeoutError", file="a.py", line=1, tool="python"), {}, UNRELATED) == []


def test_a_file_that_the_error_is_in_is_a_fix_whatever_it_is_for():
    path = ".github/workflows/ci.yml"
    assert paths(kept(Error("bad key", file=path, line=1, tool="prettier"), {path: "a\n"}, {path: "b\n"})) == [path]
