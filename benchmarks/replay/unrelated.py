"""Edits that have nothing to do with a bug: neighbouring commits' real hunks, and some everyday made-up ones."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from .cases import Case
from .edits import DEBUG, MEND, Edit
from .history import History

_CONTEXT_LINES = 3
_LINES_FROM_THE_FIX = 15
_MOST_HUNKS_OF_A_NEIGHBOUR = 4
_MOST_LINES_OF_A_HUNK = 30
_FILES_WITH_A_VERSION = ("package.json", "pyproject.toml", "Cargo.toml", "setup.py", "__init__.py")
# The last number of `"version": "1.2.3"` or `__version__ = '1.2.3'`.
_VERSION = re.compile(r"""^(\W*version\W+\d+\.\d+\.)(\d+)""")
_STATEMENT = re.compile(r"\s+(if|for|return)\b")
_COMMENTS = ("TODO: this could be simpler.", "The order of these steps matters.", "See the docs for the edge cases.")


class Language(NamedTuple):
    comment: str
    prints: tuple[str, ...]
    helper: str


_JAVASCRIPT = Language(
    "//",
    ("console.log('here');", "console.error('DEBUG', Date.now());"),
    "function clampTo(value, low, high) {\n  return Math.max(low, Math.min(value, high));\n}\n",
)
_LANGUAGES = {
    ".py": Language(
        "#",
        ('print("here")', 'print("DEBUG", sorted(locals()))'),
        "\ndef _clamp_to(value, low, high):\n    return max(low, min(value, high))\n",
    ),
    ".js": _JAVASCRIPT,
    ".mjs": _JAVASCRIPT,
    ".ts": _JAVASCRIPT,
    ".go": Language(
        "//",
        ('println("here")', 'println("DEBUG 1")'),
        "func atLeast(value, low int) int {\n\tif value < low {\n\t\treturn low\n\t}\n\treturn value\n}\n",
    ),
    ".c": Language(
        "//",
        ('puts("here");', 'fprintf(stderr, "DEBUG %d\\n", __LINE__);'),
        "int at_least(int value, int low)\n{\n    return value < low ? low : value;\n}\n",
    ),
    ".rs": Language(
        "//",
        ('println!("here");', 'eprintln!("DEBUG {}", line!());'),
        "fn at_least(value: usize, low: usize) -> usize {\n    value.max(low)\n}\n",
    ),
}


def from_neighbours(history: History, case: Case, later_commits: list[str]) -> Iterator[list[Edit]]:
    """Yield, for each later commit, its source hunks that fit the failing state and lie away from the fix."""
    for commit in later_commits:
        group = []
        for path in history.changed_paths(commit):
            if history.is_source(path) and len(group) < _MOST_HUNKS_OF_A_NEIGHBOUR:
                group += _carried_over(history, case, commit, path)
        if group:
            yield group[:_MOST_HUNKS_OF_A_NEIGHBOUR]


def _carried_over(history: History, case: Case, commit: str, path: str) -> list[Edit]:
    there = history.lines(f"{commit}^", path)
    here = history.lines(case.parent, path)
    carried = []
    for edit in history.edits(commit, path):
        start = _only_place(edit, there, here)
        if start is None or len(edit.signed_lines) > _MOST_LINES_OF_A_HUNK:
            continue
        moved = replace(edit, kind="neighbour", start=start, origin=commit[:7])
        if not moved.is_within(_LINES_FROM_THE_FIX, case.own):
            carried.append(moved)
    return carried


def _only_place(edit: Edit, there: list[str], here: list[str]) -> int | None:
    above = min(edit.start, _CONTEXT_LINES)
    wanted = there[edit.start - above : edit.stop + _CONTEXT_LINES]
    places = [start for start in range(len(here)) if here[start : start + len(wanted)] == wanted]
    if len(places) != 1:
        return None
    return places[0] + above


def made_up(history: History, case: Case) -> list[list[Edit]]:
    """Return a line of the README and a version bump, and in the mended file a comment, a helper and a print."""
    edits = [*_readme_line(history, case), *_version_bump(history, case)]
    mend = next(edit for edit in case.own if edit.kind == MEND)
    language = _LANGUAGES.get(PurePath(mend.path).suffix)
    lines = history.lines(case.parent, mend.path)
    if language and lines:
        edits += _in_mended_file(mend, lines, language, random.Random(case.commit))
    return [[edit] for edit in edits]


def _in_mended_file(mend: Edit, lines: list[str], language: Language, chance: random.Random) -> Iterator[Edit]:
    yield Edit("helper", mend.path, len(lines), [], f"\n{language.helper}".splitlines(keepends=True))
    statements = [number for number, line in enumerate(lines) if _STATEMENT.match(line)]
    if not statements:
        return
    nearest_first = sorted(statements, key=lambda number: abs(number - mend.start))
    comment = f"{language.comment} {chance.choice(_COMMENTS)}"
    yield _line_above("comment", mend.path, lines, chance.choice(nearest_first[:20]), comment)
    yield _line_above(DEBUG, mend.path, lines, nearest_first[0], chance.choice(language.prints))


def _line_above(kind: str, path: str, lines: list[str], number: int, text: str) -> Edit:
    indent = re.match(r"\s*", lines[number])[0]
    return Edit(kind, path, number, [], [f"{indent}{text}\n"])


def _readme_line(history: History, case: Case) -> Iterator[Edit]:
    for path in history.paths(case.parent):
        if path.lower().startswith("readme"):
            end = len(history.lines(case.parent, path))
            yield Edit("docs", path, end, [], ["\n", "Please run the tests before you send a change.\n"])
            return


def _version_bump(history: History, case: Case) -> Iterator[Edit]:
    paths = [path for path in history.paths(case.parent) if PurePath(path).name in _FILES_WITH_A_VERSION]
    for path in sorted(paths, key=len):
        for number, line in enumerate(history.lines(case.parent, path)):
            if match := _VERSION.match(line):
                bumped = f"{match[1]}{int(match[2]) + 1}{line[match.end() :]}"
                yield Edit("version", path, number, [line], [bumped])
                return
