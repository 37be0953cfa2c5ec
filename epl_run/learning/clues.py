"""How strongly an error points at an edit, or at a command."""

import os
import re
from enum import IntEnum

from epl_run.changes import kinds
from epl_run.changes.edits import Edit
from epl_run.changes.file_change import FileChange
from epl_run.changes.glance import Names
from epl_run.diagnostics.classify import is_syntax
from epl_run.learning import side_work
from epl_run.learning.comment_errors import is_about_comment_in
from epl_run.learning.edit_code import added_code, changes_only_comments, is_cosmetic, old_code
from epl_run.learning.edit_traits import (
    ChangedNames,
    changed_code,
    changed_names,
    changes_only_imports,
    definitions_touched,
    enclosing_header,
    is_debugging,
    module_name,
    module_names,
    stands_apart,
)
from epl_run.learning.failed_tests import is_failed_test, may_hold_test, places_of, title_of
from epl_run.learning.settings_files import is_settings, is_unread
from epl_run.model import Error
from epl_run.project import Project
from epl_run.signatures.signature import signature
from epl_run.syntax import languages, outline
from epl_run.syntax.tokens import identifiers, is_import

MAX_EDITS_WEIGHED = 500
# It lifts an edit above the others that are NEAR, and leaves it below those that are DIRECT.
CALLED_BY_LINE_BONUS = 0.5
# A shorter name would be found inside all sorts of words.
MIN_NAME_LENGTH = 3
_MACHINE_CATEGORIES = ("environment", "git", "network")
_WORDS_IN_STRING = r"""["']([A-Za-z][\w ]{5,})"""
_COMMAND_WORD = r"\w[\w.-]{2,}"
# "npm ci", "pip install yaml" and "cargo update".
_SETUP_VERB = (
    r"\b(?:i|install|add|sync|ci|get|tidy|up\w+|activate|use|export|unset|source|chmod|mkdir|config|generate)\b"
)
# "cp .env.example .env"
_PUTS_FILE_IN_PLACE = r"(?:cp|mv|ln|touch) "
# "python -c 'import yaml'" and "node -e ...", which only try a name out.
_INLINE_SCRIPT = r" -[ce] "


class Evidence(IntEnum):
    NONE = 0
    FILE = 1  # somewhere in a file that the error involves
    NEAR = 2  # in the same function, or in one that the line at fault calls
    DIRECT = 3  # at the error's line, or about its name


class Clues:
    """The places, files and names that an error points at."""

    def __init__(self, error: Error, project: Project | None = None) -> None:
        self.error = error
        self.project = project
        self._places = places_of(error)
        self.files = {place.file for place in self._places}

        mentioned = _names_in_message(error)
        plain_names = [name for name in mentioned if "/" not in name]
        self._modules = {module_name(name) for name in mentioned if "." in name or "/" in name}
        self._names = outline.names_in([" ".join(plain_names)]) | self._modules
        self._names_on_line = outline.names_in([error.source])
        self._names_nearby = outline.names_in([error.context])

    def rules_out(self, edit: Edit) -> bool:
        """Return whether the edit cannot have mended the error, whatever else changed."""
        if changes_only_comments(edit):
            return not is_about_comment_in(self.error, edit)
        if is_unread(edit.path, self.error):
            return True
        if self.error.file and kinds.is_prose(edit.path):
            return not self._is_named(edit.path)
        is_about_behaviour = self.error.category == "test" or (is_failed_test(self.error) and not is_syntax(self.error))
        return is_about_behaviour and side_work.cannot_change_behaviour(edit)

    def is_side_work(self, edit: Edit) -> bool:
        """Return whether the edit is of a kind that is seldom a fix, and the error is not about it."""
        if changes_only_comments(edit):
            return False
        if side_work.only_prints(edit):
            return not self._is_about_print(edit)
        if side_work.changes_only_metadata(edit) or side_work.imports_only_types(edit):
            return not self._is_about(edit)
        if self._is_in_side_file(edit):
            return not self._is_named(edit.path) and not self._names_file_of(edit)
        is_met_at_run_time = self.error.category == "runtime" and self.error.line and not is_syntax(self.error)
        return bool(is_met_at_run_time) and not self.is_at_fault_line(edit) and side_work.cannot_change_behaviour(edit)

    def _is_about_print(self, edit: Edit) -> bool:
        """A print may be at fault, use a name that a compiler finds unused, or give words that a test looks for."""
        if edit.removed and self.is_at_fault_line(edit):
            return True
        if self.error.category in ("build", "lint"):
            return bool(self._names & outline.names_in(changed_code(edit)))
        printed = re.findall(_WORDS_IN_STRING, "".join(changed_code(edit)))
        return any(words.strip() in self.error.message for words in printed)

    def _is_about(self, edit: Edit) -> bool:
        names = outline.names_in(changed_code(edit))
        said = identifiers(f"{self.error.message} {self.error.source}")
        return self.is_at_fault_line(edit) or not names.isdisjoint(said)

    def _is_in_side_file(self, edit: Edit) -> bool:
        folder = side_work.side_folder_of(edit.path)
        if folder:
            return all(side_work.side_folder_of(path) != folder for path in self.files)
        return kinds.is_prose(edit.path)

    def mentions(self, name: str) -> bool:
        return name in self._names_nearby or name in self.error.message

    def only_goes_along(self, edit: Edit) -> bool:
        """Return whether the edit is of imports that serve another edit, and are not what the error is about."""
        if not changes_only_imports(edit):
            return False
        is_at_fault = bool(edit.removed) and self.is_at_fault_line(edit)
        return not is_at_fault and not self._names & changed_names(edit).added

    def _is_named(self, path: str) -> bool:
        return path in self.files or os.path.basename(path) in self.error.message

    def may_point_at(self, change: FileChange, names: Names) -> bool:
        """Return whether an edit of the file may be NEAR or DIRECT, going by a glance at its changed names."""
        if change.old_path in self.files or self._holds_the_test(change):
            return True
        if self._modules and module_name(change.path) in self._modules:
            return True
        if not self._names.isdisjoint(names.removed | names.defined) or not self._names_on_line.isdisjoint(
            names.defined
        ):
            return True
        if self.error.test and not self._names_nearby.isdisjoint(names.defined):
            return True
        return not self._names.isdisjoint(names.added) and is_settings(change.path)

    def _holds_the_test(self, change: FileChange) -> bool:
        if not self.error.test or not may_hold_test(self.error, change.old_path):
            return False
        return title_of(self.error).encode(errors="replace") in change.old_data

    def evidence(self, edit: Edit) -> Evidence:
        """Return how strongly the error points at an edit. The first rule that applies decides."""
        if self.rules_out(edit):
            return Evidence.NONE
        if changes_only_comments(edit):
            return Evidence.DIRECT if self.error.line else Evidence.NEAR
        if self._names_file_of(edit):
            if edit.of_file:
                return Evidence.DIRECT
            if edit.path not in self.files:
                return Evidence.NEAR
        if self.is_at_fault_line(edit) and not is_debugging(edit):
            # New layout mends a syntax or style error, but is more often a formatter passing by.
            return Evidence.FILE if is_cosmetic(edit) else Evidence.DIRECT
        if is_cosmetic(edit) or self._is_unrelated_prose(edit):
            return Evidence.NONE
        return self._evidence_away_from_fault_line(edit)

    def _evidence_away_from_fault_line(self, edit: Edit) -> Evidence:
        changed = changed_names(edit)
        if self._removes_or_defines_name(edit, changed) or self._imports_or_configures_name(edit, changed):
            return Evidence.DIRECT
        if self._is_in_same_function(edit) or self._is_beside_fault_line(edit) or self._is_in_used_definition(edit):
            return Evidence.NEAR
        if self.error.test and languages.of_file(edit.path):
            return self._evidence_of_failed_test(edit)
        if self._involves_file_of(edit) or self._names & changed.added:
            return Evidence.FILE
        return Evidence.NONE

    def _evidence_of_failed_test(self, edit: Edit) -> Evidence:
        """The fault may be in any code but another test's, and is likeliest in what the test calls."""
        if kinds.is_test(edit.path):
            return Evidence.NONE
        if definitions_touched(edit) & self._names_nearby:
            return Evidence.NEAR
        return Evidence.FILE

    def weight(self, edit: Edit) -> float:
        """Return a finer measure than the evidence, by which edits are shared out between errors."""
        evidence = self.evidence(edit)
        if evidence == Evidence.NEAR and definitions_touched(edit) & self._names_on_line:
            return evidence + CALLED_BY_LINE_BONUS
        return evidence

    def command_evidence(self, line: str) -> Evidence:
        """Return how strongly the error points at a command line that the person typed."""
        arguments = _arguments_of(line)
        has_name = self._has_name_among(arguments)
        if not _sets_something_up(line):
            return _evidence_of_mention(line, is_mentioned=has_name)
        if has_name:
            return Evidence.DIRECT
        if self.error.category in _MACHINE_CATEGORIES:
            return Evidence.FILE
        has_word_of_message = not identifiers(self.error.message.lower()).isdisjoint(arguments)
        return _evidence_of_mention(line, is_mentioned=has_word_of_message)

    def _has_name_among(self, arguments: list[str]) -> bool:
        """Return whether a name of the error's is part of an argument, as "yaml" is of "pyyaml"."""
        for name in self._names:
            if len(name) >= MIN_NAME_LENGTH and any(name.lower() in argument for argument in arguments):
                return True
        return False

    def _fault_lines(self, edit: Edit) -> list[int]:
        """Return the indexes of the lines, in the edit's file, that the error and its stack are at."""
        places = [place for place in self._places if place.file == edit.change.old_path]
        return [place.line - 1 for place in places if place.line]

    def is_at_fault_line(self, edit: Edit) -> bool:
        # An insertion removes no line, so it counts as being at the line that follows it.
        stop = max(edit.stop, edit.start + 1)
        return any(edit.start <= line < stop for line in self._fault_lines(edit))

    def _is_beside_fault_line(self, edit: Edit) -> bool:
        is_adjacent = any(abs(edit.start - line) <= 1 for line in self._fault_lines(edit))
        return is_adjacent and not stands_apart(edit)

    def _is_in_same_function(self, edit: Edit) -> bool:
        header = enclosing_header(edit)
        if header is None:
            return False
        return any(outline.enclosing(old_code(edit.change).lines, line) == header for line in self._fault_lines(edit))

    def _is_in_used_definition(self, edit: Edit) -> bool:
        return bool(definitions_touched(edit) & (self._names_on_line | self._names))

    def _removes_or_defines_name(self, edit: Edit, changed: ChangedNames) -> bool:
        names = changed.removed | outline.defined_in(added_code(edit))
        if edit.of_file:
            names.add(module_name(edit.path))
        return bool(self._names & names)

    def _imports_or_configures_name(self, edit: Edit, changed: ChangedNames) -> bool:
        if not self._names & changed.added:
            return False
        if is_settings(edit.path):
            return True
        return edit.change.old_path in self.files and any(is_import(line) for line in edit.added)

    def _names_file_of(self, edit: Edit) -> bool:
        return bool(self._modules & module_names(edit))

    def _involves_file_of(self, edit: Edit) -> bool:
        if edit.change.old_path in self.files or module_name(edit.path) in self._names_nearby:
            return True
        is_about_whole_build = self.error.category == "build" and not self.error.line
        return is_about_whole_build and kinds.is_config(edit.path)

    def _is_unrelated_prose(self, edit: Edit) -> bool:
        return kinds.is_prose(edit.path) and edit.path not in self.files


def _names_in_message(error: Error) -> tuple[str, ...]:
    """Return the names and paths that the message mentions. Those of a vague one, such as an assertion, are values."""
    wording = signature(error.message)
    if wording.vague:
        return ()
    return wording.names


def _evidence_of_mention(line: str, *, is_mentioned: bool) -> Evidence:
    """A command that mentions the error is weak evidence, and none if the mention is in an inline script."""
    if is_mentioned and not re.search(_INLINE_SCRIPT, line):
        return Evidence.FILE
    return Evidence.NONE


def _arguments_of(line: str) -> list[str]:
    """Return the words of a command line after the first, in lower case and without the very short ones."""
    words = re.findall(_COMMAND_WORD, line)
    return [word.lower() for word in words[1:]]


def _sets_something_up(line: str) -> bool:
    return bool(re.search(_SETUP_VERB, line) or re.match(_PUTS_FILE_IN_PLACE, line))
