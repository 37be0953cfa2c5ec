"""The report of `epl stats`, as JSON, text or Markdown. Only the text needs rich."""

from collections.abc import Sequence
from typing import NamedTuple

from epl_run.insights.metrics import Figure
from epl_run.insights.savings import Savings
from epl_run.insights.stats import Stats
from epl_run.insights.tasks import Task
from epl_run.insights.wording import command_of_key, duration
from epl_run.model import Json
from epl_run.system import clock
from epl_run.views import markdown
from epl_run.views.text import one_line, plural

BAR_WIDTH = 30
MAX_TASKS_LISTED = 500
NO_DATA = "not enough data"


class _FigureRow(NamedTuple):
    label: str
    value: str
    target: str
    verdict: str


class _SectionRow(NamedTuple):
    name: str
    amount: str  # a bar, or a length of time
    detail: str


def as_document(stats: Stats) -> Json:
    values = {}
    targets = {}
    for figure in stats.figures:
        values[figure.key] = figure.value
        targets[figure.key] = str(figure.target)
    return {
        **values,
        "tasks": stats.tasks,
        "cycles": stats.cycles,
        "open_cycles": stats.open_cycles,
        "seconds_lost": stats.seconds_lost,
        "targets": targets,
        "trend": [day._asdict() for day in stats.trend],
        "errors_by_category": stats.errors_by_category,
        "costliest_errors": [error._asdict() for error in stats.costliest_errors],
        "saved": stats.savings._asdict(),
    }


def show(stats: Stats) -> None:
    from epl_run.views.screen import say, table, text

    say(text(_totals(stats), "bold"), "")
    figures = table("", "Now", "Target", "")
    for row in map(_figure_row, stats.figures):
        colour = "green" if row.verdict == "met" else "red"
        figures.add_row(text(row.label), text(row.value, "bold"), text(row.target, "dim"), text(row.verdict, colour))
    say(figures)
    for title, rows in _sections(stats).items():
        _show_section(title, rows)


def _show_section(title: str, rows: list[_SectionRow]) -> None:
    from epl_run.views.screen import say, table, text

    drawn = table("", "", "")
    _, amount_column, detail_column = drawn.columns
    amount_column.no_wrap = True
    detail_column.no_wrap = True
    for row in rows:
        drawn.add_row(text(row.name), text(row.amount, "cyan"), text(row.detail, "dim"))
    say("", text(title, "bold"))
    say(drawn, indent=2)


def as_markdown(stats: Stats, latest_tasks: Sequence[Task]) -> str:
    parts = [
        "# Error statistics",
        f"{_totals(stats)}.",
        markdown.table(("Figure", "Now", "Target", "Verdict"), map(_figure_row, stats.figures)),
    ]
    for title, rows in _sections(stats).items():
        parts.append(f"## {title}")
        parts.append(markdown.table(("", "", ""), rows))
    if stats.tasks > MAX_TASKS_LISTED:
        parts.append(f"## The last {MAX_TASKS_LISTED} tasks")
    else:
        parts.append("## Tasks")
    task_rows = map(_task_row, latest_tasks)
    parts.append(markdown.table(("Passed", "Project", "Command", "At once", "Revisions", "Lost"), task_rows))
    return "\n\n".join(parts)


def _task_row(task: Task) -> Sequence[object]:
    passed_at = clock.stamp(task.passed.at)
    _, _, project = task.passed.root.rpartition("/")
    command = task.command or command_of_key(task.passed.key)
    if task.cycle is None:
        return passed_at, project, command, "yes", 0, ""
    return passed_at, project, command, "no", task.cycle.revisions, duration(task.cycle.seconds_lost)


def _totals(stats: Stats) -> str:
    tasks = plural(stats.tasks, "task")
    cycles = plural(stats.cycles, "error cycle")
    if stats.open_cycles:
        cycles += f" ({stats.open_cycles:,} never closed)"
    return f"{tasks}, {cycles}, {duration(stats.seconds_lost)} lost"


def _figure_row(figure: Figure) -> _FigureRow:
    target = str(figure.target)
    if figure.value is None:
        return _FigureRow(figure.label, NO_DATA, target, verdict="")
    verdict = "met" if figure.target.is_met(figure.value) else "missed"
    return _FigureRow(figure.label, f"{figure.value:.2f}", target, verdict)


def _sections(stats: Stats) -> dict[str, list[_SectionRow]]:
    """Return the rows under each title. A section with no rows is left out."""
    sections = {
        "What epl has saved": _savings_rows(stats),
        "First-attempt success by day": _trend_rows(stats),
        "Errors by category": _category_rows(stats),
        "Costliest errors": _costliest_rows(stats),
    }
    return {title: rows for title, rows in sections.items() if rows}


def _savings_rows(stats: Stats) -> list[_SectionRow]:
    saved = stats.savings
    if not stats.cycles and not saved.fixes_shown:
        return []
    return [
        _SectionRow("Fixes shown", f"{saved.fixes_shown:,}", ""),
        _used_row(saved),
        _median_row("Time to fix, with one shown", saved.median_seconds_with_fix, saved.cycles_with_fix),
        _median_row("Time to fix, with none", saved.median_seconds_without_fix, saved.cycles_without_fix),
    ]


def _used_row(saved: Savings) -> _SectionRow:
    if saved.fixes_used is None:
        return _SectionRow("Then used", NO_DATA, "")
    detail = f"of {saved.fixes_followed:,}"
    if saved.fixes_followed < saved.fixes_shown:
        detail += " whose use is known"
    return _SectionRow("Then used", f"{saved.fixes_used:,}", detail)


def _median_row(name: str, seconds: float | None, cycles: int) -> _SectionRow:
    if seconds is None:
        return _SectionRow(name, NO_DATA, plural(cycles, "cycle"))
    return _SectionRow(name, duration(seconds), f"median of {plural(cycles, 'cycle')}")


def _trend_rows(stats: Stats) -> list[_SectionRow]:
    rows = []
    for day in stats.trend:
        rate = day.first_attempt_success_rate
        rows.append(_SectionRow(day.date, _bar(rate), f"{rate:.0%} of {plural(day.tasks, 'task')}"))
    return rows


def _category_rows(stats: Stats) -> list[_SectionRow]:
    highest = max(stats.errors_by_category.values(), default=1)
    rows = []
    for category, count in stats.errors_by_category.items():
        rows.append(_SectionRow(category, _bar(count / highest), str(count)))
    return rows


def _costliest_rows(stats: Stats) -> list[_SectionRow]:
    rows = []
    for costly in stats.costliest_errors:
        message = one_line(costly.error, limit=110)
        rows.append(_SectionRow(message, duration(costly.seconds_lost), plural(costly.cycles, "cycle")))
    return rows


def _bar(share: float) -> str:
    filled = "█" * round(share * BAR_WIDTH)
    return filled.ljust(BAR_WIDTH, "·")
