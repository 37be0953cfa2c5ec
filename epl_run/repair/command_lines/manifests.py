"""The packages that a project declares."""

import json
import os
import re
from collections.abc import Iterator

from epl_run.project import Project
from epl_run.records import toml_text
from epl_run.repair.whereabouts import folders_up_from, joined, names_in, text_of

MAX_REQUIREMENTS_FILES = 10

MANIFESTS = {
    "python": ("pyproject.toml", "Pipfile", "setup.py", "setup.cfg"),
    "node": ("package.json",),
    "ruby": ("Gemfile",),
    "go": ("go.mod",),
    "rust": ("Cargo.toml",),
}
# In a manifest that is neither JSON nor TOML, these find the names.
_DECLARATIONS = {
    "setup.py": r"""["']([\w.-]+)(?:[<>=~!\[][^"']*)?["'](?=\s*[,\]][^=]*?\]|\s*\])""",  # ["flask>=3", "rich"]
    "setup.cfg": r"(?m)^[ \t]+([\w.-]+)",  # an indented line of a list
    "Gemfile": r"""(?m)^[ \t]*gem ["']([\w.-]+)""",  # gem "rack"
    "go.mod": r"(?m)^[ \t]*(?:require )?(\S+) v\d",  # require golang.org/x/text v0.14.0
}
_REQUIREMENT = r"(?m)^[ \t]*(\w[\w.-]*)"  # flask>=3
_INCLUDED_REQUIREMENTS = r"(?m)^(?:-r|--requirement)[ =]*(\S+)"  # -r base.txt
_SECTION_OF_PACKAGES = r"(?i).*dependencies|dependency-groups|(?:dev-)?packages"


def canonical(name: str) -> str:
    """Registries take Flask_Login and flask-login for one name."""
    return re.sub(r"[-_.]+", "-", name).lower()


def declared_around(project: Project, folder: str, ecosystem: str) -> set[str]:
    """Return the canonical names in the manifests of a folder, and of those above it."""
    names = set()
    for candidate in folders_up_from(folder):
        for name in MANIFESTS.get(ecosystem, ()):
            names |= declared_in(project, joined(candidate, name))
        if ecosystem == "python":
            for name in names_in(project.path(candidate)):
                if "requirements" in name and name.endswith((".txt", ".in")):
                    names |= required_by(project, joined(candidate, name))
    return names


def declared_in(project: Project, manifest: str) -> set[str]:
    text = text_of(project, manifest)
    if not text:
        return set()
    if expression := _DECLARATIONS.get(os.path.basename(manifest)):
        return set(map(canonical, re.findall(expression, text)))
    return set(map(canonical, _packages_in(data_of(project, manifest), is_listing=False)))


def required_by(project: Project, requirements_file: str) -> set[str]:
    """Return the canonical names in one of pip's files, and in those that it includes."""
    names = set()
    paths = [requirements_file]
    for path in paths:
        text = text_of(project, path)
        names.update(re.findall(_REQUIREMENT, text))
        for included in re.findall(_INCLUDED_REQUIREMENTS, text):
            if len(paths) < MAX_REQUIREMENTS_FILES:
                paths.append(joined(os.path.dirname(path), included))
    return set(map(canonical, names))


def data_of(project: Project, manifest: str) -> dict[str, object]:
    """Return what a JSON or TOML file holds, or nothing if it is broken."""
    text = text_of(project, manifest)
    try:
        data = json.loads(text) if manifest.endswith(".json") else toml_text.parse(text)
    except (ValueError, RecursionError):
        return {}
    if not isinstance(data, dict):
        return {}
    return data


def _packages_in(value: object, *, is_listing: bool) -> Iterator[str]:
    if isinstance(value, list) and is_listing:
        for requirement in value:
            yield from re.findall(_REQUIREMENT, str(requirement))
    if not isinstance(value, dict):
        return
    for key, inner in value.items():
        if is_listing and not isinstance(inner, list):
            yield key
        elif key != "setuptools":  # its "packages" are the project's own
            opens_listing = re.fullmatch(_SECTION_OF_PACKAGES, key) is not None
            yield from _packages_in(inner, is_listing=is_listing or opens_listing)
