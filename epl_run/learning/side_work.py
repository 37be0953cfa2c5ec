"""Edits whose shape shows them to be other work, done while an error waited."""

import os
import re
from functools import lru_cache

from epl_run.changes import kinds
from epl_run.changes.edits import Edit
from epl_run.learning.edit_code import EDITS_REMEMBERED, added_code, is_cosmetic, new_code, old_code, removed_code
from epl_run.learning.edit_traits import changed_code, enclosing_header, is_debugging_line, module_name
from epl_run.syntax import comments, languages, names, outline, roles, trees
from epl_run.syntax.nodes import Node
from epl_run.syntax.tokens import identifiers, tokens

MAX_LINES_COMPARED = 40
# 'version = "2"', '"license": "MIT",' and '__version__ = "1.2"'.
_METADATA_KEY = r"""\s*["']?(?:version|description|authors?|license|keywords|homepage)["']?\s*[:=]"""
_VERSION_LINE = r"""(?i)(?:\w+ )*_*(?:\w+_)?version_*(?:\s*:[^=]*)?\s*=?\s*["']v?\d+\.\d"""
_SIDE_FOLDERS = ("doc", "docs", "example", "examples", "_examples", "samples", "bench", "benches", "benchmarks")
# "scratch.py", "try2.js" and "cart_old.py".
_SCRATCH_NAME = (
    r"(?i)^(?:scratch\w*|te?mp|repro\w*|play(?:ground)?|try|dbg|debug|foo|[tx])\d*\.|[ _.-](?:old|bak|tmp)\."
)
_WITH_TYPE_HINTS = (".py", ".ts", ".tsx", ".mts", ".cts")
_CLOSING = ("{", "}", ")", "end")
_CALLED_UNNAMED = r"__\w+__|main|init|TestMain|pytest_\w+|(?i:set_?up|tear_?down)\w*"
_IMPORT_OF_TYPES = r"from typing import |import typing|import type "
_HOLDERS_OF_HINTS = ("function_definition", "typed_parameter", "typed_default_parameter", "assignment")
_MAY_HAVE_A_HINT = r": *\S|->"
_TYPE_NODES = ("type", "type_annotation")


@lru_cache(maxsize=EDITS_REMEMBERED)
def cannot_change_behaviour(edit: Edit) -> bool:
    """Return whether the code runs as it did: only its layout, its type hints or a local's name changed."""
    if edit.of_file or not languages.of_file(edit.path):
        return False
    if is_cosmetic(edit):
        return True
    if len(changed_code(edit)) > MAX_LINES_COMPARED:
        return False
    return renames_a_local(edit) or _changes_only_hints(edit) or _only_quiets_a_checker(edit)


def side_folder_of(path: str) -> str | None:
    """Return the top folder that the file is in, if that holds no part of the product."""
    folder, _, rest = path.partition("/")
    if rest and folder in _SIDE_FOLDERS:
        return folder
    return None


def only_prints(edit: Edit) -> bool:
    """Return whether the edit only puts prints in, or only takes them out."""
    lines = changed_code(edit)
    if edit.of_file or not lines or not languages.of_file(edit.path):
        return False
    return not (added_code(edit) and removed_code(edit)) and all(map(is_debugging_line, lines))


def new_function(edit: Edit) -> str | None:
    """Return the name of the one top-level function that the edit adds, unless something may call it unnamed."""
    lines = added_code(edit)
    if edit.removed or edit.of_file or not _is_one_function(lines):
        return None
    is_method = lines[0].startswith("func (") or "::" in lines[0].partition("(")[0]
    name = re.search(r"(\w+) ?[(<]", lines[0])
    if is_method or not name or re.fullmatch(_CALLED_UNNAMED, name[1]):
        return None
    return name[1]


def new_scratch_module(edit: Edit, edits: list[Edit]) -> str | None:
    """Return the module name of a new file that is named as a scratch file is, or is a copy of a changed one."""
    change = edit.change
    if change.before is not None or not languages.of_file(edit.path):
        return None
    is_a_backup = bool(change.new) and any(other.change.after and other.change.old == change.new for other in edits)
    if is_a_backup or re.search(_SCRATCH_NAME, os.path.basename(edit.path)):
        return module_name(edit.path)
    return None


def _is_one_function(lines: list[str]) -> bool:
    outermost = [line for line in lines if not outline.indent_of(line) and not line.startswith(_CLOSING)]
    return bool(lines) and outermost == lines[:1] and outline.opens_a_function(lines[0])


def changes_only_metadata(edit: Edit) -> bool:
    expression = _VERSION_LINE
    if kinds.is_config(edit.path):
        expression += f"|{_METADATA_KEY}"
    return _has_only(expression, edit)


def renames_a_local(edit: Edit) -> bool:
    old, new = tokens("".join(removed_code(edit))), tokens("".join(added_code(edit)))
    header = enclosing_header(edit)
    if len(old) != len(new) or old == new or header is None:
        return False
    renamed = {(before, after) for before, after in zip(old, new, strict=True) if before != after}
    return all(_is_renamed_throughout(edit, header, before, after) for before, after in renamed)


def _is_renamed_throughout(edit: Edit, header: int, before: str, after: str) -> bool:
    old_lines, new_lines = old_code(edit.change).lines, new_code(edit.change).lines
    new_header = outline.enclosing(new_lines, edit.new_start)
    if new_header is None or not after.isidentifier():
        return False
    stop = outline.block_end(old_lines, header)
    old_body = "".join(old_lines[header:stop])
    new_body = "".join(new_lines[new_header : outline.block_end(new_lines, new_header)])
    if after in _variables_in(old_body) or before in _variables_in(new_body):
        return False
    tree = trees.parse("".join(edit.change.old), edit.change.old_path)
    definitions = [node for node in names.definitions(tree, before) if header < node.line <= stop]
    return any(_is_local(node) for node in definitions)


def _variables_in(code: str) -> set[str]:
    """Leave out members, keyword arguments and the words of plain strings."""
    return identifiers(re.sub(r"""\.\w+|(?<=[(,]) ?\w+=(?!=)|(?<!f)"[^"\n{]*"|(?<!f)'[^'\n{]*'""", " ", code))


def _is_local(definition: Node) -> bool:
    """A parameter does not count, since a caller may pass it by name."""
    function = roles.function_around(definition)
    if function is None or names.name_of(function) is definition or definition.field in ("attribute", "property"):
        return False
    return not names.is_parameter(definition) and not names.is_imported(definition)


def imports_only_types(edit: Edit) -> bool:
    return _has_only(_IMPORT_OF_TYPES, edit)


def _has_only(expression: str, edit: Edit) -> bool:
    lines = changed_code(edit)
    return bool(lines) and not edit.of_file and all(re.match(expression, line) for line in lines)


def _changes_only_hints(edit: Edit) -> bool:
    if not edit.path.endswith(_WITH_TYPE_HINTS) or not re.search(_MAY_HAVE_A_HINT, "".join(changed_code(edit))):
        return False
    old = _tokens_without_hints(edit.change.old, edit.start, edit.stop, edit.path)
    new = _tokens_without_hints(edit.change.new, edit.new_start, edit.new_stop, edit.path)
    return bool(old) and old == new and _indents(removed_code(edit)[:1]) == _indents(added_code(edit)[:1])


def _indents(lines: list[str]) -> list[str]:
    return [outline.indent_of(line) for line in lines]


def _tokens_without_hints(lines: list[str], start: int, stop: int, path: str) -> list[str]:
    """Only a function's hints are left out. Those of a class's fields may be read at run time."""
    first, last = sum(map(len, lines[:start])), sum(map(len, lines[:stop]))
    found = []
    waiting = [trees.parse("".join(lines), path).root]
    while waiting:
        node = waiting.pop()
        is_hint = node.kind in _TYPE_NODES and node.is_named and roles.function_around(node) is not None
        if node.end <= first or node.start >= last or is_hint:
            continue
        waiting += reversed(node.children)
        if not node.children and not _leads_to_a_hint(node):
            found.append(node.text)
    return found


def _leads_to_a_hint(node: Node) -> bool:
    return node.kind in (":", "->") and node.parent is not None and node.parent.kind in _HOLDERS_OF_HINTS


def _only_quiets_a_checker(edit: Edit) -> bool:
    if not any(mark in line for line in changed_code(edit) for mark in ("#", "//", "/*")):
        return False
    old = comments.code_of(removed_code(edit), edit.path, with_checker_directives=False).lines
    new = comments.code_of(added_code(edit), edit.path, with_checker_directives=False).lines
    return [line.rstrip() for line in old if line.strip()] == [line.rstrip() for line in new if line.strip()]
