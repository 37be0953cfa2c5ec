"""Which files a test can load at all, in the languages whose files name what they import."""

import os
import re
from collections import defaultdict, deque
from collections.abc import Callable, Collection
from typing import NamedTuple

from epl_run.changes import kinds
from epl_run.learning.edit_traits import name_imported_by
from epl_run.syntax import languages
from epl_run.syntax.tokens import identifiers

# With any of these, a file may load one that it does not name.
_LOADS_BY_COMPUTED_NAME = (
    r"""\b(?:import_module|__import__|entry_points|subprocess|child_process)\b|\b(?:require|import)\((?!\s*['"])"""
)
# "require('..')" loads whichever file the package's manifest names.
_LOADS_A_FOLDER = r"""(?:\(|from )['"][./]+['"]"""
_JAVASCRIPT_IMPORT = r"""(?:\bfrom|\bimport|\b(?:require|import|mock)\()\s*['"]([^'"\n]+)"""


class Loaded(NamedTuple):
    paths: dict[str, int]  # each with its place in the order that they were found, the nearest first
    is_all: bool  # whether it is sure that no others are


class _Imports:
    """Which of a project's files an import may lead to."""

    def __init__(self, paths: Collection[str]) -> None:
        self._by_name = defaultdict(list)
        for path in paths:
            self._by_name[name_imported_by(path)].append(path)
        self._indexes = [path for path in paths if os.path.basename(path).startswith(("index.", "__init__."))]

    def of(self, path: str, text: str) -> list[str]:
        found = []
        for name in sorted(_names_imported(path, text) & self._by_name.keys()):
            found += self._by_name[name]
        return found + [index for index in self._indexes if _is_above(index, path)]


def loaded_by(starts: list[str], paths: Collection[str], text_of: Callable[[str], str | None]) -> Loaded:
    """Return those of the paths that these files import, directly or not. `text_of` gives None when it has no room."""
    is_all = _name_their_imports(starts)
    imports = _Imports(paths)
    waiting = deque(_loaded_first(starts, paths))
    loaded = {path: place for place, path in enumerate(waiting)}
    while waiting:
        path = waiting.popleft()
        text = text_of(path)
        if text is None:
            return Loaded(loaded, is_all=False)
        if _may_load_unnamed_files(text, is_start=path in starts):
            is_all = False
        for other in imports.of(path, text):
            if other not in loaded:
                loaded[other] = len(loaded)
                waiting.append(other)
    # Imports that lead to none of the project's code may go through an alias or a build, and say nothing.
    reaches_only_tests = all(map(kinds.is_test, loaded))
    return Loaded(loaded, is_all and not reaches_only_tests)


def _name_their_imports(paths: list[str]) -> bool:
    families = {languages.family(languages.of_file(path)) for path in paths}
    return families in ({"python"}, {"javascript"})


def _loaded_first(starts: list[str], paths: Collection[str]) -> list[str]:
    """pytest loads a conftest.py though nothing imports it."""
    return [path for path in paths if path in starts or os.path.basename(path) == "conftest.py"]


def _may_load_unnamed_files(text: str, *, is_start: bool) -> bool:
    if re.search(_LOADS_BY_COMPUTED_NAME, text):
        return True
    return is_start and re.search(_LOADS_A_FOLDER, text) is not None


def _names_imported(path: str, text: str) -> set[str]:
    """Python's frameworks also name modules in strings, so any word counts, except in JavaScript."""
    if languages.family(languages.of_file(path)) != "javascript":
        return identifiers(text)
    return {name_imported_by(target) for target in re.findall(_JAVASCRIPT_IMPORT, text)}


def _is_above(index: str, importer: str) -> bool:
    """A module is loaded after the packages that it lies in, and may import them with dots alone."""
    folder = os.path.dirname(index)
    return importer.startswith(os.path.join(folder, ""))
