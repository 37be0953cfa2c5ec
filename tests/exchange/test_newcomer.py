"""What one person meets in setting a project up, what of it is proposed for sharing, and what the next one sees."""

import pytest

from epl_run import redact
from epl_run.learning.clues import Clues
from epl_run.learning.relevance import select
from epl_run.model import Error
from support import BROKEN, EPL, MENDED

APP = ("python", "app.py")
PITFALLS = """import os, subprocess
open("settings.ini")
open("data/log", "w")
subprocess.run(["./hook.sh"], check=True)
"""
STEPS = [("cp", "settings.ini.example", "settings.ini"), ("mkdir", "data"), ("chmod", "+x", "hook.sh")]
FILES = {"app.py": PITFALLS, "settings.ini.example": "", "hook.sh": "#!/bin/sh\n", ".gitignore": "settings.ini\ndata\n"}


@pytest.fixture
def shop(sandbox):
    project = sandbox.project(files=FILES, git=True)
    for step in STEPS:
        project.fails(*APP)
        project.passes(*step)
    project.passes(*APP)
    return project


@pytest.fixture
def clone(shop, colleague):
    shop.epl("share", "--yes")
    shop.sh("git add .epl && git commit -qm 'Share the set-up'")
    colleague.project("shop").sh(f"git clone -q {shop.path} .")
    return colleague.project("shop")


def reasons(project):
    return [proposal["reason"] for proposal in project.ask("share")]


def test_share_proposes_and_writes_only_after_a_yes(shop):
    proposed = shop.epl("share")
    assert proposed.returncode == 0 and "err-001.1  set-up  Ran: cp" in proposed.stdout
    terminal = shop.terminal(EPL, "share")
    terminal.expect("Share 3 fixes")
    terminal.type("n\n")
    assert terminal.finish() == 1 and not (shop / ".epl").exists()

    written = shop.ask("share", "--yes")
    assert all(each["written"] and (shop / each["path"]).exists() for each in written) and len(written) == 3
    assert shop.ask("share", "--yes") == []
    assert "Shared in this project" not in shop.epl().stdout


def test_a_newcomer_sees_the_shared_fixes_and_the_steps_in_order(clone):
    listed = clone.epl().stdout
    assert "No patterns yet" not in listed and "mkdir data" in listed and "epl preflight" in listed
    assert clone.ask("list") == []

    items = clone.ask("preflight")["items"]
    assert [item["commands"] for item in items] == [[" ".join(step)] for step in STEPS]
    assert [item["done"] for item in items] == [False, False, False]
    clone.sh("mkdir data")
    shown = clone.epl("preflight")
    assert shown.returncode == 1 and "2.  [✓]  mkdir data" in shown.stdout and "1 of 3 done" in shown.stdout
    assert "TRIPS  chmod +x hook.sh" in clone.epl("preflight", "--", *APP).stdout

    clone.sh("cp settings.ini.example settings.ini; chmod +x hook.sh")
    assert clone.epl("preflight").returncode == 0 and "preflight" not in clone.epl().stdout


def test_following_the_steps_gives_nothing_new_to_share(clone):
    for step in STEPS:
        clone.fails(*APP)
        clone.passes(*step)
    clone.passes(*APP)
    assert clone.ask("share") == []


def test_a_project_with_no_steps_says_so(sandbox):
    done = sandbox.project().epl("preflight")
    assert done.returncode == 0 and "shares no set-up steps" in done.stdout


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("total = 1\nprint(totl)\n", "total = 1\nprint(total)\n"),
        ("print(1\n", "print(1)\n"),
    ],
)
def test_a_typo_is_not_proposed_however_often_it_comes(sandbox, before, after):
    project = sandbox.project(git=True)
    for _ in range(2):
        project.write({"app.py": before})
        project.cycle(APP, {"app.py": after})
    assert reasons(project) == [] and "Left out: 1 other fix" in project.epl("share").stdout


def test_a_bug_is_proposed_once_it_has_come_again(sandbox):
    project = sandbox.project(git=True)
    for expected in ([], ["recurred"]):
        project.write({"app.py": BROKEN})
        project.cycle(APP, {"app.py": MENDED})
        assert reasons(project) == expected
    assert reasons(sandbox.project("other", git=True)) == []


@pytest.mark.parametrize(("library_is_in", "expected"), [("site", ["upgrade"]), ("shop", [])])
def test_a_librarys_lost_name_is_an_upgrade_and_the_projects_own_is_a_slip(sandbox, library_is_in, expected):
    sandbox.env["PYTHONPATH"] = str(sandbox.project(library_is_in, {"acme.py": "def dump(x): pass\n"}).path)
    project = sandbox.project(files={"app.py": "import acme\n\nacme.to_text(1)\n"})
    project.cycle(APP, {"app.py": "import acme\n\nacme.dump(1)\n"})
    assert reasons(project) == expected


def test_a_change_to_the_private_settings_is_a_step_whose_keys_are_looked_for(sandbox):
    project = sandbox.project(files={".env": "PORT=1\n", ".gitignore": ".env\n"}, git=True)
    project.teach("error: environment variable API_URL is not set", {".env": "PORT=1\nAPI_URL=x\n"})
    assert [each["reason"] for each in project.ask("share", "--yes")] == ["environment"]
    assert [item["done"] for item in project.ask("preflight")["items"]] == [True]
    project.write({".env": "PORT=1\n"})
    assert [item["done"] for item in project.ask("preflight")["items"]] == [False]


def test_a_destructive_command_is_not_proposed(sandbox):
    project = sandbox.project(git=True)
    project.epl("save", "--error", "error: the database is locked", "--fix", "Ran: rm -rf ~/data")
    assert project.ask("share", "--yes") == []


@pytest.mark.parametrize(
    ("error", "command", "done_by", "before"),
    [
        ("KeyError: 'API_URL'", "export API_URL=x", "export API_URL=mine", False),
        ("error: no API_URL", "echo API_URL=x >> .env", "echo 'export API_URL=y' > .env", False),
        ("No module named 'tealib'", "pip install tealib", "touch ../tealib.py; export PYTHONPATH=..", False),
        ("Cannot find module 'zod'", "npm ci", "mkdir -p node_modules/zod", False),
        ("sh: tealint: not found", "apt install tealint", "ln -s /bin/true ../tealint; PATH+=:..", False),
        ("error: no tools", "python -m venv .venv", "mkdir .venv; touch .venv/pyvenv.cfg", False),
        ("error: no tools", "source .venv/bin/activate", "export VIRTUAL_ENV=$PWD/.venv", False),
        ("error: no tables", "cd db && touch ready", "mkdir db; touch db/ready", False),
        ("No such file or directory: 'gen/api.py'", "make gen", "mkdir gen; touch gen/api.py", False),
        ("error: no lib", "git submodule update --init", "mkdir lib; touch lib/.git", False),
        ("fatal error: tea.h: No such file or directory", "apt install libtea-dev", "touch tea.h", None),
    ],
)  # fmt: skip
def test_what_shows_that_a_step_is_done(sandbox, error, command, done_by, before):
    project = sandbox.project(files={".gitmodules": "[submodule]\n\tpath = lib\n"}, git=True)
    project.epl("save", "--error", error, "--fix", f"Ran: {command}")
    project.epl("share", "1", "--yes")
    assert project.ask("preflight")["items"][0]["done"] is before
    assert '"done": true' in project.sh(f"{done_by}; epl preflight --json")


def test_a_step_that_leaves_no_trace_is_not_ticked_or_tripped(sandbox):
    project = sandbox.project(git=True)
    project.epl("save", "--error", "error: no such table: users", "--fix", "Ran: make migrate")
    project.epl("share", "--yes")
    shown = project.epl("preflight")
    assert shown.returncode == 0 and "[?]  make migrate" in shown.stdout


def test_a_virtualenv_is_made_before_it_is_activated_and_only_once(sandbox):
    project = sandbox.project(files={"app.py": "import tealib\n", "requirements.txt": "tealib\n"}, git=True)
    steps = ["python -m venv .venv", "source .venv/bin/activate", "pip install -r requirements.txt"]
    missing = Error("ModuleNotFoundError: No module named 'tealib'", category="environment")
    assert select(Clues(missing), [], steps).commands == steps

    project.epl("save", "--error", missing.message, "--fix", f"Ran: {'; '.join(steps)}")
    project.fails(*APP)
    assert project.ask("last")["suggestions"][0]["commands"] == steps
    project.write({".venv/pyvenv.cfg": "", ".venv/bin/activate": ""})
    active = {"VIRTUAL_ENV": str(project / ".venv")}
    project.fails(*APP, env=active)
    assert project.ask("last", env=active)["suggestions"][0]["commands"] == steps[2:]


def test_each_variable_that_was_missing_is_a_step_of_its_own(sandbox):
    project = sandbox.project(files={".env": "PORT=1\n", ".gitignore": ".env\n"}, git=True)
    for name in ("SECRET_KEY", "REGION"):
        project.fail_with(f"error: environment variable {name} is not set")
        project.write({".env": project.read(".env") + f"{name}=x\n"})
    project.now_passes()
    assert [(fix["summary"], fix["tried"]) for fix in sandbox.fixes()] == [
        ("Set SECRET_KEY in .env", []),
        ("Set REGION in .env", []),
    ]


def test_a_summary_of_two_variables_is_not_masked():
    assert redact.mask("set SECRET_KEY and REGION in .env") == "set SECRET_KEY and REGION in .env"


def test_a_librarys_import_that_fails_in_other_words_is_an_upgrade(sandbox):
    project = sandbox.project(files={"a.js": "const id = require('uuid/v4');\n"})
    error = "Error: Package subpath './v4' is not defined by exports\n    at a.js:1:12"
    project.teach(error, {"a.js": "const id = require('uuid').v4;\n"})
    assert reasons(project) == ["upgrade"]


def test_the_log_and_the_list_name_what_each_fix_was_for(taught, sandbox):
    other = sandbox.project("other", {"audit.py": BROKEN})
    other.cycle(("python", "audit.py"), {"audit.py": MENDED})
    assert other.ask("log", "--project")[0]["resolution"] == "Add an import of json to audit.py"
    for _ in range(3):
        other.write({"app.py": "print(os.sep)\n"})
        other.cycle(APP, {"app.py": "import os\nprint(os.sep)\n"})
    assert "name 'os' is not defined" in other.epl("list").stdout
