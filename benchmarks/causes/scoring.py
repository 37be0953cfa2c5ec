"""What each trial counts as."""

from .edits import Edit, changed_lines
from .trials import Json, Trial

EXACT = "exact"
OTHER = "other"
NOTHING = "nothing"


def suspects_of(answer: Json) -> list[Json]:
    return answer.get("suspects") or []


def is_the_fault(suspect: Json, fault: Edit) -> bool:
    shared_lines = changed_lines(suspect.get("diff") or "") & changed_lines(fault.diff)
    return suspect.get("file") == fault.path and bool(shared_lines)


def file_is_first(trial: Trial) -> bool:
    return any(suspect.get("file") == trial.case.fault.path for suspect in suspects_of(trial.answer)[:1])


def rank(trial: Trial) -> int | None:
    """Return the faulty hunk's place among the suspects, from 1."""
    for place, suspect in enumerate(suspects_of(trial.answer), 1):
        if is_the_fault(suspect, trial.case.fault):
            return place
    return None


def proven_suspects(trial: Trial) -> list[Json]:
    return [suspect for suspect in suspects_of(trial.proved_answer or {}) if suspect.get("proven")]


def proof_verdict(trial: Trial) -> str:
    proven = proven_suspects(trial)
    if not proven:
        return NOTHING
    if all(is_the_fault(suspect, trial.case.fault) for suspect in proven):
        return EXACT
    return OTHER


def proof_runs(trial: Trial) -> int | None:
    proof = (trial.proved_answer or {}).get("proof") or {}
    return proof.get("runs")
