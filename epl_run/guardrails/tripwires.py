"""The part of guardrails that runs before a command, and so imports next to nothing."""

import marshal
import os
import zlib
from contextlib import suppress

from epl_run.store import guardrail_state
from epl_run.system import files

AFTER_A_PULL = "after a pull"
MAX_FILE_BYTES = 5_000_000
MAX_FILES_IN_A_FOLDER = 5000
LATEST_FILES_READ = 5


class Tripwire:
    """One testable check of a guardrail.

    The keyword arguments are the fields of `guardrail_file.Check`, which explains them.
    The names of the attributes are the keys in the cache.
    """

    also_due = ""  # what its warning adds about others that trip, as a run gets only one line

    def __init__(
        self,
        guard: str,
        job: str,
        pattern_uid: str,
        mend_keys: tuple[str, ...],
        *,
        says: str,
        kind: str,
        project: str,
        file: str,
        command: str,
        outputs: tuple[str, ...],
        old: str,
        new: str,
    ) -> None:
        self.guard = guard  # the id of its guardrail
        self.job = job  # the `Invocation.job` of the command that it guards
        self.pattern_uid = pattern_uid  # empty if a person added the guardrail
        self.mend_keys = mend_keys  # the `Invocation.key` of `command`, and of those that do the same
        self.says = says
        self.kind = kind
        self.project = project
        self.file = file
        self.command = command
        self.outputs = outputs
        self.old = old
        self.new = new

    def trips(self) -> bool:
        mark = guardrail_state.read_mark(self.guard, self._mark_name)
        if self.kind == "returned":
            return self._text_has_returned(mark)
        return self._is_stale(mark)

    def is_mended_by(self, key: str) -> bool:
        """`migrate shop` does the work of `migrate` for what was pulled, as a rule."""
        return bool(self.command) and any(f"{key} ".startswith(f"{each} ") for each in self.mend_keys)

    @property
    def is_from_one_pull(self) -> bool:
        return self.says.endswith(AFTER_A_PULL)

    def mark_fresh(self) -> None:
        """Note that the file is as it should be: the error has just been mended, or its mending command has run."""
        guardrail_state.write_mark(self.guard, self._mark_name, self._current_mark())

    @property
    def _path(self) -> str:
        return os.path.join(self.project, self.file)

    @property
    def _mark_name(self) -> str:
        return f"{self.project}/{self.file}{self.old}"

    def _current_mark(self) -> bytes:
        if self.kind == "stale" and self.file.endswith("/"):
            return b"%d" % _checksum_of_folder(self._path)
        if self.kind == "stale":
            return b"%d" % zlib.crc32(_read(self._path))
        # The old text may be right in some places, so what matters is how often it is there.
        return b"%d" % self._count_old_text()

    def _count_old_text(self) -> int:
        return _read_normalized(self._path).count(_normalize(self.old))

    def _text_has_returned(self, mark: bytes | None) -> bool:
        # Text that a person gave may be part of a line. Text from a fix is whole lines.
        is_added_by_hand = not self.pattern_uid
        if is_added_by_hand and self.old.encode(errors="replace") in _read(self._path):
            return True
        if mark and mark.isdigit() and self._count_old_text() > int(mark):
            return True
        return reads_as_before(self._path, self.old, self.new)

    def _is_stale(self, mark: bytes | None) -> bool:
        if mark is None or not os.path.exists(self._path):
            return False
        has_changed = mark != self._current_mark()
        return has_changed and not self._command_ran_outside_epl()

    def _command_ran_outside_epl(self) -> bool:
        """Return whether something that the mending command writes is newer than the file."""
        for output in self.outputs:
            output_path = os.path.join(self.project, output)
            if os.path.isfile(output_path) and os.path.getmtime(output_path) > os.path.getmtime(self._path):
                return True
        return False


def of_project(root: str) -> list[Tripwire] | None:
    """Return a project's tripwires from the cache, or None if `guards.compile_tripwires` has to make it again."""
    stamp = guardrail_state.source_stamp()
    if stamp is None:
        return []
    with suppress(OSError, EOFError, ValueError, TypeError):  # the cache is missing or damaged
        cached_stamp, cached = marshal.loads(guardrail_state.read_cache())
        if cached_stamp == stamp:
            return [Tripwire(**fields) for fields in cached if fields["project"] == root]
    return None


def save_cache(tripwires: list[Tripwire], source_stamp: guardrail_state.Stamp | None) -> None:
    """Keep the tripwires of all projects for `of_project`, for as long as the source has this stamp."""
    cached = [vars(tripwire) for tripwire in tripwires]
    guardrail_state.write_cache(marshal.dumps((source_stamp, cached)))


def reads_as_before(path: str, old: str, new: str) -> bool:
    """Return whether the file has the lines that a fix removed, and not those that it added."""
    text = _read_normalized(path)
    return _has_lines(text, old) and not _has_lines(text, new)


def _checksum_of_folder(folder: str) -> int:
    """Migrations are named in order, and only the latest are ever edited. Of the others, the name is enough."""
    paths: list[str] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__"))]
        paths += [os.path.join(parent, name) for name in names if not name.startswith(".") and not name.endswith("~")]
        if len(paths) > MAX_FILES_IN_A_FOLDER:
            break
    paths.sort()
    latest = [_read(path) for path in paths[-LATEST_FILES_READ:]]
    return zlib.crc32(b"\0".join([*map(os.fsencode, paths), *latest]))


def _has_lines(normalized_text: str, lines: str) -> bool:
    return bool(lines.strip()) and _normalize(lines) in normalized_text


def _normalize(text: str) -> str:
    """Drop blank lines and trailing spaces. A newline at each end makes a search match only whole lines."""
    lines = [line.rstrip() + "\n" for line in text.split("\n") if line.strip()]
    return "\n" + "".join(lines)


def _read_normalized(path: str) -> str:
    return _normalize(_read(path).decode(errors="surrogateescape"))


def _read(path: str) -> bytes:
    try:
        return files.read(path, MAX_FILE_BYTES) or b""
    except OSError:
        return b""
