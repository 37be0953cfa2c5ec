"""Whether a command keeps running, and which files it writes itself."""

import pytest

from epl_run.learning.failing import MAX_ATTEMPTS_KEPT
from epl_run.rounds import command_words
from epl_run.toolchains.invocation import Invocation
from playing import NAME_ERROR, Play
from support import BROKEN, MENDED

MEND = {"app.py": MENDED}
WATCHING = "Watching for changes\n"


@pytest.mark.parametrize(
    ("command", "watches"),
    [
        ("esbuild a.js --watch=forever", True),
        ("uvicorn app:app --reload", True),
        ("npm run test:watch", True),
        ("cargo watch", True),
        ("webpack serve", True),
        ("watchexec make", True),
        ("jest --watch=false", False),
        ("jest --watchman", False),
        ("pytest watch", False),
        ("gcc -w a.c", False),
    ],
)
def test_a_commands_words_may_say_that_it_watches(command, watches):
    assert command_words.says_it_watches(Invocation(command.split())) == watches


def test_so_may_those_of_its_script(project):
    project.write({"package.json": '{"scripts": {"dev": "concurrently \\"a\\" \\"b\\" --watch"}}'})
    play = Play(project, ("npm", "run", "dev")).prints(
        "".join(f"[api] {line}\n" for line in NAME_ERROR.splitlines()), 3
    )
    assert [cycle.latest.errors[0].line for cycle in play.cycles] == [2]


@pytest.mark.parametrize("before", ["", "✓ is watching for changes\n", "waiting for file lock\n"])
def test_a_slow_build_is_left_alone(taught, project, before):
    play = Play(project).prints(before + NAME_ERROR, then=60).prints("linking\n", then=60)
    assert (play.said, play.cycles) == ("", [])
    assert [cycle.latest.round for cycle in play.exits(1).cycles] == [None]


def test_a_build_is_left_alone_though_a_file_is_saved_just_before_it_goes_on(taught, project):
    play = Play(project, ("make",)).prints(NAME_ERROR, then=3).round(MEND, "Built target docs\n", then=60)
    assert (play.said, play.cycles, play.follower.had_rounds) == ("", [], False)


@pytest.mark.parametrize(("pause", "text"), [(2, "done\n"), (20, "3 packages changed\ndone\n")])
def test_output_that_comes_long_after_a_save_is_not_its_answer(project, pause, text):
    play = Play(project).prints(NAME_ERROR, then=3).writes(MEND, then=pause).prints(text, then=60)
    assert (play.fixes, play.cycles) == ([], [])


@pytest.mark.parametrize("answer", ["Restarting\nok\n", "\x1bcok\n", "step 1\nok\n"])
def test_a_command_that_answers_a_save_gets_its_cycle_from_the_files_noted_then(project, answer):
    play = Play(project).prints(f"step 1\n{NAME_ERROR}", then=3)
    assert play.cycles == []
    assert [fix.summary for fix in play.round(MEND, answer, then=2).fixes] == ["Add an import of json to app.py"]


def test_an_editor_that_saves_a_file_and_exits_has_answered_nothing(project):
    play = Play(project).prints(f"\x1b[?1049h{NAME_ERROR}", then=9).writes(MEND, then=2)
    assert play.prints("\x1b[?1049ldone\n", then=60).fixes == []


def test_a_builds_next_step_is_not_its_first_line_again(project):
    play = Play(project, ("make",)).prints(f"step 1\n{NAME_ERROR}", then=3).round(MEND, "step 2\nok\n", then=60)
    assert (play.fixes, play.cycles) == ([], [])


def test_an_answer_that_only_its_timing_shows_needs_a_long_rest(project):
    play = Play(project).prints(NAME_ERROR, then=3).round(MEND, "ok\n", then=3)
    assert play.fixes == []
    assert len(play.wait(2).fixes) == 1


def test_or_a_second_one(project):
    play = Play(project).prints(f"hello\n{NAME_ERROR}", then=3).round({"other.py": "a = 1\n"}, NAME_ERROR, then=2)
    assert len(play.round(MEND, "ok\n", then=2).fixes) == 1


def test_a_command_that_then_fails_by_itself_was_a_slow_build_after_all(project):
    play = Play(project).prints(NAME_ERROR, then=3).round(MEND, "ok\n", then=9).exits(2)
    assert (play.fixes, play.follower.had_rounds) == ([], False)


def test_a_watcher_that_dies_of_an_error_tells_of_it(taught, project):
    project.write(MEND)
    play = Play(project, ("./dev", "--watch")).prints("a.c:1:1: error: no b\n", then=3)
    play.round({"app.py": BROKEN}, f"Restarting\n{NAME_ERROR}", then=0.01).exits(1)
    assert play.said.count("Known error pattern found") == 1
    assert play.follower.had_rounds


def mended_among(project, tool_writes):
    """Return the files of all that changed in the cycle. `tool_writes` plays the tool's part of the mended round."""
    play = Play(project, ("./dev", "--watch")).prints(NAME_ERROR, then=3)
    play.round({"other.py": "size = 2\n"}, "", then=0)
    tool_writes(play, "1", NAME_ERROR).wait(3).writes(MEND, then=0.1)
    (fix,) = tool_writes(play, "import json", "ok\n").wait(5).fixes
    return {line.removeprefix("+++ b/") for line in (fix.diff + fix.full_diff).splitlines() if line.startswith("+++")}


@pytest.mark.parametrize(
    "tool_writes",
    [
        lambda play, text, result: play.prints("Rebuilding\n", 0.1).writes({"bundle.py": text}).prints(result),
        lambda play, text, result: play.wait(2).writes({"bundle.py": text}).prints(result),
        lambda play, text, result: play.prints(result, 0.1).writes({f"chunk{len(text)}.py": text}),
        lambda play, text, result: play.prints(result, 2).writes({"lib.js": text, "dist/a.py": text}),
    ],
    ids=["in the round", "before its only output", "just after its output", "beside its source"],
)
def test_what_the_tool_writes_is_no_part_of_the_fix(sandbox, tool_writes):
    files = {"app.py": BROKEN, "other.py": "", "bundle.py": "0", "lib.ts": "", "lib.js": "0"}
    assert mended_among(sandbox.project(files=files, git=True), tool_writes) == {"app.py", "other.py"}


def test_a_file_that_is_made_by_hand_just_after_a_save_can_be_the_fix(project):
    missing = NAME_ERROR.replace("NameError: name 'json' is not defined", "ModuleNotFoundError: No module named 'tax'")
    play = Play(project).prints(WATCHING + missing, then=0.2).round({"tax.py": "rate = 1\n"}, "Restarting\nok\n")
    assert [fix.files for fix in play.fixes] == [("tax.py",)]


def test_a_project_without_git_learns_too(sandbox):
    play = Play(sandbox.project(files={"app.py": BROKEN})).prints(WATCHING + NAME_ERROR, then=3)
    assert "+import json" in play.round(MEND, "Restarting\nok\n").fixes[0].diff


def test_a_deletion_is_a_save(project):
    error = 'Traceback (most recent call last):\n  File "{root}/other.py", line 1, in <module>\nKeyError: 7\n'
    play = Play(project).prints(WATCHING + error, then=3)
    assert [fix.files for fix in play.round({"other.py": None}, "Restarting\nok\n").fixes] == [("other.py",)]


def test_a_commit_alone_teaches_nothing(failing):
    failing.round({"other.py": "size = 2\n"}, f"Restarting\n{NAME_ERROR}").project.sh("git commit -qam Size")
    assert failing.wait(3).prints("ok\n", then=60).fixes == []


def test_a_cycle_keeps_only_the_files_of_the_attempts_that_it_keeps(failing):
    for number in range(MAX_ATTEMPTS_KEPT + 5):
        failing.round({"other.py": f"size = {number}\n"}, f"Restarting\n{NAME_ERROR}", then=2)
    (cycle,) = failing.cycles
    assert len(list(failing.project.sandbox.store.glob(f"**/{cycle.name}/*.json"))) == MAX_ATTEMPTS_KEPT + 1
    assert len(failing.round(MEND, "Restarting\nok\n").fixes) == 1


@pytest.mark.parametrize("git", [True, False])
def test_a_format_in_the_config_says_how_rounds_begin_and_end(sandbox, git):
    sandbox.configure(
        "[[formats]]\nname = 'frob'\nbegins = '^== go'\nends = '^== over'\n"
        "pattern = '^(?P<file>\\S+) (?P<line>\\d+) odd: (?P<message>.+)'\n"
    )
    play = Play(sandbox.project(files={"app.py": BROKEN}, git=git))
    play.prints("== go\n", then=8).prints("app.py 2 odd: json is strange\n", then=8)
    assert play.cycles == []
    assert len(play.prints("== over\n", then=0.2).cycles) == 1
    assert play.round(MEND, "== go\nok\n", then=60).fixes == []
    assert play.prints("the frob has crashed\n== over\n", then=3).fixes == []
    assert len(play.round({"notes.py": ""}, "== go\n== over\n", then=0.2).fixes) == 1


def test_an_expression_that_runs_away_is_dropped(sandbox, project):
    project.write({".epl/config.toml": "[[formats]]\nends = '^(a+)+$'\n"})
    play = Play(project).prints(f"aa\n{'a' * 60}!\n{'a' * 60}!\n{WATCHING}{NAME_ERROR}", then=3)
    assert len(play.cycles) == 1


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ("ends = '('", "formats[1].ends: not a regular expression"),
        ("begins = 'a*'", "formats[1].begins: matches an empty line"),
        ("name = 'frob'", "formats[1].pattern: needs a group"),
    ],
)
def test_a_bad_expression_is_named(sandbox, keys, problem):
    sandbox.configure(f"[[formats]]\n{keys}\n")
    done = sandbox.epl("doctor")
    assert problem in " ".join((done.stdout + done.stderr).split())


def test_an_error_that_was_held_is_stored_with_its_line_as_it_was(project):
    play = Play(project).prints(NAME_ERROR, then=3).round(MEND, "Restarting\nok\n")
    assert play.fixes[0].error.source == "print(json.dumps(orders))"


def test_ctrl_c_after_a_doubtful_answer_leaves_the_cycle_for_the_next_run(project):
    play = Play(project).prints(NAME_ERROR, then=3).round(MEND, "ok\n", then=0.5).ctrl_c().exits(0)
    assert (play.fixes, len(play.cycles)) == ([], 1)


def test_a_new_file_that_comes_late_in_a_round_is_the_tools_though_the_error_has_its_name(project):
    failure = "app.py:2:1: error: unknown tag in index\n"
    play = Play(project).prints(WATCHING + failure, then=3).round(MEND, "app.py changed\nfiles: one\n", then=0.9)
    play.writes({"site/index.html": "a"}).prints("done\n", then=5)
    assert [fix.files for fix in play.fixes] == [("app.py",)]


@pytest.mark.parametrize("start", [WATCHING, f"{WATCHING}starting...\n"])
def test_the_first_error_after_a_start_with_no_result_is_about_the_files_as_saved(sandbox, start):
    play = Play(sandbox.project(files={"app.py": "print(1)\n"}, git=True)).prints(start, then=3)
    play.round({"app.py": BROKEN}, NAME_ERROR).round(MEND, "ok\n")
    assert [fix.summary for fix in play.fixes] == ["Add an import of json to app.py"]


def test_a_file_that_was_saved_during_the_start_can_still_be_the_fix(project):
    play = Play(project).prints(WATCHING, then=0.1).writes({"other.py": "size = 2\n"}, then=0)
    play.prints("loading\n", then=0.05).prints("ERROR: the size is wrong\n", then=3)
    assert [fix.files for fix in play.round({"other.py": "size = 3\n"}, "Restarting\nok\n").fixes] == [("other.py",)]


def test_a_save_that_a_look_just_missed_is_not_taken_to_be_in_it(project):
    saves = Play(project).follower.cutter.saves
    missed_in = saves.latest
    project.write(MEND)
    saves.clock.written[str(project / "app.py")] = missed_in.at - 0.001
    saves.clock.time += 1
    saves.look()
    assert saves.files_at(saves.clock.time, missed_in).text_of("app.py") == MENDED.encode()
