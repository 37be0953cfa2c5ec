"""Cut a stored fix down to the edits that its command is proven to need."""

import os

from epl_run.changes import patch
from epl_run.changes.edits import TextChange, rejoined
from epl_run.learning import summary
from epl_run.learning.fixes import notes_on_unpatched
from epl_run.model import Fix, Pattern
from epl_run.problems import Problem
from epl_run.project import Project
from epl_run.records import diffs
from epl_run.repair import minimize, rerun
from epl_run.repair.minimize import Experiment, Proof
from epl_run.store.patterns import PatternStore

_CAPPED_NOTE = "The cap on runs was reached, so fewer changes may do."


def choose_fix(store: PatternStore, reference: str | None) -> tuple[Pattern, Fix]:
    """Return the fix that is named, else the named pattern's latest, else the latest of this project."""
    if not reference:
        return _latest_of_project(store, Project.here().root)
    pattern, fix = store.resolve(reference)
    if fix:
        return pattern, fix
    return pattern, _latest_of_pattern(pattern, Project.here().root)


def _latest_of_project(store: PatternStore, root: str) -> tuple[Pattern, Fix]:
    def recency(candidate: tuple[Pattern, Fix]) -> tuple[str, str, int]:
        pattern, fix = candidate
        return fix.learned_at or "", pattern.id, fix.number

    candidates = []
    for pattern in store.all():
        for fix in pattern.fixes:
            if fix.diff and fix.project_path == root:
                candidates.append((pattern, fix))
    if not candidates:
        raise Problem("no fix with a diff has been learned in this project")
    return max(candidates, key=recency)


def _latest_of_pattern(pattern: Pattern, root: str) -> Fix:
    """Return the latest fix with a diff. One that was learned in this project comes first."""
    candidates = [fix for fix in pattern.fixes if fix.diff]
    if not candidates:
        raise Problem(f"{pattern.id} has no fix with a diff")
    return max(candidates, key=lambda fix: (fix.project_path == root, fix.learned_at or "", fix.number))


def experiment_for(store: PatternStore, pattern: Pattern, fix: Fix) -> Experiment:
    """Work out which edits are to be tried, or raise Problem if this fix cannot be tried on this machine."""
    rerun.check_runnable(fix.command, keeps_running=fix.command_keeps_running)
    if not fix.project_path or not os.path.isdir(fix.project_path):
        name = fix.project or "a project"
        raise Problem(f"{pattern.fix_id(fix)} was learned in {name}, which is not on this machine")
    project = Project(fix.project_path)
    edits = minimize.edits_in_tree(project, fix)

    # The command needs the cycle's other fixes too, but they are not this error's, so they stay in place.
    other_changes = _changes_of_other_fixes(store, fix)
    candidates = []
    always_applied = []
    for edit in edits:
        if not edit.of_file and any(_is_part_of(edit.text_change, change) for change in other_changes):
            always_applied.append(edit)
        else:
            candidates.append(edit)
    return Experiment(project, fix, rejoined(candidates), always_applied)


def _is_part_of(part: TextChange, whole: TextChange) -> bool:
    return part.path in whole.path and part.removed in whole.removed and part.added in whole.added


def _changes_of_other_fixes(store: PatternStore, fix: Fix) -> set[TextChange]:
    if not fix.full_diff:  # its cycle changed nothing else
        return set()
    changes = set()
    for pattern in store.all():
        for other in pattern.fixes:
            if other.project_path == fix.project_path and other.uid != fix.uid:
                changes |= _changes_of(other)
    return changes - _changes_of(fix)


def _changes_of(fix: Fix) -> set[TextChange]:
    changes = set()
    for file in diffs.parse(fix.diff):
        for block in file.blocks:
            changes.add(TextChange(file.name, "".join(block.removed), "".join(block.added)))
    return changes


def save_proven(store: PatternStore, pattern: Pattern, fix: Fix, proof: Proof) -> tuple[Pattern, Fix]:
    """Store the fix with only the edits that are needed. Return its pattern and the fix as they then are."""
    proven = _cut_down(fix, proof)
    saved = store.change(pattern.id, lambda current: current.with_fix(proven))
    return saved or pattern, proven


def _cut_down(fix: Fix, proof: Proof) -> Fix:
    if fix.source == "learned":  # words that a person wrote stay
        fix = fix._replace(
            summary=summary.summarize(proof.needed, fix.commands),
            example=summary.example(proof.needed, fix.commands),
        )

    diff = patch.unified_diff(proof.needed)
    full_diff = fix.full_diff or fix.diff
    if full_diff == diff:
        full_diff = ""

    # A file that is known by name only was in place for every run, so nothing shows that the fix can do without it.
    tried = {path for file in diffs.parse(fix.full_diff or fix.diff) for path in (file.old_path, file.path)}
    paths = set(fix.files) - tried
    for edit in proof.needed:
        paths |= {edit.change.old_path, edit.path}

    files = tuple(sorted(paths))
    notes = notes_on_unpatched(files, diff)
    if proof.is_capped:
        notes += (_CAPPED_NOTE,)
    return fix._replace(diff=diff, full_diff=full_diff, files=files, proven=True, notes=notes)
