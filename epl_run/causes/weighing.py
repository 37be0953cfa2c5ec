"""How likely each hunk is to have caused an error.

Taking the cause back would be a fix, so each hunk is turned round and judged as `learning/` judges a fix.
"""

import os
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from epl_run.causes import reshaping
from epl_run.causes.suspect import Suspect, Tie
from epl_run.changes import kinds
from epl_run.changes.edits import Edit
from epl_run.changes.file_change import FileChange
from epl_run.learning import side_work, suspects
from epl_run.learning.clues import Clues, Evidence
from epl_run.learning.edit_code import is_cosmetic
from epl_run.learning.edit_traits import changes_only_imports, is_new_code
from epl_run.learning.viewpoint import FAR, Viewpoint
from epl_run.model import Error
from epl_run.project import Project
from epl_run.syntax import languages

MAX_HUNKS_WEIGHED = 400

# These are added to a hunk's score.
POINTED_AT = 4.0
SAVED_LAST = 0.5
ONLY_ADDS = -1.0
LOOKS_HARMLESS = -5.0
SELDOM_A_CAUSE = -6.0
NEVER_LOADED = -10.0
NOT_EXAMINED = -20.0
HARMLESS = -50.0


class _Verdict(NamedTuple):
    reason: str
    points: float = 0
    tie: Tie = Tie.POSSIBLE


def weigh(error: Error, project: Project, hunks: list[Edit], saved_ns: Mapping[str, int]) -> Iterator[Suspect]:
    """`saved_ns` tells when each file that is not committed was last saved."""
    weighed = hunks[:MAX_HUNKS_WEIGHED]
    unmasked = [hunk.unmasked for hunk in weighed]
    undoings = _turned_round(weighed)
    clues = Clues(error, project)
    view = Viewpoint(error, project, undoings)
    saved_last = max({hunk.path for hunk in hunks} & saved_ns.keys(), key=saved_ns.__getitem__, default=None)

    for hunk, undoing in zip(weighed, undoings, strict=True):
        verdict = _against(hunk, undoing, clues, view) or _in_favour(hunk, undoing, clues, view)
        weight = suspects.weigh([undoing], clues, view).score + verdict.points
        if verdict.tie is not Tie.UNLIKELY and (guess := _harmless_look(hunk.unmasked, unmasked, error)):
            verdict = _Verdict(f"{verdict.reason}, but it looks like {guess}", tie=min(verdict.tie, Tie.POSSIBLE))
            weight += LOOKS_HARMLESS
        if hunk.path == saved_last:
            weight += SAVED_LAST
        if not hunk.unmasked.removed:
            weight += ONLY_ADDS
        yield Suspect("edit", verdict.reason, weight, verdict.tie, file=hunk.path, edit=hunk)
    yield from map(unexamined, hunks[MAX_HUNKS_WEIGHED:])


def unexamined(edit: Edit) -> Suspect:
    reason = "a lockfile" if kinds.is_lockfile(edit.path) else "not examined, as too much has changed"
    return Suspect("edit", reason, NOT_EXAMINED, file=edit.path, edit=edit)


def _turned_round(hunks: list[Edit]) -> list[Edit]:
    backwards: dict[FileChange, FileChange] = {}
    for change in dict.fromkeys(hunk.change for hunk in hunks):
        backwards[change] = FileChange(change.old_path, change.after, change.before, change.path).unmasked
    return [
        Edit(backwards[hunk.change], hunk.new_start, hunk.new_stop, hunk.start, hunk.stop, hunk.of_file)
        for hunk in hunks
    ]


def _against(hunk: Edit, undoing: Edit, clues: Clues, view: Viewpoint) -> _Verdict | None:
    evidence = clues.evidence(undoing)
    if evidence == Evidence.DIRECT:
        return None
    if is_cosmetic(undoing) and not clues.is_at_fault_line(undoing):
        return _Verdict("only comments or layout", HARMLESS, Tie.UNLIKELY)
    if clues.rules_out(undoing):
        return _Verdict("it cannot change what this command does", HARMLESS, Tie.UNLIKELY)
    if view.never_loads(undoing):
        return _Verdict("the failing code never imports this file", NEVER_LOADED, Tie.UNLIKELY)
    if clues.is_side_work(undoing) or side_work.cannot_change_behaviour(undoing):
        return _Verdict("a kind of change that seldom breaks anything", SELDOM_A_CAUSE, Tie.UNLIKELY)
    if evidence < Evidence.NEAR and _only_adds_names(hunk.unmasked):
        return _Verdict("it only adds new names", SELDOM_A_CAUSE, Tie.UNLIKELY)
    return None


def _harmless_look(hunk: Edit, hunks: list[Edit], error: Error) -> str | None:
    """Any slip in such work would as a rule crash just there, or not compile."""
    is_at_the_error = hunk.path == error.file and hunk.new_start < (error.line or 0) <= hunk.new_stop
    if hunk.of_file or is_at_the_error or not languages.of_file(hunk.path):
        return None
    if reshaping.only_logs(hunk):
        return "logging"
    if reshaping.rewords_a_message(hunk, error):
        return "a reworded message"
    return "a refactoring" if reshaping.is_a_refactoring(hunk, hunks) else None


def _only_adds_names(hunk: Edit) -> bool:
    if hunk.removed or not languages.of_file(hunk.path) or kinds.is_config(hunk.path):
        return False
    return is_new_code(hunk) or changes_only_imports(hunk)


def _in_favour(hunk: Edit, undoing: Edit, clues: Clues, view: Viewpoint) -> _Verdict:
    runner = "the failing test" if clues.error.test else "the failing code"
    evidence = clues.evidence(undoing)
    if evidence == Evidence.DIRECT:
        if clues.is_at_fault_line(undoing):
            return _Verdict("the error or its stack is at this line", POINTED_AT, Tie.AT_ITS_LINE)
        return _Verdict("it changes a name that the error gives", POINTED_AT, Tie.NAMED)
    if not languages.of_file(hunk.path):
        return _for_data(hunk, undoing, clues, view, runner)
    if view.surely_runs(undoing):
        return _Verdict(f"{runner} runs this", tie=Tie.LED_TO)
    if evidence == Evidence.NEAR:
        return _Verdict("it is near the error, or used there", tie=Tie.LED_TO)
    if view.distance_to(undoing) < FAR:
        return _Verdict(f"{runner} may reach this")
    if hunk.path in clues.files:
        return _Verdict("the error involves this file")
    return _Verdict("nothing ties it to the error", tie=Tie.UNSEEN if clues.files else Tie.POSSIBLE)


def _for_data(hunk: Edit, undoing: Edit, clues: Clues, view: Viewpoint, runner: str) -> _Verdict:
    if clues.mentions(os.path.basename(hunk.path)) or hunk.path in clues.files:
        return _Verdict("the error names this file", POINTED_AT, Tie.NAMED)
    if view.surely_runs(undoing):
        return _Verdict(f"{runner} reads this file", tie=Tie.LED_TO)
    if view.distance_to(undoing) < FAR:
        return _Verdict(f"{runner} may read this file")
    if kinds.is_config(hunk.path):
        return _Verdict("settings can break anything")
    return _Verdict("nothing ties it to the error")
