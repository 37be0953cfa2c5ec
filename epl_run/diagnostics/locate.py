"""Find the project's file that a tool means by a path."""

import os
import re
from collections.abc import Mapping
from functools import cache, cached_property
from itertools import islice, pairwise

from epl_run import redact
from epl_run.model import Place
from epl_run.project import Project, is_too_wide

MAX_FOLDERS_SEARCHED = 1500
MAX_FOLDERS_ENTERED = 20
MAX_PATH_PARTS = 20
MAX_PLACES = 60
MAX_SOURCE_BYTES = 1_000_000

# These folders hold other people's code, or none.
_FOREIGN = {"node_modules", "site-packages", "dist-packages", ".venv", "venv", ".tox", ".git", "__pycache__"}
_MAKE_ENTERED = r"Entering directory [`'](?P<make>[^'\n]+)'"  # make[1]: Entering directory '/shop/lib'
_SCRIPT_ENTERED = r"^> \S+@\S+ \S+ (?P<script>/.+)$"  # > ui@1.0.0 build /shop/packages/ui
_FOLDER_FLAGS = ("-C", "--prefix")
_RELATIVE_FILE = r"\w[\w./@+-]*(?:\.[A-Za-z]\w*|file)"  # src/app.py or Makefile


class Locator:
    def __init__(
        self, project: Project, cwd: str, command: tuple[str, ...], output: str, texts: Mapping[str, bytes] = {}
    ) -> None:
        self.project = project
        self._texts = texts
        named_folders = _folders_entered(output) + _folders_given(command)
        # A relative path may start from any of these, the likeliest first.
        self.folders = [os.path.join(cwd, folder) for folder in named_folders] + [cwd, project.root]
        self.find = cache(self._find)
        self.lines_of = cache(self._lines_of)
        self.masked_lines_of = cache(self._masked_lines_of)
        self.secrets_of = cache(self._secrets_of)

    def by_ending(self, path: str) -> str | None:
        """Return the project's file that a path from elsewhere, such as a CI machine's, ends in."""
        parts = path.split("/")[-MAX_PATH_PARTS:]
        for start, part in enumerate(parts):
            if part in ("", ".."):
                continue
            ending = "/".join(parts[start:])
            if full_path := self._existing_file(ending):
                return self.project.relative(full_path)
        return None

    def in_project(self, places: tuple[Place, ...], package: str = "") -> tuple[Place, ...]:
        """Return the distinct places that are in the project, with paths relative to it."""
        if not places:
            return ()
        found = []
        for place in places[:MAX_PLACES]:
            if file := self._find_in_package(place.file, package):
                found.append(place._replace(file=file))
        if found:
            return tuple(dict.fromkeys(found))
        return self._if_plausible(places[0])

    def _if_plausible(self, place: Place) -> tuple[Place, ...]:
        """Pasted text names files that are not here; a relative path with a line is still the best answer."""
        path = os.path.normpath(place.file.removeprefix(f"{self.project.root}/"))
        if place.line and re.fullmatch(_RELATIVE_FILE, path) and not _is_foreign(path):
            return (place._replace(file=path),)
        return ()

    def _find_in_package(self, path: str, package: str) -> str | None:
        if package and "/" not in path:
            return self.by_ending(f"{package}/{path}") or self.find(path)
        return self.find(path)

    def _find(self, path: str) -> str | None:
        path = path.removeprefix("file://")
        if not path or "\0" in path or _is_foreign(path.removeprefix(self.project.root)):
            return None
        if full_path := self._existing_file(path):
            return self.project.relative(full_path)
        if os.path.isabs(path):
            return None
        return self._find_by_name(path)

    def _existing_file(self, path: str) -> str | None:
        for folder in self.folders:
            full_path = os.path.join(folder, path)
            if os.path.isfile(full_path):
                return full_path
        return None

    def _find_by_name(self, path: str) -> str | None:
        """Search the whole project, because Java and `go test` print only the end of a path."""
        namesakes = self._files_by_name.get(os.path.basename(path), [])
        ending = f"/{os.path.normpath(path)}"
        for file in namesakes:
            if f"/{file}".endswith(ending):
                return file
        if len(namesakes) == 1 and not path.startswith("."):
            return namesakes[0]
        return None

    @cached_property
    def _files_by_name(self) -> dict[str, list[str]]:
        root = self.project.root
        if is_too_wide(root):
            return {}
        files: dict[str, list[str]] = {}
        for folder, subfolders, names in islice(os.walk(root), MAX_FOLDERS_SEARCHED):
            subfolders[:] = sorted(name for name in subfolders if _may_hold_source(name))
            for name in names:
                relative_path = f"{folder}/{name}"[len(root) + 1 :]
                files.setdefault(name, []).append(relative_path)
        return files

    def _lines_of(self, file: str) -> list[str]:
        if file in self._texts:
            return [line.rstrip() for line in self._texts[file].decode(errors="replace").removesuffix("\n").split("\n")]
        path = self.project.path(file)
        try:
            if not os.path.isfile(path) or os.path.getsize(path) > MAX_SOURCE_BYTES:
                return []
            with open(path, errors="replace", encoding="utf-8", newline="\n") as source:
                return [line.rstrip() for line in source]
        except OSError:
            return []

    def _masked_lines_of(self, file: str) -> list[str]:
        """The file is masked whole, since a secret that is cut short may not be recognised."""
        lines = self.lines_of(file)
        return redact.mask("\n".join(lines)).split("\n") if lines else []

    def _secrets_of(self, file: str) -> list[str]:
        lines = self.lines_of(file)
        if self.masked_lines_of(file) == lines:
            return []
        return redact.secrets_in("\n".join(lines))


def _folders_entered(output: str) -> list[str]:
    """Return the folders that the output says a tool went into, the latest first."""
    matches = re.finditer(f"{_MAKE_ENTERED}|{_SCRIPT_ENTERED}", output, re.MULTILINE)
    folders = [found["make"] or found["script"] for found in matches]
    folders.reverse()
    return folders[:MAX_FOLDERS_ENTERED]


def _folders_given(command: tuple[str, ...]) -> list[str]:
    return [folder for flag, folder in pairwise(command) if flag in _FOLDER_FLAGS]


def _may_hold_source(folder_name: str) -> bool:
    return folder_name not in _FOREIGN and folder_name != "target" and not folder_name.startswith(".")


def _is_foreign(path: str) -> bool:
    return not _FOREIGN.isdisjoint(path.split("/"))
