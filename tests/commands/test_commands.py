import re
import shutil

import pytest

from epl_run.cli.parsers import COMMANDS
from support import BROKEN, EPL, MENDED

APP = ("python", "app.py")
FIX_KEYS = {
    "id",
    "summary",
    "diff",
    "files",
    "commands",
    "learned_at",
    "worked",
    "failed",
    "source",
    "project",
    "project_id",
}
PATTERN_KEYS = {
    "id",
    "uid",
    "category",
    "error_normalized",
    "error_raw_example",
    "error_code",
    "fix_summary",
    "fix_example",
    "command",
    "file_types",
    "language",
    "framework",
    "occurrence_count",
    "first_seen",
    "last_seen",
    "tags",
    "fixes",
}


def test_the_json_contract(sandbox, taught):
    taught.write({"app.py": BROKEN})
    taught.fails(*APP)
    pattern = taught.ask("show", "err-001")
    report = taught.ask("last")
    (cycle,) = taught.ask("status")
    assert pattern.keys() >= PATTERN_KEYS
    assert pattern["fixes"][0].keys() >= FIX_KEYS
    assert report.keys() == {"command", "cwd", "started_at", "exit_code", "errors", "suggestions"}
    assert report["errors"][0].keys() >= {"message", "normalized", "code", "category", "file", "line"}
    assert report["suggestions"][0].keys() >= {"id", "confidence", "matched_on", "fix"}
    assert cycle.keys() >= {"command", "cwd", "started_at", "error", "changed_files", "monitor_running"}


def test_an_empty_store(sandbox):
    project = sandbox.project()
    assert "epl run --" in project.epl().stdout
    assert project.ask("list") == project.ask("status") == project.ask("last")["errors"] == []
    assert project.ask("search", "anything")["suggestions"] == []
    for words in (["last"], ["search", "x"], ["show", "err-001"], ["save"]):
        assert project.epl(*words).returncode == 1, words


@pytest.mark.parametrize(
    "words",
    [
        ["nonsense"],
        ["run"],
        ["run", "--bad", "true"],
        ["run", "--estimate", "soon", "--", "true"],
        ["list", "--category", "x"],
        ["save", "--error", "x"],
    ],
)
def test_bad_usage(sandbox, words):
    done = sandbox.epl(*words)
    assert done.returncode == 2
    assert done.stdout == ""
    assert done.stderr


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_examples_and_fits_80_columns(sandbox, name):
    page = sandbox.epl(name, "--help").stdout
    assert f"examples:\n  epl {name}" in page
    assert too_wide(page) == []


def test_the_overview_has_each_command_once_and_the_everyday_ones_on_its_first_screen(sandbox):
    page = sandbox.epl("--help").stdout
    _, _, groups = page.partition("every day:\n")
    names = re.findall(r"(?m)^  (\w+)", groups)
    assert names[:5] == ["run", "apply", "undo", "why", "search"]
    assert sorted(names) == sorted(set(COMMANDS))
    assert page[: page.index("\n  search ")].count("\n") < 20
    assert too_wide(page) == []


def too_wide(page):
    return [line for line in page.splitlines() if len(line) > 80]


def test_version(sandbox):
    assert re.fullmatch(r"epl \d+\.\d+\.\d+\n", sandbox.epl("--version").stdout)


def test_list_show_and_last_for_people(sandbox, taught):
    assert "Add an import of json to app.py" in taught.epl().stdout
    assert taught.ask("list", "--category", "git") == []
    assert "+import json" in taught.epl("show", "err-001.1").stdout
    assert "python app.py passed" in taught.epl("last").stdout
    assert "has no fix 7" in taught.epl("show", "err-001.7").stderr


def test_search_reads_piped_output(taught):
    report = taught.ask("search", "-", "--command", "python x.py", input="noise\nNameError: name 'os' is not defined\n")
    assert report["command"] == ["python", "x.py"]
    assert report["suggestions"][0]["id"] == "err-001"


def test_save_closes_the_cycle(sandbox):
    project = sandbox.project(files={"app.py": BROKEN})
    project.fails(*APP)
    assert "nothing has changed" in project.epl("save").stderr
    project.write({"app.py": MENDED})
    assert project.epl("save", "--fix", "Import it first").returncode == 0
    fix = sandbox.only_fix()
    assert fix["summary"] == "Import it first"
    assert fix["files"] == ["app.py"]
    assert project.ask("status") == []


def test_edit_stores_a_valid_edit_and_keeps_an_invalid_one_aside(sandbox, taught):
    valid = taught.epl("edit", "err-001", env={"EDITOR": "sed -i -e '1i# mine' -e 's/Add an import/Put an import/'"})
    assert valid.returncode == 0
    broken = taught.epl("edit", "err-001", env={"EDITOR": "sed -i 's/^category = .*/category = \"nope\"/'"})
    assert broken.returncode == 1
    assert "category: 'nope' is not one of" in broken.stderr
    assert "at line" in broken.stderr
    assert "Last fix applied: Put an import" in sandbox.project("other", {"app.py": BROKEN}).fails(*APP)
    assert (sandbox.store / "patterns/err-001.toml").read_text().startswith("# mine\n")


def test_a_hand_edit_or_deletion_takes_effect_at_once(sandbox, taught):
    path = sandbox.store / "patterns/err-001.toml"
    path.write_text(path.read_text().replace("Add an import", "Put an import"))
    assert "Put an import" in sandbox.project("two", {"app.py": BROKEN}).fails(*APP)
    path.unlink()
    assert "err-001" not in sandbox.project("three", {"app.py": BROKEN}).fails(*APP)


def test_forget_leaves_only_an_opaque_id(sandbox):
    project = sandbox.project(files={"app.py": "print(zebrafish)\n"})
    command = (*APP, "zebrafish")
    project.cycle(command, {"app.py": "zebrafish = 1\nprint(zebrafish)\n"})
    sandbox.project("other", {"app.py": "print(zebrafish)\n"}).fails(*command)
    project.epl("last")
    assert project.epl("forget", "err-001").returncode == 1
    assert project.epl("forget", "err-001", "--yes").returncode == 0
    assert sandbox.files_holding("zebrafish") == []
    project.teach("error: another", {"app.py": ""})
    assert sandbox.only_fix()["id"] == "err-002.1"


def test_forget_asks_on_a_terminal(sandbox, taught):
    for answer, fixes_left in (("n", 1), ("y", 0)):
        screen = taught.terminal(EPL, "forget", "err-001")
        screen.expect(r"\[y/N\]")
        screen.type(f"{answer}\r")
        screen.finish()
        assert len(sandbox.fixes()) == fixes_left


def test_config(sandbox):
    assert sandbox.epl("config", "set", "max_patterns", "50").returncode == 0
    assert sandbox.ask("config")["max_patterns"] == 50
    assert sandbox.epl("config", "set", "max_patterns", "many").returncode == 2
    sandbox.configure("max_paterns = 3\nignore_files = 7\n")
    done = sandbox.epl("config")
    assert done.returncode == 1
    assert "no such setting" in done.stderr
    assert "expected a list" in done.stderr
    assert "max_patterns = 200" in done.stdout


def test_without_epl_home_the_xdg_folders_are_used(sandbox):
    project = sandbox.project()
    env = {"EPL_HOME": None, "XDG_STATE_HOME": str(sandbox.home / "state")}
    project.epl("save", "--error", "error: x y", "--fix", "z", env=env)
    assert (sandbox.home / ".local/share/epl/patterns/err-001.toml").exists()
    assert (sandbox.home / "state/epl/index.db").exists()


@pytest.mark.parametrize(("env", "has_colour"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)])
def test_stored_text_stays_text_and_colour_is_optional(sandbox, env, has_colour):
    project = sandbox.project()
    project.epl("save", "--error", "error: odd [bold]thing", "--fix", "[red]x\x1b]0;title\x07 [/nope]")
    for words in (["list"], ["show", "1"], ["run", "--", "sh", "-c", "echo error: odd [bold]thing; false"]):
        screen = project.terminal(EPL, *words, env=env)
        screen.finish()
        assert "[red]x\\x1b]0;title\\x07 [/nope]" in screen.screen
        assert ("\x1b[" in screen.screen) == has_colour


def test_the_demo_is_real_and_leaves_the_store_alone(sandbox):
    done = sandbox.epl("demo")
    assert done.returncode == 0
    assert "Known error pattern found (err-001" in done.stdout
    assert sandbox.fixes() == []


def test_slow_work_shows_a_sign_of_life_and_wipes_it(sandbox, taught):
    taught.write({"../slow/git": f'#!/bin/sh\nsleep 1.3\nexec {shutil.which("git")} "$@"\n'})
    (sandbox.folder / "slow/git").chmod(0o755)
    taught.write({"app.py": BROKEN})
    for words in (("run", "--", "python", "app.py"), ("status",)):
        screen = taught.terminal("epl", *words, env={"PATH": f"{sandbox.folder}/slow:{sandbox.env['PATH']}"})
        screen.expect("Usual fix|nothing yet")
        assert screen.signs_of_life
        assert not screen.has_sign_up
