"""Find which of a cycle's edits matter, by trying subsets in a scratch copy."""

import math
from collections.abc import Callable
from typing import NamedTuple

from epl_run import redact
from epl_run.changes.edits import Edit, edits_of
from epl_run.changes.file_change import FileChange
from epl_run.model import Fix
from epl_run.problems import Problem
from epl_run.project import Project
from epl_run.records import diffs
from epl_run.repair import exact
from epl_run.repair.scratch import Scratch
from epl_run.repair.scratch_folder import scratch_folder
from epl_run.repair.workspace import Declined, File, Workspace, as_content

Passes = Callable[[list[Edit]], bool]


class Experiment(NamedTuple):
    """The question: which of the `candidates` does the fix's command need?"""

    project: Project
    fix: Fix
    candidates: list[Edit]
    always_applied: list[Edit]


class Proof(NamedTuple):
    needed: list[Edit]
    runs: int
    is_capped: bool  # whether a subset went untried for lack of runs


def edits_in_tree(project: Project, fix: Fix) -> list[Edit]:
    """Return the cycle's edits, worked out by taking its diff back from the files as they are now."""
    patches = diffs.parse(fix.full_diff or fix.diff)
    if not patches:
        raise Problem("this fix has no diff to minimize")
    if any(_removes_a_secret(patch) for patch in patches):
        raise Problem("this fix replaced a secret, which was not stored, so the failure cannot be brought back")

    workspace = Workspace(project)
    try:
        for patch in patches:
            exact.plan(workspace, exact.reverse(patch))
    except Declined as reason:
        raise Problem(f"the project no longer reads as it did after the fix: {reason}") from None
    reverted = workspace.result()
    return edits_of([_change_of(patch, workspace, reverted) for patch in patches])


def _removes_a_secret(patch: diffs.FilePatch) -> bool:
    return any(redact.MASK in "\n".join(block.removed) for block in patch.blocks)


def _change_of(patch: diffs.FilePatch, workspace: Workspace, reverted: dict[str, File | None]) -> FileChange:
    before = None
    if patch.old_path:
        before = reverted.get(patch.old_path, workspace.file(patch.old_path))
    after = None
    if patch.path:
        after = workspace.file(patch.path)
    return FileChange(patch.name, as_content(before), as_content(after), patch.old_path or "")


def prove(experiment: Experiment, max_runs: int, seconds: float, advance: Callable[[int], None]) -> Proof:
    """Find the edits that are needed. A run may take `seconds`, and `advance` is told of each."""
    all_edits = experiment.candidates + experiment.always_applied
    with scratch_folder() as folder:
        scratch = Scratch(experiment.project, folder, experiment.fix.command, experiment.fix.folder, all_edits, seconds)

        def run_with(chosen: list[Edit]) -> bool:
            has_passed = scratch.passes(chosen + experiment.always_applied)
            advance(1)
            return has_passed

        trials = _Trials(run_with, max_runs)
        if trials.passes([]):
            raise Problem("in the copy the command passes even without the changes, so nothing can be proven")
        if not trials.passes(experiment.candidates):
            raise Problem("in the copy the command fails even with the changes, so nothing can be proven")
        needed = smallest(experiment.candidates, trials.passes)
    return Proof(needed, runs=len(trials.verdicts), is_capped=trials.is_capped)


class _Trials:
    """Runs each subset at most once. Past `max_runs`, a subset that has not been run counts as failing."""

    def __init__(self, run_with: Passes, max_runs: int) -> None:
        self.run_with = run_with
        self.max_runs = max_runs
        self.verdicts: dict[frozenset[Edit], bool] = {}
        self.is_capped = False

    def passes(self, chosen: list[Edit]) -> bool:
        subset = frozenset(chosen)
        if subset not in self.verdicts:
            if len(self.verdicts) >= self.max_runs:
                self.is_capped = True
                return False
            self.verdicts[subset] = self.run_with(chosen)
        return self.verdicts[subset]


def smallest(edits: list[Edit], passes: Passes) -> list[Edit]:
    """Return a passing set from which no one edit can be left out. This is delta debugging."""
    parts = 2
    while len(edits) > 1:
        size = math.ceil(len(edits) / parts)
        chunks = [edits[start : start + size] for start in range(0, len(edits), size)]
        if chunk := _passing_chunk(chunks, passes):
            edits = chunk
            parts = 2
        elif rest := _passing_rest(edits, chunks, passes):
            edits = rest
            parts = max(parts - 1, 2)
        elif size == 1:
            break
        else:
            parts = min(2 * parts, len(edits))
    return edits


def _passing_chunk(chunks: list[list[Edit]], passes: Passes) -> list[Edit] | None:
    for chunk in chunks:
        if passes(chunk):
            return chunk
    return None


def _passing_rest(edits: list[Edit], chunks: list[list[Edit]], passes: Passes) -> list[Edit] | None:
    """Return the edits without the first chunk that can be left out."""
    for chunk in chunks:
        rest = [edit for edit in edits if edit not in chunk]
        if passes(rest):
            return rest
    return None
