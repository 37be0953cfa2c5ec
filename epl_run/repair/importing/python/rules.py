"""The rules for Python's imports."""

import os

from epl_run.repair.importing import layout, outside, project_files, uses
from epl_run.repair.importing.python import editing, exports, modules, naming, statements
from epl_run.repair.importing.python.modules import Finder
from epl_run.repair.importing.python.providers import Search
from epl_run.repair.importing.rules import Import, Need, Replacement
from epl_run.repair.workspace import Declined, Workspace


class PythonRules:
    def read(self, text: str, path: str) -> list[Import]:
        return statements.imports_in(text)

    def is_only_imports(self, lines: list[str], above: list[str], below: list[str], path: str) -> bool:
        found = statements.statements_in("".join(above + lines + below))
        return layout.holds_only(lines, above, [statement.span for statement in found])

    def bound_name(self, imported: Import) -> str | None:
        return statements.bound_name(imported)

    def providers(self, need: Need, workspace: Workspace) -> list[Import]:
        return Search(need, workspace).providers()

    def exists(self, imported: Import, path: str, workspace: Workspace) -> bool | None:
        finder = Finder(workspace, path)
        module = finder.find(imported.module)
        if module is None:
            return None if _may_be_installed_elsewhere(imported.module, finder, workspace) else False
        if imported.name is None:
            return True
        return module.file != finder.file and exports.can_import(module, imported.name, finder)

    def sees_into(self, imported: Import, path: str, workspace: Workspace) -> bool:
        return imported.name != "*"

    def with_added(self, text: str, path: str, imported: Import, workspace: Workspace) -> str:
        finder = Finder(workspace, path)
        _refuse_a_circle(imported, finder)
        return editing.with_added(text, imported, finder)

    def with_replaced(self, text: str, path: str, old: Import, new: Import | None, workspace: Workspace) -> str:
        finder = Finder(workspace, path)
        if new is None and os.path.basename(path) == "__init__.py" and old.name:
            raise Declined(f"other files may import {old.name} from {path}")
        is_at_top_level = old in statements.top_level_imports_in(text)
        if new and new.module != old.module and is_at_top_level:
            _refuse_a_circle(new, finder)
        return editing.with_replaced(text, old, new, finder)

    def moved(self, broken: Import, learned: Replacement, path: str, workspace: Workspace) -> list[Import]:
        old, new = learned
        if modules.is_standard(new.module):
            return []
        kept_its_file_name = _last_part(old.module) in (_last_part(new.module), new.name)
        if kept_its_file_name:
            found = _in_another_folder(broken, learned, path, workspace)
        elif old.name == new.name:
            found = _in_another_file(broken, path, workspace)
        else:
            found = []
        return [imported for imported in found if imported != broken]


def _in_another_folder(broken: Import, learned: Replacement, path: str, workspace: Workspace) -> list[Import]:
    is_relative = None
    if learned.old.module.startswith(".") != learned.new.module.startswith("."):
        is_relative = learned.new.module.startswith(".")
    name = statements.bound_name(broken) or ""
    members = uses.members_used(uses.free_uses(workspace.tree(path), name))
    search = Search(Need(path, name, members, ""), workspace)

    found = []
    for file in naming.files_named(_last_part(broken.module), path, workspace):
        module = naming.module_name(file, path, workspace, is_relative=is_relative)
        if module and broken.name:
            found += search.fitting(broken._replace(module=module), must_be_seen=True)
        elif module and (broken.alias or "." not in broken.module):
            found += search.fitting(naming.import_of_module(module, broken.alias), must_be_seen=True)
    return found


def _in_another_file(broken: Import, path: str, workspace: Workspace) -> list[Import]:
    finder = Finder(workspace, path)
    module = finder.find(broken.module)
    if broken.name is None or module is None or not finder.is_in_project(module):
        return []
    if exports.can_import(module, broken.name, finder) is not False:
        return []
    found = Search(Need(path, broken.name, (), ""), workspace).defined_in_the_project()
    return [broken._replace(module=imported.module) for imported in found]


def _last_part(module: str) -> str:
    return module.rpartition(".")[2]


def _may_be_installed_elsewhere(module: str, finder: Finder, workspace: Workspace) -> bool:
    """Return whether the project asks for a package that epl cannot see, as in an environment of Poetry's."""
    top = module.partition(".")[0]
    if not top or finder.find(top):
        return False
    if top.lower() in {package.lower().replace("-", "_") for package in workspace.awaited}:
        return True
    manifests = [path for path in workspace.paths if path.endswith(("pyproject.toml", "requirements.txt", "setup.py"))]
    return bool(workspace.paths_holding(top, manifests))


def _refuse_a_circle(imported: Import, finder: Finder) -> None:
    def own_file(each: Import, importer: str) -> str | None:
        module = finder.find(each.module, importer)
        if module and each.name:
            module = modules.submodule(module, each.name) or module
        return module.file if module and finder.is_in_project(module) else None

    def imported_by(file: str) -> list[str]:
        files = [own_file(each, file) for each in statements.top_level_imports_in(outside.text_of(file))]
        return [each for each in files if each]

    if provider := own_file(imported, finder.file):
        project_files.refuse_a_circle(finder.file, provider, imported_by)
