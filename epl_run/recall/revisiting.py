"""A failure, looked at again by `last`, `apply` or `reject`. The project may have been edited since."""

from collections.abc import Sequence
from functools import cached_property

from epl_run.model import Error, Run, Suggestion, Told
from epl_run.project import Project
from epl_run.recall import digests, landmarks, voices
from epl_run.recall.checking import Checked
from epl_run.recall.precedents.found import as_suggestion
from epl_run.recall.ranking import first_different, ranked_for, suggest
from epl_run.recall.sameness import edit_keys, opaque_key
from epl_run.store.patterns import PatternStore
from epl_run.store.setbacks import Trial


class Failure:
    """A stored run, with its errors at the lines where they are now."""

    def __init__(self, store: PatternStore, project: Project, run: Run) -> None:
        self.store = store
        self.project = project
        self.run = run
        self.checker = voices.Checker(project, project.folder_of(run.cwd))
        self.errors: list[Error] = []
        self._edited: set[Error] = set()  # the errors whose line is no longer there
        finder = landmarks.Finder(project, run.landmarks)
        for error in run.errors:
            moved = finder.moved(error)
            self.errors.append(moved or error)
            if moved is None:
                self._edited.add(error)

    @cached_property
    def suggestions(self) -> list[Suggestion]:
        """What the run told of, and then the other matches. None has a patch for code that has changed."""
        found = suggest(self.store, self.errors, self.project, self.run.command, self.checker.folder, with_silent=True)
        found = sorted(found + self.checker.check_in_turn(self._precedents()), key=lambda each: not each.is_promised)
        told = self._still_told()
        others = []
        for suggestion in found:
            if not any(_is_same(suggestion, each) for each in told):
                others.append(self._without_stale_plan(suggestion))
        if _has_newer_fix(others, told):
            return first_different(others + [voices.passed_over(each) for each in told])
        if told:
            others = [voices.passed_over(each) for each in others]
        return first_different(others, after=told)

    def candidates(self, error: Error) -> list[Suggestion]:
        stored = ranked_for(self.store, error, self.project, self.run.command)
        return stored + [each for each in self._precedents() if each.error == error]

    def _precedents(self) -> list[Suggestion]:
        pattern = self.run.precedent
        return [as_suggestion(pattern, self.errors[0])] if pattern and pattern.fixes and self.errors else []

    def plan(self, chosen: Suggestion, *, was_named: bool) -> Checked:
        """Check the suggestion again, from the start."""
        return self.checker.check(voices.unchecked(chosen), was_named=was_named)

    def edited_file(self) -> str | None:
        """Return the first error's file, if the line at fault is no longer there."""
        return self.errors[0].file if self.errors[0] in self._edited else None

    def what_changed(self, checked: Suggestion) -> str | None:
        """Return what has changed since the failure, if this is no longer the code or the patch that it had."""
        if checked.error in self._edited:
            return checked.error.file
        told = self.told_of(checked)
        if not told or not told.plan or told.plan == digests.of_plan(checked):
            return None
        for path, digest in told.files.items():
            if digests.of_file(self.project, path) != digest:
                return path
        return "the project or the stored fix"

    def told_of(self, suggestion: Suggestion) -> Told | None:
        for told in self.run.told:
            if told.fix_id == suggestion.fix_id and self._error_of(told) == suggestion.error:
                return told
        return None

    def as_told(self, told: Told) -> Suggestion | None:
        """Return the candidate that the run told of, unchecked, unless its fix has left the store."""
        error = self._error_of(told)
        if error is None:
            return None
        for candidate in self.candidates(error):
            if candidate.fix_id == told.fix_id:
                return candidate
        return None

    def trial_of(self, chosen: Suggestion) -> Trial:
        """Return what is kept of a fix that is applied or rejected."""
        edits = edit_keys(chosen.patch, chosen.commands)
        if not edits and (told := self.told_of(chosen)):
            edits = told.edits
        was_shown = chosen.fix_id in self.run.shown
        for suggestion in self.suggestions:
            if _is_same(suggestion, chosen) and suggestion.shown == "fix":
                was_shown = True
        return Trial(chosen.fix_id, chosen.fix.uid, opaque_key(chosen.error), edits, was_shown)

    def _error_of(self, told: Told) -> Error | None:
        if 0 <= told.error < len(self.errors):
            return self.errors[told.error]
        return None

    def _still_told(self) -> list[Suggestion]:
        """Return what the run told of, in the voice that it had, unless it has been rejected or taken back since."""
        standing = []
        for told in self.run.told:
            candidate = self.as_told(told)
            if not candidate or self.checker.objection_to(candidate):
                continue
            suggestion = self._without_stale_plan(self.checker.check(candidate).suggestion)
            suggestion = suggestion._replace(shown=told.voice, is_tools_own=told.is_tools_own)
            if told.voice == "hint":
                suggestion = suggestion._replace(is_promised=False)
            if not told.voice:
                suggestion = voices.silenced(suggestion, voices.PRINTED_BY_THE_TOOL)
            standing.append(suggestion)
        return standing

    def _without_stale_plan(self, suggestion: Suggestion) -> Suggestion:
        changed = self.what_changed(suggestion)
        if not changed:
            return suggestion
        return voices.unchecked(suggestion)._replace(doubt=f"{changed} has changed since that failure")


def _is_same(one: Suggestion, other: Suggestion) -> bool:
    return one.fix_id == other.fix_id and one.error == other.error


def _has_newer_fix(others: Sequence[Suggestion], told: Sequence[Suggestion]) -> bool:
    """Return whether the run had only a hint, and a fix has been stored or imported since."""
    had_only_a_hint = all(suggestion.shown == "hint" for suggestion in told)
    return had_only_a_hint and any(suggestion.shown == "fix" for suggestion in others)
