"""Trials as a table of figures, and as a list of misses."""

from collections import Counter
from statistics import median
from textwrap import indent

from . import scoring
from .cases import Case
from .faults import WEIGHTS
from .trials import Json, Trial

_LABEL_WIDTH = 20
_OUTPUT_LINES = 25
_SUSPECTS_SHOWN = 5


def table(trials: list[Trial], prove: bool) -> str:
    projects = dict.fromkeys(trial.case.project for trial in trials)
    by_project = {name: [trial for trial in trials if trial.case.project == name] for name in projects}
    by_kind = {kind: [trial for trial in trials if trial.case.fault.kind == kind] for kind in WEIGHTS}
    sections = [" " * _LABEL_WIDTH + "  ".join(_figures(trials, prove))]
    for groups in (by_project, by_kind, {"all": trials}):
        rows = [_row(label, group, prove) for label, group in groups.items() if group]
        sections.append("\n".join(rows))
    return "\n\n".join(sections)


def _figures(trials: list[Trial], prove: bool) -> dict[str, float]:
    ranks = Counter(map(scoring.rank, trials))
    figures: dict[str, float] = {
        "cases": len(trials),
        "file first": sum(map(scoring.file_is_first, trials)),
        "hunk first": ranks[1],
        "top three": ranks[1] + ranks[2] + ranks[3],
        "unlisted": ranks[None],
    }
    if prove:
        verdicts = Counter(map(scoring.proof_verdict, trials))
        runs = [count for count in map(scoring.proof_runs, trials) if count is not None]
        figures["proven exactly"] = verdicts[scoring.EXACT]
        figures["other proven"] = verdicts[scoring.OTHER]
        figures["none proven"] = verdicts[scoring.NOTHING]
        figures["median runs"] = median(runs or [0])
    return figures


def _row(label: str, trials: list[Trial], prove: bool) -> str:
    cells = [f"{figure:g}".rjust(len(heading)) for heading, figure in _figures(trials, prove).items()]
    return label.ljust(_LABEL_WIDTH) + "  ".join(cells)


def headline(trials: list[Trial]) -> str:
    total = _figures(trials, prove=False)
    lines = []
    for heading in ("file first", "hunk first", "top three"):
        lines.append(f"{heading}: {total[heading]}/{len(trials)} ({total[heading] / len(trials):.0%})")
    suspects = median(len(scoring.suspects_of(trial.answer)) for trial in trials)
    seconds = median(trial.why_seconds for trial in trials)
    lines.append(f"medians: {suspects:g} suspects, {seconds:.2f} s for `epl why`")
    lines += [f"{_title(trial.case)}: {trouble}" for trial in trials for trouble in trial.troubles]
    return "\n".join(lines)


def mix(cases: list[Case]) -> str:
    faults = Counter(case.fault.kind for case in cases)
    harmless = Counter(edit.kind for case in cases for edit in case.saves if edit is not case.fault)
    lines = [f"{len(cases)} cases"]
    for label, counts in (("faults", faults), ("harmless edits", harmless)):
        lines.append(f"{label}: " + ", ".join(f"{count} {kind}" for kind, count in counts.most_common()))
    return "\n".join(lines)


def is_miss(trial: Trial) -> bool:
    proof_missed = trial.proved_answer is not None and scoring.proof_verdict(trial) != scoring.EXACT
    return scoring.rank(trial) != 1 or proof_missed


def miss(trial: Trial) -> str:
    fault = trial.case.fault
    end_of_output = "\n".join(trial.output.splitlines()[-_OUTPUT_LINES:])
    lines = ["error:", indent(end_of_output, "    "), "fault:", indent(fault.diff, "    "), "suspects:"]
    for place, suspect in enumerate(scoring.suspects_of(trial.answer)[:_SUSPECTS_SHOWN], 1):
        marker = "*" if scoring.is_the_fault(suspect, fault) else " "
        lines.append(f"  {marker} {place}. {_describe(suspect)}")
    if trial.proved_answer is not None:
        lines.append(f"proof: {scoring.proof_verdict(trial)}, {trial.proved_answer.get('proof')}")
        lines += [f"    {_describe(suspect)}" for suspect in scoring.proven_suspects(trial)]
    heading = f"{_title(trial.case)}: {fault.kind}, ranked {scoring.rank(trial) or 'nowhere'}"
    return heading + "\n" + indent("\n".join(lines), "  ") + "\n"


def _title(case: Case) -> str:
    return f"{case.project} case {case.number}"


def _describe(suspect: Json) -> str:
    return f"{suspect.get('file')}:{suspect.get('line')} {suspect.get('summary')} ({suspect.get('reason')})"
