"""What 0.2.0 added to the store still does its job. test_formats.py checks that the whole store opens."""

import shutil

import pytest

from epl_run.project import short_key
from support import REPOSITORY

RELEASE = REPOSITORY / "tests/fixtures/stores/0.2.0"
AN_HOUR_LATER = "1798003600"
OLD_APP = "from collections import Mapping\n\nprint(Mapping)\n"
OLD_WORKER = "import inspect\n\nprint(inspect.getargspec(abs))\n"


@pytest.fixture
def released(sandbox):
    shutil.rmtree(sandbox.store)
    shutil.copytree(RELEASE / "store", sandbox.store)
    sandbox.env["EPL_NOW"] = AN_HOUR_LATER
    return sandbox


def sync_with_the_released_remote(sandbox):
    remote = sandbox.project("remote")
    shutil.copytree(RELEASE / "remote", remote.path, dirs_exist_ok=True)
    remote.sh("git init -q -b epl-store && git add -A && git commit -qm Sync && git clone -q --bare . ../remote.git")
    sandbox.ask("sync", str(sandbox.folder / "remote.git"))


def assert_the_whole_upgrade_is_replayed(sandbox):
    """Only app.py fails, so worker.py is mended through `learned_with` and `imports`."""
    project = sandbox.project("reports", {"app.py": OLD_APP, "worker.py": OLD_WORKER}, git=True)
    project.fails("python", "app.py")
    assert project.ask("apply", "--all", "--yes")["verified"]
    assert project.read("worker.py") == OLD_WORKER.replace("getargspec", "getfullargspec")


def test_its_fixes_replay_an_upgrade(released):
    assert_the_whole_upgrade_is_replayed(released)


def test_its_remote_gives_a_new_machine_every_fix(sandbox):
    sync_with_the_released_remote(sandbox)
    assert len(sandbox.fixes()) == 4
    assert_the_whole_upgrade_is_replayed(sandbox)


def test_its_apply_all_is_undone(released):
    project = released.project("billing", {path.name: path.read_text() for path in RELEASE.glob("billing/*.py")})
    for path in project.path.iterdir():
        path.chmod(0o644)
    (record,) = released.store.glob("undo/*.json")
    record.rename(record.with_stem(short_key(str(project.path))))
    assert project.ask("undo")["files"] == ["app.py", "worker.py"]
    assert (project.read("app.py"), project.read("worker.py")) == (OLD_APP, OLD_WORKER)


def test_its_guardrail_from_a_pull_trips(released):
    project = released.project("stock", {"check.sh": "", "migrate.sh": "", "migrations/0001.sql": ""}, git=True)
    guardrails = released.store / "guardrails.toml"
    guardrails.write_text(guardrails.read_text().replace("/home/dev/stock", str(project.path)))
    project.passes("sh", "migrate.sh")
    assert project.passes("sh", "check.sh") == ""
    project.write({"migrations/0002.sql": ""})
    assert "migrations/ changed since `sh migrate.sh` last ran" in project.passes("sh", "check.sh")
