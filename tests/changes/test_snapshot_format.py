import json

import pytest

from epl_run.changes.snapshot import VERSION, Snapshots
from epl_run.problems import NewerFormat
from epl_run.project import Project
from support import BROKEN, MENDED

APP = ("python", "app.py")


@pytest.fixture
def failed(sandbox):
    project = sandbox.project(files={"app.py": BROKEN})
    project.fails(*APP)
    return project


@pytest.fixture
def document(sandbox, failed):
    (pack,) = sandbox.store.rglob("*.copies")
    return pack.with_suffix(".json")


def files_beside(path):
    return {other.name: other.read_bytes() for other in path.parent.iterdir()}


def test_a_saved_snapshot_has_a_version_and_loads_as_it_was(sandbox):
    folder = sandbox.project(git=True)
    folder.write({"app.py": BROKEN})
    snapshots = Snapshots(Project(str(folder.path)), str(sandbox.folder / "snapshots"), [])
    snapshot = snapshots.take(None)
    snapshots.save(snapshot)
    saved = json.loads((sandbox.folder / f"snapshots/{snapshot.name}.json").read_text())
    assert list(saved) == [
        "version",
        "name",
        "taken_ns",
        "heads",
        "entries",
        "reflog_size",
        "stashes",
        "inodes",
        "is_partial",
    ]
    assert snapshots.load(snapshot.name) == snapshot


def test_a_newer_snapshot_is_refused_and_left_untouched(sandbox, failed, document):
    original = document.read_text()
    document.write_text(json.dumps({"version": VERSION + 1, "laid out": "in some other way"}))
    untouched = files_beside(document)
    with pytest.raises(NewerFormat):
        Snapshots(Project(str(failed.path)), str(document.parent), []).load(document.stem)

    assert "written by a newer epl" in failed.fails(*APP)
    failed.write({"app.py": MENDED})
    assert "written by a newer epl" in failed.passes(*APP)
    assert "written by a newer epl" in failed.epl("save").stderr
    failed.epl("status")
    assert files_beside(document) == untouched

    document.write_text(original)
    failed.passes(*APP)
    assert "+import json" in sandbox.only_fix()["diff"]


@pytest.mark.parametrize("text", ["", "7", "[]", "{}", '{"version": "1"}', '{"version": 1}', '["a", 1, {}, []]'])
def test_after_a_damaged_snapshot_the_cycle_starts_again(sandbox, failed, document, text):
    document.write_text(text)
    failed.fails(*APP)
    failed.write({"app.py": MENDED})
    failed.passes(*APP)
    assert "+import json" in sandbox.only_fix()["diff"]
