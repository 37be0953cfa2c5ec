"""Say in a few words what one edit did."""

import json
import os

from epl_run.changes import kinds
from epl_run.changes.edits import Edit
from epl_run.changes.file_change import FileChange
from epl_run.changes.snapshot import EXECUTABLE_MODE, KEYS, UNCOPIED, UNREAD, Content
from epl_run.learning.edit_code import (
    added_code,
    changes_masked_secret,
    changes_only_comments,
    new_code,
    old_code,
    removed_code,
    without_blanks,
)
from epl_run.learning.package_names import changed_packages, imported_names
from epl_run.learning.quoting import change_clause, describe_white_space, differing_parts, quoted
from epl_run.learning.wording import listed, on_one_line
from epl_run.syntax.expressions import Difference, Sides, code_on_one_line
from epl_run.syntax.functions import function_at
from epl_run.syntax.tokens import is_import

MAX_KEYS_LISTED = 12
LINES_OF_CONTEXT = 8


def describe(edit: Edit) -> str:
    """Return a clause such as "Change `n > 0` to `n >= 0` in total() in cart.py"."""
    edit = edit.masked
    name = os.path.basename(edit.path)
    if kinds.is_lockfile(edit.path):
        packages = changed_packages(edit.change)
        if packages:
            return f"Update {listed(packages)} in {name}"
    if edit.of_file:
        return _describe_file(edit.change)
    if on_one_line(edit.removed) == on_one_line(edit.added):
        return _describe_unseen_change(edit, name)
    removed, added = lines_to_tell(edit)
    place = _place(edit)
    if not removed:
        return f"Add {_describe_lines(added)} to {place}"
    if not added:
        return f"Remove {_describe_lines(removed)} from {place}"
    if on_one_line(removed) == on_one_line(added):
        return describe_white_space(removed[0], added[0], quoted(on_one_line(added)), place)
    sides = differing_parts(_difference(edit, removed, added), in_function=place != name)
    if sides.before == sides.after:  # lines are quoted with a semicolon between them, and that was the change
        sides = Sides(on_one_line(removed), on_one_line(added))
    return f"{change_clause(sides)} in {place}"


def lines_to_tell(edit: Edit) -> tuple[list[str], list[str]]:
    """Return the removed and the added lines. They have their comments only if no code changed."""
    removed, added = removed_code(edit), added_code(edit)
    if [line.rstrip() for line in removed] == [line.rstrip() for line in added]:
        return without_blanks(edit.removed), without_blanks(edit.added)
    return removed, added


def _difference(edit: Edit, removed: list[str], added: list[str]) -> Difference:
    if changes_only_comments(edit):
        return Difference(removed, added)
    lines = new_code(edit.change).lines
    above = lines[max(edit.new_start - LINES_OF_CONTEXT, 0) : edit.new_start]
    below = lines[edit.new_stop : edit.new_stop + LINES_OF_CONTEXT]
    return Difference(removed, added, above, below)


def _place(edit: Edit) -> str:
    name = os.path.basename(edit.path)
    if function := _function_around(edit):
        return f"{function}() in {name}"
    return name


def _function_around(edit: Edit) -> str | None:
    """Return the name of the function that the edit is in. One that it adds or removes whole does not count."""
    change = edit.change
    if added_code(edit):
        lines, code, start = change.new, new_code(change), edit.new_start
    elif removed_code(edit):
        lines, code, start = change.old, old_code(change), edit.start
    else:
        return None
    first_with_code = next(index for index in range(start, len(lines)) if code.lines[index].strip())
    function = function_at(lines, first_with_code, edit.path)
    if function is None:
        return None
    is_altered = bool(added_code(edit) and removed_code(edit))
    if function.first_line < start or is_altered:
        return function.name
    return None


def _describe_lines(lines: list[str]) -> str:
    if all(is_import(line) for line in lines):
        first_import = on_one_line(lines[:1])
        return f"an import of {listed(imported_names(first_import))}"
    return quoted(code_on_one_line(lines))


def _describe_file(change: FileChange) -> str:
    before, after, path = change.before, change.after, change.path
    old_keys, new_keys = env_keys(before), env_keys(after)
    if old_keys != new_keys:
        return _describe_env_keys(old_keys, new_keys, path)
    if not after:
        return f"Delete the file {path}"
    if not before:
        return f"Add the file {path}"
    if change.old_path != path:
        return f"Rename {change.old_path} to {path}"
    return _describe_file_without_lines(before, after, path)


def _describe_file_without_lines(before: Content, after: Content, path: str) -> str:
    if before.kind == UNCOPIED and not before.data:
        return f"Change {path}, which was saved during the run (its earlier content is not known)"
    if before.mode != after.mode:
        if after.mode == EXECUTABLE_MODE:
            return f"Make {path} executable"
        return f"Make {path} a plain file"
    if after.kind == UNREAD:
        return f"Change {path} (known by name only: too many files changed)"
    if UNCOPIED in (before.kind, after.kind):
        return f"Change {path} (known by name only: the project was too large to copy whole)"
    return f"Replace the contents of {path} (known by name only: it is binary, huge or a key)"


def env_keys(content: Content | None) -> dict[str, int]:
    """Return a hash of the value for each key of a .env file, and nothing for any other file."""
    if content and content.kind == KEYS:
        return dict(json.loads(content.data))
    return {}


def _describe_env_keys(old: dict[str, int], new: dict[str, int], path: str) -> str:
    changed = [key for key in new if new[key] != old.get(key)]
    removed = sorted(old.keys() - new.keys())
    if not changed:
        return f"Remove {listed(removed, MAX_KEYS_LISTED)} from {path}"
    clause = f"Set {listed(changed, MAX_KEYS_LISTED)} in {path}"
    if removed:
        clause += f" and remove {listed(removed, MAX_KEYS_LISTED)}"
    return clause


def _describe_unseen_change(edit: Edit, name: str) -> str:
    """Describe an edit whose two sides read alike: it changed white space, or a secret that is masked."""
    old = "".join(edit.removed)
    new = "".join(edit.added)
    line = ""
    if new.strip():
        line = quoted(on_one_line(added_code(edit) or edit.added))

    if changes_masked_secret(edit):
        return f"Change the secret in {line} in {name}"
    if old.replace("\r", "") == new.replace("\r", ""):
        line_end = "CRLF" if "\r" in new else "LF"
        return f"Change the line ends of {name} to {line_end}"
    if line:
        return describe_white_space(old, new, line, _place(edit))
    if len(new) > len(old):
        return f"Add blank lines in {name}"
    return f"Remove blank lines in {name}"
