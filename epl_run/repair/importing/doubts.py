"""Signs that an unknown name is a slip for one that the file has, and so needs no import."""

import re

from epl_run.model import Error
from epl_run.repair.importing import uses, wording
from epl_run.syntax import names
from epl_run.syntax.nodes import Node
from epl_run.syntax.trees import Tree


def doubt_about(name: str, error: Error, tree: Tree) -> str | None:
    """Return why the name is probably not one to import, as a sentence, or None if there is no such sign."""
    places = [leaf for leaf in tree.occurrences(name) if leaf.line == error.line]
    places.sort(key=names.is_member)  # `self.name = name` has it twice
    if places and (doubt := _doubt_from_the_code(places[0], tree)):
        return doubt
    for meant in wording.meant_names(error):
        if meant in (f"self.{name}", f"this.{name}") or _is_spelled_nearly_alike(name, meant):
            return f"the tool takes {name} for a slip for {meant}"
    return None


def _doubt_from_the_code(use: Node, tree: Tree) -> str | None:
    name = use.text
    if _is_member_of_own_class(use):
        return f"{name} is a member of its own class"

    function = _outermost_function(use)
    if function is None:
        nearby = _top_level_bindings(tree, name)
    else:
        nearby = [*uses.bindings_in(function), *_top_level_bindings(tree, name)]
    for binding in nearby:
        if binding.text == name and function and function.contains(binding) and uses.function_around(binding):
            return f"{name} is defined in another scope of the same function"
        if _is_spelled_nearly_alike(name, binding.text) and not _is_being_defined(binding, use):
            return f"{name} looks like a slip for {binding.text}"
        if function and _is_an_unused_local_for(use, binding, function):
            return f"{name} may stand for {binding.text}, which is never used"
    return None


def _is_an_unused_local_for(use: Node, binding: Node, function: Node) -> bool:
    """`slug` is read where `pageSlug` or `page_slug` was meant."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+", binding.text)]
    if use.text not in words or not uses.look_like_a_variable([use], use.line) or _is_being_defined(binding, use):
        return False
    mentions = re.findall(r"[\w$]+", function.text).count(binding.text)
    return function.contains(binding) and mentions == 1


def _is_member_of_own_class(use: Node) -> bool:
    own_class = uses.class_around(use)
    starts_a_path = use.source.startswith("::", use.end)
    if own_class is None or starts_a_path:
        return False
    name = re.escape(use.text)
    # In `self.clock = clock()`, the name on the right cannot be the member.
    if re.search(rf"\b(?:self|this)\.{name} *= *(?:new )?$", use.source[: use.start].rpartition("\n")[2]):
        return False
    if re.search(rf"\b(?:self|this|cls)(?:\.|->){name}\b", own_class.text):
        return True
    for member in re.finditer(rf"(?<![\w$]){name}(?![\w$])", own_class.text):
        leaf = own_class.at(own_class.start + member.start())
        is_declared = leaf.text == use.text and uses.is_binding(leaf) and not _is_being_defined(leaf, use)
        if is_declared and uses.function_around(leaf) is uses.function_around(own_class):
            return True
    return False


def _outermost_function(node: Node) -> Node | None:
    outermost = uses.function_around(node)
    while outermost and (outer := uses.function_around(outermost)):
        outermost = outer
    return outermost


def _top_level_bindings(tree: Tree, name: str) -> list[Node]:
    """Return the file's own definitions that are spelled nearly like the name."""
    found = []
    for word in sorted(set(re.findall(r"[\w$]+", tree.text))):
        if not _is_spelled_nearly_alike(name, word):
            continue
        for leaf in tree.occurrences(word):
            if uses.is_binding(leaf) and not uses.function_around(leaf) and not _is_in_a_class(leaf):
                found.append(leaf)
    return found


def _is_in_a_class(leaf: Node) -> bool:
    own_class = uses.class_around(leaf)
    return own_class is not None and own_class is not leaf.parent


def _is_being_defined(binding: Node, use: Node) -> bool:
    """Return whether the use is part of that definition, as in `items = item()`."""
    definition = binding.parent
    is_parameter = definition is None or "parameter" in definition.kind or definition.kind.startswith("for")
    return definition is not None and not is_parameter and definition.contains(use)


def _is_spelled_nearly_alike(name: str, other: str) -> bool:
    # `user: User` and `Path(path)` are a type and its value, not a slip.
    if name == other or name[0].isupper() != other[0].isupper():
        return False
    return names.nearly_spelled(name, [other]) is not None
