"""A store in which an older epl has left secrets."""

import json
import sqlite3
from contextlib import closing

import pytest

from epl_run.redact import MASK
from support import Sandbox, fake_secret

# While the store is made, a word that no rule takes for a secret stands in its place.
STAND_IN = "qqqq" + "qqqq"
SECRET = fake_secret("", 14)
LOGIN = "DB_PASS"


def put_the_secret_in(folder):
    def revealed(text):
        return text.replace(STAND_IN, SECRET).replace("DB_NAME", LOGIN).replace('"--name"', '"--password"')

    for path in folder.rglob("*"):
        if path.suffix in (".toml", ".json", ".jsonl") or path.name == "commands":
            path.write_text(revealed(path.read_text()))
    if (folder / "history.db").exists():
        with closing(sqlite3.connect(folder / "history.db")) as history, history:
            history.create_function("revealed", 1, revealed)
            history.execute("UPDATE runs SET command = revealed(command), key = revealed(key)")
            history.execute("UPDATE cycles SET facts = revealed(facts)")


def learn(sandbox):
    check = f'grep -q "size: 2" db.yml || {{ echo "error: the pool of {STAND_IN} is too small"; exit 1; }}'
    project = sandbox.project(files={"db.yml": f"DB_NAME: {STAND_IN}\nsize: 1\n", "check.sh": check}, git=True)
    project.cycle(("sh", "check.sh", "--name", STAND_IN), {"db.yml": f"DB_NAME: {STAND_IN}\nsize: 2\n"})
    return project


@pytest.fixture
def project(sandbox):
    project = learn(sandbox)
    put_the_secret_in(sandbox.store)
    assert "err-001.toml" in sandbox.files_holding(SECRET)
    return project


@pytest.fixture
def remote(sandbox):
    folder = sandbox.project("remote.git")
    folder.sh("git init -q --bare")
    return folder


def on_the_remote(remote):
    return remote.sh("git grep -h '' $(git for-each-ref --format='%(refname)')")


def secrets_check(folder):
    return [
        check for check in json.loads(folder.epl("doctor", "--json").stdout)["checks"] if check["name"] == "secrets"
    ]


def test_share_masks_it(project):
    shared = project.read(project.ask("share", "1", "--yes")["path"])
    assert f" {LOGIN}: {MASK}\n-size: 1\n+size: 2" in shared and SECRET not in shared


def test_sharing_again_masks_what_was_shared_before(sandbox):
    project = learn(sandbox)
    path = project.ask("share", "1", "--yes")["path"]
    project.write({path: f"# DB_NAME: {STAND_IN}\n" + project.read(path)})
    put_the_secret_in(project / ".epl")
    assert path in secrets_check(project)[1]["detail"]
    project.ask("share", "1", "--yes")
    assert SECRET not in project.read(path) and project.read(path).startswith(f"# {LOGIN}: {MASK}")
    assert len(secrets_check(project)) == 1


@pytest.mark.parametrize("form", ["json", "toml"])
def test_export_masks_it_and_changes_nothing(form, project, sandbox):
    pattern = sandbox.store / "patterns/err-001.toml"
    pattern.write_text(f"# {LOGIN}: {SECRET}\n{pattern.read_text()}")
    before = pattern.read_text()
    project.ask(
        "kb", "add", "--language", "yaml", "--title", "Logins in files", "--description", f"Such as DB_NAME: {STAND_IN}"
    )
    put_the_secret_in(sandbox.store)
    exported = project.epl("export", "--format", form).stdout
    assert "is too small" in exported and SECRET not in exported
    assert pattern.read_text() == before


def test_a_backup_restored_into_its_own_store_adds_no_run(project, sandbox):
    before = project.ask("stats")
    project.write({"../backup.toml": project.epl("export", "--format", "toml").stdout})
    assert project.epl("import", "../backup.toml").returncode == 0
    with closing(sqlite3.connect(sandbox.store / "history.db")) as history:
        assert history.execute("SELECT count(*) FROM runs").fetchone() == (2,)
    assert project.ask("stats") == before


def test_sync_masks_it_and_changes_nothing(project, sandbox, remote):
    for _ in range(2):
        assert project.epl("sync", str(remote.path)).returncode == 0
    assert "is too small" in on_the_remote(remote) and SECRET not in on_the_remote(remote)
    assert "err-001.toml" in sandbox.files_holding(SECRET)
    assert str(remote.path) in secrets_check(project)[1]["detail"]


def test_sync_masks_what_the_remote_has_already(sandbox, remote, tmp_path):
    project = learn(sandbox)
    project.epl("sync", str(remote.path))
    branch = remote.sh("git for-each-ref --format='%(refname:short)'").strip()
    clone = sandbox.project("clone")
    clone.sh(f"git clone -q -b {branch} {remote.path} .")
    put_the_secret_in(clone / "patterns")
    clone.sh("git commit -qam 'As an older epl sent it' && git push -q")
    put_the_secret_in(sandbox.store)

    assert "stays in its history" in project.epl("sync").stderr
    assert "is too small" in on_the_remote(remote) and SECRET not in on_the_remote(remote)
    assert "err-001.toml" in sandbox.files_holding(SECRET)
    assert project.epl("sync").stderr == ""

    other = Sandbox(tmp_path / "other")
    other.epl("sync", str(remote.path))
    assert other.files_holding("is too small") and other.files_holding(SECRET) == []


def test_doctor_finds_it_and_changes_nothing_unasked(project, sandbox):
    (check,) = secrets_check(project)
    assert (check["ok"], "err-001" in check["detail"], "--scrub" in check["mend"]) == (False, True, True)
    refused = project.epl("doctor", "--scrub")
    assert refused.returncode == 1 and "--yes" in refused.stderr
    assert f"\n  {LOGIN}: {MASK}\n" in refused.stdout and SECRET not in refused.stdout
    assert "err-001.toml" in sandbox.files_holding(SECRET)


def test_scrubbing_takes_it_out_of_every_file(sandbox):
    project = learn(sandbox)
    project.ask(
        "kb", "add", "--language", "yaml", "--title", "Logins in files", "--description", f"Such as DB_NAME: {STAND_IN}"
    )
    project.epl("guard", "add", "--file", "db.yml", "--text", f"DB_NAME: {STAND_IN}", "--", "make")
    project.fail_with(f"error: DB_NAME: {STAND_IN} was refused")
    project.epl("run", "--", "touch", f"DB_NAME={STAND_IN}")
    (sandbox.store / "epl.log").write_text(f"{LOGIN}={SECRET}\n")
    put_the_secret_in(sandbox.store)
    project.ask("stats")
    project.ask("list")
    holders = {"err-001.toml", "knowledge_base.toml", "guardrails.toml", "history.db", "cycle.json", "commands"}
    assert holders <= set(sandbox.files_holding(SECRET))

    assert "the history" in project.ask("doctor", "--scrub", "--yes")["scrubbed"]
    assert sandbox.files_holding(SECRET) == sandbox.files_holding(SECRET.lower()) == []
    assert [check["ok"] for check in secrets_check(project)] == [True]
    assert "+size: 2" in sandbox.only_fix()["diff"]


@pytest.mark.parametrize("is_scrubbed", [False, True])
def test_its_fix_still_applies(is_scrubbed, sandbox):
    project = sandbox.project(files={"db.yml": f"DB_NAME: {STAND_IN}\nsize: 1\n"}, git=True)
    project.teach("error: the pool is too small", {"db.yml": f"DB_NAME: {STAND_IN}\nsize: 2\n"})
    put_the_secret_in(sandbox.store)
    if is_scrubbed:
        project.ask("doctor", "--scrub", "--yes")
    project.write({"db.yml": f"{LOGIN}: {SECRET}\nsize: 1\n"})
    project.fail_with("error: the pool is too small")
    project.epl("apply", "--yes")
    assert project.read("db.yml") == f"{LOGIN}: {SECRET}\nsize: 2\n"


def test_a_cycle_that_it_left_open_still_closes(sandbox):
    project = sandbox.project(files={"check.sh": "echo 'error: the pool is too small'; exit 1\n"}, git=True)
    project.fails("sh", "check.sh", "--name", STAND_IN)
    put_the_secret_in(sandbox.store)
    project.write({"check.sh": "true\n"})
    project.passes("sh", "check.sh", "--password", SECRET)
    assert sandbox.only_fix()["files"] == ["check.sh"]


def test_a_commit_that_masks_a_shared_file_is_no_part_of_a_fix(sandbox):
    project = sandbox.project(files={"size": "1\n", ".epl/patterns/notes": "plainword\n"}, git=True)
    project.fail_with("error: the pool is too small")
    project.write({".epl/patterns/notes": "masked\n", "size": "2\n"})
    project.sh("git commit -qam 'Mask it'")
    project.now_passes()
    assert sandbox.only_fix()["files"] == ["size"] and sandbox.files_holding("plainword") == []
