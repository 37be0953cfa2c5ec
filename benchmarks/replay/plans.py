"""The seeded order in which a person fails, edits, commits and passes."""

import random
from dataclasses import dataclass
from itertools import chain

from .cases import Case
from .edits import DEBUG, MEND, Edit

RUN = "run"
RUN_NARROW = "run one test"
COMMIT = "commit"
BRANCH = "branch"


@dataclass
class TakeOut:
    edit: Edit


Step = str | Edit | TakeOut

_MOST_UNRELATED_GROUPS = 4


def plan(case: Case, seed: int) -> list[Step]:
    """Return the steps from the failing state, whose tests are not yet committed, to the last pass."""
    chance = random.Random(f"{seed} {case.subject}")
    work = _edits_in_order(case, chance)
    if chance.random() < 0.4:
        _insert_before_last_mend(work, _second_run(case, chance), chance)
    if chance.random() < 0.4:
        _add_debugging(work, case, chance)
    if chance.random() < 0.2:
        _insert_before_last_mend(work, [BRANCH], chance)
    if chance.random() < 0.3 and case.narrow_command:
        work.insert(_after_last_mend(work), RUN_NARROW)

    opening = chance.choice([[COMMIT, RUN], [RUN]])
    ending = chance.choices([[RUN, COMMIT], [COMMIT, RUN]], weights=[3, 1])[0]
    return opening + work + ending


def _edits_in_order(case: Case, chance: random.Random) -> list[Step]:
    groups = [group for group in case.unrelated if group[0].kind != DEBUG]
    chance.shuffle(groups)
    # Real hunks are the harder test, so one group of them always takes part.
    real = [group for group in groups if group[0].origin][:1]
    others = [group for group in groups if group not in real]
    chosen = (real + others)[: chance.randint(1, _MOST_UNRELATED_GROUPS)]
    pieces = chosen + [[edit] for edit in case.own]
    chance.shuffle(pieces)
    return list(chain(*pieces))


def _second_run(case: Case, chance: random.Random) -> list[Step]:
    if case.narrow_command and chance.random() < 0.3:
        return [RUN_NARROW]
    return [RUN]


def _add_debugging(work: list[Step], case: Case, chance: random.Random) -> None:
    for edit in chain(*case.unrelated):
        if edit.kind == DEBUG:
            work[:0] = [edit, RUN]
            if chance.random() < 0.6:
                work.append(TakeOut(edit))


def _insert_before_last_mend(work: list[Step], steps: list[Step], chance: random.Random) -> None:
    """Never split a neighbour's hunks, which may not work apart."""
    places = [place for place in range(_after_last_mend(work)) if not _splits_a_group(work, place)]
    place = chance.choice(places)
    work[place:place] = steps


def _splits_a_group(work: list[Step], place: int) -> bool:
    origins = [step.origin for step in work[max(place - 1, 0) : place + 1] if isinstance(step, Edit)]
    return len(origins) == 2 and origins[0] == origins[1] != ""


def _after_last_mend(work: list[Step]) -> int:
    return 1 + max(place for place, step in enumerate(work) if isinstance(step, Edit) and step.kind == MEND)
