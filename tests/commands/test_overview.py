"""Bare `epl` tells a person what was last learned and what is open. Scripts get the list alone."""

import time

import pytest

from support import BROKEN, EPL, MENDED


def on_a_terminal(project, *words, env=None):
    terminal = project.terminal(EPL, *words, env={"NO_COLOR": "1", "TERM": "dumb"} | (env or {}))
    assert terminal.finish() == 0, terminal.screen
    return terminal.screen.replace("\r\n", "\n")


def test_with_no_run_it_points_to_init_and_doctor(sandbox):
    said = on_a_terminal(sandbox.project())
    assert "No run has been recorded yet. `epl init`" in said
    assert "`epl doctor`" in said


def test_with_only_passes_it_counts_them_and_names_the_latest(sandbox):
    sandbox.project().passes("true")
    sandbox.project("blog").passes("echo", "a b")
    said = on_a_terminal(sandbox.project())
    assert said.endswith("2 runs recorded, and no fix learned yet.\nLatest: echo 'a b' in blog, passed just now\n")


def test_it_shows_the_latest_learned_fix_and_the_open_cycle(sandbox, taught):
    blog = sandbox.project("blog", {"a.py": "os.sep\n", "b.py": "1 / 0\n"})
    blog.cycle(("python", "a.py"), {"a.py": "import os\nos.sep\n"})
    blog.epl("save", "--error", "error: no logs", "--fix", "typed by hand")
    blog.fails("python", "b.py")
    said = on_a_terminal(taught, env={"EPL_NOW": str(time.time() + 7300)})
    assert said.splitlines()[-4:] == [
        "Last learned: err-001.2 in blog, 2 hours ago",
        "  Add an import of os to a.py",
        "Open: python b.py in blog, first failed 2 hours ago",
        "  ZeroDivisionError: division by zero",
    ]


def test_this_projects_cycles_come_first_and_many_are_counted(sandbox):
    for name in ("shop", "a", "b", "c"):
        sandbox.project(name).fails("false")
    lines = on_a_terminal(sandbox.project()).splitlines()
    assert [line.split()[3] for line in lines if line.startswith("Open:")] == ["shop,", "c,", "b,"]
    assert lines[-1] == "And 1 more open cycle. See: epl status"


def test_stored_text_stays_text(sandbox):
    project = sandbox.project("sh\x1b]0;op", {"app.py": BROKEN})
    project.cycle(("python", "app.py"), {"app.py": MENDED})
    project.fails("false", "\x1b]0;title\a")
    stored = sandbox.store / "patterns/err-001.toml"
    stored.write_text(stored.read_text().replace("Add an import", "\\u001b]0;Add an import"))
    said = on_a_terminal(project)
    assert "Last learned" in said
    assert "\x1b]" not in said


def test_a_history_that_cannot_be_read_costs_only_its_line(sandbox):
    (sandbox.store / "history.db").mkdir()
    assert "recorded" not in on_a_terminal(sandbox.project())


@pytest.mark.parametrize("words", [("list",), ("--all",), ("--json",)])
def test_any_argument_gives_the_list_alone(taught, words):
    assert "Last learned" not in on_a_terminal(taught, *words)


def test_a_pipe_gets_the_list_alone(taught):
    assert taught.epl().stdout == taught.epl("list").stdout
