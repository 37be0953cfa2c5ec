"""Ask git, only with commands that leave the repository as it is."""

import io
import os
from typing import NamedTuple

from epl_run.changes import index
from epl_run.changes.ignore import folders_above
from epl_run.changes.status_ahead import STATUS_OPTIONS
from epl_run.project import Project
from epl_run.system import ahead
from epl_run.system.git_command import ask, limited_to

# A .gitignore can hold a pattern that stalls git too, and there is another way to find what is ignored.
IGNORED_TIMEOUT = 2

_ONLY_IGNORED = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
# The kinds of record in git's status, and how many fields lie between the kind and the path.
_CHANGED, _UNMERGED, _UNTRACKED, _IGNORED = "1", "u", "?", "!"
_FIELDS_BEFORE_PATH = {_CHANGED: 7, _UNMERGED: 9}
# Of the objects in its input, rev-list then prints those that are here.
_ONLY_PRESENT = ("--objects", "--no-walk", "--missing=allow-any", "--ignore-missing", "--stdin")
_MODIFIED_AND_NOT_STAGED = ".M"
_HEAD_RECORD = "# branch.oid "


class Status(NamedTuple):
    head: str | None  # None before the first commit
    modified: list[str]
    untracked: list[str]  # a nested repository is one name, ending in a slash
    ignored: list[str]


class Blob(NamedTuple):
    mode: int
    id: str
    size: int | None  # None if a partial clone lacks it


def _records(output: bytes | None) -> list[str]:
    """Split the output of a command that was given -z, which ends each record with a NUL."""
    *records, _unended = os.fsdecode(output or b"").split("\0")
    return records


def status(root: str) -> Status | None:
    """Return None if git is missing, or does not take the folder for a repository."""
    output = ahead.answer_to(root, "status", *STATUS_OPTIONS)
    if output is None:
        return None
    head = None
    modified, unstaged, untracked, ignored = [], [], [], []
    for record in _records(output):
        kind, _, rest = record.partition(" ")
        if record.startswith(_HEAD_RECORD) and "(initial)" not in record:
            head = record.removeprefix(_HEAD_RECORD)
        elif kind in (_CHANGED, _UNMERGED):
            state, *_fields, path = rest.split(" ", _FIELDS_BEFORE_PATH[kind])
            modified.append(path)
            if state == _MODIFIED_AND_NOT_STAGED:
                unstaged.append(path)
        elif kind == _UNTRACKED:
            untracked.append(rest)
        elif kind == _IGNORED:
            ignored.append(rest)
    # git looks into a file that is as new as its index. `ask` runs no filter, so one that has a filter seems modified.
    only_seemingly = filtered(root, index.just_written(Project(root), unstaged))
    modified = [path for path in modified if path not in only_seemingly]
    return Status(head, modified, untracked, ignored)


def ignored_paths(root: str) -> set[str] | None:
    """Return what git ignores, or None if it cannot say. A folder ends in a slash, and stands for all that it holds."""
    output = ask(root, "ls-files", *_ONLY_IGNORED, timeout=IGNORED_TIMEOUT)
    if output is None:
        return None
    listed = _records(output)
    ignored = set(listed)
    # git also lists a folder that only happens to hold nothing but ignored files, and then lists those too.
    for path in listed:
        ignored.difference_update(folders_above(path))
    return ignored


def changed_between(root: str, old: str | None, new: str | None) -> list[str]:
    """Return the files that differ between two commits. None stands for the time before the first commit."""
    if old == new:
        return []
    if old and new:
        return _records(ask(root, "diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new))
    only_commit = old or new or ""
    return _records(ask(root, "ls-tree", "-r", "-z", "--name-only", only_commit))


def tracked_files(root: str) -> list[str]:
    return _records(ask(root, "ls-files", "-z"))


def heeds_modes(root: str) -> bool:
    return ask(root, "config", "--type=bool", "core.fileMode") != b"false\n"


def submodule_commits(root: str, commit: str, folders: list[str]) -> dict[str, str]:
    """Return the commit that each of these submodules should be at. A folder ends in a slash."""
    paths = [folder.removesuffix("/") for folder in folders]
    found = {}
    for record in _records(ask(root, "ls-tree", "-z", commit, "--", *paths)):
        fields, _, path = record.partition("\t")
        _mode, kind, commit_id = fields.split()
        if kind == "commit":
            found[f"{path}/"] = commit_id
    return found


def is_ancestor(root: str, old: str, new: str) -> bool:
    """A commit counts as its own ancestor."""
    return old == new or ask(root, "merge-base", "--is-ancestor", old, new) is not None


def blobs(root: str, commit: str, paths: list[str]) -> dict[str, Blob]:
    """Return the blob of each of these files that the commit holds."""
    wanted = set(paths)
    found = {}
    # With -l it would give sizes too, but may stop at the first blob that a partial clone lacks.
    for record in _records(ask(root, "ls-tree", "-r", "-z", commit, *limited_to(paths))):
        fields, _, path = record.partition("\t")
        mode, kind, blob_id = fields.split()
        if kind == "blob" and path in wanted:
            found[path] = Blob(int(mode, 8), blob_id, size=None)
    sizes = _sizes(root, [blob.id for blob in found.values()])
    return {path: blob._replace(size=sizes.get(blob.id)) for path, blob in found.items()}


def _sizes(root: str, blob_ids: list[str]) -> dict[str, int]:
    found = {}
    for header in _cat_file(root, "--batch-check", blob_ids).splitlines():
        match header.decode().split():
            case [blob_id, _kind, size]:  # otherwise it is "ID missing"
                found[blob_id] = int(size)
    return found


def contents(root: str, blob_ids: list[str]) -> dict[str, bytes]:
    """Return the data of each of these blobs that git has."""
    stream = io.BytesIO(_cat_file(root, "--batch", blob_ids))
    found = {}
    for header in stream:
        match header.decode().split():
            case [blob_id, _kind, size]:  # otherwise it is "ID missing", with no data
                found[blob_id] = stream.read(int(size))
                stream.readline()  # a newline follows the data
    return found


def _cat_file(root: str, mode: str, blob_ids: list[str]) -> bytes:
    if not blob_ids:
        return b""
    given = "\n".join(blob_ids).encode()
    output = ask(root, "cat-file", mode, given=given)
    if output is None:  # an older git stops at a blob that it may not fetch
        present = ask(root, "rev-list", *_ONLY_PRESENT, given=given) or b""
        output = ask(root, "cat-file", mode, given=b"\n".join(present.split()))
    return output or b""


def filtered(root: str, paths: list[str]) -> set[str]:
    """Return the files that git stores in another form than the tree shows, as with LFS or another encoding.

    A file of which git cannot say counts as one.
    """
    if not paths:
        return set()
    output = _attributes_of_form(root, paths)
    found = set()
    if output is None:
        # An older git stops at a .gitattributes that it may not fetch. It has those of the files that are checked out.
        checked_out = [path for path in paths if os.path.lexists(os.path.join(root, path))]
        output = _attributes_of_form(root, checked_out)
        found = set(paths).difference(checked_out)
    records = iter(_records(output))
    for path, _attribute, value in zip(records, records, records, strict=False):  # three records an attribute
        if value not in ("unspecified", "unset"):
            found.add(path)
    return found


def _attributes_of_form(root: str, paths: list[str]) -> bytes | None:
    given = b"".join(os.fsencode(path) + b"\0" for path in paths)
    return ask(root, "check-attr", "-z", "--stdin", "filter", "working-tree-encoding", given=given)
