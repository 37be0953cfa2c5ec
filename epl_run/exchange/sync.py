"""Keep the patterns the same on several machines.

What the remote has is merged into the store first, and the result is then pushed. Every step may be
repeated, so a sync that stops anywhere is finished by the next.
"""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple, Protocol

from epl_run import config
from epl_run.config import config_file
from epl_run.exchange import sync_branch, sync_incoming, sync_outgoing, sync_state
from epl_run.exchange.remote import Overtaken, Remote
from epl_run.model import Pattern
from epl_run.problems import Problem
from epl_run.store.opening import open_store
from epl_run.system import files, places

TRIES = 5


class Working(Protocol):
    """Shows the user which slow step is going on. With `may_prompt`, git may ask for a password in it."""

    def __call__(self, message: str, *, may_prompt: bool = False) -> AbstractContextManager[None]: ...


class Plan(NamedTuple):
    """What may leave this machine."""

    address: str
    outgoing: list[Pattern]
    handle_by_uid: dict[str, str]
    held_back: list[str]  # the ids of the fixes that stay for a destructive command


class Result(NamedTuple):
    counts: dict[str, int]  # of the patterns received, deleted and sent
    held_back: list[str]
    had_secrets: bool  # whether the remote had some, which its history still has


@contextmanager
def connect(address: str) -> Iterator[Remote]:
    """Give the remote to one sync at a time."""
    # With a broken config, the default would be to send everything.
    if problems := config_file.read(places.config_file()).problems:
        raise Problem(f"{problems[0]}; correct it first, as your config says what must stay on this machine")
    with files.locked(places.data("sync.lock")), tempfile.TemporaryDirectory(prefix="epl-") as folder:
        yield Remote(address, folder)


def preview(remote: Remote, working: Working, *, sends_destructive: bool) -> Plan:
    """Return what a sync may send, and change nothing."""
    return _Round(remote, working, sends_destructive).plan()


def exchange(
    remote: Remote, working: Working, approve: Callable[[Plan], None] | None, *, sends_destructive: bool
) -> Result:
    """Sync. `approve` may raise before anything has changed."""
    counts = {"received": 0, "deleted": 0, "sent": 0}
    for attempt in range(1, TRIES + 1):
        this_round = _Round(remote, working, sends_destructive)
        if approve and attempt == 1:
            approve(this_round.plan())

        outcome = this_round.merge()
        counts["received"] += outcome.received
        counts["deleted"] += outcome.deleted
        try:
            counts["sent"] = this_round.push()
            break
        except Overtaken:
            if attempt == TRIES:
                raise
    return Result(counts, this_round.held_back(), bool(this_round.branch.paths_with_secrets))


class _Round:
    """One try at a sync. Making it fetches the branch; then come `merge` and `push`."""

    def __init__(self, remote: Remote, working: Working, sends_destructive: bool) -> None:
        self.remote = remote
        self.working = working
        with working("Fetching", may_prompt=True):
            self.store = open_store()
            self.rules = sync_outgoing.Rules(config.load().local_only_projects, sends_destructive)
            self.branch = self._fetch()
        self.outgoing: list[Pattern] = []
        self.changes: sync_branch.Changes = {}

    def _fetch(self) -> sync_branch.Branch:
        fetched = self.remote.fetch()
        sync_branch.check_version(self.remote.address, fetched)
        # The uid in a broken file is unknown, so its pattern would look deleted.
        if problems := self.store.problems():
            raise Problem(f"{problems[0]}; correct or delete that file, then run `epl sync` again")
        return sync_branch.Branch(self.remote.address, fetched)

    def plan(self) -> Plan:
        outgoing = sync_outgoing.patterns_to_send(self.store, self.branch, self.rules)
        handle_by_uid = {pattern.uid: pattern.id for pattern in self.store.all()}
        return Plan(self.remote.address, outgoing, handle_by_uid, self.held_back())

    def held_back(self) -> list[str]:
        return sync_outgoing.held_back(self.store, self.branch, self.rules)

    def merge(self) -> sync_incoming.Outcome:
        """Merge the branch into the store, and work out what there is to push."""
        with self.working("Merging"):
            bases = sync_state.bases_with(self.remote.address)
            outcome = sync_incoming.receive(self.store, self.branch, bases, self.rules.local_only)
            sync_state.remember(self.remote.address, self.branch.patterns.values())

            self.outgoing = sync_outgoing.patterns_to_send(self.store, self.branch, self.rules)
            self.changes = self.branch.changes_to_hold(self.outgoing, self.store.forgotten())
        return outcome

    def push(self) -> int:
        """Return the number of patterns sent or deleted, or raise Overtaken if another machine pushed first."""
        if self.changes:
            with self.working("Pushing", may_prompt=True):
                self.remote.push(self.changes)
        sync_state.remember(self.remote.address, self.outgoing)
        return sync_branch.count_patterns(self.changes)
