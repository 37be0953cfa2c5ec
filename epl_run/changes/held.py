"""A snapshot that is held in memory until it is known which cycle, if any, needs it."""

from epl_run.changes import git
from epl_run.changes.snapshot import MAX_FILE_BYTES, TEXT, Snapshot, Snapshots
from epl_run.project import Project


class HeldFiles:
    """The project's files as they are when this is made."""

    def __init__(self, project: Project, ignore: list[str]) -> None:
        self._reader = Snapshots(project, folder="", ignore=ignore)
        self._root = project.root
        self.snapshot = self._reader.take(None)

    @property
    def head(self) -> str | None:
        return self.snapshot.heads.get("")

    @property
    def after_ns(self) -> int:
        """A time, by the clock that stamps files, at which all of these files had been written."""
        times = [entry.changed_ns for entry in self.snapshot.entries.values()]
        return max([self.snapshot.taken_ns, *times]) + 1

    def existing_among(self, paths: list[str]) -> set[str]:
        listed = {path for path in paths if path in self.snapshot.entries}
        return listed | self._committed([path for path in paths if path not in listed]).keys()

    def text_of(self, path: str) -> bytes:
        """Return no text for a file that was absent, or is not kept."""
        if entry := self.snapshot.entries.get(path):
            content = self._reader.content(entry)
            return content.data if content and content.kind == TEXT else b""
        blob = self._committed([path]).get(path)
        if blob is None or blob.size is None or blob.size > MAX_FILE_BYTES:
            return b""
        return git.contents(self._root, [blob.id]).get(blob.id, b"")

    def copy_to(self, snapshots: Snapshots, previous: Snapshot | None) -> Snapshot:
        return snapshots.adopt(self._reader, self.snapshot, previous)

    def _committed(self, paths: list[str]) -> dict[str, git.Blob]:
        return git.blobs(self._root, self.head, paths) if self.head and paths else {}
