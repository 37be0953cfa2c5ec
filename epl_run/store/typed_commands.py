"""Commands that changed something while a cycle was open. One of them may be the fix.

Each record is a time, a folder and a line, and ends in a NUL. The first release wrote a time, a space and a line.
"""

import os
from collections import namedtuple
from contextlib import suppress

from epl_run import redact
from epl_run.project import Project
from epl_run.system import files

MAX_LENGTH = 2000
_SEPARATOR = "\x1f"

# `cwd` is the full path of the folder in which the line was entered, or None if that is not known.
Typed = namedtuple("Typed", ["at", "cwd", "line"])


def add(project: Project, at: float, line: str, cwd: str | None) -> None:
    if len(line) > MAX_LENGTH:
        return
    record = _SEPARATOR.join([repr(at), cwd or "", line]) + "\0"
    # Not files.append, which would bring back the folder of a cycle that has just ended.
    with suppress(FileNotFoundError):
        descriptor = files.open_in_existing_folder(path(project), os.O_WRONLY | os.O_APPEND)
        with open(descriptor, "wb") as file:
            file.write(record.encode(errors="surrogateescape"))


def between(project: Project, start: float, stop: float) -> list[str]:
    """Return the command lines of that time, each once, in the order in which they were first typed."""
    lines = [typed.line for typed in records_between(project, start, stop)]
    return list(dict.fromkeys(lines))


def records_between(project: Project, start: float, stop: float) -> list[Typed]:
    data = files.read(path(project)) or b""
    *records, _unfinished = data.decode(errors="surrogateescape").split("\0")
    found = [typed for typed in map(_parsed, records) if typed]
    return [typed for typed in found if start <= typed.at <= stop]


def masked(text: str, known: tuple[str, ...]) -> str:
    """Return the file's text with the secrets in its lines masked."""
    records = []
    for record in text.split("\0"):
        if typed := _parsed(record):
            record = record.removesuffix(typed.line) + redact.mask(typed.line, known)
        records.append(record)
    return "\0".join(records)


def _parsed(record: str) -> Typed | None:
    match record.split(_SEPARATOR, 2):
        case [at, cwd, line]:
            pass
        case _:
            cwd = ""
            at, _, line = record.partition(" ")
    is_number = at.replace(".", "", 1).isdigit()
    if not is_number:
        return None
    return Typed(float(at), cwd or None, line)


def path(project: Project) -> str:
    return f"{project.cycles_folder}/commands"
