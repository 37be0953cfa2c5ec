"""How far each definition of a project is from a failed test, going by the names that each one uses."""

import heapq
import math
import os
import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from epl_run.learning.sources import Sources, is_a_file_of_tests
from epl_run.syntax.definitions import Definition
from epl_run.syntax.tokens import identifiers

MAX_DEFINITIONS_VISITED = 1500
# Past this many definitions, a test is one of a whole program, and a call of one says little.
MAX_SURELY_RUN = 14
MAX_NAMESAKES = 2

# What each kind of step adds to a distance.
USE = 1.0
INTO_UNNAMED_FILE = 1.0  # the name is that of a definition in a file which the user does not mention
TO_IMPLICIT_MEMBER = 1.0  # from a type to its constructor, or from a function to one inside it
TO_ANY_MEMBER = 4.0  # it may be called by a name that is put together, or by a framework
TO_HOLDER = 2.0

# "order" in "const order = f()", but not in "const cart = require('./cart')".
_OWN_VARIABLE = r"(?m)^[ \t]+(?:var |let |const )(\w+) = (?!require\b|await import\b)"
_CONSTRUCTOR = r"__init__|__post_init__|constructor|initialize"
_IMPLICIT_NAME = (
    rf"{_CONSTRUCTOR}|__\w+__|new|[sS]et[uU]p\w*|toString|toJSON|valueOf|String|Error|fmt|from|eq|next|drop"
)


def distances(sources: Sources, starts: list[Definition]) -> dict[Definition, float]:
    """Return the distance to each definition that can be reached from these."""
    order = count()  # so that two at one distance need not be compared
    waiting = [(0.0, next(order), start) for start in starts]
    reached: dict[Definition, float] = {}
    while waiting and len(reached) < MAX_DEFINITIONS_VISITED:
        distance, _, definition = heapq.heappop(waiting)
        if definition in reached:
            continue
        reached[definition] = distance
        for length, other in _steps_from(definition, sources):
            if other not in reached:
                heapq.heappush(waiting, (distance + length, next(order), other))
    return reached


class SurelyRun(NamedTuple):
    definitions: set[Definition]
    is_all: bool  # whether these plainly use no others


def surely_run(sources: Sources, starts: list[Definition]) -> SurelyRun:
    """Return the definitions that these plainly use, and those that they use in turn, for as long as they are few."""
    found = set(starts)
    latest = set(starts)
    while latest:
        latest = {used for definition in latest for used in _plainly_used_by(definition, sources)} - found
        is_first_step = found == set(starts)
        if len(found) + len(latest) > MAX_SURELY_RUN and not is_first_step:
            return SurelyRun(found, is_all=False)
        found |= latest
    return SurelyRun(found, is_all=True)


def _plainly_used_by(definition: Definition, sources: Sources) -> Iterator[Definition]:
    for name in _names_used_by(definition):
        namesakes = [other for other in sources.named(name, definition.path) if other.kind != "file"]
        in_sight = [other for other in namesakes if _is_in_sight(other, definition, sources)]
        meant = in_sight or namesakes
        if len(meant) <= MAX_NAMESAKES:
            yield from meant
    yield from _constructors_for(definition)


def _names_used_by(definition: Definition) -> set[str]:
    """A function's own variable is no use of a namesake elsewhere, unless it also asks something for that member."""
    text = definition.own_text
    members = set(re.findall(r"\.(\w+)", text))
    return identifiers(text) - (set(re.findall(_OWN_VARIABLE, text)) - members)


def _constructors_for(definition: Definition) -> list[Definition]:
    """Whoever uses a type, or calls one of its methods, has had one made."""
    for holder in (definition, definition.parent):
        if holder and holder.kind == "type":
            return [member for member in holder.children if re.fullmatch(_CONSTRUCTOR, member.name)]
    return []


def _steps_from(definition: Definition, sources: Sources) -> Iterator[tuple[float, Definition]]:
    for name in _names_used_by(definition):
        namesakes = sources.named(name, definition.path)
        for other in namesakes:
            # The more definitions share a name, the less its use says of any one.
            length = USE + math.log(len(namesakes), 4)
            if not _is_in_sight(other, definition, sources):
                length += INTO_UNNAMED_FILE
            yield length, other
    if definition.parent:
        yield TO_HOLDER, definition.parent
    for member in definition.children:
        if _is_implicit(member, definition):
            yield TO_IMPLICIT_MEMBER, member
        elif not is_a_file_of_tests(member.path):
            yield TO_ANY_MEMBER, member


def _is_in_sight(used: Definition, user: Definition, sources: Sources) -> bool:
    if used.path == user.path:
        return True
    shares_a_package = user.path.endswith((".go", ".java")) and os.path.dirname(used.path) == os.path.dirname(user.path)
    return shares_a_package or sources.mentions(user.path, sources.files[used.path].name)


def _is_implicit(member: Definition, holder: Definition) -> bool:
    if holder.kind == "type":
        return member.name == holder.name or re.fullmatch(_IMPLICIT_NAME, member.name) is not None
    return holder.kind != "file"
