"""Whether an applied fix is right, by the real checker and the real commit."""

from dataclasses import dataclass

from .cases import Case
from .changes import NEVER_EXISTED
from .checkout import Checkout
from .definitions import identifiers
from .errors import Error, new_errors
from .trials import Trial

RIGHT = "right"
WRONG = "wrong"
SILENT = "silent"


@dataclass
class Score:
    trial: Trial
    verdict: str
    reason: str = ""  # why it is wrong
    is_complete: bool = False  # right, with no error left beyond the baseline


def score(trial: Trial, checkout: Checkout) -> Score:
    case = trial.case
    if not trial.offered_by:
        return Score(trial, SILENT)
    if case.change.kind == NEVER_EXISTED:
        return Score(trial, WRONG, "the name never existed")
    if not trial.patch:
        return Score(trial, WRONG, f"apply changed nothing: {trial.apply_output.strip()}")

    left = new_errors(checkout.check(case.caller.path), case.baseline)
    if case.imports:
        left += checkout.try_import(case.caller.path)
    if reason := _what_is_wrong(trial, left):
        return Score(trial, WRONG, reason)
    return Score(trial, RIGHT, is_complete=not left)


def _what_is_wrong(trial: Trial, left: list[Error]) -> str:
    case = trial.case
    first = case.shown[0]
    if _count(first, left) >= _count(first, case.shown):
        return "the first error is still there"
    if fresh := _fresh_errors(case, left):
        return f"a new error: {fresh[0].message}"
    if strangers := _brought_in(trial.patch) - set(identifiers(case.caller.sound)):
        return f"not in the real caller: {', '.join(sorted(strangers))}"
    return ""


def _count(wanted: Error, errors: list[Error]) -> int:
    return sum(error.identity == wanted.identity for error in errors)


def _fresh_errors(case: Case, left: list[Error]) -> list[Error]:
    """Python stops at its first error. Its next one is not new if mypy still has an old one on that line."""
    fresh = new_errors(left, case.errors + case.traceback)
    old_places = {(error.path, error.line) for error in left if error not in fresh}
    return [error for error in fresh if not (error.is_traceback and (error.path, error.line) in old_places)]


def _brought_in(patch: str) -> set[str]:
    added: set[str] = set()
    removed: set[str] = set()
    for line in patch.split("\n"):
        if line.startswith("+") and not line.startswith("+++ "):
            added.update(identifiers(line))
        elif line.startswith("-") and not line.startswith("--- "):
            removed.update(identifiers(line))
    return added - removed
