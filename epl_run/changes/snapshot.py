"""The state of a project's files at one moment: git's commit, and copies of whatever git does not hold.

A saved snapshot is two files. NAME.json has an entry for each file looked at, and NAME.copies, its pack, has the
copies end to end. A file that has not changed is not copied again: its entry points into an earlier pack.
"""

import json
import os
import re
import stat
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from epl_run import redact
from epl_run.changes import git, kinds, reflog
from epl_run.changes.listing import Listing, list_files
from epl_run.changes.texts import Text
from epl_run.problems import NewerFormat
from epl_run.project import Project
from epl_run.redact import secret_files
from epl_run.syntax import languages
from epl_run.system import clock, files

VERSION = 1

MAX_FILE_BYTES = 1_000_000
MAX_LOCKFILE_BYTES = 5_000_000
MAX_COPIED_FILES = 2000
MAX_COPIED_BYTES = 20_000_000
# With more files than this to copy, there may not be room for all, so their order matters.
MANY_FILES = 100
# A file may grow between being measured and being read.
GROWTH_BYTES = 4096
# Two writes this close together can leave a file with the same times.
RACY_NS = 2_000_000_000

# How much is known of a file.
TEXT = "text"  # all of it
KEYS = "keys"  # a hash for each key of a .env file
NAME = "name"  # only a mark to compare, since it is binary, secret, too large or unreadable
UNCOPIED = "uncopied"  # only a mark to compare, since there was no room for it
UNREAD = "unread"  # nothing, since too many files changed; no snapshot holds this kind
ABSENT = "absent"

# As git writes them.
LINK_MODE = 0o120000
PLAIN_MODE = 0o100644
EXECUTABLE_MODE = 0o100755

# "export PORT=8080". The look-ahead refuses an empty value, and the padding that ends a line of base64.
_ENV_SETTING = rb"(?m)^[ \t]*(?:export +)?(?P<key>[A-Za-z_][\w.]{0,80}) *=(?!=?\r?$)(?P<value>.*)"
_SETTINGS_WITH_TOKENS = (".npmrc", ".yarnrc", ".yarnrc.yml", "pip.conf")
_SNAPSHOT_FILE = r"[0-9a-f]{12}\.(?:json|copies)"
_BYTES_SEARCHED_FOR_NUL = 8000
_BYTES_SEARCHED_FOR_KEY_HEADER = 60


class Content(NamedTuple):
    """What is known of a file. Its kind says what `data` holds."""

    kind: str
    data: bytes = b""
    mode: int = PLAIN_MODE


class Entry(NamedTuple):
    """One file of a snapshot. It is saved as a list, so the order of the fields is part of the format."""

    kind: str
    mode: int = 0
    size: int = 0
    modified_ns: int = 0
    changed_ns: int = 0
    pack: str = ""  # the name of the snapshot that holds its data, if any does
    offset: int = 0
    length: int = 0

    @property
    def metadata(self) -> tuple[int, int, int, int]:
        """What the file system says of the file. While it stays the same, the file is taken to be untouched."""
        return self.mode, self.size, self.modified_ns, self.changed_ns


class Snapshot(NamedTuple):
    name: str
    taken_ns: int
    heads: dict[str, str | None]  # the commit of each repository, by its folder; it holds the files with no entry
    entries: dict[str, Entry]
    reflog_size: int = 0
    stashes: int = 0
    inodes: dict[str, int] = {}  # of the first files listed, which are those that git calls modified
    is_partial: bool = False  # a file with no entry may only have been left out

    @classmethod
    def of_commit(cls, commit_id: str) -> "Snapshot":
        """Return the project as a commit holds it. Nothing is copied, and there is nothing to save."""
        return cls(name="", taken_ns=0, heads={"": commit_id}, entries={})

    @property
    def is_of_commit(self) -> bool:
        return not self.name

    def written_since(self, started_ns: int) -> set[str]:
        return {path for path, entry in self.entries.items() if entry.changed_ns >= started_ns}


def size_limit(path: str) -> int:
    return MAX_LOCKFILE_BYTES if kinds.is_lockfile(path) else MAX_FILE_BYTES


def content_of(path: str, data: bytes, mode: int) -> Content:
    """Return all that epl may keep of a file."""
    if secret_files.is_env_file(path):
        return Content(KEYS, _hash_env_values(data), mode)
    is_binary = b"\0" in data[:_BYTES_SEARCHED_FOR_NUL]
    if is_binary or secret_files.is_key_file(path) or b"PRIVATE KEY" in data[:_BYTES_SEARCHED_FOR_KEY_HEADER]:
        return Content(NAME, b"%d %d" % (len(data), zlib.crc32(data)), mode)
    if path.endswith(_SETTINGS_WITH_TOKENS):
        masked = redact.mask(data.decode(errors="surrogateescape"))
        return Content(TEXT, masked.encode(errors="surrogateescape"), mode)
    return Content(TEXT, data, mode)


def _hash_env_values(data: bytes) -> bytes:
    hashes = {}
    for setting in re.finditer(_ENV_SETTING, data):
        # Sixteen bits tell that a value changed, and are too few to tell what it is.
        hashes[setting["key"].decode()] = zlib.crc32(setting["value"].strip()) & 0xFFFF
    return json.dumps(hashes).encode()


class Snapshots:
    """The snapshots in one folder. A new one lives in memory until it is saved."""

    def __init__(self, project: Project, folder: str, ignore: list[str]) -> None:
        self.project = project
        self.folder = folder
        self.ignore = ignore
        self._packs_in_memory: dict[str, bytearray] = {}
        self._folders_of_borrowed_packs: dict[str, str] = {}
        # A timeline compares each snapshot with several others, and these keep it from doing any work twice.
        self.content = cache(self._content)
        self.text_of = cache(Text)
        self.committed: dict[tuple[str, str], dict[str, Content | None]] = {}  # by repository's folder and commit

    def take(self, previous: Snapshot | None, named: Iterable[str] = (), touched: Iterable[str] = ()) -> Snapshot:
        """`named` files are copied first. `touched` ones are looked at even if git hides their changes."""
        taken_ns = clock.file_time_ns()
        listing = list_files(self.project, self.ignore)
        snapshot = Snapshot(
            name=os.urandom(6).hex(),
            taken_ns=taken_ns,
            heads=listing.heads,
            entries={},
            reflog_size=reflog.size(self.project),
            stashes=reflog.stash_count(self.project),
            inodes=_inodes(self.project, listing.paths[:MANY_FILES]),
            is_partial=listing.is_partial,
        )
        previous_entries = previous.entries if previous else {}
        named = set(named)
        paths = self._paths_to_look_at(listing, previous_entries, named, set(touched))
        to_copy = self._enter_by_metadata(snapshot, previous, paths)

        pack = self._packs_in_memory[snapshot.name] = bytearray()
        for path in _in_copying_order(to_copy, snapshot.entries, named)[:MAX_COPIED_FILES]:
            if len(pack) >= MAX_COPIED_BYTES:
                break
            snapshot.entries[path] = self._copy(snapshot, path, previous_entries.get(path))
        return snapshot

    def adopt(self, holder: "Snapshots", held: Snapshot, previous: Snapshot | None) -> Snapshot:
        """Return a snapshot of another folder's as if it had been taken here, after `previous`."""
        snapshot = held._replace(name=os.urandom(6).hex(), entries=dict(held.entries))
        self._packs_in_memory[snapshot.name] = bytearray()
        previous_entries = previous.entries if previous else {}
        for path, entry in held.entries.items():
            if entry.pack and (content := holder._content(entry)):
                snapshot.entries[path] = self._packed(snapshot, entry, content, previous_entries.get(path))
        return snapshot

    def save(self, snapshot: Snapshot) -> None:
        document = {"version": VERSION, **snapshot._asdict()}
        files.write(self._pack_path(snapshot.name), bytes(self._packs_in_memory[snapshot.name]))
        files.write(self._document_path(snapshot.name), json.dumps(document).encode())

    def load(self, name: str) -> Snapshot:
        """Raise ValueError or TypeError if it is missing or damaged, and NewerFormat if a newer epl wrote it."""
        path = self._document_path(name)
        document = json.loads(files.read(path) or b"")
        if isinstance(document, list):  # the first release wrote the fields in order, with no version
            document = {"version": VERSION, **Snapshot(*document)._asdict()}
        try:
            if document["version"] > VERSION:
                raise NewerFormat(path)
            return _from_document(document)
        except (KeyError, AttributeError) as error:
            raise ValueError(f"{path} is not a snapshot") from error

    def keep_only(self, names: list[str]) -> None:
        """Remove the other snapshots of the folder, and the packs that these do not point into."""
        needed = {self._document_path(name) for name in names}
        for name in names:
            needed |= {self._pack_path(entry.pack) for entry in self.load(name).entries.values()}
        for name in files.names_in(self.folder):
            if re.fullmatch(_SNAPSHOT_FILE, name) and f"{self.folder}/{name}" not in needed:
                files.remove(f"{self.folder}/{name}")

    def has_packs_of(self, snapshot: Snapshot) -> bool:
        packs = {entry.pack for entry in snapshot.entries.values() if entry.pack}
        return all(os.path.exists(self._pack_path(pack)) for pack in packs)

    def borrow(self, folder: str, name: str) -> Snapshot:
        """Load a snapshot from another folder, so that its files can be read here."""
        snapshot = Snapshots(self.project, folder, self.ignore).load(name)
        self._folders_of_borrowed_packs |= {entry.pack: folder for entry in snapshot.entries.values()}
        return snapshot

    def _content(self, entry: Entry) -> Content | None:
        """Return None for a file that was absent."""
        if entry.kind == ABSENT:
            return None
        if not entry.pack:
            return Content(entry.kind, b"%d %d" % (entry.size, entry.modified_ns), entry.mode)
        if entry.pack in self._packs_in_memory:
            data = bytes(self._packs_in_memory[entry.pack][entry.offset : entry.offset + entry.length])
        else:
            with open(self._pack_path(entry.pack), "rb", opener=files.opener) as pack:
                data = os.pread(pack.fileno(), entry.length, entry.offset)
        return Content(entry.kind, data, entry.mode)

    def _document_path(self, name: str) -> str:
        return f"{self.folder}/{name}.json"

    def _pack_path(self, name: str) -> str:
        folder = self._folders_of_borrowed_packs.get(name, self.folder)
        return f"{folder}/{name}.copies"

    def _paths_to_look_at(self, listing: Listing, known: Iterable[str], named: set[str], touched: set[str]) -> set[str]:
        paths = {*listing.paths, *known}
        if listing.is_partial:
            paths |= named
        head = listing.heads.get("")
        unlisted = sorted(touched - paths)
        if head and unlisted:
            tracked = git.blobs(self.project.root, head, unlisted)
            paths |= tracked.keys()
        return paths

    def _enter_by_metadata(self, snapshot: Snapshot, previous: Snapshot | None, paths: set[str]) -> list[str]:
        """Give every file an entry without reading it. Return those that need a copy."""
        to_copy = []
        root = self.project.path("")  # joined once, since there may be 50,000 files
        for path in paths:
            entry = _uncopied_entry(root + path)
            if previous and _is_untouched_since(previous, path, entry):
                entry = previous.entries[path]
            elif entry.size > MAX_FILE_BYTES and entry.size > size_limit(path):  # the first test is the quicker
                entry = entry._replace(kind=NAME)
            elif entry.kind != ABSENT:
                to_copy.append(path)
            snapshot.entries[path] = entry
        return to_copy

    def _copy(self, snapshot: Snapshot, path: str, earlier: Entry | None) -> Entry:
        """Add a file to the snapshot's pack, unless its earlier copy will do. Return its entry."""
        entry = snapshot.entries[path]
        try:
            content = self._read(path, entry)
        except OSError:
            return entry._replace(kind=NAME)
        return self._packed(snapshot, entry, content, earlier)

    def _packed(self, snapshot: Snapshot, entry: Entry, content: Content, earlier: Entry | None) -> Entry:
        if earlier and earlier.pack and self._content(earlier) == content:
            return entry._replace(kind=content.kind, pack=earlier.pack, offset=earlier.offset, length=earlier.length)
        pack = self._packs_in_memory[snapshot.name]
        offset = len(pack)
        pack += content.data
        return entry._replace(kind=content.kind, pack=snapshot.name, offset=offset, length=len(content.data))

    def _read(self, path: str, entry: Entry) -> Content:
        full_path = self.project.path(path)
        if entry.mode == LINK_MODE:
            return Content(TEXT, os.fsencode(os.readlink(full_path)), entry.mode)
        # It may have become a FIFO or a link since it was measured.
        descriptor = os.open(full_path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW)
        try:
            return content_of(path, os.read(descriptor, entry.size + GROWTH_BYTES), entry.mode)
        finally:
            os.close(descriptor)


def _from_document(document: dict[str, Any]) -> Snapshot:
    return Snapshot(
        name=document["name"],
        taken_ns=document["taken_ns"],
        heads=document["heads"],
        entries={path: Entry(*fields) for path, fields in document["entries"].items()},
        reflog_size=document["reflog_size"],
        stashes=document["stashes"],
        inodes=document.get("inodes", {}),
        is_partial=document.get("is_partial", False),
    )


def _inodes(project: Project, paths: list[str]) -> dict[str, int]:
    inodes = {}
    for path in paths:
        with suppress(OSError):
            inodes[path] = os.lstat(project.path(path)).st_ino
    return inodes


def _uncopied_entry(full_path: str) -> Entry:
    """Anything but a plain file or a link counts as absent."""
    try:
        status = os.lstat(full_path)
    except OSError:
        return Entry(ABSENT)
    if stat.S_ISLNK(status.st_mode):
        mode = LINK_MODE
    elif not stat.S_ISREG(status.st_mode):
        return Entry(ABSENT)
    elif status.st_mode & stat.S_IXUSR:
        mode = EXECUTABLE_MODE
    else:
        mode = PLAIN_MODE
    return Entry(UNCOPIED, mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _is_untouched_since(previous: Snapshot, path: str, entry: Entry) -> bool:
    earlier = previous.entries.get(path)
    if earlier is None or earlier.metadata != entry.metadata:
        return False
    if earlier.kind == UNCOPIED:  # there is no copy to check its times against
        return True
    return earlier.changed_ns < previous.taken_ns - RACY_NS


def _in_copying_order(paths: list[str], entries: dict[str, Entry], named: set[str]) -> list[str]:
    """Put first the files that are likeliest to matter."""
    first = set(named)
    if len(paths) > MANY_FILES:
        paths = sorted(paths, key=lambda path: (_copying_rank(path), -entries[path].changed_ns))
        at_the_root = [path for path in paths if "/" not in path]
        first.update(filter(kinds.is_config, at_the_root))
    return sorted(paths, key=lambda path: path not in first)


def _copying_rank(path: str) -> int:
    """Code goes before other files, and output goes last."""
    if kinds.is_probably_output(path):
        return 2
    if languages.of_file(path):
        return 0
    return 1
