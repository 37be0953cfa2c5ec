"""The log's root cause, where the fix shows it."""

import pytest

from support import BROKEN, MENDED

APP = ("python", "app.py")
GCC = ("gcc", "-Werror", "-fsyntax-only", "main.c")
MAIN = 'int main(void) { return puts("a"); }\n'
API = {"api.py": "def fetch_many():\n    pass\n"}
NO_TABLE = "sqlite3.OperationalError: no such table: orders"
NO_YAML = "ModuleNotFoundError: No module named 'yaml'"
NOT_INSTALLED = "The package that provides `yaml` was not installed"
NOT_MIGRATED = "The database was behind the code: a migration had not been run"
RENAMED = "A wrong or outdated name: the API has `fetch_many`, not `fetch_all`"


def cause(project):
    entry = project.ask("log")[0]
    assert entry["resolution"] and "It passed" not in entry["resolution"]
    return entry["root_cause"]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (BROKEN, MENDED, "A missing import: app.py used `json` without importing it"),
        (BROKEN, BROKEN.replace("json.dumps", "repr"), None),
        (BROKEN, "import os\n" + BROKEN.replace("json.dumps", "os.getenv('a') or repr"), None),
        ("import api\napi.fetch_all()\n", "import api\napi.fetch_many()\n", RENAMED),
        ("from api import fetch_all\nfetch_all()\n", "from api import fetch_many\nfetch_many()\n", RENAMED),
        ("import api, os\nos.fetch_many()\n", "import api, os\napi.fetch_many()\n", None),
        ("import api\napi.fetch_all()\n", "import api\nprint(api.fetch_many, 1)\n", None),
        ("total = 1\nprint(totl)\n", "total = 1\nprint(total)\n", None),
        ("print(1 / 0)\n", "print(1 / 2)\n", None),
    ],
)
def test_of_an_edit(sandbox, before, after, expected):
    project = sandbox.project(files=API | {"app.py": before})
    project.cycle(APP, {"app.py": after})
    assert cause(project) == expected


def test_of_an_include(sandbox):
    project = sandbox.project(files={"main.c": MAIN})
    project.cycle(GCC, {"main.c": "#include <stdio.h>\n" + MAIN})
    assert cause(project) == "A missing include: main.c used `puts` without the header that declares it"


@pytest.mark.parametrize(
    ("error", "lines", "expected"),
    [
        (NO_YAML, ["pip install pyyaml"], NOT_INSTALLED),
        (NO_YAML, ["pip install -r requirements.txt"], NOT_INSTALLED),
        (NO_YAML, ["pip install -U pyyaml"], None),
        (NO_YAML, ["pip uninstall yaml"], None),
        (NO_YAML, ["npm install yaml"], None),
        ("ValueError: yaml is too old", ["pip install pyyaml"], None),
        (NO_TABLE, ["alembic upgrade head"], NOT_MIGRATED),
        (NO_TABLE, ["rails db:migrate"], NOT_MIGRATED),
        (NO_TABLE, ["rails db:migrate:reset"], None),
        (NO_TABLE, ["rails db:seed"], None),
        ("error: the valve is stuck", ["rails db:migrate"], None),
    ],
)
def test_of_a_command(sandbox, error, lines, expected):
    """The tools are stand-ins, as only the lines that were typed matter."""
    tools = sandbox.project("tools", dict.fromkeys(("pip", "npm", "alembic", "rails"), "#!/bin/sh\n"))
    tools.sh("chmod +x *")
    sandbox.env["PATH"] = f"{tools.path}:{sandbox.env['PATH']}"
    project = sandbox.project()
    project.fail_with(error)
    for line in lines:
        project.passes(*line.split())
    project.now_passes()
    assert cause(project) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("git pull -q", "The checkout was behind: it lacked a change to app.py, which `git pull` brought"),
        ("git fetch -q && git reset -q --hard origin/main", None),
    ],
)
def test_of_what_git_brought(sandbox, line, expected):
    origin = sandbox.project("origin", {"app.py": BROKEN}, git=True)
    project = sandbox.project()
    project.sh("git clone -q ../origin .")
    origin.write({"app.py": MENDED})
    origin.sh("git commit -qam Mend")
    project.fails(*APP)
    project.sh(line)
    project.passes(*APP)
    assert project.ask("log")[0]["root_cause"] == expected


def test_a_cause_given_by_hand_stays(sandbox):
    project = sandbox.project(files={"app.py": BROKEN})
    project.fails(*APP)
    project.epl("log", "edit", project.ask("log")[0]["id"], "--root-cause", "Pasted from the wiki")
    project.write({"app.py": MENDED})
    project.passes(*APP)
    assert cause(project) == "Pasted from the wiki"


def test_the_cause_is_forgotten_with_its_fix(sandbox, taught):
    assert cause(taught)
    taught.epl("forget", "err-001.1", "--yes")
    assert sandbox.files_holding("without importing") == []
