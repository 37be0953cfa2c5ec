"""What is kept of a pass, though the copies are made only after it."""

import fcntl
import os
import shutil
import stat
import time

import pytest
from causing import CART, CHECK, SHOP, WRONG_TOTAL, commit, edit, passing, settled, suspects, why

from epl_run.causes import keeping
from epl_run.project import Project
from epl_run.terminal import launch
from support import BROKEN, MENDED, fake_secret, until, use_git


def kept(sandbox, ending=""):
    return list(sandbox.store.glob(f"passes/*/*{ending}"))


def passes_and_at_once(project, script, command=CHECK):
    """With the lock held, no copy is made before the script has run. So the run cannot have waited for one."""
    lock = project.sandbox.store / "pass-locks" / Project(str(project.path)).key
    lock.parent.mkdir(exist_ok=True)
    with lock.open("w") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        project.passes(*command)
        assert kept(project.sandbox, ".note")
        project.sh(script)


BREAK = "sed -i s/sum/max/ cart.py"


@pytest.mark.parametrize("script", [BREAK, f"{BREAK}; git commit -qam Break", "git merge -q broken", "rm cart.py"])
def test_a_change_made_the_moment_it_returns_is_seen(sandbox, script):
    sandbox.configure("", passes=True)
    project = sandbox.project(files=SHOP, git=True)
    project.sh(f"git switch -qc broken; {BREAK}; git commit -qam Break; git switch -q main")
    passes_and_at_once(project, script)
    (suspect,) = suspects(project)
    assert "-    return sum(prices)" in suspect["diff"] and why(project)["compared_with"] == "pass"


def test_work_that_is_committed_the_moment_it_returns_is_no_change(passed):
    edit(passed, "tax.py", "20", "21")
    passes_and_at_once(passed, f"git commit -qam Tax; {BREAK}")
    assert [each["file"] for each in suspects(passed)] == ["cart.py"]


def test_work_that_is_stashed_the_moment_it_returns_is_a_change(sandbox):
    sandbox.configure("", passes=True)
    project = sandbox.project(files=SHOP | WRONG_TOTAL, git=True)
    project.write({"cart.py": CART})
    passes_and_at_once(project, "git stash -q")
    assert [each["file"] for each in suspects(project)] == ["cart.py"]


@pytest.mark.parametrize("has_passed_before", [False, True])
def test_without_git_an_edit_made_at_once_is_seen_too(sandbox, has_passed_before):
    sandbox.configure("", passes=True)
    project = sandbox.project(files=SHOP)
    if has_passed_before:
        passing(project)
    passes_and_at_once(project, BREAK)
    (suspect,) = suspects(project)
    assert (suspect["file"], bool(suspect["diff"])) == ("cart.py", has_passed_before)


def test_code_that_is_saved_while_the_command_runs_was_not_tested(passed):
    command = ("sh", "-c", f"python check.py && {BREAK}")
    assert [each["file"] for each in suspects(passing(passed, command), command)] == ["cart.py"]


def test_commands_share_their_copies(passed):
    passed.write({"notes.py": "# marmalade\n"})
    passing(passing(passed), ("python", "cart.py"))
    assert len(passed.sandbox.files_holding("marmalade")) == 1
    commit(passed, "Note")
    passing(passing(passed), ("python", "cart.py"))
    assert passed.sandbox.files_holding("marmalade") == []


def test_copies_are_private_and_hold_no_secret(passed):
    token, plain = fake_secret("ghp_"), fake_secret("", 20)
    files = {".env": f"API_KEY={plain}\n", "id_rsa": "marmalade\n", "keys.py": f'a = "{token}"\nb = f("{plain}")\n'}
    passed.write(files)
    passing(passed)
    assert [passed.sandbox.files_holding(text) for text in (token, plain, "marmalade")] == [[], [], []]
    assert {stat.S_IMODE(path.stat().st_mode) for path in kept(passed.sandbox)} == {0o600}
    passed.write(WRONG_TOTAL | {"keys.py": files["keys.py"]})
    assert [each["file"] for each in suspects(passed)] == ["cart.py"]


@pytest.mark.parametrize("command", [("ls",), ("git", "status"), ("python", "--version")])
def test_a_command_that_only_looks_is_not_remembered(sandbox, command):
    sandbox.configure("", passes=True)
    passing(sandbox.project(files=SHOP, git=True), command)
    assert kept(sandbox) == []


@pytest.mark.parametrize(("text", "is_on"), [("", False), ('ignore_projects = ["shop"]', True)])
def test_a_setting_stops_it_and_drops_what_was_kept(passed, text, is_on):
    assert kept(passed.sandbox)
    passed.sandbox.configure(text, passes=is_on)
    assert kept(passing(passed).sandbox) == []


def test_an_ignored_projects_copies_go_at_a_pass_elsewhere(passed):
    passed.sandbox.configure('ignore_projects = ["shop"]', passes=True)
    passing(passed.sandbox.project("other", SHOP, git=True))
    assert len(kept(passed.sandbox, ".pass")) == 1


def test_forget_takes_the_copies_with_it(passed):
    passed.write({"app.py": BROKEN})
    passed.cycle(("python", "app.py"), {"app.py": f"{MENDED}# marmalade\n"})
    settled(passed.sandbox)
    assert passed.epl("forget", "err-001", "--yes").returncode == 0
    assert passed.sandbox.files_holding("marmalade") == [] and kept(passed.sandbox) == []


def test_an_old_pass_is_not_used_and_goes(passed):
    later = {"EPL_NOW": str(time.time() + 31 * 86400)}
    passed.write(WRONG_TOTAL)
    passed.fails(*CHECK, env=later)
    assert why(passed, env=later)["last_passed_at"] is None
    passing(passed.sandbox.project("other", SHOP, git=True), env=later)
    assert len(kept(passed.sandbox, ".pass")) == 1


@pytest.mark.parametrize(("limit", "value"), [("MAX_COMMANDS", 1), ("MAX_PROJECT_BYTES", 10)])
def test_past_a_limit_the_oldest_pass_goes(passed, monkeypatch, limit, value):
    passes_and_at_once(passed, "true", ("python", "cart.py"))
    monkeypatch.setattr(keeping, limit, value)
    keeping.catch_up(Project(str(passed.path)))
    (record,) = kept(passed.sandbox, ".pass")
    assert "cart.py" in record.read_text() and len(kept(passed.sandbox, ".json")) == 1


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_PROJECTS"])
def test_past_a_limit_the_project_that_passed_longest_ago_goes(passed, monkeypatch, limit):
    size = sum(path.stat().st_size for path in kept(passed.sandbox))
    passing(passed.sandbox.project("other", SHOP, git=True))
    monkeypatch.setattr(keeping, limit, size * 1.5 if limit == "MAX_BYTES" else 1)
    keeping.tidy_up()
    (record,) = kept(passed.sandbox, ".pass")
    assert "/other" in record.read_text()


@pytest.mark.parametrize("ending", [".json", ".copies", ".pass"])
def test_a_deleted_part_costs_only_that_pass(passed, ending):
    passed.write({"notes.py": "x = 1\n"})
    for path in kept(passing(passed).sandbox, ending):
        path.unlink()
    passed.write(WRONG_TOTAL)
    assert suspects(passed)[0]["file"] == "cart.py" and why(passed)["compared_with"] == "commit"
    passed.write({"cart.py": CART})
    assert len(kept(passing(passed).sandbox, ".pass")) == 1


def test_with_reftable_a_pass_is_kept_unless_head_moved_at_once(sandbox):
    sandbox.configure("", passes=True)
    use_git(sandbox, "new")
    project = sandbox.project(files=SHOP)
    if project.call(["git", "init", "--ref-format=reftable"]).returncode:
        pytest.skip("this git has no reftable")
    commit(project, "Start")
    project.sh(f"git switch -qc broken; {BREAK}; git commit -qam Break; git switch -q main")
    passes_and_at_once(passing(project), "git switch -q broken")
    assert "a switch changed cart.py" in project.fails(*CHECK)


def test_a_store_that_is_deleted_during_the_copying_does_not_come_back(passed, monkeypatch):
    passes_and_at_once(passed, "true")
    take = keeping.PassCopies.take

    def take_and_delete(*arguments, **options):
        snapshot = take(*arguments, **options)
        shutil.rmtree(passed.sandbox.store)
        return snapshot

    monkeypatch.setattr(keeping.PassCopies, "take", take_and_delete)
    keeping.catch_up(Project(str(passed.path)))
    assert not passed.sandbox.store.exists()


def test_a_process_that_lives_on_gathers_no_zombies():
    launch.spawn_aside(["/bin/true"], {})
    first = launch._spawned[-1]
    until(lambda: os.waitid(os.P_PID, first, os.WEXITED | os.WNOWAIT | os.WNOHANG))
    launch.spawn_aside(["/bin/true"], {})
    os.waitpid(launch._spawned[-1], 0)
    assert not os.path.exists(f"/proc/{first}")


def test_a_merge_that_lands_during_the_copying_is_seen(passed, monkeypatch):
    passed.sh(f"git switch -qc broken; {BREAK}; git commit -qam Break; git switch -q main")
    passes_and_at_once(passed, "true")
    take = keeping.PassCopies.take

    def merge_and_take(*arguments, **options):
        passed.sh("git merge -q broken")
        return take(*arguments, **options)

    monkeypatch.setattr(keeping.PassCopies, "take", merge_and_take)
    keeping.catch_up(Project(str(passed.path)))
    assert "a merge changed cart.py" in passed.fails(*CHECK)
