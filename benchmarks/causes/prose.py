"""Harmless edits of words: comments, docstrings, the README and the version."""

import re
from collections.abc import Iterator
from random import Random

from ..faults.languages import PYTHON
from ..faults.sources import Source
from . import syntax
from .edits import Edit, Splice, edit_of, inserting

COMMENT = "comment"
DOCSTRING = "docstring"
README = "README"
PROSE_KINDS = (COMMENT, DOCSTRING, README)

_REMARKS = (
    "The order of these steps matters.",
    "TODO: check how this copes with empty input.",
    "Callers rely on this, so keep it stable.",
    "This is on the hot path.",
)
_VERSION = re.compile(rb"""^\s*(?:__version__ =|version =|"version":) ["']\d+\.(\d+)""", re.MULTILINE)


def remarks(source: Source) -> Iterator[Edit]:
    random = Random(source.path)
    marker = "#" if source.language is PYTHON else "//"
    for statement in syntax.statements_in_functions(source):
        yield edit_of(source, COMMENT, syntax.line_before(source, statement, f"{marker} {random.choice(_REMARKS)}"))
    for function in syntax.nodes_of(source, "function_definition"):
        first = syntax.parts_of(function.child_by_field_name("body"))[0]
        indent = syntax.indent_of(source, first)
        remark = random.choice(_REMARKS)
        if indent.strip():
            continue
        if not syntax.is_docstring(first):
            yield edit_of(source, DOCSTRING, syntax.line_before(source, first, f'"""{remark}"""'))
        elif first.text.endswith(b'"""'):
            end_of_words = first.start_byte + len(first.text[:-3].rstrip())
            yield edit_of(source, DOCSTRING, inserting(end_of_words, f"\n\n{indent}{remark}"))


def readme_changes(path: str, content: bytes) -> Iterator[Edit]:
    for gap in re.finditer(rb"\.\n\n", content):
        yield Edit(README, path, content, (inserting(gap.end(), "See the tests for more examples.\n\n"),))


def version_bumps(path: str, content: bytes) -> Iterator[Edit]:
    if match := _VERSION.search(content):
        next_minor = str(int(match[1]) + 1)
        yield Edit("version bump", path, content, (Splice(match.start(1), match.end(1), next_minor),))
