import pytest
from hypothesis import given
from hypothesis import strategies as st

from epl_run.changes import compare, edits
from epl_run.changes.file_change import FileChange
from epl_run.changes.glance import NEW_LAYOUT, Glance, _common_lines_at_the_ends
from epl_run.changes.snapshot import TEXT, Content, Snapshot, Snapshots
from epl_run.project import Project

FILE = st.lists(st.sampled_from([b"a\n", b"ab\n", b"b\n", b"\n", b"a"]), max_size=8).map(b"".join)


def change_of(before, after, path="cart.py"):
    return FileChange(path, Content(TEXT, before.encode()), Content(TEXT, after.encode()))


def glance(before, after, path="cart.py"):
    return Glance(change_of(before, after, path))


@given(FILE, FILE)
def test_what_is_set_aside_at_the_ends_is_whole_lines_that_both_sides_have(old, new):
    head, tail = _common_lines_at_the_ends(old, new)
    assert head + tail <= min(len(old), len(new))
    assert old[:head] == new[:head]
    assert old[len(old) - tail :] == new[len(new) - tail :]
    for data in (old, new):
        assert data[:head][-1:] in (b"", b"\n")
        assert not tail or data[: len(data) - tail][-1:] in (b"", b"\n")


def test_files_are_alike_only_if_nothing_else_changed_in_them():
    renamed = glance("x = cost(1)\n", "x = price(1)\n").sameness
    assert glance("if a:\n    cost(b)\n", "if a:\n    price(b)\n").sameness == renamed
    assert glance("a < cost(b)\n", "a <= price(b)\n").sameness != renamed
    assert glance("cost(a, b)\n", "price(b, a)\n").sameness != renamed
    assert glance("a\n", "a\nnew = 1\n").sameness == glance("b\n", "b\nnew = 1\n").sameness
    assert glance("f('a', b)\n", 'f(\n  "a",\n  b,\n)\n').sameness == NEW_LAYOUT


def test_a_glance_finds_the_changed_names_and_the_definitions_around_them():
    before = "class Cart:\n    def other(self):\n        pass\n\n    def total(self):\n        return cost(1)\n"
    names = glance(before, before.replace("cost", "price")).names
    assert (names.removed, names.added, names.defined) == ({"cost"}, {"price"}, {"Cart", "total"})


@pytest.mark.parametrize(
    ("before", "after", "changes_no_code"),
    [
        ("a = 1\n", "# why\na = 1\n", True),
        ("if a:\n  f('x', b)\nc()\n", 'if a:\n    f(\n        "x",\n        b,\n    )\nc()\n', True),
        ("if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n", False),
        ("a = 'x y'\n", "a = 'xy'\n", False),
        ("a = (1,)\n", "a = (1)\n", False),
        ("a = 1\n", "# a = 1\n", False),
        ("a = 1\n", "#!/usr/bin/env python\na = 1\n", False),
        ('a = (\n"""x"""\n)\n', 'a = (\n"""y"""\n)\n', False),
    ],
)
def test_only_comments_and_true_layout_are_cleared(before, after, changes_no_code):
    assert glance(before, after).changes_no_code() == changes_no_code


def test_lines_that_are_indented_anew_are_paired_with_no_comparing_of_characters(monkeypatch):
    monkeypatch.setattr(edits, "_likeness", None)
    before = "".join(f"  step({number})\n" for number in range(8))
    assert len(edits.edits_of([change_of(before, before.replace("  ", "    "))])) == 8


def test_of_more_committed_files_than_can_be_read_the_one_saved_last_is(sandbox, monkeypatch):
    monkeypatch.setattr(compare, "MAX_BLOBS_READ", 1)
    folder = sandbox.project(files={"a.py": "one\n", "z.py": "two\n"}, git=True)
    old = Snapshot.of_commit(folder.sh("git rev-parse HEAD").strip())
    folder.sh("echo 1 > a.py; git commit -qam One; echo 2 > z.py")
    reader = Snapshots(Project(str(folder.path)), str(sandbox.folder / "unused"), [])
    assert [change.path for change in compare.compare(reader, old, reader.take(None)) if change.is_text] == ["z.py"]


@pytest.mark.parametrize(("limit", "value"), [("MAX_BLOBS_READ", 1), ("MAX_BLOB_BYTES_READ", 5)])
def test_of_more_committed_files_than_can_be_read_the_named_ones_are(sandbox, monkeypatch, limit, value):
    monkeypatch.setattr(compare, limit, value)
    folder = sandbox.project(files={"a.py": "one\n", "z.py": "two\n"}, git=True)
    old = Snapshot.of_commit(folder.sh("git rev-parse HEAD").strip())
    folder.write({"z.py": "2\n", "a.py": "1\n"})
    reader = Snapshots(Project(str(folder.path)), str(sandbox.folder / "unused"), [])
    changes = compare.compare(reader, old, reader.take(None), named={"z.py"})
    assert [change.path for change in changes if change.is_text] == ["z.py"]
