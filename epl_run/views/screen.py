"""Drawing with rich. Text goes in as Text objects, so nothing in it is read as markup."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stdout
from typing import Literal

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from epl_run.problems import Problem
from epl_run.views import waiting
from epl_run.views.text import (
    DIM,
    STDERR,
    STDOUT,
    is_capable_terminal,
    output,
    safe,
    styled,
    tell,
    wants_colour,
    without_workflow_commands,
)

# A pipe has no width, and a line cut to fit one is no use to grep.
PIPE_WIDTH = 200

# By how a line starts. The first that fits counts.
_DIFF_STYLES = {"+++": "bold", "---": "bold", "+": "green", "-": "red", "@@": "cyan", " ": ""}


def console(*, stderr: bool = False) -> Console:
    waiting.stop()
    descriptor = STDERR if stderr else STDOUT
    width = None  # rich finds it out
    if not os.isatty(descriptor) and "COLUMNS" not in os.environ:
        width = PIPE_WIDTH
    colours: Literal["standard"] | None = None
    if wants_colour(descriptor):
        colours = "standard"
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, width=width, color_system=colours)


def text(content: object, style: str = "") -> Text:
    return Text(safe(str(content)), style)


def stacked(*lines: Text) -> Text:
    return Text("\n").join(lines)


def say(*parts: RenderableType, indent: int = 0) -> None:
    """Print each part on lines of its own."""
    screen = console()
    for part in parts:
        if isinstance(part, str):
            part = text(part)
        if indent:
            part = Padding.indent(part, indent)
        with screen.capture() as captured:
            screen.print(part)
        drawn = _without_trailing_spaces(captured.get())
        output(without_workflow_commands(drawn), end="")


def _without_trailing_spaces(drawn: str) -> str:
    return "\n".join(line.rstrip(" ") for line in drawn.split("\n"))


def table(*headings: str) -> Table:
    """Return a table with a column for each heading. If all are "", it has no row of headings."""
    drawn = Table(box=None, pad_edge=False, header_style="dim", show_header=any(headings))
    for heading in headings:
        drawn.add_column(heading, overflow="fold")
    return drawn


def fields(rows: Mapping[str, object]) -> Table:
    """Return a table of names and values, without the rows whose value is empty."""
    drawn = table("", "")
    name_column, _ = drawn.columns
    name_column.no_wrap = True
    for name, value in rows.items():
        if not value:
            continue
        if not isinstance(value, Text):
            value = text(value)
        drawn.add_row(text(name, "dim"), value)
    return drawn


def say_diff(patch: str, indent: int = 0) -> None:
    """A long line is left for the terminal to break, so that no part of it looks like a line of its own."""
    screen = console()
    lines = []
    for line in patch.removesuffix("\n").split("\n"):
        if not line.startswith("diff --git "):
            shown = line.removesuffix("\r").expandtabs()
            lines.append(text(" " * indent + shown, _diff_style(line)))
    with screen.capture() as captured:
        screen.print(stacked(*lines), soft_wrap=True)
    output(without_workflow_commands(_without_trailing_spaces(captured.get())), end="")


def _diff_style(line: str) -> str:
    for start, style in _DIFF_STYLES.items():
        if line.startswith(start):
            return style
    return "dim"


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def ask(question: str) -> bool:
    waiting.stop()
    sys.stderr.write(f"{safe(question)} [y/N] ")
    sys.stderr.flush()
    answer = sys.stdin.readline()
    if not answer:  # Ctrl-D leaves the cursor on the question's line
        tell("")
    return answer.strip().lower() in ("y", "yes")


def confirm(question: str, yes: bool) -> None:
    """Go on only after a yes, typed or given as --yes."""
    if yes:
        return
    if not can_ask():
        raise Problem("nothing was changed: there is no terminal to ask on, so add --yes")
    if not ask(question):
        raise Problem("nothing was changed")


def beside_json(wanted: bool) -> AbstractContextManager[object]:
    """With --json, send what is meant for people to stderr."""
    if wanted:
        return redirect_stdout(sys.stderr)
    return nullcontext()


@contextmanager
def progress(label: str, steps: int) -> Iterator[Callable[[int], None]]:
    """Show a bar, on a terminal. The caller gets a function that advances it by a number of steps."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=console(stderr=True),
        transient=True,
        disable=not is_capable_terminal(STDERR),
    )
    with bar:
        task = bar.add_task(safe(label), total=steps)
        yield lambda steps_done: bar.advance(task, steps_done)


@contextmanager
def working(message: str, *, may_prompt: bool = False) -> Iterator[None]:
    """Show that something slow is going on, on a terminal."""
    if not is_capable_terminal(STDERR):
        yield
    elif may_prompt:
        # A spinner would wipe git's question for a password.
        tell(styled(f"{message}…", DIM))
        yield
    else:
        with console(stderr=True).status(text(message)):
            yield
