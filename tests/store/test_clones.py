"""A shallow clone is the same project."""

import pytest

from epl_run.model import Fix
from epl_run.project import Project
from epl_run.store.project_ids import Clones, origin_key, project_id
from support import fake_secret

VAGUE = ("python", "check.py")


@pytest.fixture
def origin(sandbox):
    project = sandbox.project("origin", {"check.py": "LIMIT = 1\nassert LIMIT == 2\n"}, git=True)
    project.sh("git commit --allow-empty -m second; git clone . ../full; git clone --depth 1 file://$PWD ../shallow")
    return project


def project_of(folder):
    return Project(str(folder.path))


@pytest.mark.parametrize(
    ("there", "here"), [("origin", "shallow"), ("shallow", "origin"), ("full", "shallow"), ("shallow", "full")]
)
def test_a_vague_error_is_known_in_a_clone_of_another_depth(sandbox, origin, there, here):
    sandbox.project(there).cycle(VAGUE, {"check.py": "LIMIT = 2\nassert LIMIT == 2\n"})
    if there != "origin":
        origin.sh(f"rm -rf ../{there}")
    assert "epl apply" in sandbox.project(here).fails(*VAGUE)


def test_a_clone_that_is_deepened_gets_the_id_of_the_rest(sandbox, origin):
    shallow = sandbox.project("shallow")
    project = project_of(shallow)
    fix = Fix("Mend", project_id=project_id(project), project_origin=origin_key(project))
    shallow.sh("git fetch --unshallow")
    assert project_id(project) == project_id(project_of(origin)) != fix.project_id
    assert Clones(project).learned(fix)


def test_a_fix_with_no_origin_is_known_by_its_folder(sandbox, origin):
    full = project_of(sandbox.project("full"))
    fix = Fix("Mend", project_id=project_id(full), project_path=full.root)
    assert Clones(project_of(sandbox.project("shallow"))).learned(fix)
    assert not Clones(project_of(sandbox.project("other", git=True))).learned(fix)


def test_every_spelling_of_an_address_is_one_origin(sandbox):
    folder = sandbox.project(git=True)
    folder.sh("git remote add upstream https://example.com/else/where; git remote add origin none")

    def key_of(url):
        folder.sh(f"git remote set-url origin {url}")
        return origin_key(project_of(folder))

    spellings = [
        "https://example.com/team/shop",
        f"https://me:{fake_secret('')}@example.com/team/shop.git",
        "git@example.com:team/shop.git",
        "ssh://git@example.com:22/Team/shop/",
    ]
    (key,) = {key_of(url) for url in spellings}
    assert key != key_of("https://example.com/team/till")
