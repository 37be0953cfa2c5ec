"""Output as a person saw it: plain lines, without colour, redrawn progress or log prefixes."""

import re
from collections.abc import Sequence

from epl_run import redact
from epl_run.diagnostics.ci_log import failing_step
from epl_run.diagnostics.relayed import as_first_printed
from epl_run.syntax.regex_table import Entry, RegexTable

# Every later expression runs on one line, so this bounds the time that any of them takes.
MAX_LINE = 1000
_KEPT_END = 200

_ENTER_FULL_SCREEN = "\x1b[?1049h"
_LEAVE_FULL_SCREEN = "\x1b[?1049l"
_GIT_STARTS_AN_EDITOR = "hint: Waiting for your editor to close the file..."
# Git wipes that hint when the editor has ended, unless the editor failed.
_AFTER_THE_EDITOR = r"\r\x1b\[K|(?=error: [Tt]here was a problem with the editor)"
_CURSOR_TO_A_PLACE = r"\x1b\[(?:\d+;\d+H|\d+d)"
_CURSOR_TO_START = re.compile(r"\x1b\[[01]?G|\x1b\[\d{2,3}D")  # to the first column, or far to the left
_ERASE_LINE = re.compile(r"\r\x1b\[0?K|\x1b\[2K")
_ERASED = "\ufff9"  # stands on a line that was wiped, so that what was there before does not show

# What may follow the escape character.
_CONTROL_SEQUENCE = r"\[[0-?]*+[ -/]*+[@-~]"  # "[1;31m", a colour
_CONTROL_STRING = r"[\]P_^][^\x07\x1b\n]*+(?:\x07|\x1b\\)?"  # "]0;title\a", a window title or a link
_SHORT_SEQUENCE = r"[ -/]*+[0-~]"  # "(B", a character set
# All but backspace, tab, newline and carriage return.
_CONTROL_CHARACTER = r"[\0-\x07\x0b-\x0c\x0e-\x1f\x7f]"
_INVISIBLE = re.compile(rf"\x1b(?:{_CONTROL_SEQUENCE}|{_CONTROL_STRING}|{_SHORT_SEQUENCE})?|{_CONTROL_CHARACTER}")

_PLAIN_PUNCTUATION = str.maketrans("‘’“”\xa0", "''\"\" ")
_UNDECODABLE = "\ufffd"
_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"

_DATE = r"\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} [ \d]\d "  # "2026-03-01T" or "Mar  1 "
_TIME = r"\d\d:\d\d:\d\d(?:[.,]\d{1,9})?"  # "06:00:00.123"
_ZONE = r"Z| ?[AP]M| ?[+-]\d\d:?\d\d| UTC"
_GITLAB_STREAM = r" \d\d[OE][ +]"  # " 01O "
_LOG_PREFIXES = RegexTable(
    Entry(
        "timestamp",
        rf"\[?(?:{_DATE})?{_TIME}(?:{_ZONE})?\]?:?(?:{_GITLAB_STREAM}| |$)",
        "2026-03-01T06:00:00.1234567Z text",
        "06:00 text",
    ),
    Entry("dmesg", r"\[ *\d+\.\d{3,6}\] ", "[   12.345678] text", "[1.5] text"),
    Entry("docker build", r"#\d{1,3} \d+\.\d{1,3} ", "#6 0.200 text", "#6 ERROR: text"),
    Entry("docker compose", r"[\w.-]{1,40}[-_]\d +\| ", "web-1  | text", "12 | text"),
)
_BYTE_ORDER_MARK = r"\ufeff?"
_JOB_AND_STEP = rf"[^\t\n]{{1,80}}\t[^\t\n]{{1,80}}\t{_BYTE_ORDER_MARK}(?=\d{{4}}-)"  # in `gh run view --log`
_LOG_PREFIX = re.compile(rf"{_BYTE_ORDER_MARK}(?:{_JOB_AND_STEP})?(?:{_LOG_PREFIXES.expression})")

# turbo's "web:build: " or the "packages/ui test: " of `pnpm -r`
_TASK_PREFIX = re.compile(r"[@\w/.-]{1,60}[: ](?:build|test|lint|typecheck|check|compile): ")
# One such line may be a message, so it takes a few among the last lines to show a task runner.
_MIN_TASK_LINES = 3
_LINES_SEARCHED_FOR_TASKS = 200


def clean_lines(output: bytes, secrets: Sequence[str] = ()) -> list[str]:
    text = _plain_text(output)
    text = "\n".join([_as_last_drawn(line) for line in text.split("\n")])
    text = redact.mask(text, secrets)
    lines = [_shortened(line) for line in text.split("\n")]
    lines = failing_step(lines)
    if _is_from_task_runner(lines):
        lines = [_without_task_prefix(line) for line in lines]
    return as_first_printed(lines)


def _plain_text(output: bytes) -> str:
    """Decode the output and drop its escape sequences. One that redraws a line becomes a carriage return."""
    text = output.decode(errors="replace")
    if "\x1b" in text:
        text = _without_full_screen(text)
        text = _without_gits_editor(text)
        text = _CURSOR_TO_START.sub("\r", text)
        text = _ERASE_LINE.sub(f"\r{_ERASED}", text)
    text = _INVISIBLE.sub("", text)
    if not text.isascii():
        text = text.translate(_PLAIN_PUNCTUATION).replace(_UNDECODABLE, "")
    return text


def _without_full_screen(text: str) -> str:
    """Drop what an editor or pager drew on the alternate screen, which is gone when it exits."""
    before, *screens = text.split(_ENTER_FULL_SCREEN)
    parts = [before]
    for screen in screens:
        _, _, after = screen.rpartition(_LEAVE_FULL_SCREEN)
        parts.append(after)
    return "".join(parts)


def _without_gits_editor(text: str) -> str:
    """Drop what an editor drew where there is no alternate screen, as on a console or in `screen`."""
    before, *sessions = text.split(_GIT_STARTS_AN_EDITOR)
    parts = [before]
    for session in sessions:
        *drawn, since_last_move = re.split(_CURSOR_TO_A_PLACE, session)
        if drawn:
            parts.append(re.split(_AFTER_THE_EDITOR, since_last_move, maxsplit=1)[-1])
        else:
            parts.append(session.lstrip(" "))
    return "".join(parts)


def _as_last_drawn(line: str) -> str:
    """Return what a terminal shows of the line in the end, without a log's prefix or a spinner."""
    if prefix := _LOG_PREFIX.match(line):
        line = line[prefix.end() :]
    if "\r" in line:
        _, _, last_drawn = line.rstrip("\r").rpartition("\r")
        line = last_drawn.removeprefix(_ERASED)
    if "\b" in line:
        line = _apply_backspaces(line)
    return line.removeprefix("▸ ").lstrip(_SPINNER).rstrip()


def _apply_backspaces(line: str) -> str:
    kept: list[str] = []
    for character in line:
        if character != "\b":
            kept.append(character)
        elif kept:
            kept.pop()
    return "".join(kept)


def _shortened(line: str) -> str:
    """Cut the middle out of a long line. Its end stays, because many tools put the code there."""
    if len(line) <= MAX_LINE:
        return line
    start = line[: MAX_LINE - _KEPT_END]
    end = line[-_KEPT_END:]
    return f"{start} … {end}"


def _is_from_task_runner(lines: list[str]) -> bool:
    task_lines = [line for line in lines[-_LINES_SEARCHED_FOR_TASKS:] if _TASK_PREFIX.match(line)]
    return len(task_lines) >= _MIN_TASK_LINES


def _without_task_prefix(line: str) -> str:
    if prefix := _TASK_PREFIX.match(line):
        return line[prefix.end() :]
    return line
