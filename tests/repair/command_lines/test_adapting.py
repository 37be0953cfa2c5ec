"""Scripts, git, variables and programs that no rule knows; and what may be promised."""

import pytest
from repair.met_again import SCRIPT, Executable

from epl_run import redact
from epl_run.model import Error

STALE = "the generated code is stale"
BUILD = {"package.json": '{"scripts": {"build": "tsc"}}'}


@pytest.mark.parametrize(
    ("command", "files", "expected"),
    [
        ("npm run build", BUILD, "try: npm run build"),
        ("npm run gen", BUILD, "hint: this project has no script named gen"),
        ("npm run build", BUILD | {"pnpm-lock.yaml": ""}, "show: pnpm run build"),
        ("npm --prefix web run build", {"web/package.json": BUILD["package.json"]}, "try: "),
        ("npm cache verify", {}, "try: "),
        ("pnpm store prune", {}, "try: "),
        ("pnpm prisma generate", {"node_modules/.bin/prisma": ""}, "try: "),
        ("pnpm --filter ui build", BUILD, "hint: it runs a script of one of another project's packages"),
        ("make -j 4 gen V=1", {"Makefile": "docs gen: a\n\ttrue\n"}, "try: "),
        ("make -C web -f a.mk gen", {"web/a.mk": "gen:\n"}, "try: "),
        ("make gen", {"Makefile": "gen := 1\nall: gen\n"}, "hint: Makefile has no target named gen"),
        ("make gen", {"Makefile": "include a.mk\n"}, "hint: Makefile does not plainly have"),
        ("make gen", {}, "hint: there is no makefile here"),
        ("python tools/gen.py >out/log 2>&1", {"tools/gen.py": ""}, "try: python tools/gen.py >out/log 2>&1"),
        ("python tools/gen.py", {}, "hint: there is no tools/gen.py here"),
        ("python -c 'print(1)'", {}, "try: "),
        ("./gen", {"gen": Executable(SCRIPT)}, "try: ./gen"),
        ("./gen", {"gen": SCRIPT}, "show: ./gen"),
        ("cd web && node gen.js", {"web/gen.js": ""}, "try: cd web && node gen.js"),
        ("cd web && node gen.js", {"gen.js": ""}, "hint: there is no folder web here"),
        ("sqlite3 < db/schema.sql", {}, "hint: it names db/schema.sql, which is not here"),
        ("createdb -h example.com -o out.txt", {}, "try: "),
        ("kill 4242", {}, "hint: it ends a process"),
    ],
)
def test_what_a_command_runs_must_be_here(adapted, command, files, expected):
    assert adapted(command, STALE, None, files).startswith(expected)


def test_a_script_that_has_gone_from_its_own_project_is_evidence(adapted):
    assert adapted("python gen.py", STALE, same_project=True).startswith("silence: ")


def test_a_file_that_a_command_makes_need_not_be_here(adapted):
    assert adapted("sqlite3 a.db vacuum", STALE, same_project=True).startswith("try: ")
    assert adapted("sqlite3 a.db vacuum", "a.db is malformed").startswith("try: ")


@pytest.mark.parametrize(
    "command",
    [
        "export MODE=dev",
        "source $HOME/.profile",
        "MODE=dev",
        "ulimit -n 4096",
        "uv activate",
        "cd .",
        "unheard-of --reset",
        f"createdb --password {redact.MASK}",
        "createdb a\ncreatedb b",
        "git reset --hard",
    ],
)
def test_a_command_that_apply_cannot_rely_on_is_shown_and_not_promised(adapted, command):
    assert adapted(command, STALE) == f"show: {command}"


def test_a_changed_command_line_is_not_promised(adapted):
    assert adapted("make V=1", STALE, None, {"Makefile": ""}, kind="arguments") == "show: make V=1"
    assert adapted(("git gc", "make V=1"), STALE, None, {"Makefile": ""}, command=("make",)).startswith("show: ")


def test_a_move_in_history_and_a_fix_without_commands_are_declined(adapted):
    assert adapted("git pull", STALE, kind="history").startswith("hint: this error went away")
    assert adapted((), STALE) == "hint: this fix has no commands"


def test_starting_a_server_is_not_promised_and_is_for_one_port(adapted):
    learned = Error("Failed to connect to localhost port 8000", category="network")
    assert adapted("python serve.py", learned, None, {"serve.py": ""}) == "show: python serve.py"
    assert adapted("python serve.py", learned, "Failed to connect to localhost port 5432").startswith("hint: ")


def table(name):
    return f"no such table: {name}"


def module(name):
    return Error(f"Cannot find module '{name}'", file="a.js", source=f"require('{name}')")


def header(name):
    return Error(f"fatal error: {name}: No such file or directory", file="a.c")


def database(name):
    return f'database "{name}" does not exist'


SCHEMA = {"schema.sql": "create table users (id);"}
RULES = {"Makefile": "version.h tables.h:\n\t./gen\ngen:\n"}


@pytest.mark.parametrize(
    ("command", "learned", "error", "files", "expected"),
    [
        ("git gc", "'a.txt' is corrupt", "'b.txt' is corrupt", {}, "try: git gc"),
        ("git gc", table("orders"), table("users"), {}, "hint: it was learned for orders"),
        ("sqlite3 < schema.sql", table("orders"), table("users"), SCHEMA, "try: "),
        ("sqlite3 < schema.sql", table("orders"), None, SCHEMA, "hint: schema.sql says nothing of orders"),
        ("source vars", "A: unbound variable", "B: unbound variable", {"vars": "B=1"}, "show: source vars"),
        ("createdb shop", database("shop"), database("blog"), {}, "guess: createdb blog"),
        ("createdb shop", database("shop"), database("--help"), {}, "hint: it was learned for shop"),
        ("createdb shop", database("shop"), database("$(id)"), {}, "hint: it was learned for shop"),
        ("createdb --owner=ann", "role 'ann' is locked", "role 'bo' is locked", {}, "hint: it was learned for ann"),
        ("dropdb shop", "'shop' is broken", "'blog' is broken", {}, "hint: it does away with shop"),
        ("make version.h", header("version.h"), header("tables.h"), RULES, "try: make tables.h"),
        ("make version.h", header("version.h"), header("zlib.h"), RULES, "silence: Makefile has no target"),
        ("make gen", header("version.h"), header("tables.h"), RULES, "try: make gen"),
        ("make gen", header("version.h"), None, RULES | {"inc/version.h": ""}, "silence: version.h is not missing"),
        ("npm run build", module("./dist/a.js"), None, BUILD | {"src/a.js": ""}, "try: npm run build"),
        (
            "npm run build",
            module("./dist/a.js"),
            module("./db"),
            BUILD | {"lib/db.js": ""},
            "silence: db is not missing",
        ),
        ("npm run build", module("./dist/a.js"), module("zod"), BUILD, "silence: it was learned for ./dist/a.js"),
    ],
)
def test_other_names_need_a_slot_or_to_be_beside_the_point(adapted, command, learned, error, files, expected):
    assert adapted(command, learned, error, files).startswith(expected)


def test_line_ends_are_converted_only_in_a_file_that_has_them(adapted):
    command = r"sed -i 's/\r$//' a.sh"
    learned = "./a.sh: cannot execute: required file not found"
    error = learned.replace("a.sh", "b.sh")
    assert adapted(command, learned, error, {"b.sh": "#!/bin/sh\r\n"}) == r"try: sed -i 's/\r$//' b.sh"
    assert adapted(command, learned, error, {"b.sh": "#!/bin/nosuch\n"}) == "silence: b.sh has no Windows line ends"


@pytest.mark.parametrize(
    ("file", "expected"),
    [("src/b.py", "try: ruff check --fix src"), ("lib/b.py", "try: ruff check --fix lib/b.py"), ("a.js", "hint: ")],
)
def test_a_fixer_is_given_the_file_at_fault(adapted, file, expected):
    learned = Error("imports are not sorted", file="src/a.py")
    assert adapted("ruff check --fix src", learned, learned._replace(file=file), {file: ""}).startswith(expected)


@pytest.mark.parametrize(
    ("command", "name", "expected"),
    [
        ("export PYTHONPATH=$PWD/src:$PYTHONPATH", "blog.views", "show: "),
        ("PYTHONPATH=src python -c 1", "shop", "silence: shop is not in src"),
        ("export PYTHONPATH=$SDK/lib", "shop", "show: "),
    ],
)
def test_a_search_path_must_lead_to_what_is_missing(adapted, command, name, expected):
    result = adapted(command, "No module named 'shop'", f"No module named '{name}'", {"src/blog/views.py": ""})
    assert result.startswith(expected)


def test_a_variable_is_exported_only_if_it_is_read_from_the_environment_and_unset(adapted):
    learned = Error("KeyError: 'MODE'", source="os.environ['MODE']")
    assert adapted("export MODE=dev", learned).startswith("show: ")
    assert adapted("export MODE=dev", learned, learned._replace(source="row['MODE']")).startswith("silence: ")
    assert adapted("export MODE=dev", learned, environment={"MODE": "dev"}).startswith("silence: ")
    assert adapted("export MODE=dev", learned, "KeyError: 'REGION'").startswith("hint: ")


@pytest.mark.parametrize(
    ("module_name", "files", "expected"),
    [
        ("example.com/shop", {"a.go": ""}, "try: "),
        ("example.com/blog", {"a.go": ""}, "hint: example.com/blog is the name of another project's module"),
        ("example.com/shop", {"go.mod": ""}, "silence: go.mod exists already"),
        ("example.com/shop", {"api/go.mod": "", "api/a.go": ""}, "silence: all the Go code here is in a module"),
    ],
)
def test_a_go_module_is_not_given_another_projects_name(adapted, module_name, files, expected):
    assert adapted(f"go mod init {module_name}", "go.mod file not found", None, files).startswith(expected)


def test_a_go_module_gets_the_name_that_it_had_before(adapted):
    assert adapted("go mod init a.io/blog", "go.mod file not found", same_project=True).startswith("try: ")


def repository(branch="topic", remote="origin"):
    return {".git/HEAD": f"ref: refs/heads/{branch}\n", ".git/config": f'[remote "{remote}"]\n'}


def no_upstream(branch):
    return f"fatal: The current branch {branch} has no upstream branch."


PUSH = "git push -u origin dev"
TRACK = "git branch --set-upstream-to=origin/dev dev"
SUBMODULE = {".gitmodules": '[submodule "a"]\n\tpath = ext/fmt\n'}


@pytest.mark.parametrize(
    ("command", "files", "expected"),
    [
        (PUSH, repository(), "try: git push -u origin topic"),
        (PUSH, repository("a;b"), "try: git push -u origin 'a;b'"),
        (PUSH, repository("+main"), "silence: this error's name cannot be put in a command"),
        (PUSH, repository(remote="fork"), "try: git push -u fork topic"),
        (PUSH, repository() | {".git/HEAD": "3fa9c01d\n"}, "silence: no branch is checked out here"),
        ("git push -u origin HEAD", repository(), "try: git push -u origin HEAD"),
        ("git pull upstream main", repository(), "hint: this project has no remote named upstream"),
        ("git pull origin main", repository(), "hint: this project has no branch named main"),
        ("git rebase main", repository(), "hint: this project has no branch named main"),
        (TRACK, repository(), "hint: there is no origin/topic here to follow"),
        (
            "git remote add origin ../a.git",
            repository(),
            "hint: what `git remote` was given belongs to another project",
        ),
        ("git init", repository(), "silence: this is a git repository already"),
    ],
)
def test_git_is_given_this_repositorys_branch_and_remote(adapted, command, files, expected):
    assert adapted(command, no_upstream("dev"), no_upstream("other"), files) == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git rebase main~1", "try: git rebase main~1"),
        ("git rebase next", "hint: this project has no branch named next"),
        (TRACK, "try: git branch --set-upstream-to=origin/topic topic"),
    ],
)
def test_git_says_which_branches_there_are(adapted, sandbox, tmp_path, command, expected):
    project = sandbox.project("origin", files={"a": ""}, git=True)
    project.sh(f"git branch -M main; git checkout -b topic; git clone . {tmp_path}/shop")
    real_git = {"PATH": sandbox.env["PATH"]}
    assert adapted(command, no_upstream("dev"), no_upstream("other"), environment=real_git) == expected


def test_without_a_repository_the_branch_comes_from_gits_own_hint(adapted):
    error = Error(no_upstream("topic"), details="    git push --set-upstream origin topic")
    assert adapted(PUSH, no_upstream("dev"), error) == "try: git push -u origin topic"
    assert adapted(PUSH, no_upstream("dev"), error._replace(details="git push origin a")).startswith("hint: ")


def test_a_colleagues_identity_is_not_taken_over(adapted):
    command = "git config user.email dev@example.com"
    assert adapted(command, "Author identity unknown", source="learned").startswith("try: ")
    assert adapted(command, "Author identity unknown", source="project").startswith("hint: ")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (SUBMODULE | {"ext/fmt/": ""}, "try: "),
        (SUBMODULE | {"ext/fmt/README": ""}, "silence: the submodules are checked out already"),
        ({}, "silence: this project has no submodules"),
    ],
)
def test_submodules_are_fetched_only_if_one_is_empty(adapted, files, expected):
    assert adapted("git submodule update --init", header("z/z.h"), header("fmt/core.h"), files).startswith(expected)


@pytest.mark.parametrize("command", ["chmod +x", "git pull", "npm run", "touch done"])
def test_a_command_with_nothing_to_adapt_stands(adapted, command):
    assert adapted(command, STALE, None, {"a.txt": ""}) == f"try: {command}"


@pytest.mark.parametrize("command", ["make gen", "pnpm --filter ui build"])
def test_what_cannot_be_checked_stands_in_its_own_project(adapted, command):
    assert adapted(command, STALE, None, {"Makefile": "include a.mk\n"}, same_project=True) == f"try: {command}"


@pytest.mark.parametrize("command", ["rm -r gen", "git checkout gen/a.py"])
def test_what_destroys_code_is_only_shown_in_its_own_project(adapted, command):
    assert adapted(command, STALE, None, {"gen/a.py": ""}, same_project=True) == f"show: {command}"


def test_a_command_is_not_sent_to_the_sibling_package_where_it_was_learned(adapted):
    files = {"site/gen.js": "", "admin/": ""}
    assert adapted("node gen.js", STALE, None, files, there="site", folder="admin").startswith("hint: ")


def test_overwriting_a_file_of_another_project_is_not_promised(adapted):
    assert adapted("echo 20 > .nvmrc", STALE).startswith("try: ")
    assert adapted("echo 20 > .nvmrc", STALE, None, {".nvmrc": "18"}).startswith("show: ")
    assert adapted("echo 20 >> .nvmrc", STALE).startswith("try: ")


@pytest.mark.parametrize(("name", "expected"), [("rich", "show: "), ("flask", "silence: no virtualenv")])
def test_a_virtualenv_must_have_what_is_missing(adapted, name, expected):
    files = {".venv/bin/activate": "", ".venv/lib/python3.12/site-packages/rich/": ""}
    result = adapted(". .venv/bin/activate", "No module named 'yaml'", f"No module named '{name}'", files)
    assert result.startswith(expected)
