"""The smallest whole expression around what differs between two pieces of code, in any language."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from epl_run.syntax.common_ends import common_ends

MAX_CHARACTERS = 4000
MAX_ENDS_TRIED = 16

_PIECES = (
    r"\n",
    r"[^\S\n]+",
    r"(?<![&<\w])'(?:\\.|[^'\\\n])*'",  # not a lifetime of Rust's, nor an apostrophe
    r"[bfr]{1,2}'(?:\\.|[^'\\\n])*'",
    r'[bfr]{0,2}"(?:\\.|[^"\\\n])*"',
    r"\[REDACTED\]",
    r"\d[\w.]*",
    r"\w+",
    r"=>|->|::|&&|\|\||[-+*/%&|^:=!<>]=+",
    r"\S",
)
_OPENING = ("(", "[", "{")
_CLOSING = (")", "]", "}")
_JOINING = {"and", "or", "&&", "||", "if", "else", "for"}
# An expression may start after one of these, and end before one of those.
_BEFORE_EXPRESSION = {*_JOINING, "(", "{", "\n", ",", ";", "=", ":=", "=>", "return", "yield", "while", "elif"}
_AFTER_EXPRESSION = {*_CLOSING, *_JOINING, "\n", ",", ";"}
# A line that ends with an operator, or starts with one, is only a part of its expression.
_ENDS_IN_OPERATOR = r"(?:[-+*/%&|^=<.\\]|\b(?:and|or))$(?<!\+\+)(?<!--)"
_STARTS_IN_OPERATOR = r"[-+*/%&|^?]+ |[.,=<>]|(?:and|or)\b"
_EMPTY_SETTING = r"\w+ *[:+?]?="  # "LIBS =" in a Makefile
_END_OF_A_STATEMENT = r"""[\w)\]'"]$"""
_BREAK_IN_BRACKETS = r"(?<=[(\[])\n|,?\n(?=[)\]])"
_BARE_DECORATOR = r"@\w+"
# "0", "-1.5", "total" and "'tea'".
_ONE_TOKEN = r"""-?\d[\w.]*|[$@]?\w+|\w*'[^']*'|\w*"[^"]*\""""


class Sides(NamedTuple):
    before: str
    after: str


class Difference:
    """Lines that were replaced by others, among the unchanged lines around them."""

    def __init__(
        self, removed: Sequence[str], added: Sequence[str], above: Sequence[str] = (), below: Sequence[str] = ()
    ) -> None:
        old, new = _pieces(removed), _pieces(added)
        head, tail = common_ends(old, new)
        self.lines = Sides(_joined(old), _joined(new))
        self._old = old[head : len(old) - tail]
        self._new = new[head : len(new) - tail]
        self._head = ["\n", *_pieces(above), *old[:head]]
        self._tail = [*old[len(old) - tail :], *_pieces(below), "\n"]
        self._line_start = len(self._head) - head
        # The edit may be the very one that closes a bracket.
        self._mends_brackets = _depth_after(old) != _depth_after(new)

    @property
    def least(self) -> Sides:
        """The tokens from the first that differs to the last."""
        return Sides(_joined(self._old), _joined(self._new))

    @property
    def is_within_a_chain(self) -> bool:
        """Whether what differs is a member of something, or is itself called, indexed or asked for a member."""
        return self._head[-1] in (".", "->", "::") or self._tail[0] in (".", "->", "::", "(", "[")

    def whole_expression(self) -> Sides:
        """Return the shortest expression that is more than one token, or the lines if there is none."""
        if _has_several_statements(self._old) or _has_several_statements(self._new):
            return self.lines
        if any(re.fullmatch(f"{_BARE_DECORATOR}|{_EMPTY_SETTING}", side) for side in self.lines):
            return self.lines
        starts = islice(self._starts(), MAX_ENDS_TRIED)
        ends = islice(self._ends(), MAX_ENDS_TRIED)
        for start, end in sorted(product(starts, ends), key=lambda pair: pair[1] - pair[0]):
            old = [*self._head[start:], *self._old, *self._tail[:end]]
            new = [*self._head[start:], *self._new, *self._tail[:end]]
            if self._are_whole(old, new, starts_line=self._starts_own_line(start)):
                return self._with_semicolon(Sides(_joined(old), _joined(new)), start, end)
        return self.lines

    def _starts(self) -> Iterator[int]:
        for index in reversed(range(len(self._head))):
            if self._head[index] in _BEFORE_EXPRESSION and not _is_continued(self._head, index):
                yield index + 1

    def _ends(self) -> Iterator[int]:
        for index, piece in enumerate(self._tail):
            opens_a_block = piece in (":", "{") and self._tail[index + 1] == "\n"
            if opens_a_block or (piece in _AFTER_EXPRESSION and not _is_continued(self._tail, index)):
                yield index

    def _are_whole(self, old: list[str], new: list[str], starts_line: bool) -> bool:
        if not _reads_whole(_joined(old)) or not _reads_whole(_joined(new)):
            return False
        if not _is_balanced(new) or not (_is_balanced(old) or self._mends_brackets):
            return False
        return starts_line or not (_is_part_of_a_list(old) or _is_part_of_a_list(new))

    def _starts_own_line(self, start: int) -> bool:
        return start >= self._line_start and self._head[start - 1] == "\n"

    def _with_semicolon(self, sides: Sides, start: int, end: int) -> Sides:
        is_a_statement = self._head[start - 1] == "\n" and self._tail[end] == ";"
        if is_a_statement:
            return Sides(sides.before + ";", sides.after + ";")
        return sides


def _pieces(lines: Sequence[str]) -> list[str]:
    text = "".join(line.strip() + "\n" for line in lines if line.strip())
    pieces = re.findall("|".join(_PIECES), text[:MAX_CHARACTERS])
    return [piece if piece.strip(" \t") else " " for piece in pieces]


def code_on_one_line(lines: Sequence[str]) -> str:
    return _joined(_pieces(lines))


def _joined(pieces: list[str]) -> str:
    text = re.sub(_BREAK_IN_BRACKETS, "", "".join(_with_semicolons(pieces)))
    return " ".join(text.split())


def _with_semicolons(pieces: list[str]) -> Iterator[str]:
    """Yield the pieces, with a semicolon where only a line break parts two statements."""
    open_brackets: list[str] = []
    for index, piece in enumerate(pieces):
        if piece in _OPENING:
            open_brackets.append(piece)
        elif piece in _CLOSING:
            del open_brackets[-1:]
        elif piece == "\n" and open_brackets[-1:] in ([], ["{"]) and _parts_two_statements(pieces, index):
            yield ";"
        yield piece


def _parts_two_statements(pieces: list[str], index: int) -> bool:
    before = "".join(pieces[max(index - 1, 0) : index])
    after = "".join(pieces[index + 1 : index + 2])
    are_whole = re.search(_END_OF_A_STATEMENT, before) and re.match(r"\w", after)
    return bool(are_whole) and not _is_continued(pieces, index)


def _is_continued(pieces: list[str], index: int) -> bool:
    """Return whether the piece is a line break with an operator beside it."""
    if pieces[index] != "\n":
        return False
    before = "".join(pieces[max(index - 2, 0) : index]).rstrip(" \t\r")
    after = "".join(pieces[index + 1 : index + 5]).lstrip(" \t")
    return bool(re.search(_ENDS_IN_OPERATOR, before) or re.match(_STARTS_IN_OPERATOR, after))


def _reads_whole(text: str) -> bool:
    if not text or re.fullmatch(_ONE_TOKEN, text.rstrip(",")):
        return False
    is_an_item = text.startswith("- ")  # of a list in YAML
    starts_badly = re.match(_STARTS_IN_OPERATOR, text) and not is_an_item
    return not starts_badly and not re.search(_ENDS_IN_OPERATOR, text)


def _depths(pieces: Sequence[str]) -> Iterator[int]:
    """Yield how many brackets are open after each piece."""
    depth = 0
    for piece in pieces:
        if piece in _OPENING:
            depth += 1
        elif piece in _CLOSING:
            depth -= 1
        yield depth


def _depth_after(pieces: Sequence[str]) -> int:
    return [0, *_depths(pieces)][-1]


def _is_balanced(pieces: Sequence[str]) -> bool:
    return min(_depths(pieces), default=0) >= 0 and _depth_after(pieces) == 0


def _has_several_statements(pieces: list[str]) -> bool:
    return any(piece == "\n" and depth <= 0 for piece, depth in zip(pieces, _depths(pieces), strict=True))


def _is_part_of_a_list(pieces: list[str]) -> bool:
    return any(piece == "," and depth == 0 for piece, depth in zip(pieces, _depths(pieces), strict=True))
