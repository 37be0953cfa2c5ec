"""What can be said of an edit by itself, whatever the error."""

import os
from functools import lru_cache
from typing import NamedTuple

from epl_run.changes.edits import Edit
from epl_run.learning.edit_code import EDITS_REMEMBERED, added_code, old_code, removed_code
from epl_run.syntax import outline
from epl_run.syntax.regex_table import Entry, RegexTable
from epl_run.syntax.tokens import identifiers, is_import

# Each is matched at the start of a line.
DEBUGGING_CALLS = RegexTable(
    Entry("a print", r"\s*(?:\w+\.)*(?:[ep]?print|Print)(?:ln|f|_r)?!?\(", "fmt.Println(total)", "printer.flush()"),
    Entry("a log", r"\s*(?:console\.\w+|(?:\w+\.)*(?:log|debug))\(", "logger.debug(total)", "debug = True"),
    Entry("a debugger's own", r"\s*(?:dbg!|var_dump|breakpoint|debugger|pdb\.set_trace)(?:[(;]|$)", "breakpoint()"),
    Entry("C's and C++'s errors", r"\s*(?:fprintf\(stderr|std::cerr )", 'fprintf(stderr, "here");'),
    Entry("words that are echoed", r"\s*(?:puts|echo)\b[^>|]*$", "echo here", "echo 1 > count"),
)
_FOLDER_MODULES = ("__init__", "index", "mod", "lib")


class ChangedNames(NamedTuple):
    removed: set[str]
    added: set[str]


def changed_names(edit: Edit) -> ChangedNames:
    """Return the names that are on only one side of the edit."""
    before = outline.names_in(removed_code(edit))
    after = outline.names_in(added_code(edit))
    return ChangedNames(removed=before - after, added=after - before)


def definitions_touched(edit: Edit) -> set[str]:
    """Return the names whose definitions the edit adds, or lies in."""
    old_lines = old_code(edit.change).lines
    indent = _indent(edit)
    headers = [old_lines[index] for index in outline.headers_above(old_lines, edit.start, indent)]
    outermost = [line for line in changed_code(edit) if len(outline.indent_of(line)) <= len(indent)]
    return outline.defined_in(headers + outermost)


def outermost_definitions(lines: list[str]) -> set[str]:
    return outline.defined_in([line for line in lines if not outline.indent_of(line)])


@lru_cache(maxsize=EDITS_REMEMBERED)
def enclosing_header(edit: Edit) -> int | None:
    """Return the index of the old line that opens the function or block around the edit."""
    old_lines = old_code(edit.change).lines
    if edit.removed and old_lines[edit.start].strip():
        return outline.enclosing(old_lines, edit.start)
    return outline.enclosing(old_lines, edit.start, _indent(edit))


def changed_code(edit: Edit) -> list[str]:
    return removed_code(edit) + added_code(edit)


def changes_only_imports(edit: Edit) -> bool:
    return not edit.of_file and all(is_import(line) for line in changed_code(edit))


def _indent(edit: Edit) -> str:
    lines = changed_code(edit)
    if not lines:
        return ""
    return outline.indent_of(lines[0])


def is_debugging(edit: Edit) -> bool:
    """Return whether the edit only adds prints, breakpoints and blank lines."""
    return not edit.removed and all(map(is_debugging_line, added_code(edit)))


def is_debugging_line(line: str) -> bool:
    return DEBUGGING_CALLS.compiled.match(line[: outline.MAX_LINE_LENGTH]) is not None


def is_new_code(edit: Edit) -> bool:
    """Return whether the edit adds a file or a top-level definition, which matters only if something uses it."""
    if edit.change.before is None:
        return True
    return not edit.removed and enclosing_header(edit) is None and bool(outline.defined_in(added_code(edit)))


def stands_apart(edit: Edit) -> bool:
    """Return whether the edit only adds imports, or a new definition after a blank line."""
    lines = added_code(edit)
    if edit.removed or not lines:
        return False
    if all(is_import(line) for line in lines):
        return True
    starts_with_blank = not edit.added[0].strip()
    return starts_with_blank and is_new_code(edit)


def brackets_opened(edit: Edit) -> int:
    """Return how many more brackets are open after the edit. It is negative if the edit closes some."""
    return _open_brackets(added_code(edit)) - _open_brackets(removed_code(edit))


def _open_brackets(lines: list[str]) -> int:
    text = "".join(lines)
    opening = text.count("(") + text.count("[") + text.count("{")
    closing = text.count(")") + text.count("]") + text.count("}")
    return opening - closing


def module_name(path: str) -> str:
    """Return the word by which code would name a file: "cart" for src/cart.test.ts, "orders" for my-orders.js."""
    stem, _, _ = os.path.basename(path).partition(".")
    return max(identifiers(stem), key=len, default=path)


def name_imported_by(path: str) -> str:
    """Return the module name, or the folder's for a file that stands for its folder: "cart" for cart/index.js."""
    name = module_name(path)
    folder = os.path.dirname(path)
    if name in _FOLDER_MODULES and folder:
        return module_name(folder)
    return name


def module_names(edit: Edit) -> set[str]:
    """Return the names of the edit's file, and its earlier one if it was renamed."""
    names = {module_name(edit.path), module_name(edit.change.old_path)}
    if edit.change.before is None:
        names.add(name_imported_by(edit.path))
    return names
