"""What the rounds of `epl apply --all` say of the fixes that they made."""

from collections.abc import Sequence

from epl_run.learning import credit, feedback, settling
from epl_run.model import Error, Run
from epl_run.project import Project
from epl_run.recall.replaying.steps import Part
from epl_run.store import cycles
from epl_run.store.opening import store_of
from epl_run.store.patterns import PatternStore
from epl_run.store.undo_log import FixMade


def as_fixes_made(parts: Sequence[Part]) -> list[FixMade]:
    """Undoing an edit says something only about an error that was met here."""
    made = []
    for part in parts:
        trial = part.trial if part.mends else None
        made.append(FixMade(part.suggestion.fix_id, part.suggestion.error.category, trial))
    return made


def note_applied(project: Project, failed: Run, parts: Sequence[Part]) -> None:
    for part in parts:
        if part.mends:
            feedback.note_applied(project, failed, part.trial)


def note_helped(
    own: PatternStore, project: Project, parts: Sequence[Part], gone: Sequence[Error], credited: set[str]
) -> None:
    """Count each fix once, and keep the open cycles from learning epl's own patch. `credited` gains the fixes' uids."""
    with cycles.locked(project):
        open_cycles = cycles.of_project(project)
        for cycle in open_cycles:
            credited.update(cycle.credited)
        for part in parts:
            fix, pattern = part.suggestion.fix, part.suggestion.pattern
            if part.mends and fix.uid not in credited:
                credited.add(fix.uid)
                credit.count_as_worked(store_of(pattern.id, project, own), pattern.id, fix.uid)
        for cycle in open_cycles:
            cycle = settling.with_errors_settled(cycle, gone)
            cycles.save(cycle._replace(credited=tuple(sorted(credited))))


def note_rolled_back(own: PatternStore, project: Project, parts: Sequence[Part]) -> None:
    for part in parts:
        if part.mends:
            store = store_of(part.suggestion.pattern.id, project, own)
            feedback.note_rolled_back(store, project, part.suggestion, part.trial)
