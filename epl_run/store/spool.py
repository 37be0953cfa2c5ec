"""Append to the history with one write and no lock. history_spool.py moves the lines into SQLite later."""

import os
from _json import encode_basestring_ascii

from epl_run.system import files, places

VERSION = 1
MAX_KEY_LENGTH = 200
# Past this, a run starts the move in the background.
FULL_BYTES = 500_000


def path() -> str:
    return places.state("history.jsonl")


def add(kind: str, **fields: object) -> None:
    line = to_json({"version": VERSION, "kind": kind, **fields})
    # The line end comes first, so that a line cut short by a crash cannot spoil the next.
    files.append(path(), f"\n{line}".encode())


def is_full() -> bool:
    try:
        return os.path.getsize(path()) > FULL_BYTES
    except FileNotFoundError:  # another process has just moved it
        return False


def to_json(value: object) -> str:
    """Stand in for json.dumps, whose import would cost every passing run 2 ms, where Python itself starts in 12."""
    if value is None:
        return "null"
    if isinstance(value, str):
        return encode_basestring_ascii(value)
    if isinstance(value, dict):
        members = [f"{to_json(key)}:{to_json(item)}" for key, item in value.items()]
        return "{" + ",".join(members) + "}"
    if isinstance(value, list | tuple):
        items = [to_json(item) for item in value]
        return "[" + ",".join(items) + "]"
    return repr(value).lower()  # a number, true or false
