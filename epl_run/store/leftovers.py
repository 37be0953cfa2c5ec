"""Remove what killed processes and unfinished edits left in the store. It may hold text that is being forgotten."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from epl_run.model import Pattern
from epl_run.system import files, ownership, places


def remove_half_written_files() -> None:
    """Remove the files that were never renamed into place, but none that a process is still writing."""
    for path in _half_written_files():
        # It may have been renamed meanwhile.
        with suppress(FileNotFoundError), ownership.as_owner(path):
            _remove_if_abandoned(path)


def remove_drafts_of(patterns: Sequence[Pattern]) -> None:
    """Remove the edits of these patterns that were refused or cut short, with an editor's files beside them."""
    own_names = tuple(f"{pattern.id}.toml" for pattern in patterns)
    for name in files.names_in(places.state("drafts")):
        # err-001.toml, err-001.toml~, .err-001.toml.swp, #err-001.toml#
        if name.lstrip(".#").startswith(own_names):
            files.remove(places.state("drafts", name))


def _half_written_files() -> Iterator[str]:
    # A walk follows no link, and the patterns' folder may be one, into a repository of dotfiles.
    for top in (*places.folders(), places.data("patterns")):
        for folder, _, names in os.walk(top):
            yield from (os.path.join(folder, name) for name in names if files.is_aside(name))


def _remove_if_abandoned(path: str) -> None:
    """A writer locks its file before the first byte, and until the rename. The pid in the name may have been reused."""
    if os.path.islink(path):
        return
    with open(path, "rb", opener=files.opener) as file:
        status = os.fstat(file.fileno())
        may_be_just_made = status.st_size == 0
        if may_be_just_made or not files.try_lock(file.fileno()):
            return
        # Its writer may have finished it just now, and begun the next under the same name.
        if os.path.samestat(status, os.lstat(path)):
            files.remove(path)
