"""Choose among the edits that may have mended a failed test, when the error points straight at none."""

import math
from collections.abc import Collection
from typing import NamedTuple

from epl_run.changes import kinds
from epl_run.changes.edits import Edit
from epl_run.learning.clues import Clues, Evidence
from epl_run.learning.edit_traits import changed_code, changes_only_imports
from epl_run.learning.grouping import groups_of
from epl_run.learning.viewpoint import FAR, Viewpoint
from epl_run.syntax import languages

MAX_EDITS_COMPARED = 150
# Work that nothing tells apart is kept together only up to this many changed lines.
MAX_SMALL_MIXTURE = 12

# What goes into a score. The weights come from replaying real bug fixes among other commits' edits.
PER_DISTANCE = -1.5  # times its logarithm
PER_SIZE = -0.5  # likewise: a large edit shares words by chance
IN_NAMESAKE_FILE = 0.8
NEAR_THE_ERROR = 0.9
SURELY_RUN = 1.5
# By less than this, the best score does not rule out another.
CLEAR_LEAD = 1.3


class Suspect(NamedTuple):
    """One piece of work."""

    edits: list[Edit]
    score: float
    is_surely_run: bool
    is_reached: bool

    @property
    def is_code_under_test(self) -> bool:
        return any(languages.of_file(edit.path) and not kinds.is_test(edit.path) for edit in self.edits)


def choose(clues: Clues, edits: list[Edit], earlier: Collection[Edit]) -> list[Edit]:
    """Return the fix, or nothing if unrelated edits cannot be told from it.

    The test still failed after the `earlier` edits, so they can be only a part of the fix.
    """
    if len(edits) > MAX_EDITS_COMPARED:
        edits = [edit for edit in edits if clues.evidence(edit) >= Evidence.NEAR]
    if len(edits) > MAX_EDITS_COMPARED:
        return []
    if len(edits) <= 1:
        return edits

    view = Viewpoint(clues.error, clues.project, edits)
    suspects = [_weigh(group, clues, view) for group in groups_of(edits)]
    suspects.sort(key=lambda suspect: suspect.score, reverse=True)
    recent = [suspect for suspect in suspects if any(edit not in earlier for edit in suspect.edits)]
    chosen = _beyond_doubt(recent or suspects, suspects)
    chosen.sort(key=lambda suspect: not suspect.is_code_under_test)
    return [edit for suspect in chosen for edit in suspect.edits]


def _beyond_doubt(contenders: list[Suspect], suspects: list[Suspect]) -> list[Suspect]:
    """Both lists have the best first."""
    best, *others = contenders
    close = [other for other in others if best.score - other.score < CLEAR_LEAD]
    if best.is_code_under_test and best.is_reached:
        close = [other for other in close if other.is_code_under_test]

    if best.is_surely_run:
        # A test that calls two changed functions may well have needed both.
        if all(other.is_surely_run for other in close):
            return [suspect for suspect in suspects if suspect.is_surely_run]
        return []
    if any(other.is_surely_run for other in others):
        return []
    if not close:
        return [best]
    tied = [best, *close]
    is_small = _size([edit for suspect in tied for edit in suspect.edits]) <= MAX_SMALL_MIXTURE
    if is_small and not any(suspect.is_reached for suspect in tied):
        return tied
    return []


def _weigh(group: list[Edit], clues: Clues, view: Viewpoint) -> Suspect:
    distance = min(view.distance_to(edit) for edit in group)
    is_surely_run = any(view.surely_runs(edit) for edit in group)
    score = view.likeness(group) + PER_DISTANCE * math.log1p(distance) + PER_SIZE * math.log1p(_size(group))
    if any(view.is_named_after(edit.path) for edit in group):
        score += IN_NAMESAKE_FILE
    if any(clues.evidence(edit) >= Evidence.NEAR for edit in group):
        score += NEAR_THE_ERROR
    if is_surely_run:
        score += SURELY_RUN

    def order_of_telling(edit: Edit) -> tuple[bool, bool, bool, float]:
        is_a_detail = changes_only_imports(edit) or not any(map(str.isalpha, "".join(changed_code(edit))))
        return kinds.is_test(edit.path), is_a_detail, not view.surely_runs(edit), -view.likeness([edit])

    return Suspect(sorted(group, key=order_of_telling), score, is_surely_run, is_reached=distance < FAR)


def _size(edits: list[Edit]) -> int:
    return sum(len(changed_code(edit)) for edit in edits)
