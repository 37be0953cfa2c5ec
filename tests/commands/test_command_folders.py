"""A stored command keeps its folder and its warning, wherever it is shown, run or sent."""

import json
import re
import time

import pytest

from epl_run.model import Fix, PlacedCommand
from epl_run.recall.sameness import same_fix
from epl_run.store import spool
from epl_run.toolchains.cautions import with_caution
from support import EPL

STALE = "error: the generator of the cache does not match"
WILDCARD = "it deletes files by wildcard, in build/"
QUESTION = r"\[y/N\]"


@pytest.fixture
def shop(sandbox):
    return sandbox.project(files={"main.c": "int main;\n", ".gitignore": "build\n", "build/out/a.o": ""}, git=True)


def learn(project, command, folder="build", error=STALE):
    """Really run the command in that folder of the scratch project, between a failure and a pass."""
    place = project.inside(folder)
    place.fail_with(error)
    place.passes("sh", "-c", command)
    place.now_passes()
    project.write({"build/out/a.o": ""})


def edit_pattern(sandbox, old, new):
    path = sandbox.store / "patterns/err-001.toml"
    text, count = re.subn(old, new, path.read_text())
    assert count
    path.write_text(text)


def forget_the_folders(sandbox):
    edit_pattern(sandbox, r"command_folders = \[[^]]*\]\n", "")


def apply_with_a_yes(place, *words):
    screen = place.terminal(EPL, "apply", *words)
    screen.type("y\n")
    return screen.finish(), " ".join(screen.screen.split())


def test_a_wildcard_is_shown_with_its_folder_and_never_run(shop):
    learn(shop, "rm -rf *")
    said = shop.fail_with(STALE)
    assert "Usual fix: Run `(cd ./build && sh -c 'rm -rf *')`" in said
    assert f"  Warning: {WILDCARD}. epl will not run it.\n" in said and "Try: epl apply" not in said
    assert WILDCARD in shop.fail_with(STALE), "the reminder"
    for words in (["last"], ["show", "err-001"], ["list"], ["search", "generator"], ["search", STALE]):
        assert WILDCARD in shop.epl(*words).stdout, words
    (suggestion,) = shop.ask("last")["suggestions"]
    assert suggestion["warning"] == suggestion["fix"]["warning"] == WILDCARD and WILDCARD in suggestion["advice"]
    assert suggestion["fix"]["command_folders"] == ["build"]

    for words in ([], ["err-001"], ["err-001", "--yes", "--verify"]):
        status, screen = apply_with_a_yes(shop, *words)
        assert status == 1 and "[y/N]" not in screen and "all the same" not in screen
    assert (shop / "main.c").exists() and (shop / "build/out/a.o").exists()


def test_another_project_gets_only_a_hint_at_its_root(shop, sandbox):
    learn(shop, "rm -rf *")
    blog = sandbox.project("blog", {"build/a.o": "", "post.md": ""}, git=True)
    said = blog.fail_with(STALE)
    assert "rm -rf" not in said and "may not fit here" in said
    assert WILDCARD in blog.epl("last").stdout
    assert apply_with_a_yes(blog, "err-001")[0] == 1 and (blog / "build/a.o").exists()


def test_build_output_is_deleted_in_its_own_folder_after_a_warning(shop):
    learn(shop, "rm -r out")
    shop.write({"out/notes.txt": "mine"})
    assert "Try: epl apply" in shop.fail_with(STALE)
    status, screen = apply_with_a_yes(shop)
    assert status == 0 and f"Warning: it deletes out. In {shop / 'build'}: Run `sh -c 'rm -r out'`? [y/N]" in screen
    assert (shop / "out/notes.txt").exists() and not (shop / "build/out").exists()
    shop.now_passes()
    fix = shop.sandbox.only_fix()
    assert (fix["command_folders"], fix["worked"]) == (["build"], 1)


def test_a_command_is_judged_again_after_the_one_before_it_has_run(shop, sandbox):
    shop.epl("save", "--error", STALE, "--fix", "Ran: mkdir -p dist/mine; echo 1 >> dist/mine/a; rm -r dist")
    edit_pattern(sandbox, r"(?m)^commands = ", 'command_folders = [".", ".", "."]\ncommands = ')
    shop.fail_with(STALE)
    screen = shop.terminal(EPL, "apply", "err-001")
    screen.type("y\ny\ny\n")
    assert screen.finish() == 1 and "`rm -r dist` was not run" in screen.screen
    assert (shop / "dist/mine/a").exists()


def test_a_destructive_command_of_an_older_fix_has_no_sure_folder(shop, sandbox):
    learn(shop, "rm -r out")
    forget_the_folders(sandbox)
    build = shop.inside("build")
    said = build.fail_with(STALE)
    assert "Usual fix: Ran: sh -c 'rm -r out'" in said and "it deletes out, and its folder is not known" in said
    assert "Try: epl apply" not in said and build.ask("last")["suggestions"][0]["commands"] == []
    assert apply_with_a_yes(build, "err-001")[0] == 1 and (build / "out").exists()


def test_a_harmless_typed_command_runs_where_the_failure_was(shop):
    shop.epl("save", "--error", STALE, "--fix", "Ran: mkdir reports")
    said = shop.inside("build").fail_with(STALE)
    assert "Try: epl apply" in said and "Warning" not in said
    assert f"in {shop / 'build'}," in shop.epl("last").stdout
    status, screen = apply_with_a_yes(shop)
    assert status == 0 and f"In {shop / 'build'}: Run `mkdir reports`?" in screen
    assert (shop / "build/reports").is_dir()


def test_the_patch_of_a_fix_can_be_made_without_its_destructive_command(shop, sandbox):
    shop.teach("main.c:1: error: main is no function", {"main.c": "int main() {}\n"})
    edit_pattern(sandbox, r"(?m)^files = ", 'commands = ["rm -rf build/*"]\nfiles = ')
    shop.write({"main.c": "int main;\n"})
    assert "its folder is not known" in shop.fail_with("main.c:1: error: main is no function")
    assert apply_with_a_yes(shop, "err-001", "--yes", "--verify")[0] == 1 and shop.read("main.c") == "int main;\n"
    status, screen = apply_with_a_yes(shop, "err-001", "--yes")
    assert status == 0 and "[y/N]" not in screen and shop.read("main.c") == "int main() {}\n"
    assert (shop / "build/out").exists()


def test_folders_tell_fixes_apart_only_if_the_command_destroys():
    def fix(line, folder):
        return Fix("Ran", commands=(line,), command_folders=(folder,))

    assert same_fix(fix("npm ci", "web"), fix("npm ci", "."))
    assert same_fix(fix("rm -rf *", "build"), fix("rm -rf *", "./build/"))
    assert not same_fix(fix("rm -rf *", "build"), fix("rm -rf *", "."))
    assert not same_fix(fix("rm -rf *", "build"), fix("rm -rf *", ""))


def test_words_that_name_commands_keep_a_folder_only_for_one_that_was_seen(shop):
    build = shop.inside("build")
    build.fail_with(STALE)
    build.passes("touch", "new.log")
    fix = build.ask("save", "--fix", "Ran: rm -r out; touch new.log")["fixes"][0]
    assert (fix["commands"], fix["command_folders"]) == (["rm -r out", "touch new.log"], [None, "build"])


@pytest.mark.parametrize("form", ["json", "toml"])
def test_folders_survive_export_and_import(shop, sandbox, colleague, form):
    learn(shop, "rm -rf *")
    shop.epl("save", "--error", "error: no room", "--fix", "Ran: rm -r tmp")
    (colleague.home / "file").write_text(shop.epl("export", "--format", form).stdout)
    assert colleague.epl("import", "file").returncode == 0
    assert [fix["command_folders"] for fix in colleague.fixes()] == [["build"], [None]]
    assert colleague.files_holding("warning =") == []


def test_sharing_a_destructive_command_takes_an_explicit_ask(shop, colleague):
    learn(shop, "rm -rf *")
    refused = shop.epl("share", "err-001")
    assert refused.returncode == 1 and WILDCARD in refused.stderr and "--yes" in refused.stderr
    screen = shop.terminal(EPL, "share", "err-001")
    assert "destructive command" in screen.expect(QUESTION)
    screen.type("\n")
    assert screen.finish() == 1 and not (shop / ".epl").exists()

    assert WILDCARD in shop.epl("share", "err-001", "--yes").stderr
    theirs = colleague.project()
    theirs.sh(f"cp -a {shop.path}/. .")
    said = theirs.fail_with(STALE)
    assert WILDCARD in said and "Try: epl apply" not in said


@pytest.fixture
def remote(tmp_path, sandbox):
    sandbox.project().sh(f"git init -q --bare {tmp_path}/store.git")
    return f"{tmp_path}/store.git"


def test_sync_holds_a_destructive_command_back_until_asked(shop, sandbox, colleague, remote):
    learn(shop, "rm -rf *")
    learn(shop, "rm -r out", error="error: an object file is damaged")
    done = shop.epl("sync", remote, "--json")
    assert json.loads(done.stdout)["held_back"] == ["err-001.1"] and "--destructive" in done.stderr
    colleague.epl("sync", remote)
    assert (colleague.only_fix()["commands"], len(sandbox.fixes())) == (["sh -c 'rm -r out'"], 2)

    assert WILDCARD in shop.epl("sync", "--destructive").stdout
    assert "held_back" not in shop.ask("sync"), "what has been sent is not withdrawn"
    assert colleague.ask("sync")["sent"] == 0
    assert [fix["command_folders"] for fix in colleague.fixes()] == [["build"], ["build"]]


def test_a_pattern_on_the_remote_stays_when_its_only_fix_is_held_back(shop, colleague, remote):
    shop.teach(STALE, {})
    shop.epl("sync", remote)
    learn(shop, "rm -rf *")
    shop.epl("sync")
    colleague.epl("sync", remote)
    assert [pattern["fixes"] for pattern in colleague.ask("list", "--all")] == [[]]


def test_an_edit_that_makes_a_sent_command_destructive_stays_here(shop, sandbox, colleague, remote):
    learn(shop, "rm -r out")
    shop.epl("sync", remote)
    edit_pattern(sandbox, "rm -r out", "rm -r *")
    for _ in range(2):
        assert shop.ask("sync")["held_back"] == ["err-001.1"]
    colleague.epl("sync", remote)
    assert "out" in colleague.only_fix()["commands"][0] and "*" in sandbox.only_fix()["commands"][0]


def test_in_a_merge_the_folders_go_with_the_commands(shop, sandbox, colleague, remote):
    learn(shop, "mkdir new")
    shop.epl("sync", remote)
    colleague.epl("sync", remote)
    edit_pattern(colleague, r"(?m)^commands = \[[^]]*\]", 'commands = ["make gen"]')
    colleague.epl("sync")
    edit_pattern(sandbox, r"command_folders = \[[^]]*\]", 'command_folders = ["docs"]')
    shop.epl("sync")
    fix = sandbox.only_fix()
    assert (fix["commands"], fix["command_folders"]) == (["make gen"], ["build"])


def test_sync_does_not_take_a_deletion_in_another_folder_for_the_same_fix(shop, sandbox, colleague, remote):
    learn(shop, "rm -r out")
    shop.epl("sync", remote)
    theirs = colleague.project(files={".gitignore": "out\n", "out/a.o": ""}, git=True)
    learn(theirs, "rm -r out", folder=".")
    colleague.epl("sync", remote)
    assert sorted(fix["command_folders"] for fix in colleague.fixes()) == [["."], ["build"]]


def test_guardrails_and_preflight_name_the_folder_and_warn(shop):
    for _ in range(3):
        learn(shop, "rm -rf *")
    items = shop.epl("preflight", "--json", "--", *shop.ask("last")["command"]).stdout
    checks = [item["check"] for item in json.loads(items)["items"] if "rm -rf" in item["check"]]
    assert checks and all(WILDCARD in check for check in checks)
    assert WILDCARD in shop.ask("log")[-1]["prevention"]


def test_the_log_names_the_folder_and_warns(shop, sandbox):
    facts = {"root": str(shop.path), "command": "make", "commands": ["rm -rf *"], "resolution": "Ran: rm -rf *"}
    facts |= {"fingerprint": STALE, "message": STALE}
    spool.add("cycle", id="old", at=time.time() - 2, **facts)
    spool.add("cycle", id="new", at=time.time() - 1, command_folders={"rm -rf *": "build"}, **facts)
    old, new = shop.ask("log")
    assert old["prevention"].endswith("and its folder is not known)")
    assert new["prevention"] == f"Run `rm -rf *` before `make` (warning: {WILDCARD})"
    assert new["resolution"] == f"Ran: rm -rf * (warning: {WILDCARD})"


def test_a_harmless_command_is_told_with_its_folder():
    assert with_caution("Ran: make gen", [PlacedCommand("make gen", "web")]) == "Ran: make gen (in web/)"
    assert with_caution("Ran: make gen", [PlacedCommand("make gen", "")]) == "Ran: make gen"


def test_a_guardrail_that_was_written_without_a_warning_gets_one(shop):
    shop.epl("guard", "add", "--file", "main.c", "--needs", "rm -rf *", "--", "true")
    shop.write({"main.c": "int other;\n"})
    warning = "warning: it deletes files by wildcard, and its folder is not known"
    assert warning in shop.passes("true")
    for words in (["guard", "list"], ["preflight", "--", "true"]):
        assert warning in shop.epl(*words).stdout
