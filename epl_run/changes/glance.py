"""What a quick look tells of a changed file, with no masking, parsing or diffing. None of it may be stored."""

import re
from bisect import bisect_left
from collections.abc import Collection, Hashable, Iterable
from functools import cached_property
from typing import NamedTuple

from epl_run.changes.file_change import FileChange
from epl_run.syntax import comment_styles, directives, languages, outline
from epl_run.syntax.words import has_word

MAX_LINES_PLACED = 20
MAX_COMMENT_BYTES = 2000
# What `sameness` is for every file of which only blanks, commas and quotes changed.
NEW_LAYOUT = "layout"

_ONE_KIND_OF_QUOTE = bytes.maketrans(b"'", b'"')
_BLANKS = b" \t\r\n"
_LAYOUT = _BLANKS + b","
# A formatter adds this comma when it gives a closing bracket its own line.
_LAST_COMMA = rb",(?=[ \t\r]*\n\s*[)\]}])"
_WORD_OR_OTHER = rb"\w+|\W+"
_NAME = r"[A-Za-z_]\w*"
_STRING = rb'"(?:\\.|[^"\\\n])*"'


class Names(NamedTuple):
    removed: frozenset[str] = frozenset()
    added: frozenset[str] = frozenset()
    used: frozenset[str] = frozenset()  # all that the changed lines have
    redefined: frozenset[str] = frozenset()  # by lines that were removed or altered
    defined: frozenset[str] = frozenset()  # by the changed lines, or by the blocks that they lie in


def together(several: Iterable[Names]) -> Names:
    return Names(*(frozenset().union(*field) for field in zip(*several, strict=True)))


class Glance:
    def __init__(self, change: FileChange) -> None:
        self._change = change
        self._old, self._new = change.old_data, change.new_data
        self._head, tail = _common_lines_at_the_ends(self._old, self._new)
        # From the first line that differs to the last.
        self._old_part = self._old[self._head : len(self._old) - tail]
        self._new_part = self._new[self._head : len(self._new) - tail]

    @property
    def size(self) -> int:
        """The bytes that it takes reading to tell any more."""
        return len(self._old_part) + len(self._new_part)

    @cached_property
    def lines_changed(self) -> int:
        """Roughly how many edits a diff would find, at most."""
        if not self._old_part or not self._new_part:
            return 1
        return max(map(len, self._differing_lines))

    @cached_property
    def sameness(self) -> Hashable | None:
        """Files that were changed in the very same way, as by a script, have the same value here."""
        if not self._change.is_edited_in_place:
            return None
        if self._has_only_new_layout():
            return NEW_LAYOUT
        return self._words_replaced() or (self._old_part, self._new_part)

    @cached_property
    def names(self) -> Names:
        if self.sameness == NEW_LAYOUT:
            return Names()
        removed, added = self._differing_lines
        before, after = _names_in(removed), _names_in(added)
        redefined = _defined_in(removed[:MAX_LINES_PLACED])
        return Names(before - after, after - before, before | after, redefined, self._definitions_touched())

    def alters_a_line_with(self, words: Collection[str]) -> bool:
        """A rougher test than `names` allows, for when there is no room to work those out."""
        if not words or not self._change.is_edited_in_place or self.sameness == NEW_LAYOUT:
            return False
        removed, _added = self._differing_lines
        text = b"\n".join(removed).decode(errors="replace")
        return any(word in text and has_word(text, word) for word in words)

    def changes_no_code(self) -> bool:
        """Return True only if it is sure that nothing but comments, or nothing but layout, changed."""
        if not self._change.is_edited_in_place or not languages.of_file(self._change.path):
            return False
        if self.sameness == NEW_LAYOUT:
            return _telling_parts(self._old) == _telling_parts(self._new) and self._has_same_blocks()
        return self._is_all_comment(self._old_part) and self._is_all_comment(self._new_part)

    def _has_only_new_layout(self) -> bool:
        old = self._old_part.translate(_ONE_KIND_OF_QUOTE, _LAYOUT)
        return old == self._new_part.translate(_ONE_KIND_OF_QUOTE, _LAYOUT)

    def _words_replaced(self) -> frozenset[tuple[bytes, bytes]] | None:
        """Return each word with the one that took its place, if that is all that happened."""
        old_lines, new_lines = self._old_part.split(b"\n"), self._new_part.split(b"\n")
        if len(old_lines) != len(new_lines):
            return None
        replaced: set[tuple[bytes, bytes]] = set()
        for old_line, new_line in zip(old_lines, new_lines, strict=True):
            if old_line == new_line:
                continue
            old_words, new_words = re.findall(_WORD_OR_OTHER, old_line), re.findall(_WORD_OR_OTHER, new_line)
            if len(old_words) != len(new_words):
                return None
            replaced.update(zip(old_words, new_words, strict=True))
        return frozenset((old, new) for old, new in replaced if old != new)

    @cached_property
    def _differing_lines(self) -> tuple[list[bytes], list[bytes]]:
        """The lines that only the old side has, and those that only the new one has."""
        old, new = self._old_part.splitlines(), self._new_part.splitlines()
        in_both = set(old).intersection(new)
        return [line for line in old if line not in in_both], [line for line in new if line not in in_both]

    def _definitions_touched(self) -> frozenset[str]:
        removed, added = self._differing_lines
        headers = self._with_headers(removed, self._old) + self._with_headers(added, self._new)
        return _defined_in(headers)

    def _with_headers(self, lines: list[bytes], data: bytes) -> list[bytes]:
        """Return the outermost of these lines, and those that open the blocks around the first few."""
        outermost = [line for line in lines if line[:1].isalpha() or line.startswith(b"_")]
        if not self._change.is_edited_in_place:
            return outermost
        headers = []
        position = self._head
        for line in lines[:MAX_LINES_PLACED]:
            position = data.find(line, position)
            headers += _headers_above(data, position, line)
        return outermost + headers

    def _is_all_comment(self, part: bytes) -> bool:
        if len(part) > MAX_COMMENT_BYTES:
            return False
        text = part.decode(errors="replace")
        is_obeyed = directives.FOR_THE_BUILD.is_in_any([line.strip() for line in text.split("\n")])
        # What looks like a docstring may be any string, for all that these few lines show.
        if is_obeyed or '"""' in text:
            return False
        return not comment_styles.without_comments(text, self._change.path).strip()

    def _has_same_blocks(self) -> bool:
        if not self._change.path.endswith(outline.NESTED_BY_INDENTATION):
            return True
        return _depths(self._old) == _depths(self._new)


def _common_lines_at_the_ends(old: bytes, new: bytes) -> tuple[int, int]:
    """Return how many bytes of whole lines are the same at the start, and how many at the end."""
    shorter = min(len(old), len(new))
    same = bisect_left(range(shorter), True, key=lambda index: old[: index + 1] != new[: index + 1])
    head = old.rfind(b"\n", 0, same) + 1
    same = bisect_left(range(shorter - head), True, key=lambda index: old[-index - 1 :] != new[-index - 1 :])
    if _starts_a_line(old, len(old) - same) and _starts_a_line(new, len(new) - same):
        return head, same
    _part_of_a_line, _, whole_lines = old[len(old) - same :].partition(b"\n")
    return head, len(whole_lines)


def _starts_a_line(data: bytes, offset: int) -> bool:
    return offset == 0 or data[offset - 1 : offset] == b"\n"


def _names_in(lines: list[bytes]) -> frozenset[str]:
    text = b"\n".join(lines).decode(errors="replace")
    return frozenset(re.findall(_NAME, text)) - outline.KEYWORDS


def _defined_in(lines: list[bytes]) -> frozenset[str]:
    return frozenset(outline.defined_in([line.decode(errors="replace") for line in lines]))


def _indent_of(line: bytes) -> int:
    return len(line) - len(line.lstrip())


def _headers_above(data: bytes, offset: int, line: bytes) -> list[bytes]:
    """Return the nearest line above with less indentation, then the same for that one, and so on."""
    headers = []
    indent = _indent_of(line)
    while indent and offset > 0:
        start = data.rfind(b"\n", 0, offset - 1) + 1
        above = data[start:offset]
        if not above[:indent].isspace() and above.lstrip()[:1] not in (b"", b")", b"{", b"#"):
            headers.append(above)
            indent = _indent_of(above)
        offset = start
    return headers


def _telling_parts(data: bytes) -> tuple[list[bytes], bytes]:
    """Return the strings, since blanks count inside them, and the text with the commas that count."""
    data = data.translate(_ONE_KIND_OF_QUOTE)
    return re.findall(_STRING, data), re.sub(_LAST_COMMA, b"", data).translate(None, _BLANKS)


def _depths(data: bytes) -> list[int]:
    """Return how many blocks each statement lies in. A line inside brackets starts none."""
    depths = []
    indents: list[int] = []
    brackets = 0
    for line in filter(bytes.strip, data.split(b"\n")):
        if brackets <= 0:
            indent = _indent_of(line)
            indents = [outer for outer in indents if outer < indent] + [indent]
            depths.append(len(indents))
        brackets += len(line.translate(None, b")]}")) - len(line.translate(None, b"([{"))
    return depths
