"""How well one fix suits the error at hand, to choose among those that match."""

import os
import re

from epl_run.model import Error, Fix, Pattern, total
from epl_run.recall.likeness import is_same_place
from epl_run.recall.surroundings import Surroundings
from epl_run.records import diffs
from epl_run.signatures.signature import signature
from epl_run.syntax import languages
from epl_run.syntax.similarity import share_in_common, similarity
from epl_run.syntax.tokens import tokens

# The points that each sign of a good fit is worth.
SAME_PLACE = 7  # more than lies between the best record and the worst
SAME_MESSAGE = 3
SAME_FIRST_NAME = 2
LIKE_NAMES = 3
LIKE_REMOVED_LINE = 4
SAME_ORIGIN_OF_NAME = 1
SAME_PROJECT = 1
SAME_LANGUAGE = 1
EACH_SUCCESS = 0.5
# The points that each sign of a poor fit costs.
EACH_FAILURE = 1.5
HISTORY_MOVE = 2

MAX_SUCCESSES_COUNTED = 4
MAX_FAILURES_COUNTED = 3
MAX_LINES_OF_BLOCK = 3
MAX_LINES_OF_FIX = 6
# A removed line that is less like any near the error than this counts against its fix.
NEUTRAL_LINE_LIKENESS = 0.7
# The shares of two names' likeness.
SHAPE_SHARE = 0.8
SPELLING_SHARE = 0.2

_NULL_WORDS = ("None", "null", "undefined", "nil")
_PATH_PREFIXES = (".", "/", "@", "~")


def fit(pattern: Pattern, fix: Fix, error: Error, here: Surroundings) -> float:
    """Return a score that is higher the better the fix suits. It means something only beside another fix's."""
    learned = pattern.error_of(fix)
    score = _message_points(error, learned)
    score += _line_likeness(error.source, learned.source)
    score += _removed_line_points(fix, error, learned)
    score += _name_origin_points(fix, error, here)
    if here.clones.learned(fix):
        score += SAME_PROJECT
        if is_same_place(learned, error):
            score += SAME_PLACE
    if languages.of_error(error.file, error.tool) == pattern.language:
        score += SAME_LANGUAGE
    score += EACH_SUCCESS * min(total(fix.worked), MAX_SUCCESSES_COUNTED)
    score -= EACH_FAILURE * min(total(fix.failed), MAX_FAILURES_COUNTED)
    if fix.kind == "history":
        score -= HISTORY_MOVE
    return score


def _message_points(error: Error, learned: Error) -> float:
    mine = signature(error.message)
    theirs = signature(learned.message)
    points = 0.0
    if mine.exact == theirs.exact:
        points += SAME_MESSAGE
    if mine.names[:1] == theirs.names[:1]:
        points += SAME_FIRST_NAME
    likenesses = [_name_likeness(one, other) for one, other in zip(mine.names, theirs.names, strict=False)]
    if likenesses:
        points += LIKE_NAMES * sum(likenesses) / len(likenesses)
    return points


def _name_likeness(one: str, other: str) -> float:
    """`./db` is more like `./cart` than like `dayjs`, and `A | None` more like `B | None` than like `str`."""
    by_shape = share_in_common(_name_shape(one), _name_shape(other))
    by_spelling = share_in_common(one, other)
    return SHAPE_SHARE * by_shape + SPELLING_SHARE * by_spelling


def _name_shape(name: str) -> list[str]:
    is_path = "/" in name and " " not in name
    if not is_path:
        return [_token_shape(token) for token in tokens(name)]
    prefix = name[0] if name.startswith(_PATH_PREFIXES) else ""
    _, extension = os.path.splitext(name)
    return ["path", prefix, extension]


def _token_shape(token: str) -> str:
    if token in _NULL_WORDS:
        return token
    if re.fullmatch(r"[A-Z0-9_]+", token):
        return "CONSTANT"
    if re.fullmatch(r"[A-Z]\w*", token):
        return "Type"
    if re.fullmatch(r"\w+", token):
        return "name"
    return token


def _line_likeness(one: str, other: str) -> float:
    """Return up to 1 for the same tokens, plus up to 1 for the same shape whatever the words."""
    return similarity(one, other) + similarity(_without_words(one), _without_words(other))


def _without_words(line: str) -> str:
    return re.sub(r"\w+", "x", line)


def _removed_line_points(fix: Fix, error: Error, learned: Error) -> float:
    """If the fix changed a line close to its own error's, score whether one like it is close to this error too."""
    removed = [line for line in _first_removed_lines(fix, learned.file) if _is_close_to(learned, line)]
    if not removed:
        return 0
    nearby = [line for line in error.context.split("\n") if line != error.source]
    best = 0.0
    for removed_line in removed:
        for nearby_line in nearby or [""]:
            best = max(best, _line_likeness(removed_line, nearby_line) / 2)
    return LIKE_REMOVED_LINE * (best - NEUTRAL_LINE_LIKENESS)


def _first_removed_lines(fix: Fix, path: str | None) -> list[str]:
    lines: list[str] = []
    for file in diffs.parse(fix.diff):
        if file.old_path == path:
            for block in file.blocks:
                lines += block.removed[:MAX_LINES_OF_BLOCK]
    return lines[:MAX_LINES_OF_FIX]


def _is_close_to(error: Error, line: str) -> bool:
    """Return whether the line is among those around the error's, and is not the error's own."""
    text = line.strip()
    return text != error.source.strip() and text in error.context


def _name_origin_points(fix: Fix, error: Error, here: Surroundings) -> int:
    """A name of the project's own and a library's need different fixes, though the message is the same."""
    if fix.name_was_local is None:
        return 0
    is_local = here.name_is_local(error)
    if is_local is None:
        return 0
    if is_local == fix.name_was_local:
        return SAME_ORIGIN_OF_NAME
    return -SAME_ORIGIN_OF_NAME
