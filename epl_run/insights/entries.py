"""A cycle as the history has it, with all of its facts."""

import os

from epl_run.model import Json, PlacedCommand
from epl_run.store import history_queries
from epl_run.store.history_queries import CycleRow
from epl_run.toolchains.cautions import with_caution

# A cycle that loses more than this is major, however little was reworked.
MAJOR_SECONDS = 30 * 60


class Entry:
    """One cycle: a command failed, and perhaps passed later.

    `facts` is what learning/ recorded about it, with the person's corrections in place of what epl worked out.
    Any fact may be missing: an open cycle has few, and a forgotten one has lost its text.
    """

    __slots__ = ("at", "cycle_id", "facts", "id", "root")

    def __init__(self, row: CycleRow) -> None:
        self.cycle_id = row.id
        self.id = row.log_id  # such as ERR-2026-1225-001
        self.at = row.at
        self.root = row.root
        self.facts: Json = row.facts
        # Either is surer than the likely cause that `epl why` has noted.
        if sure_cause := row.facts.get("proven_cause") or row.facts.get("cause_in_fix"):
            self.facts = row.facts | {"root_cause": sure_cause}
        if "corrections" in row.facts:
            self.facts = self.facts | row.facts["corrections"]

    def text(self, name: str) -> str:
        """Return a fact that is text, or "" if it is missing."""
        return self.facts.get(name) or ""

    @property
    def placed_commands(self) -> list[PlacedCommand]:
        """The commands that mended the cycle. An entry of the first release has no folders for them."""
        folders = dict.fromkeys(self.facts.get("commands") or (), "") | self.facts.get("command_folders", {})
        return [PlacedCommand.from_stored(line, folder) for line, folder in folders.items()]

    @property
    def resolution(self) -> str:
        """How the cycle ended, with the folder and the warning of any command that this tells of."""
        text = self.text("resolution")
        is_own_words = self.facts.get("corrections", {}).get("resolution")
        if not text or is_own_words:
            return text
        return with_caution(self.text("resolution_as_made") or text, self.placed_commands)

    @property
    def is_closed(self) -> bool:
        return "closed" in self.facts

    @property
    def was_discarded(self) -> bool:
        """Whether it was a slip, or was given up or dropped by hand, and so says nothing of its error."""
        return bool(self.facts.get("discarded"))

    def is_corrected(self, name: str) -> bool:
        """Return whether the person has given this fact by hand."""
        return name in self.facts.get("corrections", ())

    @property
    def is_timed(self) -> bool:
        """Whether the time to the fix is known. After an idle gap, only the person can say what it was."""
        if "closed" not in self.facts or self.was_discarded:
            return False
        if self.facts.get("had_a_gap"):
            return self.is_corrected("seconds_lost")
        return True

    @property
    def has_message(self) -> bool:
        """Whether the error's text is there. `epl forget` removes it."""
        return "message" in self.facts

    @property
    def was_fixed(self) -> bool:
        return bool(self.facts.get("fixed"))

    @property
    def seconds_lost(self) -> float:
        return self.facts.get("seconds_lost") or 0

    @property
    def project_name(self) -> str:
        return os.path.basename(self.root)


def with_fingerprint(fingerprint: str) -> list[Entry]:
    return list(map(Entry, history_queries.cycles_with_fingerprint(fingerprint)))


def of_project(root: str) -> list[Entry]:
    return list(map(Entry, history_queries.cycles_of_project(root)))


def with_later_error(fingerprint: str) -> list[Entry]:
    """Return the cycles that had this error beside their first."""
    return list(map(Entry, history_queries.cycles_with_later_error(fingerprint)))
