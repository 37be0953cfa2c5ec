"""What goes into the pipeline, and what comes out."""

from __future__ import annotations

from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import NamedTuple

    from epl_run.guardrails.tripwires import Tripwire
    from epl_run.learning.closing import Learned
    from epl_run.model import Error
    from epl_run.pipeline.news import Advice, AntipatternNews
    from epl_run.pipeline.subject import Subject
    from epl_run.rounds.evidence import Showing

else:
    NamedTuple = object


def _named_tuple(declared: type) -> type:
    """Do what typing.NamedTuple does. Importing typing would add a sixth of Python's start to every passing run."""
    names = list(declared.__annotations__)
    defaults = [getattr(declared, name) for name in names if hasattr(declared, name)]
    return namedtuple(declared.__name__, names, defaults=defaults)


@_named_tuple
class LineFacts(NamedTuple):
    """What the shell knows of a typed line, besides its text. The first release's hook tells none of it."""

    folder: str | None = None  # in which it was entered
    status: int | None = 0  # of the last of its commands to end, if the shell knows
    runs: tuple[tuple[str, int], ...] = ()  # the name and status of each wrapped command that ended, subshells aside
    knows_runs: bool = True
    wrapped: tuple[str, ...] = ()  # the names on the hook's list
    chosen: tuple[str, ...] = ()  # those of them that the user or the project gave
    aliases: tuple[tuple[str, str], ...] = ()  # the name and text of each alias that it may use


@_named_tuple
class Observation(NamedTuple):
    """One run of a command, as it was seen. Nothing in it is masked yet."""

    argv: tuple[str, ...]
    cwd: str
    environment: Mapping[str, str]
    output: bytes
    status: int  # negative if a signal ended the command
    started: float  # in seconds since 1970
    seconds: float = 0
    started_ns: int = 0  # by the clock that stamps files
    ended_ns: int = 0
    interrupted: bool = False
    expect_failure: bool = False
    estimate: float | None = None  # the seconds that the person expects the fix to take
    quiet: bool = False  # whether the report goes unseen, so that nothing in it counts as shown
    subject: Subject | None = None  # as it was before the command; without one, it is worked out afterwards
    warning: Tripwire | None = None  # the guardrail that tripped before the command
    # The line that the command was typed on. Of one that ran bare, the shell hook sees no argv and no output.
    typed_line: str | None = None
    line_facts: LineFacts = LineFacts()
    round: Showing | None = None  # given if this is one round of a command that keeps running
    had_rounds: bool = False  # whether this is the end of such a command


@_named_tuple
class Report(NamedTuple):
    """What came of an observation. An ordinary pass leaves it empty."""

    not_counted_because: str | None = None
    errors: tuple[Error, ...] = ()
    was_quit: bool = False  # whether the error only says that the person left a debugger, or pressed Ctrl-C
    cycle_id: str | None = None  # of the cycle that the run joined or closed
    tracked_root: str | None = None  # the project whose changes are now tracked
    advice: Advice | None = None
    learned: Sequence[Learned] = ()
    fruitless_ends: Sequence[str] = ()  # how each cycle ended that was closed with nothing stored
    antipatterns: AntipatternNews | None = None
    was_cut_short: bool = False  # whether Ctrl-C ended the bookkeeping
    trouble: Exception | None = None  # the first thing that went wrong in epl itself
