"""Whether two fixes are one, and whether an error is one that a fix was rejected for.

Learning asks this too, so it does without rapidfuzz, which is slow to import.
"""

from collections.abc import Sequence

from epl_run.model import Fix
from epl_run.project import short_key
from epl_run.records import diffs
from epl_run.signatures.breadth import is_assertion
from epl_run.signatures.rejections import is_rejected as is_rejected
from epl_run.signatures.rejections import opaque_key as opaque_key
from epl_run.signatures.signature import signature
from epl_run.syntax.token_edit import call_edited_by, token_edit
from epl_run.syntax.tokens import tokens


def same_fix(one: Fix, other: Fix) -> bool:
    """Return whether they do the same thing, though perhaps in different files."""
    if one.kind != other.kind or not _same_commands(one, other):
        return False
    if one.diff and other.diff:
        removed, added = token_edit(one.diff)
        if removed or added:
            return (removed, added) == token_edit(other.diff)
    return one.summary == other.summary and one.diff == other.diff


def _same_commands(one: Fix, other: Fix) -> bool:
    if one.placed_commands == other.placed_commands:
        return True
    from epl_run.toolchains.danger import destroy_the_same  # not at the top, as most fixes have no commands

    return one.commands == other.commands and destroy_the_same(one, other)


def stands_for(known: Fix, new: Fix) -> bool:
    """Return whether the known fix would serve wherever the new one would, so that one stored diff is enough."""
    if not same_fix(known, new):
        return False
    if new.error and is_assertion(new.error):  # its fix is offered only for the very code that was wrong
        return _removed_tokens(known) == _removed_tokens(new)
    if _replaces_a_name_in_its_error(new):  # it is offered only for the same member of the same type
        return _names_in_error(known) == _names_in_error(new)
    return _edited_calls(known) == _edited_calls(new)


def _names_in_error(fix: Fix) -> set[str]:
    return set(signature(fix.error.message).names) if fix.error else set()


def _replaces_a_name_in_its_error(fix: Fix) -> bool:
    removed, _ = token_edit(fix.diff)
    return not _names_in_error(fix).isdisjoint(removed)


def _blocks(fix: Fix) -> list[diffs.Block]:
    return [block for file in diffs.parse(fix.diff) for block in file.blocks]


def _removed_tokens(fix: Fix) -> list[list[str]]:
    return [tokens("".join(block.removed)) for block in _blocks(fix)]


def _edited_calls(fix: Fix) -> set[str | None]:
    """An edit to a call's arguments is offered only for calls of that function."""
    return {call_edited_by(block) for block in _blocks(fix)}


def edit_keys(diff: str | None, commands: Sequence[str]) -> tuple[str, ...]:
    """Return a key for each command, changed line and changed file. A person may space and quote a line anew."""
    edits = [f"${command}" for command in commands]
    for file in diffs.parse(diff or ""):
        if file.old_path != file.path or file.old_mode != file.mode:
            edits.append(f"{file.old_path}>{file.path}:{file.mode}")
        for block in file.blocks:
            edits += [f"-{line}" for line in block.removed if line.strip()]
            edits += [f"+{line}" for line in block.added if line.strip()]
    return tuple(sorted({short_key(_plain(edit)) for edit in edits}))


def _plain(text: str) -> str:
    return "".join(text.split()).replace('"', "'")
