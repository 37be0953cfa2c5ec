"""Decide what to tell the person about a failure, and remember what they were told."""

from collections.abc import Sequence

from epl_run.changes.unseen import changed_ns
from epl_run.learning import feedback
from epl_run.model import Error, Run, Suggestion, Told, total
from epl_run.pipeline.news import Advice
from epl_run.project import Project
from epl_run.recall.ranking import suggest
from epl_run.recall.sameness import edit_keys
from epl_run.recall.undone import undone_in
from epl_run.recall.voices import Checker
from epl_run.records import diffs
from epl_run.signatures.signature import signature
from epl_run.store import cycles, last_failure
from epl_run.store.cycles import Cycle
from epl_run.store.patterns import PatternStore
from epl_run.store.project_ids import Clones


def advice_for(store: PatternStore, project: Project, run: Run, cycle: Cycle | None, output: Sequence[str]) -> Advice:
    """`output` has the lines that the command printed."""
    suggestions = suggest(store, run.errors, project, run.command, project.folder_of(run.cwd), output=output)
    if not any(suggestion.shown == "fix" or suggestion.is_tools_own for suggestion in suggestions):
        suggestions = _from_history(project, run, cycle) or suggestions
    advice = Advice(
        project.root,
        suggestions=[suggestion for suggestion in suggestions if suggestion.shown],
        withheld=[suggestion for suggestion in suggestions if not suggestion.shown],
    )
    if advice.fixes and _was_shown_before(advice.fixes[0], cycle):
        return advice._replace(is_reminder=True)
    if advice.fixes and _was_learned_here(advice.fixes[0], project):
        advice = advice._replace(undone_in=undone_in(project, advice.fixes[0].fix))
    if not is_repeat(run.errors[0], cycle):
        known = store.patterns_for(run.errors[0], run.command)
        advice = advice._replace(times_went_away=sum(total(pattern.went_away) for pattern in known))
    return advice


def _from_history(project: Project, run: Run, cycle: Cycle | None) -> list[Suggestion]:
    if _was_searched_in_vain(project, run, cycle):
        return []
    from epl_run.recall import precedents  # not at the top, as a stored fix makes it needless

    found = precedents.search(Checker(project, project.folder_of(run.cwd)), run.errors[0], precedents.IN_A_RUN)
    return [found] if found else []


def _was_searched_in_vain(project: Project, run: Run, cycle: Cycle | None) -> bool:
    """A typo may take several runs to find, and only the first should wait for git."""
    before = last_failure.load(project) if is_repeat(run.errors[0], cycle) else None
    if before is None or before.was_quiet or before.precedent or before.errors[:1] != run.errors[:1]:
        return False
    return changed_ns(f"{project.git_folder()}/logs/HEAD") in range(1, before.started_ns)


def remember_shown(project: Project, run: Run, advice: Advice | None, cycle: Cycle | None) -> None:
    """Keep the failure for `epl last` and `epl apply`, and tell its cycle which fixes were shown."""
    if advice:
        run = _with_what_was_told(project, run, advice)
    last_failure.save(project, run._replace(was_quiet=advice is None))
    if cycle is None:
        return
    if advice:
        feedback.note_shown(project, run, advice.fixes, cycle)
    if run.shown:
        cycles.change(cycle, lambda current: _with_fixes_shown(current, run))


def _with_fixes_shown(cycle: Cycle, run: Run) -> Cycle:
    for told in run.told:
        if told.voice == "fix":
            cycle = cycle.with_offer(told.fix_id, told.edits)
    return cycle._replace(shown=tuple(dict.fromkeys(cycle.shown + run.shown)))


def _with_what_was_told(project: Project, run: Run, advice: Advice) -> Run:
    suggestions = [*advice.suggestions, *advice.withheld]
    if not suggestions:
        return run
    from epl_run.recall import landmarks

    return run._replace(
        precedent=next((each.pattern for each in suggestions if each.fix.source == "repository"), None),
        shown=tuple(fix.fix_id for fix in advice.fixes),
        told=tuple(_told(project, run, suggestion) for suggestion in suggestions),
        landmarks=landmarks.of_stacks(project, [suggestion.error for suggestion in suggestions]),
    )


def _told(project: Project, run: Run, suggestion: Suggestion) -> Told:
    from epl_run.recall import digests

    paths = [file.name for file in diffs.parse(suggestion.patch or "")]
    return Told(
        suggestion.fix_id,
        error=run.errors.index(suggestion.error),
        voice=suggestion.shown,
        is_tools_own=suggestion.is_tools_own,
        plan=digests.of_plan(suggestion),
        edits=edit_keys(suggestion.patch, suggestion.commands),
        files={path: digests.of_file(project, path) for path in paths},
    )


def _was_shown_before(best: Suggestion, cycle: Cycle | None) -> bool:
    if cycle is None:
        return False
    return best.fix_id in cycle.shown and is_repeat(best.error, cycle)


def _was_learned_here(best: Suggestion, project: Project) -> bool:
    """Return whether the fix was learned in this project, for this very name."""
    return best.fix.source != "repository" and Clones(project).learned(best.fix) and not best.learned_for


def is_repeat(error: Error, cycle: Cycle | None) -> bool:
    """Return whether an earlier attempt of the cycle had this error."""
    if cycle is None:
        return False
    exact = signature(error.message).exact
    for attempt in cycle.attempts[:-1]:
        if any(signature(earlier.message).exact == exact for earlier in attempt.run.errors):
            return True
    return False
