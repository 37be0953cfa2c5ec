"""The catalog follows the pattern files, and keeps nothing that they have lost."""

import json
import sqlite3
import sys
from contextlib import closing

import pytest

from epl_run.model import Fix
from epl_run.store import catalog
from epl_run.store.patterns import PatternStore
from support import BROKEN, EPL, MENDED, WITHOUT_PRIVILEGE, fake_secret

LARGE = catalog.BATCH + 100


def fill(shelf, count):
    for number in range(1, count + 1):
        shelf.put(number, Fix(f"Turn knob{number}x"), error=f"error: the valve v{number}x is stuck")


@pytest.mark.parametrize("count", [2, LARGE])
def test_changes_by_hand_count_at_once(count, shelf):
    fill(shelf, count)
    assert shelf.found("knob1x") == ["err-001.1"]

    path = shelf.folder / "err-001.toml"
    path.write_text(path.read_text().replace("knob1x", "handle").replace("the valve v1x is stuck", "no lamp"))
    assert shelf.ask("error: no lamp")["suggestions"][0]["confidence"] == "high"
    assert (shelf.found("handle"), shelf.found("knob1x")) == (["err-001.1"], [])

    path.rename(shelf.folder / "mine.toml")
    shelf.put(9999, Fix("Fit a gasket"))
    assert (shelf.found("hadnle"), shelf.found("gasket")) == (["mine.1"], ["err-9999.1"])

    (shelf.folder / "mine.toml").unlink()
    (shelf.folder / "err-9999.toml").write_text("gasket = [")
    assert shelf.ask("handle")["total"] == shelf.ask("gasket")["total"] == 0


def test_another_process_finds_the_same_changes(shelf, monkeypatch):
    fill(shelf, 3)
    shelf.found("valve")
    shelf.put(1, Fix("Kick it"))
    shelf.put(4)
    (shelf.folder / "err-002.toml").unlink()
    monkeypatch.setattr(catalog, "MAX_CHECKED_ALONE", 0)
    assert catalog.Catalog(PatternStore(None)).outdated_ids() == ["err-001", "err-002", "err-004"]


def test_a_shared_file_that_is_deleted_leaves_its_catalog(shelf):
    path = shelf.put(1, Fix("Feed the wombat"))
    shelf.project.write({".epl/patterns/zoo.toml": path.read_text()})
    path.unlink()
    assert shelf.found("wombat") == ["shared-zoo.1"]
    shelf.project.write({".epl/patterns/zoo.toml": None})
    assert shelf.ask("wombat")["total"] == 0


def test_no_word_of_what_is_forgotten_is_left(shelf):
    fill(shelf, LARGE)
    shelf.put(7, Fix("Feed the Wombat", diff="+quokka.call()\n"), error="error: the platypus is late")
    shelf.put(8, Fix("Ask the numbat"), Fix("Ask the echidna"))
    assert shelf.found("wombat") == ["err-007.1"]
    shelf.project.epl("forget", "err-007", "--yes")
    shelf.project.epl("forget", "err-008.1", "--yes")
    for word in ("wombat", "Wombat", "quokka", "platypus", "numbat"):
        assert shelf.sandbox.files_holding(word) == []
    assert catalog.Catalog(PatternStore(None)).outdated_ids() == ["err-008"]  # the rest need not be read again
    assert (shelf.found("wombat"), shelf.found("echidna")) == ([], ["err-008.2"])


@pytest.mark.parametrize("spoil", ["PRAGMA user_version = 99", "DROP TABLE vocabulary"])
def test_forget_removes_a_catalog_that_it_cannot_use(spoil, shelf):
    shelf.put(1, Fix("Feed the wombat"))
    shelf.found("wombat")
    with closing(sqlite3.connect(shelf.sandbox.store / "catalog.db")) as connection:
        connection.execute(spoil)
    shelf.project.epl("forget", "err-001", "--yes")
    assert shelf.sandbox.files_holding("wombat") == []


def test_a_file_that_is_forgotten_while_it_is_read_is_not_put_back(shelf):
    path = shelf.put(1, Fix("Feed the wombat"))

    class Overtaken(PatternStore):
        def read_as_written(self, pattern_id):
            pattern = super().read_as_written(pattern_id)
            path.unlink()
            return pattern

    PatternStore(None).refresh()
    catalog.Catalog(Overtaken(None)).update()
    assert shelf.sandbox.files_holding("wombat") == []


@pytest.mark.parametrize("is_removed_by_hand", [False, True])
def test_no_scrubbed_secret_is_left(is_removed_by_hand, shelf):
    secret = fake_secret("ghp_")
    shelf.put(1, Fix("Deploy it", notes=(f"with {secret}",)))
    shelf.found("deploy")
    assert shelf.sandbox.files_holding(secret.lower()) == ["catalog.db"]
    if is_removed_by_hand:
        shelf.put(1, Fix("Deploy it"))
    shelf.project.epl("doctor", "--scrub", "--yes")
    assert shelf.sandbox.files_holding(secret.lower()[4:]) == shelf.sandbox.files_holding(secret) == []
    assert (shelf.found(secret), shelf.found("deploy")) == ([], ["err-001.1"])


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: b"junk" * 2000, lambda data: data[:4096] + b"\xff" * len(data)],
    ids=["emptied", "not a database", "junk after the first page"],
)
def test_a_damaged_catalog_is_made_again(damage, shelf):
    shelf.put(1, Fix("Fit a gasket"))
    shelf.found("gasket")
    path = shelf.sandbox.store / "catalog.db"
    path.write_bytes(damage(path.read_bytes()))
    assert shelf.found("gaskte") == ["err-001.1"]
    assert shelf.sandbox.files_holding("gasket").count("catalog.db") == 1
    assert list(shelf.sandbox.store.glob("*.corrupt")) == []
    assert path.stat().st_mode & 0o777 == 0o600


def test_another_version_reads_every_file_again(shelf, monkeypatch):
    shelf.put(1)
    shelf.found("valve")
    assert catalog.Catalog(PatternStore(None)).outdated_ids() == []
    monkeypatch.setattr(catalog, "VERSION", catalog.VERSION + 1)
    assert catalog.Catalog(PatternStore(None)).outdated_ids() == ["err-001"]


def test_a_read_only_store_is_searched(shelf):
    shelf.put(1, Fix("Fit a gasket"))
    shelf.project.sh('chmod -R a-w "$EPL_HOME"')
    done = shelf.project.call([*WITHOUT_PRIVILEGE, EPL, "search", "gaskte"])
    shelf.project.sh('chmod -R u+w "$EPL_HOME"')
    assert ("err-001.1" in done.stdout, done.stderr) == (True, "")


def test_runs_leave_the_catalog_alone(taught):
    taught.write({"app.py": BROKEN})
    taught.cycle(("python", "app.py"), {"app.py": MENDED})
    taught.epl("search", "NameError: name 'json' is not defined")
    assert not (taught.sandbox.store / "catalog.db").exists()


def test_housekeeping_prepares_a_large_store(shelf):
    fill(shelf, LARGE)
    shelf.project.call([sys.executable, "-m", "epl_run.background"])
    assert catalog.Catalog(PatternStore(None)).outdated_ids() == []


def test_import_prepares_a_large_store(shelf):
    fields = {"category": "build", "error_normalized": "", "fix_summary": "Oil it"}
    patterns = [fields | {"id": f"e{number}", "error_raw_example": f"no v{number}x"} for number in range(LARGE)]
    shelf.project.epl("import", "-", input=json.dumps(patterns))
    assert len(PatternStore(None).ids()) == LARGE
    assert catalog.Catalog(PatternStore(None)).outdated_ids() == []


def test_a_long_first_search_shows_its_progress_on_a_terminal_only(shelf):
    fill(shelf, 1000)
    terminal = shelf.project.terminal(EPL, "search", "knob7x")
    terminal.expect("Indexing patterns")
    terminal.expect("err-007.1")
    (shelf.sandbox.store / "catalog.db").unlink()
    assert shelf.project.epl("search", "knob7x").stderr == ""
