"""The lines that bare `epl` adds below the patterns, for people."""

import os
import shlex

from epl_run.insights.overview import Overview, Recorded
from epl_run.model import Fix, Pattern, Run
from epl_run.store.cycles import Cycle
from epl_run.system import clock, context
from epl_run.views.advice import with_caution
from epl_run.views.text import one_line, output, plural
from epl_run.views.times import ago

MAX_CYCLES_SHOWN = 3
# These are lengths of text.
MAX_NAME = 60
MAX_SENTENCE = 160
NO_RUNS = """No run has been recorded yet. `epl init` sets up your shell to record them,
and `epl doctor` checks that it does."""
NO_RUNS_WITH_HOOK = """No run has been recorded yet. Your shell has the hook, so just type commands as always.
`epl doctor` says which are recorded."""


def show(overview: Overview) -> None:
    lines = []
    if overview.last_learned:
        lines += _learned_lines(*overview.last_learned)
    for cycle in overview.open_cycles[:MAX_CYCLES_SHOWN]:
        lines += _cycle_lines(cycle)
    left_out = len(overview.open_cycles) - MAX_CYCLES_SHOWN
    if left_out > 0:
        lines.append(f"And {plural(left_out, 'more open cycle')}. See: epl status")
    if overview.recorded:
        lines += _recorded_lines(overview.recorded)
    if lines:
        output("\n" + "\n".join(lines))


def _learned_lines(pattern: Pattern, fix: Fix) -> list[str]:
    where = f" in {fix.project}" if fix.project else ""
    heading = f"Last learned: {pattern.fix_id(fix)}{where}"
    if fix.learned_at:
        heading += f", {ago(fix.learned_at)}"
    summary = with_caution(one_line(fix.summary, MAX_SENTENCE), fix)
    return [one_line(heading, MAX_SENTENCE), f"  {one_line(summary)}"]


def _cycle_lines(cycle: Cycle) -> list[str]:
    opened = ago(clock.stamp(cycle.first.started))
    heading = f"Open: {_command_in(cycle.latest, cycle.root)}, first failed {opened}"
    return [heading, *(f"  {one_line(error.message, MAX_SENTENCE)}" for error in cycle.latest.errors[:1])]


def _recorded_lines(recorded: Recorded) -> list[str]:
    run = recorded.latest
    if run is None:
        return [NO_RUNS_WITH_HOOK if context.environment().get("EPL_HOOK") else NO_RUNS]
    outcome = f"ended with status {run.exit_code}" if run.exit_code else "passed"
    return [
        f"{plural(recorded.runs, 'run')} recorded, and no fix learned yet.",
        f"Latest: {_command_in(run, run.cwd)}, {outcome} {ago(clock.stamp(run.started))}",
    ]


def _command_in(run: Run, folder: str) -> str:
    command = one_line(shlex.join(run.command), MAX_NAME) or "(forgotten)"
    return f"{command} in {one_line(os.path.basename(folder) or folder, MAX_NAME)}"
