"""Tell building a feature to meet a new test from mending an error."""

import re

from epl_run.changes import kinds
from epl_run.changes.compare import contents
from epl_run.changes.edits import Edit
from epl_run.changes.snapshot import Snapshot, Snapshots
from epl_run.learning.edit_code import added_code, without_blanks
from epl_run.learning.lesson import Lesson
from epl_run.learning.named_files import named_by_error
from epl_run.learning.timeline import Timeline
from epl_run.model import Error
from epl_run.syntax import languages, outline
from epl_run.syntax.builtin_names import is_builtin

# Files that were unpacked, copied or saved together differ by less than this.
_WRITTEN_LATER_NS = 10_000_000_000
MIN_WORD_LENGTH = 3
# "pass", "..." and "return null;".
_EMPTY_BODY = r"pass|\.\.\.|return(?: None| null| nil)?;?"
# "raise NotImplementedError", "unimplemented!()" and "# TODO".
_NOT_WRITTEN_YET = r"(?i)not ?implemented|unimplemented!|todo"


def is_test_first(timeline: Timeline, lesson: Lesson) -> bool:
    test_files = [path for path in named_by_error(lesson.error) if kinds.is_test(path)]
    if not test_files or not _builds_feature(timeline, lesson):
        return False
    return _is_new_test(timeline, lesson, test_files[0])


def _builds_feature(timeline: Timeline, lesson: Lesson) -> bool:
    """A new test of code that is already there is a regression test, and what it takes to pass it is a fix."""
    edits = [edit.unmasked for edit in lesson.edits if _is_code_under_test(edit.path)]
    if not edits:
        return False
    removed, added = _lines_with_text(edits)
    if removed and all(_is_stub(line) for line in removed):
        return True
    if not removed and _defines_what_was_missing(edits, lesson.error):
        return True
    failed_in_test_itself = kinds.is_test(lesson.error.file or "")
    if not failed_in_test_itself or not _has_grown(removed, added):
        return False
    return any(_brings_word_of_test(edit, lesson.error) or _is_in_new_code(timeline, lesson, edit) for edit in edits)


def _brings_word_of_test(edit: Edit, error: Error) -> bool:
    """Return whether the edit is the first in its file to know a parameter, option or value that the test uses."""
    language = languages.of_file(edit.path)
    new_words = outline.names_in(added_code(edit)) - outline.names_in(edit.change.old)
    asked_for = outline.names_in([error.source, " ", error.message])
    return any(len(word) >= MIN_WORD_LENGTH and not is_builtin(word, language) for word in new_words & asked_for)


def _is_in_new_code(timeline: Timeline, lesson: Lesson, edit: Edit) -> bool:
    """Return whether the edit's file has never been committed, and so is still being written."""
    snapshot = timeline.snapshots[lesson.start]
    path = edit.change.old_path
    if not snapshot.heads.get("") or path not in snapshot.entries:
        return False
    return contents(timeline.reader, snapshot._replace(entries={}), [path])[path] is None


def _lines_with_text(edits: list[Edit]) -> tuple[list[str], list[str]]:
    """Return the lines that the edits remove, and those that they add."""
    removed, added = [], []
    for edit in edits:
        removed += without_blanks(edit.removed)
        added += without_blanks(edit.added)
    return removed, added


def _is_code_under_test(path: str) -> bool:
    return bool(languages.of_file(path)) and not kinds.is_test(path)


def _is_stub(line: str) -> bool:
    return bool(re.fullmatch(_EMPTY_BODY, line.strip()) or re.search(_NOT_WRITTEN_YET, line))


def _has_grown(removed: list[str], added: list[str]) -> bool:
    """Return whether the code gained a line or a name, as it does with a new case or parameter."""
    return len(added) > len(removed) or outline.names_in(added) > outline.names_in(removed)


def _defines_what_was_missing(edits: list[Edit], error: Error) -> bool:
    asked_for = outline.names_in([error.context, " ", error.message])
    for edit in edits:
        is_new_file = not edit.change.before
        new_names = outline.defined_in(edit.added) - outline.names_in(edit.change.old)
        if is_new_file or new_names & asked_for:
            return True
    return False


def _is_new_test(timeline: Timeline, lesson: Lesson, test_file: str) -> bool:
    snapshot = timeline.snapshots[lesson.start]
    if test_file not in snapshot.entries:  # it is as git holds it
        return False
    if snapshot.heads.get(""):
        return not _is_committed(timeline.reader, snapshot, test_file, lesson.error)
    return _was_written_after_the_code(snapshot, test_file)


def _is_committed(reader: Snapshots, snapshot: Snapshot, test_file: str, error: Error) -> bool:
    """Return whether git already held the line that failed, or the test's name if the line is in another file."""
    committed = contents(reader, snapshot._replace(entries={}), [test_file])[test_file]
    if committed is None:
        return False
    text = error.test or ""
    if error.file == test_file:
        text = error.source.strip()
    return text.encode(errors="replace") in committed.data


def _was_written_after_the_code(snapshot: Snapshot, test_file: str) -> bool:
    code_times = [entry.modified_ns for path, entry in snapshot.entries.items() if _is_code_under_test(path)]
    if not code_times:
        return False
    return snapshot.entries[test_file].modified_ns - max(code_times) > _WRITTEN_LATER_NS
