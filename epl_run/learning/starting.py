"""What let a program start, after it was not found or could not be run.

No code of the project had run, so an edit of any other file cannot be the fix. Where the program is now, and since
when, tells which commands can.
"""

import os
import re
import shlex

from epl_run.changes.edits import Edit
from epl_run.diagnostics import not_started
from epl_run.learning import typed_steps, variables
from epl_run.learning.clues import Clues, Evidence
from epl_run.learning.environment import ChangedEnvironment
from epl_run.learning.lesson import Lesson
from epl_run.learning.spans import MAX_TRIED, Span
from epl_run.learning.timeline import Timeline
from epl_run.model import Run
from epl_run.system import context
from epl_run.toolchains.invocation import Invocation
from epl_run.toolchains.lines import commands_in

# "source .venv/bin/activate", "nvm use 22" and "export PATH=bin:$PATH", wherever on the line.
_MAY_SET_THE_PATH = (
    r"(?:^|[;&|] *)(?:source|\.|eval|nvm|fnm|workon|module|sdk|fish_add_path|\w+ activate)(?: |$)|\bPATH[= ]"
)
# These bring no program, unless they name it.
_FILE_COMMANDS = ("cp", "mv", "ln", "chmod", "chown", "dos2unix")
# These bring none even then.
_CHORES = ("", "cat", "cd", "deactivate", "echo", "export", "git", "mkdir", "printf", "rm", "sed", "touch", "unset")


def lesson_of(timeline: Timeline, span: Span) -> Lesson:
    """Return the lesson of an error that kept its command from starting."""
    failed = timeline.runs[span.last]
    end = span.last + 1
    later = timeline.run_at(end)
    typed = typed_steps.candidates(timeline, span, end)
    all_edits = timeline.unmasked_edits(span.first, end)
    tried = [f"Ran: {line}" for line in typed_steps.tried_in_vain(timeline, span)]
    lesson = Lesson(span.error, [], [], all_edits, tried[:MAX_TRIED], start=span.first, end=end)

    if later and not not_started.is_same_program(later, failed):
        return _started_otherwise(lesson, typed, failed, later)
    edits = [edit for edit in timeline.unmasked_edits(span.last, end) if _lets_it_start(edit, timeline, failed)]
    if _is_denied(failed):
        commands = _that_permit(typed, failed)
    elif _was_there_all_along(failed):
        commands = _that_set_the_path(timeline, typed, failed, later)
    elif edits and _has_bad_interpreter(failed):
        commands = []
    else:
        commands = _that_install(typed, failed)
    return lesson._replace(edits=edits, commands=commands)


def _is_denied(failed: Run) -> bool:
    return "Permission denied" in failed.errors[0].message


def _has_bad_interpreter(failed: Run) -> bool:
    return "bad interpreter" in failed.errors[0].message


def _file_name(failed: Run) -> str:
    return os.path.basename(not_started.program_of(failed.command))


def _started_otherwise(lesson: Lesson, typed: list[str], failed: Run, later: Run) -> Lesson:
    """`uv run pytest` and `.venv/bin/pytest` find a program that is not on PATH. A wrong path is only a slip."""
    if installs := _that_name_it(typed, failed):
        return lesson._replace(commands=installs)
    is_by_name = "/" not in not_started.program_of(failed.command)
    if is_by_name and Invocation(later.command).job == Invocation(failed.command).job:
        return lesson._replace(commands=[shlex.join(later.command)], kind="arguments")
    return lesson


def _lets_it_start(edit: Edit, timeline: Timeline, failed: Run) -> bool:
    """Only the program's own file counts: that it is there, its mode, and its first line."""
    program_file = _located(failed)
    if program_file is None or os.path.realpath(timeline.project.path(edit.path)) != os.path.realpath(program_file):
        return False
    if not _has_bad_interpreter(failed):
        return edit.of_file
    drops_carriage_returns = "".join(edit.removed).replace("\r\n", "\n") == "".join(edit.added)
    return not edit.of_file and (edit.start == 0 or drops_carriage_returns)


def _located(failed: Run) -> str | None:
    """Return the program's file as it is found now."""
    program = not_started.program_of(failed.command)
    if "/" in program:
        return os.path.join(failed.cwd, program)
    import shutil  # it brings three compressors, and few cycles are of a program that could not start

    return shutil.which(program, path=context.environment().get("PATH"))


def _was_there_all_along(failed: Run) -> bool:
    """Return whether the program was only not on PATH, so that no install can have brought it."""
    is_by_name = "/" not in not_started.program_of(failed.command)
    program_file = _located(failed)
    if not is_by_name or program_file is None or _has_bad_interpreter(failed):
        return False
    changed_ns = max(os.lstat(program_file).st_ctime_ns, os.stat(program_file).st_ctime_ns)
    return changed_ns <= failed.started_ns


def _that_permit(typed: list[str], failed: Run) -> list[str]:
    """A chmod that names other files is no fix. One of a folder or a glob may be."""
    chmods = [line for line in typed if "chmod" in line]
    named = [line for line in chmods if _file_name(failed) in line]
    return named or [line for line in chmods if re.search(r"\*| -R", line)]


def _that_set_the_path(timeline: Timeline, typed: list[str], failed: Run, later: Run | None) -> list[str]:
    """A typed line says it best. With none, or with several virtualenvs tried, the environment tells."""
    lines = [line for line in typed if re.search(_MAY_SET_THE_PATH, line)]
    if later is None:
        return lines
    changed = variables.differing(failed.variables, later.variables)
    if "PATH" not in changed:
        return []
    if "VIRTUAL_ENV" in changed:
        activations = [line for line in lines if re.search("activate|workon", line)]
        lines = activations if len(activations) == 1 else []
    derived = ChangedEnvironment(timeline.project, failed, later, typed=[]).commands()
    return lines or [line for line in derived if re.search(_MAY_SET_THE_PATH, line)]


def _that_install(typed: list[str], failed: Run) -> list[str]:
    possible = [line for line in typed if _may_bring_it(line, failed)]
    return _that_name_it(possible, failed) or possible


def _that_name_it(lines: list[str], failed: Run) -> list[str]:
    clues = Clues(failed.errors[0])
    return [line for line in lines if clues.command_evidence(line) == Evidence.DIRECT]


def _may_bring_it(line: str, failed: Run) -> bool:
    if re.search(_MAY_SET_THE_PATH, line):
        return "/" not in not_started.program_of(failed.command)
    programs = {Invocation(words).program for words in commands_in(line)}.difference(_CHORES)
    if programs.issubset(_FILE_COMMANDS):
        # A link may bring the interpreter, which the error names too.
        names = re.findall(r"([^\s/:]+): ", failed.errors[0].message)
        return bool(programs) and any(name in line for name in names)
    return True
