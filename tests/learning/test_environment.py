"""A variable or a virtualenv is a fix, and a flake is claimed only where epl could have seen a change."""

import pytest

from support import BROKEN, MENDED, fake_secret

APP = ("python", "app.py")
HOOKED = {"EPL_HOOK": "bash-1"}
UNNAMED = "error: the valve is stuck"
NO_YAML = "ModuleNotFoundError: No module named 'yaml'"


def mend_by(project, error, before, after, files=None):
    project.fail_with(error, env=before)
    project.write(files or {})
    project.now_passes(env=after)


def commands(sandbox):
    return [fix["commands"] for fix in sandbox.fixes()]


def flakes(sandbox):
    return [pattern["went_away"] for pattern in sandbox.ask("list", "--all")]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({}, {"STATE_DIR": "my state"}, ["export STATE_DIR='my state'"]),
        ({"MODE": "a"}, {"MODE": "b"}, ["export MODE=b"]),
        ({"NODE_OPTIONS": "--bad"}, {}, ["unset NODE_OPTIONS"]),
        ({}, {"CC": "cc", "CXX": "c++"}, ["export CC=cc", "export CXX=c++"]),
        ({"PYTHONPATH": "a:b"}, {"PYTHONPATH": "src:lib:a:b"}, ["export PYTHONPATH=src:lib:$PYTHONPATH"]),
        ({"CPATH": "a"}, {"CPATH": "a:include"}, ["export CPATH=$CPATH:include"]),
        ({"TMUX_PANE": "%1", "SHLVL": "1"}, {"TMUX_PANE": "%2", "SHLVL": "2", "JOBS": "1"}, ["export JOBS=1"]),
        ({}, {"CONDA_DEFAULT_ENV": "shop", "CONDA_PREFIX": "/opt/shop"}, ["conda activate shop"]),
        ({"VIRTUAL_ENV": "/opt/old"}, {}, ["deactivate"]),
    ],
)
def test_a_changed_variable_is_the_fix(sandbox, before, after, expected):
    mend_by(sandbox.project(), UNNAMED, before, after)
    assert (commands(sandbox), flakes(sandbox)) == ([expected], [0])


def test_the_variable_is_offered_when_the_error_returns(sandbox):
    makefile = "all:\n\t@test -n \"$$STATE_DIR\" || { echo 'error: STATE_DIR is not set'; exit 1; }\n"
    project = sandbox.project(files={"Makefile": makefile})
    project.fails("make")
    project.passes("make", env={"STATE_DIR": "state"})
    advice = project.fails("make")
    assert "export STATE_DIR=state" in advice and "by itself" not in advice


def test_a_secret_value_is_masked(sandbox):
    secret = fake_secret("")
    mend_by(sandbox.project(), UNNAMED, {"DEPLOY_TOKEN": secret[::-1]}, {"DEPLOY_TOKEN": secret})
    assert commands(sandbox) == [["export DEPLOY_TOKEN=[REDACTED]"]]
    assert sandbox.files_holding(secret) == sandbox.files_holding(secret[::-1]) == []


def test_activating_a_real_virtualenv_is_the_fix(sandbox):
    project = sandbox.project(files={"app.py": "import only_in_there\n", ".gitignore": ".venv\n"}, git=True)
    project.sh("python -m venv --without-pip .venv; touch $(echo .venv/lib/*/site-packages)/only_in_there.py")
    project.fails(*APP)
    project.sh("source .venv/bin/activate; epl run -- python app.py")
    assert commands(sandbox) == [["source .venv/bin/activate"]]
    assert "source .venv/bin/activate" in project.fails(*APP)


def test_a_virtualenvs_own_program_is_the_fix(sandbox):
    project = sandbox.project(files={"app.py": "import only_in_there\n"})
    project.sh("python -m venv --without-pip .venv; touch $(echo .venv/lib/*/site-packages)/only_in_there.py")
    project.fails(*APP)
    project.passes(".venv/bin/python", "app.py")
    assert commands(sandbox) == [[".venv/bin/python app.py"]]


def test_the_variable_that_the_error_names_beats_others_and_a_stray_edit(sandbox):
    after = {"DATABASE_URL": "sqlite://", "A": "1", "B": "1", "C": "1", "D": "1"}
    project = sandbox.project(files={"other.py": "x = 1\n"})
    mend_by(project, "KeyError: 'DATABASE_URL'", {}, after, {"other.py": "x = 2\n"})
    fix = sandbox.only_fix()
    assert (fix["commands"], fix["files"]) == (["export DATABASE_URL=sqlite://"], [])


def test_an_edit_that_the_error_points_at_leaves_the_environment_out(sandbox):
    project = sandbox.project(files={"app.py": BROKEN})
    project.fails(*APP)
    project.write({"app.py": MENDED})
    project.passes(*APP, env={"VIRTUAL_ENV": "/opt/shop", "json": "1"})
    assert commands(sandbox) == [[]]


@pytest.mark.parametrize("line", ["export JOBS=1", "source settings.sh"])
def test_a_typed_line_that_set_the_variable_stands_for_it(sandbox, line):
    project = sandbox.project()
    project.fail_with(UNNAMED)
    project.epl("hook", "note", env={"EPL_LINE": line})
    project.now_passes(env={"JOBS": "1"})
    assert commands(sandbox) == [[line]]


@pytest.mark.parametrize("after", [dict.fromkeys("ABCD", "1"), {"DEBUG": "1"}, {"NOTES": "x" * 400}, {"NOTES": "a\nb"}])
def test_a_difference_that_cannot_be_told_is_neither_a_fix_nor_a_flake(sandbox, after):
    project = sandbox.project()
    mend_by(project, UNNAMED, {}, after)
    assert (sandbox.ask("list", "--all"), project.ask("status")) == ([], [])
    assert project.ask("log")[0]["resolution"] == "It passed, and epl could not tell what mended it"


@pytest.mark.parametrize(
    ("error", "env", "expected"),
    [(UNNAMED, {}, [1]), (UNNAMED, HOOKED, [1]), (NO_YAML, {}, []), (NO_YAML, HOOKED, [1])],
)
def test_without_the_hook_a_missing_thing_was_not_seen_to_come_by_itself(sandbox, error, env, expected):
    mend_by(sandbox.project(), error, env, env)
    assert flakes(sandbox) == expected


def test_a_change_to_an_ignored_file_is_no_flake(sandbox):
    project = sandbox.project(files={".gitignore": "local.ini\n", "local.ini": "a = 1\n"}, git=True)
    mend_by(project, UNNAMED, HOOKED, HOOKED, {"local.ini": "a = 2\n"})
    assert flakes(sandbox) == []


@pytest.mark.parametrize(("old", "new", "expected"), [("return ", "return -", []), ("):", "):  # later", [1])])
def test_edits_that_cannot_be_told_apart_are_no_flake_unless_they_are_comments(sandbox, old, new, expected):
    files = {f"part{n}.py": f"def step{n}():\n    return {n}\n" for n in range(9)}
    edited = {path: text.replace(old, new) for path, text in files.items()}
    mend_by(sandbox.project(files=files), UNNAMED, HOOKED, HOOKED, edited)
    assert (flakes(sandbox), sandbox.fixes()) == (expected, [])
