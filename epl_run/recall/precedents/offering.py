"""Make what a commit did a fix for the error at hand, and have it checked like any other."""

from contextlib import suppress

from epl_run import redact
from epl_run.changes.edits import Edit, edits_of
from epl_run.changes.file_change import FileChange
from epl_run.changes.patch import unified_diff
from epl_run.model import Error, Fix, Pattern, Suggestion
from epl_run.project import Project, short_key
from epl_run.recall.precedents import arguments, fates, moves, renames, signatures
from epl_run.recall.precedents.fates import Fate
from epl_run.recall.precedents.found import as_suggestion
from epl_run.recall.precedents.wanted import Wanted
from epl_run.recall.voices import Checker
from epl_run.repair import adapting
from epl_run.repair.situation import Situation
from epl_run.repair.workspace import Declined, Workspace
from epl_run.signatures.signature import signature
from epl_run.syntax.tokens import is_import
from epl_run.syntax.words import has_word
from epl_run.system import clock
from epl_run.system.git_command import ask

MAX_CALLERS_TRIED = 3
MAX_OTHER_NAMES = 10
MAX_SUBJECT = 200


def offer(checker: Checker, error: Error, wanted: Wanted, fate: Fate) -> Suggestion | None:
    patch = _patch_by_the_fate(checker.project, error, wanted, fate) or _patch_by_a_caller(checker, error, fate)
    if not patch:
        return None
    (checked,) = checker.check_in_turn([as_suggestion(_pattern(checker.project, error, fate, patch), error)])
    return checked if checked.is_promised else None


def _patch_by_the_fate(project: Project, error: Error, wanted: Wanted, fate: Fate) -> str | None:
    workspace = Workspace(project)
    try:
        if wanted.kind == "call":
            arguments.plan(workspace, error, fate.name, _changed_calls(fate, fate.name))
        elif fate.moves:
            _plan_moves(workspace, error.file or "", fate)
        else:
            _plan_rename(workspace, error, fate)
        return workspace.diff()
    except Declined:
        return None


def _plan_moves(workspace: Workspace, path: str, fate: Fate) -> None:
    moves.plan(workspace, path, fate.moves)
    lines = workspace.lines(path)
    replaced = [line for splice in workspace.splices for line in lines[splice.start : splice.stop]]
    if not has_word("".join(replaced), fate.name):
        raise Declined("other imports of the file can follow, but not the one at fault")
    _let_other_imports_follow(workspace, path, fate)


def _plan_rename(workspace: Workspace, error: Error, fate: Fate) -> None:
    if not fate.old or not fate.new or _needs_other_arguments(fate):
        raise Declined("no new name alone takes its place")
    renames.plan(workspace, error, fate.old, fate.new)
    _let_other_imports_follow(workspace, error.file or "", fate)


def _let_other_imports_follow(workspace: Workspace, path: str, fate: Fate) -> None:
    """A commit seldom moves one name alone, and the command would fail on the next."""
    if not workspace.splices or not renames.imports_each_name(path):
        return
    for name in renames.names_imported_in_vain(workspace.as_planned(), path)[:MAX_OTHER_NAMES]:
        other = fates.of_name(workspace, fate.commit, fate.changes, Wanted("name", name), path)
        if other and other.old and other.new and not _needs_other_arguments(other):
            step = workspace.as_planned()
            with suppress(Declined):
                renames.plan_import(step, path, other.old, other.new)
                workspace.rewrite(path, step.planned_text(path))


def _changed_calls(fate: Fate, new_name: str) -> list[arguments.Pair]:
    return [pair for change in fate.changes for pair in signatures.changed_calls(change, fate.name, new_name)]


def _needs_other_arguments(fate: Fate) -> bool:
    """A new name alone would only bring the next error, or none and a wrong result."""
    assert fate.old and fate.new
    return fate.old.parameters != fate.new.parameters and bool(_changed_calls(fate, fate.new.name))


def _patch_by_a_caller(checker: Checker, error: Error, fate: Fate) -> str | None:
    """Carry over the commit's edit of one caller as a stored fix is carried. That serves the other languages."""
    has_moved = fate.moves or (fate.old and fate.new and fate.old.path != fate.new.path)
    if not has_moved or renames.imports_each_name(error.file or ""):
        return None
    callers = [change for change in fate.changes if change.is_edited_in_place and _edits_about(change, fate)]
    callers.sort(key=lambda change: (change.path != error.file, len(_edits_about(change, fate))))
    for caller in callers[:MAX_CALLERS_TRIED]:
        edits = _edits_about(caller, fate)
        fix = Fix("", diff=unified_diff(edits), project_path=checker.project.root)
        situation = Situation(
            Workspace(checker.project), fix, _error_in(edits, error, fate), error, checker.folder, "same"
        )
        with suppress(Declined):
            adapting.plan(situation, was_named=False)
            if set(situation.workspace.result()) == {error.file}:
                return situation.workspace.diff()
    return None


def _edits_about(change: FileChange, fate: Fate) -> list[Edit]:
    if fate.old and change.old_path == fate.old.path:
        return []
    edits = edits_of([change])
    return [edit for edit in edits if has_word("".join(edit.unmasked.removed + edit.unmasked.added), fate.name)]


def _error_in(edits: list[Edit], error: Error, fate: Fate) -> Error:
    """Return the error that this caller would have had, had the commit left it alone."""
    change = edits[0].change
    numbers = [
        number for edit in edits for number in range(edit.start, edit.stop) if has_word(change.old[number], fate.name)
    ]
    alike = [number for number in numbers if is_import(change.old[number]) == is_import(error.source)]
    number = next(iter(alike + numbers), edits[0].start)
    source = "".join(change.old[number : number + 1]).strip()
    return error._replace(file=change.old_path, line=number + 1, column=None, stack=(), source=source, context="")


def _pattern(project: Project, error: Error, fate: Fate, patch: str) -> Pattern:
    """Its diff is the patch for here, so `epl apply` needs no second search."""
    logged = ask(project.root, "log", "-1", "--no-show-signature", "--format=%ct %s", fate.commit) or b"0"
    seconds, _, subject = logged.decode(errors="replace").strip().partition(" ")
    fix = Fix(
        summary=_what_it_did(fate),
        number=1,
        uid=short_key(f"{fate.commit} {fate.name}"),
        source="repository",
        learned_at=clock.stamp(int(seconds)),
        project=project.name,
        project_path=project.root,
        files=(error.file or "",),
        commit_subject=redact.mask(subject)[:MAX_SUBJECT],
        diff=patch,
        error=error,
    )
    return Pattern(
        id=f"git-{fate.commit[:7]}",
        uid=fate.commit,
        category=error.category,
        error_normalized=signature(error.message).normalized,
        error_raw_example=error.message,
        error_code=error.code,
        fixes=(fix,),
    )


def _what_it_did(fate: Fate) -> str:
    if not fate.old or not fate.new:
        old, new = next((old, new) for old, new in fate.moves.items() if fate.name in old)
        return f"Moved {old} to {new}"
    if fate.old.name != fate.new.name:
        return f"Renamed `{fate.old.name}` to `{fate.new.name}` in {fate.new.path}"
    if fate.old.path != fate.new.path:
        return f"Moved `{fate.name}` from {fate.old.path} to {fate.new.path}"
    return f"Changed the parameters of `{fate.name}` in {fate.new.path}"
