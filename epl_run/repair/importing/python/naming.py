"""Work out the name by which one file of a project imports another."""

import os
import re

from epl_run.repair.importing import project_files
from epl_run.repair.importing.python import modules, statements
from epl_run.repair.importing.python.modules import Finder
from epl_run.repair.importing.rules import Import
from epl_run.repair.workspace import Workspace

MAX_EXAMPLES = 20


def module_name(provider: str, path: str, workspace: Workspace, *, is_relative: bool | None = None) -> str | None:
    """Return the name of the file `provider` as `path` would write it, or None if that cannot import it."""
    finder = Finder(workspace, path)
    file = workspace.project.path(provider)
    own_imports = statements.imports_in(workspace.text(path))
    if is_relative is None:
        for imported in own_imports:
            if _leads_to(finder, imported.module, file):
                return imported.module
        is_relative = any(imported.module.startswith(".") for imported in own_imports)
    if is_relative and (relative := _relative_name(file, finder)):
        return relative

    names = [name for name in _absolute_names(file, finder) if _leads_to(finder, name, file)]
    for name in reversed(names):
        if _is_imported_anywhere(name.partition(".")[0], path, workspace):
            return name
    return next(iter(names), None)


def import_of_module(name: str, alias: str | None = None) -> Import:
    """Return the import that gives a file the module under its last name."""
    package, dot, last = name.rpartition(".")
    if not dot:
        return Import(name, None, alias)
    if not package.strip("."):
        return Import(package + ".", last, alias)
    return Import(package, last, alias)


def files_named(name: str, path: str, workspace: Workspace) -> list[str]:
    """Return the project's modules and packages of this name, in any folder."""
    endings = (f"/{name}.py", f"/{name}/__init__.py")
    others = project_files.of_the_same_language(workspace, path)
    return [other for other in others if f"/{other}".endswith(endings) and project_files.may_import(path, other)]


def imports_of_name(name: str, path: str, workspace: Workspace) -> list[tuple[str, Import]]:
    """Return how the nearest files import a name, each with its file. Those of the same top folder come alone."""
    found = []
    for other in [path, *project_files.with_word(workspace, path, name)]:
        for imported in statements.imports_in(workspace.text(other)):
            if statements.bound_name(imported) == name:
                found.append((other, imported._replace(alias=None) if imported.name == name else imported))
        if len(found) >= MAX_EXAMPLES:
            break
    top_folder = path.partition("/")[0] + "/"
    return [(other, imported) for other, imported in found if other.startswith(top_folder)] or found


def as_written_in(path: str, imported: Import, importer: str, workspace: Workspace) -> Import | None:
    """Return an import of the file `importer` as `path` would write it, or None if that cannot reach the module."""
    finder = Finder(workspace, importer)
    module = finder.find(imported.module)
    if module is None or module.file is None or not finder.is_in_project(module):
        is_out_of_reach = imported.module.startswith(".") and os.path.dirname(importer) != os.path.dirname(path)
        return None if is_out_of_reach else imported
    name = module_name(os.path.relpath(module.file, finder.root), path, workspace)
    if name is None:
        return None
    if imported.name:
        return imported._replace(module=name)
    if imported.alias is None and "." in imported.module:
        return imported
    return import_of_module(name, imported.alias)


def _leads_to(finder: Finder, name: str, file: str) -> bool:
    module = finder.find(name)
    return module is not None and module.file == file


def _parts(file: str, folder: str) -> list[str]:
    return os.path.relpath(file, folder).removesuffix(".py").removesuffix("__init__").rstrip("/").split("/")


def _absolute_names(file: str, finder: Finder) -> list[str]:
    """Return the file's name from each root that holds it, the shortest first."""
    names: list[str] = []
    for root in [*finder.project_roots, os.path.dirname(finder.file)]:
        parts = _parts(file, root)
        is_inside_a_package = modules.is_package(root) and names
        if all(part.isidentifier() for part in parts) and not is_inside_a_package:
            names.append(".".join(parts))
    return sorted(names, key=len)


def _relative_name(file: str, finder: Finder) -> str | None:
    folder = os.path.dirname(finder.file)
    dots = "."
    while not file.startswith(folder + "/"):
        folder = os.path.dirname(folder)
        dots += "."
        if not modules.is_package(folder):
            return None
    return dots + ".".join(_parts(file, folder))


def _is_imported_anywhere(top_name: str, path: str, workspace: Workspace) -> bool:
    statement = re.compile(rf"(?m)^[ \t]*(?:from|import) {top_name}\b")
    holding = workspace.paths_holding(top_name, [path, *project_files.of_the_same_language(workspace, path)])
    return any(statement.search(workspace.text(other)) for other in holding)
