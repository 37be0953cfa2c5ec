"""The monitor's record of which file changed when. It may be late or incomplete: content has the last word.

Each record is a time in nanoseconds, a space, a path and a NUL.
"""

import os
from contextlib import suppress

from epl_run.project import Project
from epl_run.system import clock, files

MAX_BYTES = 5_000_000


def note(project: Project, path: str) -> None:
    """Record that a file has just changed."""
    # Not files.append, which would bring back the folder of a cycle that has just ended.
    with suppress(OSError):
        descriptor = files.open_in_existing_folder(_journal_path(project), os.O_WRONLY | os.O_APPEND)
        try:
            if os.fstat(descriptor).st_size < MAX_BYTES:
                os.write(descriptor, b"%d %s\0" % (clock.file_time_ns(), os.fsencode(path)))
        finally:
            os.close(descriptor)


def read(project: Project, since_ns: int) -> list[tuple[int, str]]:
    """Return the time and path of each change since then, in the order noted."""
    data = files.read(_journal_path(project)) or b""
    *records, _unfinished = data.split(b"\0")
    changes = []
    for record in records:
        time_ns, _, path = record.partition(b" ")
        if time_ns.isdigit() and int(time_ns) >= since_ns:
            changes.append((int(time_ns), os.fsdecode(path)))
    return changes


def _journal_path(project: Project) -> str:
    return f"{project.cycles_folder}/journal"
