"""Walk a history in a seeded order, and keep the broken callers whose first error is about a change."""

import re
from collections.abc import Iterator
from random import Random

from .callers import NEW, SAME, put_back, was_updated
from .cases import Case
from .changes import (
    DELETED,
    MODULE_MOVED,
    MOVED,
    NEVER_EXISTED,
    RENAMED,
    SIGNATURE,
    Change,
    changes_in,
    made_up_changes,
)
from .checkout import Checkout
from .definitions import identifiers
from .errors import new_errors
from .history import ChangedFile, History

# These add up to more than 1, since few histories have enough of every kind.
_LARGEST_SHARE = {RENAMED: 0.3, MOVED: 0.22, MODULE_MOVED: 0.15, SIGNATURE: 0.2, DELETED: 0.12, NEVER_EXISTED: 0.12}
_MOST_FILES_A_COMMIT = 40
_SHARE_AT_A_LATER_COMMIT = 0.4
_MOST_COMMITS_LATER = 8
_ABOUT_A_CALL = re.compile(r"argument|parameter", re.IGNORECASE)
_ABOUT_A_MODULE = re.compile(r"module|package", re.IGNORECASE)
_ABOUT_A_MISSING_NAME = re.compile(
    r"no attribute|not defined|cannot import|cannot find|undefined|does not exist|no exported|not exported",
    re.IGNORECASE,
)


class Finder:
    def __init__(self, history: History, checkout: Checkout, found: list[Case]) -> None:
        self._history = history
        self._checkout = checkout
        self._found = list(found)

    def more_cases(self) -> Iterator[Case]:
        commits = self._history.commits()
        Random(self._history.name).shuffle(commits)
        for commit in _after_the_last_case(commits, self._found):
            for case in self._cases_of(commit):
                self._found.append(case)
                yield case

    def _cases_of(self, commit: str) -> Iterator[Case]:
        """Try one caller in each mode, so a commit gives two cases at most."""
        paths = self._history.changed_paths(commit)
        if not 2 <= len(paths) <= _MOST_FILES_A_COMMIT:
            return
        files = [self._history.changed_file(commit, *pair) for pair in paths]
        changes = changes_in(files)
        chance = Random(commit)
        for mode in chance.sample([SAME, NEW], 2):
            choices = changes
            if mode == SAME and not changes:
                choices = made_up_changes(files)
            choice = self._choose(choices, files, chance)
            if choice and (case := self._make_case(commit, *choice, mode, chance)):
                yield case

    def _choose(
        self, changes: list[Change], files: list[ChangedFile], chance: Random
    ) -> tuple[Change, ChangedFile] | None:
        """Return a change of a kind that is still wanted, with one of its callers. A change serves once."""
        used = [case.change for case in self._found]
        for change in chance.sample(changes, len(changes)):
            if change in used or not self._wants(change.kind):
                continue
            callers = [file for file in files if was_updated(file, change)]
            if callers:
                return change, chance.choice(callers)
        return None

    def _wants(self, kind: str) -> bool:
        count = sum(case.change.kind == kind for case in self._found)
        return count < round(_LARGEST_SHARE[kind] * self._history.cases)

    def _make_case(self, commit: str, change: Change, file: ChangedFile, mode: str, chance: Random) -> Case | None:
        checkout = self._checkout
        caller = put_back(file, change, mode)
        head = self._choose_head(commit, file, chance)
        checkout.go_to(head)

        checkout.write(caller.path, caller.sound.encode())
        baseline = checkout.check(caller.path)
        if baseline and caller.path.endswith(".go"):  # one Go error can hide all others
            return None
        imports = caller.path.endswith(".py") and not checkout.try_import(caller.path)

        checkout.write(caller.path, caller.broken.encode())
        errors = new_errors(checkout.check(caller.path), baseline)
        traceback = checkout.try_import(caller.path) if imports else []

        subject = self._history.subject(commit)
        case = Case(
            self._history.name, commit, subject, head, change, mode, caller, baseline, errors, imports, traceback
        )
        if not _first_error_is_about_the_change(case):
            return None
        if change.kind == NEVER_EXISTED and self._history.ever_held(change.old_name):
            return None
        return case

    def _choose_head(self, commit: str, file: ChangedFile, chance: Random) -> str:
        """Return the commit, or at times a later one in which the caller is still the same."""
        if chance.random() >= _SHARE_AT_A_LATER_COMMIT:
            return commit
        later = self._history.descendants(commit)[: chance.randint(2, _MOST_COMMITS_LATER)]
        for head in reversed(later):
            if self._history.text(head, file.new_path) == file.new_text:
                return head
        return commit


def _after_the_last_case(commits: list[str], found: list[Case]) -> list[str]:
    if not found:
        return commits
    return commits[commits.index(found[-1].commit) + 1 :]


def _first_error_is_about_the_change(case: Case) -> bool:
    if not case.shown or case.shown[0].path != case.caller.path:
        return False
    error = case.shown[0]
    name = case.change.old_name
    if case.change.kind == SIGNATURE:
        # tsc does not name the function that it finds wrongly called.
        source = "".join(case.caller.broken.split("\n")[error.line - 1 : error.line])
        return name in identifiers(f"{error.message} {source}") and bool(_ABOUT_A_CALL.search(error.message))
    wording = _ABOUT_A_MODULE if case.change.kind == MODULE_MOVED else _ABOUT_A_MISSING_NAME
    return name in identifiers(error.message) and bool(wording.search(error.message))
