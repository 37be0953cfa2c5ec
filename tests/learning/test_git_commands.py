"""What is learned and said when the command that fails is git's."""

import shutil
import time

import pytest

from support import EPL

CART = "def total(prices):\n    return sum(prices)\n"
BROKEN = f"{CART}\n\ndef save(cart):\n    size = 1\n    return json.dumps(cart[:size])\n"
LINT = "ruff check --no-cache --select F $(git diff --cached --name-only)"
COMMIT = ("git", "commit", "-am", "Add a cart")
PUSH = ("git", "push")
PULL = ("git", "pull")


def repository(sandbox, name="shop"):
    project = sandbox.project(name, {"cart.py": CART, "other.py": f'NAME = "{name}"\n'}, git=True)
    project.sh(f"git init -q --bare ../{name}.git; git remote add origin ../{name}.git; git push -qu origin main")
    return project


@pytest.fixture
def shop(sandbox):
    return repository(sandbox)


def add_hook(project, script, name="pre-commit"):
    project.write({f".git/hooks/{name}": f"#!/bin/sh\n{script}\n"})
    (project / f".git/hooks/{name}").chmod(0o755)


def do_other_work(project):
    project.sh("echo 'SIZE = 3' >>other.py")


def push_as_colleague(project, path="cart.py"):
    project.sh(
        f"rm -rf ../mate; git clone -q $(git remote get-url origin) ../mate; cd ../mate; echo 'A = 1' >>{path};"
        "git add -A; git commit -qm Theirs; git push -q"
    )


def diverge(project):
    push_as_colleague(project)
    do_other_work(project)
    project.sh("git commit -qam Ours")


def type_line(project, line):
    project.sh(line)
    project.epl("hook", "note", env={"EPL_LINE": line})


def open_cycles(sandbox):
    return list(sandbox.store.rglob("cycle.json"))


def assert_nothing_is_kept(sandbox):
    assert (sandbox.ask("list", "--all"), open_cycles(sandbox)) == ([], [])


@pytest.mark.parametrize("flags", [("-am", "Another message"), ("-a", "--amend", "--no-edit")])
def test_the_edit_that_satisfies_a_hook_is_the_fix(sandbox, shop, flags):
    add_hook(shop, LINT)
    shop.write({"cart.py": BROKEN})
    shop.fails(*COMMIT)
    shop.fails("git", "commit", "-am", "Try again")
    assert len(open_cycles(sandbox)) == 1
    shop.write({"cart.py": f"import json\n{BROKEN}"})
    do_other_work(shop)
    shop.passes("git", "commit", *flags)
    fix = sandbox.only_fix()
    assert (fix["files"], fix["commands"]) == (["cart.py"], [])
    assert "would commit or push" in shop.epl("minimize").stderr

    blog = repository(sandbox, "blog")
    add_hook(blog, LINT)
    blog.write({"other.py": "print(json.loads('1'))\n"})
    assert "Add `import json` to other.py" in blog.fails(*COMMIT)
    assert "would commit or push" in blog.epl("apply", "--yes", "--verify").stderr
    assert "import json" not in blog.read("other.py")


@pytest.mark.parametrize(
    ("command", "variables"),
    [((*COMMIT, "--no-verify"), {}), (COMMIT, {"SKIP": "lint"}), (("git", "-c", "core.hooksPath=no", *COMMIT[1:]), {})],
)
def test_getting_round_a_hook_is_no_fix(sandbox, shop, command, variables):
    add_hook(shop, f'[ -n "$SKIP" ] || {LINT}')
    shop.write({"cart.py": BROKEN})
    shop.fails(*COMMIT)
    shop.write({"cart.py": BROKEN.replace(":size", "size:")})
    shop.passes(*command, env=variables)
    assert_nothing_is_kept(sandbox)


def test_removing_the_hook_is_no_fix(sandbox, shop):
    add_hook(shop, "./lint")
    do_other_work(shop)
    shop.fails(*COMMIT)
    type_line(shop, "chmod -x .git/hooks/pre-commit")
    shop.passes(*COMMIT)
    assert_nothing_is_kept(sandbox)


def test_a_commit_without_the_file_at_fault_teaches_nothing(sandbox, shop):
    add_hook(shop, LINT)
    shop.write({"cart.py": BROKEN})
    shop.fails(*COMMIT)
    shop.write({"cart.py": BROKEN.replace("size = 1", "size = 2")})
    do_other_work(shop)
    shop.sh("git add other.py")
    shop.passes("git", "commit", "-m", "Add a size")
    assert_nothing_is_kept(sandbox)


def test_a_better_message_teaches_nothing(sandbox, shop):
    add_hook(shop, "grep -q ^feat: $1 || { echo 'error: the subject needs a type'; exit 1; }", "commit-msg")
    do_other_work(shop)
    shop.fails(*COMMIT)
    do_other_work(shop)
    type_line(shop, "git add -A")
    shop.passes("git", "commit", "-m", "feat: add a size")
    assert_nothing_is_kept(sandbox)


def test_a_formatter_is_stored_without_the_edits_around_it(sandbox, shop):
    add_hook(shop, "ruff format --no-cache --check .")
    shop.write({"cart.py": "SIZES=[1,2]\n"})
    shop.fails(*COMMIT)
    do_other_work(shop)
    shop.passes("ruff", "format", "--no-cache", ".")
    shop.passes(*COMMIT)
    fix = sandbox.only_fix()
    assert (fix["files"], fix["commands"]) == ([], ["ruff format --no-cache ."])


@pytest.mark.parametrize("later_work", ["", "echo 'B = 2' >>cart.py"])
def test_what_a_hook_rewrites_is_no_fix(sandbox, shop, later_work):
    add_hook(shop, "grep -q ' $' cart.py || exit 0; sed -i 's/ *$//' cart.py; echo 'error: I tidied cart.py'; exit 1")
    shop.write({"cart.py": f"{CART}A = 1 \n"})
    shop.fails(*COMMIT)
    shop.sh(later_work)
    shop.passes(*COMMIT)
    assert_nothing_is_kept(sandbox)


REWROTE = "printf 'tidy.....Failed\\n- hook id: tidy\\n- files were modified by this hook\\n\\nFixing cart.py\\n'"


@pytest.mark.parametrize(("other_hook", "cycles"), [("false", 0), (LINT, 1)])
def test_a_hook_that_only_rewrote_files_opens_no_cycle(sandbox, shop, other_hook, cycles):
    add_hook(shop, f"{REWROTE}; {other_hook}")
    shop.write({"cart.py": BROKEN})
    shop.fails(*COMMIT)
    assert len(open_cycles(sandbox)) == cycles


CONFLICTING = (
    "git switch -qc topic; echo 1 >cart.py; git commit -qam A; git switch -q main; echo 2 >cart.py; git commit -qam B"
)


@pytest.mark.parametrize(
    ("before", "command", "editor"),
    [
        ("", "commit -m A", "true"),
        ("echo 1 >cart.py", "commit -m A", "true"),
        ("echo 1 >cart.py", "commit -a", "true"),
        ("echo 1 >cart.py", "commit -a", "false"),
        (CONFLICTING, "merge topic", "true"),
        (CONFLICTING, "rebase topic", "true"),
        (CONFLICTING, "cherry-pick topic", "true"),
        (f"{CONFLICTING}; ! git merge topic", "commit -m A", "true"),
        (f"{CONFLICTING}; ! git rebase topic", "rebase --continue", "true"),
        (f"{CONFLICTING}; ! git rebase topic", "rebase topic", "true"),
        ("", "merge --abort", "true"),
    ],
)
def test_a_routine_stop_opens_no_cycle(sandbox, shop, before, command, editor):
    shop.sh(f"{before}\ntrue")
    done = shop.epl("run", "-v", "--", "git", *command.split(), env={"GIT_EDITOR": editor})
    assert "routine stop" in done.stderr
    assert_nothing_is_kept(sandbox)


def test_a_missing_editor_is_an_error(sandbox, shop):
    do_other_work(shop)
    shop.sh("git config core.editor no-such-editor")
    shop.fails("git", "commit", "-a")
    assert open_cycles(sandbox)


def test_a_saved_note_is_shown_for_a_conflict(shop):
    shop.epl("save", "--error", "CONFLICT (content): Merge conflict in cart.py", "--fix", "Ask Ann")
    shop.sh(CONFLICTING)
    assert "err-001" in shop.fails("git", "merge", "topic")


@pytest.mark.skipif(not shutil.which("vim"), reason="it needs vim")
@pytest.mark.parametrize("terminal_type", ["xterm", "vt100", "linux"])
@pytest.mark.parametrize("keys", [":wq", ":cq"])
def test_the_editors_screen_is_not_read(sandbox, shop, terminal_type, keys):
    add_hook(shop, "echo 'The subject needs a type'; exit 1", "commit-msg")
    do_other_work(shop)
    environment = {"TERM": terminal_type, "GIT_EDITOR": "vim -u NONE -n --cmd 'set shortmess+=F'"}
    terminal = shop.terminal(EPL, "run", "--", "git", "commit", "-a", env=environment)
    terminal.expect("Please enter")
    terminal.type("iMend it\r\rValueError: zebra is not valid")
    terminal.expect("valid")
    terminal.type(f"\x1b{keys}\r")
    assert terminal.finish() == 1
    said = shop.epl("last").stdout
    assert ("needs a type" if keys == ":wq" else "problem with the editor") in said
    assert sandbox.files_holding("zebra") == []


def test_a_pull_mends_a_rejected_push_unless_history_was_rewritten(sandbox, shop):
    diverge(shop)
    shop.sh("git fetch -q")
    shop.fails(*PUSH)
    do_other_work(shop)
    shop.passes(*COMMIT)
    shop.passes(*PULL, "--rebase")
    shop.passes(*PUSH)
    fix = sandbox.only_fix()
    assert (fix["files"], fix["commands"]) == ([], ["git pull --rebase"])

    blog = repository(sandbox, "blog")
    diverge(blog)
    blog.sh("git fetch -q")
    assert "Run `git pull --rebase`" in blog.fails(*PUSH)
    shop.sh("git commit -q --amend -m Reworded")
    assert "err-001" not in shop.fails(*PUSH)


def test_a_pull_of_main_is_not_offered_on_another_branch(shop):
    diverge(shop)
    shop.fails(*PUSH)
    shop.passes(*PULL, "--rebase", "origin", "main")
    shop.passes(*PUSH)
    shop.sh("git switch -qc topic; git push -qu origin topic; git -C ../shop.git symbolic-ref HEAD refs/heads/topic")
    diverge(shop)
    assert "Usual fix" not in shop.fails(*PUSH)


def test_no_saved_file_warns_of_a_rejected_push(shop):
    for _ in range(3):
        diverge(shop)
        shop.fails(*PUSH)
        shop.passes(*PULL, "--rebase")
        shop.passes(*PUSH)
    assert "changed since" not in shop.epl("guard", "list").stdout


def test_a_forced_push_is_no_fix(sandbox, shop):
    diverge(shop)
    shop.fails(*PUSH)
    shop.passes(*PUSH, "--force")
    assert_nothing_is_kept(sandbox)


def test_setting_the_upstream_is_offered_for_this_branch(sandbox, shop):
    shop.sh("git switch -qc topic")
    shop.fails(*PUSH)
    do_other_work(shop)
    shop.passes(*PUSH, "-u", "origin", "topic")
    assert sandbox.only_fix()["files"] == []
    shop.sh("git switch -qc feature")
    assert "Run `git push -u origin feature`" in shop.fails(*PUSH)


def test_a_pull_with_no_upstream_is_named_by_its_first_line(sandbox, shop):
    shop.sh("git branch --unset-upstream")
    shop.fails(*PULL)
    type_line(shop, "git branch --set-upstream-to=origin/main")
    shop.passes(*PULL)
    shop.sh("git branch --unset-upstream")
    assert "Error: There is no tracking information" in shop.fails(*PULL)


def test_both_halves_of_an_identity_are_the_fix(sandbox, shop):
    shop.sh("git config --global --remove-section user; git config user.useConfigOnly true")
    do_other_work(shop)
    shop.fails(*COMMIT)
    type_line(shop, "git config user.name Ann")
    shop.fails(*COMMIT)
    type_line(shop, "git config alias.st status")
    type_line(shop, "git config user.email ann@example.com")
    shop.passes(*COMMIT)
    assert sandbox.only_fix()["commands"] == ["git config user.name Ann", "git config user.email ann@example.com"]


def test_a_flag_that_reconciles_branches_is_the_fix(sandbox, shop):
    diverge(shop)
    shop.fails(*PULL)
    shop.passes(*PULL, "--rebase")
    fix = sandbox.only_fix()
    assert (fix["files"], fix["commands"]) == ([], ["git pull --rebase"])


def test_a_stash_is_offered_for_changes_that_it_takes(sandbox, shop):
    push_as_colleague(shop)
    shop.write({"cart.py": BROKEN})
    shop.fails(*PULL)
    type_line(shop, "git stash")
    shop.passes(*PULL)
    push_as_colleague(shop)
    shop.write({"cart.py": BROKEN})
    said = shop.fails(*PULL)
    assert "Run `git stash`" in said
    assert "epl apply" not in said

    shop.sh("git checkout -q .; git pull -q")
    push_as_colleague(shop, "new.py")
    shop.write({"new.py": CART})
    assert "err-001" not in shop.fails(*PULL)


def test_work_done_while_the_remote_was_away_is_no_fix(sandbox, shop):
    shop.sh("mv ../shop.git ../away")
    shop.fails(*PUSH)
    do_other_work(shop)
    type_line(shop, "touch notes.txt")
    shop.sh("mv ../away ../shop.git")
    shop.passes(*PUSH)
    assert_nothing_is_kept(sandbox)


def test_gits_own_error_never_goes_away_by_itself(sandbox, shop):
    shop.sh("git switch -qc topic")
    shop.fails(*PUSH)
    shop.sh("git config push.default current")
    shop.passes(*PUSH)
    assert_nothing_is_kept(sandbox)


def test_a_command_on_what_git_names_is_the_fix(sandbox, shop):
    do_other_work(shop)
    shop.write({".git/index.lock": ""})
    shop.fails(*COMMIT)
    type_line(shop, "touch notes.txt")
    type_line(shop, "rm .git/index.lock")
    shop.passes(*COMMIT)
    assert sandbox.only_fix()["commands"] == ["rm .git/index.lock"]


def test_a_cycle_of_gits_does_not_last_until_the_next_day(sandbox, shop):
    diverge(shop)
    shop.fails(*PUSH)
    tomorrow = {"EPL_NOW": str(int(time.time()) + 9 * 3600)}
    shop.passes(*PULL, "--rebase", env=tomorrow)
    shop.passes(*PUSH, env=tomorrow)
    assert_nothing_is_kept(sandbox)


def test_commits_and_pushes_are_no_fix_of_another_command(sandbox, shop):
    shop.sh("git switch -qc topic")
    shop.fail_with("error: the valve is stuck")
    do_other_work(shop)
    shop.passes(*COMMIT)
    shop.passes(*PUSH, "-u", "origin", "topic")
    shop.passes(*PULL)
    shop.now_passes()
    assert sandbox.only_fix()["commands"] == []
