"""Find for certain which hunks cause an error, by running the command on subsets of them in a scratch copy."""

from collections.abc import Callable
from typing import NamedTuple

from epl_run.causes.inquiry import Inquiry
from epl_run.changes.compare import compare
from epl_run.changes.edits import Edit
from epl_run.changes.file_change import FileChange
from epl_run.config import Config
from epl_run.diagnostics.capture import Capture
from epl_run.diagnostics.reading import Reading
from epl_run.model import Error
from epl_run.problems import Problem
from epl_run.repair import rerun
from epl_run.repair.minimize import smallest
from epl_run.repair.scratch import Scratch
from epl_run.repair.scratch_folder import scratch_folder
from epl_run.signatures.signature import identity, signature

# So many of the likeliest hunks are tried alone, before any are tried together.
TRIED_ALONE = 3

Errors = tuple[Error, ...]


class Proof(NamedTuple):
    causes: list[Edit]
    runs: int
    doubt: str | None = None  # why nothing is proven, or not all


class _OutOfRuns(Exception):
    pass


def prove(inquiry: Inquiry, config: Config, max_runs: int, seconds: float, advance: Callable[[int], None]) -> Proof:
    """A run may take `seconds`, and `advance` is told of each."""
    failed = inquiry.failed
    hunks = [suspect.edit for suspect in inquiry.suspects if suspect.kind != "environment" and suspect.edit]
    hunks = [hunk for hunk in hunks if hunk.change.is_text]
    try:
        rerun.check_runnable(failed.command, keeps_running=failed.round is not None)
        if not hunks:
            raise Problem("no text in the project's files has changed, so there is nothing to try")
        with scratch_folder() as folder:
            edits = hunks + _made_since_the_failure(inquiry, {hunk.path for hunk in hunks})
            place = inquiry.project.folder_of(failed.cwd)
            scratch = Scratch(inquiry.project, folder, failed.command, place, edits, seconds)

            def errors_with(chosen: list[Edit]) -> Errors | None:
                errors = _errors_with(chosen, scratch, config)
                advance(1)
                return errors

            return _Search(inquiry.error, hunks, errors_with, max_runs).proof()
    except Problem as problem:
        return Proof([], runs=0, doubt=str(problem))


def _made_since_the_failure(inquiry: Inquiry, but_in: set[str]) -> list[Edit]:
    """No run has these, so the copy is as the project was when it failed."""
    now = inquiry.snapshots.take(None)
    changes: list[FileChange] = compare(inquiry.snapshots, inquiry.at_failure, now)
    return [Edit(change, of_file=True) for change in changes if change.is_text and change.old_path not in but_in]


def _errors_with(chosen: list[Edit], scratch: Scratch, config: Config) -> Errors | None:
    """Return no errors if it passes, and None if it runs out of time."""
    capture = Capture()
    status = scratch.run(chosen, capture.add)
    if not status:
        return None if status is None else ()
    return Reading(capture.output(), scratch.copy, scratch.cwd, tuple(scratch.command), config.formats).errors(status)


class _Search:
    """`hunks` has the likeliest first. With none of them, the files are as they were at the pass."""

    def __init__(
        self, error: Error, hunks: list[Edit], errors_with: Callable[[list[Edit]], Errors | None], max_runs: int
    ) -> None:
        self._error = error
        self._hunks = hunks
        self._run = errors_with
        self._max_runs = max_runs
        self._results: dict[frozenset[Edit], Errors | None] = {}
        self._has_steady_values = False

    def proof(self) -> Proof:
        causes: list[Edit] = []
        try:
            doubt = self._why_the_copy_shows_nothing()
            rest = [] if doubt else self._hunks
            # Several causes may each bring the error by themselves.
            while rest and self._fails_alike(rest):
                causes += smallest(self._few_that_fail(rest), self._fails_alike)
                rest = [hunk for hunk in rest if hunk not in causes]
        except _OutOfRuns:
            doubt = f"{self._max_runs} runs were too few to {'rule out another' if causes else 'find the'} cause"
        return Proof(causes, len(self._results), doubt)

    def _why_the_copy_shows_nothing(self) -> str | None:
        with_all = self._errors_with(self._hunks)
        if not self._fails_alike(self._hunks):
            return f"the copy cannot reproduce the error: there the command {_outcome(with_all)}"
        self._has_steady_values = any(other.message == self._error.message for other in with_all or ())

        with_none = self._errors_with([])
        if self._fails_alike([]):
            return (
                "the copy cannot reproduce the pass: it has the same error with every change taken back. The cause "
                "may be in the environment, or the command may load the real files, as an editable install does"
            )
        are_there_anyway = with_none is not None and set(map(identity, with_none)) <= set(map(identity, with_all or ()))
        if not are_there_anyway:
            return f"the copy cannot reproduce the pass: with every change taken back, it {_outcome(with_none)}"
        return None

    def _few_that_fail(self, hunks: list[Edit]) -> list[Edit]:
        for hunk in hunks[:TRIED_ALONE]:
            if self._fails_alike([hunk]):
                return [hunk]
        count = TRIED_ALONE
        while not self._fails_alike(hunks[:count]):
            count *= 2
        return hunks[:count]

    def _fails_alike(self, chosen: list[Edit]) -> bool:
        return any(map(self._is_the_error, self._errors_with(chosen) or ()))

    def _is_the_error(self, other: Error) -> bool:
        """An assertion must be the same one, with the same values unless those differ from run to run."""
        if identity(other) != identity(self._error):
            return False
        if not signature(other.message).vague:
            return True
        has_same_values = other.message == self._error.message or not self._has_steady_values
        return has_same_values and other.source.strip() == self._error.source.strip()

    def _errors_with(self, chosen: list[Edit]) -> Errors | None:
        subset = frozenset(chosen)
        if subset not in self._results:
            if len(self._results) >= self._max_runs:
                raise _OutOfRuns
            self._results[subset] = self._run(chosen)
        return self._results[subset]


def _outcome(errors: Errors | None) -> str:
    if errors is None:
        return "runs out of time"
    if not errors:
        return "passes"
    return f"fails in another way ({errors[0].message})"
