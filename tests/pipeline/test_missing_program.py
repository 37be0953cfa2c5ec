"""A program that the shell could not start: when it opens a cycle, what that teaches, and where the fix is offered."""

import shlex
import time

import pytest

from support import BIN, fake_secret

WRAPPED = "pytest ruff make pip ./*"
PASSES = "#!/bin/sh\necho fine\n"
FAILS = "#!/bin/sh\necho 'error: the cart is empty' >&2\nexit 1\n"
FINDS_NO_TESTS = "#!/bin/sh\necho 'no tests ran in 0.01s'\nexit 5\n"
ACTIVATE = "source .venv/bin/activate"


@pytest.fixture(autouse=True)
def tools(sandbox):
    """The only folder on PATH. It has no pytest, and a pip that puts a program there."""
    tools = sandbox.project("tools")
    tools.sh("for name in bash sh git chmod env nice cp mkdir sed ln; do ln -s $(type -P $name) .; done")
    (tools / "epl").symlink_to(BIN / "epl")
    install(tools, "pip", f'#!/bin/sh\ncp {tools / "sample"} {tools.path}/"$2"\n')
    install(tools, "sample", PASSES)
    sandbox.env["PATH"] = str(tools.path)
    return tools


def install(folder, name, text=PASSES):
    folder.write({name: text})
    (folder / name).chmod(0o755)


def hook(folder, event, status, line, env=None, **facts):
    variables = {"EPL_LINE": line, "EPL_LINE_FOLDER": str(folder.path), "EPL_LINE_WRAPPED": WRAPPED}
    variables |= {f"EPL_LINE_{name.upper()}": value for name, value in facts.items()}
    done = folder.epl("hook", event, str(status), env=variables | (env or {}))
    assert done.returncode == 0, done.stderr
    return done.stdout


def missing(folder, line, status=127, **options):
    return hook(folder, "missing", status, line, **options)


def typed(folder, line):
    folder.sh(line)
    hook(folder, "note", 0, line)


def virtualenv(project, name=".venv", **programs):
    """Make one, and return the variables that activate it."""
    project.write({f"{name}/bin/activate": "", f"{name}/pyvenv.cfg": ""})
    for program, text in programs.items():
        install(project, f"{name}/bin/{program}", text)
    return {"VIRTUAL_ENV": str(project / name), "PATH": f"{project / name}/bin:{project.sandbox.env['PATH']}"}


def open_errors(project):
    return [cycle["error"]["message"] for cycle in project.ask("status")]


def learn_activation(sandbox, pytest_text=PASSES):
    project = sandbox.project(files={"pyproject.toml": ""})
    active = virtualenv(project, pytest=pytest_text)
    assert missing(project, "pytest") == ""
    typed(project, ACTIVATE)
    project.run("pytest", env=active)
    return project, active


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("pytest -q", "pytest -q"),
        ("X=1 pytest >log 2>&1", "pytest"),
        ("time env -u A X=1 nice -n 5 pytest", "env -u A X=1 nice -n 5 pytest"),
        ("t -x", "pytest -q -x"),
        ("source a && git status && pytest && ruff", "pytest"),
        ("gti status; pytest", "pytest"),
        (".venv/bin/pytest", ".venv/bin/pytest"),
    ],
)
def test_a_listed_program_opens_a_cycle_and_is_the_latest_failure(sandbox, line, command):
    project = sandbox.project()
    assert missing(project, line, aliases="t=pytest -q") == ""
    (cycle,) = project.ask("status")
    assert shlex.join(cycle["command"]) == command
    assert project.ask("last")["errors"] == [cycle["error"]]


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("gti status", 127),
        ("./biuld.sh", 127),
        ("gti status && pytest", 127),
        ("./src", 126),
        ("../outside.sh", 126),
        ("command pytest", 127),
        ("EPL_DISABLE=1 pytest", 127),
        ("env -i pytest", 127),
        ("git frob && pytest", 126),
    ],
)
def test_a_typo_or_a_bypass_opens_nothing(sandbox, line, status):
    project = sandbox.project(files={"build.sh": PASSES, "src/a": "", "../outside.sh": PASSES}, git=True)
    assert missing(project, line, status) == ""
    assert (project.ask("status"), project.ask("last")["command"]) == ([], [])


def test_a_projects_file_opens_a_cycle_only_if_such_files_are_wrapped(sandbox):
    project = sandbox.project(files={"sub/build.sh": PASSES}, git=True)
    missing(project, "sub/build.sh", 126, wrapped="make")
    assert project.ask("status") == []
    missing(project, "(cd sub && ./build.sh)", 126)
    assert [cycle["cwd"] for cycle in project.ask("status")] == [str(project / "sub")]


@pytest.mark.parametrize(
    ("program", "text", "mode", "status", "says"),
    [
        ("pytest", None, 0, 127, "pytest: command not found"),
        ("./go.sh", PASSES, 0o644, 126, "./go.sh: Permission denied"),
        ("./go.sh", "#!/no/python -u\n", 0o755, 126, "./go.sh: /no/python: bad interpreter: No such file or directory"),
        ("./go.sh", "#!/bin/sh\r\n", 0o755, 127, "./go.sh: /bin/sh^M: bad interpreter: No such file or directory"),
    ],
)
def test_the_error_is_the_one_that_run_stores(sandbox, program, text, mode, status, says):
    project = sandbox.project()
    if text:
        project.write({program: text})
        (project / program).chmod(mode)
    missing(project, program, status)
    from_the_hook = project.ask("last")
    assert project.fails(program) == f"epl: {says}\n"
    from_run = project.ask("last")
    assert from_run["errors"][0]["message"] == says
    assert (from_the_hook["errors"], from_the_hook["exit_code"]) == (from_run["errors"], from_run["exit_code"])
    assert [cycle["attempts"] for cycle in project.ask("status")] == [2]


@pytest.mark.parametrize("text", ["#!/bin/sh\nprotoc\n", "#!/no/python\n"])
@pytest.mark.parametrize("line", ["./build.sh", "(./build.sh && pytest)", "epl run -- ./build.sh && pytest"])
def test_what_ran_under_epl_is_not_counted_or_advised_again(sandbox, text, line):
    project = sandbox.project()
    project.epl("save", "--error", "pytest: command not found", "--fix", "Ran: pip install pytest")
    install(project, "build.sh", text)
    project.fails("./build.sh")
    assert missing(project, line) == ""
    assert [cycle["attempts"] for cycle in project.ask("status")] == [1]


def test_the_shells_word_on_a_wrapped_command_is_taken_unless_it_has_gone(sandbox, tools):
    project = sandbox.project()
    install(tools, "make")
    missing(project, "make && pytest", runs="make:127")
    assert project.ask("status") == []
    missing(project, "make && pytest", runs="make:0 pytest:127")
    assert open_errors(project) == ["pytest: command not found"]


def test_an_older_failure_or_one_of_another_line_hides_nothing(sandbox):
    project = sandbox.project()
    project.fails("pytest")
    missing(project, "pytest", env={"EPL_NOW": str(time.time() + 60)})
    missing(project, "pytest", env={"EPL_NOW": str(time.time() + 61)})
    project.fails("make")
    missing(project, "ruff")
    assert sorted(cycle["attempts"] for cycle in project.ask("status")) == [1, 1, 3]


def test_a_secret_on_the_line_is_not_stored(sandbox):
    secret = fake_secret("ghp_")
    missing(sandbox.project(), f"pytest --token {secret}")
    assert sandbox.files_holding("pytest")
    assert sandbox.files_holding(secret) == []


@pytest.mark.parametrize("git", [True, False])
def test_chmod_is_learned_without_other_work_and_applied_to_another_script(sandbox, git):
    project = sandbox.project(files={"gradlew": PASSES, "gradlew.py": "a = 1\n", "b.sh": PASSES}, git=git)
    missing(project, "./gradlew build", 126)
    project.write({"gradlew.py": "a = 2\n", "gradlew": f"{PASSES}echo more\n"})
    for line in ("mkdir out", "chmod +x b.sh", "chmod +x gradlew"):
        typed(project, line)
    project.passes("./gradlew", "build")
    fix = sandbox.only_fix()
    assert (fix["commands"], fix["files"]) == (["chmod +x gradlew"], ["gradlew"])
    assert "more" not in fix["diff"]

    other = sandbox.project("blog", {"other.sh": PASSES})
    said = missing(other, "./other.sh", 126)
    assert "chmod +x other.sh" in said
    assert "Try: epl apply" in said
    assert other.ask("apply", "--yes", "--verify")["verified"] is True
    assert other.ask("status") == []


def test_a_mended_shebang_is_learned_without_the_rest_of_the_script(sandbox):
    project = sandbox.project()
    install(project, "go.sh", "#!/no/sh\necho a\necho b\n")
    missing(project, "./go.sh", 126)
    project.write({"go.sh": "#!/bin/sh\necho a\necho c\n"})
    project.passes("./go.sh")
    diff = sandbox.only_fix()["diff"]
    assert "+#!/bin/sh" in diff
    assert "+echo c" not in diff
    project.write({"go.sh": "#!/no/sh\necho a\necho b\n"})
    assert "Try: epl apply" in project.fails("./go.sh")


def test_windows_line_ends_are_learned_for_the_whole_script(sandbox):
    project = sandbox.project()
    install(project, "go.sh", "#!/bin/sh\r\necho a\r\necho b\r\n")
    missing(project, "./go.sh")
    typed(project, r"sed -i 's/\r$//' go.sh")
    project.passes("./go.sh")
    project.write({"go.sh": "#!/bin/sh\r\necho a\r\necho b\r\n"})
    project.fails("./go.sh")
    assert project.epl("apply", "--yes").returncode == 0
    assert project.read("go.sh") == "#!/bin/sh\necho a\necho b\n"

    install(project, "crlf.sh", "#!/bin/bash\r\n")
    install(project, "old.py", "#!/no/python\n")
    assert "err-001" in missing(project, "./crlf.sh")
    assert missing(project, "./old.py") == ""


@pytest.mark.parametrize("pytest_text", [PASSES, FAILS, FINDS_NO_TESTS])
def test_activating_is_learned_once_the_program_starts(sandbox, pytest_text):
    project, _ = learn_activation(sandbox, pytest_text)
    assert sandbox.only_fix()["commands"] == [ACTIVATE]
    assert f"Run `{ACTIVATE}`" in missing(project, "pytest")


def test_a_program_that_goes_missing_has_not_mended_its_earlier_error(sandbox):
    project, active = learn_activation(sandbox, FAILS)
    hook(project, "note", 0, "deactivate")
    missing(project, "pytest")
    assert sorted(open_errors(project)) == ["error: the cart is empty", "pytest: command not found"]
    typed(project, ACTIVATE)
    project.fails("pytest", env=active)
    assert open_errors(project) == ["error: the cart is empty"]
    assert sandbox.only_fix()["worked"] == 1


def test_activating_is_offered_only_where_a_virtualenv_has_the_program(sandbox):
    learn_activation(sandbox)
    assert missing(sandbox.project("bare"), "pytest") == ""
    blog = sandbox.project("blog", {"src/a.py": ""}, git=True)
    virtualenv(blog, "venv", ruff=PASSES)
    assert missing(blog, "pytest") == ""
    assert "Run `source venv/bin/activate`" in missing(blog, "ruff check")
    assert "source venv/bin/activate" in missing(blog.inside("src"), "ruff check")


def test_a_virtualenv_in_the_home_folder_has_to_have_the_program_too(sandbox):
    project = sandbox.project()
    project.epl("save", "--error", "pytest: command not found", "--fix", "Ran: source ~/envs/a/bin/activate")
    home = sandbox.project("home")
    virtualenv(home, "envs/a")
    assert missing(project, "pytest") == ""
    virtualenv(home, "envs/a", pytest=PASSES)
    assert "Run `source ~/envs/a/bin/activate`" in missing(project, "pytest")


@pytest.mark.parametrize(
    "lines",
    [[], ["pip install pytest-cov", "source .env", ACTIVATE], ["source old/bin/activate", "deactivate", ACTIVATE]],
)
def test_a_program_that_was_there_all_along_teaches_only_the_activation(sandbox, lines):
    project = sandbox.project(files={"pyproject.toml": ""})
    active = virtualenv(project, pytest=PASSES)
    missing(project, "pytest")
    project.write({"pyproject.toml": "[tool.pytest]\n"})
    for line in lines:
        hook(project, "note", 0, line, wrapped="")
    project.passes("pytest", "-k", "cart", env=active)
    fix = sandbox.only_fix()
    assert (fix["commands"], fix["diff"]) == ([ACTIVATE], "")


def test_an_install_is_learned_and_offered_for_no_other_program(sandbox, tools):
    project = sandbox.project(files={"app.py": "a = 1\n"})
    missing(project, "pytest")
    project.write({"app.py": "import pytest\n"})
    project.passes("pip", "install", "requests")
    project.passes("pip", "install", "pytest")
    project.passes("pytest")
    fix = sandbox.only_fix()
    assert (fix["commands"], fix["diff"]) == (["pip install pytest"], "")

    tools.write({"pytest": None})
    assert "Run `pip install pytest`" in missing(project, "pytest")
    assert missing(project, "ruff") == ""
    assert "err-" not in project.fails("make")
    assert project.epl("apply", "--dry-run").returncode == 1


def test_an_install_that_epl_did_not_see_teaches_nothing(sandbox, tools):
    project = sandbox.project(files={"app.py": "a = 1\n"})
    missing(project, "pytest")
    for line in ("mkdir out", "cp app.py out/", "echo pytest >> notes"):
        typed(project, line)
    install(tools, "pytest")
    project.passes("pytest")
    assert (project.ask("list", "--all"), project.ask("status")) == ([], [])


def test_a_program_does_not_come_by_itself(sandbox, tools):
    project = sandbox.project()
    missing(project, "pytest")
    install(tools, "pytest")
    project.passes("pytest", env={"EPL_HOOK": "zsh-3"})
    assert project.ask("list", "--all") == []


@pytest.mark.parametrize(("program", "taught"), [("pytest", [[".venv/bin/pytest"]]), (".vnev/bin/pytest", [])])
def test_a_path_is_the_fix_for_a_name_and_not_for_a_mistyped_path(sandbox, program, taught):
    project = sandbox.project()
    virtualenv(project, pytest=PASSES)
    missing(project, program)
    project.passes(".venv/bin/pytest")
    assert [fix["commands"] for fix in sandbox.fixes()] == taught
    assert project.ask("status") == []


def test_a_launchers_own_complaint_counts_as_not_started(sandbox):
    project = sandbox.project()
    active = virtualenv(project, pytest=FAILS)
    project.fails("env", "X=1", "pytest")
    project.fails("env", "X=1", "pytest", env=active)
    assert sandbox.only_fix()["commands"] == [ACTIVATE]
