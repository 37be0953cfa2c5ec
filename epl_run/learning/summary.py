"""Say in a sentence what a whole fix changed, and give an example of it."""

import os
from collections.abc import Sequence

from epl_run.changes import kinds
from epl_run.changes.edits import Edit, rejoined
from epl_run.learning import storable
from epl_run.learning.describing import describe, lines_to_tell
from epl_run.learning.edit_code import is_cosmetic
from epl_run.learning.edit_traits import changed_code, changes_only_imports
from epl_run.learning.pieces import slid_past_closing_lines
from epl_run.learning.quoting import cut_around_difference
from epl_run.learning.wording import MAX_EXAMPLE, joined, listed, on_one_line, shortened
from epl_run.syntax.expressions import Sides

MAX_EDITS_DESCRIBED = 50
# These are lengths of text.
MAX_COMMANDS = 150
MAX_EXAMPLE_CODE = 180
MAX_EXAMPLE_SIDE = 88


def summarize(edits: Sequence[Edit], commands: Sequence[str]) -> str:
    """Return a sentence such as "Add an import of json to app.py, and make 2 more changes in app.py"."""
    described = _worth_telling(edits)
    descriptions = list(dict.fromkeys(describe(edit) for edit in described))
    told = _told_in_full(descriptions, commands)

    clauses = []
    if commands:
        clauses.append("Ran: " + shortened("; ".join(commands), MAX_COMMANDS))
    clauses += told
    if untold := len(descriptions) - len(told):
        clauses.append(_count_the_rest(untold, edits))
    first, *others = clauses
    return joined([first, *map(_in_mid_sentence, others)], before_last=", and ")


def _told_in_full(descriptions: list[str], commands: Sequence[str]) -> list[str]:
    """Return both of two changes. Of more, or beside a command, return the first, and an update of packages."""
    if len(descriptions) <= 2 and not commands:
        return descriptions
    package_updates = [text for text in descriptions[1:] if text.startswith("Update ")]
    return descriptions[:1] + package_updates[:1]


def _count_the_rest(count: int, edits: Sequence[Edit]) -> str:
    file_names = list(dict.fromkeys(os.path.basename(edit.path) for edit in edits))
    noun = "change" if count == 1 else "changes"
    return f"make {count} more {noun} in {listed(file_names)}"


def _in_mid_sentence(clause: str) -> str:
    return clause[0].lower() + clause[1:]


def example(edits: Sequence[Edit], commands: Sequence[str]) -> str:
    """Return the commands, or the likeliest edit with its code: "Changed `a = 1` to `a = 2`"."""
    if commands:
        return shortened("Ran: " + "; ".join(commands), MAX_EXAMPLE)
    if not edits:
        return ""
    edit = _worth_telling(edits)[0]
    if edit.of_file or kinds.is_lockfile(edit.path):
        return shortened(describe(edit), MAX_EXAMPLE)
    old, new = map(on_one_line, lines_to_tell(edit))
    if old == new:
        return shortened(describe(edit), MAX_EXAMPLE)
    if not old:
        return f"Added `{shortened(new, MAX_EXAMPLE_CODE)}`"
    if not new:
        return f"Removed `{shortened(old, MAX_EXAMPLE_CODE)}`"
    old, new = cut_around_difference(Sides(old, new), MAX_EXAMPLE_SIDE)
    return f"Changed `{old}` to `{new}`"


def _worth_telling(edits: Sequence[Edit]) -> list[Edit]:
    """Return the edits, whole again and with those that only go along last. Those with no code count only if all."""
    edits = [edit.masked for edit in storable.within_limits(edits)]
    whole = sorted(_rejoined(edits), key=lambda edit: kinds.is_lockfile(edit.path))[:MAX_EDITS_DESCRIBED]
    with_text = [edit for edit in whole if edit.of_file or on_one_line(edit.removed + edit.added)]
    with_code = [edit for edit in with_text if edit.of_file or changed_code(edit)]
    return sorted(map(slid_past_closing_lines, with_code or with_text or whole), key=_only_goes_along)


def _rejoined(edits: Sequence[Edit]) -> list[Edit]:
    """Make one again of adjacent edits, but tell an import apart from the code beside it."""
    imports = [edit for edit in edits[:MAX_EDITS_DESCRIBED] if changes_only_imports(edit) and changed_code(edit)]
    others = [edit for edit in edits if edit not in imports]
    if imports and edits[0] in imports:
        return rejoined(imports) + rejoined(others)
    return rejoined(others) + rejoined(imports)


def _only_goes_along(edit: Edit) -> bool:
    return kinds.is_lockfile(edit.path) or is_cosmetic(edit)
