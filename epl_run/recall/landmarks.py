"""Find the lines of an error again, in files that may have been edited since."""

import os
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cache

from epl_run import redact
from epl_run.model import Error, Landmark, Place
from epl_run.project import Project, short_key
from epl_run.redact import secret_files

# As in the context that is stored with an error.
LINES_AROUND = 4
MAX_LINE_LENGTH = 200
MAX_FILE_BYTES = 1_000_000


def of_stacks(project: Project, errors: Iterable[Error]) -> tuple[Landmark, ...]:
    """Return a landmark for each place of these errors' stacks. An error's own line has its context for one."""
    landmarks = {}
    masked_lines_of = cache(lambda path: _masked(_lines_of(project, path)))
    for error in errors:
        for place in error.stack:
            if not place.line or secret_files.holds_secrets(place.file):
                continue
            start = max(place.line - 1 - LINES_AROUND, 0)
            excerpt = masked_lines_of(place.file)[start : place.line + LINES_AROUND]
            if landmark := _landmark(place, excerpt):
                landmarks[place] = landmark
    return tuple(landmarks.values())


class Finder:
    """Looks for the places of one failure in the project as it is now."""

    def __init__(self, project: Project, landmarks: Sequence[Landmark]) -> None:
        self._project = project
        self._landmarks = {landmark.place: landmark for landmark in landmarks}
        self._code_of = cache(self._read_code)

    def moved(self, error: Error) -> Error | None:
        """Return the error with the line numbers of now, or None if its own line has changed."""
        if error.file and (landmark := _landmark(Place(error.file, error.line), error.context.split("\n"))):
            line = self._find(landmark)
            if line is None:
                return None
            error = error._replace(line=line)
        return error._replace(stack=self._moved_stack(error.stack))

    def _moved_stack(self, stack: Sequence[Place]) -> tuple[Place, ...]:
        """A place whose line has changed is left out, since it would lead to other code."""
        moved = []
        for place in stack:
            if place not in self._landmarks:
                moved.append(place)
            elif line := self._find(self._landmarks[place]):
                moved.append(place._replace(line=line))
        return tuple(moved)

    def _find(self, landmark: Landmark) -> int | None:
        code = self._code_of(landmark.place.file)
        numbers = list(code)
        now = list(code.values())
        then = list(landmark.digests)

        copies = []
        for start in range(len(now)):
            if now[start : start + len(then)] == then:
                copies.append(numbers[start + landmark.position])
        if landmark.place.line in copies:
            return landmark.place.line
        if len(copies) > 1:
            return None

        # Aligning the neighbours too keeps an edited line from being taken for its twin elsewhere.
        for start, new_start, length in SequenceMatcher(None, then, now, autojunk=False).get_matching_blocks():
            if start <= landmark.position < start + length:
                return numbers[new_start + landmark.position - start]
        return None

    def _read_code(self, path: str) -> dict[int, str]:
        """Return the digest of each line that is not blank, by the line's number."""
        lines = _masked(_lines_of(self._project, path))
        return {number: _digest(line) for number, line in enumerate(lines, 1) if line.strip()}


def _landmark(place: Place, excerpt: list[str]) -> Landmark | None:
    """`excerpt` has the masked lines around the place. A blank line cannot be told from others, and gets none."""
    if not place.line:
        return None
    index = min(place.line - 1, LINES_AROUND)
    if index >= len(excerpt) or not excerpt[index].strip():
        return None
    above = [_digest(line) for line in excerpt[:index] if line.strip()]
    from_the_line = [_digest(line) for line in excerpt[index:] if line.strip()]
    return Landmark(place, (*above, *from_the_line), position=len(above))


def _lines_of(project: Project, path: str) -> list[str]:
    full_path = project.path(path)
    try:
        if not os.path.isfile(full_path) or os.path.getsize(full_path) > MAX_FILE_BYTES:
            return []
        with open(full_path, "rb") as file:
            return file.read().decode(errors="replace").split("\n")
    except OSError:
        return []


def _masked(lines: list[str]) -> list[str]:
    return redact.mask("\n".join(line.rstrip() for line in lines)).split("\n")


def _digest(line: str) -> str:
    return short_key(line[:MAX_LINE_LENGTH])
