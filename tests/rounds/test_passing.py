"""What shows, for a tool that nobody has described, that an error has been mended."""

import pytest

from playing import NAME_ERROR, Play
from support import BROKEN, MENDED

MEND = {"app.py": MENDED}
OTHER_WORK = {"other.py": "size = 2\n"}
WATCHING = "Watching for changes\n"
TESTS = {
    "cart.js": "export const total = () => 1;\n",
    "cart.test.js": "test('adds', () => {\n  expect(total()).toBe(2);\n});\n",
    "tax.js": "export const tax = () => 1;\n",
    "tax.test.js": "test('rounds', () => {\n  expect(tax()).toBe(2);\n});\n",
}
MEND_CART = {"cart.js": "export const total = () => 2;\n"}
MEND_TAX = {"tax.js": "export const tax = () => 2;\n"}


def failed_test(title, name):
    return f"✖ {title} (1.5ms)\n  AssertionError: 1 == 2 in {name}\n      at run ({{root}}/{name}.test.js:2:3)\n"


@pytest.mark.parametrize(
    "answer",
    [
        "Rebuilding...\nBuild succeeded\n",
        "\x1b[2J\x1b[Hok\n",
        "app.py changed\nListening on port 8000\n",
        "Restarting\n0 errors\n",
        "Restarting\n 2 pass\n 0 fail\n",
        "Restarting\nprocess already dead, exit code: 1\ndone\n",
        "Restarting\nthe total is 2\n",
        "Restarting\nWaiting for a save\n",
        "Restarting\nDeprecationWarning: this will fail in version 3\ndone\n",
        "Restarting\n✓ reports an error\ncompiled src/errors.py and app.py\n",
    ],
)
def test_work_that_is_done_after_a_save_teaches_the_fix(failing, answer):
    failing.round(MEND, answer)
    assert [fix.summary for fix in failing.fixes] == ["Add an import of json to app.py"]
    assert failing.cycles == []


@pytest.mark.parametrize(
    "answer",
    [
        "\x1b[2J\x1b[H",
        "\x1bcRestarting...\n",
        "Server restarted\n",
        "Reload complete\n",
        "Restarting\nShutdown complete\nStarted process with pid 4711\n",
        "saw app.py\n",
        "Restarting\n------ 09:30:00 ------\n",
        f"Restarting\n{WATCHING}",
        "Restarting\nBuild failed\ndone\n",
        "Restarting\nfinished with exit status 2\n",
        "Restarting\ndone\n[Command exited with 1]\n",
    ],
)
def test_a_restart_or_a_cleared_screen_is_no_pass(failing, answer):
    failing.round(MEND, answer, then=60)
    assert failing.fixes == []
    assert len(failing.cycles) == 1


@pytest.mark.parametrize("text", ["ok\n", "\x1bcBuild succeeded\n"])
def test_good_words_with_no_save_are_no_pass(failing, text):
    assert len(failing.prints(text, then=60).cycles) == 1


def test_good_words_that_the_failed_round_printed_too_are_no_pass(project):
    play = Play(project).prints(f"{WATCHING}config ok\n{NAME_ERROR}", then=3)
    assert play.round(MEND, "Restarting\nconfig ok\n", then=60).fixes == []


def test_an_error_that_no_reader_finds_again_is_no_pass(project):
    play = Play(project).prints(f"{WATCHING}app.py:2:1: error: bad widget\n", then=3)
    message = play.cycles[0].latest.errors[0].message
    assert play.round(MEND, f"Restarting\nwarning ({message})\ndone\n", then=60).fixes == []


def test_with_no_word_of_success_the_error_must_point_at_an_edit(failing):
    assert len(failing.round(OTHER_WORK, "Restarting\nhello\n", then=60).cycles) == 1
    assert [fix.files for fix in failing.round(MEND, "Restarting\nhello\n").fixes] == [("app.py",)]


@pytest.mark.parametrize(("answer", "too_soon", "enough"), [("compiled\n", 2.4, 0.2), ("hello\n", 16.4, 0.2)])
def test_a_pass_waits_for_longer_than_the_error_took(project, answer, too_soon, enough):
    play = Play(project).prints(f"{WATCHING}loading\n", then=10).prints(NAME_ERROR, then=3)
    assert play.round(MEND, f"Restarting\n{answer}", then=too_soon).fixes == []
    assert len(play.wait(enough).fixes) == 1


def test_a_tool_that_says_it_waits_again_is_believed_at_once(project):
    play = Play(project).prints("loading\n", then=10).prints(NAME_ERROR + WATCHING, then=3)
    assert len(play.round(MEND, f"Restarting\nok\n{WATCHING}", then=0.2).fixes) == 1


def test_a_fix_is_taken_back_if_the_error_comes_after_all(failing):
    assert len(failing.round({"app.py": f"import os\n{BROKEN}"}, "Restarting\nready\n").fixes) == 1
    failing.prints(NAME_ERROR, then=3)
    assert failing.fixes == []
    assert failing.project.ask("list", "--all") == []
    assert len(failing.cycles) == 1


def test_taking_back_a_known_fix_only_lowers_its_count(taught, failing):
    assert [sum(fix.worked.values()) for fix in failing.round(MEND, "Restarting\nready\n").fixes] == [1]
    assert [sum(fix.worked.values()) for fix in failing.prints(NAME_ERROR, then=3).fixes] == [0]


def test_taking_back_a_new_fix_leaves_the_patterns_others(taught, failing):
    assert len(failing.round({"app.py": f"json = 1\n{BROKEN}"}, "Restarting\nready\n").fixes) == 2
    assert [fix.summary for fix in failing.prints(NAME_ERROR, then=3).fixes] == ["Add an import of json to app.py"]


def test_an_error_that_a_later_save_brings_back_leaves_the_fix(failing):
    failing.round(MEND, "Restarting\nready\n").round({"app.py": BROKEN}, f"Restarting\n{NAME_ERROR}")
    assert len(failing.fixes) == 1


def test_the_files_that_passed_are_those_at_the_rounds_start(failing):
    failing.round(MEND, "Restarting\nok\n", then=0.5).writes({"app.py": f"{MENDED}print(json.loads('1'))\n"}, then=5)
    assert "loads" not in failing.fixes[0].diff + failing.fixes[0].full_diff


def test_the_files_that_failed_are_those_at_the_rounds_start(project):
    project.write(MEND)
    play = Play(project).prints(f"{WATCHING}ok\n", then=3).round({"app.py": BROKEN}, "Rebuilding...\n", then=2)
    play.writes(MEND, then=0.4).prints(NAME_ERROR, then=0.2).prints("Rebuilding...\nok\n", then=5)
    (fix,) = play.fixes
    assert "+import json" in fix.diff
    assert fix.error.source == "print(json.dumps(orders))"


@pytest.mark.parametrize("ending", [lambda play: play.ctrl_c().exits(0), lambda play: play.exits(0)])
def test_quitting_just_after_a_pass_loses_nothing(failing, ending):
    assert len(ending(failing.round(MEND, "Restarting\nok\n", then=0.3)).fixes) == 1


def test_what_a_command_prints_as_it_stops_is_no_round(failing):
    failing.writes(MEND).ctrl_c().prints("\x1bcdone\n", then=3).exits(0)
    assert failing.fixes == []


def test_a_round_whose_output_was_not_all_read_is_no_pass(failing):
    failing.round(MEND, "Restarting\n", then=0.1).follower.cutter.miss_output()
    assert failing.prints("ok\n", then=5).fixes == []


def test_a_new_start_closes_the_cycle_that_the_last_one_left(failing):
    failing.ctrl_c().exits(0).project.write(MEND)
    again = Play(failing.project).prints("Tool 1.0, with plugins\n", then=60)
    assert again.fixes == []
    assert len(again.prints("ready\n", then=2).fixes) == 1


def test_a_start_is_given_longer_to_fail_than_a_restart(failing):
    failing.ctrl_c().exits(0).project.write(MEND)
    assert Play(failing.project).prints("ready\n", then=2).fixes == []


def test_a_server_that_starts_closes_the_cycle_of_its_crash(project):
    project.fails("python", "app.py")
    project.write(MEND)
    play = Play(project, ("python", "app.py")).prints("Listening on port 8000\n", then=60)
    assert len(play.fixes) == 1
    assert not play.follower.had_rounds


@pytest.mark.parametrize(
    "answer",
    [
        "Rerun\n✔ rounds (1ms)\n1 passed\n",
        "Rerun\ntax.test.js .\n1 passed\n",
        "Rerun tax.test.js\n1 passed\n",
        "Rerun\ncart.test.js\n1 skipped, 1 passed\n",
        "Rerun\nok\n",
    ],
)
def test_a_watcher_that_ran_other_tests_has_not_passed_this_one(sandbox, answer):
    play = Play(sandbox.project(files=TESTS, git=True)).prints(f"{failed_test('adds', 'cart')}1 failed\n{WATCHING}", 3)
    assert play.round(MEND_CART, answer).fixes == []
    assert len(play.cycles) == 1


@pytest.mark.parametrize(
    "answer", ["✔ adds (1ms)\n", "cart.test.js .\n1 passed\n", "2 passed\n", "ok  shop 0.1s\n1 passed\n"]
)
def test_a_watcher_that_ran_this_test_has(sandbox, answer):
    play = Play(sandbox.project(files=TESTS, git=True)).prints(f"{failed_test('adds', 'cart')}1 failed\n{WATCHING}", 3)
    assert [fix.files for fix in play.round(MEND_CART, f"Rerun\n{answer}").fixes] == [("cart.js",)]


def test_a_test_that_a_failing_round_left_out_is_still_failing(sandbox):
    play = Play(sandbox.project(files=TESTS, git=True)).prints(f"{failed_test('adds', 'cart')}1 failed\n{WATCHING}", 3)
    play.round({"tax.js": "export const tax = () => 3;\n"}, f"Rerun\n{failed_test('rounds', 'tax')}1 failed\n")
    play.round(MEND_TAX, "Rerun\n✔ rounds (1ms)\n1 passed\n")
    assert [(fix.error.test, fix.files) for fix in play.fixes] == [("rounds", ("tax.js",))]
    play.round(MEND_CART, "Rerun\n✔ adds (1ms)\n1 passed\n")
    assert sorted((fix.error.test, fix.files) for fix in play.fixes) == [
        ("adds", ("cart.js",)),
        ("rounds", ("tax.js",)),
    ]
    assert play.cycles == []


STYLES = {"a.scss": "a { color: $ink; }\n", "b.scss": "b { color: red; }\n", "_ink.scss": "\n"}
BAD_STYLE = "a.scss:1:12: error: undefined variable ink\n"


@pytest.mark.parametrize("answer", ["Compiled b.scss to b.css.\n", "Successfully compiled 1 file.\n", "Compiled OK\n"])
def test_a_watcher_that_compiled_another_file_has_not_passed_this_one(sandbox, answer):
    play = Play(sandbox.project(files=STYLES, git=True)).prints(BAD_STYLE + WATCHING, then=3)
    assert len(play.round({"b.scss": "b { color: blue; }\n"}, answer).cycles) == 1
    play.round({"a.scss": "$ink: red;\na { color: $ink; }\n"}, answer.replace("b.", "a."))
    assert [fix.files for fix in play.fixes] == [("a.scss",)]


def test_a_save_of_a_file_that_the_error_names_may_mend_it(sandbox):
    play = Play(sandbox.project(files=STYLES, git=True)).prints(BAD_STYLE + WATCHING, then=3)
    assert len(play.round({"_ink.scss": "$ink: red;\n"}, "Successfully compiled 1 file.\n").fixes) == 1


def test_an_error_in_a_file_that_a_failing_round_left_out_is_still_there(sandbox):
    play = Play(sandbox.project(files=STYLES, git=True)).prints(BAD_STYLE + WATCHING, then=3)
    play.round({"b.scss": "b { color: $sky; }\n"}, "b.scss:1:12: error: undefined variable sky\n")
    play.round({"b.scss": "$sky: blue;\nb { color: $sky; }\n"}, "Compiled b.scss to b.css.\n")
    assert [fix.error.file for fix in play.fixes] == ["b.scss"]
    assert len(play.cycles) == 1


def test_a_pass_with_no_change_is_not_counted_as_a_flake(sandbox):
    play = Play(sandbox.project(files=TESTS, git=True), ("vitest",))
    play.prints(f" DEV  v3.2\n{failed_test('adds', 'cart')} FAIL  Tests failed. Watching for file changes...\n", then=3)
    play.prints(" RERUN  all\n ✓ cart.test.js\n PASS  Waiting for file changes...\n", then=3)
    assert play.cycles == []
    assert sandbox.ask("list", "--all") == []


def test_one_watchers_all_clear_does_not_pass_anothers_error(project):
    play = Play(project).prints(
        "[0] Starting compilation in watch mode...\n[0] Found 0 errors. Watching for file changes.\n", 2
    )
    play.prints("".join(f"[1] {line}\n" for line in NAME_ERROR.splitlines()), then=3)
    assert [cycle.latest.errors[0].code for cycle in play.cycles] == ["NameError"]
    play.round(
        OTHER_WORK, "[0] Starting incremental compilation...\n[0] Found 0 errors. Watching for file changes.\n", 60
    )
    assert play.fixes == []
    assert len(play.cycles) == 1


def test_a_save_that_changes_nothing_is_no_pass(failing):
    failing.round(OTHER_WORK, f"Restarting\n{NAME_ERROR}").round(OTHER_WORK, "Restarting\nok\n")
    assert (failing.fixes, len(failing.cycles)) == ([], 1)


def test_an_edit_beside_a_missing_name_that_did_not_help_is_no_part_of_its_fix(failing):
    other_work = BROKEN.replace("tea", "jam")
    failing.round({"app.py": other_work}, f"Restarting\n{NAME_ERROR}")
    failing.round({"app.py": f"import json\n\n\n{other_work}"}, "Restarting\nok\n")
    assert [fix.summary for fix in failing.fixes] == ["Add an import of json to app.py"]


@pytest.mark.parametrize("answer", ["Writing b.html from b.scss\ndone\n", "Wrote 1 file\n"])
def test_the_files_named_beside_an_error_stand_in_for_its_own(sandbox, answer):
    failure = "Having trouble with the template ./a.scss\n\nError: filter not found: upper\n"
    play = Play(sandbox.project(files=STYLES, git=True)).prints(failure + WATCHING, then=3)
    assert len(play.round({"b.scss": "b {}\n"}, answer).cycles) == 1
    assert play.round({"a.scss": "a {}\n"}, answer.replace("b.", "a.")).cycles == []


def test_a_count_that_has_come_down_to_none_is_news(project):
    play = Play(project).prints(f"{WATCHING}3 problems\n{NAME_ERROR}", then=3)
    assert len(play.round(MEND, "Restarting\n0 problems\n").fixes) == 1


def test_so_is_a_count_of_passed_tests_that_stood_above_the_failures(sandbox):
    failure = f"1 passing\n1 failing\n{failed_test('adds', 'cart')}{WATCHING}"
    play = Play(sandbox.project(files=TESTS, git=True)).prints(failure, then=3)
    assert len(play.round(MEND_CART, "2 passing\n").fixes) == 1


@pytest.mark.parametrize(
    "last_line", ["database not ready", "done, retrying in 30s", "ok\ntype check in progress", "ok\nlinking..."]
)
def test_a_round_that_is_held_up_is_no_pass(failing, last_line):
    assert failing.round(MEND, f"Restarting\n{last_line}\n", then=60).fixes == []
    assert "had an error while it ran" in failing.project.epl("last").stdout


def test_nor_is_a_known_tools_all_clear_while_its_plugin_is_at_work(project):
    report = "webpack 5.9 compiled successfully in 3 ms\nType-checking in progress...\n"
    play = Play(project, ("webpack", "-w")).prints(
        f"{report}ERROR in app.py:2:7\nTS2304: Cannot find name 'json'.\n", 3
    )
    assert len(play.round(MEND, report, then=60).cycles) == 1
    assert len(play.prints("No errors found.\n", then=3).fixes) == 1


def test_a_program_that_says_nothing_of_success_needs_an_edit_near_its_error(sandbox):
    text = f"{BROKEN}\n\n\ndef later():\n    return 1\n"
    play = Play(sandbox.project(files={"app.py": text}, git=True)).prints(WATCHING + NAME_ERROR, then=3)
    assert play.round({"app.py": text.replace("return 1", "return 3")}, "Restarting\nhello\n", then=60).fixes == []


def test_a_compiler_that_says_nothing_of_success_needs_only_an_edit_of_the_file(sandbox):
    text = "#include <stdio.h>\n\nint main(void) {\n    bool done;\n}\n"
    play = Play(sandbox.project(files={"a.c": text}, git=True))
    play.prints(f"{WATCHING}a.c:4:5: error: unknown type name 'bool'\n", then=3)
    assert len(play.round({"a.c": f"#include <stdbool.h>\n{text}"}, "\x1bccc -o app\n").fixes) == 1


def test_a_runner_may_count_all_its_tests_and_name_the_file_only_below_the_error(sandbox):
    failure = "1) Cart adds\n   cart.js:1: error: 1 is not 2\n   # ./cart.test.js:2\n\n3 examples, 1 failure\n"
    play = Play(sandbox.project(files=TESTS, git=True)).prints(WATCHING + failure, then=3)
    assert play.round({"tax.js": ""}, "2 examples, 0 failures\n").fixes == []
    assert len(play.round(MEND_CART, "Running: cart.test.js\n1 example, 0 failures\n").fixes) == 1


def test_vitest_may_pass_one_file_while_it_lists_another_as_failed(sandbox):
    def report(name, message):
        return f" FAIL  {name}.test.js > works\n{message}\n ❯ {name}.js:1:1\n ❯ {name}.test.js:2:3\n\n⎯⎯⎯⎯\n"

    failed = " Tests  1 failed\n FAIL  Tests failed. Watching for file changes...\n"
    play = Play(sandbox.project(files=TESTS, git=True), ("vitest",))
    play.prints(f" DEV  v3\n{report('cart', 'TypeError: no total')}{report('tax', 'RangeError: no tax')}{failed}", 3)
    play.round(MEND_CART, f" RERUN  cart.js\n ❯ tax.test.js (0 test)\n ✓ cart.test.js (1 test)\n{failed}")
    assert [(fix.error.code, fix.files) for fix in play.fixes] == [("TypeError", ("cart.js",))]
    play.round(MEND_TAX, " RERUN  tax.js\n ✓ tax.test.js (1 test)\n PASS  Waiting for file changes...\n")
    assert sorted((fix.error.code, fix.files) for fix in play.fixes)[0] == ("RangeError", ("tax.js",))


def test_a_status_area_that_still_shows_the_old_failure_after_a_save_begins_no_round(project):
    erase = "\x1b[2A\x1b[0J"
    old = "status: 1 failed, watching for changes\nnow 10:00:33\n"
    play = Play(project).prints(f"a\nb\n{erase}{NAME_ERROR}{old}", then=1).prints(erase + old, then=0.95)
    play.writes(MEND).prints(erase + old.replace("33", "35"), then=0.05).prints(
        f"{erase}rerun\nstatus: running\nnow\n", 0.5
    )
    play.prints(f"{erase}all tests passed\nstatus: 1 passed, watching for changes\nnow 10:00:36\n", then=0.5)
    for _ in range(3):
        play.prints(f"{erase}status: 1 passed, watching for changes\nnow 10:00:37\n", then=1)
    assert len(play.fixes) == 1


def test_a_bundlers_error_is_of_the_round_though_it_listens_already(sandbox):
    project = sandbox.project(files={"a.js": "import b from './c';\n", "b.js": ""}, git=True)
    failure = "Build failed.\n\n@parcel/core: Failed to resolve './c' from './a.js'\n\n  {root}/a.js:1:15\n"
    play = Play(project, ("parcel", "a.js")).prints("Server running at http://localhost:1234\nBuilding...\n", then=0.5)
    play.prints(f"\x1b[1A\x1b[0J{failure}", then=2).round(
        {"a.js": "import b from './b';\n"}, "\x1b[5A\x1b[0JBuilding...\n", 0.4
    )
    assert len(play.prints("\x1b[1A\x1b[0JBuilt in 402ms\n", then=6).fixes) == 1


def test_an_error_that_answers_a_save_after_a_long_rest_is_of_that_round(sandbox):
    play = Play(sandbox.project(files={"a.css": "a {\n  color: red;\n}\n"}, git=True)).prints(WATCHING, then=600)
    play.round({"a.css": "a {\n  color red;\n}\n"}, "Processing\nCssSyntaxError: {root}/a.css:2:3: Unknown word\n", 600)
    play.round({"a.css": "a {\n  color: red;\n}\n"}, "Processing\nFinished a.css in 24 ms\n")
    assert [fix.files for fix in play.fixes] == [("a.css",)]


def test_a_test_file_that_is_only_listed_beside_the_failure_does_not_pass_it(sandbox):
    play = Play(sandbox.project(files=TESTS, git=True)).prints(WATCHING, then=5)
    play.round({"notes.js": ""}, f"Restarting\ntax.test.js ok\n{failed_test('adds', 'cart')}1 failed, 1 passed\n")
    play.round(MEND_TAX, "Restarting\ntax.test.js ok\n1 passed\n", then=60)
    assert (play.fixes, len(play.cycles)) == ([], 1)
