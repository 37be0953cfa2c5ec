"""Make the paths that lead into a project lead into its copy, and find those that still do not."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from string import Template

from epl_run.problems import Problem
from epl_run.project import Project
from epl_run.system import context

MAX_REWRITTEN_BYTES = 20_000_000
_MAX_PATH_LENGTH = 4096

# What comes before an absolute path: no part of another path, but perhaps a flag as in -I/usr, or a URL's slashes.
_BEFORE_PATH = r"(?<![\w./~-])(?:-\w+)?/*"
_SEPARATOR = r"[\s:;,&|()<>=`]"
_PATH_START = re.compile(rf"{_BEFORE_PATH}(?=/[^/])")
_POSSIBLE_PATH_END = re.compile(rf"""{_SEPARATOR}|["'/]|\Z""")
# A path that a shell reads the same with any quotes, or none.
_PLAIN_PATH = re.compile(r"[\w./+@-]+")
# From here on, only a shell knows what a path is.
_UNKNOWN_PART = re.compile(r"[*?\[{$]")


class Relocation:
    """`copy` need not exist yet, but the folder above it must."""

    def __init__(self, real: Project, copy: Project) -> None:
        self._real = real
        self._real_stat = os.stat(real.root)
        self._scratch_folder = os.path.dirname(copy.root)
        if self._place_in_project(self._scratch_folder) is not None:
            raise Problem("the temporary folder is inside the project; set TMPDIR to one outside it")
        if not _PLAIN_PATH.fullmatch(self._scratch_folder):
            raise Problem("the temporary folder has a space or a sign in its path; set TMPDIR to another")

        self._new_root = copy.root
        if not _PLAIN_PATH.fullmatch(copy.root):
            self._new_root = f"{self._scratch_folder}/project"
            os.symlink(copy.root, self._new_root)
        # Each spelling that has been met, with what replaces it.
        self._spellings = {real.root: self._new_root}

    def in_text(self, text: str) -> str:
        """Rewrite each absolute path that leads into the project, by whatever links, and remember its spelling."""
        pieces = []
        done = 0
        for before in _PATH_START.finditer(text):
            start = before.end()
            if start >= done and (spelling := self._spelling_at(text, start)):
                pieces += [text[done:start], self._spellings[spelling]]
                done = start + len(spelling)
        return "".join(pieces) + text[done:]

    def in_file(self, data: bytes) -> bytes:
        """Rewrite the spellings that have been met. Build files and a virtualenv's scripts are full of them."""
        if b"\0" in data:  # in a binary file, nothing may change its length
            return data
        present = [spelling for spelling in self._spellings if os.fsencode(spelling) in data]
        if not present:
            return data
        any_spelling = "|".join(map(re.escape, sorted(present, key=len, reverse=True)))
        path = rf"({_BEFORE_PATH})({any_spelling})(?![\w.+@-])"
        return os.fsencode(re.sub(path, lambda found: found[1] + self._spellings[found[2]], os.fsdecode(data)))

    def in_copy(self, path: str) -> str | None:
        """Return the copy's counterpart of an absolute path, or None if that does not lead into the project."""
        place = self._place_in_project(path)
        if place is None:
            return None
        return os.path.normpath(os.path.join(self._new_root, place))

    def check_keeps_out(self, command: Sequence[str], cwd: str, environment: Mapping[str, str]) -> None:
        """Raise Problem if a command that has been rewritten may still reach the project. The copy must exist."""
        program = shutil.which(command[0], path=environment.get("PATH")) or ""
        for word in (*command, program):
            if way := self._way_to_project(_as_a_shell_reads(word, environment), cwd):
                raise Problem(f"the command could reach the real project through {way}, so it was not run")

    def _way_to_project(self, text: str, cwd: str) -> str | None:
        for path in _possible_paths(text):
            full_path = os.path.realpath(os.path.join(cwd, path))
            # From a folder above the project, a command can go on down. A lone slash is seldom meant as a folder.
            is_above = bool(path.strip("/")) and _is_within(self._real.root, full_path)
            if is_above or self.in_copy(full_path) or self._is_outside_file_that_names_project(full_path):
                return path
        if self.in_text(text) != text:  # a path with a space in it
            return text
        return None

    def _is_outside_file_that_names_project(self, path: str) -> bool:
        if _is_within(path, self._scratch_folder) or not os.path.isfile(path):
            return False
        with suppress(OSError), open(path, "rb") as file:
            data = file.read(MAX_REWRITTEN_BYTES)
            return self.in_file(data) != data
        return False

    def _spelling_at(self, text: str, start: int) -> str | None:
        """Return the shortest path from `start` that leads into the project. A name may hold spaces and signs."""
        for end in _POSSIBLE_PATH_END.finditer(text, start + 1, start + _MAX_PATH_LENGTH):
            path = text[start : end.start()]
            if os.path.exists(path) and (new_path := self.in_copy(path)):
                self._spellings[path] = new_path
                return path
            if end[0] == "/" and not os.path.isdir(path):
                break
        return None

    def _place_in_project(self, path: str) -> str | None:
        """Folders are compared, not their names, which differ under another mount or in another case."""
        path = os.path.realpath(path)
        folder = path
        while folder != "/":
            with suppress(OSError):
                if os.path.samestat(os.stat(folder), self._real_stat):
                    return os.path.relpath(path, folder)
            folder = os.path.dirname(folder)
        return None


def _as_a_shell_reads(word: str, environment: Mapping[str, str]) -> str:
    """A word may be a script for `sh -c`. Fill in its variables and `~`, and take out its quotes."""
    word = re.sub(r"(?<![\w/])~[\w-]*", lambda tilde: context.expand_home(tilde[0]), word)
    word = Template(word).safe_substitute(environment)
    return re.sub(r"""["'\\]""", "", word)


def _possible_paths(text: str) -> Iterator[str]:
    for piece in (text, *re.split(_SEPARATOR, text)):
        path = re.sub(r"^-\w+", "", piece)
        if unknown := _UNKNOWN_PART.search(path):
            path = os.path.dirname(path[: unknown.start()])
        if path:
            yield path


def _is_within(path: str, folder: str) -> bool:
    return os.path.commonpath([path, folder]) == folder
