"""Tell a file that git wrote from one that the person saved, even if both now hold the same text.

git removes a file and makes it anew, all at once, while it holds the lock that then becomes its index. An editor
writes in place, or renames a new file over the old one. The index keeps the times of the last write that git saw.
"""

import os

from epl_run.changes import index
from epl_run.changes.index import Indexed
from epl_run.changes.snapshot import Snapshot
from epl_run.project import Project
from epl_run.system.birth_time import birth_ns

# On a busy machine, git may take this long between making a file and filling it.
WRITING_NS = 50_000_000
# macOS gives the time of a file's birth as a float.
ROUNDING_NS = 1000
_INODE_BITS = 0xFFFFFFFF  # all that the index keeps


def checked_out_since(project: Project, snapshot: Snapshot, paths: list[str]) -> dict[str, str]:
    """Return those of the files that git has put back since the snapshot, each with the blob that it wrote."""
    found = {}
    for indexed in index.entries(project.root, paths):
        is_later = indexed.modified_ns >= snapshot.taken_ns
        if is_later and _was_held_before(project, indexed, snapshot) and _is_gits_write(project, indexed, snapshot):
            found[indexed.path] = indexed.blob_id
    return found


def _was_held_before(project: Project, indexed: Indexed, snapshot: Snapshot) -> bool:
    """Text that the person has added to git since is a new file among its objects."""
    path = f"{project.common_git_folder()}/objects/{indexed.blob_id[:2]}/{indexed.blob_id[2:]}"
    if not os.path.exists(path):  # it is in a pack
        return True
    stored_ns = birth_ns(path) or os.stat(path).st_mtime_ns  # git touches an object that is added again
    return stored_ns < snapshot.taken_ns


def _is_gits_write(project: Project, indexed: Indexed, snapshot: Snapshot) -> bool:
    if indexed.changed_ns != indexed.modified_ns:  # it was renamed into place, or given its mode afterwards
        return False
    has_same_inode = indexed.inode == snapshot.inodes.get(indexed.path, 0) & _INODE_BITS
    born_ns = birth_ns(project.path(indexed.path))
    if born_ns is None:
        return not has_same_inode
    if born_ns < snapshot.taken_ns:  # it was written in place
        return False

    # This is less than nothing if the file has been replaced again, which leaves no more to go by.
    writing_ns = indexed.modified_ns - born_ns
    if writing_ns < ROUNDING_NS:
        return True
    # A new file can have the inode of the old one only if that was removed first.
    return writing_ns < WRITING_NS and (has_same_inode or _was_index_locked_at(project, born_ns))


def _was_index_locked_at(project: Project, time_ns: int) -> bool:
    """This holds only until git writes its index again, as `git status` may."""
    locked_ns = birth_ns(f"{project.git_folder()}/index")
    return locked_ns is not None and locked_ns <= time_ns
