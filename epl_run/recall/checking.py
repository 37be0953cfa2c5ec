"""Adapt a suggestion to the error at hand, check it against the project, and decide how to tell of it."""

import re
from typing import NamedTuple

from epl_run.changes import kinds
from epl_run.model import Suggestion, Voice
from epl_run.recall.likeness import ALIKE, code_likeness, is_same_place
from epl_run.records import diffs
from epl_run.repair import adapting, counterpart_files, whereabouts
from epl_run.repair.situation import Situation
from epl_run.repair.workspace import Contradicted, Declined, Misplaced, Unlike, Unproven, Workspace
from epl_run.signatures.breadth import is_assertion, is_generic
from epl_run.syntax.tokens import tokens

# "`BaseSettings` has been moved to the `pydantic-settings` package"
_MOVED_TO_A_PACKAGE = r"moved to (?:the )?[`'\"]([@\w./-]+)[`'\"] package"


class Checked(NamedTuple):
    suggestion: Suggestion  # with what the check found
    workspace: Workspace | None  # the plan that its patch shows


def check(suggestion: Suggestion, workspace: Workspace, folder: str, *, was_named: bool = False) -> Checked:
    """`folder` is where the command ran. A fix that the person named need only have a place here, and parse."""
    fix = suggestion.fix
    learned = suggestion.pattern.error_of(fix)
    situation = Situation(workspace, fix, learned, suggestion.error, folder, suggestion.kinship)
    try:
        checked = _adapted(suggestion, situation, was_named=was_named)
    except Declined as refusal:
        voice = _voice_without_a_plan(suggestion, situation, refusal)
        return Checked(suggestion._replace(shown=voice, doubt=str(refusal)), None)
    doubt = None if was_named else _doubt_despite_a_plan(checked, situation)
    if doubt:
        voice = _voice_without_a_plan(suggestion, situation, doubt)
        return Checked(suggestion._replace(shown=voice, doubt=str(doubt)), None)
    return checked


def _adapted(suggestion: Suggestion, situation: Situation, *, was_named: bool) -> Checked:
    """Return the suggestion with its patch and commands for here, or raise Declined."""
    fix = suggestion.fix
    suggestion = suggestion._replace(shown="fix", is_promised=True)
    # The new import is right even before its package is installed, which is the next error's fix.
    situation.workspace.awaited.update(re.findall(_MOVED_TO_A_PACKAGE, situation.error.message))
    if not fix.commands:
        adapting.plan(situation, was_named=was_named)
        return Checked(suggestion._replace(patch=situation.workspace.diff()), situation.workspace)

    # Most fixes have no commands, and this import takes half as long as Python's start.
    from epl_run.repair.command_lines import adapting as command_lines

    adapted = command_lines.adapt(situation)
    suggestion = suggestion._replace(
        is_guess=adapted.is_guess,
        is_promised=adapted.is_runnable,
        warning=adapted.risk.warning,
        is_withheld=adapted.risk.is_too_high,
    )
    # A script may run `commands` where the failure was, so they hold nothing that might belong elsewhere.
    if not adapted.risk.lacks_a_folder:
        suggestion = suggestion._replace(commands=adapted.commands, placed_commands=adapted.placed)
    if not fix.diff or adapted.is_guess:
        return Checked(suggestion, None)
    situation.workspace.awaited |= adapted.packages
    try:
        _plan_beside_commands(situation, was_named=was_named)
    except Declined as refusal:
        if adapted.needs_the_patch or _edits_source(situation) or _edits_imports(situation):
            raise
        # What an installer or a generator wrote there, it will write here.
        return Checked(suggestion._replace(doubt=f"its patch is left to its commands: {refusal}"), None)
    return Checked(suggestion._replace(patch=situation.workspace.diff()), situation.workspace)


def _plan_beside_commands(situation: Situation, *, was_named: bool) -> None:
    """Each project lists its dependencies in its own way, and an install does its work without that edit."""
    try:
        adapting.plan(situation, was_named=was_named)
    except Declined:
        lists = [path for path in situation.fix.files if kinds.lists_dependencies(path)]
        if not lists or not situation.workspace.awaited or not _edits_imports(situation):
            raise
        situation.workspace.forget_plans()
        adapting.plan(situation, was_named=was_named, leaving_out=lists)


def _edits_imports(situation: Situation) -> bool:
    """No installer does that, even in a file of settings."""
    from epl_run.repair.importing.carrying import is_import_block

    return any(is_import_block(file, block) for file in diffs.parse(situation.fix.diff) for block in file.blocks)


def _edits_source(situation: Situation) -> bool:
    edited = [file.name for file in diffs.parse(situation.fix.diff) if file.old_path and file.blocks]
    return not all(map(counterpart_files.holds_settings, edited))


def _doubt_despite_a_plan(checked: Checked, situation: Situation) -> Declined | None:
    suggestion = checked.suggestion
    if situation.is_proven:
        return None
    if suggestion.confidence == "low":
        return Contradicted("the errors have too little in common")
    if suggestion.kinship == "other cause" and not _is_same_failure(situation):
        return Contradicted("its error differs from this one in what tells the cause")
    if not suggestion.patch and is_generic(suggestion.error) and not _has_more_in_common(suggestion, situation):
        return Declined("this error has many causes, and nothing else is in common")
    return None


def _is_same_failure(situation: Situation) -> bool:
    """A test may fail with other values once the same bug is back."""
    return _is_at_the_same_place(situation) and is_assertion(situation.error)


def _voice_without_a_plan(suggestion: Suggestion, situation: Situation, refusal: Declined) -> Voice | None:
    if suggestion.kinship == "other cause" or suggestion.confidence == "low" or _speaks_against(refusal, situation):
        return None
    fix = suggestion.fix
    is_same = suggestion.kinship == "same"
    is_advice = not fix.diff and not fix.commands and fix.kind == "change"
    if is_generic(suggestion.error):
        if is_same and is_advice and _is_at_the_same_place(situation):
            return "fix"
        has_a_place = isinstance(refusal, Unproven)
        return "hint" if has_a_place or _has_more_in_common(suggestion, situation) else None
    is_a_setting = bool(fix.diff) and not fix.commands and not _edits_source(situation)
    if is_same and (is_advice or (is_a_setting and not isinstance(refusal, Misplaced))):
        return "fix"
    return "hint"


def _speaks_against(refusal: Declined, situation: Situation) -> bool:
    from epl_run.repair.objections import rivals  # a fix that holds does without it

    error = situation.error
    if isinstance(refusal, Contradicted) or rivals.slip_in(situation):
        return True
    if isinstance(refusal, Misplaced) and is_assertion(error):  # the bug that it mended is not back
        return whereabouts.is_same_project(situation)
    return isinstance(refusal, Unlike) and is_generic(error)


def _is_at_the_same_place(situation: Situation) -> bool:
    return whereabouts.is_same_project(situation) and is_same_place(situation.learned, situation.error)


def _has_more_in_common(suggestion: Suggestion, situation: Situation) -> bool:
    """Return whether more than the words of a generic error agree: its place, its names or the code at fault."""
    learned, error = situation.learned, situation.error
    if _is_at_the_same_place(situation):
        return True
    if is_assertion(error):
        return bool(error.source) and tokens(learned.source) == tokens(error.source)
    has_same_names = suggestion.kinship == "same" and bool(situation.slots)
    return has_same_names or code_likeness(learned, error) >= ALIKE
