"""The projects that a TOML file names, each as a scratch copy with every edit that can be made in it."""

import shutil
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..faults.projects import Project
from ..faults.sources import Source
from .additions import additions
from .edits import Edit
from .faults import all_faults
from .prose import readme_changes, remarks, version_bumps
from .reach import Reach
from .refactors import refactors

Entry = dict[str, Any]

_LONGEST_RUN_SECONDS = 300
_BUILD_OUTPUT = b"__pycache__/\n.pytest_cache/\nnode_modules\n"


@dataclass
class Library:
    project: Project
    faults: list[Edit]  # in source code that the tests run
    in_run_code: list[Edit]  # this and the rest are harmless
    in_other_code: list[Edit]
    in_tests: list[Edit]
    housekeeping: list[Edit]  # the README and the version


def read_entries(listing: Path, only: str | None) -> list[Entry]:
    entries = tomllib.loads(listing.read_text())["project"]
    for entry in entries:
        entry["folder"] = (listing.parent / entry["folder"]).resolve()
    chosen = [entry for entry in entries if entry["folder"].name.startswith(only or "")]
    return chosen or sys.exit(f"no project's folder starts with {only}")


def open_library(entry: Entry, scratch: Path) -> Library:
    project = _copy(entry, scratch)
    test_paths = _matching(project, entry["tests"])
    source_paths = _matching(project, entry["sources"]) - test_paths - _matching(project, entry.get("exclude", []))
    sources = _parse(project, source_paths)
    reach = Reach(project, sources)
    library = Library(project, list(filter(reach.includes, all_faults(sources))), [], [], [], [])
    for edit in _harmless_edits(sources):
        pool = library.in_run_code if reach.includes(edit) else library.in_other_code
        pool.append(edit)
    library.in_tests += _harmless_edits(_parse(project, test_paths))
    for path in sorted(_matching(project, ["README*"])):
        library.housekeeping += readme_changes(path, (project.root / path).read_bytes())
    for path in sorted(_matching(project, ["pyproject.toml", "package.json"]) | source_paths):
        library.housekeeping += version_bumps(path, (project.root / path).read_bytes())
    return library


def _copy(entry: Entry, scratch: Path) -> Project:
    project = Project(scratch / entry["folder"].name, entry["command"])
    shutil.copytree(entry["folder"], project.root, symlinks=True, ignore=shutil.ignore_patterns(".git", "__pycache__"))
    if not project.passes(_LONGEST_RUN_SECONDS):
        sys.exit(f"{project.name}: `{entry['command']}` fails before any edit")
    project.git("init", "--quiet", "--initial-branch", "main")
    project.write(".git/info/exclude", _BUILD_OUTPUT)
    project.commit(f"Start {project.name}")
    return project


def _matching(project: Project, globs: list[str]) -> set[str]:
    files = [file for glob in globs for file in project.root.glob(glob)]
    # Writing through a link would reach outside the copy.
    return {str(file.relative_to(project.root)) for file in files if file.resolve() == file}


def _parse(project: Project, paths: set[str]) -> list[Source]:
    return [Source(project.name, path, (project.root / path).read_bytes()) for path in sorted(paths)]


def _harmless_edits(sources: list[Source]) -> list[Edit]:
    edits = []
    for source in sources:
        edits += remarks(source)
        edits += additions(source)
        edits += refactors(source)
    return edits
