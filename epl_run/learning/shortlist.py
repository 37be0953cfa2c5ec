"""Which files of a wide change are examined. To diff and parse them all would keep the person waiting."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from copy import deepcopy
from enum import IntEnum
from functools import cache, cached_property, lru_cache
from itertools import product

from epl_run.changes import kinds
from epl_run.changes.file_change import FileChange
from epl_run.changes.glance import Glance, Names, together
from epl_run.learning.clues import Clues
from epl_run.learning.edit_traits import module_name
from epl_run.learning.failed_tests import is_failed_test
from epl_run.learning.loading import Loaded
from epl_run.learning.running import Running
from epl_run.learning.settings_files import PATHS_REMEMBERED, is_settings
from epl_run.learning.sources import Sources, files_loaded_by, nearest_sources
from epl_run.model import Error
from epl_run.project import Project
from epl_run.signatures.signature import identity
from epl_run.syntax import languages

MIN_FILES_EXAMINED = 4  # however large they are
MAX_FILES_EXAMINED = 150
MAX_BYTES_EXAMINED = 600_000  # before and after, together
MAX_LINES_EXAMINED = 1000  # of those that changed
MAX_BYTES_SEARCHED_FOR_NAMES = 1_000_000
MAX_LINES_FOLLOWED = 100  # a larger change uses so many names that they lead everywhere
# Of this many files that were changed in the very same way, one is examined for all.
MIN_FILES_ALIKE = 10


class Rank(IntEnum):
    OWN = 0  # an error is in it
    POINTED_AT = 1  # by an error, or by a change in a file that is
    EXAMPLE = 2  # it stands for others that were changed in the same way
    POINTED_AT_AND_ALIKE = 3
    SETTINGS = 4
    LOADED = 5  # an error's files import it, directly or not
    OTHER = 6
    ALIKE = 7


class _Room:
    """What is left of the limits."""

    def __init__(self) -> None:
        self.paths: set[str] = set()
        self._bytes = MAX_BYTES_EXAMINED
        self._lines = MAX_LINES_EXAMINED

    def take(self, versions: list[tuple[FileChange, Glance]], *, in_any_case: bool = False) -> bool:
        """Count one file's changes against the limits, unless they do not fit."""
        path = versions[0][0].path
        is_owed = in_any_case or len(self.paths) < MIN_FILES_EXAMINED
        if kinds.is_lockfile(path):  # it is always large, and goes with the edit of a manifest
            versions = []
        size = max((change.size for change, _ in versions), default=0)
        if not is_owed and (len(self.paths) >= MAX_FILES_EXAMINED or size > self._bytes):
            return False
        lines = sum(glance.lines_changed for _, glance in versions)
        if not is_owed and lines > self._lines:
            return False
        self.paths.add(path)
        self._bytes = max(self._bytes - size, 0)
        self._lines = max(self._lines - lines, 0)
        return True


class Shortlist:
    """One choice for a whole timeline, so that its moments can be compared.

    `steps` has the changes from each moment to the next. Of equal rank, those given first are preferred.
    """

    def __init__(self, project: Project, errors: Sequence[Error], steps: Sequence[Sequence[FileChange]]) -> None:
        self._project = project
        self._errors = errors
        # What was changed by itself between two runs is likelier a fix than what came with a thousand others.
        self._steps = sorted(steps, key=len)
        self._changes = [change for step in self._steps for change in step]
        self.glances = {change: Glance(change) for change in self._changes}
        self._versions: dict[str, list[tuple[FileChange, Glance]]] = defaultdict(list)
        for change, glance in self.glances.items():
            self._versions[change.path].append((change, glance))
        self._names: dict[FileChange, Names] = {}
        self._examples: dict[FileChange, FileChange] = {}
        self._running = cache(self._find_running)
        self.left_out = self._versions.keys() - self._choose()

    def names_of(self, change: FileChange) -> Names:
        """Return none if there was no room to search the file."""
        return self._names.get(change, Names())

    def was_searched(self, change: FileChange) -> bool:
        """Return whether its changed names are known, or those of its example."""
        return change in self._names or self._examples.get(change) in self._names

    def example_for(self, change: FileChange) -> FileChange | None:
        """Return the change that stands for this one, if many files were changed in its way."""
        return self._examples.get(change)

    @cached_property
    def loaded(self) -> Loaded:
        starts = dict.fromkeys(path for clues in self._clues for path in sorted(clues.files))
        gone = [change.old_path for change in self._changes if not change.after or change.old_path != change.path]
        return files_loaded_by(self._project, list(starts), gone)

    def is_never_loaded(self, change: FileChange, error: Error) -> bool:
        """Return whether it is code that the program which met this error surely does not import."""
        is_met_at_run_time = error.category == "runtime" or is_failed_test(error)
        if not is_met_at_run_time or not self.loaded.is_all:
            return False
        is_loaded = change.path in self.loaded.paths or change.old_path in self.loaded.paths
        return not is_loaded and _family_of(change.path) == _family_of(error.file) and not is_settings(change.path)

    def may_bear_on(self, change: FileChange, clues: Clues, fix: Names) -> bool:
        """Return whether the error may point at the change, or a fix with these names may need it."""
        names = self.names_of(change)
        if change.is_edited_in_place and (names.removed & fix.removed or names.used & fix.redefined):
            return True  # it goes along with a new name or a new signature
        # Among a thousand files some define any common name, so that says nothing of one that is never loaded.
        if self.is_never_loaded(change, clues.error):
            return False
        if not change.is_edited_in_place and module_name(change.path) in fix.used:
            return True
        if names.defined & fix.used or clues.may_point_at(change, names):
            return True
        return self.surely_runs(clues.error, change.path, names.defined)

    def surely_runs(self, error: Error, path: str, definitions: frozenset[str]) -> bool:
        """Return whether a failed test plainly calls one of these, itself or through a few others."""
        if not definitions or path not in self.loaded.paths or not is_failed_test(error):
            return False
        return self._running(error).surely_runs_any(path, definitions)

    def _find_running(self, error: Error) -> Running:
        return Running(error, self._nearest_sources)

    @cached_property
    def _nearest_sources(self) -> Sources:
        return nearest_sources(self._project, self.loaded)

    @cached_property
    def _clues(self) -> list[Clues]:
        """An error that several runs had counts once."""
        distinct = {identity(error): error for error in self._errors}
        return [Clues(error) for error in distinct.values()]

    def _choose(self) -> set[str]:
        room = _Room()
        if all(room.take(versions) for versions in self._versions.values()):
            return room.paths

        room = _Room()
        ranks = self._ranks()
        for change in sorted(self._changes, key=ranks.__getitem__):
            if ranks[change] < Rank.LOADED and change.path not in room.paths:
                room.take(self._versions[change.path], in_any_case=ranks[change] == Rank.OWN)
        # Nothing points at the rest. They can only be weighed against each other, so some are no use without all.
        for step, rank in product(self._steps, (Rank.LOADED, Rank.OTHER)):
            paths = [change.path for change in step if ranks[change] == rank and change.path not in room.paths]
            trial = deepcopy(room)
            if all(trial.take(self._versions[path]) for path in paths):
                room = trial
        return room.paths

    def _ranks(self) -> dict[FileChange, Rank]:
        own_files = {error.file for error in self._errors}
        nearness = self.loaded.paths
        self._changes.sort(key=lambda change: nearness.get(change.path, len(nearness)))
        self._find_examples()
        self._search_for_names()
        own = {change for change in self._changes if not own_files.isdisjoint((change.path, change.old_path))}
        pointed_at = self._pointed_at(own)

        def rank(change: FileChange) -> Rank:
            example = self.example_for(change)
            if change in own:
                return Rank.OWN
            if change is example and (change in pointed_at or not self._is_loaded_by_none(change)):
                return Rank.EXAMPLE
            if change in pointed_at:
                return Rank.POINTED_AT_AND_ALIKE if example else Rank.POINTED_AT
            if not example and _is_settings_or_data(change.path):
                return Rank.SETTINGS
            if change.path in nearness:
                return Rank.LOADED
            return Rank.ALIKE if example else Rank.OTHER

        return {change: rank(change) for change in self._changes}

    def _find_examples(self) -> None:
        alike: dict[Hashable, list[FileChange]] = defaultdict(list)
        for change in self._changes:
            alike[self.glances[change].sameness or change].append(change)
        for changes in alike.values():
            if len(changes) >= MIN_FILES_ALIKE:
                # The farthest from the errors, so that only what it shares with the others can bring it into a fix.
                self._examples |= dict.fromkeys(changes, changes[-1])

    def _search_for_names(self) -> None:
        """A fix is a small change as a rule, so after the files that are loaded, the smallest changes go first."""

        def order(change: FileChange) -> tuple[bool, bool, int]:
            return self._has_another_example(change), change.path not in self.loaded.paths, self.glances[change].size

        room = MAX_BYTES_SEARCHED_FOR_NAMES
        for change in sorted(self._changes, key=order):
            glance = self.glances[change]
            # Its example has the same changed names, and which functions they lie in matters only if it is loaded.
            adds_nothing = self._has_another_example(change) and self._is_loaded_by_none(change)
            if glance.size <= room and not adds_nothing:
                room -= glance.size
                self._names[change] = glance.names

    def _has_another_example(self, change: FileChange) -> bool:
        return self._examples.get(change, change) is not change

    def _is_loaded_by_none(self, change: FileChange) -> bool:
        return all(self.is_never_loaded(change, clues.error) for clues in self._clues)

    def _pointed_at(self, own: set[FileChange]) -> set[FileChange]:
        """Return the changes that an error points at, and those that these need in their turn."""
        found = set(own)
        for clues in self._clues:
            found |= self._bearing_on(clues, Names())
        followed = [change for change in found if change in own or self._is_small(change)]
        names = together(map(self.names_of, followed))
        for clues in self._clues:
            found |= self._bearing_on(clues, names)
        return found

    def _is_small(self, change: FileChange) -> bool:
        if change.is_edited_in_place:
            return self.glances[change].lines_changed <= MAX_LINES_FOLLOWED
        return change.new_data.count(b"\n") + change.old_data.count(b"\n") <= MAX_LINES_FOLLOWED

    def _bearing_on(self, clues: Clues, fix: Names) -> set[FileChange]:
        return {change for change in self._changes if self.may_bear_on(change, clues, fix)}


@lru_cache(maxsize=PATHS_REMEMBERED)
def _family_of(path: str | None) -> str | None:
    return languages.family(languages.of_file(path))


def _is_settings_or_data(path: str) -> bool:
    if languages.of_file(path):
        return is_settings(path)
    return not kinds.is_prose(path)
