"""Causes outside the project's code."""

import json
import sys

import pytest
from causing import CHECK, WRONG_TOTAL, commit, passing, pull, remarks, suspects, why

from support import fake_secret

NEEDS_URL = {"check.py": 'import os\n\nprint(len(os.environ["SHOP_URL"]))\n'}


def test_a_variable_that_is_gone_is_named_and_its_value_was_never_kept(passed):
    value = fake_secret("db://plain-")
    commit(passed, "Use a URL", NEEDS_URL)
    passing(passed, env={"SHOP_URL": value, "COLOUR": "red"})
    assert remarks(passed.fails(*CHECK)) == [
        "epl: this passed just now; since then SHOP_URL is no longer set. See: epl why"
    ]
    found = [(each["kind"], each["summary"], each["reason"]) for each in why(passed)["suspects"]]
    assert found == [
        ("environment", "SHOP_URL is no longer set", "the error names it"),
        ("environment", "COLOUR is no longer set", "nothing ties it to the error"),
    ]
    assert passed.sandbox.files_holding(value) == []


def test_a_changed_variable_that_the_code_reads(passed):
    commit(
        passed,
        "Read it",
        {
            "mode.py": 'import os\n\nMODE = os.getenv("SHOP_MODE")\n',
            "check.py": "import mode\nassert mode.MODE == 'a'\n",
        },
    )
    (suspect,) = suspects(passing(passed, env={"SHOP_MODE": "a"}), env={"SHOP_MODE": "b"})
    assert (suspect["summary"], suspect["reason"]) == ("SHOP_MODE has another value", "mode.py reads it")


def test_another_terminals_variables_do_not_outrank_an_edit_or_break_the_silence(passed):
    passed.write(WRONG_TOTAL)
    assert remarks(passed.fails(*CHECK, env={"COLOUR": "red"})) == []
    assert [each["kind"] for each in why(passed)["suspects"]] == ["edit", "environment"]


def test_a_key_that_has_left_the_env_file(passed):
    script = "import re\n\nsettings = dict(re.findall('(.*)=(.*)', open('.env').read()))\nsettings['SHOP_URL']\n"
    passed.write({"check.py": script, ".env": "SHOP_URL=marmalade\nSIZE=1\n"})
    passing(passed).write({".env": "SIZE=1\n"})
    (suspect,) = suspects(passed)
    assert (suspect["summary"], suspect["diff"]) == ("SHOP_URL is no longer set in .env", None)
    assert passed.sandbox.files_holding("marmalade") == []


def test_a_virtualenv_that_was_left(passed):
    passed.sh(f"{sys.executable} -m venv --without-pip .venv; touch $(echo .venv/lib/*/site-packages)/teapot.py")
    commit(passed, "Use it", {"check.py": "import teapot\n"})
    active = {"VIRTUAL_ENV": str(passed / ".venv"), "PATH": f"{passed / '.venv/bin'}:{passed.sandbox.env['PATH']}"}
    (line,) = remarks(passing(passed, env=active).fails(*CHECK))
    assert f"since then VIRTUAL_ENV is no longer set (it was {passed / '.venv'}); python is now " in line
    # It is the failure's environment that counts, and not that of `epl why`.
    assert [each["kind"] for each in why(passed, env=active)["suspects"]] == ["environment"]


@pytest.mark.parametrize(
    ("change", "summary"),
    [
        ("echo 'exit 1' > ../tools/acme", "/tools/acme has been replaced"),
        ("rm ../tools/acme", "acme is no longer on PATH"),
    ],
)
def test_a_program_that_was_replaced_or_removed(passed, change, summary):
    passed.sh("mkdir ../tools; echo 'exit 0' > ../tools/acme; chmod +x ../tools/acme")
    passed.sandbox.env["PATH"] += f":{passed.sandbox.folder}/tools"
    passing(passed, ("acme",)).sh(change)
    assert summary in suspects(passed, ("acme",))[0]["summary"]


def lockfile(*packages):
    return json.dumps({"packages": {f"node_modules/{name}": {"version": "1.0.0"} for name in packages}}, indent=2)


@pytest.fixture
def after_a_pull(passed):
    passed.write({"node_modules/.package-lock.json": "{}"})
    commit(passed, "Use Node", {"app.js": "console.log(1);\n", "package-lock.json": lockfile("ms")})
    passing(passed, ("node", "app.js"))
    pull(passed, ("Pad", {"app.js": "require('left-pad');\n", "package-lock.json": lockfile("left-pad", "ms")}))
    return passed


def test_a_lockfile_that_changed_with_no_install_since(after_a_pull):
    (line,) = remarks(after_a_pull.fails("node", "app.js"))
    assert "since then package-lock.json changed, with no install since (" in line
    first = why(after_a_pull)["suspects"][0]
    assert (first["kind"], first["file"]) == ("environment", "package-lock.json") and "left-pad" in first["diff"]


def test_an_install_clears_the_lockfile(after_a_pull):
    after_a_pull.write({"node_modules/.package-lock.json": "{ }"})
    assert {each["kind"] for each in suspects(after_a_pull, ("node", "app.js"))} == {"commit"}


def test_a_relative_folder_on_path_is_no_change(passed):
    passed.sh("mkdir .venv; ln -s $(command -v python) .venv/python3")
    passed.sandbox.env["PATH"] = f".venv:{passed.sandbox.env['PATH']}"
    passing(passed).write(WRONG_TOTAL)
    assert [each["kind"] for each in suspects(passed)] == ["edit"]


def test_the_interpreter_is_named_before_the_module_that_it_runs(passed):
    passed.sh("mkdir ../tools; echo false | tee ../tools/python > ../tools/pytest; chmod +x ../tools/*")
    command = ("python", "-m", "pytest", "check.py", "-q", "-p", "no:cacheprovider")
    commit(passed, "Test", {"check.py": "def test_it():\n    pass\n"})
    other = {"PATH": f"{passed.sandbox.folder}/tools:{passed.sandbox.env['PATH']}"}
    assert suspects(passing(passed, command), command, env=other)[0]["summary"].startswith("python is now ")
