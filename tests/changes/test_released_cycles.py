"""A cycle that any release opened still closes and teaches."""

import zlib

import pytest

from support import BROKEN, MENDED, REPOSITORY

RELEASES = sorted((REPOSITORY / "tests/fixtures/open-cycles").glob("*/"))
TEN_MINUTES_LATER = "1790000600"
APP = ("python", "app.py")


def released_hash(text):
    """How the releases named their folders. It is spelled out so that a change to epl's own hash is noticed."""
    return f"{zlib.crc32(text.encode()):08x}{zlib.adler32(text.encode()):08x}"


def lay_out(sandbox, case, branch):
    project = sandbox.project()
    project.sh((case / "project.sh").read_text())
    root = str(project.path)

    def filled(text):
        text = text.replace("@PROJECT@", released_hash(root))
        text = text.replace("@CYCLE@", released_hash(f"{root}\0python:app.py\0{branch}"))
        return text.replace("@ROOT@", root)

    store = case / "store"
    for recorded in store.rglob("*"):
        if recorded.is_file():
            path = sandbox.store / filled(str(recorded.relative_to(store)))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(filled(recorded.read_text()))
    sandbox.env["EPL_NOW"] = TEN_MINUTES_LATER
    return project


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture
def in_git(sandbox, release):
    project = lay_out(sandbox, release / "in-git", branch="main")
    project.write({"app.py": BROKEN.replace("(orders)", "(orders, indent=2)"), "notes.md": "# Notes\nTea is 2.\n"})
    return project


@pytest.fixture
def outside_git(sandbox, release):
    project = lay_out(sandbox, release / "outside-git", branch=None)
    (project / "reports").mkdir()
    return project


def attempts(project):
    return [cycle["attempts"] for cycle in project.ask("status")]


def assert_the_import_is_learned(project):
    project.write({"app.py": MENDED})
    assert project.passes(*APP) == ""
    fix = project.sandbox.only_fix()
    assert fix["files"] == ["app.py"]
    assert fix["diff"].endswith('@@\n+import json\n orders = {"tea": 2}\n print(json.dumps(orders))\n')
    assert "indent=2" in str(fix["tried"])
    assert attempts(project) == []


def test_in_git_it_teaches_the_edit(in_git):
    (cycle,) = in_git.ask("status")
    assert (cycle["attempts"], cycle["changed_files"]) == (2, ["app.py", "notes.md"])
    assert_the_import_is_learned(in_git)


def test_in_git_a_further_failure_joins_it(in_git):
    in_git.fails(*APP)
    assert attempts(in_git) == [3]
    assert_the_import_is_learned(in_git)


def test_outside_git_it_teaches_the_typed_command(sandbox, outside_git):
    assert outside_git.passes(*APP) == ""
    fix = sandbox.only_fix()
    assert (fix["commands"], fix["files"]) == (["mkdir reports"], [])
    assert attempts(outside_git) == []


def test_outside_git_a_further_failure_joins_it(sandbox, outside_git):
    (outside_git / "reports").rmdir()
    outside_git.fails(*APP)
    assert attempts(outside_git) == [2]
    outside_git.write({"app.py": outside_git.read("app.py").replace("reports/", "")})
    outside_git.passes(*APP)
    assert '+with open("today.txt", "w") as report:' in sandbox.only_fix()["diff"]
