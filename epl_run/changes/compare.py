"""The files that differ between two snapshots, decided by content."""

import os
from collections.abc import Collection
from functools import partial

from epl_run.changes import git, kinds
from epl_run.changes.file_change import FileChange
from epl_run.changes.ignore import IgnoreRules
from epl_run.changes.snapshot import NAME, RACY_NS, UNCOPIED, Content, Snapshot, Snapshots, content_of, size_limit
from epl_run.changes.unseen import changed_ns
from epl_run.changes.working_form import WorkingForm
from epl_run.project import Project

MAX_BLOBS_READ = 2000
MAX_BLOB_BYTES_READ = 20_000_000
MAX_RENAME_PAIRS = 400
# How alike a deleted and an added file are. The share of lines in common is at most 1, so an exact copy beats it.
RENAME_LIKENESS = 0.6
IDENTICAL_LIKENESS = 2


def compare(snapshots: Snapshots, old: Snapshot, new: Snapshot, named: Collection[str] = ()) -> list[FileChange]:
    """Return the changes in the order of their paths. Of more files than can be read, the `named` ones go first."""
    paths = _paths_that_may_differ(snapshots, old, new)
    new_contents = contents(snapshots, new, _in_reading_order(paths, new, named))
    old_contents = _as_in_the_tree(snapshots, old, new, new_contents)
    may_have_been_unlisted = old.is_partial or any(os.path.basename(path) == ".gitignore" for path in paths)
    changes = []
    for path in paths:
        before = old_contents[path]
        after = new_contents[path]
        is_unknown = before in (None, Content(UNCOPIED))
        if is_unknown and may_have_been_unlisted and _predates(old, new, path):
            continue  # it was there all along
        if before != after and not _differs_only_in_being_copied(old, new, path):
            changes.append(FileChange(path, before, after, text_of=snapshots.text_of))
    return _with_renames(snapshots, changes)


def _in_reading_order(paths: list[str], new: Snapshot, named: Collection[str]) -> list[str]:
    """After the named files go those that are not committed, the latest first, as they are the person's own work."""

    def order(path: str) -> tuple[bool, int]:
        entry = new.entries.get(path)
        return path not in named, -entry.changed_ns if entry else 0

    return sorted(paths, key=order)


def _as_in_the_tree(
    snapshots: Snapshots, old: Snapshot, new: Snapshot, new_contents: dict[str, Content | None]
) -> dict[str, Content | None]:
    """Return what these files held in the old snapshot, in the form that they had in the working tree."""
    found = contents(snapshots, old, list(new_contents))
    not_copied = [path for path in found if path in new.entries and path not in old.entries]
    working_form = WorkingForm(snapshots.project.root, old, new, not_copied)
    for path in not_copied:
        committed = found[path]
        working = new_contents[path]
        if committed and working:
            found[path] = working_form.of(path, committed, working)
        elif working and _has_lost_git(old, new):
            is_untouched = new.entries[path].changed_ns < old.taken_ns
            found[path] = working if is_untouched else Content(UNCOPIED)
        elif working and _was_left_out(snapshots.project, old, path):
            found[path] = Content(UNCOPIED)
    return found


def _has_lost_git(old: Snapshot, new: Snapshot) -> bool:
    """git refuses another user's repository, as under `su`. A file that it cannot show is then not a new one."""
    return bool(old.heads.get("")) and "" not in new.heads


def _was_left_out(project: Project, old: Snapshot, path: str) -> bool:
    """Return whether the file was there at the old snapshot, which had no room to list it."""
    if not old.is_partial:
        return False
    from epl_run.system.birth_time import birth_ns  # not at the top, as it loads ctypes

    born_ns = birth_ns(project.path(path))
    return born_ns is not None and born_ns < old.taken_ns


def _paths_that_may_differ(snapshots: Snapshots, old: Snapshot, new: Snapshot) -> list[str]:
    entered = old.entries.keys() | new.entries.keys()
    paths = {path for path in entered if old.entries.get(path) != new.entries.get(path)}
    for prefix in old.heads.keys() & new.heads.keys():
        repository = snapshots.project.path(prefix)
        for inner_path in git.changed_between(repository, old.heads[prefix], new.heads[prefix]):
            path = prefix + inner_path
            if path not in old.entries or path not in new.entries:  # with two entries, the commits do not matter
                paths.add(path)
    paths.update(_new_in_first_commits(snapshots.project, old, new))
    rules = IgnoreRules(snapshots.ignore)
    return sorted(path for path in paths if not rules.ignores(path) and not kinds.is_epls_own(path))


def _new_in_first_commits(project: Project, old: Snapshot, new: Snapshot) -> list[str]:
    """After `git init`, a file that was written and committed since the old snapshot is in neither listing."""
    if old.heads:
        return []
    committed = git.changed_between(project.root, None, new.heads.get(""))
    return [path for path in committed if not kinds.is_skipped(path) and changed_ns(project.path(path)) >= old.taken_ns]


def contents(snapshots: Snapshots, snapshot: Snapshot, paths: list[str]) -> dict[str, Content | None]:
    """Return what each file held, from the snapshot's copy or else from its commit. An absent file has None."""
    found = {path: snapshots.content(snapshot.entries[path]) for path in paths if path in snapshot.entries}
    for prefix in sorted(snapshot.heads, reverse=True):  # a nested repository goes before the one around it
        if head := snapshot.heads[prefix]:
            missing = [path for path in paths if path not in found]
            found |= _committed_under(snapshots, prefix, head, missing)
    return {path: found.get(path) for path in paths}


def _committed_under(snapshots: Snapshots, prefix: str, commit: str, paths: list[str]) -> dict[str, Content]:
    """Return those of the files that a commit holds, in the repository whose folder is `prefix`."""
    inner_paths = [path.removeprefix(prefix) for path in paths if path.startswith(prefix)]
    known = snapshots.committed.setdefault((prefix, commit), {})
    unknown = [path for path in inner_paths if path not in known]
    if unknown:
        known |= dict.fromkeys(unknown)
        known |= _committed(snapshots.project.path(prefix), commit, unknown)
    return {prefix + path: content for path in inner_paths if (content := known[path])}


def _committed(root: str, commit: str, paths: list[str]) -> dict[str, Content]:
    blobs = git.blobs(root, commit, paths)
    small = _as_many_as_can_be_read([path for path in paths if path in blobs], blobs)
    readable = set(small) - git.filtered(root, small)
    data_by_id = git.contents(root, [blobs[path].id for path in readable])
    found = {}
    for path, blob in blobs.items():
        if path in readable and blob.id in data_by_id:
            found[path] = content_of(path, data_by_id[blob.id], blob.mode)
        else:
            found[path] = Content(NAME, blob.id.encode(), blob.mode)
    return found


def _as_many_as_can_be_read(paths: list[str], blobs: dict[str, git.Blob]) -> list[str]:
    chosen = []
    room = MAX_BLOB_BYTES_READ
    for path in paths:
        size = blobs[path].size
        if size is not None and size <= min(size_limit(path), room):
            chosen.append(path)
            room -= size
    return chosen[:MAX_BLOBS_READ]


def _predates(old: Snapshot, new: Snapshot, path: str) -> bool:
    """Return whether the file in the new snapshot was last changed before the old one was taken."""
    entry = new.entries.get(path)
    return entry is not None and 0 < entry.changed_ns < old.taken_ns - RACY_NS


def _differs_only_in_being_copied(old: Snapshot, new: Snapshot, path: str) -> bool:
    """Return whether the file is untouched, and one of the snapshots had no room to copy it."""
    before = old.entries.get(path)
    after = new.entries.get(path)
    if before is None or after is None:
        return False
    both_copied = before.pack and after.pack
    return before.metadata == after.metadata and not both_copied


def _with_renames(snapshots: Snapshots, changes: list[FileChange]) -> list[FileChange]:
    """Join each deleted file with the added one that is most like it. The rename takes the added file's place."""
    deletions = [change for change in changes if change.after is None]
    additions = [change for change in changes if change.before is None]
    if len(deletions) * len(additions) > MAX_RENAME_PAIRS:
        return changes
    for deletion in deletions:
        addition = max(additions, key=partial(_likeness, deletion), default=None)
        if addition and _likeness(deletion, addition) >= RENAME_LIKENESS:
            rename = FileChange(addition.path, deletion.before, addition.after, deletion.path, snapshots.text_of)
            changes[changes.index(addition)] = rename
            changes.remove(deletion)
            additions.remove(addition)
    return changes


def _likeness(deletion: FileChange, addition: FileChange) -> float:
    if deletion.before == addition.after:
        return IDENTICAL_LIKENESS
    old_lines = set(deletion.unmasked.old)
    new_lines = set(addition.unmasked.new)
    common = old_lines & new_lines
    if not common:
        return 0
    return 2 * len(common) / (len(old_lines) + len(new_lines))
