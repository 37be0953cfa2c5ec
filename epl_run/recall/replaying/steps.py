"""What one round of `epl apply --all` is to do."""

from typing import NamedTuple

from epl_run.model import Error, Suggestion
from epl_run.recall.sameness import edit_keys, opaque_key
from epl_run.repair.workspace import Workspace
from epl_run.signatures.signature import identity
from epl_run.store.setbacks import Trial

Key = tuple[object, ...]


class Part(NamedTuple):
    """One fix, as it is made for one error, or else at the places that no error has named."""

    suggestion: Suggestion  # its patch is this part's alone
    mends: Error | None  # as the run had it
    is_one_rule: bool = False  # whether it is only the edit that the error calls for, and not all of its fix

    @property
    def key(self) -> Key:
        return key_of(self.suggestion.fix.uid, self.mends, is_one_rule=self.is_one_rule)

    @property
    def trial(self) -> Trial:
        suggestion = self.suggestion
        edits = edit_keys(suggestion.patch, suggestion.commands)
        return Trial(suggestion.fix_id, suggestion.fix.uid, opaque_key(suggestion.error), edits, was_shown=True)


def key_of(fix_uid: str, error: Error | None, *, is_one_rule: bool = False) -> Key:
    """Return what a part is known by in a later round, when lines have moved."""
    if error is None:
        return (fix_uid,)
    return fix_uid, identity(error), error.source.strip(), is_one_rule


class Step(NamedTuple):
    parts: list[Part]
    plan: Workspace  # of all the parts together
    left: Suggestion | None  # a fix for the first error that epl cannot make itself
    upgraded: set[str]  # the packages whose old names have failed here

    @property
    def named_parts(self) -> list[Part]:
        return [part for part in self.parts if part.mends]
