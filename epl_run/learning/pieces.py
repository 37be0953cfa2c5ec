"""Cut a comment, a debugging line or a new function off the edit that it was typed beside, to judge each by itself."""

import re

from epl_run.changes.edits import Edit
from epl_run.learning.edit_code import new_code
from epl_run.learning.edit_traits import is_debugging_line
from epl_run.syntax import languages, outline

MAX_LINES_CUT = 200
_CLOSING = ("}", ")", "]", "end")
# "DEBUG", "here", ">>>", `"total:", total` and f"{total=}".
_SIGN_OF_DEBUGGING = (
    r"""(?i:debug|dbg|breakpoint|\bxxx)|['"](?:got |in )?(?i:here)\b|>>>|['"](\w+)[:= ]*['"], \1\)|\{\w+=\}"""
)


def pieces_of(edit: Edit) -> list[Edit]:
    """Return edits that together do what this one does."""
    if edit.of_file or not 1 < len(edit.added) <= MAX_LINES_CUT or not languages.of_file(edit.path):
        return [edit]
    edit = slid_past_closing_lines(edit)
    cuts = _cuts_before_other_work(edit) | _cuts_around_debugging(edit)
    return _cut_at(edit, sorted(cut for cut in cuts if edit.new_start < cut < edit.new_stop))


def _cuts_before_other_work(edit: Edit) -> set[int]:
    """Return where the code starts after a comment, and where each further function does."""
    lines = new_code(edit.change).lines
    with_code = [index for index in range(edit.new_start, edit.new_stop) if lines[index].strip()]
    cuts = {_start_of_blanks_above(lines, index) for index in with_code[1:] if _starts_a_function(lines, index)}
    if with_code and _starts_with_a_remark(edit, with_code[0]):
        cuts.add(with_code[0])
    return cuts


def _cuts_around_debugging(edit: Edit) -> set[int]:
    cuts: set[int] = set()
    if any(map(is_debugging_line, edit.removed)):  # the edit may be about that very line
        return cuts
    for index in range(edit.new_start, edit.new_stop):
        if _is_loose_debugging(new_code(edit.change).lines, index):
            cuts |= {index, index + 1}
    return cuts


def slid_past_closing_lines(edit: Edit) -> Edit:
    """A diff may show a new function as starting with the closing bracket of the one above it."""
    while edit.added and not edit.removed and edit.added[0].lstrip().startswith(_CLOSING) and _can_slide(edit):
        edit = Edit(edit.change, edit.start + 1, edit.stop + 1, edit.new_start + 1, edit.new_stop + 1)
    return edit


def _can_slide(edit: Edit) -> bool:
    old, new = edit.change.old, edit.change.new
    return old[edit.stop : edit.stop + 1] == new[edit.new_stop : edit.new_stop + 1] == edit.added[:1]


def _starts_with_a_remark(edit: Edit, first_with_code: int) -> bool:
    """A comment above a new definition is its documentation, which a build may insist on."""
    code = new_code(edit.change)
    is_a_definition = outline.enclosing(code.lines, first_with_code) in (None, first_with_code)
    is_cut_through = not code.continued.isdisjoint((edit.new_start, first_with_code))
    return bool(edit.added[0].strip()) and not is_a_definition and not is_cut_through


def _starts_a_function(lines: list[str], index: int) -> bool:
    line = lines[index]
    is_at_top_level = not outline.indent_of(line) and not lines[index - 1].strip()
    return is_at_top_level and outline.enclosing(lines, index) == index


def _start_of_blanks_above(lines: list[str], index: int) -> int:
    while not lines[index - 1].strip():
        index -= 1
    return index


def _is_loose_debugging(lines: list[str], index: int) -> bool:
    """Return whether a line is a whole debugging call that no block needs for a body."""
    line = lines[index]
    if not is_debugging_line(line) or not re.search(_SIGN_OF_DEBUGGING, line):
        return False
    starts_a_body = lines[index - 1].rstrip().endswith(":")
    is_whole = line.count("(") == line.count(")")
    return is_whole and (not starts_a_body or _has_a_sibling_below(lines, index))


def _has_a_sibling_below(lines: list[str], index: int) -> bool:
    below = next((line for line in lines[index + 1 : index + MAX_LINES_CUT] if line.strip()), "")
    return outline.indent_of(below) == outline.indent_of(lines[index])


def _cut_at(edit: Edit, cuts: list[int]) -> list[Edit]:
    """The removed lines go with the first piece that is more than comments and debugging."""
    lines = new_code(edit.change).lines
    pieces = []
    position = edit.start
    for start, stop in zip([edit.new_start, *cuts], [*cuts, edit.new_stop], strict=True):
        is_passed_over = all(not line.strip() or is_debugging_line(line) for line in lines[start:stop])
        end = position if is_passed_over and stop < edit.new_stop else edit.stop
        pieces.append(Edit(edit.change, position, end, start, stop))
        position = end
    return pieces


def whole_again(kept: list[Edit], pieces: dict[Edit, list[Edit]]) -> list[Edit]:
    """Put back each edit of which all the pieces were kept."""
    kept_pieces = set(kept)
    whole: dict[Edit, Edit] = {}
    for edit, its_pieces in pieces.items():
        if kept_pieces.issuperset(its_pieces):
            whole |= dict.fromkeys(its_pieces, edit)
    return list(dict.fromkeys(whole.get(piece, piece) for piece in kept))
