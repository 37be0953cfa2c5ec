"""Harmless edits that add code: a helper, a test, a log line or an import."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ..faults.languages import GO, JAVASCRIPT, PYTHON
from ..faults.sources import Source, text_of
from . import syntax
from .edits import Edit, edit_of, inserting

NEW_TEST = "new test"

_HELPERS = {
    PYTHON: [
        "\n\n\ndef _clamp(value, low, high):\n    if value < low:\n        return low\n    return min(value, high)",
        "\n\n\ndef _first_or_none(items):\n    for item in items:\n        return item\n    return None",
    ],
    JAVASCRIPT: [
        "\n\nfunction clampValue(value, low, high) {\n  return Math.max(low, Math.min(value, high));\n}",
        "\n\nfunction lastOf(items) {\n  if (items.length === 0) return null;\n  return items[items.length - 1];\n}",
    ],
    GO: [
        "\n\nfunc atLeast(value, low int) int {\n\tif value < low {\n\t\treturn low\n\t}\n\treturn value\n}",
        "\n\nfunc lastOf(items []string) string {\n\treturn items[len(items)-1]\n}",
    ],
}
# Each matches a test from its start to the end of its name.
_TEST_HEADING = {
    PYTHON: r"def test\w*",
    JAVASCRIPT: r"""(it\(|test\(|exports\[)['"][\w ]+""",
    GO: r"func Test\w+",
}
_TEST_NAME_ENDING = {PYTHON: "_again", JAVASCRIPT: " again ", GO: "Again"}
_LOG_LINE = {
    PYTHON: 'logging.getLogger(__name__).debug("in {}")',
    JAVASCRIPT: "if (process.env.DEBUG) console.error('in {}');",
    GO: 'slog.Debug("in {}")',
}
_LOG_IMPORT = {PYTHON: ("logging", "import logging"), GO: ("slog", 'import "log/slog"')}
# Go refuses an import that nothing uses.
_UNUSED_IMPORTS = {
    PYTHON: {"textwrap": "import textwrap", "suppress": "from contextlib import suppress"},
    JAVASCRIPT: {"nodePath": "const nodePath = require('path');"},
    GO: {},
}
_LONGEST_COPIED_TEST_LINES = 25


def additions(source: Source) -> Iterator[Edit]:
    yield from _helpers(source)
    yield from _tests(source)
    yield from _log_lines(source)
    yield from _imports(source)


def _helpers(source: Source) -> Iterator[Edit]:
    for node in source.tree.root_node.named_children:
        if node.type in (*syntax.FUNCTIONS, "class_definition", "decorated_definition"):
            for helper in _HELPERS[source.language]:
                yield edit_of(source, "new helper", inserting(node.end_byte, helper))


def _tests(source: Source) -> Iterator[Edit]:
    """Copy a test under a new name, so that the new one runs the project's code too."""
    for node in syntax.nodes_of(source, "function_definition", "function_declaration", "expression_statement"):
        text = text_of(node)
        heading = re.match(_TEST_HEADING[source.language], text)
        if not heading or node.parent.type == "decorated_definition" or text.count("\n") > _LONGEST_COPIED_TEST_LINES:
            continue
        copy = heading[0] + _TEST_NAME_ENDING[source.language] + text[heading.end() :]
        yield edit_of(source, NEW_TEST, inserting(node.end_byte, "\n\n" + syntax.indent_of(source, node) + copy))


def _log_lines(source: Source) -> Iterator[Edit]:
    needed = []
    if source.language in _LOG_IMPORT:
        name, line = _LOG_IMPORT[source.language]
        first_import = _first_import(source)
        if not first_import or name in source.words:
            return
        needed.append(syntax.line_before(source, first_import, line))
    for statement in syntax.statements_in_functions(source):
        if function := syntax.name_of(syntax.enclosing(statement, syntax.FUNCTIONS)):
            line = _LOG_LINE[source.language].format(function)
            yield edit_of(source, "log line", syntax.line_before(source, statement, line), *needed)


def _imports(source: Source) -> Iterator[Edit]:
    first_import = _first_import(source)
    for name, line in _UNUSED_IMPORTS[source.language].items():
        if first_import and name not in source.words:
            yield edit_of(source, "added import", syntax.line_before(source, first_import, line))


def _first_import(source: Source) -> Node | None:
    for node in source.tree.root_node.named_children:
        if node.type.startswith("import_") or re.match(rb"(var|const) \w+ = require\(", node.text):
            return node
    return None
