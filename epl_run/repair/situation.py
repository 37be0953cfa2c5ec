"""A stored fix and the error at hand, with the project in which the fix is to be made again."""

import os
import re
from difflib import SequenceMatcher
from functools import cached_property

from epl_run.model import Error, Fix, Kinship
from epl_run.repair.workspace import Workspace
from epl_run.signatures.signature import keywords, signature
from epl_run.syntax.outline import KEYWORDS
from epl_run.syntax.token_edit import token_edit

# A name comes from captured output, so only these may carry it into a file.
_HARMLESS_NAME = r"[\w./@+-]+"
_WORD = r"\w+"
_TELLING_NUMBER = r"\b\d{3,}\b"


class Situation:
    """In `repair/`, "there" is where the fix was learned, and "here" is the error at hand."""

    def __init__(
        self, workspace: Workspace, fix: Fix, learned: Error, error: Error, folder: str, kinship: Kinship = "similar"
    ) -> None:
        self.workspace = workspace
        self.fix = fix
        self.learned = learned  # the error there
        self.error = error  # the error here
        self.folder = folder  # where the command ran, within the project
        self.kinship = kinship
        self.is_proven = False  # whether the project shows the plan to be right, whatever else the messages differ in

    @cached_property
    def names(self) -> dict[str, str]:
        """Each name in the message there, with the one that stands in its place here. Both are untrusted text."""
        there = signature(self.learned.message)
        here = signature(self.error.message)
        if there.vague or here.vague:
            return {}
        names: dict[str, str] = {}
        for old, new in zip(there.names, here.names, strict=False):
            names.setdefault(old, new)
        return names

    @cached_property
    def slots(self) -> dict[str, str]:
        """The same pairs as they can stand in code: `users.map` gives `users` and `map` as well."""
        slots: dict[str, str] = {}
        for old, new in self.names.items():
            for old_part, new_part in _parts(old, new):
                slots.setdefault(old_part, new_part)
        for old, new in self._unquoted_names().items():
            slots.setdefault(old, new)
        for old, new in self._names_that_the_fix_wrote().items():
            slots.setdefault(old, new)
        for number in self._shared_numbers():
            slots.setdefault(number, number)
        return {old: new for old, new in slots.items() if old not in KEYWORDS and re.fullmatch(_HARMLESS_NAME, new)}

    @cached_property
    def chains(self) -> tuple[str, str]:
        """The run of members, items and calls that the error was in there, and the one that it is in here."""
        from epl_run.syntax import shapes  # a patch that applies as it stands does without it

        there = shapes.chain_at(self.learned.source, self.learned.column, list(self.slots))
        here = shapes.chain_at(self.error.source, self.error.column, list(self.slots.values()))
        return there, here

    @cached_property
    def variables(self) -> dict[str, str]:
        """Each variable on the error's line there, with the one in its place here, where that is clear."""
        from epl_run.syntax import shapes

        variables = shapes.corresponding_variables(self.learned.source, self.error.source)
        in_chain, in_chain_here = map(shapes.variables_in, self.chains)
        variables.update(zip(in_chain[:1], in_chain_here[:1], strict=False))
        for name in shapes.variables_in(self.learned.source):
            if name in shapes.variables_in(self.error.source) and name not in in_chain[:1]:
                variables[name] = name
        return variables

    @property
    def other_names(self) -> dict[str, str]:
        """The slots whose name differs here."""
        return {old: new for old, new in self.slots.items() if self.differ(old, new)}

    def differ(self, old: str, new: str) -> bool:
        """Return whether two names differ in more than where the error happened, or the data that it met."""
        is_errors_own_place = _is_place_of(self.learned, old) and _is_place_of(self.error, new)
        is_data = _is_only_data(self.learned, old) and _is_only_data(self.error, new)
        return os.path.basename(old) != os.path.basename(new) and not is_errors_own_place and not is_data

    def _names_that_the_fix_wrote(self) -> dict[str, str]:
        """What the tool named and the fix then wrote, such as an exception to declare, is named by the tool again."""
        there, here = re.findall(_WORD, self.learned.message), re.findall(_WORD, self.error.message)
        _, written = token_edit(self.fix.diff)
        names: dict[str, str] = {}
        for tag, start, stop, new_start, new_stop in SequenceMatcher(None, there, here, autojunk=False).get_opcodes():
            if tag in ("equal", "replace") and stop - start == new_stop - new_start:
                pairs = zip(there[start:stop], here[new_start:new_stop], strict=True)
                names |= {old: new for old, new in pairs if old in written and _looks_like_a_name(old)}
        return names

    def _shared_numbers(self) -> list[str]:
        """A port or the like can lead to the code at fault, as a name does. An assertion's values cannot."""
        if signature(self.error.message).vague:
            return []
        here = re.findall(_TELLING_NUMBER, self.error.message)
        return [number for number in re.findall(_TELLING_NUMBER, self.learned.message) if number in here]

    @cached_property
    def differing_words(self) -> dict[str, str]:
        """Where the messages agree word for word but for a few, each of those with the one here."""
        there = re.findall(_WORD, signature(self.learned.message).exact)
        here = re.findall(_WORD, signature(self.error.message).exact)
        if len(there) != len(here) or signature(self.error.message).vague:
            return {}
        return {old: new for old, new in zip(there, here, strict=True) if old != new}

    def _unquoted_names(self) -> dict[str, str]:
        """A word in which the messages differ is a name if it is in the source line on both sides."""
        there, here = re.findall(_WORD, self.learned.source), re.findall(_WORD, self.error.source)
        return {old: new for old, new in self.differing_words.items() if old in there and new in here}


def _looks_like_a_name(word: str) -> bool:
    """Return whether it is no plain word of a sentence: `IOException` and `es2021`, but not `Error` or `return`."""
    return re.search(r"(?<=.)[A-Z_]|[a-z]\d", word) is not None


def _is_only_data(error: Error, name: str) -> bool:
    """In `KeyError: 'soup'`, the name is whatever the program was given, unless the line spells it out."""
    is_all_that_it_says = (
        signature(error.message).names == (name,) and len(keywords(signature(error.message).loose).split()) == 1
    )
    return (
        is_all_that_it_says
        and error.category in ("runtime", "test")
        and bool(error.source)
        and name not in error.source
    )


def _is_place_of(error: Error, name: str) -> bool:
    """Return whether the name is that of the error's own file, or of the folder that it is in."""
    file = error.file or ""
    return f"/{name}".endswith(f"/{os.path.basename(file)}") or os.path.normpath(name) == os.path.dirname(file)


def _parts(old: str, new: str) -> list[tuple[str, str]]:
    if "/" in old or "/" in new:
        return [(old, new), (os.path.basename(old), os.path.basename(new))]
    if " " in old or " " in new:  # a phrase or a type, whose words need not line up
        return [(old, new)]
    old_words, new_words = re.findall(_WORD, old), re.findall(_WORD, new)
    return [(old, new), *zip(reversed(old_words), reversed(new_words), strict=False)]
