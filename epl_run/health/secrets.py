"""Secrets that an older epl has stored, and the copies of them that have left the store."""

from typing import NamedTuple

from epl_run.exchange import copies, sharing
from epl_run.project import Project
from epl_run.store import scrubbing, shared
from epl_run.store.patterns import PatternStore
from epl_run.store.scrubbing import Holder


class Exposure(NamedTuple):
    holders: list[Holder]
    shared_paths: list[str]  # files in projects that hold a secret
    remote: str | None  # the address of the remote, if it had one of the holders at the last sync

    @property
    def copies(self) -> list[tuple[str, str]]:
        """Where secrets have left the store, each with what to do about it."""
        found = []
        if self.shared_paths:
            warning = f"what looks like a secret is shared in {', '.join(self.shared_paths)}, and stays in any commit"
            found.append((warning, "change the secret, then edit each file or run `epl share` for it again"))
        if self.remote is not None:
            warning = f"what was synced to {self.remote} stays in that repository's history"
            found.append((warning, "change the secret, run `epl sync`, and scrub the stores of your other machines"))
        return found


def find(store: PatternStore) -> Exposure:
    holders = scrubbing.holders(store)
    remotes = [copies.remote_holding(holder.pattern) for holder in holders if holder.pattern]
    return Exposure(holders, _shared_files_with_secrets(), next(filter(None, remotes), None))


def _shared_files_with_secrets() -> list[str]:
    paths = []
    for root in sorted({Project.here().root, *sharing.projects()}):
        paths += shared.paths_in(Project(root))
    return [path for path in paths if scrubbing.holds_a_secret(path)]
