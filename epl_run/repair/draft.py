"""Several plans, each made on the files as those before it leave them. Nothing is written."""

from difflib import SequenceMatcher

from epl_run.model import Error, Place
from epl_run.project import Project
from epl_run.repair.workspace import File, Workspace

MAX_FILES_SEARCHED = 20_000


class Draft:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._on_disk = Workspace(project, MAX_FILES_SEARCHED)
        self._files: dict[str, File | None] = {}

    @property
    def paths(self) -> list[str]:
        return self._on_disk.paths

    def workspace(self) -> Workspace:
        """Return an empty workspace, in which the files read as they are drafted."""
        return self._on_disk.reading(self._files)

    def take(self, workspace: Workspace) -> None:
        """Add what has been planned in one of this draft's workspaces."""
        self._files |= workspace.result()
        self._on_disk.awaited |= workspace.awaited

    def as_one_plan(self) -> Workspace:
        plan = self._on_disk.reading({})
        plan.replaced = dict(self._files)
        return plan

    def moved(self, error: Error) -> Error | None:
        """Return the error at the lines where the draft has it, or None if the draft has changed its own line."""
        stack = tuple(place._replace(line=self._line_now(place) or place.line) for place in error.stack)
        if not error.file or not error.line:
            return error._replace(stack=stack)
        line = self._line_now(Place(error.file, error.line))
        if line is None:
            return None
        return error._replace(line=line, stack=stack)

    def _line_now(self, place: Place) -> int | None:
        if place.file not in self._files or not place.line:
            return place.line
        matcher = SequenceMatcher(None, self._on_disk.lines(place.file), self.workspace().lines(place.file))
        for start, new_start, length in matcher.get_matching_blocks():
            if start < place.line <= start + length:
                return place.line - start + new_start
        return None
