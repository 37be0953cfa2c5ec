"""The subject of the commit that made a fix."""

import re
import shutil

import pytest

from epl_run.changes.containing import makes
from epl_run.records import diffs
from support import BROKEN, MENDED, fake_secret

APP = ("python", "app.py")
SUBJECT = "Import json for the order export"


def subject_in(project):
    return project.ask("show", "err-001")["fixes"][-1]["commit_subject"]


def commit(project, subject, files=None):
    project.write(files or {})
    assert project.call(["git", "commit", "-qam", subject]).returncode == 0


def test_the_subject_is_shown_everywhere_and_outlives_the_project(taught, sandbox):
    assert subject_in(taught) is None
    commit(taught, SUBJECT)
    commit(taught, "Sell coffee too", {"app.py": MENDED.replace("tea", "coffee")})
    blog = sandbox.project("blog", {"app.py": BROKEN})
    assert re.search(f"Last fix applied: .*\n  Committed as: {SUBJECT}\n  This comes", blog.fails(*APP))
    shutil.rmtree(taught.path)
    for words in (["show", "err-001"], ["last"], ["search", "json"]):
        assert SUBJECT in blog.epl(*words).stdout
    assert blog.ask("last")["suggestions"][0]["fix"]["commit_subject"] == SUBJECT
    blog.epl("forget", "err-001", "--yes")
    assert sandbox.files_holding(SUBJECT) == []


@pytest.mark.parametrize("words", [["last"], ["search", "json"], ["share", "err-001", "--yes"]])
def test_each_command_looks_for_it(taught, sandbox, words):
    commit(taught, SUBJECT)
    taught.write({"app.py": BROKEN})
    taught.epl("run", "-q", "--", *APP)
    assert SUBJECT in taught.epl(*words).stdout


def test_a_commit_between_the_failure_and_the_pass_counts(sandbox):
    shop = sandbox.project(files={"app.py": BROKEN}, git=True)
    shop.fails(*APP)
    commit(shop, SUBJECT, {"app.py": MENDED})
    shop.passes(*APP)
    assert subject_in(shop) == SUBJECT


@pytest.mark.parametrize(
    "rewriting",
    [
        f"git commit -q --amend -m '{SUBJECT}'",
        f"git switch -q main; git merge -q --squash topic; git commit -qm '{SUBJECT}'",
        f"git commit -q --amend -m '{SUBJECT}'; git switch -q main; echo '#' >> app.py;"
        "git commit -qam 'End with a mark'; git rebase -q main topic; git switch -q main",
    ],
    ids=["amend", "squash", "rebase"],
)
def test_it_survives_rewriting(taught, rewriting):
    taught.sh("git switch -qc topic; git commit -qam wip")
    assert subject_in(taught) is None
    taught.sh(rewriting)
    assert subject_in(taught) == SUBJECT


@pytest.mark.parametrize("subject", ["WIP: orders", "fixup! Start shop", "Update app.py", "fix: minor fixes", "..."])
def test_a_subject_that_says_nothing_is_skipped(taught, subject):
    commit(taught, subject)
    commit(taught, "Sell coffee too", {"app.py": MENDED.replace("tea", "coffee")})
    assert subject_in(taught) is None


def test_an_earlier_mend_that_was_undone_is_not_the_commit(sandbox):
    shop = sandbox.project(files={"app.py": BROKEN}, git=True)
    commit(shop, "Write the orders as JSON", {"app.py": MENDED})
    commit(shop, "Drop unused imports", {"app.py": BROKEN})
    shop.cycle(APP, {"app.py": MENDED})
    commit(shop, SUBJECT)
    # A rebase gives them all a date after the failure.
    shop.sh("git rebase -q --force-rebase HEAD~3")
    assert subject_in(shop) == SUBJECT


def test_the_commit_that_first_wrote_a_restored_line_is_not_the_commit(sandbox):
    shop = sandbox.project(files={"app.py": BROKEN}, git=True)
    shop.write({"app.py": MENDED})
    # Its date does not show that it came before the failure, as when both fall in one second.
    shop.sh('GIT_COMMITTER_DATE="@$(($(date +%s) + 60)) +0000" git commit -qam "Write the orders as JSON"')
    shop.write({"app.py": BROKEN})
    shop.cycle(APP, {"app.py": MENDED})
    assert subject_in(shop) is None


def test_what_was_checked_out_at_the_failure_is_not_the_commit(taught, sandbox):
    commit(taught, SUBJECT)
    path = sandbox.store / "patterns/err-001.toml"
    text = re.sub(r"base_commit = .*\n", "", path.read_text())
    head = taught.sh("git rev-parse HEAD").strip()
    path.write_text(text.replace("\nfiles = ", f'\nbase_commit = "{head}"\nfiles = '))
    assert subject_in(taught) is None


def test_git_is_asked_once_for_each_state_of_the_repository(taught, sandbox):
    trace = sandbox.folder / "trace"

    def looks():
        trace.write_text("")
        taught.epl("show", "err-001", env={"GIT_TRACE": str(trace)})
        return trace.read_text().count("built-in: git")

    assert (looks(), looks()) == (1, 0)
    commit(taught, SUBJECT)
    assert looks() == 1
    commit(taught, "Sell coffee too", {"app.py": MENDED.replace("tea", "coffee")})
    assert looks() == 0


def test_a_subject_is_masked_and_stays_text(taught, sandbox):
    secret = fake_secret("ghp_")
    commit(taught, f"Import json \x1b[2J with {secret}\n\nThe body")
    shown = taught.epl("show", "err-001").stdout
    assert "Import json \\x1b[2J with" in shown and "The body" not in shown
    assert sandbox.files_holding(secret) == []


def test_it_travels_with_the_fix_unless_the_project_has_become_local_only(taught, sandbox, colleague, tmp_path):
    remote = f"{tmp_path}/store.git"
    taught.sh(f"git init -q --bare {remote}")
    taught.epl("sync", remote)
    commit(taught, SUBJECT)
    assert subject_in(taught) == SUBJECT
    sandbox.configure(f'local_only_projects = ["{taught.path}"]')
    taught.epl("sync")
    colleague.epl("sync", remote)
    assert colleague.only_fix()["commit_subject"] is None

    sandbox.configure("")
    taught.epl("sync")
    colleague.epl("sync")
    assert colleague.only_fix()["commit_subject"] == sandbox.only_fix()["commit_subject"] == SUBJECT


def patch(*lines, name="a.py"):
    return diffs.parse(f"--- a/{name}\n+++ b/{name}\n@@ -1,9 +1,9 @@\n" + "".join(f"{line}\n" for line in lines))


CHANGE = patch(" def total():", "-    return 0", "+    return f('a')", " end")
REMOVAL = patch(" def total():", "-    breakpoint()", " end")


@pytest.mark.parametrize(
    ("made", "wanted", "expected"),
    [
        (patch(" def total():", "-    return 0", '+  return f( "a" )', " end", "+more"), CHANGE, True),
        (patch("+def total():", "+    return f('a')", "+end"), CHANGE, True),
        (patch(" def count():", "-    return 0", "+    return f('a')", " other"), CHANGE, False),
        (patch(" def total():", "     return f('a')", "-end", "+stop"), CHANGE, False),
        (patch(" def total():", "-    return f('a')", "+\treturn f('a')", " end"), CHANGE, False),
        (patch(" def total():", "+    return f('a')", name="b.py"), CHANGE, False),
        (CHANGE, CHANGE + patch("+import os", name="b.py"), False),
        (CHANGE, CHANGE + patch(" a", "-print(a)", name="b.py"), True),
        (REMOVAL, REMOVAL, True),
        (patch(" def total():", "+    pass", " end"), REMOVAL, False),
        (patch(" if a:", "-b", "+  b"), patch(" if a:", "-b", "+  b"), True),
        (patch(" if a:", "-b", "+ b"), patch(" if a:", "-b", "+  b"), False),
    ],
)
def test_a_commit_is_known_by_its_content(made, wanted, expected):
    assert makes(made, wanted) == expected


def test_a_change_of_mode_is_known():
    executable = diffs.parse("diff --git a/a.sh b/a.sh\nold mode 100644\nnew mode 100755\n")
    assert makes(executable, executable) and not makes(patch("+echo", name="a.sh"), executable)


def test_the_tip_of_a_shallow_clone_is_not_the_commit(taught):
    commit(taught, SUBJECT)
    taught.sh("git commit --allow-empty -m 'Add the billing page'; git clone --depth 1 file://$PWD ../shallow")
    taught.sh("rm -rf .git; mv ../shallow/.git .")
    assert subject_in(taught) is None
