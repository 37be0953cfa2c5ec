"""Which typed commands belong to a fix."""

import pytest

MAKEFILE = "check_sum: check_sum.c\n\tcc -o check_sum check_sum.c\n"
SOURCE = "int main(void) {{\n    return {};\n}}\n"
ERROR = "error: the valve is stuck"
NO_SIX = "ModuleNotFoundError: No module named 'six'"
INSTALL = "pip install -r requirements.txt"


def note(project, line):
    project.epl("hook", "note", env={"EPL_LINE": line})


@pytest.fixture
def built(sandbox):
    files = {"Makefile": MAKEFILE, "check_sum.c": SOURCE.format(1), ".gitignore": "check_sum\n", "README.md": "A\n"}
    project = sandbox.project(files=files, git=True)
    project.sh("make")
    return project


def test_a_rebuild_after_the_edit_is_not_the_fix(sandbox, built):
    built.fails("./check_sum")
    built.write({"check_sum.c": SOURCE.format(2)})
    built.passes("make")
    built.fails("./check_sum")
    built.write({"check_sum.c": SOURCE.format(0)})
    built.passes("make")
    built.passes("./check_sum")
    fix = sandbox.fixes()[0]
    assert (fix["commands"], fix["files"]) == ([], ["check_sum.c"])
    assert "make" not in str(fix["tried"])
    assert built.ask("log")[0]["prevention"] is None


def test_a_rebuild_with_no_edit_is_the_fix(sandbox, built):
    built.write({"check_sum.c": SOURCE.format(0)})
    built.fails("./check_sum")
    built.write({"README.md": "B\n"})
    built.passes("make")
    built.passes("./check_sum")
    assert sandbox.only_fix()["commands"] == ["make"]


@pytest.mark.parametrize(
    ("line", "is_kept"),
    [
        ("cd build && make -j4", False),
        ("cmake --build build", False),
        ("./run_tests.sh", False),
        ("sh scripts/build.sh", False),
        ("python valve.py", False),
        ("git stash pop", False),
        ("git checkout -b valve", False),
        ("python seed.py", True),
        ("make && ./seed", True),
        ("pip install valves", True),
    ],
)
def test_what_only_tries_an_edit_out_is_no_part_of_it(sandbox, line, is_kept):
    project = sandbox.project(files={"valve.py": "is_open = False\n"})
    project.fail_with(ERROR)
    project.write({"valve.py": "is_open = True\n"})
    note(project, line)
    project.now_passes()
    assert sandbox.only_fix()["commands"] == [line] * is_kept


def test_a_step_that_is_taken_before_every_run_is_no_part_of_an_edit(sandbox):
    project = sandbox.project(files={"valve.py": "is_open = False\n"})
    project.fail_with(ERROR)
    note(project, "./prepare.sh")
    project.fail_with(ERROR)
    project.write({"valve.py": "is_open = True\n"})
    note(project, "./prepare.sh")
    project.now_passes()
    assert sandbox.only_fix()["commands"] == []


@pytest.mark.parametrize(("error", "fixes"), [(ERROR, 0), ("error: 2 files have uncommitted changes", 1)])
def test_a_commit_mends_only_an_error_about_git(sandbox, error, fixes):
    project = sandbox.project()
    project.fail_with(error)
    note(project, "git add -A && git commit -m Save")
    project.now_passes()
    assert len(sandbox.fixes()) == fixes


def test_a_dropped_flag_is_not_added_to_an_edit(sandbox):
    project = sandbox.project(files={"Makefile": "all:\n\t@test -s a.dat\n", "a.dat": ""})
    project.fails("make", "MODE=debug")
    project.write({"a.dat": "1\n"})
    project.passes("make")
    assert sandbox.only_fix()["commands"] == []


@pytest.mark.parametrize(
    ("line", "is_kept"),
    [
        ("make clean && make", False),
        ("rm -rf dist && npm run build", False),
        ("cmake -S . -B build", False),
        ("cmake -B build -DEXACT=ON", True),
        ("rm -rf data", True),
        ("git clean -fd", True),
    ],
)
def test_a_fresh_build_is_no_part_of_the_edit_that_mends_a_test(sandbox, line, is_kept):
    files = {
        "valve.py": "IS_OPEN = 0\n",
        "test_it.py": "def test_it():\n    assert open('valve.py').read()[-2] > '0'\n",
    }
    project = sandbox.project(files=files)
    project.fails("pytest")
    project.write({"valve.py": "IS_OPEN = 1\n"})
    note(project, line)
    project.passes("pytest")
    assert sandbox.only_fix()["commands"] == [line] * is_kept


def test_a_fresh_build_may_be_part_of_what_mends_another_error(sandbox):
    project = sandbox.project(files={"valve.py": "is_open = False\n"})
    project.fail_with(ERROR)
    project.write({"valve.py": "is_open = True\n"})
    note(project, "make clean")
    project.now_passes()
    assert sandbox.only_fix()["commands"] == ["make clean"]


@pytest.mark.parametrize(
    ("error", "fixes"), [(ERROR, 0), ("error: the notes are lost", 1), ("error: unable to open the database", 1)]
)
def test_a_new_folder_mends_only_an_error_that_may_be_about_it(sandbox, error, fixes):
    project = sandbox.project()
    project.fail_with(error)
    note(project, "mkdir -p ~/notes")
    project.now_passes()
    assert len(sandbox.fixes()) == fixes


@pytest.mark.parametrize(
    ("line", "is_kept"),
    [
        ("echo '# later' >> pipe.py; cp valve.py valve_old.py", False),
        ("cp valve.py valve_old.py && ./seed", True),
        ("cp valve.py ../valve.py", True),
    ],
)
def test_a_line_that_only_wrote_other_work_is_left_out_with_it(sandbox, line, is_kept):
    project = sandbox.project(files={"valve.py": "is_open = False\n", "pipe.py": "size = 1\n"})
    project.fail_with(ERROR)
    other_work = {"valve_old.py": "is_open = False\n", "pipe.py": "size = 1\n# later\n"}
    project.write({"valve.py": "is_open = True\n"} | other_work)
    note(project, line)
    project.now_passes()
    fix = sandbox.only_fix()
    assert (fix["commands"], fix["files"]) == ([line] * is_kept, ["valve.py"])


def test_a_virtualenv_is_ground_work_for_an_install_and_no_failed_attempt(sandbox):
    project = sandbox.project(files={".gitignore": ".venv\n", ".venv/bin/pip": "#!/bin/sh\n"}, git=True)
    project.sh("chmod +x .venv/bin/pip")
    project.fail_with("ModuleNotFoundError: No module named 'tealib'")
    project.passes("python", "-m", "venv", "--without-pip", ".venv")
    project.fail_with("ModuleNotFoundError: No module named 'tealib'")
    project.passes(".venv/bin/pip", "install", "tealib")
    project.now_passes()
    fix = sandbox.only_fix()
    assert (fix["commands"], fix["tried"]) == (
        ["python -m venv --without-pip .venv", ".venv/bin/pip install tealib"],
        [],
    )


def test_a_visit_to_another_project_and_an_echoed_line_are_no_steps(sandbox):
    project = sandbox.project(files={"requirements.txt": "idna\n"}, git=True)
    active = {"VIRTUAL_ENV": str(project / ".venv")}
    project.fail_with(NO_SIX, env=active)
    note(project, "cd ../blog; deactivate")
    note(project, "cd ../shop; source .venv/bin/activate")
    project.fail_with(NO_SIX, env=active)
    project.write({"requirements.txt": "idna\nsix\n"})
    note(project, "echo six >> requirements.txt")
    note(project, INSTALL)
    project.now_passes(env=active)
    fix = sandbox.only_fix()
    assert (fix["commands"], fix["files"], fix["tried"]) == ([INSTALL], ["requirements.txt"], [])


@pytest.mark.parametrize(("requirements", "is_offered"), [("idna\n", True), ("", False)])
def test_an_install_of_what_the_patch_declares_is_offered_only_with_that_patch(sandbox, requirements, is_offered):
    project = sandbox.project(files={"requirements.txt": "idna\n"}, git=True)
    project.fail_with(NO_SIX)
    project.write({"requirements.txt": "idna\nsix==1.16.0\n"})
    note(project, INSTALL)
    project.now_passes()

    other = sandbox.project("blog", files={"requirements.txt": requirements}, git=True)
    assert ("Usual fix" in other.fail_with(NO_SIX)) == is_offered
