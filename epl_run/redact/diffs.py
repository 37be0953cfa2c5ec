"""Mask a unified diff. Its signs would hide from the rules how its lines follow one another."""

from collections.abc import Sequence

from epl_run.redact import mask

_HUNK_START = "@@ "
_FILE_START = "diff --git "


def mask_diff(diff: str, known: Sequence[str] = ()) -> str:
    lines = diff.split("\n")
    masked = list(lines)
    in_hunks = _lines_in_hunks(lines)
    for signs in (" -", " +"):
        side = [number for number in in_hunks if lines[number][0] in signs]
        contents = mask("\n".join(masked[number][1:] for number in side), known).split("\n")
        for number, content in zip(side, contents, strict=False):
            masked[number] = lines[number][0] + content

    others = sorted(set(range(len(lines))) - set(in_hunks))
    headers = mask("\n".join(lines[number] for number in others), known).split("\n")
    for number, line in zip(others, headers, strict=False):
        masked[number] = line
    return "\n".join(masked)


def _lines_in_hunks(lines: list[str]) -> list[int]:
    numbers = []
    is_in_hunk = False
    for number, line in enumerate(lines):
        if line.startswith((_HUNK_START, _FILE_START)):
            is_in_hunk = line.startswith(_HUNK_START)
        elif is_in_hunk and line.startswith((" ", "-", "+")):
            numbers.append(number)
    return numbers
