"""The counts, and the details of each miss."""

from difflib import unified_diff

from .cases import Case
from .changes import DELETED, KINDS, NEVER_EXISTED
from .scoring import RIGHT, SILENT, WRONG, Score
from .trials import WHY

_COLUMNS = ("cases", RIGHT, "complete", "by why", WRONG, SILENT)
_MOST_LINES = 40


def table(scores: list[Score]) -> str:
    to_mend = [score for score in scores if not _wants_silence(score.trial.case)]
    lines = [_line("", _COLUMNS)]
    for kind in KINDS:
        lines.append(_row(kind, [score for score in scores if score.trial.case.change.kind == kind]))
    lines.append(_row("all", scores))

    lines += ["", f"Without {DELETED} and {NEVER_EXISTED}, where silence is right:"]
    for mode in sorted({score.trial.case.mode for score in to_mend}):
        lines.append(_row(mode, [score for score in to_mend if score.trial.case.mode == mode]))
    for project in sorted({score.trial.case.project for score in to_mend}):
        lines.append(_row(project, [score for score in to_mend if score.trial.case.project == project]))
    lines.append(_row("all", to_mend))
    return "\n".join(lines)


def is_miss(score: Score) -> bool:
    if score.verdict == SILENT:
        return not _wants_silence(score.trial.case)
    return score.verdict == WRONG


def miss(score: Score) -> str:
    trial = score.trial
    case = trial.case
    change = case.change
    hunks = unified_diff(case.caller.broken.split("\n"), case.caller.sound.split("\n"), n=1, lineterm="")
    lines = [
        f"=== {case.name} {score.verdict.upper()} {score.reason}",
        f"commit: {case.commit[:10]} {case.subject} (checked out: {case.head[:10]})",
        f"{change.kind}: {change.old_name} -> {change.new_name or 'nothing'}, in {change.path}",
        *_section("error", case.error_text.splitlines()),
        *_section(f"real hunks of {case.caller.path}", list(hunks)[2:]),
    ]
    if trial.offered_by:
        lines += _section(f"patch from epl {trial.offered_by} (source: {trial.source})", trial.patch.splitlines())
    return "\n".join(lines) + "\n"


def _wants_silence(case: Case) -> bool:
    return case.change.kind in (DELETED, NEVER_EXISTED)


def _row(title: str, scores: list[Score]) -> str:
    verdicts = [score.verdict for score in scores]
    complete = sum(score.is_complete for score in scores)
    by_why = sum(score.verdict == RIGHT and score.trial.offered_by == WHY for score in scores)
    counts = (len(scores), verdicts.count(RIGHT), complete, by_why, verdicts.count(WRONG), verdicts.count(SILENT))
    return _line(title, counts)


def _line(title: str, cells: tuple[object, ...]) -> str:
    return f"{title:<18}" + "".join(f"{cell:>10}" for cell in cells)


def _section(title: str, lines: list[str]) -> list[str]:
    shown = [f"    {line}" for line in lines[:_MOST_LINES]]
    if len(lines) > _MOST_LINES:
        shown.append(f"    (and {len(lines) - _MOST_LINES} more lines)")
    return [f"{title}:", *shown]
