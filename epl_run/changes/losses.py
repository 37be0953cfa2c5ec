"""Whether a command would cost a project anything that a build cannot make again."""

import os
from collections.abc import Iterable, Sequence

from epl_run.changes import kinds
from epl_run.model import PlacedCommand
from epl_run.project import Project
from epl_run.system.git_command import ask
from epl_run.toolchains.danger import harms_of
from epl_run.toolchains.harms import Harm

GIT_SECONDS = 2

_CACHE_FOLDERS = {
    "node_modules", "__pycache__", ".venv", ".tox", ".nox", ".mypy_cache", ".ruff_cache", ".pytest_cache", ".gradle",
    ".next", ".nuxt", ".svelte-kit", ".turbo", ".cache", ".parcel-cache", ".vite", ".angular", ".nyc_output",
    "htmlcov", "CMakeFiles", ".zig-cache", "zig-out", ".dart_tool",
}  # fmt: skip
# Output only if git ignores them: elsewhere they may well hold source.
_DOUBTFUL_FOLDERS = {"bin", "gen", "generated", "vendor", "deps", "venv", "Pods", "cache", "caches", ".build"}
_OUTPUT_PREFIXES = ("build-", "build_", "cmake-build-")
_OUTPUT_SUFFIXES = (
    ".o", ".obj", ".a", ".so", ".d", ".gch", ".class", ".pyc", ".gcda", ".gcno", ".tsbuildinfo", ".eslintcache",
    ".egg-info", "CMakeCache.txt",
)  # fmt: skip
_DATA_SUFFIXES = (".env", ".db", ".sqlite", ".sqlite3", ".pem", ".key")


def harms_in(project: Project, command: PlacedCommand) -> list[Harm]:
    """Return the harms of a command whose folder is known. Writing a file that is not there yet is none."""
    harms = []
    for harm in harms_of(command.line):
        if harm.kind != "overwrite" or os.path.lexists(_full_path(project, command, harm)):
            harms.append(harm)
    return harms


def is_costly(project: Project, command: PlacedCommand, harms: Iterable[Harm]) -> bool:
    """Return whether these harms of the command reach anything but build output that it names."""
    paths = []
    for harm in harms:
        if harm.kind == "privilege":
            continue
        if not harm.path or command.folder is None:
            return True
        paths.append(_full_path(project, command, harm))
    return not _are_build_output(project, paths)


def _full_path(project: Project, command: PlacedCommand, harm: Harm) -> str:
    return os.path.join(project.root, command.folder or "", harm.path)


def _are_build_output(project: Project, full_paths: Sequence[str]) -> bool:
    if not full_paths:
        return True
    has_git = project.git_folder() is not None
    for full_path in full_paths:
        path = _plainly_within(project, full_path)
        if path is None or not _looks_like_output(project, path, has_git=has_git):
            return False
    return not has_git or _git_ignores([os.path.normpath(path) for path in full_paths])


def _plainly_within(project: Project, full_path: str) -> str | None:
    """Return the path within the project, unless it lies outside, or a link is on the way."""
    if not full_path.isprintable() or os.path.realpath(full_path) != os.path.normpath(full_path):
        return None
    return project.relative(full_path)


def _looks_like_output(project: Project, path: str, *, has_git: bool) -> bool:
    names = path.split("/")
    if ".git" in names or names[-1].startswith(".env") or names[-1].endswith(_DATA_SUFFIXES):
        return False
    if kinds.is_probably_output(f"{path}/") or not _CACHE_FOLDERS.isdisjoint(names):
        return True
    return has_git and _may_be_output(project, names)


def _may_be_output(project: Project, names: list[str]) -> bool:
    folder = project.root
    for name in names:
        folder = os.path.join(folder, name)
        if name in _DOUBTFUL_FOLDERS or name.startswith(_OUTPUT_PREFIXES) or name.endswith(_OUTPUT_SUFFIXES):
            return True
        if any(os.path.exists(f"{folder}/{mark}") for mark in kinds.GENERATED_FOLDER_MARKS):
            return True
    return False


def _git_ignores(full_paths: list[str]) -> bool:
    """Git is asked in each path's own folder, since that may belong to a submodule."""
    names_by_folder: dict[str, list[str]] = {}
    for folder, name in map(os.path.split, filter(os.path.exists, full_paths)):
        names_by_folder.setdefault(folder, []).append(name)
    for folder, names in names_by_folder.items():
        kept = ask(folder, "ls-files", "--cached", "--others", "--exclude-standard", "--", *names, timeout=GIT_SECONDS)
        if kept != b"":
            return False
    return True
