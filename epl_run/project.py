"""Which project a folder belongs to."""

import os
import zlib

from epl_run.problems import Problem
from epl_run.system import context, files, places

MANIFESTS = (
    "pyproject.toml", "package.json", "Cargo.toml", "go.mod", "Makefile", "makefile", "GNUmakefile",
    "CMakeLists.txt", "setup.py", "setup.cfg", "requirements.txt", "tsconfig.json", "pom.xml",
    "build.gradle", "build.gradle.kts", "Gemfile", "composer.json", "meson.build", "mix.exs",
    "Package.swift", "build.zig", "deno.json", ".epl",
)  # fmt: skip
# The files of a git folder that may name the branch. During a rebase, HEAD does not.
_BRANCH_FILES = ("rebase-merge/head-name", "rebase-apply/head-name", "HEAD")
DETACHED = "(detached)"
# What HEAD names in a reftable repository, so that an older git keeps out.
_NOT_A_BRANCH = b".invalid"


def short_key(text: str) -> str:
    """Return 16 hex digits that stand for a text, as in a file's name. They are stored, so they must not change.

    A passing run needs this, and importing hashlib would cost it 3.5 ms, where Python itself starts in 12.
    """
    data = text.encode(errors="surrogatepass")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def is_too_wide(folder: str) -> bool:
    """Tell whether this is the home folder, one above it, or /."""
    home = os.path.realpath(context.expand_home("~"))
    return folder == "/" or f"{home}/".startswith(f"{folder}/")


class Project:
    def __init__(self, root: str) -> None:
        self.root = root
        self.name = os.path.basename(root) or "/"
        self.key = short_key(root)

    @classmethod
    def around(cls, folder: str) -> "Project":
        """Return the nearest repository, else the nearest folder with a manifest, else the folder itself."""
        candidates = []
        current = folder
        while not is_too_wide(current):
            if os.path.exists(f"{current}/.git"):
                return cls(current)
            candidates.append(current)
            current = os.path.dirname(current)

        for candidate in candidates:
            if _has_manifest(candidate):
                return cls(candidate)
        return cls(folder)

    @classmethod
    def here(cls) -> "Project":
        try:
            return cls.around(context.cwd())
        except FileNotFoundError:
            raise Problem("the working folder has been deleted") from None

    def path(self, relative: str) -> str:
        return os.path.join(self.root, relative)

    def folder_of(self, cwd: str) -> str:
        """Return a working folder's path within the project, which is empty for its root."""
        return self.relative(cwd) or ""

    def relative(self, path: str) -> str | None:
        """Return an absolute path as seen from the root, or None if it lies outside."""
        prefix = self.root.rstrip("/") + "/"
        for spelling in (os.path.normpath(path), os.path.realpath(path)):
            if spelling.startswith(prefix):
                return spelling.removeprefix(prefix)
        return None

    def path_to_write(self, relative: str) -> str:
        """Return the full path, unless a link is on the way. A repository may hold one that leads anywhere."""
        path = self.path(relative)
        if os.path.realpath(path) != path:
            raise Problem(f"{relative} is reached through a symbolic link, so nothing was written")
        return path

    @property
    def cycles_folder(self) -> str:
        """This folder exists only while a cycle is open here, so one stat tells whether one is."""
        return places.state("cycles", self.key)

    def git_folder(self) -> str | None:
        if is_too_wide(self.root):
            return None
        path = self.path(".git")
        if os.path.isdir(path):
            return path

        # In a worktree or a submodule, .git is a file that names the folder.
        pointer = os.fsdecode(files.read(path) or b"")
        if pointer.startswith("gitdir:"):
            return self.path(pointer.removeprefix("gitdir:").strip())
        return None

    def common_git_folder(self) -> str | None:
        """Return the git folder with the objects and branches, which a worktree shares with its repository."""
        folder = self.git_folder()
        if folder is None:
            return None
        if common_folder := files.read(f"{folder}/commondir"):
            return os.path.join(folder, os.fsdecode(common_folder).strip())
        return folder

    def uses_reftable(self) -> bool:
        """Tell whether the branches and reflogs are in a form that only git can read."""
        folder = self.common_git_folder()
        return folder is not None and os.path.isdir(f"{folder}/reftable")

    def is_among(self, globs: list[str]) -> bool:
        """Tell whether one of the user's path globs names this project, or the one that it is a worktree of."""
        if not globs:
            return False
        if _matches_glob(self.root, globs):
            return True
        main_root = self._main_root()
        return main_root is not None and _matches_glob(main_root, globs)

    def _main_root(self) -> str | None:
        """Return the root of the project that this worktree was made from, or None if this is no worktree."""
        folder = self.git_folder()
        if folder is None:
            return None
        main_root, separator, _ = os.path.realpath(folder).partition("/.git/worktrees/")
        return main_root if separator else None

    def branch(self) -> str | None:
        """Return the branch that is checked out or being rebased, or None outside git."""
        folder = self.git_folder()
        if folder is None:
            return None
        for name in _BRANCH_FILES:
            reference = files.read(f"{folder}/{name}") or b""
            _, prefix, branch = reference.partition(b"refs/heads/")
            if branch.strip() == _NOT_A_BRANCH:
                return self._branch_by_git()
            if prefix:
                return os.fsdecode(branch.strip())
        return DETACHED

    def _branch_by_git(self) -> str:
        from epl_run.system.git_command import ask  # not at the top, as a passing run loads this module

        reference = ask(self.root, "symbolic-ref", "--quiet", "HEAD") or b""
        return os.fsdecode(reference.strip()).removeprefix("refs/heads/") or DETACHED


def _has_manifest(folder: str) -> bool:
    return any(os.path.exists(f"{folder}/{name}") for name in MANIFESTS)


def _matches_glob(root: str, globs: list[str]) -> bool:
    """Tell whether a project, or a folder above it, is named by one of the user's path globs."""
    from fnmatch import fnmatchcase  # not at the top, as a passing run loads this module

    for glob in globs:
        for spelling in _spellings_of(glob):
            if fnmatchcase(root, spelling) or fnmatchcase(root, f"{spelling}/*"):
                return True
    return False


def _spellings_of(glob: str) -> tuple[str, str]:
    """Return the glob with `~` and variables filled in, and the other way in which it may be meant."""
    from string import Template  # not at the top, as a passing run loads this module

    glob = Template(glob).safe_substitute(context.environment())
    glob = context.expand_home(glob)
    glob = glob.removeprefix("./").removesuffix("/**").rstrip("/")
    if os.path.isabs(glob):
        return glob, os.path.realpath(glob)
    return glob, f"*/{glob}"
