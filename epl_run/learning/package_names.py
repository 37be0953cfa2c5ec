"""The packages whose entries in a lockfile changed, and the names that an import brings in."""

import re
from collections import defaultdict
from typing import NamedTuple

from epl_run.changes.file_change import FileChange
from epl_run.syntax.outline import KEYWORDS

MAX_LINE_LENGTH = 300


class LineForm(NamedTuple):
    """One way to write a line. The group `name` of its expression finds `name_in_sample` in its sample."""

    title: str
    expression: str
    sample: str
    name_in_sample: str


# The line that opens a package's entry. The first form that matches counts.
LOCKFILE_ENTRIES = (
    LineForm(
        "package-lock.json",
        r'\s*"\S*node_modules/(?P<name>[^"]+)": \{',
        '    "node_modules/a/node_modules/@types/node": {',
        "@types/node",
    ),
    LineForm(
        "a name field, as in Cargo.lock, uv.lock and composer.lock",
        r'\s*"?name"?\s*[=:] "(?P<name>[^"]+)"',
        'name = "serde"',
        "serde",
    ),
    LineForm(
        "go.sum",
        r"(?P<name>\S+) v\S+ h1:",
        "golang.org/x/text v0.14.0 h1:ScX5w1eT=",
        "golang.org/x/text",
    ),
    LineForm(
        "yarn.lock and pnpm-lock.yaml",
        r""" {0,2}['"/]{0,2}(?P<name>@?[\w./-]+)@\S.*:(?: \{\})?$""",
        '"@babel/core@^7.0.0":',
        "@babel/core",
    ),
    LineForm(
        "Gemfile.lock",
        r"    (?P<name>[\w-]+) \(\d",
        "    rack-test (2.1.0)",
        "rack-test",
    ),
)
# npm's "name" is the project's own, or repeats the entry's.
_NPM_NAME_FIELDS = ('  "name"', '      "name"')

# The part of an import that has its names. The first form that matches counts.
IMPORTS = (
    LineForm("Python's from", r"^from \S+ import (?P<name>.+)", "from os import path, sep", "path, sep"),
    LineForm("JavaScript's import", r"^import (?P<name>.+) from ", "import { User } from './user'", "{ User }"),
    LineForm("an assigned require", r"^(?:const|let|var|local) (?P<name>.+?) *=", "const fs = require('fs')", "fs"),
    LineForm("Rust's use", r"::(?P<name>\w+);", "use std::collections::HashMap;", "HashMap"),
)
# "json", "os.path" and "@scope/some-package".
_IMPORTED_NAME = r"[\w./@-]+"


def changed_packages(lockfile: FileChange) -> list[str]:
    old = _entries(lockfile.old)
    new = _entries(lockfile.new)
    names = (old.keys() | new.keys()) - {""}
    return sorted(name for name in names if old.get(name) != new.get(name))


def _entries(lines: list[str]) -> dict[str, str]:
    """Return the opening line and the version lines of each package. Those of no package are under ""."""
    # A lockfile has many lines, so the expressions are compiled once for all of them.
    expressions = [re.compile(form.expression) for form in LOCKFILE_ENTRIES]
    entries: dict[str, str] = defaultdict(str)
    package = ""
    for line in lines:
        if opened := _package_opened_by(line, expressions):
            package = "" if line.startswith(_NPM_NAME_FIELDS) else opened
        if opened or "version" in line:
            entries[package] += line.strip().rstrip(",")
    return entries


def _package_opened_by(line: str, expressions: list[re.Pattern[str]]) -> str | None:
    text = line[:MAX_LINE_LENGTH].rstrip()
    for expression in expressions:
        if found := expression.match(text):
            return found["name"]
    return None


def imported_names(statement: str) -> list[str]:
    """Return the names that an import brings in, or the whole statement if none can be told."""
    words = re.findall(_IMPORTED_NAME, _part_with_names(statement))
    names = [word for word in words if word not in KEYWORDS]
    return names or [statement]


def _part_with_names(statement: str) -> str:
    for form in IMPORTS:
        if found := re.search(form.expression, statement):
            return found["name"]
    _, _, after_keyword = statement.partition(" ")
    return after_keyword or statement
