"""Where a suggestion may be printed among a running command's output, and the screen that this goes by."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from epl_run.rounds.screen import MAX_LINE_LENGTH, MAX_LINES, Screen
from playing import NAME_ERROR, Play
from support import BROKEN, MENDED, fake_secret

WATCHING = "Watching for changes\n"
FOUND = "Known error pattern found"


def shown(*chunks, columns=10):
    screen = Screen(lambda line: None, lambda switches_screens: None)
    screen.rows, screen.columns = 4, columns
    for chunk in chunks:
        screen.feed(chunk if isinstance(chunk, bytes) else chunk.encode())
    return "\n".join(screen.cut_above_cursor() + screen.from_cursor_on()).rstrip()


@pytest.mark.parametrize(
    ("output", "text"),
    [
        ("\x1b[31mred\x1b[0m\x1b]0;title\x07\x1b(B\n", "red"),
        ("1 of 9\r2\n", "2 of 9"),
        ("ab\bc", "ac"),
        ("kept\n0 passed\nslow\n\x1b[2A\x1b[Jnew\n", "kept\nnew"),
        ("kept\n0 passed\n\x1b[1A\x1b[2K\x1b[Gnew", "kept\nnew"),
        ("kept\nold\n\x1b[Fnew\x1b[K", "kept\nnew"),
        ("kept\na line of three rows or so\n" + "\r\x1b[K\x1b[1A" * 3 + "\r\x1b[Knew", "kept\nnew"),
        ("kept\nten across\n\x1b[A\r\x1b[Knew", "kept\nnew"),
        ("old\x1b[999D\x1b[Knew\x1b[2Cer", "new  er"),
        ("old\n\x1b[2J\x1b[3J\x1b[Hnew", "new"),
        ("old\n\x1bcnew", "new"),
        ("old\n\n\n\n\n\x1b[1;1H\x1b[0Jnew", "new"),
        ("old\n\x1b[?1049h\x1b[2;3Hnew", "\n  new"),
    ],
)
def test_cursor_moves_are_applied_wherever_a_read_ends(output, text):
    data = output.encode()
    assert {shown(data[:end], data[end:]) for end in range(len(data))} == {text}


@given(st.lists(st.sampled_from(["é", "\n", "\r", "\x1b", "[", "9" * 30, ";", "A", "B", "H", "J", "K", "D", "]"])))
def test_any_output_is_taken_and_leaves_no_escape(parts):
    assert "\x1b" not in shown(*parts)


def test_a_flood_keeps_its_first_and_last_lines():
    lines = shown("".join(f"{number}\n" for number in range(3 * MAX_LINES))).split()
    assert (lines[0], lines[-1]) == ("0", str(3 * MAX_LINES - 1))
    assert len(lines) <= MAX_LINES


def test_a_long_line_is_not_cut_inside_a_secret():
    assert shown("a" * (MAX_LINE_LENGTH - 20) + " " + fake_secret("ghp_"), columns=80).strip("a") == ""


def test_it_is_said_once_and_briefly_again_only_after_a_wipe(taught, failing):
    assert failing.said.count(FOUND) == 1
    failing.said = ""
    assert failing.round({"other.py": "size = 2\n"}, f"Restarting\n{NAME_ERROR}").said == ""
    assert failing.round({"other.py": "size = 3\n"}, f"\x1bc{NAME_ERROR}").said.startswith("epl: still err-001")


def test_an_error_that_comes_back_after_its_mend_is_news(taught, failing):
    failing.round({"app.py": MENDED}, "Restarting\nok\n").round({"app.py": BROKEN}, f"Restarting\n{NAME_ERROR}")
    assert failing.said.count(FOUND) == 2


@pytest.mark.parametrize(
    "output",
    [
        f"\x1b[?1049h{NAME_ERROR}",
        f"{NAME_ERROR}> ",
        f"{NAME_ERROR}3 s\r",
        f"status\n\x1b[1A\x1b[2K{NAME_ERROR}status\n",
        f"status\n\x1b[H{NAME_ERROR}",
        f"\x1b7status\n\x1b8{NAME_ERROR}",
        f"\x1b[1;20r{NAME_ERROR}",
        f"{NAME_ERROR}\x1b[?2026h",
        f"{NAME_ERROR}\x1b[3",
    ],
)
def test_where_it_cannot_be_placed_it_is_kept_for_epl_last(taught, project, output):
    play = Play(project, ("./dev", "--watch")).prints(f"hello\n{output}", then=30)
    assert play.said == ""
    assert "err-001" in project.epl("last").stdout


def test_a_status_area_that_ticks_is_waited_for(taught, project):
    play = Play(project).prints(NAME_ERROR + WATCHING, then=1)
    for _ in range(9):
        play.prints(f"\x1b[1A\x1b[2K{WATCHING}", then=1)
    assert play.wait(9).said == ""


def test_progress_that_was_redrawn_before_the_tool_started_does_not_silence_it(taught, project):
    play = Play(project).prints("1 of 2\n\x1b[1A\x1b[2K2 of 2\n", then=3).prints(NAME_ERROR + WATCHING, then=3)
    assert FOUND in play.said


def test_what_could_not_be_placed_is_said_in_full_once_it_can(taught, project):
    play = Play(project).prints(f"{WATCHING}{NAME_ERROR}> ", then=3)
    assert FOUND in play.round({"other.py": ""}, f"\nRestarting\n{NAME_ERROR}").said


def test_advice_is_dropped_when_the_next_round_begins_first(taught, project):
    play = Play(project).prints(NAME_ERROR + WATCHING, then=0.3).round({"app.py": MENDED}, "Restarting\n", then=9)
    assert play.said == ""


def test_after_jests_open_line_it_starts_a_line(taught, project):
    play = Play(project).prints(f"{NAME_ERROR}\nWatch Usage: Press w to show more.", then=1)
    assert play.said.startswith("\n")


def test_quiet_learns_and_prints_nothing(taught, project):
    play = Play(project, quiet=True).prints(WATCHING + NAME_ERROR, then=3)
    assert (play.said, len(play.cycles)) == ("", 1)


def test_verbose_tells_of_each_round(project):
    play = Play(project, verbose=True).prints(WATCHING + NAME_ERROR, then=3).round({"app.py": MENDED}, "\x1bcok\n")
    assert "epl: error: NameError" in play.said
    assert "epl: learned err-001.1: Add an import of json" in play.said
