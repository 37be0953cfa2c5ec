"""The counts, and every stored fix laid out for reading."""

import shlex
from collections import Counter
from typing import NamedTuple

from .edits import MEND, Edit
from .replaying import Replay
from .scoring import JUNK, LEADS, MIDWAY, MISLEADS, TRUE, UNCLEAR, Score, why_nothing

_COLUMNS = ("commits", "nothing", "fixes", TRUE, MIDWAY, *JUNK, LEADS, MISLEADS, UNCLEAR)
_WIDEST_LINE = 160
_MOST_DIFF_LINES = 50
_DIFF_ALONE = {True: "passes alone", False: "fails alone", None: "does not apply alone"}


class Result(NamedTuple):
    replay: Replay
    scores: list[Score]


def counts(results: list[Result]) -> str:
    sound = [result for result in results if result.replay.is_sound]
    rows = [_row("project", _COLUMNS)]
    for project in dict.fromkeys(result.replay.case.project for result in sound):
        figures = _figures([result for result in sound if result.replay.case.project == project])
        rows.append(_row(project, [figures[column] for column in _COLUMNS]))
    total = _figures(sound)
    rows.append(_row("all", [total[column] for column in _COLUMNS]))

    junk = sum(total[verdict] for verdict in JUNK)
    rows += ["", f"junk: {junk} of {total['fixes']} stored fixes"]
    rows.append(f"commits with a true fix: {total['learned']} of {total['commits']}")
    return "\n".join(rows + _losses(results))


def _losses(results: list[Result]) -> list[str]:
    losses: Counter[str] = Counter()
    for replay, scores in results:
        if not replay.is_sound:
            losses["left out, as the tests were not steady"] += 1
        elif not scores:
            losses[f"nothing stored, {why_nothing(replay)}"] += 1
    return [f"{loss}: {count}" for loss, count in losses.most_common()]


def _figures(results: list[Result]) -> Counter[str]:
    figures: Counter[str] = Counter(commits=len(results))
    for _, scores in results:
        verdicts = [entry.verdict for entry in scores]
        figures.update(verdicts + [entry.lead for entry in scores])
        figures.update(fixes=len(scores), nothing=int(not scores), learned=int(TRUE in verdicts))
    return figures


def _row(name: str, cells: tuple | list) -> str:
    return f"{name:16}" + "".join(f"{cell:>{len(column) + 2}}" for cell, column in zip(cells, _COLUMNS, strict=True))


def outcome(result: Result) -> str:
    if not result.replay.is_sound:
        return "not steady"
    return ", ".join(entry.verdict for entry in result.scores) or f"nothing: {why_nothing(result.replay)}"


def reading(result: Result) -> str:
    replay, scores = result
    lines = [
        f"=== {replay.case.name} [{outcome(result)}] {replay.case.subject}",
        f"command: {shlex.join(replay.case.command)}",
    ]
    lines += [f"{edit.kind}: {_glimpse(edit)}" for edit in replay.case.own if edit.kind == MEND]
    lines += [f"unrelated {edit.kind}: {_glimpse(edit)}" for edit in replay.unrelated]
    for error in replay.first_errors[:1]:
        lines.append(f"read (1 of {len(replay.first_errors)}): {error['file']}:{error['line']}: {error['message']}")
    lines += [f"log: {entry.get('resolution')}" for entry in replay.log]
    lines += [f"still open: {cycle['command']}" for cycle in replay.open_cycles]
    lines = [_shortened(line) for line in lines]
    lines.insert(2, f"steps: {', '.join(replay.story)}")

    diffs_shown: list[str] = []
    for entry in scores:
        lines += _stored_fix(entry, diffs_shown)
    return "\n".join(lines) + "\n"


def _stored_fix(entry: Score, diffs_shown: list[str]) -> list[str]:
    held = ", ".join(edit.kind for edit in entry.own + entry.unrelated)
    lines = [
        f"* {entry.fix['id']} {entry.verdict.upper()}; holds {held}; {_DIFF_ALONE[entry.passes]}",
        _shortened(f"  error: {entry.pattern['error_raw_example']}"),
        f"  summary ({entry.lead}): {entry.fix['summary']}",
    ]
    diff = entry.fix["diff"] or ""
    if diff in diffs_shown:
        return [*lines, "    (the same diff)"]
    diffs_shown.append(diff)
    changes = [line for line in diff.split("\n") if line.startswith(("+", "-", "@@")) and not line.startswith("--- ")]
    lines += [_shortened(f"    {line}") for line in changes[:_MOST_DIFF_LINES]]
    if len(changes) > _MOST_DIFF_LINES:
        lines.append(f"    (and {len(changes) - _MOST_DIFF_LINES} more lines)")
    return lines


def _glimpse(edit: Edit) -> str:
    return f"{edit.path}:{edit.start + 1} {' '.join(edit.signed_lines)}"


def _shortened(text: str) -> str:
    line = text.replace("\n", " ⏎ ").expandtabs(2)
    if len(line) > _WIDEST_LINE:
        return line[: _WIDEST_LINE - 1] + "…"
    return line
