"""Whether a new name means what the old one did. `is_invalid` for `is_valid` does not, nor `LIMIT_MS` for `LIMIT_S`."""

import re
from collections.abc import Iterator

from epl_run.changes.edits import edits_of
from epl_run.changes.file_change import FileChange
from epl_run.recall.precedents.defining import Defined
from epl_run.syntax import outline, roles
from epl_run.syntax.tokens import is_import, tokens
from epl_run.syntax.words import has_word

# This share of the uses must be plain. A few are changed for other reasons in most commits.
PLAIN_USES = 2 / 3
_ONLY_LAYOUT = {*"(),;.'\"", "::"}
_BEFORE_A_CALL = r"(?:return|await|new|yield|else|if|elif|while|assert|not|raise|throw|with|for|go|defer)\b"
# Example: module.exports = { total };
# Example:     "total",
_ONLY_LISTS_NAMES = r"""\s*(?:(?:module\.)?exports\b|export \{|__all__|["']?\w+["']?,?\s*$)"""


def is_kept(old: Defined, new: Defined, changes: list[FileChange]) -> bool:
    """If the definition has changed, its callers have to show it: they took the new name and did nothing else."""
    if _is_only_spelled_anew(old.name, new.name) or _code_of(old) == _code_of(new):
        return True
    uses = list(_uses_that_followed(old.name, new.name, changes))
    plain = [before for before, after in uses if _signs(before) == _signs(after)]
    return bool(uses) and len(plain) / len(uses) >= PLAIN_USES


def _is_only_spelled_anew(old_name: str, new_name: str) -> bool:
    """A name that has gained an underscore in front is no longer meant for its callers."""
    is_now_private = new_name.startswith("_") and not old_name.startswith("_")
    return old_name.replace("_", "").lower() == new_name.replace("_", "").lower() and not is_now_private


def _code_of(defined: Defined) -> list[str]:
    """Return its tokens, without its own name, its docstrings, and what only lays them out."""
    leaves = [leaf for leaf in defined.statement.leaves() if not roles.statement_of(leaf).text.startswith('"""')]
    return [leaf.text for leaf in leaves if leaf.text != defined.name and leaf.text not in _ONLY_LAYOUT]


def _uses_that_followed(old_name: str, new_name: str, changes: list[FileChange]) -> Iterator[tuple[str, str]]:
    holding = [change.unmasked for change in changes if old_name.encode() in change.old_data]
    for edit in edits_of(holding):
        before = [line for line in edit.removed if _is_a_use(line, old_name)]
        after = [line for line in edit.added if _is_a_use(line, new_name)]
        if len(before) == len(after):
            yield from zip(before, after, strict=True)


def _is_a_use(line: str, name: str) -> bool:
    if not has_word(line, name) or is_import(line) or re.match(_ONLY_LISTS_NAMES, line):
        return False
    is_a_comment = line.lstrip().startswith(("#", "//", "*"))
    is_its_header = re.match(rf"\s*(?:\w+ )*(?:(?:self|this)\.)?{name}\b *(?:=(?!=)|\(.*\{{)", line) is not None
    is_declared = re.match(rf"\s*(?!{_BEFORE_A_CALL})(?:\w+[ *&]+)+{name}\(", line) is not None
    return not (is_a_comment or is_its_header or is_declared) and name not in outline.defined_in([line])


def _signs(line: str) -> list[str]:
    """Return its operators, numbers and calls. Its other names may have been changed in the same sweep."""
    return [
        token for token in tokens(line) if token in ("not", "(") or not (token.isidentifier() or token in _ONLY_LAYOUT)
    ]
