"""Whether two errors are at one place, and how alike the code at fault is."""

import re

from epl_run.model import Error
from epl_run.signatures.breadth import is_assertion
from epl_run.signatures.vocabulary import word_set
from epl_run.syntax.regex_table import Entry, RegexTable
from epl_run.syntax.similarity import share_in_common
from epl_run.syntax.tokens import tokens

# Code at least this alike is worth a closer look.
ALIKE = 0.75
LINE_SHARE = 0.8
# The points for what two lines have in common, and how many show that it is no accident.
SHARED_NAME = 2.0
SHARED_SYMBOL = 1.0
REPEATED_NAME = 1.0
ENOUGH_POINTS = 4.0
MIN_NAME_LENGTH = 3

# Any two lines may have these in common.
_BOILERPLATE = word_set("""
    ( ) ] { } , . ; : = == === ! " ' ` -> => :: _ actual assert assert_eq assertEqual assertEquals assertTrue auto const
    data def equal err expect expected fn func function got let log console out output print println printf res result
    return self strictEqual this toBe toEqual val value var want
""")
_KEYWORDS = word_set("and as await else for if in is new not of or while with None null nil true false")
_FUNCTION_HEADS = RegexTable(
    Entry("by a keyword", r"\b(?:def|fn|function|fun|sub) +(?:self\.)?(\w+)", "async def load(path):", "default x"),
    Entry("Go", r"^func +(?:\([^)]*\) *)?(\w+)", "func (c *Cart) Total() int {"),
    Entry("C or Java", r"^\s*(?!else|return|new)(?:[\w<>\[\]*&:]+ +)+\*?(\w+)\([^;]*\{$", "static int total(int n) {"),
)


def is_same_place(learned: Error, error: Error) -> bool:
    """Return whether they are in one file, and in one test, function or line of it. The project is not compared."""
    if learned.file != error.file:
        return False
    if error.test and learned.test == error.test:
        return True
    are_two_tests = error.test and learned.test and is_assertion(error)
    if are_two_tests or not error.file:
        return False
    their_function, my_function = _function_of(learned), _function_of(error)
    if their_function and my_function:
        return their_function == my_function
    return bool(error.source.strip()) and tokens(learned.source) == tokens(error.source)


def _function_of(error: Error) -> str | None:
    """Return the name of the function around the error's line, if its head is among the lines that were kept."""
    lines = error.context.split("\n")
    if not error.source.strip() or error.source not in lines:
        return None
    depth = _indentation(error.source)
    for line in reversed(lines[: lines.index(error.source)]):
        if not line.strip() or _indentation(line) >= depth:
            continue
        if head := _FUNCTION_HEADS.search(line):
            return head[head.lastindex or 0]
        depth = _indentation(line)
    return None


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def code_likeness(learned: Error, error: Error) -> float:
    """Return from 0 to 1 how alike the source at fault is. Renaming costs nothing, and boilerplate earns nothing."""
    theirs, mine = _renamed_alike(learned.source, error.source)
    if not theirs or not mine:
        return 0
    of_line = share_in_common(theirs, mine)
    of_context = share_in_common(*_renamed_alike(learned.context, error.context))
    likeness = of_line * LINE_SHARE + of_context * (1 - LINE_SHARE)
    substance = min(_points_in_common(theirs, mine) / ENOUGH_POINTS, 1)
    return likeness * substance


def _renamed_alike(one: str, other: str) -> tuple[list[str], list[str]]:
    """Return the tokens of both, with each name that only one has numbered in the order of its first use."""
    one_tokens, other_tokens = tokens(one), tokens(other)
    shared = set(one_tokens) & set(other_tokens)
    return _numbered(one_tokens, shared), _numbered(other_tokens, shared)


def _numbered(line: list[str], shared: set[str]) -> list[str]:
    numbers: dict[str, str] = {}
    for token in line:
        if _is_name(token) and token not in shared:
            numbers.setdefault(token, f"name {len(numbers)}")
    return [numbers.get(token, token) for token in line]


def _is_name(token: str) -> bool:
    return re.fullmatch(r"[A-Za-z_]\w*", token) is not None and token not in _KEYWORDS


def _points_in_common(theirs: list[str], mine: list[str]) -> float:
    points = 0.0
    for token in set(theirs) & set(mine) - _BOILERPLATE:
        is_repeated = theirs.count(token) > 1 and mine.count(token) > 1
        is_renamed = token.startswith("name ")
        if not is_renamed and not _is_name(token):
            points += SHARED_SYMBOL
        elif not is_renamed and len(token) >= MIN_NAME_LENGTH:
            points += SHARED_NAME
        elif is_repeated:
            points += REPEATED_NAME
    return points
