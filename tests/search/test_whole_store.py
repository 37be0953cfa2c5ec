"""A large store is listed and exported from its catalog, with the output that its files would give."""

import datetime
import io
import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console
from rich.padding import Padding

from epl_run.model import Error, Fix, Pattern, Place
from epl_run.store import catalog, packed_patterns, whole_store
from epl_run.store.opening import open_store
from epl_run.store.patterns import PatternStore
from epl_run.views import pattern_table, screen
from support import EPL, WITHOUT_PRIVILEGE, fake_secret

ERROR = Error("error: no lamp", stack=(Place("a.py", 3),))


@pytest.fixture
def large(shelf, monkeypatch):
    """Every store counts as large, in this process."""
    monkeypatch.setattr(catalog, "is_worth_preparing", lambda store: True)
    return shelf


def from_catalog():
    return whole_store.WholeStore().patterns()


def exported():
    return whole_store.WholeStore().outgoing()


def test_the_catalog_gives_what_the_files_give_and_reads_none_twice(large, monkeypatch):
    large.put(
        1, Fix("Mend caf\udce9", files=("a", "b"), worked={"here": 2}, error=ERROR), extra={"mine": [1, {"a": 2}]}
    )
    shutil.copy(large.put(2, seen={"here": 1}), large.folder / "copy.toml")
    large.put(3, extra={"due": datetime.date(2027, 1, 1)})
    large.put(4).write_text("broken = [")
    assert from_catalog() == open_store().all()

    (large.folder / "err-002.toml").unlink()  # the copy takes its place
    (large.folder / "err-004.toml").unlink()
    large.put(3, Fix("Edited"))
    assert from_catalog() == (expected := open_store().all())
    monkeypatch.setattr(PatternStore, "read_as_written", lambda *_: pytest.fail("a file was read again"))
    assert from_catalog() == expected


@pytest.mark.parametrize("text", ["", "[1]", "{}", "[", "null"])
def test_a_damaged_record_is_no_pattern(text):
    assert packed_patterns.unpack(text) is None


def test_a_vetted_pattern_loses_a_secret_that_another_or_the_environment_gives_away(large, monkeypatch):
    first, second = "Tr0ub4dor3", "c0rrect-H0rse"
    large.put(1, Fix(f"Type {first} and {second}"))
    assert exported().without_comments == {"err-001"}
    assert exported().patterns[0].fixes[0].summary == f"Type {first} and {second}"

    large.put(2, Fix("Log in", commands=(f"mysql --password='{first}'",)))
    assert exported().patterns[0].fixes[0].summary == f"Type [REDACTED] and {second}"
    monkeypatch.setenv("DB_PASSWORD", second)
    assert exported().patterns[0].fixes[0].summary == "Type [REDACTED] and [REDACTED]"


def test_an_edit_or_new_rules_undo_the_vetting(large, monkeypatch):
    large.put(1)
    large.put(2)
    exported()
    large.put(1, Fix(f"Use {fake_secret('ghp_')}"))
    assert exported().patterns[0].fixes[0].summary == "Use [REDACTED]"
    database = catalog.Catalog(open_store()).database
    assert database.not_vetted(whole_store._masking_rules()) == ["err-001"]
    assert sorted(database.not_vetted(whole_store._masking_rules() + 1)) == ["err-001", "err-002"]


def test_the_commands_follow_edits_by_hand_in_a_large_store(shelf):
    for number in range(1, catalog.BATCH + 10):
        path = shelf.put(number, error=f"error: the valve v{number}x is stuck")
    assert len(json.loads(shelf.project.epl("export").stdout)["patterns"]) == catalog.BATCH + 9
    path.write_text("# Ask the plumber\n" + path.read_text().replace("Oil it", "Kick it"))
    (shelf.folder / "err-001.toml").write_text("broken = [")
    listed = shelf.project.epl("list")
    assert ("Kick it" in listed.stdout, "v1x" in listed.stdout, "err-001.toml" in listed.stderr) == (True, False, True)
    assert "# Ask the plumber" in shelf.project.epl("export", "--format", "toml").stdout

    shelf.put(2, Fix("Shake it"))
    shelf.project.sh('chmod a-w "$EPL_HOME/catalog.db"')
    assert "Shake it" in shelf.project.call([*WITHOUT_PRIVILEGE, EPL, "list"]).stdout


SENTENCES = st.lists(st.text("ab-é数", min_size=1, max_size=8) | st.text("xy", min_size=1, max_size=60), min_size=1)


@given(st.lists(st.tuples(SENTENCES, SENTENCES, st.integers(0, 2000)), min_size=1, max_size=4), st.integers(50, 130))
def test_the_table_is_laid_out_as_rich_would(cells, width):
    rows = []
    for number, (error, fix, count) in enumerate(cells):
        pattern = Pattern(f"err-{10**number}", error_raw_example=" ".join(error), fixes=(Fix(" ".join(fix)),))
        rows.append(pattern_table._row_of(pattern._replace(seen={"a": count} if count else {}, last_seen="2020-01-01")))
    table = screen.table("", "", "")
    table.columns[0].no_wrap = table.columns[2].no_wrap = True
    for row in rows:
        table.add_row(screen.text(row.id), screen.text(f"{row.error}\n{row.fix}"), screen.text("\n".join(row.seen)))
    console = Console(file=io.StringIO(), width=width)
    console.print(Padding.indent(table, 2))
    expected = [line.rstrip(" ") for line in console.file.getvalue().splitlines()]
    assert pattern_table._Table(rows, console).drawn().split("\n") == expected
