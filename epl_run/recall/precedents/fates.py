"""What a commit did to the thing that an error lacks."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from types import MappingProxyType
from typing import NamedTuple

from epl_run.changes import git
from epl_run.changes.compare import contents
from epl_run.changes.edits import edits_of
from epl_run.changes.file_change import FileChange
from epl_run.changes.snapshot import Snapshot, Snapshots
from epl_run.model import Error
from epl_run.project import Project
from epl_run.recall.precedents import defining, meanings, signatures
from epl_run.recall.precedents.defining import Defined
from epl_run.recall.precedents.history import Candidate
from epl_run.recall.precedents.wanted import Wanted
from epl_run.repair.workspace import Workspace
from epl_run.syntax.tokens import tokens
from epl_run.system.git_command import ask

MAX_FILES_READ = 80
MAX_TOKENS_COMPARED = 600
MAX_TOKENS_FOR_A_NAME = 3  # as in `cart.total`
MAX_NAMES_TRIED = 3
# A new definition that is this much like the one that went is that one, renamed or moved.
SAME_DEFINITION = 0.6


class Fate(NamedTuple):
    commit: str
    name: str
    changes: list[FileChange]  # of the commit, as far as they bear on the name
    old: Defined | None = None
    new: Defined | None = None  # None if it was only deleted
    moves: Mapping[str, str] = MappingProxyType({})  # each file that the commit moved, with where to


def in_commit(project: Project, commit: Candidate, wanted: Wanted, error: Error) -> Fate | None:
    """Return None if the commit has nothing to do with it."""
    workspace = Workspace(project)
    user = error.file or ""
    if wanted.kind == "call":
        return _of_signature(workspace, commit, signatures.callee(workspace, error, wanted), user)
    moves = _moves_in(project, commit.id)
    changes = _changes(project, commit, user, moves)
    if wanted.kind == "name" and (fate := of_name(workspace, commit.id, changes, wanted, user)):
        return fate
    if any(_is_gone_module(project, old, wanted.name) for old in moves):
        return Fate(commit.id, wanted.name, changes, moves=_as_of_today(project, commit.id, moves))
    return None


def _as_of_today(project: Project, commit_id: str, moves: dict[str, str]) -> dict[str, str]:
    """A file may have moved again since."""
    are_all_there = all(os.path.lexists(project.path(new)) for new in moves.values())
    later = {} if are_all_there else _moves_in(project, commit_id, "HEAD")
    return {old: later.get(new, new) for old, new in moves.items()}


def _moves_in(project: Project, *commit_ids: str) -> dict[str, str]:
    """Return the files that a commit moved, or that moved between two."""
    options = ("-r", "-z", "--no-commit-id", "--name-status", "--find-renames=40%", "--diff-filter=R")
    fields = os.fsdecode(ask(project.root, "diff-tree", *options, *commit_ids) or b"").split("\0")
    return dict(zip(fields[1::3], fields[2::3], strict=False))


def _is_gone_module(project: Project, path: str, name: str) -> bool:
    *folders, file_name = path.split("/")
    return name in (*folders, file_name.partition(".")[0]) and not os.path.lexists(project.path(path))


def _changes(project: Project, commit: Candidate, user: str, moves: dict[str, str]) -> list[FileChange]:
    """A definition's new file need not have its old name in it, so the files that the commit added are read too."""
    others = git.changed_between(project.root, f"{commit.id}^", commit.id)
    paths = sorted(commit.paths, key=lambda path: path != user) + others
    paths = [path for path in dict.fromkeys(paths) if defining.shares_a_language(path, user)][:MAX_FILES_READ]
    snapshots = Snapshots(project, folder="", ignore=[])
    before = contents(snapshots, Snapshot.of_commit(f"{commit.id}^"), paths)
    after = contents(snapshots, Snapshot.of_commit(commit.id), [*paths, *moves.values()])
    changes = []
    for path in paths:
        if path not in moves.values():
            new_path = moves.get(path, path)
            changes.append(FileChange(new_path, before[path], after[new_path], path))
    return [change for change in changes if change.is_text]


def _before(change: FileChange, name: str) -> list[Defined]:
    return defining.in_text(change.old_data.decode(errors="replace"), change.old_path, name)


def _after(change: FileChange, name: str) -> list[Defined]:
    return defining.in_text(change.new_data.decode(errors="replace"), change.path, name)


def _only_in(these: list[Defined], those: list[Defined]) -> list[Defined]:
    holders = {defined.holder for defined in those}
    return [defined for defined in these if defined.holder not in holders]


def of_name(workspace: Workspace, commit_id: str, changes: list[FileChange], wanted: Wanted, user: str) -> Fate | None:
    name = wanted.name
    gone = [old for change in changes for old in _only_in(_before(change, name), _after(change, name))]
    gone = [old for old in gone if _is_the_one_wanted(workspace, old, wanted, user)]
    if not gone:
        return None
    gone = _without_declarations(gone)
    successors = {}
    for new_name in [name, *_names_in_its_place(changes, name)]:
        come = [new for change in changes for new in _only_in(_after(change, new_name), _before(change, new_name))]
        if pairs := [
            (old, new) for old in gone for new in _without_declarations(come) if _is_successor(old, new, changes)
        ]:
            successors[new_name] = pairs[0]
    if len(successors) != 1:
        return Fate(commit_id, name, changes, gone[0])
    ((old, new),) = successors.values()
    return Fate(commit_id, name, changes, old, new)


def _without_declarations(found: list[Defined]) -> list[Defined]:
    """A function's line in a header stays alike whatever becomes of its body."""
    return [defined for defined in found if defined.statement.child("body")] or found


def _is_the_one_wanted(workspace: Workspace, old: Defined, wanted: Wanted, user: str) -> bool:
    if not wanted.owner:
        return True
    if old.holder:
        return old.holder == wanted.owner or old.holder in defining.with_ancestors(workspace, wanted.owner, user)
    return wanted.owner in defining.module_names(old.path) or wanted.owner == workspace.project.name


def _names_in_its_place(changes: list[FileChange], name: str) -> list[str]:
    """Return what the commit wrote where the name had stood."""
    counts = Counter(new for change in changes for new in _replacements(change, name))
    return [new for new, _ in counts.most_common(MAX_NAMES_TRIED)]


def _replacements(change: FileChange, name: str) -> Iterator[str]:
    if name.encode() not in change.old_data:
        return
    for edit in edits_of([change.unmasked]):
        old = tokens("".join(edit.removed))[:MAX_TOKENS_COMPARED]
        new = tokens("".join(edit.added))[:MAX_TOKENS_COMPARED]
        if name in old:
            yield from (word for word in _tokens_in_place_of(name, old, new) if word.isidentifier() and word != name)


def _tokens_in_place_of(name: str, old: list[str], new: list[str]) -> Iterator[str]:
    for tag, start, stop, new_start, new_stop in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag == "replace" and name in old[start:stop] and new_stop - new_start <= MAX_TOKENS_FOR_A_NAME:
            yield from new[new_start:new_stop]


def _is_successor(old: Defined, new: Defined, changes: list[FileChange]) -> bool:
    if bool(old.holder) != bool(new.holder):
        return False
    one, other = (tokens(defined.statement.text)[:MAX_TOKENS_COMPARED] for defined in (old, new))
    one = [new.node.text if word == old.node.text else word for word in one]
    is_alike = SequenceMatcher(None, one, other, autojunk=False).ratio() >= SAME_DEFINITION
    return (is_alike or _callers_that_follow(old, new, changes) > 0) and meanings.is_kept(old, new, changes)


def _callers_that_follow(old: Defined, new: Defined, changes: list[FileChange]) -> int:
    """Count the other files that have gone over from the one name to the other."""
    callers = [change for change in changes if change.old_path != old.path]
    return sum(new.node.text in _replacements(change, old.node.text) for change in callers)


def _of_signature(workspace: Workspace, commit: Candidate, name: str, user: str) -> Fate | None:
    changes = _changes(workspace.project, commit, user, moves={})
    for change in changes:
        for old in _before(change, name):
            new = next((each for each in _after(change, name) if each.holder == old.holder), None)
            if new and new.parameters != old.parameters and _has_changed_calls(changes, name):
                return Fate(commit.id, name, changes, old, new)
    return None


def _has_changed_calls(changes: list[FileChange], name: str) -> bool:
    return any(signatures.changed_calls(change, name, name) for change in changes)
