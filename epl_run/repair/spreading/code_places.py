"""Find where a file uses what a lesson is about."""

from itertools import pairwise
from typing import NamedTuple

from epl_run.repair.rewriting.patterns import Pattern
from epl_run.repair.rewriting.placing import Place
from epl_run.repair.rewriting.scene import Spot
from epl_run.repair.rewriting.ties import Tie
from epl_run.repair.spreading import breakage, fallbacks, origins
from epl_run.repair.spreading.code_lessons import Lesson, arguments_passed_to
from epl_run.repair.spreading.origins import GLOBAL, KEYWORD, RESULT, SETTING, Origin, Origins
from epl_run.repair.spreading.statement_changes import is_renaming
from epl_run.syntax import names, roles
from epl_run.syntax.nodes import Node
from epl_run.syntax.tokens import is_import


class Use(NamedTuple):
    origin: Origin
    place: Place
    spellings: dict[str, str]  # the names there that are spelled otherwise here


def uses_in(file: Origins, lesson: Lesson) -> list[Use]:
    found = []
    for name in file.tree.occurrences(lesson.anchor.text):
        if not names.is_name(name) or is_import(roles.statement_of(name).text) or fallbacks.is_guarded(name):
            continue
        origin = file.of_name(name)
        if origin is None or not _is_the_same_thing(origin, lesson):
            continue
        if not _is_used_alike(name, origin, lesson):
            continue
        spellings = _spellings(lesson, name)
        if place := _place_at(name, lesson, file.path, spellings):
            found.append(Use(origin, place, spellings))
    return found


def _is_used_alike(name: Node, origin: Origin, lesson: Lesson) -> bool:
    anchor = lesson.anchor
    if lesson.is_about_a_call:
        return _is_called_alike(name, anchor)
    if origins.is_keyword(anchor):
        return _kind_of_value(name) in ("", _kind_of_value(anchor) or "plain")
    if _is_unpacked(name) and not _is_unpacked(anchor):  # its successor may return more
        return False
    is_data_of_an_object = origin[-2:-1] == (RESULT,) and arguments_passed_to(name) is None
    if is_data_of_an_object and not breakage.is_from_a_compiler(lesson.error):
        return breakage.is_a_notice(lesson.error)
    return bool(origins.receiver_of(name)) == bool(origins.receiver_of(anchor))


def _is_unpacked(callee: Node) -> bool:
    arguments = arguments_passed_to(callee)
    holder = arguments and arguments.parent and arguments.parent.parent
    target = holder.child("left", "name") if holder else None
    return target is not None and "pattern" in target.kind


def _kind_of_value(keyword: Node) -> str:
    """A new keyword that took a text there may not take a table. The kind is "" for a value that is not written out."""
    value = keyword.parent.children[-1] if keyword.parent else keyword
    if roles.is_list(value):
        return "table"
    is_nothing = value.kind in ("none", "null", "undefined")
    return "plain" if roles.is_literal(value) and not is_nothing else ""


def _is_the_same_thing(origin: Origin, lesson: Lesson) -> bool:
    """Where the fix's few lines do not show whose member it was, its error may."""
    if lesson.origin:
        return origin == lesson.origin
    if origins.is_setting(lesson.anchor):
        return SETTING in origin and breakage.mentions_package(lesson.error, origin[0])
    if origin[0] == GLOBAL:
        return False
    if RESULT not in origin:
        is_a_keyword_of_that_function = KEYWORD in origin and origin[-3:] == _path_in_type(lesson.anchor)
        return is_a_keyword_of_that_function and breakage.mentions(lesson.error, origin[-3])
    type_name = origin[origin.index(RESULT) - 1]
    return breakage.mentions(lesson.error, type_name) and origin[origin.index(RESULT) + 1 :] == _path_in_type(
        lesson.anchor
    )


def _path_in_type(anchor: Node) -> Origin:
    """Return what follows the type in the origin of a member, or of a method's keyword."""
    if not origins.is_keyword(anchor):
        return (anchor.text,) if origins.receiver_of(anchor) else ()
    arguments = anchor.closest(roles.is_argument_list)
    callee = arguments and roles.callee_of(arguments)
    return (callee.text, KEYWORD, anchor.text) if callee else ()


def _spellings(lesson: Lesson, name: Node) -> dict[str, str]:
    """One file's `np.float` is another's `numpy.float`."""
    spellings = {name.text: name.text}
    there, here = origins.receiver_of(lesson.anchor), origins.receiver_of(name)
    is_of_a_module = lesson.origin is not None and RESULT not in lesson.origin
    if is_of_a_module and there and here and names.is_name(there) and names.is_name(here):
        spellings[there.text] = here.text
    return spellings


def _place_at(name: Node, lesson: Lesson, path: str, spellings: dict[str, str]) -> Place | None:
    change = lesson.change
    spot = Spot(path, roles.statement_of(name))
    if not change.removed:
        return _after_the_last_argument(name, lesson, spot)
    node = _as_far_out(name, lesson)
    if node is None or node.parent is None or _has_the_new_key(name, lesson):
        return None
    holes = Pattern(change, spellings, holes_take_any_kind=True).match([node])
    if holes is None:
        return None
    items = [child for child in node.parent.children if child.text != ","]
    previous = next((before for before, item in pairwise(items) if item is node), None)
    return Place(change, Tie.MENTIONS, spot, node.parent, previous, [node], None, holes)


def _as_far_out(name: Node, lesson: Lesson) -> Node | None:
    """Return the node that is to this name what the changed node was to the anchor."""
    for there, here in zip((lesson.anchor, *lesson.anchor.ancestors()), (name, *name.ancestors()), strict=False):
        if there is lesson.change.subject:
            return here
    return None


def _has_the_new_key(name: Node, lesson: Lesson) -> bool:
    if not is_renaming(lesson.change):
        return False
    new_name = lesson.change.added[0].text
    if origins.is_keyword(name) and name.parent and name.parent.parent:
        return new_name in _keywords_of(name.parent.parent)
    body = roles.statement_of(name).parent
    if origins.is_setting(name) and body:
        return any(next(statement.leaves()).text == new_name for statement in body.children)
    return False


def _after_the_last_argument(name: Node, lesson: Lesson, spot: Spot) -> Place | None:
    arguments = arguments_passed_to(name)
    if arguments is None:
        return None
    last = next(reversed(arguments.named_children), arguments.children[0])
    return Place(lesson.change, Tie.MENTIONS, spot, arguments, last, [], arguments.children[-1], {})


def _is_called_alike(name: Node, anchor: Node) -> bool:
    """Only a call that passes what the one there did is sure to fail as that one did."""
    here, there = arguments_passed_to(name), arguments_passed_to(anchor)
    if here is None or there is None:
        return here is there and _role_of(name) == _role_of(anchor)
    has_as_many = len(here.named_children) == len(there.named_children)
    has_a_spread = any(item.text.startswith(("*", "...")) for item in here.named_children)
    return has_as_many and not has_a_spread and _keywords_of(here) == _keywords_of(there)


def _role_of(name: Node) -> str:
    """Return the kind of node that holds a name, together with the names before its dots."""
    whole = name.parent if name.parent and origins.receiver_of(name) else name
    return whole.parent.kind if whole.parent else ""


def _keywords_of(arguments: Node) -> set[str]:
    return {item.children[0].text for item in arguments.named_children if item.children and _is_keyed(item)}


def _is_keyed(item: Node) -> bool:
    return origins.is_keyword(item.children[0])
