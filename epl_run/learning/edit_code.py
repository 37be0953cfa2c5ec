"""The code of an edit, as against its comments and its layout."""

import re
from functools import lru_cache

from epl_run.changes.edits import Edit
from epl_run.changes.file_change import FileChange
from epl_run.changes.texts import Text
from epl_run.syntax import comments, outline
from epl_run.syntax.comments import Code

FILES_REMEMBERED = 512
EDITS_REMEMBERED = 2048
# A string is one token, since the blanks in it matter.
_TOKEN = r'"(?:\\.|[^"\\\n])*"|\w+|\S'
_TOKEN_AS_WRITTEN = rf"'[^'\n]*'|{_TOKEN}"
# A formatter adds this comma when it gives a closing bracket its own line.
_LAST_COMMA = r",(?=[ \t\r]*\n\s*[)\]}])"


def old_code(change: FileChange) -> Code:
    return _code_of(change.old_text, change.old_path)


def new_code(change: FileChange) -> Code:
    return _code_of(change.new_text, change.path)


@lru_cache(maxsize=FILES_REMEMBERED)
def _code_of(text: Text, path: str) -> Code:
    return comments.code_of(text.lines, path)


def removed_code(edit: Edit) -> list[str]:
    """Return the lines that the edit removes, without comments and blank lines."""
    return without_blanks(old_code(edit.change).lines[edit.start : edit.stop])


def added_code(edit: Edit) -> list[str]:
    return without_blanks(new_code(edit.change).lines[edit.new_start : edit.new_stop])


def without_blanks(lines: list[str]) -> list[str]:
    return [line for line in lines if line.strip()]


def changes_only_comments(edit: Edit) -> bool:
    if edit.of_file or moves_a_comments_end(edit) or changes_masked_secret(edit):
        return False
    removed, added = removed_code(edit), added_code(edit)
    has_comment = _trimmed(edit.removed + edit.added) != _trimmed(removed + added)
    return has_comment and _trimmed(removed) == _trimmed(added) and not _changes_line_ends(edit)


def _changes_line_ends(edit: Edit) -> bool:
    if not edit.removed or not edit.added:
        return False
    return edit.removed[0].endswith("\r\n") != edit.added[0].endswith("\r\n")


def _trimmed(lines: list[str]) -> list[tuple[str, list[str]]]:
    """Return each line's indentation and tokens. A comment leaves blanks behind, within a line or at its end."""
    return [(outline.indent_of(line), re.findall(_TOKEN_AS_WRITTEN, line)) for line in without_blanks(lines)]


def moves_a_comments_end(edit: Edit) -> bool:
    """Return whether lines beside the edit are in a comment on one side only, as when code is commented out."""
    old = old_code(edit.change).continued
    new = new_code(edit.change).continued
    return (edit.start in old) != (edit.new_start in new) or (edit.stop in old) != (edit.new_stop in new)


def changes_masked_secret(edit: Edit) -> bool:
    """Return whether the two sides read alike only because they are masked."""
    return edit.removed == edit.added and bool(removed_code(edit))


@lru_cache(maxsize=EDITS_REMEMBERED)
def is_cosmetic(edit: Edit) -> bool:
    """Return whether only layout, quotes or comments changed."""
    if edit.of_file or moves_a_comments_end(edit) or changes_masked_secret(edit):
        return False
    return _tokens(removed_code(edit)) == _tokens(added_code(edit)) and not _moves_to_another_block(edit)


def _tokens(code: list[str]) -> list[str]:
    text = re.sub(_LAST_COMMA, "", "".join(code))
    return re.findall(_TOKEN, text.replace("'", '"'))


def _moves_to_another_block(edit: Edit) -> bool:
    removed, added = removed_code(edit), added_code(edit)
    if not removed or not edit.path.endswith(outline.NESTED_BY_INDENTATION):
        return False
    old_headers = _block_headers(old_code(edit.change).lines, edit.start, removed[0])
    new_headers = _block_headers(new_code(edit.change).lines, edit.new_start, added[0])
    return old_headers != new_headers


def _block_headers(lines: list[str], index: int, line: str) -> int:
    """Return how many blocks are open at a line. A bracket that is only continued opens none."""
    headers = outline.headers_above(lines, index, outline.indent_of(line))
    return sum(lines[number].rstrip().endswith(":") for number in headers)
