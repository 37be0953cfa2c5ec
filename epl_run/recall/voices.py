"""Check a run's candidates, and decide which of them it tells of: as fixes, as one hint, or not at all."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from epl_run import redact
from epl_run.model import Suggestion
from epl_run.project import Project
from epl_run.recall.sameness import edit_keys, is_rejected, opaque_key, same_fix
from epl_run.store import setbacks
from epl_run.store.setbacks import Reason, Setback

if TYPE_CHECKING:
    from epl_run.recall.checking import Checked
    from epl_run.repair.draft import Draft

MAX_CHECKS_FOR_AN_ERROR = 8
MAX_CHECKS_IN_A_RUN = 16

PRINTED_BY_THE_TOOL = "the tool has printed this fix itself"
WITHHELD = "epl runs a destructive command only in its own folder, and only on build output that it names"
_OBJECTIONS: dict[Reason, str] = {
    "rejected": "you rejected it",
    "undone": "you undid it here",
    "rolled back": "it did not help here, when it was verified",
}


class Checker:
    """Checks the candidates of one run. A check reads and parses files, so their number is bounded.

    Most failures have no candidate, so what a check needs is imported only when one is made.
    """

    def __init__(self, project: Project, folder: str, draft: Draft | None = None) -> None:
        self.project = project
        self.draft = draft  # the files as other fixes will leave them
        self.folder = folder  # where the command ran, within the project
        self._checks_left = MAX_CHECKS_IN_A_RUN
        self._checked: list[tuple[Suggestion, Suggestion]] = []  # each candidate, with what its check found

    def check_in_turn(self, candidates: list[Suggestion]) -> list[Suggestion]:
        """Check one error's candidates, the likeliest first, until one is promised. Return all, in order of voice."""
        checks_left = min(MAX_CHECKS_FOR_AN_ERROR, self._checks_left)
        is_settled = False
        results = []
        for candidate in candidates:
            if objection := self.objection_to(candidate):
                results.append(silenced(candidate, objection))
            elif is_settled or not checks_left:
                results.append(silenced(candidate, "it was not checked, since other fixes are likelier"))
            else:
                checks_left -= 1
                checked = self._unless_taken_back(self._check_once(candidate))
                is_settled = checked.is_promised
                results.append(checked)
        return sorted(results, key=_loudness)

    def _check_once(self, candidate: Suggestion) -> Suggestion:
        """A candidate comes again with another score, if it is ranked among more."""
        for earlier, checked in self._checked:
            if earlier._replace(score=candidate.score) == candidate:
                return checked._replace(score=candidate.score)
        self._checks_left -= 1
        checked = self.check(candidate).suggestion
        self._checked.append((candidate, checked))
        return checked

    def check(self, candidate: Suggestion, *, was_named: bool = False) -> Checked:
        from epl_run.recall.checking import check
        from epl_run.repair.workspace import Workspace

        workspace = self.draft.workspace() if self.draft else Workspace(self.project)
        checked = check(candidate, workspace, self.folder, was_named=was_named)
        return checked._replace(suggestion=_promising_no_more_than_apply_does(_masked(checked.suggestion)))

    def objection_to(self, suggestion: Suggestion) -> str | None:
        """Return what the person has held against this fix for this error, if anything."""
        if is_rejected(suggestion.fix, suggestion.error):
            return _OBJECTIONS["rejected"]
        for setback in self._setbacks:
            if _is_about(setback, suggestion):
                return _OBJECTIONS[setback.reason]
        return None

    @cached_property
    def _setbacks(self) -> list[Setback]:
        return setbacks.load(self.project)

    def _unless_taken_back(self, checked: Suggestion) -> Suggestion:
        """Only the check shows that another stored fix comes to the very patch that was taken back."""
        if objection := self.objection_to(checked):
            return silenced(checked, objection)
        return checked


def _is_about(setback: Setback, suggestion: Suggestion) -> bool:
    trial = setback.trial
    if trial.error_key != opaque_key(suggestion.error):
        return False
    if trial.fix_uid == suggestion.fix.uid:
        return True
    return bool(trial.edits) and trial.edits == edit_keys(suggestion.patch, suggestion.commands)


def _masked(suggestion: Suggestion) -> Suggestion:
    """A shared or edited fix may hold a secret in its commands. A patch is masked as it is made."""
    placed = tuple(command._replace(line=redact.mask(command.line)) for command in suggestion.placed_commands)
    return suggestion._replace(commands=tuple(map(redact.mask, suggestion.commands)), placed_commands=placed)


def _promising_no_more_than_apply_does(suggestion: Suggestion) -> Suggestion:
    if suggestion.is_withheld:
        return suggestion._replace(is_promised=False, doubt=WITHHELD)
    if suggestion.is_guess:
        return suggestion._replace(is_promised=False)
    for command in suggestion.placed_commands:
        from epl_run.repair.fix_commands import why_not_runnable  # most fixes have no commands

        if reason := why_not_runnable(command.line):
            return suggestion._replace(is_promised=False, doubt=suggestion.doubt or reason)
    return suggestion


def as_told(rankings: list[list[Suggestion]]) -> list[Suggestion]:
    """Merge each error's checked candidates. Those that a run prints come first, and the others lose their voice."""
    best, runners_up = [], []
    for ranking in rankings:
        best += ranking[:1]
        runners_up += ranking[1:]

    told = [suggestion for suggestion in sorted(best, key=_loudness) if suggestion.shown == "fix"]
    if not told:
        # Later errors often only follow from the first, so they get no hint.
        told = [suggestion for suggestion in rankings[0][:1] if suggestion.shown == "hint"]

    others = [suggestion for suggestion in best + runners_up if suggestion not in told]
    return told + [passed_over(suggestion) for suggestion in sorted(others, key=_loudness)]


def without_echoes(suggestions: list[Suggestion], output: Sequence[str]) -> list[Suggestion]:
    """Mark the fixes that the tool has printed itself. Such a fix is told of only if `epl apply` would make it."""
    if not any(suggestion.shown for suggestion in suggestions):
        return suggestions
    from epl_run.recall.tools_own import is_printed

    marked = []
    for position, suggestion in enumerate(suggestions):
        if suggestion.shown and is_printed(suggestion, output):
            suggestion = suggestion._replace(is_tools_own=True)
            if position > 0 or not suggestion.is_promised:
                suggestion = silenced(suggestion, PRINTED_BY_THE_TOOL)
        marked.append(suggestion)
    return sorted(marked, key=_loudness)


def silenced(suggestion: Suggestion, doubt: str) -> Suggestion:
    return suggestion._replace(shown=None, is_promised=False, doubt=doubt)


def passed_over(suggestion: Suggestion) -> Suggestion:
    return silenced(suggestion, suggestion.doubt or "another fix fits better")


def unchecked(suggestion: Suggestion) -> Suggestion:
    """Return the suggestion without what a check has found."""
    return suggestion._replace(
        shown=None,
        doubt=None,
        patch=None,
        commands=(),
        placed_commands=(),
        warning=None,
        is_withheld=False,
        is_guess=False,
        is_promised=False,
    )


def same_advice(one: Suggestion, other: Suggestion) -> bool:
    """Return whether they come to the same thing here. One stored fix may mend two errors in two ways."""
    if one.is_adapted and other.is_adapted:
        return one.patch == other.patch and one.commands == other.commands
    return same_fix(one.fix, other.fix)


def _loudness(suggestion: Suggestion) -> tuple[bool, bool, bool]:
    """Order promised fixes first, then other fixes, then hints, then the silent."""
    return not suggestion.is_promised, suggestion.shown != "fix", suggestion.shown != "hint"
