"""What the clones of a project share: its first commit, and, for a shallow one that lacks it, where they came from."""

import os
import re
from contextlib import suppress
from functools import cached_property

from epl_run.model import Fix
from epl_run.project import Project, short_key
from epl_run.system import files, places
from epl_run.system.git_command import ask

_ID_LENGTH = 16
_GIT_SECONDS = 5
_MAX_CONFIG_BYTES = 200_000

# '[remote "origin"]' in git's config, and the "url = ..." that follows in its section.
_REMOTE = r'(?m)^\s*\[remote "(?P<name>[^"]+)"\][^\[]*?^\s*url\s*=\s*"?(?P<url>[^"\n]+)'
# "https://me:token@example.com:443/team/shop" and "git@example.com:team/shop".
_NETWORK_URL = r"(?:[\w+]+://(?:.*@)?(?P<host>[^/:]+)(?::\d*)?/|(?:[^/]*@)?(?P<short_host>[^/:]+):)(?P<path>[^?#]*)"


def project_id(project: Project) -> str:
    """Return the start of the first commit, which clones and worktrees share; without one, a hash of the path."""
    git_folder = project.git_folder()
    if git_folder is None or not os.path.isdir(git_folder):
        return project.key

    # Walking a long history is slow, so the answer is kept.
    cache_path = _cache_path(project, git_folder)
    cached = files.read(cache_path) or b""
    if len(cached) == _ID_LENGTH and cached.isalnum():
        return cached.decode()

    first_commit = ask(project.root, "rev-list", "--first-parent", "--max-parents=0", "HEAD", timeout=_GIT_SECONDS)
    if not first_commit:
        return project.key
    shortened = first_commit[:_ID_LENGTH]
    with suppress(OSError):
        files.write(cache_path, shortened)
    return shortened.decode()


class Clones:
    """A project and all its clones."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._id = project_id(project)
        self._as_origin = _key_of_folder(project.root)

    @cached_property
    def _origin(self) -> str | None:
        return origin_key(self._project)

    def learned(self, fix: Fix) -> bool:
        """Return whether the fix was learned in one of them."""
        if fix.project_id == self._id:
            return True
        if fix.project_origin and fix.project_origin in (self._origin, self._as_origin):
            return True
        if not self._origin or not fix.project_path:
            return False
        if self._origin == _key_of_folder(fix.project_path):
            return True
        # An older fix does not say where its project came from, but that project may still be there to ask.
        return not fix.project_origin and self._origin == origin_key(Project(fix.project_path))


def origin_key(project: Project) -> str | None:
    """Return a hash of the address that the project was cloned from, less any name and password in it."""
    urls = dict(re.findall(_REMOTE, _git_config(project)))
    if not urls:
        return None
    url = urls.get("origin") or next(iter(urls.values()))
    url = url.strip().removeprefix("file://")
    if address := re.match(_NETWORK_URL, url):
        host = address["host"] or address["short_host"]
        path = address["path"].strip("/").removesuffix(".git")
        return short_key(f"{host}/{path}".lower())
    return _key_of_folder(os.path.realpath(project.path(url)))


def _git_config(project: Project) -> str:
    with suppress(OSError, ValueError):  # the project's path may come from a file that was edited by hand
        if folder := project.common_git_folder():
            return os.fsdecode(files.read(f"{folder}/config", _MAX_CONFIG_BYTES) or b"")
    return ""


def _key_of_folder(folder: str) -> str:
    return short_key(folder.removesuffix("/.git"))


def _cache_path(project: Project, git_folder: str) -> str:
    """Return a path that differs for a repository which is made anew in the same place, or is deepened."""
    inode = os.stat(git_folder).st_ino
    description = f"{git_folder}/description"  # `git init` writes it
    created = "[]"  # stands for no such file, in the names that are already stored
    if os.path.exists(description):
        created = str(os.stat(description).st_mtime_ns)
    name = f"{git_folder} {inode} {created}"
    with suppress(OSError):
        name += f" {os.stat(f'{project.common_git_folder()}/shallow').st_mtime_ns}"
    return places.state("project-ids", short_key(name))
