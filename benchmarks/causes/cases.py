"""Which edits make up each case. They follow from the seed and the project, never from what epl said."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from .additions import NEW_TEST
from .checks import FAILS, PASSES, Checker
from .edits import Edit, changed_lines
from .faults import WEIGHTS
from .libraries import Library
from .prose import PROSE_KINDS

HARMLESS_EDITS = 15
MOST_PROSE_EDITS = 5
_MOST_OF_ONE_KIND = 3
_NEARBY_BYTES = 600
_TRIES_FOR_A_KIND = 5
_TRIES_FOR_HARMLESS_EDITS = 6


@dataclass(frozen=True)
class Case:
    project: str
    number: int
    fault: Edit
    saves: list[Edit]  # the fault and the harmless edits, in the order in which they are saved


def draw_cases(library: Library, checker: Checker, seed: int) -> Iterator[Case]:
    name = library.project.name
    random = Random(f"{seed} {name}")
    number = 0
    for fault in _failing_faults(library, checker, random):
        for _ in range(_TRIES_FOR_HARMLESS_EDITS):
            harmless = _draw_harmless(library, fault, random)
            if len(harmless) == HARMLESS_EDITS and checker.outcome(harmless) == PASSES:
                saves = [fault, *harmless]
                random.shuffle(saves)
                number += 1
                yield Case(name, number, fault, saves)
                break


def _failing_faults(library: Library, checker: Checker, random: Random) -> Iterator[Edit]:
    untried = {kind: [fault for fault in library.faults if fault.kind == kind] for kind in WEIGHTS}
    for faults in untried.values():
        random.shuffle(faults)
    while kinds := [kind for kind in untried if untried[kind]]:
        [kind] = random.choices(kinds, [WEIGHTS[kind] for kind in kinds])
        for _ in range(min(_TRIES_FOR_A_KIND, len(untried[kind]))):
            fault = untried[kind].pop()
            if checker.outcome([fault]) == FAILS:
                yield fault
                break


def _draw_harmless(library: Library, fault: Edit, random: Random) -> list[Edit]:
    in_its_file = [edit for edit in library.in_run_code if edit.path == fault.path]
    nearby = [edit for edit in in_its_file if abs(edit.position - fault.position) < _NEARBY_BYTES]
    in_other_files = [edit for edit in library.in_run_code if edit.path != fault.path]
    # A second file gets as many edits as the fault's, or the busiest file would give the fault away.
    decoy = random.choice(in_other_files or library.in_run_code).path
    in_decoy = [edit for edit in in_other_files if edit.path == decoy]
    in_all_code = library.in_run_code + library.in_other_code
    new_tests = [edit for edit in library.in_tests if edit.kind == NEW_TEST]
    pools = [nearby] + [in_its_file] * random.randint(2, 3) + [in_decoy] * random.randint(4, 5)
    pools += [new_tests] + [library.in_tests] * random.randint(1, 2) + [library.housekeeping]
    pools += [in_other_files, in_all_code] * HARMLESS_EDITS
    chosen: list[Edit] = []
    for pool in pools:
        if edit := _draw_one(pool, fault, chosen, random):
            chosen.append(edit)
        if len(chosen) == HARMLESS_EDITS:
            break
    return chosen


def _draw_one(pool: list[Edit], fault: Edit, chosen: list[Edit], random: Random) -> Edit | None:
    """Draw a kind first, so that rare refactors come up as often as comments."""
    kinds = sorted({edit.kind for edit in pool})
    random.shuffle(kinds)
    for kind in kinds:
        edits = [edit for edit in pool if edit.kind == kind]
        edit = random.choice(edits)
        if _has_room_for(kind, chosen) and _fits(edit, fault, chosen):
            return edit
    return None


def _has_room_for(kind: str, chosen: list[Edit]) -> bool:
    kinds = [edit.kind for edit in chosen]
    prose_count = sum(kinds.count(prose) for prose in PROSE_KINDS)
    if kind in PROSE_KINDS and prose_count >= MOST_PROSE_EDITS:
        return False
    return kinds.count(kind) < _MOST_OF_ONE_KIND


def _fits(edit: Edit, fault: Edit, chosen: list[Edit]) -> bool:
    if any(edit.touches(other) for other in [fault, *chosen]):
        return False
    # Two copies of one helper would clash.
    if any(edit.splices[0].text == other.splices[0].text for other in chosen):
        return False
    # A suspect is matched by its lines, so no harmless edit may share one with the fault.
    return edit.path != fault.path or not changed_lines(edit.diff) & changed_lines(fault.diff)
