"""What a job's findings were when they were last counted, so that a run which adds nothing need not be read.

Every passing run asks, so this imports next to nothing. For the same reason it keeps its own files, and does not ask
the store: one for each job with findings. An empty one means that the job's next run must be read.

A *row* is a line of output that reports a finding, as `gate.rows_in` gives it. Only opaque keys of rows are kept.
"""

import os
import zlib
from collections import Counter

from epl_run.project import Project, short_key
from epl_run.system import files, places

_SEPARATOR = b"\0"


class LastLook:
    """The file holds the keys of the known rows. Then, for each file with findings, its path, stamp and keys."""

    def __init__(self, project: Project, job: str) -> None:
        self._project = project
        self._path = places.state("findings", f"{project.key}-{short_key(job)}")
        content = files.read(self._path) if os.path.exists(self._path) else None
        self.needs_another = content == b""

        known_keys, *fields = (content or b"").split(_SEPARATOR)
        self._known_keys = Counter(known_keys.split())
        self._stamps: dict[str, str] = {}
        self._keys_by_file: dict[str, list[bytes]] = {}
        for path, stamp, keys in zip(fields[::3], fields[1::3], fields[2::3], strict=False):
            self._stamps[os.fsdecode(path)] = os.fsdecode(stamp)
            self._keys_by_file[os.fsdecode(path)] = keys.split()

    @property
    def watched_files(self) -> set[str]:
        return set(self._stamps)

    def has_seen(self, rows: list[bytes]) -> bool:
        return Counter(_keys_of(rows)) <= self._known_keys

    def accept_edits(self, rows: list[bytes]) -> bool:
        """Return whether each file that has been edited has the same findings as before. If so, note its new stamp."""
        stamps = {file: stamp_of(self._project, file) for file in self._stamps}
        edited = [file for file in stamps if stamps[file] != self._stamps[file]]
        for file in edited:
            keys = _keys_about(file, rows)
            if not keys or keys != self._keys_by_file[file]:
                return False
        if edited:
            self._stamps = stamps
            self._write()
        return True

    def ask_for_another(self) -> None:
        files.write(self._path, b"")

    def save(self, rows: list[bytes], watched_files: set[str]) -> None:
        """A file that has no rows in this run keeps its earlier ones, since it may not have been compiled."""
        if not rows and not watched_files:
            files.remove(self._path)
            return
        earlier_keys = self._keys_by_file
        self._known_keys = Counter(_keys_of(rows))
        self._stamps = {}
        self._keys_by_file = {}
        for file in watched_files:
            keys = _keys_about(file, rows) or earlier_keys.get(file, [])
            self._known_keys |= Counter(keys)
            self._stamps[file] = stamp_of(self._project, file)
            self._keys_by_file[file] = keys
        self._write()

    def _write(self) -> None:
        fields = [b" ".join(self._known_keys.elements())]
        for file, stamp in self._stamps.items():
            fields += [os.fsencode(file), os.fsencode(stamp), b" ".join(self._keys_by_file[file])]
        files.write(self._path, _SEPARATOR.join(fields))


def stamp_of(project: Project, file: str) -> str:
    """Return a text that changes whenever the file does."""
    try:
        status = os.stat(project.path(file))
    except OSError:
        return "missing"
    return f"{status.st_mtime_ns} {status.st_size}"


def _keys_about(file: str, rows: list[bytes]) -> list[bytes]:
    name = os.fsencode(os.path.basename(file)) + b":"
    return _keys_of([row for row in rows if name in row])


def _keys_of(rows: list[bytes]) -> list[bytes]:
    return sorted(b"%x" % zlib.crc32(row) for row in rows)
