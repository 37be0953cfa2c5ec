"""A caller put back as it was before a change."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import PurePosixPath

from .changes import NEVER_EXISTED, SIGNATURE, Change
from .definitions import closing_bracket, definitions, identifiers
from .history import ChangedFile

SAME = "same"
NEW = "new"


@dataclass
class Caller:
    path: str
    broken: str
    sound: str  # the real commit's version


def was_updated(file: ChangedFile, change: Change) -> bool:
    """Whether the commit edited this file for a change in another one."""
    if file.old_path != file.new_path or file.new_path == change.path:
        return False
    if change.kind == NEVER_EXISTED:
        return change.new_name in identifiers(file.new_text)
    if change.old_name not in identifiers(file.old_text):
        return False
    return _with_old_hunks(file, change) != file.new_text


def put_back(file: ChangedFile, change: Change, mode: str) -> Caller:
    path = file.new_path
    if change.kind == NEVER_EXISTED:
        return Caller(path, re.sub(rf"\b{change.new_name}\b", change.old_name, file.new_text), file.new_text)
    if mode == SAME:
        return Caller(path, _with_old_hunks(file, change), file.new_text)
    return Caller(_path_beside(path), _as_copy(path, file.old_text), _as_copy(path, file.new_text))


def _with_old_hunks(file: ChangedFile, change: Change) -> str:
    old = file.old_text.splitlines(keepends=True)
    new = file.new_text.splitlines(keepends=True)
    old_concerned = _lines_that_concern(file.old_text, change)
    new_concerned = _lines_that_concern(file.new_text, change)
    lines = []
    for _, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if old_concerned & set(range(old_start, old_end)) or new_concerned & set(range(new_start, new_end)):
            lines += old[old_start:old_end]
        else:
            lines += new[new_start:new_end]
    return "".join(lines)


def _lines_that_concern(text: str, change: Change) -> set[int]:
    """Return the numbers, from 0, of the lines that hold either name, or the arguments of a changed call."""
    numbers: set[int] = set()
    for name in {change.old_name, change.new_name} - {""}:
        for match in re.finditer(rf"\b{re.escape(name)}\b(\()?", text):
            end = match.end()
            if change.kind == SIGNATURE and match[1]:
                end = closing_bracket(text, end)
            numbers.update(range(text.count("\n", 0, match.start()), text.count("\n", 0, end) + 1))
    return numbers


def _path_beside(path: str) -> str:
    file = PurePosixPath(path)
    return str(file.with_name(f"draft_{file.name.lstrip('_')}"))


def _as_copy(path: str, text: str) -> str:
    """The files of a Go package share their names, so a copy must declare others. It still uses the originals."""
    if not path.endswith(".go"):
        return text
    for definition in reversed(definitions(path, text)):
        text = f"{text[: definition.end_of_name]}Draft{text[definition.end_of_name :]}"
    return text
