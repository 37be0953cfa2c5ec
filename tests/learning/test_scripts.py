"""What is learned from runs of a project's own scripts."""

import time

import pytest

from support import BROKEN, MENDED

WANTS_A_FILE = "import argparse\nparser = argparse.ArgumentParser()\nparser.add_argument('file')\nparser.parse_args()\n"
OTHER_WORK = {"other.py": "SIZE = 3\n"}
MANAGE = """import sqlite3, sys
database = sqlite3.connect("../db")
if sys.argv[1] == "migrate":
    database.execute("create table cart(a)")
if sys.argv[1] == "report":
    database.execute("select * from cart")
"""


def project_with(sandbox, files, name="shop"):
    project = sandbox.project(name, {"other.py": f"NAME = '{name}'\n", **files})
    project.sh("chmod +x *; git init -q; git add -A; git commit -qm Start")
    return project


def open_cycles(sandbox):
    return list(sandbox.store.rglob("cycle.json"))


def test_arguments_are_offered_only_for_the_script_that_asked(sandbox):
    shop = project_with(sandbox, {"count.py": WANTS_A_FILE, "erase.py": WANTS_A_FILE})
    shop.fails("python", "count.py")
    shop.write(OTHER_WORK)
    shop.passes("python", "count.py", "other.py")
    assert sandbox.only_fix()["files"] == []
    assert "Run `python count.py other.py`" in shop.fails("python", "count.py")
    assert "err-001" not in shop.fails("python", "erase.py")
    blog = project_with(sandbox, {"count.py": WANTS_A_FILE}, "blog")
    assert "err-001" not in blog.fails("python", "count.py")


def test_a_program_that_printed_its_usage_was_only_mistyped(sandbox):
    shop = project_with(sandbox, {"deploy.sh": '#!/bin/sh\n[ $# = 1 ] || { echo "usage: $0 ENV"; exit 2; }\n'})
    shop.fails("./deploy.sh")
    shop.passes("./deploy.sh", "staging")
    assert (sandbox.fixes(), open_cycles(sandbox)) == ([], [])


def test_another_input_is_not_the_fix_of_a_crash(sandbox):
    shop = project_with(sandbox, {"app.py": "import sys\nprint(1 / (len(sys.argv) - 1))\n"})
    shop.fails("python", "app.py")
    shop.passes("python", "app.py", "cart")
    assert sandbox.fixes() == []
    assert open_cycles(sandbox)


@pytest.mark.parametrize(("failed", "passed"), [("python app.py", "./app.py"), ("./app.py", "python3 ./app.py")])
def test_a_script_is_the_same_however_it_is_started(sandbox, failed, passed):
    first_line = "#!/usr/bin/env python3\n"
    shop = project_with(sandbox, {"app.py": first_line + BROKEN})
    shop.fails(*failed.split())
    shop.write({"app.py": first_line + MENDED})
    shop.passes(*passed.split())
    assert sandbox.only_fix()["files"] == ["app.py"]


def test_an_interpreter_does_not_show_that_a_script_can_be_executed(sandbox):
    shop = sandbox.project(files={"run.sh": "#!/bin/sh\ntrue\n"}, git=True)
    shop.fails("./run.sh")
    shop.passes("sh", "run.sh")
    assert open_cycles(sandbox)


@pytest.mark.parametrize(("edited", "stored"), [("other.py", []), ("hosts.txt", [["hosts.txt"]])])
def test_a_silent_script_is_mended_only_by_a_file_that_it_names(sandbox, edited, stored):
    shop = project_with(sandbox, {"is_up.sh": "#!/bin/sh\ntest -e ../up -a -s hosts.txt\n", "hosts.txt": "a\n"})
    shop.fails("./is_up.sh")
    shop.write({edited: "SIZE = 3\n", "../up": ""})
    shop.passes("./is_up.sh")
    assert [fix["files"] for fix in sandbox.fixes()] == stored


def test_another_days_work_is_not_the_fix_of_an_error_that_points_nowhere(sandbox):
    shop = project_with(sandbox, {"poll.sh": "#!/bin/sh\ntest -e ../up || { echo 'error: a valve is stuck'; exit 1; }"})
    shop.fails("./poll.sh")
    shop.write({**OTHER_WORK, "../up": ""})
    shop.passes("./poll.sh", env={"EPL_NOW": str(int(time.time()) + 9 * 3600)})
    assert sandbox.fixes() == []


def test_scripts_that_ran_beside_a_migration_are_left_out(sandbox):
    shop = project_with(sandbox, {"manage.py": MANAGE})
    shop.fails("python", "manage.py", "report")
    shop.passes("python", "other.py")
    shop.passes("python", "manage.py", "showmigrations")
    shop.passes("python", "manage.py", "migrate")
    shop.passes("python", "manage.py", "report")
    assert sandbox.only_fix()["commands"] == ["python manage.py migrate"]


@pytest.mark.parametrize("meanwhile", [{}, OTHER_WORK])
def test_starting_pytest_as_a_module_is_the_fix_of_a_failed_import(sandbox, meanwhile):
    shop = project_with(sandbox, {"cart.py": "", "tests/test_cart.py": "import cart\ndef test_it():\n    pass\n"})
    shop.fails("pytest")
    shop.write(meanwhile)
    shop.passes("python", "-m", "pytest")
    fix = sandbox.only_fix()
    assert (fix["files"], fix["commands"]) == ([], ["python -m pytest"])


LOCKED = '#!/bin/sh\nset -e\nif [ -e ../lock ]; then echo "error: another sync is running" >&2; exit 1; fi\n'


def fixes_after(sandbox, script, *, files=None, lines=(), env=None):
    """Return the fixes that are stored when the script's error goes away for a reason outside the project."""
    helpers = {
        "todo.sh": "#!/bin/sh\n# what is left\ngrep -c TODO other.py || true\n",
        "tidy.sh": "#!/bin/sh\ntouch ../a\n",
    }
    shop = project_with(sandbox, {"sync.sh": script, "lib.sh": "a=1\n", "README.md": "Shop\n", **helpers})
    shop.write({"../lock": ""})
    shop.fails("./sync.sh")
    shop.write(files or {})
    for line in lines:
        shop.sh(f"EPL_LINE='{line}' epl hook note 0")
    (shop / "../lock").unlink()
    shop.passes("./sync.sh", env=env)
    return [fix for pattern in shop.ask("list") for fix in shop.ask("show", pattern["id"])["fixes"]]


@pytest.mark.parametrize(
    ("script", "name", "is_kept"),
    [
        (LOCKED, "lib.sh", False),
        (LOCKED + "cat lib.sh\n", "lib.sh", True),
        (LOCKED + "python other.py\n", "lib.sh", True),
        (LOCKED + "cat *.sh\n", "lib.sh", True),
        (LOCKED + "python other.py\n", "README.md", False),
    ],
)
def test_an_edit_that_the_script_cannot_have_read_is_no_fix(sandbox, script, name, is_kept):
    assert bool(fixes_after(sandbox, script, files={name: "a=2\n"})) == is_kept


@pytest.mark.parametrize(
    ("line", "is_kept"),
    [("./todo.sh", False), ("./tidy.sh", True), ("export EDITOR=vim", False), ("export SYNC_MODE=2", True)],
)
def test_a_script_that_only_looks_or_a_preference_is_no_fix(sandbox, line, is_kept):
    assert bool(fixes_after(sandbox, LOCKED, lines=[line])) == is_kept


def test_nor_is_a_preference_that_only_the_environment_shows(sandbox):
    assert fixes_after(sandbox, LOCKED, env={"PAGER": "most"}) == []


def test_prose_is_no_part_of_a_fix_that_a_variable_explains(sandbox):
    shop = project_with(sandbox, {"Makefile": "all:\n\t@test -n \"$$WHERE\" || { echo 'error: no header'; exit 1; }\n"})
    shop.fails("make")
    shop.write({"README.md": "More\n"})
    shop.passes("make", env={"WHERE": "lib"})
    assert (sandbox.only_fix()["files"], sandbox.only_fix()["commands"]) == ([], ["export WHERE=lib"])


def test_a_failure_whose_output_sudo_kept_opens_no_cycle(sandbox):
    shop = project_with(sandbox, {"sudo": '#!/bin/sh\nexec "$@" >/dev/null 2>&1\n'})
    assert "straight to the terminal" in shop.epl("run", "-v", "--", "./sudo", "python", "missing.py").stderr
    assert open_cycles(sandbox) == []


def test_mended_line_ends_need_no_command_beside_them(sandbox):
    shop = project_with(sandbox, {"run.sh": "#!/bin/sh\r\necho done\r\n"})
    shop.fails("./run.sh")
    shop.sh("EPL_LINE='pip install rich' epl hook note 0")
    shop.write({"run.sh": "#!/bin/sh\necho done\n"})
    shop.passes("./run.sh")
    assert (sandbox.only_fix()["files"], sandbox.only_fix()["commands"]) == (["run.sh"], [])
    shop.write({"run.sh": "#!/bin/sh\r\necho done\r\n"})
    assert "Usual fix: Change the line ends from CRLF to LF in run.sh" in shop.fails("./run.sh")
