"""Choose among the edits that may have mended a failed test or a crash, when the error points straight at none."""

import math
import re
from collections.abc import Collection
from typing import NamedTuple

from epl_run.changes import kinds
from epl_run.changes.edits import Edit
from epl_run.learning.clues import MAX_EDITS_WEIGHED, Clues, Evidence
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
SURELY_RUN = 2.7
# By less than this, the best score does not rule out another. Leads of up to 2.2 were often wrong.
CLEAR_LEAD = 2.5


class Suspect(NamedTuple):
    """One piece of work."""

    edits: list[Edit]
    score: float
    is_surely_run: bool
    is_reached: bool

    @property
    def is_code_under_test(self) -> bool:
        return any(languages.of_file(edit.path) and not kinds.is_test(edit.path) for edit in self.edits)

    @property
    def is_out_of_the_way(self) -> bool:
        return self.is_code_under_test and not self.is_reached


def choose(clues: Clues, edits: list[Edit], earlier: Collection[Edit]) -> list[Edit]:
    """Return the fix, or nothing if unrelated edits cannot be told from it.

    The test still failed after the `earlier` edits, so they can be only a part of the fix.
    """
    edits = _few_enough(clues, edits)
    if len(edits) <= 1:
        return edits

    view = Viewpoint(clues.error, clues.project, edits)
    suspects = _best_first([weigh(group, clues, view) for group in groups_of(_loaded(edits, view, earlier))])
    recent = [suspect for suspect in suspects if any(edit not in earlier for edit in suspect.edits)]
    chosen = _beyond_doubt(recent or suspects, suspects)
    chosen.sort(key=lambda suspect: not suspect.is_code_under_test)
    return _edits_of(chosen)


def without_the_unreached(clues: Clues, edits: list[Edit]) -> list[Edit]:
    """Where a program crashed, and its stack calls changed code, leave out the code that it does not lead to at all."""
    is_a_crash = clues.error.category == "runtime" and clues.error.line
    if not is_a_crash or not 1 < len(edits) <= MAX_EDITS_COMPARED:
        return edits
    view = Viewpoint(clues.error, clues.project, edits)
    if not any(view.surely_runs(edit) for edit in edits):
        return edits
    suspects = [weigh(group, clues, view) for group in groups_of(edits)]
    return _edits_of([suspect for suspect in _best_first(suspects) if not suspect.is_out_of_the_way])


def _loaded(edits: list[Edit], view: Viewpoint, earlier: Collection[Edit]) -> list[Edit]:
    """Leave out the code that the test never loads, unless it is all that has changed since the test last failed."""
    loaded = [edit for edit in edits if not view.never_loads(edit)]
    if any(languages.of_file(edit.path) and edit not in earlier for edit in loaded):
        return loaded
    return edits


def _best_first(suspects: list[Suspect]) -> list[Suspect]:
    return sorted(suspects, key=lambda suspect: suspect.score, reverse=True)


def _edits_of(suspects: list[Suspect]) -> list[Edit]:
    return [edit for suspect in suspects for edit in suspect.edits]


def _few_enough(clues: Clues, edits: list[Edit]) -> list[Edit]:
    if len(edits) <= MAX_EDITS_COMPARED:
        return edits
    near = [edit for edit in edits[:MAX_EDITS_WEIGHED] if clues.evidence(edit) >= Evidence.NEAR]
    if len(near) <= MAX_EDITS_COMPARED:
        return near
    return []


def _beyond_doubt(contenders: list[Suspect], suspects: list[Suspect]) -> list[Suspect]:
    """Both lists have the best first."""
    best, *others = contenders
    rivals = [other for other in others if _is_a_rival(other, best)]
    if not rivals:
        return [suspect for suspect in suspects if suspect is best or _is_another_part(suspect, best)]
    if _is_a_small_blind_tie([best, *rivals]):
        return [best, *rivals]
    return []


def _is_a_rival(other: Suspect, best: Suspect) -> bool:
    """Return whether the other might be the fix instead of the best."""
    if other.is_surely_run:
        return not best.is_surely_run
    if best.is_surely_run and not other.is_reached:
        return False
    if best.is_code_under_test and best.is_reached and not other.is_code_under_test:
        return False
    return best.score - other.score < CLEAR_LEAD


def _is_another_part(other: Suspect, best: Suspect) -> bool:
    """A test that calls two changed functions may well need both. So may one that outlasted a far likelier edit."""
    if other.is_surely_run and best.is_surely_run:
        return True
    return other.score - best.score >= CLEAR_LEAD and other.edits[0].path == best.edits[0].path


def _is_a_small_blind_tie(tied: list[Suspect]) -> bool:
    """Where the test leads nowhere, as when it starts a program, a few lines are worth keeping together."""
    size = sum(_size(suspect.edits) for suspect in tied)
    return size <= MAX_SMALL_MIXTURE and not any(suspect.is_reached for suspect in tied)


def weigh(group: list[Edit], clues: Clues, view: Viewpoint) -> Suspect:
    distance = min(view.distance_to(edit) for edit in group)
    # A test of a whole program runs much else besides what it calls.
    is_surely_run = view.runs_little and any(view.surely_runs(edit) for edit in group)
    score = view.likeness(group) + PER_DISTANCE * math.log1p(distance) + PER_SIZE * math.log1p(_size(group))
    if any(view.is_named_after(edit.path) for edit in group):
        score += IN_NAMESAKE_FILE
    if any(clues.evidence(edit) >= Evidence.NEAR for edit in group):
        score += NEAR_THE_ERROR
    if is_surely_run:
        score += SURELY_RUN

    in_order = sorted(group, key=lambda edit: _order_of_telling(edit, view))
    return Suspect(in_order, score, is_surely_run, is_reached=distance < FAR)


def _order_of_telling(edit: Edit, view: Viewpoint) -> tuple[bool, bool, bool, float]:
    is_a_detail = changes_only_imports(edit) or not re.search(r"\w", "".join(changed_code(edit)))
    return kinds.is_test(edit.path), is_a_detail, not view.surely_runs(edit), -view.likeness([edit])


def _size(edits: list[Edit]) -> int:
    return sum(len(changed_code(edit)) for edit in edits)
