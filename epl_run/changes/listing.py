"""Which files a snapshot must look at: those that differ from git's HEAD, or, outside git, all."""

import os
import re
from collections import Counter, deque
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from epl_run.changes import git, index, kinds
from epl_run.changes.ignore import IgnoreRules
from epl_run.project import Project, is_too_wide
from epl_run.redact import secret_files
from epl_run.syntax import languages
from epl_run.system import files, places

MAX_FILES_LISTED = 50_000
MAX_FILES_WALKED = 200_000
MAX_GIT_FILE_BYTES = 200_000  # of a .gitignore or .gitmodules

# "    path = vendor/lib" in .gitmodules
_SUBMODULE_PATH = r"(?m)^[ \t]*path[ \t]*=[ \t]*\"?(?P<path>\S(?:.*[^\s\"/])?)"


class Listing(NamedTuple):
    heads: dict[str, str | None]  # the commit of each repository, by its folder ("" or ending in a slash)
    paths: list[str]
    is_partial: bool = False  # files were left out, as there were too many


class _IgnoredByGit:
    """git's answer for the repository in one folder."""

    def __init__(self, folder: str, paths: set[str]) -> None:
        self._paths = {folder + path for path in paths}

    def ignores_itself(self, path: str) -> bool:
        return path in self._paths


_Ignored = IgnoreRules | _IgnoredByGit


def list_files(project: Project, ignore: list[str]) -> Listing:
    """`ignore` is the `ignore_files` setting. A home folder is not scanned, so its listing is empty."""
    if is_too_wide(project.root):
        return Listing({}, [], is_partial=True)
    listing = None
    if project.git_folder():
        listing = _list_repository(project, "")
    if listing is None:
        found = all_files(project)
        listing = Listing({}, _likeliest(found), is_partial=len(found) > MAX_FILES_LISTED)
    rules = IgnoreRules(ignore)
    store_folders = folders_of_the_store(project)
    paths = [path for path in listing.paths if not (path.startswith(store_folders) or rules.ignores(path))]
    return listing._replace(paths=paths)


def folders_of_the_store(project: Project) -> tuple[str, ...]:
    """Return the folders of epl's store, if someone keeps it inside the project."""
    inside = []
    for folder in (places.data(), places.state()):
        if path := project.relative(folder):
            inside.append(f"{path}/")
    return tuple(inside)


def all_files(project: Project) -> list[str]:
    paths: list[str] = []
    for folder, names in walk(project):
        paths.extend(folder + name for name in names)
        if len(paths) > MAX_FILES_WALKED:
            break
    return paths


def _likeliest(paths: list[str]) -> list[str]:
    """Return as many files as may be listed. Of too many, code goes first, and the files of crowded folders last."""
    if len(paths) <= MAX_FILES_LISTED:
        return paths
    crowds = Counter(_folder_of(path) for path in paths)
    by_likelihood = sorted(paths, key=lambda path: (not languages.of_file(path), crowds[_folder_of(path)]))
    return by_likelihood[:MAX_FILES_LISTED]


def _folder_of(path: str) -> str:
    folder, _, _ = path.rpartition("/")
    return folder


def walk(project: Project) -> Iterator[tuple[str, list[str]]]:
    """Yield each folder that may hold a fix ("" or ending in a slash) with its files' names, the shallow ones first."""
    store_folders = folders_of_the_store(project)
    waiting: deque[tuple[str, _Ignored]] = deque([("", IgnoreRules())])
    while waiting:
        folder, ignored_above = waiting.popleft()
        try:
            folder_names, file_names = _scan(project.path(folder))
        except OSError:
            continue
        all_names = {*folder_names, *file_names}
        if folder and not all_names.isdisjoint(kinds.GENERATED_FOLDER_MARKS):
            continue
        ignored = _ignored_in(project, folder, all_names, ignored_above)
        for name in folder_names:
            inner = f"{folder}{name}/"
            if inner not in store_folders and _is_wanted_folder(folder, name, ignored):
                waiting.append((inner, ignored))
        yield folder, [name for name in file_names if _is_wanted_file(folder, name, ignored)]


def _scan(folder: str) -> tuple[list[str], list[str]]:
    """Return the sorted names of the folders in a folder, and of everything else. A link is not a folder."""
    folder_names, file_names = [], []
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                folder_names.append(entry.name)
            else:
                file_names.append(entry.name)
    return sorted(folder_names), sorted(file_names)


def _ignored_in(project: Project, folder: str, names: set[str], above: _Ignored) -> _Ignored:
    """Return what is ignored in a folder that holds these names, given what is ignored in the folder above it."""
    ignored = above
    if ".git" in names:
        # Asking git is far quicker than loading its rules. Those from outside a repository do not reach into it.
        paths = git.ignored_paths(project.path(folder))
        if paths is not None:
            return _IgnoredByGit(folder, paths)
        ignored = IgnoreRules()
    if ".gitignore" in names and isinstance(ignored, IgnoreRules):
        text = _read_text(project.path(f"{folder}.gitignore"))
        ignored.add(folder, text.removeprefix("\ufeff").split("\n"))  # git skips a byte order mark
    return ignored


def _is_wanted_folder(parent: str, name: str, ignored: _Ignored) -> bool:
    return not (kinds.is_skipped_folder(name) or ignored.ignores_itself(f"{parent}{name}/"))


def _is_wanted_file(folder: str, name: str, ignored: _Ignored) -> bool:
    if secret_files.is_env_file(name):  # it is nearly always ignored, and often the fix
        return True
    return not (kinds.is_skipped(name) or ignored.ignores_itself(folder + name))


def _list_repository(project: Project, prefix: str) -> Listing | None:
    """List the repository in the folder `prefix`, and those nested in it. Return None if git cannot."""
    status = git.status(project.path(prefix))
    if status is None:
        return None
    untracked = _not_generated(project.path(prefix), status.untracked)
    env_files = [path for path in status.ignored if secret_files.is_env_file(path)]
    skipped = index.skipped_files(Project(project.path(prefix)))
    wanted = status.modified + skipped + _likeliest(untracked) + env_files
    is_partial = len(untracked) > MAX_FILES_LISTED
    heads = {prefix: status.head}
    paths = [prefix + path for path in wanted if not path.endswith("/")]
    for folder in _nested_repositories(project, prefix, untracked):
        if nested := _list_repository(project, folder):
            heads.update(nested.heads)
            paths += nested.paths
            is_partial |= nested.is_partial
    return Listing(heads, paths, is_partial)


def _not_generated(root: str, paths: list[str]) -> list[str]:
    """Leave out what a tool made, which a project's .gitignore may have forgotten."""

    @cache
    def is_generated(folder: str) -> bool:
        if not folder:
            return False
        if is_generated(os.path.dirname(folder)):
            return True
        return any(os.path.exists(f"{root}{folder}/{mark}") for mark in kinds.GENERATED_FOLDER_MARKS)

    return [path for path in paths if not (kinds.is_skipped(path) or is_generated(os.path.dirname(path)))]


def _nested_repositories(project: Project, prefix: str, untracked: list[str]) -> list[str]:
    """Return the submodules and untracked repositories in the folder `prefix`, as paths from the project's root."""
    gitmodules = _read_text(project.path(f"{prefix}.gitmodules"))
    submodules = {f"{path}/" for path in re.findall(_SUBMODULE_PATH, gitmodules)}
    clones = {path for path in untracked if path.endswith("/")}
    found = []
    for folder in submodules | clones:
        full_path = project.path(prefix + folder)
        # .gitmodules may name any place at all.
        is_plainly_inside = f"{os.path.realpath(full_path)}/" == f"{os.path.realpath(project.root)}/{prefix}{folder}"
        if is_plainly_inside and os.path.exists(f"{full_path}.git"):
            found.append(prefix + folder)
    return found


def _read_text(path: str) -> str:
    try:
        data = files.read(path, MAX_GIT_FILE_BYTES) or b""
    except OSError:
        return ""
    return data.decode(errors="surrogateescape")
