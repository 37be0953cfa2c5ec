"""The source of a project, as far as a pass has time to read it."""

import os
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from epl_run.changes import kinds
from epl_run.changes.file_change import FileChange
from epl_run.changes.listing import walk
from epl_run.learning.edit_traits import name_imported_by
from epl_run.learning.loading import Loaded, loaded_by
from epl_run.project import Project, is_too_wide
from epl_run.records.diffs import split_lines
from epl_run.syntax import definitions, languages
from epl_run.syntax.definitions import Definition
from epl_run.syntax.tokens import identifiers
from epl_run.system import files

MAX_FOLDERS_SEARCHED = 300
MAX_FILE_BYTES = 500_000
MAX_BYTES_READ = 800_000
MAX_BYTES_FOLLOWED = 500_000
MAX_BYTES_OF_NEAREST = 250_000
MAX_FILES_OF_NEAREST = 100


class Sources:
    """The definitions of a project's files, as they are now, by name."""

    def __init__(self) -> None:
        self.files: dict[str, Definition] = {}
        self.lines: dict[str, list[str]] = {}
        self._by_name: dict[str, list[Definition]] = defaultdict(list)
        self._families: dict[str, str | None] = {}
        self._words: dict[str, set[str]] = {}
        self._never_loaded: set[str] = set()

    def add(self, path: str, lines: list[str]) -> None:
        self.lines[path] = lines
        self._families[path] = languages.family(languages.of_file(path))
        self.files[path] = definitions.read(lines, path, name_imported_by(path))
        for definition in self.files[path].walk():
            self._by_name[definition.name].append(definition)

    def named(self, name: str, user: str) -> list[Definition]:
        """Return what a name may mean in a file. Code in another language can only be named as a file."""
        namesakes = [other for other in self._by_name.get(name, []) if other.path not in self._never_loaded]
        family = self._families[user]
        return [other for other in namesakes if other.kind == "file" or self._families[other.path] == family]

    def limit_to_what_is_loaded_by(self, starts: list[str]) -> None:
        code = {path: "".join(lines) for path, lines in self.lines.items() if languages.of_file(path)}
        loaded = loaded_by(starts, code, code.get)
        if loaded.is_all:
            self._never_loaded = code.keys() - loaded.paths.keys()

    def is_never_loaded(self, path: str) -> bool:
        return path in self._never_loaded

    def mentions(self, path: str, word: str) -> bool:
        if path not in self._words:
            self._words[path] = identifiers("".join(self.lines[path]))
        return word in self._words[path]


@lru_cache(maxsize=4)
def read_sources(project: Project | None, changes: tuple[FileChange, ...], named: tuple[str, ...]) -> Sources:
    """Read the changed files, the named ones, and then others in their languages until there is no more room."""
    sources = Sources()
    room = MAX_BYTES_READ
    for change in changes:
        if room > 0:
            sources.add(change.path, change.new)
            room -= sum(map(len, change.new))
    if project is None:
        return sources
    for path in (*named, *_other_paths(project, [*named, *sources.files])):
        if path not in sources.files and (room > 0 or path in named):
            text = _text_of(project, path)
            sources.add(path, split_lines(text))
            room -= len(text)
    if room > 0:
        sources.limit_to_what_is_loaded_by(list(named))
    return sources


def files_loaded_by(project: Project, starts: list[str], gone: list[str]) -> Loaded:
    """Follow the imports of these files, as far as there is room to read. A file that is `gone` may be named too."""
    room = MAX_BYTES_FOLLOWED

    def text_of(path: str) -> str | None:
        nonlocal room
        if room <= 0:
            return None
        text = _text_of(project, path)
        room -= len(text)
        return text

    if not starts or is_too_wide(project.root):
        return Loaded({}, is_all=False)
    folders = list(islice(walk(project), MAX_FOLDERS_SEARCHED))
    code = [folder + name for folder, names in folders for name in names if languages.of_file(name)]
    loaded = loaded_by(starts, code + gone, text_of)
    return loaded._replace(is_all=loaded.is_all and len(folders) < MAX_FOLDERS_SEARCHED)


def nearest_sources(project: Project, loaded: Loaded) -> Sources:
    """Read the first of the loaded files, passing over any that is too large for the room that is left."""
    sources = Sources()
    room = MAX_BYTES_OF_NEAREST
    for path in islice(loaded.paths, MAX_FILES_OF_NEAREST):
        text = _text_of(project, path)
        if len(text) <= room:
            sources.add(path, split_lines(text))
            room -= len(text)
    return sources


def _text_of(project: Project, path: str) -> str:
    with suppress(OSError):
        return (files.read(project.path(path), MAX_FILE_BYTES) or b"").decode(errors="replace")
    return ""


def _other_paths(project: Project, known: list[str]) -> list[str]:
    """Return the project's sources in the languages of the known files, those in the same folders first."""
    if is_too_wide(project.root):
        return []
    families = {languages.family(languages.of_file(path)) for path in known} - {None}
    paths = []
    for folder, names in islice(walk(project), MAX_FOLDERS_SEARCHED):
        paths += [folder + name for name in names if languages.family(languages.of_file(name)) in families]
    folders = {os.path.dirname(path) for path in known}
    wanted = [path for path in paths if not is_a_file_of_tests(path) and not kinds.is_probably_output(path)]
    return sorted(wanted, key=lambda path: os.path.dirname(path) not in folders)


def is_a_file_of_tests(path: str) -> bool:
    """The helpers in a folder of tests do not count."""
    return kinds.is_test(os.path.basename(path))
