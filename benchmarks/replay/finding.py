"""Walk a project's history for bug fixes that can be replayed. epl plays no part in this."""

import re
import tempfile
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from . import unrelated
from .cases import Case
from .checkout import Checkout
from .edits import MEND, Edit
from .history import History

_TELLS_OF_A_FIX = re.compile(r"(?i)\b(fix|bug|crash|panic|regression|incorrect|wrong|correct|prevent|avoid|don't)")
_TELLS_OF_A_FEATURE = re.compile(r"(?i)\W*(add|feat|implement|support|new|allow|revert)")
_MOST_SOURCE_HUNKS = 8
_MOST_SOURCE_LINES = 60
_MOST_FILES = 10
_NEIGHBOURS_READ = 60
_NEIGHBOURS_TRIED = 5
_NEIGHBOURS_KEPT = 2


def find_cases(history: History, known: list[Case], seconds: float) -> Iterator[Case]:
    """Yield cases, newest first, going on from the last that is known."""
    commits = history.commits()
    ids = [commit for commit, _ in commits]
    subjects = {case.subject for case in known}
    first = 0
    if known:
        first = ids.index(known[-1].commit) + 1
    for position in range(first, len(commits)):
        case = _candidate(history, *commits[position])
        if not case or case.subject in subjects:  # one fix may be ported to many branches
            continue
        later_commits = ids[:position][::-1][:_NEIGHBOURS_READ]
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            checkout = Checkout(history, case, Path(folder), seconds)
            if not _prove(history, case, checkout):
                continue
            _mark_mends(history, case, checkout)
            _add_unrelated(history, case, checkout, later_commits)
        subjects.add(case.subject)
        yield case


def _candidate(history: History, commit: str, subject: str) -> Case | None:
    if not _TELLS_OF_A_FIX.search(subject) or _TELLS_OF_A_FEATURE.match(subject):
        return None
    changes = history.changed_paths(commit)
    if len(changes) > _MOST_FILES or "D" in changes.values():
        return None
    test_files = [path for path in changes if history.is_test(path)]
    command = history.wide_command(test_files)
    if not command:
        return None
    own = _own_edits(history, commit, list(changes))
    if not _is_small_change_of_source(history, own):
        return None
    return Case(history.name, commit, subject, test_files, command, own)


def _own_edits(history: History, commit: str, paths: list[str]) -> list[Edit]:
    edits = []
    for path in paths:
        if not history.is_test(path) and not history.is_generated(path):
            edits += history.edits(commit, path)
    return edits


def _is_small_change_of_source(history: History, edits: list[Edit]) -> bool:
    sizes = [len(edit.signed_lines) for edit in edits if history.is_source(edit.path)]
    return 0 < len(sizes) <= _MOST_SOURCE_HUNKS and sum(sizes) <= _MOST_SOURCE_LINES


def _prove(history: History, case: Case, checkout: Checkout) -> bool:
    """Return whether the tests fail without the commit's source edits, and pass with them."""
    if not checkout.passes_with([edit for edit in case.own if history.is_source(edit.path)]):
        return False
    failed = checkout.test([])
    if failed is None or failed.returncode == 0:
        return False
    case.narrow_command = history.narrow_command(case.command, failed.stdout + failed.stderr)
    return True


def _mark_mends(history: History, case: Case, checkout: Checkout) -> None:
    """Leave out each source edit in turn, from the last, and keep those that the tests cannot do without."""
    needed = [edit for edit in case.own if history.is_source(edit.path)]
    for edit in needed[::-1]:
        others = [other for other in needed if other is not edit]
        if others and checkout.passes_with(others):
            needed = others
    for edit in needed:
        edit.kind = MEND


def _add_unrelated(history: History, case: Case, checkout: Checkout, later_commits: list[str]) -> None:
    for group in islice(unrelated.from_neighbours(history, case, later_commits), _NEIGHBOURS_TRIED):
        _add_if_harmless(case, checkout, [group])
        if len(case.unrelated) == _NEIGHBOURS_KEPT:
            break
    made_up = unrelated.made_up(history, case)
    # Most are harmless, so trying them together saves runs.
    if not _add_if_harmless(case, checkout, made_up):
        for group in made_up:
            _add_if_harmless(case, checkout, [group])


def _add_if_harmless(case: Case, checkout: Checkout, groups: list[list[Edit]]) -> bool:
    """Unrelated edits must neither break the fix nor mend the bug."""
    kept = list(chain(*case.unrelated))
    new = list(chain(*groups))
    if any(edit.is_within(0, case.own + kept) for edit in new):
        return False
    if not checkout.passes_with(case.own + kept + new) or not checkout.fails_with(kept + new):
        return False
    case.unrelated += groups
    return True
