"""The open cycles of `epl status`, as JSON or text. Only the text needs rich."""

from collections.abc import Sequence

from epl_run.learning.open_cycles import OpenCycle
from epl_run.model import Json
from epl_run.project import Project
from epl_run.system import clock
from epl_run.views import as_json
from epl_run.views.text import one_line, output, plural

MAX_FILES_SHOWN = 20
DISCARD = "epl save --discard"


def as_document(open_cycle: OpenCycle) -> Json:
    cycle = open_cycle.cycle
    return {
        "command": cycle.latest.command,
        "cwd": cycle.latest.cwd,
        "started_at": clock.stamp(cycle.first.started),
        "error": as_json.error(cycle.latest.errors[0]),
        "changed_files": open_cycle.changed_files,
        "monitor_running": open_cycle.is_monitored(),
        "branch": cycle.branch,
        "attempts": open_cycle.attempt_count,
    }


def show(open_cycles: Sequence[OpenCycle], here: Project, *, only_here: bool) -> None:
    if not open_cycles and not only_here:
        output("No cycle is open: every command that failed under epl has passed since.")
        return
    own = [each for each in open_cycles if each.cycle.root == here.root]
    others = [each for each in open_cycles if each.cycle.root != here.root]
    name = one_line(here.name)
    if own:
        _show_part(f"Open in this project ({name}):", own, _how_to_drop_here(len(own)))
    else:
        output(f"No cycle is open in this project ({name}).")
    if others:
        output("")
        _show_part("Open in other projects:", others, f"To drop one, run this in its folder: {DISCARD}")


def _how_to_drop_here(count: int) -> str:
    if count == 1:
        return f"To drop it and learn nothing: {DISCARD}"
    return f"To drop the latest of a folder and branch, run this there: {DISCARD}"


def _show_part(heading: str, open_cycles: Sequence[OpenCycle], how_to_drop: str) -> None:
    from epl_run.views.screen import say, text

    output(heading)
    for open_cycle in open_cycles:
        output("")
        _show_cycle(open_cycle)
    say("", text(how_to_drop, "dim"))


def _show_cycle(open_cycle: OpenCycle) -> None:
    from epl_run.views.runs import command_line, error_line
    from epl_run.views.screen import fields, say, text
    from epl_run.views.times import ago

    cycle = open_cycle.cycle
    place = cycle.latest.cwd
    if cycle.branch:
        place += f" (on {cycle.branch})"
    opened = ago(clock.stamp(cycle.first.started))
    monitor = "running" if open_cycle.is_monitored() else "not running; a scan finds the changes"
    rows = {
        "In": place,
        "Opened": f"{opened}, {plural(open_cycle.attempt_count, 'attempt')}",
        "Error": error_line(cycle.latest.errors[0]),
        "Changed": _file_list(open_cycle.changed_files),
        "Ran": "\n".join(open_cycle.commands_typed()),
        "Monitor": monitor,
    }
    say(text(command_line(cycle.latest), "bold"))
    say(fields(rows), indent=2)


def _file_list(paths: list[str]) -> str:
    if not paths:
        return "nothing yet"
    lines = paths[:MAX_FILES_SHOWN]
    if len(paths) > MAX_FILES_SHOWN:
        lines.append(f"and {len(paths) - MAX_FILES_SHOWN} more")
    return "\n".join(lines)
