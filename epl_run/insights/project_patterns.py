"""The patterns of one project: those that were first met in it, or have a fix that was learned in it."""

import os
from collections.abc import Sequence

from epl_run.model import Fix, Pattern
from epl_run.problems import BadUsage
from epl_run.project import Project
from epl_run.store.project_ids import Clones


def of_project(patterns: Sequence[Pattern], name: str) -> list[Pattern]:
    """`name` is that of a project in the patterns, or else a folder."""
    roots = _roots_named(name, patterns)
    if len(roots) == 1:
        return _Members(Project(roots[0]), name).among(patterns)
    if os.path.isdir(name) and (roots or not _has_fix_from(name, patterns)):
        return _Members(Project.around(os.path.realpath(name)), name).among(patterns)
    if roots:
        raise BadUsage(f"{name} could be {' or '.join(roots)}; give its folder")
    # A fix that came from another machine has its project's name, and no folder.
    named = [pattern for pattern in patterns if _has_fix_from(name, [pattern])]
    if not named:
        raise BadUsage(f"no pattern is from a project {name}, and there is no such folder")
    return named


def _roots_named(name: str, patterns: Sequence[Pattern]) -> list[str]:
    roots = {pattern.project_path for pattern in patterns}
    roots.update(fix.project_path for pattern in patterns for fix in pattern.fixes)
    return sorted(root for root in roots if root and name in (root, os.path.basename(root)))


def _has_fix_from(name: str, patterns: Sequence[Pattern]) -> bool:
    return any(fix.project == name for pattern in patterns for fix in pattern.fixes)


class _Members:
    def __init__(self, project: Project, typed_name: str) -> None:
        self.project = project
        self.typed_name = typed_name
        self.clones = Clones(project)
        self._is_clone: dict[tuple[str | None, ...], bool] = {}

    def among(self, patterns: Sequence[Pattern]) -> list[Pattern]:
        return [pattern for pattern in patterns if self._has_pattern(pattern)]

    def _has_pattern(self, pattern: Pattern) -> bool:
        return pattern.project_path == self.project.root or any(map(self._has_fix, pattern.fixes))

    def _has_fix(self, fix: Fix) -> bool:
        if fix.project_path == self.project.root:
            return True
        if not fix.project_path and fix.project == self.typed_name:
            return True
        has_only_a_name = not fix.project_path and not fix.project_id
        if has_only_a_name and fix.project == self.project.name:
            return True
        # Telling a clone may take a look at its folder.
        place = (fix.project_id, fix.project_origin, fix.project_path)
        if place not in self._is_clone:
            self._is_clone[place] = self.clones.learned(fix)
        return self._is_clone[place]
