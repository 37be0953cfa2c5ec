"""Commands that install packages: named ones, or whatever the project declares."""

import os
import re

from epl_run.changes import kinds
from epl_run.records import diffs
from epl_run.repair import whereabouts
from epl_run.repair.command_lines import managers, manifests, packages
from epl_run.repair.command_lines.managers import Install
from epl_run.repair.command_lines.manifests import canonical
from epl_run.repair.command_lines.steps import NotHere, Step, Word
from epl_run.repair.missing import MODULE_KINDS, Missing, missing_in
from epl_run.repair.situation import Situation
from epl_run.repair.workspace import Contradicted, Declined

# "clsx@2", "flask[async]>=3" and "jq=1.6" without what follows the name.
_BARE_NAME = r"@?[^@=<>~!\[;\s]*"
# What a registry puts before a module's name, to name its types or its build for a system.
_PREFIXES = ("", "@types/", "types-", "python3-", "ruby-")


def adapt(situation: Situation, step: Step, install: Install) -> None:
    there = missing_in(situation.learned)
    here = missing_in(situation.error)
    _check_files(situation, step, install)
    if here and there and here.kind != "other":
        if install.packages:
            _adapt_packages(situation, step, install, there, here)
        else:
            _check_declared(situation, step, install, there, here)
    _suit_the_manager(situation, step, install)


def _check_files(situation: Situation, step: Step, install: Install) -> None:
    project = situation.workspace.project
    for word in step.values_of("--prefix"):
        step.folder = step.path_of(word)
    for word in install.requirements:
        if word.is_literal and not os.path.isfile(project.path(step.path_of(word))):
            raise NotHere(f"there is no {word.text} here")
    for word in install.folders:
        path = project.path(_folder_installed(step, word))
        if install.ecosystem == "python" and os.path.isdir(path):
            is_there = any(os.path.exists(f"{path}/{name}") for name in ("pyproject.toml", "setup.py"))
        else:
            is_there = os.path.exists(path) or word.text.endswith("...")
        if not is_there:
            raise NotHere(f"there is no package to install at {word.text}")

    installs_the_manifest = not (install.packages or install.requirements or install.folders)
    if installs_the_manifest and _manifest_of(situation, step, install) is None:
        raise NotHere("no manifest here says what to install")
    if install.subcommand == "ci" and not managers.manager_used(project, step.folder, "node"):
        step.replace(step.operands[0], "install")  # `npm ci` needs a lockfile


def _folder_installed(step: Step, word: Word) -> str:
    without_extras = word.text.partition("[")[0]
    return whereabouts.joined(step.folder, without_extras)


def _manifest_of(situation: Situation, step: Step, install: Install) -> str | None:
    names = manifests.MANIFESTS.get(install.ecosystem, ())
    return whereabouts.nearest(situation.workspace.project, step.folder, names)


def _adapt_packages(situation: Situation, step: Step, install: Install, there: Missing, here: Missing) -> None:
    is_same_thing = (there.kind, there.package) == (here.kind, here.package)
    installs_node_types = any(word.text == "@types/node" for word in install.packages)
    if installs_node_types and here.package.removeprefix("node:") in packages.standard_modules("node"):
        step.answers_the_name = True
        return
    if not is_same_thing and (here.kind != there.kind or here.kind not in (*MODULE_KINDS, "program")):
        raise Contradicted(f"it installs what {there.name} needs, and says nothing of {here.name}")
    ecosystem = here.kind if here.kind in MODULE_KINDS else install.ecosystem
    is_declared = packages.is_among(here, ecosystem, packages.declared_here(situation, ecosystem))
    if not is_declared:
        packages.check_is_foreign(situation, here)

    slot = _slot_of(install, there)
    if _is_in_place(situation, slot, there, here):
        raise Contradicted(f"{here.package} is installed already")
    if is_same_thing:
        step.answers_the_name = True
        return
    if not is_declared:
        packages.check_is_package_name(situation, here, ecosystem)
    if whereabouts.is_misspelling(here.package, there.package) and not is_declared:
        raise Contradicted(f"{here.name} looks like a misspelling of {there.package}")
    if slot:
        _fill(step, install, slot, here)
        step.is_guess = not is_declared or slot[1] != ""


def _is_in_place(situation: Situation, slot: tuple[Word, str] | None, there: Missing, here: Missing) -> bool:
    if slot and slot[1] in ("@types/", "types-"):
        return False
    if here.name == there.name and (here.name != here.package or slot is None):
        # The same part was missing there, and a newer version or another package brought it.
        return False
    return packages.is_installed(situation, here)


def _slot_of(install: Install, there: Missing) -> tuple[Word, str] | None:
    """Return the word that names what was missing there, and the prefix that it gives that name."""
    for word in install.packages:
        found = re.match(_BARE_NAME, word.text)
        name = canonical(found.group()) if found else ""
        if there.kind == "go" and whereabouts.is_within(canonical(there.name), name):
            return word, ""
        for prefix in _PREFIXES:
            if name == canonical(_with_prefix(prefix, there.package)):
                return word, prefix
    return None


def _with_prefix(prefix: str, package: str) -> str:
    if prefix == "@types/":
        package = package.removeprefix("@").replace("/", "__")
    return prefix + package


def _fill(step: Step, install: Install, slot: tuple[Word, str], here: Missing) -> None:
    """Name this error's package in the slot. Other packages and features were wanted there, and go."""
    word, prefix = slot
    name = packages.package_name(here, install.ecosystem)
    features = [word for word in step.arguments if word.text.startswith(("--features", "-F"))]
    for other in [*install.packages, *features, *step.values_of("--features")]:
        step.changes[other] = ""
    step.replace(word, _with_prefix(prefix, name))
    step.answers_the_name = True


def _check_declared(situation: Situation, step: Step, install: Install, there: Missing, here: Missing) -> None:
    """Check that installing what the project declares would bring what is missing."""
    if here.kind not in (install.ecosystem, "program"):
        if here.kind != there.kind:
            raise Contradicted(f"{here.name} is no package that {step.program} installs")
        return
    if here.name != there.name and packages.is_installed(situation, here):
        raise Contradicted(f"{here.package} is installed already")
    if packages.is_among(here, install.ecosystem, _installed_by(situation, step, install)):
        step.answers_the_name = True
        return
    if _installs_own_module(situation, step, install, here):
        step.answers_the_name = True
        return
    packages.check_is_foreign(situation, here)
    if _is_locked(situation, step, install, here):
        step.answers_the_name = True
    elif install.subcommand in ("mod tidy", "get"):
        # Go fetches whatever the code imports.
        packages.check_is_package_name(situation, here, "go")
        step.answers_the_name = True
        step.is_guess = here != there
    elif here == there and packages.is_among(here, install.ecosystem, _declared_by_the_patch(situation)):
        step.answers_the_name = True
        step.needs_the_patch = True
    elif here != there or not whereabouts.is_same_project(situation):
        raise Contradicted(f"this project does not declare {here.package}")
    elif here.kind != "program":
        raise Declined(f"this project does not declare {here.package}")


def _installs_own_module(situation: Situation, step: Step, install: Install, here: Missing) -> bool:
    """`pip install -e .` and `uv sync` install the project itself, from its top folder or from src/."""
    if here.kind != "python" or install.requirements or step.program == "pipenv":
        return False
    roots = whereabouts.python_roots(situation, here.name)
    folders = [_folder_installed(step, word) for word in install.folders] or [step.folder]
    return any(folder in roots or whereabouts.joined(folder, "src") in roots for folder in folders)


def _installed_by(situation: Situation, step: Step, install: Install) -> set[str]:
    project = situation.workspace.project
    names = set()
    for word in install.requirements:
        names |= manifests.required_by(project, step.path_of(word))
    for word in install.folders:
        for manifest in manifests.MANIFESTS.get(install.ecosystem, ()):
            names |= manifests.declared_in(project, whereabouts.joined(_folder_installed(step, word), manifest))
    if install.requirements or install.folders:
        return names
    names = manifests.declared_around(project, step.folder, install.ecosystem)
    return names | packages.declared_here(situation, install.ecosystem)


def _declared_by_the_patch(situation: Situation) -> set[str]:
    lists = [file for file in diffs.parse(situation.fix.diff) if kinds.lists_dependencies(file.name)]
    added = "".join(line for file in lists for block in file.blocks for line in block.added)
    return set(map(canonical, re.findall(r"@?\w[\w./-]*", added)))


def _is_locked(situation: Situation, step: Step, install: Install, here: Missing) -> bool:
    """A lockfile also has the packages that others need, and npm's has their programs."""
    project = situation.workspace.project
    lockfile = install.manager.lockfile and whereabouts.nearest(project, step.folder, [install.manager.lockfile])
    if not lockfile:
        return False
    name = re.escape(here.package)
    entry = rf"""(?m)(?:^ *["']?|node_modules/|^name = "){name}(?:["'@]| \()"""
    return re.search(entry, whereabouts.text_of(project, lockfile)) is not None


def _suit_the_manager(situation: Situation, step: Step, install: Install) -> None:
    project = situation.workspace.project
    if managers.is_global(step) or install.subcommand == "pip install":
        return
    used = managers.manager_used(project, step.folder, install.ecosystem)
    manifest = install.manager.manifest
    if used is None and manifest and not whereabouts.nearest(project, step.folder, [manifest]):
        raise NotHere(f"{step.program} needs a {manifest}, and there is none here")
    if used is None or used == step.program:
        return
    # Where a fix was seen to work, pip may well be in use beside the project's own manager.
    if install.manager.lockfile or not whereabouts.is_same_project(situation):
        managers.reword_for(step, install, used)
