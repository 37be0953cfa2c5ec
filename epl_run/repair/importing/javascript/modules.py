"""Find the file that a specifier leads to, and the specifier by which one file should import another."""

import os
import posixpath
import re
from functools import cached_property

from epl_run.repair.importing import outside
from epl_run.repair.importing.javascript import statements
from epl_run.repair.importing.rules import Import
from epl_run.repair.workspace import Workspace
from epl_run.syntax import languages

_ENDINGS = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".json")
# TypeScript imports a file by the ending that it has once it is compiled.
_COMPILED_ENDINGS = {".d.ts": ".js", ".ts": ".js", ".tsx": ".js", ".mts": ".mjs", ".cts": ".cjs"}
_OPTIONAL_ENDINGS = (".d.ts", ".ts", ".tsx", ".js", ".jsx")
_PATH_ALIAS = r'"([^"*]*)\*"\s*:\s*\[\s*"([^"*]*)\*"'  # "@/*": ["./src/*"]


def is_relative(specifier: str) -> bool:
    return specifier in (".", "..") or specifier.startswith(("./", "../"))


def package_of(specifier: str) -> str:
    parts = specifier.split("/")
    return "/".join(parts[:2]) if specifier.startswith("@") else parts[0]


class Resolver:
    """Resolves specifiers as one file of the project writes them. It is lenient: an ending may be left out."""

    def __init__(self, workspace: Workspace, path: str) -> None:
        self.workspace = workspace
        self.path = path
        self.is_typescript = languages.of_file(path) == "typescript"

    def file_of(self, specifier: str) -> str | None:
        """Return the path of the project's file that the specifier stands for."""
        place = self.place_of(specifier)
        if place is None or place.startswith("../"):
            return None
        candidates = [place]
        for source, compiled in _COMPILED_ENDINGS.items():
            if place.endswith(compiled):
                candidates.append(place.removesuffix(compiled) + source)
        candidates += [place + ending for ending in _ENDINGS]
        if posixpath.basename(specifier) in ("", ".", ".."):  # these can only be folders
            candidates = []
        candidates += [posixpath.normpath(f"{place}/index{ending}") for ending in _ENDINGS]
        return next((each for each in candidates if each in self._paths), None)

    def is_own(self, specifier: str) -> bool:
        return self.place_of(specifier) is not None

    def specifier_of(self, file: str) -> str:
        """Return how this file would name another: as it does already, or else as it names the others."""
        own = [imported.module for imported in self._imports if self.is_own(imported.module)]
        for specifier in own:
            if self.file_of(specifier) == file:
                return specifier
        named = self.compiled_name(file) if self._writes_endings(own) else _without_ending(file)
        if own and not any(is_relative(specifier) for specifier in own):
            for alias, folder in self._aliases.items():
                if named.startswith(folder):
                    return alias + named.removeprefix(folder)
        specifier = self.relative(named)
        if self.file_of(specifier) == file:
            return specifier
        # A file and a folder may share a name: "../type" is type.js, and "../type/index" is in the folder.
        folder, name = posixpath.split(file)
        return f"{self.relative(folder)}/{_without_ending(name) or 'index'}"

    def relative(self, place: str) -> str:
        relative = posixpath.relpath(place or ".", posixpath.dirname(self.path) or ".")
        return relative if is_relative(relative) else f"./{relative}"

    def compiled_name(self, file: str) -> str:
        if re.search(r'"(?:allowImportingTs|rewriteRelativeImport)Extensions"\s*:\s*true', self.tsconfig):
            return file
        for source, compiled in _COMPILED_ENDINGS.items():
            if self.is_typescript and file.endswith(source):
                return file.removesuffix(source) + compiled
        return file

    def package_folder(self, package: str) -> str | None:
        """Return the full path of the installed package."""
        for folder in outside.folders_upwards(self.workspace.project.path(self.path), "/"):
            if package and os.path.isdir(place := os.path.join(folder, "node_modules", package)):
                return place
        return None

    @cached_property
    def dependencies(self) -> list[str]:
        sections = re.findall(r'"\w*[dD]ependencies"\s*:\s*\{([^}]*)', self.manifest)
        return re.findall(r'"([^"]+)"\s*:', "".join(sections))

    @cached_property
    def uses_require(self) -> bool:
        """Whether the file is CommonJS."""
        if self.path.endswith((".cjs", ".mjs")):
            return self.path.endswith(".cjs")
        if self.is_typescript or not self.path.endswith(".js"):
            return False
        text = self.workspace.text(self.path)
        if re.search(r"(?m)^(?:import\b[^(]|export\s)", text):
            return False
        return not self._is_in_a_module_package

    @cached_property
    def manifest(self) -> str:
        return self._nearest("package.json")[1]

    @cached_property
    def tsconfig(self) -> str:
        """The text of the nearest configuration, without the options that are commented out."""
        text = self._nearest("tsconfig.json")[1] or self._nearest("jsconfig.json")[1]
        return re.sub(r"(?m)^[ \t]*//.*", "", text)

    @cached_property
    def _paths(self) -> set[str]:
        return set(self.workspace.paths)

    @cached_property
    def _imports(self) -> list[Import]:
        return statements.imports_in(self.workspace.text(self.path), self.path)

    @cached_property
    def _is_in_a_module_package(self) -> bool:
        return re.search(r'"type"\s*:\s*"module"', self.manifest) is not None

    @cached_property
    def _aliases(self) -> dict[str, str]:
        """Each start of a specifier that the configuration maps, with the folder that it stands for."""
        folder = self._nearest("tsconfig.json")[0] or self._nearest("jsconfig.json")[0]
        if base := re.search(r'"baseUrl"\s*:\s*"([^"]*)"', self.tsconfig):
            folder = posixpath.join(folder, base[1])
        aliases = {}
        for alias, target in re.findall(_PATH_ALIAS, self.tsconfig):
            if alias:
                aliases[alias] = (posixpath.normpath(posixpath.join(folder, target)) + "/").removeprefix("./")
        return aliases

    def place_of(self, specifier: str) -> str | None:
        if is_relative(specifier):
            return posixpath.normpath(posixpath.join(posixpath.dirname(self.path), specifier))
        for alias, folder in self._aliases.items():
            if specifier.startswith(alias):
                return folder + specifier.removeprefix(alias)
        return None

    def _writes_endings(self, own_specifiers: list[str]) -> bool:
        for specifier in own_specifiers:
            if (self.file_of(specifier) or "").endswith(_OPTIONAL_ENDINGS):
                return specifier.endswith(_OPTIONAL_ENDINGS)
        if self.is_typescript:
            resolves_as_node = re.search(r'(?i)"module(?:Resolution)?"\s*:\s*"node(?:next|\d\d(?<!10))"', self.tsconfig)
            return bool(resolves_as_node) and (self._is_in_a_module_package or self.path.endswith(".mts"))
        return not self.uses_require

    def _nearest(self, name: str) -> tuple[str, str]:
        """Return the folder, within the project, and the text of the nearest file of this name."""
        root = self.workspace.project.root
        for folder in outside.folders_upwards(self.workspace.project.path(self.path), root):
            if text := outside.text_of(os.path.join(folder, name)):
                return folder.removeprefix(root).lstrip("/"), text
        return "", ""


def stem(path: str) -> str:
    """Return what a module is called: its file's name with no ending, or for an index its folder's."""
    return posixpath.basename(_without_ending(path)).partition(".")[0]


def _without_ending(file: str) -> str:
    for ending in _OPTIONAL_ENDINGS:
        if file.endswith(ending):
            return re.sub(r"(?:^|/)index$", "", file.removesuffix(ending))
    return re.sub(r"\.([cm])ts$", r".\1js", file)
