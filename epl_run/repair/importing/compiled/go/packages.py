"""Find the Go package that a name stands for: a standard one, the project's own, or one that other files import."""

import re
from typing import NamedTuple

from epl_run.repair.importing.compiled import source, standard_names
from epl_run.repair.importing.compiled.go.declarations import package_name, specs_in
from epl_run.repair.importing.rules import Import, Need
from epl_run.repair.workspace import Workspace

_VERSION = re.compile(r"[/.]v\d+$")
_TOP_LEVEL_DECLARATION = re.compile(r"^(?:func|type|var|const)\b", re.MULTILINE)
_DECLARING = {"function_declaration", "type_spec", "type_alias", "var_spec", "const_spec"}


class Module(NamedTuple):
    """What a go.mod says."""

    path: str
    folder: str  # of the go.mod, within the project
    required: list[str]

    def import_path(self, folder: str) -> str:
        return f"{self.path}/{folder.removeprefix(self.folder).strip('/')}".removesuffix("/")

    def folder_of(self, import_path: str) -> str | None:
        if not is_within(import_path, self.path):
            return None
        return (self.folder + import_path.removeprefix(self.path)).strip("/")


def module_of(path: str, workspace: Workspace) -> Module | None:
    manifest = source.nearest_file_named("go.mod", path, workspace)
    text = workspace.text(manifest) if manifest else ""
    named = re.search(r'^module\s+"?([\w./~-]+)', text, re.MULTILINE)
    if manifest is None or named is None:
        return None
    required = re.findall(r"^[ \t]*(?:require\s+)?([\w./~-]+)\s+v\d", text, re.MULTILINE)
    return Module(named[1], source.folder_of(manifest), required)


def is_within(import_path: str, parent: str) -> bool:
    return f"{import_path}/".startswith(f"{parent}/")


def name_of(imported: Import) -> str | None:
    """Return the name that the import binds. Without an alias, that is a convention: `go-yaml/yaml.v3` is `yaml`."""
    if imported.alias in ("_", "."):
        return None
    last_part = _VERSION.sub("", imported.module).rpartition("/")[2]
    return imported.alias or last_part.removeprefix("go-").removesuffix("-go")


def files_of(folder: str, workspace: Workspace) -> list[str]:
    """Return the files that make the package in a folder."""
    files = [path for path in workspace.paths if path.endswith(".go") and source.folder_of(path) == folder]
    return [path for path in files if not path.endswith("_test.go")]


def providers(need: Need, workspace: Workspace) -> list[Import]:
    members = _members_used(need.name, workspace.text(need.path), need.line)
    if not members:
        return []
    module = module_of(need.path, workspace)
    importers = _importers(need, module, workspace)

    candidates = _standard_packages(need.name) + _project_packages(need, module, workspace) + list(importers)
    fitting = []
    for candidate in dict.fromkeys(candidates):
        if _fits(candidate, members, importers.get(candidate, []), need, module, workspace):
            fitting.append(candidate)
    return _likeliest(fitting, importers, need.path)


def _members_used(name: str, text: str, line: int | None = None) -> set[str]:
    """Return what is taken from the name, leaving out the functions in which it is a variable."""
    uses = [use for use in source.uses_of(name, text) if not use.is_qualified]
    selecting = [use for use in source.at_fault(uses, line) if use.member(".")]
    if not selecting:
        return set()
    starts = [found.start() for found in _TOP_LEVEL_DECLARATION.finditer(source.only_code(text))]
    members = set()
    shadowed_in = None
    for use in uses:
        declaration = sum(start <= use.offset for start in starts)
        member = use.member(".")
        if member is None:
            shadowed_in = declaration
        elif declaration != shadowed_in or use is selecting[0]:
            members.add(member)
    return members


def _standard_packages(name: str) -> list[Import]:
    packages = [Import(path) for path in standard_names.table("go") if name in path]
    return [package for package in packages if name_of(package) == name]


def _project_packages(need: Need, module: Module | None, workspace: Workspace) -> list[Import]:
    if module is None or need.name == "main":
        return []
    packages = []
    for path in source.other_files_holding(f"package {need.name}", need.path, (".go",), workspace):
        if package_name(workspace.text(path)) == need.name and module_of(path, workspace) == module:
            packages.append(Import(module.import_path(source.folder_of(path))))
    return packages


def _importers(need: Need, module: Module | None, workspace: Workspace) -> dict[Import, list[str]]:
    """Return each import that gives other files of this module the name, with those files."""
    importers: dict[Import, list[str]] = {}
    for path in source.other_files_holding(f"{need.name}.", need.path, (".go",), workspace):
        for spec in specs_in(workspace.text(path)):
            if name_of(spec.imported) == need.name and module_of(path, workspace) == module:
                importers.setdefault(_without_needless_alias(spec.imported), []).append(path)
    return importers


def _without_needless_alias(imported: Import) -> Import:
    is_needless = imported.module.rpartition("/")[2] == imported.alias and imported.module in standard_names.table("go")
    return Import(imported.module) if is_needless else imported


def _fits(
    package: Import, members: set[str], importers: list[str], need: Need, module: Module | None, workspace: Workspace
) -> bool:
    standard = standard_names.table("go").get(package.module)
    if standard is not None:
        return members <= set(standard)
    if not all(member[0].isupper() for member in members) or not _may_import(package.module, need.path, module):
        return False

    folder = module.folder_of(package.module) if module else None
    if module is None or folder is None:
        return any(members & _members_used(need.name, workspace.text(path)) for path in importers)
    files = files_of(folder, workspace)
    exports_them = all(_is_declared(member, files, workspace) for member in members)
    return exports_them and not _would_make_a_cycle(folder, need.path, module, workspace)


def _may_import(import_path: str, path: str, module: Module | None) -> bool:
    """Only the code beside an `internal` folder, and beneath, may import from it."""
    owner, is_internal, _ = f"{import_path}/".rpartition("/internal/")
    if module is None or not is_internal:
        return True
    return is_within(module.import_path(source.folder_of(path)), owner)


def _is_declared(name: str, files: list[str], workspace: Workspace) -> bool:
    for path in workspace.paths_holding(name, files):
        for leaf in workspace.tree(path).occurrences(name):
            is_a_declaration = leaf.field == "name" and leaf.parent is not None and leaf.parent.kind in _DECLARING
            if is_a_declaration and not leaf.closest(lambda node: node.kind == "block"):
                return True
    return False


def _would_make_a_cycle(folder: str, path: str, module: Module, workspace: Workspace) -> bool:
    """Return whether the package in that folder is the file's own, or leads to it by imports."""
    if (package_name(workspace.text(path)) or "").endswith("_test"):
        return False
    reached = [folder]
    for each in reached:
        if each == source.folder_of(path):
            return True
        for file in files_of(each, workspace)[: source.MAX_FILES_READ]:
            for spec in specs_in(workspace.text(file)):
                imported_folder = module.folder_of(spec.imported.module)
                if imported_folder is not None and imported_folder not in reached:
                    reached.append(imported_folder)
    return False


def _likeliest(fitting: list[Import], importers: dict[Import, list[str]], path: str) -> list[Import]:
    """Prefer what the file's own package imports, and a first version to a second that nothing imports."""
    in_this_package = []
    for package in fitting:
        if any(source.folder_of(other) == source.folder_of(path) for other in importers.get(package, [])):
            in_this_package.append(package)
    if in_this_package:
        return in_this_package

    likeliest = []
    for package in fitting:
        first_version = Import(_VERSION.sub("", package.module))
        has_first_version = first_version != package and first_version in fitting
        if package in importers or not has_first_version:
            likeliest.append(package)
    return likeliest
