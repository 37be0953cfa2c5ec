"""One pull is evidence enough, and an error need not be a cycle's first to get a guardrail."""

import pytest

from epl_run.learning.command_inputs import inputs_among
from epl_run.model import PlacedCommand
from epl_run.project import Project

TEST, MIGRATE = ("sh", "check.sh"), ("sh", "migrate.sh")
FILES = {
    "check.sh": "ls */migrations | cmp -s - .db || { echo 'error: no such column'; exit 1; }",
    "migrate.sh": "ls */migrations > .db",
    "shop/migrations/0001.sql": "",
    "users/migrations/0001.sql": "",
    "shop/models.py": "",
    ".gitignore": ".db\n",
}


@pytest.fixture
def team(sandbox):
    origin = sandbox.project("origin", FILES, git=True)
    mine = sandbox.project("mine")
    mine.sh(f"git clone -q {origin.path} . && sh migrate.sh")
    return origin, mine


def pull(team, files, how="--ff"):
    origin, mine = team
    origin.write(files)
    origin.sh("git add -A && git commit -qm Change")
    mine.sh(f"git pull -q {how}")


def mend(project):
    project.fails(*TEST)
    project.passes(*MIGRATE)
    project.passes(*TEST)


@pytest.mark.parametrize("has_passed_before", [True, False])
def test_the_next_pull_of_migrations_trips_before_the_run(team, has_passed_before):
    _, mine = team
    if has_passed_before:
        mine.passes(*TEST)
    pull(team, {"shop/migrations/0002.sql": "", "shop/models.py": "# price\n"})
    mend(mine)

    pull(team, {"shop/models.py": "# more\n"})
    assert mine.passes(*TEST) == ""
    pull(team, {"users/migrations/0002.sql": ""})
    warning = "epl: users/migrations/ changed since `sh migrate.sh` last ran; that led to err-001 after a pull"
    assert mine.fails(*TEST).splitlines()[0] == warning
    mine.passes(*MIGRATE)
    assert mine.passes(*TEST) == ""
    assert len(mine.ask("guard")) == 1


def test_a_rebase_counts_and_the_persons_own_commits_do_not(team):
    _, mine = team
    mine.write({"schema.sql": ""})
    mine.sh("git add -A && git commit -qm Mine")
    pull(team, {"shop/migrations/0002.sql": ""}, "--rebase")
    mend(mine)
    assert [check.split()[0] for check in mine.ask("guard")[0]["checks"]] == ["shop/migrations/", "users/migrations/"]


def test_once_is_not_enough_for_ones_own_change_after_an_earlier_pull(team):
    _, mine = team
    pull(team, {"shop/migrations/0002.sql": ""})
    mine.sh("sh migrate.sh; sleep 1.1")
    mine.passes(*TEST)
    mine.write({"shop/migrations/0003.sql": ""})
    mend(mine)
    assert mine.ask("guard") == []


PULLED = [
    "package.json", "package-lock.json", "requirements.txt", "api/shop.proto", "README.md", "src/a.js", "words.csv",
    ".env.example", "db/migrate/2_price.rb", ".gitmodules",
]  # fmt: skip


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("npm ci", ["package-lock.json"]),
        ("pnpm install", ["package.json"]),
        ("pip install -r requirements.txt", ["requirements.txt"]),
        ("pip install requests", []),
        ("bin/rails db:migrate", ["db/migrate/"]),
        ("buf generate", ["api/shop.proto"]),
        ("make tables", ["words.csv"]),
        ("python load.py", ["words.csv"]),
        ("cp .env.example .env", []),
        ("git submodule update --init", [".gitmodules"]),
        ("docker compose up -d", []),
    ],
)
def test_only_what_the_command_reads_is_watched(sandbox, line, expected):
    files = {
        "Makefile": "docs: README.md src/a.js\n\ttrue\ntables:\n\t./gen words.csv\n",
        "load.py": "open('words.csv')",
    }
    project = Project(str(sandbox.project(files=files).path))
    assert inputs_among(PULLED, PlacedCommand(line, ""), project) == expected


def test_an_error_that_is_never_a_cycles_first_gets_its_guardrail(sandbox):
    project = sandbox.project()
    app = ("python", "app.py")
    for number, first_fault in enumerate(("1 / 0", "[][1]", "int('a')")):
        assert project.ask("guard") == []
        project.write({"app.py": f"{first_fault}\nimport lib\n", "lib.py": "x = 1\nprint(json.dumps(x))\n"})
        project.fails(*app)
        project.write({"app.py": f"{number}\nimport lib\n"})
        project.cycle(app, {"lib.py": "import json\nx = 1\nprint(json.dumps(x))\n"})
    assert len(project.ask("guard")) == 1
    project.write({"lib.py": "x = 1\nprint(json.dumps(x))\n"})
    assert project.fails(*app).startswith("epl: lib.py lacks `import json` again")


def test_a_later_error_that_one_command_always_mended_warns_when_its_file_changes(sandbox):
    check = "python app.py && { cmp -s schema.txt .made || { echo 'error: stale client'; exit 1; }; }"
    project = sandbox.project(
        files={"check.sh": check, "gen.sh": "cp schema.txt .made", ".gitignore": ".made"}, git=True
    )
    for number, first_fault in enumerate(("1 / 0", "[][1]", "int('a')")):
        project.write({"app.py": first_fault, "schema.txt": str(number)})
        project.fails(*TEST)
        project.write({"app.py": str(number)})
        project.fails(*TEST)
        project.passes("sh", "gen.sh")
        project.passes(*TEST)
    project.write({"schema.txt": "next"})
    assert project.fails(*TEST).startswith("epl: schema.txt changed since `sh gen.sh` last ran")


@pytest.fixture
def tripped(team):
    _, mine = team
    pull(team, {"shop/migrations/0002.sql": ""})
    mend(mine)
    pull(team, {"shop/migrations/0003.sql": ""})
    return mine


@pytest.mark.parametrize(("argument", "still_trips"), [("--plan", True), ("shop", False)])
def test_what_counts_as_having_migrated(tripped, argument, still_trips):
    tripped.passes(*MIGRATE, argument)
    assert (tripped.epl("preflight", "--", *TEST).returncode == 1) == still_trips


def test_a_warning_in_vain_is_given_once(tripped):
    tripped.sh("sh migrate.sh")
    assert [bool(tripped.passes(*TEST)) for _ in range(2)] == [True, False]


def test_another_spelling_of_the_command_mends_too_and_all_that_are_due_are_named(sandbox):
    files = {"package.json": '{"scripts": {"gen": "sh gen.sh"}}', "gen.sh": "", "a.lock": "", "b.proto": ""}
    project = sandbox.project(files=files, git=True)
    project.epl("guard", "add", "--file", "a.lock", "--needs", "npm ci", "--", "true")
    project.epl("guard", "add", "--file", "b.proto", "--needs", "npm run gen", "--", "true")
    project.write({"a.lock": "2", "b.proto": "2"})
    assert project.passes("true").endswith("; also due: `npm run gen`\n")
    project.passes("sh", "gen.sh")
    project.passes("npm", "install", "--offline", "--no-audit")
    assert project.passes("true") == ""
