"""Make a file's imports follow modules that a commit moved, in Python, JavaScript and TypeScript."""

import os
import re
from collections.abc import Mapping

from epl_run.repair.importing import uses
from epl_run.repair.importing.javascript.modules import Resolver
from epl_run.repair.importing.javascript.modules import is_relative as is_relative_specifier
from epl_run.repair.importing.javascript.statements import REQUIRE
from epl_run.repair.importing.python import naming
from epl_run.repair.importing.rules import Import, ImportRules
from epl_run.repair.importing.table import rules_for
from epl_run.repair.workspace import Declined, Workspace
from epl_run.syntax import languages, trees

_ENDING = r"(?:/__init__|/index)?(?:\.d)?\.\w+$"
# Example: export * from './cart'
_EXPORT_OF_ALL = r"""(?m)^export \*(?: as \w+)? from ["']([^"'\n]+)"""


def plan(workspace: Workspace, path: str, moves: Mapping[str, str]) -> None:
    """`moves` leads from each old path to today's."""
    rules = rules_for(path)
    family = languages.family(languages.of_file(path))
    if rules is None or family not in ("python", "javascript"):
        raise Declined("the imports of this language are left to the commit's own edit")
    text = workspace.text(path)
    passed_on = [Import(specifier) for specifier in re.findall(_EXPORT_OF_ALL, text)]
    for imported in dict.fromkeys(rules.read(text, path) + passed_on):
        if rules.exists(imported, path, workspace) is not False:
            continue
        if family == "python":
            text = _with_python_import(workspace, path, text, imported, moves, rules)
        else:
            text = _with_specifier(workspace, path, text, imported, moves, rules)
    workspace.rewrite(path, text)


def module_of(workspace: Workspace, provider: str, path: str, *, is_relative: bool | None = None) -> str:
    """Return the name by which the file `path` imports another, or "" if it cannot."""
    if path.endswith(".py"):
        return naming.module_name(provider, path, workspace, is_relative=is_relative) or ""
    return Resolver(workspace, path).specifier_of(provider)


def style_of_imports(workspace: Workspace, path: str) -> str:
    return REQUIRE if not path.endswith(".py") and Resolver(workspace, path).uses_require else ""


def module_bound_to(owner: str, imported: Import, path: str, rules: ImportRules) -> str | None:
    """Return the module, if this import is what makes `owner` mean one."""
    if imported.name is None and imported.alias is None and f"{owner}.".startswith(f"{imported.module}."):
        return owner
    if rules.bound_name(imported) != owner:
        return None
    if imported.name and path.endswith(".py"):
        return _joined(imported.module, imported.name)
    return imported.module


def _joined(package: str, name: str) -> str:
    return package + name if package.endswith(".") else f"{package}.{name}"


def _new_file(place: str, moves: Mapping[str, str], *, may_be_deeper: bool = False) -> str | None:
    """`place` is a path with no ending. With `may_be_deeper`, it may start from a folder such as src/."""
    found = []
    for old, new in moves.items():
        spellings = (old, re.sub(_ENDING, "", old), os.path.splitext(old)[0])
        if place in spellings or (may_be_deeper and spellings[1].endswith(f"/{place}")):
            found.append(new)
    # A module's stub or style sheet moves with it.
    is_one_module = len({re.sub(_ENDING, "", new) for new in found}) == 1
    return min(found, key=lambda new: (not languages.of_file(new), len(new))) if is_one_module else None


def _with_specifier(
    workspace: Workspace, path: str, text: str, broken: Import, moves: Mapping[str, str], rules: ImportRules
) -> str:
    resolver = Resolver(workspace, path)
    place = resolver.place_of(broken.module)
    new_file = _new_file(re.sub(r"\.[cm]?js$", "", place), moves) if place else None
    if new_file is None:
        return text
    specifier = resolver.specifier_of(new_file)
    if is_relative_specifier(broken.module) and not is_relative_specifier(specifier):
        specifier = resolver.relative(re.sub(_ENDING, "", new_file))
    if rules.exists(broken._replace(module=specifier), path, workspace) is False:
        raise Declined(f"{new_file} does not have {broken.name}")
    return re.sub(rf"""(["']){re.escape(broken.module)}\1""", lambda found: found[1] + specifier + found[1], text)


def _with_python_import(
    workspace: Workspace, path: str, text: str, broken: Import, moves: Mapping[str, str], rules: ImportRules
) -> str:
    if broken not in rules.read(text, path):  # it has followed with another name of its statement
        return text

    def moved(module: str) -> str:
        new_file = _new_file(_place_of_module(module, path), moves, may_be_deeper=not module.startswith("."))
        return module_of(workspace, new_file, path, is_relative=module.startswith(".")) if new_file else ""

    if broken.name and (submodule := moved(_joined(broken.module, broken.name))):
        new = naming.import_of_module(submodule, broken.alias)
        old_use, new_use = broken.name, new.name or new.module
    elif module := moved(broken.module):
        new = broken._replace(module=module)
        old_use, new_use = ("", "") if broken.name else (broken.module, module)
    else:
        return text
    if not rules.exists(new, path, workspace):
        raise Declined(f"{new.module} does not have {new.name}")
    if broken.alias is None and old_use != new_use:
        text = _with_dotted_uses_renamed(text, path, old_use, new_use)
    return rules.with_replaced(text, path, broken, new, workspace)


def _place_of_module(module: str, importer: str) -> str:
    rest = module.lstrip(".")
    if rest == module:
        return module.replace(".", "/")
    ups = [".."] * (len(module) - len(rest) - 1)
    return os.path.normpath(os.path.join(os.path.dirname(importer), *ups, *rest.split(".")))


def _with_dotted_uses_renamed(text: str, path: str, old: str, new: str) -> str:
    tree = trees.parse(text, path)
    if any(map(uses.is_binding, tree.occurrences(new.partition(".")[0]))):
        raise Declined(f"{path} uses {new} for something else")
    for use in reversed(uses.free_uses(tree, old.partition(".")[0])):
        if re.compile(rf"{re.escape(old)}\b").match(text, use.start):
            text = text[: use.start] + new + text[use.start + len(old) :]
    return text
