"""Write edits as a unified diff in git's dialect. `records.diffs` reads it back."""

import os
from itertools import groupby

from epl_run.changes.edits import Edit, in_file_order, rejoined
from epl_run.changes.file_change import FileChange
from epl_run.records.diffs import NO_FILE

CONTEXT_LINES = 3
MAX_DIFF_BYTES = 100_000
NO_NEWLINE = "\\ No newline at end of file\n"


def unified_diff(edits: list[Edit]) -> str:
    """Files known by name only are left out, as are the largest if the diff would pass its size limit."""
    edits = [edit.masked for edit in edits]
    sections = []
    for _path, edits_of_file in groupby(in_file_order(rejoined(edits)), key=lambda edit: edit.path):
        sections.append(_section(list(edits_of_file)))
    while sum(map(len, sections)) > MAX_DIFF_BYTES:
        sections.remove(max(sections, key=len))
    return "".join(sections)


def _section(edits: list[Edit]) -> str:
    """Return the part of the diff that is about one file."""
    change = edits[0].change
    if not change.is_text:
        return ""
    # A rename or a new mode is an edit of its own, which may have been left out.
    file_itself_changes = any(edit.of_file for edit in edits)
    new_path = change.path if file_itself_changes else change.old_path
    old_name = _quoted(f"a/{change.old_path}")
    new_name = _quoted(f"b/{new_path}")

    text = f"diff --git {old_name} {new_name}\n"
    if file_itself_changes:
        text += _mode_and_rename_lines(change)
    line_edits = [edit for edit in edits if edit.removed or edit.added]
    if line_edits:
        text += _name_line("---", old_name, exists=change.before is not None)
        text += _name_line("+++", new_name, exists=change.after is not None)
        text += _hunks(change.old, line_edits)
    return text


def _mode_and_rename_lines(change: FileChange) -> str:
    before, after = change.before, change.after
    if before and after:
        text = ""
        if before.mode != after.mode:
            text += f"old mode {before.mode:o}\nnew mode {after.mode:o}\n"
        if change.old_path != change.path:
            text += f"rename from {_quoted(change.old_path)}\nrename to {_quoted(change.path)}\n"
        return text
    if before:
        return f"deleted file mode {before.mode:o}\n"
    mode = after.mode if after else 0
    return f"new file mode {mode:o}\n"


def _name_line(sign: str, name: str, *, exists: bool) -> str:
    if not exists:
        return f"{sign} {NO_FILE}\n"
    if " " in name and not name.startswith('"'):
        return f"{sign} {name}\t\n"  # as in git, a tab shows where such a name ends
    return f"{sign} {name}\n"


def _hunks(old: list[str], edits: list[Edit]) -> str:
    text = ""
    shift = 0  # how far the hunks so far have moved the lines below them
    for group in _grouped_by_hunk(edits):
        start = max(group[0].start - CONTEXT_LINES, 0)
        stop = min(group[-1].stop + CONTEXT_LINES, len(old))
        growth = sum(len(edit.added) - len(edit.removed) for edit in group)
        old_range = _range(start, stop - start)
        new_range = _range(start + shift, stop - start + growth)
        text += f"@@ -{old_range} +{new_range} @@\n"
        text += _hunk_body(old, group, start, stop)
        shift += growth
    return text


def _grouped_by_hunk(edits: list[Edit]) -> list[list[Edit]]:
    """Edits share a hunk if their lines of context would meet."""
    groups: list[list[Edit]] = []
    previous = None
    for edit in edits:
        if previous is None or edit.start - previous.stop > 2 * CONTEXT_LINES:
            groups.append([])
        groups[-1].append(edit)
        previous = edit
    return groups


def _hunk_body(old: list[str], edits: list[Edit], start: int, stop: int) -> str:
    text = ""
    position = start
    for edit in edits:
        text += _signed(" ", old[position : edit.start])
        text += _signed("-", edit.removed)
        text += _signed("+", edit.added)
        position = edit.stop
    return text + _signed(" ", old[position:stop])


def _signed(sign: str, lines: list[str]) -> str:
    parts = []
    for line in lines:
        parts.append(sign + line)
        if not line.endswith("\n"):
            parts.append("\n" + NO_NEWLINE)
    return "".join(parts)


def _range(start: int, length: int) -> str:
    """A diff counts lines from 1, but an empty range names the line before it."""
    if length == 0:
        return f"{start},0"
    return f"{start + 1},{length}"


def _quoted(name: str) -> str:
    if name.isprintable() and '"' not in name and "\\" not in name:
        return name
    escaped = "".join(map(_escaped, os.fsencode(name)))
    return f'"{escaped}"'


def _escaped(byte: int) -> str:
    character = chr(byte)
    if character.isascii() and character.isprintable() and character not in '"\\':
        return character
    return f"\\{byte:03o}"
