"""What of a typed line may be a fix, and in which folder it ran.

A line with no wrapped command is noted whole. Of any other, the shell tells only a few statuses. So each course that
the line can take is held against those, and a step is noted only if it ran in all the courses that fit.
"""

import os
from functools import cache
from typing import NamedTuple

from epl_run.pipeline import line_steps
from epl_run.pipeline.line_courses import Course, Turn, courses_of, folder_after, is_literal
from epl_run.pipeline.line_steps import Group, Step
from epl_run.pipeline.records import LineFacts
from epl_run.toolchains import wrapping
from epl_run.toolchains.lines import changes_something, commands_in

# A step comes up in many courses.
_changes_something = cache(changes_something)


class Note(NamedTuple):
    text: str
    folder: str | None


def before_run(line: str, facts: LineFacts, argv: tuple[str, ...], cwd: str) -> list[Note]:
    """Return the steps between the wrapped command that ran in `cwd` and the one before it, or the line's start."""
    parsed = line_steps.parse(line, dict(facts.aliases))
    if parsed is None:
        return []
    beginnings = set()
    for course in courses_of(parsed, facts.folder):
        for position, turn in enumerate(course.turns):
            if _starts(turn.step, argv):
                beginnings.add(Course(course.turns[:position], turn.folder))
    return _sure_notes(list(beginnings), facts, cwd)


def at_prompt(line: str, facts: LineFacts, cwd: str) -> list[Note]:
    """Return what is left to note of a line that has passed, and has left the shell in `cwd`."""
    parsed = line_steps.parse(line, dict(facts.aliases))
    if parsed is None:
        return _unparsed(line, facts)
    steps = parsed.steps()
    has_a_run = bool(facts.runs) or any(_is_recorded_by_epl(step, facts) for step in steps)
    is_several_lines = "\n" in line
    if has_a_run or is_several_lines:
        return _sure_notes(courses_of(parsed, facts.folder), facts, cwd)
    if any(changes_something(step.meaning) for step in steps):
        return [_whole(line, parsed, facts.folder, cwd)]
    return []


def own_step(line: str, facts: LineFacts, argv: tuple[str, ...]) -> str | None:
    """Return the step that ran with these arguments as it was typed, with its variables, pipes and redirections."""
    parsed = line_steps.parse(line, dict(facts.aliases))
    texts = {step.text for step in parsed.steps() if _starts(step, argv)} if parsed else set()
    return texts.pop() if len(texts) == 1 else None


def _unparsed(line: str, facts: LineFacts) -> list[Note]:
    endings = [tuple(words[start:]) for words in commands_in(line) for start in range(min(len(words), 3))]
    may_hold_a_run = any(_is_wrapped(words, facts) for words in endings)  # it may follow `do` or `if !`
    has_here_document = "<<" in line  # it serves as an editor, and its text may be anything
    if facts.runs or may_hold_a_run or has_here_document or not changes_something(line):
        return []
    return [Note(line, facts.folder)]


def _whole(line: str, parsed: Group, entered: str | None, cwd: str) -> Note:
    """Return the line with its folder. A plain `cd DIR &&` in front is dropped into the folder."""
    match parsed.parts:
        case [(_, Step() as first), ("&&", Step() as second), *rest] if all(joint == "&&" for joint, _ in rest):
            folder = folder_after(first, entered)
            is_followed = entered is not None and folder is not None and folder != entered
            if is_followed and _may_end_in(cwd, courses_of(parsed, entered)):
                return _whole(line, Group([(";", second), *rest]), folder, cwd)
    _, first_part = parsed.parts[0]
    start = first_part.start if isinstance(first_part, Step) else 0
    return Note(line[start:], entered)


def _starts(step: Step, argv: tuple[str, ...]) -> bool:
    """Return whether the step may be the one that ran with these arguments."""
    of_that_program = [words for words in step.commands if words[:1] == argv[:1]]
    return any(words == argv or not is_literal(words) for words in of_that_program)


def _is_recorded_by_epl(step: Step, facts: LineFacts) -> bool:
    return any(words[:2] == ("epl", "run") or _is_wrapped(words, facts) for words in step.commands)


def _is_wrapped(words: tuple[str, ...], facts: LineFacts) -> bool:
    return wrapping.is_wrapped(words, facts.wrapped, facts.chosen)


def _sure_notes(courses: list[Course], facts: LineFacts, cwd: str) -> list[Note]:
    fitting = [course for course in courses if _fits(course, facts)]
    arriving = [course for course in fitting if _may_end_in(cwd, [course])]
    if arriving:
        return _notes_common_to(arriving, facts)
    # No course leads to `cwd`, so a function or a sourced file has changed the folder.
    return [Note(note.text, None) for note in _notes_common_to(fitting, facts)]


def _notes_common_to(courses: list[Course], facts: LineFacts) -> list[Note]:
    turns_of: dict[Step, list[Turn]] = {}
    for course in courses:
        for turn in _changing_since_last_run(course, facts):
            turns_of.setdefault(turn.step, []).append(turn)
    always_ran = [turns for turns in turns_of.values() if len(turns) == len(courses)]
    has_doubtful_steps = len(always_ran) < len(turns_of)
    sure = [turns for turns in always_ran if _counts_as_passed(turns, has_doubtful_steps)]
    return [Note(turns[0].step.text, _common_folder(turns)) for turns in sure]


def _counts_as_passed(turns: list[Turn], has_doubtful_steps: bool) -> bool:
    """Where another step may have run in its place, a step that may have failed is no sure fix."""
    outcomes = [turn.passed for turn in turns]
    if has_doubtful_steps:
        return all(outcomes)
    return any(outcomes)


def _fits(course: Course, facts: LineFacts) -> bool:
    """Return whether the course agrees with the statuses that the shell has told."""
    if course.turns and facts.status is not None and course.passed != (facts.status == 0):
        return False
    if not facts.knows_runs:
        return True
    runs = []
    for turn in course.turns:
        first_command, *piped_to = turn.step.commands
        if _is_wrapped(first_command, facts) and not piped_to and not turn.in_subshell:
            runs.append((first_command[0], turn.passed))
    return runs == [(name, status == 0) for name, status in facts.runs]


def _may_end_in(cwd: str, courses: list[Course]) -> bool:
    return any(course.folder is None or os.path.realpath(course.folder) == cwd for course in courses)


def _changing_since_last_run(course: Course, facts: LineFacts) -> list[Turn]:
    """Each wrapped command has been handed the line, so what came before it is noted already."""
    turns: list[Turn] = []
    for turn in course.turns:
        if _is_recorded_by_epl(turn.step, facts):
            turns.clear()
        elif _changes_something(turn.step.meaning):
            turns.append(turn)
    return turns


def _common_folder(turns: list[Turn]) -> str | None:
    folders = {turn.folder for turn in turns}
    return folders.pop() if len(folders) == 1 else None
