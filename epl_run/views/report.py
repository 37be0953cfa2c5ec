"""Print the pipeline's report, after the command's own output."""

from __future__ import annotations

import os

from epl_run.pipeline.news import Advice, AntipatternNews
from epl_run.pipeline.records import Report
from epl_run.project import Project
from epl_run.views import after_run
from epl_run.views.text import remark_line, tell


def show_report(report: Report, *, verbose: bool) -> None:
    if verbose:
        tell(*map(remark_line, _what_was_seen(report)))
    if report.advice:
        tell(*advice_lines(report.advice))
        _annotate(report.advice)
    if report.antipatterns:
        tell(*_antipattern_lines(report.antipatterns, verbose))


def remark_lines(report: Report, *, verbose: bool) -> list[str]:
    """Return all that `show_report` prints, apart from the advice."""
    lines = list(map(remark_line, _what_was_seen(report))) if verbose else []
    if report.antipatterns:
        lines += _antipattern_lines(report.antipatterns, verbose)
    return lines


def advice_lines(advice: Advice) -> list[str]:
    lines = []
    if advice.suggestions:
        lines += _suggestion_lines(advice)
    if advice.times_went_away:
        lines.append(after_run.went_away_line(advice.times_went_away))
    if advice.cause:
        lines.append(after_run.cause_line(advice.cause.passed_at, advice.cause.change))
    return lines


def _suggestion_lines(advice: Advice) -> list[str]:
    from epl_run.views import suggested

    if advice.is_reminder:
        return [suggested.reminder_line(advice.fixes[0])]
    if advice.fixes:
        return suggested.fix_lines(advice.fixes, advice.undone_in)
    return [suggested.hint_line(advice.suggestions[0])]


def _what_was_seen(report: Report) -> list[str]:
    """Return what -v says."""
    if report.not_counted_because:
        return [f"not counted as an error or a pass: {report.not_counted_because}"]
    if report.was_quit:
        return ["not counted as an error: it was quit from the keyboard"]
    messages = []
    if report.errors:
        messages.append(f"error: {report.errors[0].message}")
    if report.tracked_root:
        messages.append(f"tracking changes in {report.tracked_root} until this command passes")
    for pattern, fix, _ in report.learned:
        if fix:
            messages.append(f"learned {pattern.fix_id(fix)}: {fix.summary}")
        else:
            messages.append("passed with nothing changed: no fix stored")
    messages += [f"closed with no new fix: {resolution}" for resolution in report.fruitless_ends]
    return messages


def _annotate(advice: Advice) -> None:
    """In GitHub Actions, the best fix also becomes an annotation."""
    if not advice.fixes or os.environ.get("GITHUB_ACTIONS") != "true":
        return
    from epl_run.views.annotation import notice

    best = advice.fixes[0]
    file = best.error.file
    if file:
        workspace = Project(os.path.realpath(os.environ.get("GITHUB_WORKSPACE") or advice.root))
        file = workspace.relative(os.path.join(advice.root, file)) or file
    tell(notice(best, file))


def _antipattern_lines(news: AntipatternNews, verbose: bool) -> list[str]:
    lines = []
    if verbose:
        for entry in news.without_room:
            lines.append(remark_line(f"the knowledge base is full, so it has no entry for: {entry.title}"))
    if news.created:
        first, *others = news.created
        lines.append(after_run.new_antipattern_line(first.id, first.title, len(others)))
    elif news.met_again:
        lines.append(after_run.antipattern_line(news.met_again.id, news.met_again.description))
    return lines
