"""Every course that a typed line can take, as each of its steps passes or fails."""

import os
from typing import NamedTuple

from epl_run.pipeline.line_steps import Group, Step
from epl_run.system import context

# Each step can double the number of courses.
MAX_COURSES = 500
_FIXED_OUTCOMES = {"true": True, ":": True, "false": False}
_CHANGE_FOLDER = ("cd", "pushd", "popd")
_EXPANDED_BY_THE_SHELL = frozenset("$`*?[{~")


class Turn(NamedTuple):
    """A step as it ran in one course."""

    step: Step
    folder: str | None  # None after a `cd` that cannot be followed
    passed: bool
    in_subshell: bool


class Course(NamedTuple):
    turns: tuple[Turn, ...]
    folder: str | None  # that the shell is in after them

    @property
    def passed(self) -> bool:
        return not self.turns or self.turns[-1].passed


def courses_of(line: Group, folder: str | None) -> list[Course]:
    """Return no course at all for a line that has too many."""
    return _through_group(line, [Course((), folder)], in_subshell=False)


def is_literal(words: tuple[str, ...]) -> bool:
    """Return whether the program gets these very words."""
    return _EXPANDED_BY_THE_SHELL.isdisjoint("".join(words))


def folder_after(step: Step, folder: str | None) -> str | None:
    """Return the folder that the shell is in once the step has passed, or None if that is not sure."""
    match step.commands:
        case [("cd", target) | ("cd", "--", target)] if not target.startswith(("-", "+")):
            return _followed(context.expand_home(target), folder)
        case [(program, *_)] if program in _CHANGE_FOLDER:
            return None
    return folder


def _followed(target: str, folder: str | None) -> str | None:
    if not is_literal((target,)):
        return None
    if os.path.isabs(target):
        return os.path.normpath(target)
    if folder is None:
        return None
    path = os.path.normpath(os.path.join(folder, target))
    # If there is no such folder, CDPATH may have led to another.
    return path if os.path.isdir(path) else None


def _through_group(group: Group, courses: list[Course], in_subshell: bool) -> list[Course]:
    for joint, part in group.parts:
        longer = []
        for course in courses:
            is_skipped = joint == ("||" if course.passed else "&&")
            longer += [course] if is_skipped else _through_part(part, course, in_subshell)
        if len(longer) > MAX_COURSES:
            return []
        courses = longer
    return courses


def _through_part(part: Step | Group, course: Course, in_subshell: bool) -> list[Course]:
    if isinstance(part, Step):
        return _through_step(part, course, in_subshell)
    courses = _through_group(part, [course], in_subshell or part.is_subshell)
    if part.is_subshell:
        return [inner._replace(folder=course.folder) for inner in courses]
    return courses


def _through_step(step: Step, course: Course, in_subshell: bool) -> list[Course]:
    destination = folder_after(step, course.folder)
    passes = Course((*course.turns, Turn(step, course.folder, True, in_subshell)), destination)
    fails = Course((*course.turns, Turn(step, course.folder, False, in_subshell)), course.folder)
    if step.text in _FIXED_OUTCOMES:
        return [passes if _FIXED_OUTCOMES[step.text] else fails]
    enters_a_real_folder = destination is not None and destination != course.folder and os.path.isdir(destination)
    if enters_a_real_folder:
        return [passes]
    return [passes, fails]
