"""Outside `sync`, git connects to nothing, starts nothing and writes nothing, whatever the clone and its settings."""

import re

import pytest

from support import BROKEN, MENDED, use_git

APP = ("python", "mine/app.py")
OTHERS = {f"other/part{number}.py": f"size = {number}\n" for number in range(15)}
RULES = {"other/.gitignore": "*.log\n", "other/.gitattributes": "*.py text\n"}
MODIFIED = "from epl_run.changes import git; print(git.status('.').modified)"
CLONES = {
    "blobless": "git clone --filter=blob:none --sparse $URL .; git sparse-checkout set mine",
    "treeless": "git clone --filter=tree:0 --sparse $URL .; git sparse-checkout set mine",
    "sparse index": "git clone --filter=blob:none --sparse $URL .; git sparse-checkout set --sparse-index mine",
    "patterns": "git clone --filter=blob:none --sparse $URL .; git sparse-checkout set --no-cone /mine/",
}


@pytest.fixture(autouse=True, params=["old", "system", "new"])
def each_git(request, sandbox):
    use_git(sandbox, request.param)


@pytest.fixture
def upstream(sandbox):
    project = sandbox.project("upstream", {"mine/app.py": BROKEN, **OTHERS, **RULES}, git=True)
    project.sh("git config uploadpack.allowFilter true; git config uploadpack.allowAnySHA1InWant true")
    # Many people set this for their submodules. It outranks `protocol.allow`.
    project.sh("git config --global protocol.file.allow always")
    return project


def clone_of(upstream, kind):
    """A pull in it needs --no-stat, or it fetches every changed file to count its lines."""
    clone = upstream.sandbox.project("clone")
    clone.sh(f"URL=file://{upstream.path}; {CLONES[kind]}")
    note_connections(clone)
    return clone


def note_connections(clone):
    clone.sh(f"git config remote.origin.uploadpack 'echo connected >> {clone.sandbox.folder}/started; git upload-pack'")


def change_the_others(upstream):
    upstream.sh("for file in other/*.py; do echo 'more = 1' >> $file; done; git commit -am 'Grow the parts'")


def traces(project):
    """Return the programs that noted their start, and what .git holds."""
    started = project.sandbox.folder / "started"
    found = {"started": started.read_text() if started.exists() else ""}
    for path in (project / ".git").rglob("*"):
        found[str(path)] = path.read_bytes() if path.is_file() else None
    return found


def without_a_trace(project, action, *words):
    before = traces(project)
    result = action(*words)
    after = traces(project)
    assert [name for name in before | after if before.get(name, 0) != after.get(name, 0)] == []
    return result


@pytest.mark.parametrize("kind", CLONES)
def test_a_fix_is_learned_across_a_pull_of_files_that_are_not_here(sandbox, upstream, kind):
    clone = clone_of(upstream, kind)
    without_a_trace(clone, clone.fails, *APP)
    change_the_others(upstream)
    clone.sh("git pull --no-stat")
    clone.write({"mine/app.py": MENDED})
    without_a_trace(clone, clone.passes, *APP)
    fix = sandbox.only_fix()
    assert "+import json" in fix["diff"]
    assert "other/" not in fix["diff"]


CHANGES_OF_THE_LAST_COMMIT = """
from epl_run.changes.compare import compare
from epl_run.changes.snapshot import Snapshot, Snapshots
from epl_run.project import Project
for change in compare(Snapshots(Project.here(), "", []), Snapshot.of_commit("HEAD~"), Snapshot.of_commit("HEAD")):
    print(change.path, change.before.kind, change.after.kind)
"""


def test_a_file_that_is_not_here_is_known_by_name(upstream):
    clone = clone_of(upstream, "blobless")
    upstream.write({"mine/app.py": MENDED, "other/part1.py": "size = 100\n"})
    upstream.sh("git commit -am 'Import json'")
    clone.sh("git pull --no-stat")
    done = without_a_trace(clone, clone.call, ["python", "-c", CHANGES_OF_THE_LAST_COMMIT])
    assert done.stdout.splitlines() == ["mine/app.py text text", "other/part1.py name name"]


def test_a_git_that_can_be_told_does_not_even_try_to_fetch(sandbox, upstream):
    clone = clone_of(upstream, "blobless")
    probe = clone.call(["git", "show", "HEAD:other/part1.py"], env={"GIT_NO_LAZY_FETCH": "1"})
    if probe.returncode == 0:
        pytest.skip("this git does not know GIT_NO_LAZY_FETCH")
    change_the_others(upstream)
    clone.sh("git pull --no-stat")
    clone.call(["python", "-c", CHANGES_OF_THE_LAST_COMMIT], env={"GIT_TRACE": str(sandbox.folder / "trace")})
    assert " fetch " not in (sandbox.folder / "trace").read_text()


def test_a_gitattributes_that_is_not_here_does_not_hide_another_files_filter(upstream):
    """The two files are alike, so the blobs of the one that is not checked out are here."""
    upstream.write({"mine/.gitattributes": "*.bin filter=lfs\n", "mine/a.bin": "1\n", "other/twin": "1\n"})
    upstream.sh("git add -A; git commit -m 'Add twins'")
    clone = clone_of(upstream, "patterns")
    upstream.sh("echo 2 | tee mine/a.bin other/twin; git commit -am 'Change the twins'")
    clone.sh("git pull --no-stat")
    done = without_a_trace(clone, clone.call, ["python", "-c", CHANGES_OF_THE_LAST_COMMIT])
    assert "mine/a.bin name name" in done.stdout


@pytest.mark.parametrize("kind", CLONES)
def test_a_folder_whose_gitignore_is_not_here(sandbox, upstream, kind):
    clone = clone_of(upstream, kind)
    clone.write({"other/notes.md": "To do\n", "mine/new.py": "size = 1\n"})
    clone.sh("git add mine")
    without_a_trace(clone, clone.fails, *APP)
    clone.write({"mine/app.py": MENDED})
    without_a_trace(clone, clone.passes, *APP)
    assert "+import json" in sandbox.only_fix()["diff"]


@pytest.mark.parametrize("kind", CLONES)
def test_staged_work_and_a_pass_with_no_change(upstream, kind):
    clone = clone_of(upstream, kind)
    clone.write({"mine/new.py": "size = 1\n"})
    clone.sh("git add mine")
    without_a_trace(clone, clone.fail_with, "error: the disk quota is used up")
    without_a_trace(clone, clone.now_passes)


@pytest.mark.parametrize("kind", ["blobless", "treeless"])
def test_the_search_for_a_fixs_commit_in_history_that_is_not_here(upstream, kind):
    clone = clone_of(upstream, kind)
    clone.cycle(APP, {"mine/app.py": MENDED})
    clone.sh("git restore .")
    for text in (MENDED, f"{MENDED}print()\n"):
        upstream.write({"mine/app.py": text})
        upstream.sh("git commit -am 'Import json for the orders'")
    clone.sh("git pull --no-stat")
    for words in (["show", "1"], ["list"], ["export"], ["doctor"]):
        without_a_trace(clone, clone.epl, *words)


def test_a_submodule_that_is_a_partial_clone(sandbox, upstream):
    project = sandbox.project(git=True)
    project.sh(f"git submodule add file://{upstream.path} lib; git commit -m 'Add lib'")
    project.sh("git submodule deinit lib; rm -rf .git/modules; git submodule update --init --filter=blob:none")
    inner = project.inside("lib")
    inner.sh("git sparse-checkout set mine")
    note_connections(inner)
    without_a_trace(project, project.fails, "python", "lib/mine/app.py")
    change_the_others(upstream)
    inner.sh("git pull --no-stat origin main")
    inner.write({"mine/app.py": MENDED})
    without_a_trace(project, project.passes, "python", "lib/mine/app.py")
    assert "+import json" in sandbox.only_fix()["diff"]


def test_no_filter_or_monitor_of_the_repository_is_started(sandbox):
    """git-lfs is such a filter: it writes in .git/lfs whenever git looks into a file of its own."""
    files = {"mine/app.py": BROKEN, "a.bin": "one\n", "b.dat": "two\n"}
    project = sandbox.project(
        files=files | {".gitattributes": "*.bin filter=big.files\n*.dat filter=quick\n"}, git=True
    )
    note = f"echo $0 >> {sandbox.folder}/started"
    project.sh(f"""
        git config filter.big.files.clean '{note}; cat'; git config filter.big.files.required true
        git config --global filter.quick.process '{note}'
        git config core.fsmonitor '{note}; false'; git config core.untrackedCache true
        touch -d yesterday a.bin b.dat mine/app.py
    """)
    without_a_trace(project, project.fails, *APP)
    project.write({"mine/app.py": MENDED})
    without_a_trace(project, project.passes, *APP)
    fix = sandbox.only_fix()
    assert re.findall(r"(?m)^\+\+\+ b/(.*)", fix["diff"]) == ["mine/app.py"]
    assert "mine/app.py" in project.call(["python", "-c", MODIFIED]).stdout, "git gives its status all the same"


def test_a_file_with_a_filter_that_git_has_just_written_is_not_modified(sandbox):
    project = sandbox.project(files={".gitattributes": "*.bin filter=shift\n", "a.bin": "old\n", "b.bin": "old\n"})
    project.sh("""
        git config --global filter.shift.clean 'tr a-z A-Z'; git config --global filter.shift.smudge 'tr A-Z a-z'
        git init; git add -A; git commit -m Start
        rm a.bin; git restore a.bin; echo new > b.bin; touch -r a.bin b.bin .git/index
    """)
    assert project.call(["python", "-c", MODIFIED]).stdout == "['b.bin']\n"
