"""The rules for the imports of JavaScript and TypeScript."""

import os
import posixpath

from epl_run.repair.importing import layout, project_files, uses
from epl_run.repair.importing.javascript import editing, exports, modules, standard, statements
from epl_run.repair.importing.javascript.modules import Resolver
from epl_run.repair.importing.javascript.providers import Search
from epl_run.repair.importing.javascript.statements import DEFAULT, REQUIRE, TYPE
from epl_run.repair.importing.rules import Import, Need, Replacement
from epl_run.repair.workspace import Declined, Workspace
from epl_run.syntax import trees


class JavaScriptRules:
    def read(self, text: str, path: str) -> list[Import]:
        return statements.imports_in(text, path)

    def is_only_imports(self, lines: list[str], above: list[str], below: list[str], path: str) -> bool:
        found = statements.statements_in("".join(above + lines + below), path)
        return layout.holds_only(lines, above, [statement.span for statement in found])

    def bound_name(self, imported: Import) -> str | None:
        return statements.bound_name(imported)

    def providers(self, need: Need, workspace: Workspace) -> list[Import]:
        return Search(need, workspace).providers()

    def exists(self, imported: Import, path: str, workspace: Workspace) -> bool | None:
        resolver = Resolver(workspace, path)
        if resolver.is_own(imported.module):
            return _exists_in_the_project(imported, resolver)
        member = imported.name if statements.is_listed(imported) else None
        if module := standard.module_of(imported.module):
            return member is None or standard.has_member(module, member)
        package = modules.package_of(imported.module)
        if resolver.package_folder(package) is None:
            return None if package in resolver.dependencies or package in workspace.awaited else False
        if member is None or exports.package_exports(exports.package_text(resolver, imported.module), member):
            return True
        return None

    def sees_into(self, imported: Import, path: str, workspace: Workspace) -> bool:
        return statements.bound_name(imported) is not None

    def with_added(self, text: str, path: str, imported: Import, workspace: Workspace) -> str:
        resolver = Resolver(workspace, path)
        if resolver.uses_require != (imported.style == REQUIRE):
            raise Declined(f"the fix imports {imported.module} in a way that {path} cannot")
        provider = resolver.file_of(imported.module)
        is_new = all(resolver.file_of(each.module) != provider for each in self.read(text, path))
        if provider and is_new and not _is_only_a_type(imported, text, path):
            project_files.refuse_a_circle(path, provider, lambda file: _files_imported_by(file, workspace))
        return editing.with_added(text, imported, resolver)

    def with_replaced(self, text: str, path: str, old: Import, new: Import | None, workspace: Workspace) -> str:
        return editing.with_replaced(text, old, new, Resolver(workspace, path))

    def moved(self, broken: Import, learned: Replacement, path: str, workspace: Workspace) -> list[Import]:
        resolver = Resolver(workspace, path)
        old, new = learned.old.module, learned.new.module
        if new == f"./{old}" and not resolver.is_own(broken.module):
            specifiers = [f"./{broken.module}"]
        elif not resolver.is_own(broken.module) or not modules.is_relative(new):
            specifiers = []
        elif new.startswith((f"{old}.", f"{old.rstrip('/')}/index.")):
            specifiers = _with_its_ending(broken, resolver)
        elif modules.stem(old) == modules.stem(new):
            specifiers = _in_another_folder(broken, resolver)
        elif learned.old.name == learned.new.name and statements.is_listed(learned.old):
            specifiers = _in_another_file(broken, resolver)
        else:
            specifiers = []
        found = [broken._replace(module=specifier) for specifier in specifiers if specifier != broken.module]
        return [imported for imported in found if self.exists(imported, path, workspace) is not False]


def _exists_in_the_project(imported: Import, resolver: Resolver) -> bool | None:
    file = resolver.file_of(imported.module)
    if file is None or file == resolver.path:
        return False
    if imported.name is None:
        return True
    exported = exports.of_file(resolver.workspace, file)
    if imported.name == DEFAULT and imported.style == REQUIRE:
        return None
    return exported.has(imported.name)


def _with_its_ending(broken: Import, resolver: Resolver) -> list[str]:
    file = resolver.file_of(broken.module)
    if file is None:
        return []
    return [resolver.relative(resolver.compiled_name(file))]


def _in_another_folder(broken: Import, resolver: Resolver) -> list[str]:
    if resolver.file_of(broken.module):
        return []
    name = posixpath.basename(broken.module)
    folders = {posixpath.dirname(path) for path in resolver.workspace.paths if name.partition(".")[0] in path}
    folders |= {posixpath.dirname(folder) for folder in folders}  # for a folder with an index
    specifiers = [resolver.relative(os.path.join(folder, name)) for folder in sorted(folders)]
    return [specifier for specifier in specifiers if resolver.file_of(specifier)]


def _in_another_file(broken: Import, resolver: Resolver) -> list[str]:
    if not statements.is_listed(broken) or resolver.file_of(broken.module) is None:
        return []
    if _exists_in_the_project(broken, resolver) is not False:
        return []
    search = Search(Need(resolver.path, broken.name or "", (), ""), resolver.workspace)
    return [imported.module for imported in search.exported_in_the_project() if imported.name == broken.name]


def _is_only_a_type(imported: Import, text: str, path: str) -> bool:
    """The import of a type is gone once the file is compiled, so it makes no circle."""
    found = uses.free_uses(trees.parse(text, path), statements.bound_name(imported) or imported.module)
    return imported.style == TYPE or (bool(found) and all(map(uses.is_a_type, found)))


def _files_imported_by(file: str, workspace: Workspace) -> list[str]:
    resolver = Resolver(workspace, file)
    found = []
    for statement in statements.statements_in(workspace.text(file), file):
        provider = resolver.file_of(statement.imports[0].module)
        if provider and not statement.indent and statement.style != TYPE:
            found.append(provider)
    return found
