from hypothesis import given
from hypothesis import strategies as st

from epl_run.changes import patch
from epl_run.changes.edits import edits_of
from epl_run.changes.file_change import FileChange
from epl_run.changes.snapshot import TEXT, Content
from epl_run.records import diffs
from epl_run.records.diffs import split_lines

LINES = [b"a\n", b"b\n", b"\n", b"c\r\n", b"-- x\n", b"++ y\n", b"caf\xe9\n", b"\x0c", b"end", b"\\ z\n", b"@@ -1 @@\n"]
FILE = st.lists(st.sampled_from(LINES), max_size=25).map(b"".join)


@given(FILE, FILE, st.sampled_from(["a.txt", "a b.txt", 'q"\n.txt', "é.txt"]))
def test_a_stored_diff_turns_before_into_after(before, after, name):
    diff = patch.unified_diff(edits_of([FileChange(name, Content(TEXT, before), Content(TEXT, after))]))
    lines = split_lines(before.decode(errors="surrogateescape"))
    for file in diffs.parse(diff):
        assert (file.old_path, file.path) == (name, name)
        for block in reversed(file.blocks):
            assert lines[block.start : block.start + len(block.removed)] == block.removed
            lines[block.start : block.start + len(block.removed)] = block.added
    assert "".join(lines).encode(errors="surrogateescape") == after
