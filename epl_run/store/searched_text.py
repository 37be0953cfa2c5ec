"""The text of a fix that `epl search` looks through, as lines and as words."""

import os
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from epl_run.model import Fix, Pattern

Field = Literal[
    "error", "code", "diff", "file", "command", "summary", "commit", "tag", "project", "example", "note", "tried",
    "failed command", "test", "also changed",
]  # fmt: skip

WORD = re.compile(r"\w+")
# use and Theme in useTheme; HTTP, Error and 404 in HTTPError_404
PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
# "--- a/app.py", "+++ b/app.py", "rename from app.py"
_FILE_HEADER = re.compile(r"(?:--- a/|\+\+\+ b/|rename from |rename to )(?P<path>.*)")
# How git's other lines start. Their words would be in every diff.
_OTHER_HEADERS = (
    "diff --git ", "@@", "--- /dev/null", "+++ /dev/null", "\\ No newline", "index ", "similarity index ",
    "new file mode ", "deleted file mode ", "old mode ", "new mode ",
)  # fmt: skip


class Line(NamedTuple):
    field: Field
    text: str


def lines_of(pattern: Pattern, fix: Fix) -> list[Line]:
    """Return the lines in the order in which they are worth showing."""
    diff = _read_diff(fix.diff)
    full_diff = _read_diff(fix.full_diff)
    error = pattern.error_of(fix)
    texts: list[tuple[Field, list[str]]] = [
        ("error", _messages(pattern, fix)),
        ("code", [error.code or pattern.error_code or ""]),
        ("diff", diff.changed),
        ("file", [*fix.files, *diff.paths, error.file or ""]),
        ("command", [*fix.commands]),
        ("summary", [fix.summary]),
        ("commit", [fix.commit_subject]),
        ("tag", [*pattern.tags]),
        ("project", [_project_name(pattern, fix)]),
        ("example", [fix.example]),
        ("note", [*fix.notes]),
        ("failed command", [" ".join(fix.command), pattern.command or ""]),
        ("test", [error.test or ""]),
        ("diff", diff.context),
        ("tried", [*fix.tried]),
        ("also changed", [*full_diff.changed, *full_diff.paths]),
    ]
    lines = []
    for field, of_field in texts:
        lines += [Line(field, text) for text in of_field if text]
    return lines


def words_in(text: str) -> set[str]:
    """Return the words in lower case, with the parts of those that are identifiers."""
    words = set(WORD.findall(text))
    compounds = [word for word in words if not (word.isalpha() and word.islower())]
    words.update(PART.findall(" ".join(compounds)))
    return set(" ".join(words).lower().split())


def punctuated_in(text: str) -> set[str]:
    """Return, in lower case, what stands between two spaces and is more than a word, such as `--no-cache`."""
    return {piece for piece in text.lower().split() if not WORD.fullmatch(piece)}


class _Diff(NamedTuple):
    paths: list[str]
    changed: list[str]
    context: list[str]


def _read_diff(text: str) -> _Diff:
    """A diff that was written by hand need not parse, so each line is taken by itself."""
    diff = _Diff([], [], [])
    for line in _without_headers(text):
        if header := _FILE_HEADER.match(line):
            diff.paths.append(header["path"])
        elif line.startswith(("+", "-")):
            diff.changed.append(line)
        else:
            diff.context.append(line)
    return diff


def _without_headers(diff: str) -> Iterator[str]:
    return (line for line in diff.split("\n") if not line.startswith(_OTHER_HEADERS))


def _messages(pattern: Pattern, fix: Fix) -> list[str]:
    """The pattern's example belongs to the fix that mended it. If none did, as after an edit, it belongs to all."""
    messages = [pattern.error_of(fix).message]
    example = pattern.error_raw_example
    if all(pattern.error_of(each).message != example for each in pattern.fixes):
        messages.append(example)
    return messages


def _project_name(pattern: Pattern, fix: Fix) -> str:
    return fix.project or os.path.basename(fix.project_path or pattern.project_path or "")
