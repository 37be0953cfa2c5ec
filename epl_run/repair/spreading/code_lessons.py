"""Edits to code that every use of one thing needs, as a fix shows them."""

from collections.abc import Iterator
from typing import NamedTuple

from epl_run import redact
from epl_run.model import Error
from epl_run.repair.importing.rules import Import
from epl_run.repair.rewriting.changes import Change
from epl_run.repair.rewriting.patterns import kept_parts
from epl_run.repair.spreading import breakage, origins, statement_changes
from epl_run.repair.spreading.origins import GLOBAL, Origin, Origins
from epl_run.repair.spreading.samples import Sample
from epl_run.syntax import names, roles
from epl_run.syntax.builtin_names import is_builtin
from epl_run.syntax.nodes import Node
from epl_run.syntax.words import has_word

_CONSTANTS = ("true", "false", "none", "null", "nil")


class Lesson(NamedTuple):
    change: Change
    anchor: Node  # the name there that is gone, or the function that lacked an argument
    origin: Origin | None  # the anchor's, if the sample shows it
    needs: list[Import]  # what the new code's names come from
    error: Error
    is_about_a_call: bool  # whether only a call with the same arguments has the fault


def lessons_in(sample: Sample, error: Error) -> Iterator[Lesson]:
    """Yield the sample's changes that replace what this error says is gone, or supply what it says is required."""
    for excerpt in sample.excerpts:
        before = Origins(excerpt.old, sample.path, sample.old_imports, sample.inheritance)
        after = Origins(excerpt.new, sample.path, sample.new_imports, sample.inheritance)
        for change in statement_changes.self_contained(excerpt):
            about_a_name = _for_what_is_gone(change, error, before, after) or _for_a_required_key(change, error)
            anchored = about_a_name or _for_a_call(change, error)
            if anchored is None:
                continue
            whole, anchor = anchored
            needs = _imports_needed(whole, after)
            if needs is not None and not any(redact.MASK in node.text for node in whole.added):
                origin = _known_origin(anchor, before)
                yield Lesson(whole, anchor, origin, needs, error, is_about_a_call=about_a_name is None)


def arguments_passed_to(name: Node) -> Node | None:
    call = name.closest(lambda node: roles.arguments_of(node) is not None)
    arguments = call and roles.arguments_of(call)
    return arguments if arguments and roles.callee_of(arguments) is name else None


def _for_what_is_gone(change: Change, error: Error, before: Origins, after: Origins) -> tuple[Change, Node] | None:
    # `Mapping` is what is gone, though only what stands before it changed in `collections.abc.Mapping`.
    nearby = [leaf for node in change.removed for leaf in node.leaves()] + _members_taken_from(change.subject)
    named = [leaf for leaf in nearby if names.is_name(leaf) and breakage.is_gone(leaf.text, error)]
    gone = [leaf for leaf in named if not _is_still_used(leaf, change, before, after)]
    if not gone or _is_only_a_local(gone[-1]):
        return None
    anchor = gone[-1]
    # That `ioutil.ReadFile` is now `os.ReadFile` says nothing of `ioutil.ReadAll`.
    members = _members_taken_from(change.subject)
    if not members:
        return change, anchor
    whole = statement_changes.lifted(change, members[0])
    return (whole, anchor) if whole else None


def _members_taken_from(node: Node) -> list[Node]:
    siblings = node.parent.children if node.parent else []
    return [sibling for sibling in siblings if origins.receiver_of(sibling) is node]


def _is_still_used(name: Node, change: Change, before: Origins, after: Origins) -> bool:
    if not change.added:
        return False
    statement = roles.statement_of(change.added[0])
    of_the_name = [leaf for leaf in roles.own_leaves(statement) if leaf.text == name.text]
    if statement_changes.is_renaming(change) and name is change.subject:
        return False
    return any(_plays_the_same_part(name, before, leaf, after) for leaf in of_the_name)


def _plays_the_same_part(old: Node, before: Origins, new: Node, after: Origins) -> bool:
    has_same_role = (origins.is_keyword(old), names.is_member(old)) == (origins.is_keyword(new), names.is_member(new))
    return has_same_role and before.of_name(old) == after.of_name(new)


def _is_only_a_local(name: Node) -> bool:
    """A slip in the name of a variable says nothing of other functions' variables."""
    is_read = names.is_variable(name) and not origins.is_setting(name) and not origins.is_keyword(name)
    is_called = name.source.startswith(("(", "."), name.end) or name.source.endswith("@", 0, name.start)
    return is_read and not is_called and name.text.islower()


def _for_a_required_key(change: Change, error: Error) -> tuple[Change, Node] | None:
    is_a_key = origins.is_setting(change.subject) or origins.is_keyword(change.subject)
    if is_a_key and statement_changes.is_renaming(change) and breakage.is_required(change.added[0].text, error):
        return change, change.subject
    return None


def _for_a_call(change: Change, error: Error) -> tuple[Change, Node] | None:
    if statement_changes.is_renaming(change):
        return (change, change.subject) if _is_a_call_no_longer_supported(change.subject, error) else None
    callee = _callee_given_arguments(change)
    keywords = [leaf for node in change.added for leaf in node.leaves() if origins.is_keyword(leaf)]
    is_asked_for = bool(keywords) and all(breakage.is_required(keyword.text, error) for keyword in keywords)
    if callee and is_asked_for and not _makes_up_a_value(change, error):
        return change, callee
    return None


def _is_a_call_no_longer_supported(callee: Node, error: Error) -> bool:
    """A library's notice may speak of its own names, and not of those in the call that it was raised for."""
    source = error.source.strip()
    is_at_fault = bool(source) and source in callee.source and has_word(source, callee.text)
    return is_at_fault and arguments_passed_to(callee) is not None and breakage.is_a_notice(error)


def _callee_given_arguments(change: Change) -> Node | None:
    """Return the function's name, if all that changed is that it is passed more, as `@check` to `@check(late=True)`."""
    if not change.removed:
        return roles.callee_of(change.parent) if roles.is_argument_list(change.parent) else None
    is_called_now = len(change.added) == 1 and roles.arguments_of(change.added[0]) is not None
    if is_called_now and change.added[0].children[0].text == change.subject.text:
        return list(change.subject.leaves())[-1]
    return None


def _makes_up_a_value(change: Change, error: Error) -> bool:
    """A number or a text that was right for one call may be wrong for the next."""
    for node in (inner for added in change.added for inner in added.walk()):
        is_a_value = roles.is_literal(node) and not node.children and node.text.lower() not in _CONSTANTS
        if is_a_value and node.text.strip("'\"") not in error.message:
            return True
    return False


def _imports_needed(change: Change, after: Origins) -> list[Import] | None:
    """Return None if the new code uses a variable of the code there, which another place may not have."""
    kept = kept_parts(change)
    new_names = [leaf for node in change.added for leaf in node.leaves() if names.is_variable(leaf)]
    new_names = [leaf for leaf in new_names if not any(part.contains(leaf) for part in kept)]
    own = {leaf.text for leaf in new_names if names.is_definition(leaf)}
    needs = []
    for name in dict.fromkeys(leaf.text for leaf in new_names if not origins.is_keyword(leaf)):
        imports = after.imports_of(name)
        if imports:
            needs += imports
        elif name not in own and not is_builtin(name, after.tree.language):
            return None
    return needs


def _known_origin(anchor: Node, before: Origins) -> Origin | None:
    """A few lines of a file leave out most definitions, so only a bare name there is taken for a global one."""
    origin = before.of_name(anchor)
    is_bare = origin == (GLOBAL, anchor.text)
    if origin and origin[0] == GLOBAL and not is_bare:
        return None
    return origin
