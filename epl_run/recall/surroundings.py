"""What the project at hand can tell about an error."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice

from epl_run.changes.listing import walk
from epl_run.model import Error
from epl_run.project import Project, is_too_wide
from epl_run.signatures.signature import signature
from epl_run.store.project_ids import Clones
from epl_run.syntax import languages
from epl_run.system import files

MAX_FOLDERS_SEARCHED = 300
MAX_FILES_SEARCHED = 300
MAX_BYTES_SEARCHED = 50_000

# "Theme" and "os.path", but not "./db" or "x".
_PLAIN_NAME = r"[A-Za-z_][\w.]+"


class Surroundings:
    """What the project can tell, each thing looked up only if it is asked for."""

    def __init__(self, project: Project) -> None:
        self.project = project

    @cached_property
    def clones(self) -> Clones:
        return Clones(self.project)

    def name_is_local(self, error: Error) -> bool | None:
        """Return whether the error's name is the project's own, not a library's or the language's; None if unsure."""
        names = signature(error.message).names
        if not names or not re.fullmatch(_PLAIN_NAME, names[0]):
            return None
        name = names[0]
        if self._has_module_named(name):
            return True
        word = re.compile(rb"\b%s\b" % re.escape(name.encode()))
        holders = [path for path, text in self._sources.items() if word.search(text)]
        if not holders:
            return None
        # One of them is the file with the error.
        return len(holders) > 1

    def _has_module_named(self, name: str) -> bool:
        """Return whether any part of a dotted name is that of a source file, or of a folder above one."""
        parts = set(name.split("."))
        for path in self._sources:
            without_extension, _ = os.path.splitext(path)
            if not parts.isdisjoint(without_extension.split("/")):
                return True
        return False

    @cached_property
    def _sources(self) -> dict[str, bytes]:
        sources = {}
        for path in islice(self._source_paths(), MAX_FILES_SEARCHED):
            with suppress(OSError):
                sources[path] = files.read(self.project.path(path), MAX_BYTES_SEARCHED) or b""
        return sources

    def _source_paths(self) -> Iterator[str]:
        if is_too_wide(self.project.root):
            return
        for folder, names in islice(walk(self.project), MAX_FOLDERS_SEARCHED):
            for name in names:
                if languages.of_file(name):
                    yield folder + name
