"""Which edits only undo work that the person threw away with git."""

import os
from difflib import SequenceMatcher
from fnmatch import fnmatchcase

from epl_run.changes import git, reflog
from epl_run.changes.checkouts import checked_out_since
from epl_run.changes.edits import Edit
from epl_run.changes.file_change import FileChange
from epl_run.changes.snapshot import Snapshot
from epl_run.learning.lesson import Lesson
from epl_run.learning.named_files import named_by_error
from epl_run.learning.timeline import Timeline
from epl_run.records.diffs import split_lines
from epl_run.system import clock
from epl_run.toolchains.lines import commands_in

# A line that is typed after giving up is a new try at the abandoned one if it is this much like it.
RETRY_LIKENESS = 0.7
MAX_CHARACTERS_COMPARED = 1000
_EVERYTHING = "*"
_OPTIONS_WITH_VALUE = ("-C", "-c", "--git-dir", "--work-tree")


def undoing_edits(timeline: Timeline, lesson: Lesson) -> list[Edit]:
    """Return those of the edits made while the error lasted that are git's, and not the person's."""
    before = timeline.snapshots[lesson.start]
    if not before.heads.get(""):
        return []
    moves = reflog.moves(timeline.project, before.reflog_size, timeline.snapshots[timeline.now].reflog_size)
    gained = _gained_by_commits(timeline, before, moves)
    edits = [edit for edit in lesson.all_edits if edit.path not in gained]
    if not edits:
        return []

    typed_globs = _discarded_by_typed_lines(timeline, lesson)
    restored = _restored_lines(timeline, before, [edit.change for edit in edits], typed_globs)
    # Nothing shows who removed a file, so that goes by what else happened.
    git_discarded_work = bool(restored) or any(_goes_back(move) for move in moves)

    def is_undoing(edit: Edit) -> bool:
        if edit.change.after is None:
            return git_discarded_work or _is_abandoned_file(edit.path, timeline, lesson, typed_globs)
        return edit.path in restored and not _is_new_try(edit, restored[edit.path])

    return list(filter(is_undoing, edits))


def _goes_back(move: reflog.Move) -> bool:
    return move.action in ("reset", "revert") or "(abort)" in move.message


def _gained_by_commits(timeline: Timeline, before: Snapshot, moves: list[reflog.Move]) -> set[str]:
    """Return the files that new commits changed, whether the person's or pulled. A revert is no gain."""
    root = timeline.project.root
    old_head = before.heads.get("")
    new_head = timeline.snapshots[timeline.now].heads.get("")
    if not old_head or not new_head or git.is_ancestor(root, new_head, old_head):
        return set()
    gained = set(git.changed_between(root, old_head, new_head))
    for move in moves:
        if move.action == "revert":
            gained.difference_update(git.changed_between(root, move.old, move.new))
    return gained


def _restored_lines(
    timeline: Timeline, before: Snapshot, changes: list[FileChange], typed_globs: list[str]
) -> dict[str, list[str]]:
    """Return the files that git put back, each with the lines that it gave them."""
    paths = sorted({change.path for change in changes})
    blob_ids = _restored_by_typed_lines(timeline, before, paths, typed_globs)
    blob_ids |= checked_out_since(timeline.project, before, paths)

    text_paths = {change.path for change in changes if change.is_text}
    data_by_id = git.contents(timeline.project.root, [blob_ids[path] for path in text_paths & blob_ids.keys()])
    lines = {}
    for path, blob_id in blob_ids.items():
        lines[path] = split_lines(data_by_id.get(blob_id, b"").decode(errors="surrogateescape"))
    return lines


def _restored_by_typed_lines(
    timeline: Timeline, before: Snapshot, paths: list[str], typed_globs: list[str]
) -> dict[str, str]:
    """Return the files with uncommitted work that a typed line named, each with the blob that it went back to."""
    named = [path for path in paths if path in before.entries and _is_among(path, typed_globs)]
    if not named:
        return {}
    blobs = git.blobs(timeline.project.root, before.heads[""] or "HEAD", named)
    return {path: blob.id for path, blob in blobs.items()}


def _is_new_try(edit: Edit, restored: list[str]) -> bool:
    """Return whether the edit, in a file that git put back, was typed afterwards and is no mere undoing."""
    if edit.of_file:
        return False
    removed = edit.unmasked.removed
    added = edit.unmasked.added
    typed = _lines_beyond(added, restored)
    if not typed:
        return False
    abandoned = _lines_beyond(removed, restored)
    if not abandoned:
        return True
    return SequenceMatcher(None, abandoned, typed, autojunk=False).ratio() >= RETRY_LIKENESS


def _lines_beyond(lines: list[str], restored: list[str]) -> str:
    """Return the text of those lines that the restored file lacks."""
    known = {line.strip() for line in restored}
    others = [line.strip() for line in lines if line.strip() not in known]
    return "".join(others)[:MAX_CHARACTERS_COMPARED]


def _is_abandoned_file(path: str, timeline: Timeline, lesson: Lesson, typed_globs: list[str]) -> bool:
    """Return whether a file that is gone was new work, which either held the error or was cleaned away."""
    before = timeline.snapshots[lesson.start]
    if path not in named_by_error(lesson.error) and not _is_among(path, typed_globs):
        return False
    return not git.blobs(timeline.project.root, before.heads[""] or "HEAD", [path])


def _is_among(path: str, globs: list[str]) -> bool:
    """A glob may have been typed in any folder of the project, and may name a folder."""
    return any(fnmatchcase(f"/{path}/", f"*/{glob}/*") for glob in globs)


def _discarded_by_typed_lines(timeline: Timeline, lesson: Lesson) -> list[str]:
    """Return globs for the files whose changes a typed git command threw away."""
    globs = []
    for line in timeline.typed_commands(timeline.runs[lesson.start].started, clock.now()):
        for words in commands_in(line):
            globs += _discarded_by(_after_git(words))
    return globs


def _after_git(words: list[str]) -> list[str]:
    """Return git's subcommand with its arguments, or nothing for another program."""
    if os.path.basename(words[0]) != "git":
        return []
    rest = words[1:]
    while rest and rest[0].startswith("-"):
        rest = rest[2:] if rest[0] in _OPTIONS_WITH_VALUE else rest[1:]
    return rest


def _discarded_by(words: list[str]) -> list[str]:
    if not words:
        return []
    subcommand, *arguments = words
    flags = {word for word in arguments if word.startswith("-")}
    if not _discards_work(subcommand, flags):
        return []
    globs = [_as_glob(word) for word in arguments if word not in flags]
    if subcommand == "reset" or (subcommand == "clean" and not globs):
        return [_EVERYTHING]
    return globs


def _discards_work(subcommand: str, flags: set[str]) -> bool:
    match subcommand:
        case "reset":
            return "--hard" in flags
        case "clean":
            return flags.isdisjoint({"-n", "-nd", "-dn", "--dry-run"})
        case "checkout":
            return flags.isdisjoint({"-b", "-B"})
        case "restore":
            return flags.isdisjoint({"--staged", "-S"}) or not flags.isdisjoint({"--worktree", "-W"})
    return False


def _as_glob(pathspec: str) -> str:
    parts = [part for part in pathspec.split("/") if part not in ("", ".", "..", ":")]
    return "/".join(parts) or _EVERYTHING
