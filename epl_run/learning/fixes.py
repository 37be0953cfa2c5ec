"""Turn a lesson into the fix that is stored."""

import shlex

from epl_run.changes import patch
from epl_run.learning import storable, storing, summary, used_imports
from epl_run.learning.lesson import Lesson
from epl_run.learning.timeline import Timeline
from epl_run.learning.wording import listed
from epl_run.model import Fix
from epl_run.project import Project
from epl_run.recall.surroundings import Surroundings
from epl_run.records import diffs
from epl_run.store import typed_commands
from epl_run.system import clock

MAX_UNPATCHED_LISTED = 10
_WIDE_CHANGE_NOTE = "More changed in that cycle than was stored."


def fix_from(lesson: Lesson, timeline: Timeline) -> Fix | None:
    """Return the lesson's fix, or None if its error went away by itself."""
    if not lesson.is_fix:
        return None
    project = timeline.project
    run = timeline.runs[-1]
    paths = _paths_of(lesson)
    edits = storable.within_limits(lesson.edits)
    if lesson.kind == "history":
        # What a pull or a reset brought is no patch to make again.
        text = f"Ran: {lesson.commands[0]}, which changed {listed(paths)}"
        diff = ""
        notes: tuple[str, ...] = ()
    else:
        text = summary.summarize(edits, lesson.commands)
        diff = patch.unified_diff(edits)
        notes = notes_on_unpatched(paths, diff)
    of_the_cycle = storable.of_the_whole_cycle(edits, lesson.all_edits)
    if of_the_cycle != lesson.all_edits or timeline.left_out(lesson.start, lesson.end):
        notes += (_WIDE_CHANGE_NOTE,)
    full_diff = patch.unified_diff(of_the_cycle)
    if full_diff == diff:
        full_diff = ""
    return storing.new_fix(text, project, run)._replace(
        source="learned",
        kind=lesson.kind,
        example=summary.example(edits, lesson.commands),
        files=paths,
        commands=tuple(lesson.commands),
        command_folders=_folders_of_commands(lesson, timeline),
        base_commit=timeline.snapshots[lesson.start].heads.get("") or "",
        tried=tuple(lesson.tried),
        notes=notes,
        imports=used_imports.behind([*edits, *of_the_cycle]) if diff else (),
        diff=diff,
        full_diff=full_diff,
        error=lesson.error,
        name_was_local=Surroundings(project).name_is_local(lesson.error),
    )


def _folders_of_commands(lesson: Lesson, timeline: Timeline) -> tuple[str, ...]:
    project = timeline.project
    typed = typed_commands.records_between(project, timeline.runs[lesson.start].started, clock.now())
    # The latest use of a line counts, and a changed command line ran where the passing run did.
    cwds = {record.line: record.cwd for record in typed}
    last_run = timeline.runs[-1]
    cwds[shlex.join(last_run.command)] = last_run.cwd
    return tuple(_within(project, cwds.get(line)) for line in lesson.commands)


def _within(project: Project, cwd: str | None) -> str:
    if cwd == project.root:
        return "."
    if cwd is None:
        return ""
    return project.relative(cwd) or ""


def _paths_of(lesson: Lesson) -> tuple[str, ...]:
    paths = set()
    for edit in lesson.edits:
        paths |= {edit.change.old_path, edit.path}
    return tuple(sorted(paths))


def notes_on_unpatched(paths: tuple[str, ...], diff: str) -> tuple[str, ...]:
    """Return a note that names the files whose change the diff does not hold, if there are any."""
    patched = set()
    for file in diffs.parse(diff):
        patched |= {file.old_path, file.path}
    unpatched = [path for path in paths if path not in patched]
    if not unpatched:
        return ()
    return (f"Known by name only: {listed(unpatched, MAX_UNPATCHED_LISTED)}",)
