"""What became of each fix that was shown. A fix is shown once in a cycle, however often it is printed or tried."""

from collections.abc import Iterable
from operator import attrgetter

from epl_run.store.history_reports import Event

# Each of these events has the time at which its cycle began, and so names its showing:
#   offered  a run printed the fix, or a command named it
#   shown    the same, where epl does not see what is done next: with no cycle, or in an earlier release
#   applied  `epl apply` made it
#   made     the cycle's own fix turned out to be this one
#   dropped  the cycle closed with nothing left of it
# These have their own time, and belong to the showing that last came up:
CORRECTIONS = ("rejected", "undone", "rolled back")


class Showing:
    __slots__ = ("at", "category", "fix", "is_followed", "outcome", "root", "was_corrected")

    def __init__(self, event: Event) -> None:
        self.at = event.at
        self.root = event.root
        self.fix = event.fix
        self.category = event.category
        self.is_followed = False  # whether epl would know, if it had been used
        self.was_corrected = False
        self.outcome = ""  # the kind of the last event that tells whether it was used

    @property
    def was_used(self) -> bool:
        return self.outcome in ("applied", "made")


class _Showings:
    def __init__(self) -> None:
        self.by_key: dict[tuple[float, str, str], Showing] = {}
        self._latest: dict[tuple[str, str], Showing] = {}  # by project and fix
        self._latest_applied: dict[tuple[str, str], Showing] = {}
        self._latest_anywhere: dict[str, Showing] = {}  # by fix

    def add(self, event: Event) -> None:
        if event.kind in CORRECTIONS:
            corrected = self._corrected_by(event)
            corrected.was_corrected = True
            corrected.outcome = event.kind
        elif event.kind == "dropped":
            dropped = self.by_key.get((event.at, event.root, event.fix))
            if dropped and dropped.outcome == "applied":
                dropped.outcome = event.kind
        else:
            self._come_up(event)

    def _come_up(self, event: Event) -> Showing:
        at, root, fix, kind, _ = event
        showing = self.by_key.get((at, root, fix))
        if showing is None:
            showing = self.by_key[at, root, fix] = Showing(event)
        self._latest[root, fix] = showing
        self._latest_anywhere[fix] = showing
        if kind != "shown":
            showing.is_followed = True
        if kind in ("applied", "made"):
            showing.outcome = kind
        if kind == "applied":
            self._latest_applied[root, fix] = showing
        return showing

    def _corrected_by(self, event: Event) -> Showing:
        """A fix that has never come up counts as shown now, so that no rate goes over 1."""
        here = (event.root, event.fix)
        if event.kind != "rejected" and here in self._latest_applied:
            return self._latest_applied[here]
        return self._latest.get(here) or self._latest_anywhere.get(event.fix) or self._come_up(event)


def showings_in(events: Iterable[Event]) -> list[Showing]:
    """The events must be in the order that they were logged."""
    showings = _Showings()
    for event in events:
        showings.add(event)
    return sorted(showings.by_key.values(), key=attrgetter("at"))
