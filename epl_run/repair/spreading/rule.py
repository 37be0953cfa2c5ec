"""What every kind of rule can do."""

from collections.abc import Collection, Iterator
from typing import NamedTuple, Protocol

from epl_run.model import Error
from epl_run.repair.spreading import installed
from epl_run.repair.spreading.origins import Origin, Origins
from epl_run.repair.workspace import Workspace


class Grounds(NamedTuple):
    """What shows that a rule is due in this project."""

    is_called_for: bool  # by an error here
    upgraded: Collection[str]  # the packages for which some rule has been called for

    def cover(self, origin: Origin, path: str, workspace: Workspace) -> bool:
        if self.is_called_for or origin[0] in self.upgraded:
            return True
        return installed.has(origin, path, workspace) is False


class Rule(Protocol):
    @property
    def path(self) -> str:
        """The file that it was taken from."""

    @property
    def origin(self) -> Origin | None:
        """The thing that is gone, if that is known."""

    @property
    def word(self) -> str:
        """What a file must hold for the rule to have a place in it."""

    @property
    def may_mend_a_slip(self) -> bool:
        """Whether the name that is gone may only have been misspelt, and so says nothing of a library's version."""

    def at(self, error: Error, file: Origins, *, is_word_for_word: bool) -> "Rule | None":
        """Return the rule if the error is about a place of it in this file.

        `is_word_for_word` tells whether the error is the very one that the rule was learned from.
        """

    def edited(self, files: list[Origins], grounds: Grounds, workspace: Workspace) -> Iterator[tuple[str, str]]:
        """Yield the path and the new text of each file that has a place."""
