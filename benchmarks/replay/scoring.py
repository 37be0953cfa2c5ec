"""Judge each stored fix against what is known of the edits."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from .edits import DEBUG, MEND, Edit
from .replaying import Json, Replay

TRUE = "true"
MIDWAY = "midway"
PARTIAL = "partial"
MIXED = "mixed"
WRONG = "wrong"
DUPLICATE = "duplicate"
JUNK = (PARTIAL, MIXED, WRONG, DUPLICATE)

LEADS = "leads"
MISLEADS = "misleads"
UNCLEAR = "unclear"

_COMMENT = re.compile(r"# |//|/\*|\* ")
_QUOTATION = re.compile(r"""(?<!\w)([`"'])(.+?)\1""")
_END_OF_CODE = re.compile(r"…| # | // ")


@dataclass
class Score:
    pattern: Json
    fix: Json
    own: list[Edit]  # the commit's edits that the fix holds
    unrelated: list[Edit]
    passes: bool | None  # with only the stored diff; None if that does not apply
    lead: str
    verdict: str = ""


def score(replay: Replay, passes_with_diff: Callable[[str], bool | None]) -> list[Score]:
    scores = []
    tried: dict[str, bool | None] = {}
    for pattern in sorted(replay.patterns, key=lambda pattern: pattern["id"]):
        for fix in pattern["fixes"]:
            diff = fix["diff"] or ""
            if diff not in tried:
                tried[diff] = passes_with_diff(diff)
            own, unrelated = _held_edits(replay, diff)
            scores.append(Score(pattern, fix, own, unrelated, tried[diff], _lead(replay, fix["summary"])))
    for position, entry in enumerate(scores):
        entry.verdict = _verdict(replay, entry, scores[:position], scores)
    return scores


def why_nothing(replay: Replay) -> str:
    """Return why a replay stored no fix, as far as epl tells."""
    if not replay.first_errors:
        return "no error read"
    if replay.open_cycles:
        return "cycle left open"
    resolutions = " ".join(str(entry.get("resolution")) for entry in replay.log)
    if "Test-first" in resolutions:
        return "taken for test-first work"
    if "no change" in resolutions:
        return "no change seen"
    return "closed with no fix"


def _verdict(replay: Replay, entry: Score, earlier: list[Score], every: list[Score]) -> str:
    if not entry.own:
        return WRONG
    if any(_repeats(replay, entry, other) for other in earlier):
        return DUPLICATE
    if entry.unrelated:
        return MIXED
    if _holds_the_mend(replay, entry):
        return TRUE
    if _is_for_a_later_error(replay, entry):
        return MIDWAY
    # One commit may mend two bugs, each with its own test.
    for_first_errors = [other for other in every if not _is_for_a_later_error(replay, other)]
    is_one_of_several = len(for_first_errors) > 1 and not _holds_every_mend(replay, [entry])
    if is_one_of_several and _holds_every_mend(replay, for_first_errors):
        return TRUE
    return PARTIAL


def _repeats(replay: Replay, entry: Score, other: Score) -> bool:
    """An error that the half-made mend caused, such as a missing import, is rightly mended by a part of the whole."""
    shared = [edit for edit in entry.own if edit in other.own]
    is_a_part_for_its_own_error = len(shared) < len(other.own) and _is_for_a_later_error(replay, entry)
    return bool(shared) and not is_a_part_for_its_own_error


def _holds_the_mend(replay: Replay, entry: Score) -> bool:
    if entry.passes is None:
        return _holds_every_mend(replay, [entry])
    return entry.passes


def _holds_every_mend(replay: Replay, scores: list[Score]) -> bool:
    held = [edit for entry in scores for edit in entry.own]
    return all(edit in held for edit in replay.case.own if edit.kind == MEND)


def _is_for_a_later_error(replay: Replay, entry: Score) -> bool:
    return all(error["normalized"] != entry.pattern["error_normalized"] for error in replay.first_errors)


def _held_edits(replay: Replay, diff: str) -> tuple[list[Edit], list[Edit]]:
    """Return the commit's edits that show in a diff, and the unrelated ones. A line that both have counts as own."""
    stored = _changed_lines(diff)
    own = [edit for edit in replay.case.own if _telltale_lines(edit) & stored]
    for edit in own:
        stored -= {(edit.path, line) for line in edit.signed_lines}
    return own, [edit for edit in replay.unrelated if _telltale_lines(edit) & stored]


def _changed_lines(diff: str) -> set[tuple[str, str]]:
    """Return each as its path, and its text behind its sign."""
    changed = set()
    path = ""
    for line in diff.split("\n"):
        if line.startswith(("--- a/", "+++ b/")):
            path = line[6:].strip()
        elif line.startswith(("+", "-")):
            changed.add((path, line[0] + line[1:].strip()))
    return changed


def _telltale_lines(edit: Edit) -> set[tuple[str, str]]:
    """Blank lines and lone brackets are in many edits, so they count only for one that has nothing else."""
    lines = [line for line in edit.signed_lines if re.search(r"\w", line)] or edit.signed_lines
    if edit.kind == DEBUG:  # taking the print out again is no fix either
        lines += [f"-{line.strip()}" for line in edit.added]
    return {(edit.path, line) for line in lines}


def _lead(replay: Replay, summary: str) -> str:
    """Go by the first quotation that is found in any edit."""
    quotations = [quoted for _, quoted in _QUOTATION.findall(summary)]
    # The first two are the old and the new text of the leading change.
    if any(_COMMENT.match(quotation) for quotation in quotations[:2]):
        return MISLEADS
    mends = [edit for edit in replay.case.own if edit.kind == MEND]
    for quotation in quotations:
        text = _without_spaces(_END_OF_CODE.split(quotation.lstrip("…"))[0])
        if text in _code_of(mends):
            return LEADS
        if text in _code_of(replay.case.own + replay.unrelated):
            return MISLEADS
    return UNCLEAR


def _code_of(edits: list[Edit]) -> str:
    code = []
    for edit in edits:
        code += [line for line in edit.removed + edit.added if not _COMMENT.match(line.strip())]
    return _without_spaces("".join(code))


def _without_spaces(text: str) -> str:
    return "".join(text.split())
