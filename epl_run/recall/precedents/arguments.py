"""Change a call's arguments as a commit changed those of the other calls."""

import re
from collections import Counter
from itertools import pairwise, product
from typing import NamedTuple

from epl_run.model import Error
from epl_run.recall.precedents import signatures
from epl_run.repair.importing import uses
from epl_run.repair.workspace import Declined, Workspace
from epl_run.syntax import languages, names, roles
from epl_run.syntax.builtin_names import is_builtin
from epl_run.syntax.nodes import Node
from epl_run.syntax.tokens import tokens
from epl_run.syntax.trees import Tree

_UNPACKING = ("splat", "spread", "variadic")
# Example: "opening bonus"
_PHRASE = r"""f?["'`].*\w \w"""
_OWN_OBJECT = ("self", "this", "cls")

Pair = tuple[Node, Node]  # a list of arguments before the commit, and after it


class _Argument(NamedTuple):
    keyword: str
    value: str

    def __str__(self) -> str:
        return f"{self.keyword}={self.value}" if self.keyword else self.value


_Counterparts = dict[_Argument, _Argument]  # each argument of the commit's call, with the one in its place here


class _Change:
    """What a commit did to the arguments of one call."""

    def __init__(self, old: list[_Argument], new: list[_Argument]) -> None:
        self.old = old
        self.new = new
        self.gone = [argument for argument in old if argument not in new]
        self.come = [argument for argument in new if argument not in old]
        self.made_up = _with_other_values(self.come, than=self.gone)
        self.dropped = _with_other_values(self.gone, than=self.come)

    @property
    def is_only_of_keywords(self) -> bool:
        changed = self.gone + self.come
        return bool(changed) and all(argument.keyword for argument in changed)

    @property
    def is_ambiguous(self) -> bool:
        """Where one value was passed twice, nothing tells which of them went where."""
        return len(set(self.old)) < len(self.old)


def _with_other_values(arguments: list[_Argument], than: list[_Argument]) -> list[_Argument]:
    values = {argument.value for argument in than}
    return [argument for argument in arguments if argument.value not in values]


def plan(workspace: Workspace, error: Error, name: str, pairs: list[Pair]) -> None:
    """The file's other calls follow too if they have the same form, since they must be as wrong."""
    path = error.file or ""
    tree = workspace.tree(path)
    calls = list(signatures.calls_of(name, tree))
    on_the_line = [call for call in calls if call.parent and call.parent.line <= (error.line or 0) <= call.last_line]
    if len(on_the_line) != 1:
        raise Declined(f"the error's line does not have one call of {name}")
    (at_fault,) = on_the_line

    text = tree.text
    start_of_last = len(text)
    for call in sorted(calls, key=lambda call: -call.start):
        is_alike = _form(call) == _form(at_fault) and _callee(call) == _callee(at_fault)
        if not is_alike or call.end > start_of_last:
            continue
        try:
            text = text[: call.start] + _mended(call, pairs, tree, path) + text[call.end :]
            start_of_last = call.start
        except Declined:
            if call is at_fault:
                raise
    workspace.rewrite(path, text)


def _arguments(call: Node) -> list[_Argument]:
    found = []
    for node in call.named_children:
        keyword, value = node.child("name"), node.child("value")
        if node.kind == "keyword_argument" and keyword and value:
            found.append(_Argument(keyword.text, value.text))
        else:
            found.append(_Argument("", node.text))
    return found


def _form(call: Node) -> list[str]:
    return sorted(argument.keyword for argument in _arguments(call))


def _callee(call: Node) -> str:
    return call.source[call.parent.start : call.start] if call.parent else ""


def _mended(call: Node, pairs: list[Pair], tree: Tree, path: str) -> str:
    """The very same call counts for more than others. Those that count must agree."""
    the_same = [pair for pair in pairs if tokens(pair[0].text) == tokens(call.text)]
    if the_same:
        results = [_arguments(after) for _, after in the_same]
    elif len({frozenset(values) for pair in pairs if (values := _new_values(pair))}) > 1:
        raise Declined("the commit's calls pass different values")
    elif len(pairs) == 1 and any(re.match(_PHRASE, value) for value in _new_values(pairs[0])):
        raise Declined("one call's own words will not do for another")
    else:
        results = [result for pair in pairs if (result := _as_in(pair, call)) is not None]
    if not results or any(result != results[0] for result in results):
        raise Declined("the commit's calls do not show what this one should pass")
    _check_names([after for _, after in the_same or pairs], results[0], call, tree, path)
    return _written(call, results[0])


def _new_values(pair: Pair) -> Counter[str]:
    old, new = (Counter(argument.value for argument in _arguments(call)) for call in pair)
    return new - old


def _as_in(pair: Pair, call: Node) -> list[_Argument] | None:
    """Return the call's arguments changed as the pair's were, or None if the pair says nothing of this call."""
    before, after = pair
    if _unpacks(call) or _unpacks(before):
        return None
    change = _Change(_arguments(before), _arguments(after))
    counterparts = _counterparts(change.old, _arguments(call))
    has_a_fitting_form = change.is_only_of_keywords or _form(before) == _form(call)
    has_all_that_went = all(argument in counterparts for argument in change.gone)
    if not has_a_fitting_form or not has_all_that_went or change.is_ambiguous:
        return None
    if change.made_up and change.dropped:  # a value was turned into another, and only its author knows how
        raise Declined("the commit changed what its calls pass")
    if change.is_only_of_keywords:
        return _with_keywords_changed(call, change, counterparts)
    return [_as_here(argument, change, counterparts) for argument in change.new]


def _unpacks(call: Node) -> bool:
    return any(word in node.kind for node in call.children for word in _UNPACKING)


def _as_here(argument: _Argument, change: _Change, counterparts: _Counterparts) -> _Argument:
    """A value that was passed before is this call's own, perhaps under another keyword."""
    if argument in counterparts:
        return counterparts[argument]
    for earlier in change.gone:
        if earlier.value == argument.value:
            return argument._replace(value=counterparts[earlier].value)
    return argument


def _with_keywords_changed(call: Node, change: _Change, counterparts: _Counterparts) -> list[_Argument]:
    """The call keeps its own order, and whatever else it passes."""
    successors = {}
    for old, new in product(change.gone, change.come):
        if old.value == new.value:
            successors[counterparts[old]] = _as_here(new, change, counterparts)
    dropped = [counterparts[argument] for argument in change.dropped]
    kept = [successors.get(argument, argument) for argument in _arguments(call) if argument not in dropped]
    return kept + [argument for argument in change.made_up if argument.keyword not in _form(call)]


def _counterparts(old: list[_Argument], own: list[_Argument]) -> _Counterparts:
    by_keyword = {argument.keyword: argument for argument in own if argument.keyword}
    by_position = zip(
        (each for each in old if not each.keyword), (each for each in own if not each.keyword), strict=False
    )
    return dict(by_position) | {each: by_keyword[each.keyword] for each in old if each.keyword in by_keyword}


def _check_names(examples: list[Node], result: list[_Argument], call: Node, tree: Tree, path: str) -> None:
    """A new argument may use only what the code here has."""
    own_values = {argument.value for argument in _arguments(call)}
    new_values = {argument.value for argument in result} - own_values
    for example in examples:
        for value in map(_value_of, example.named_children):
            if value.text in new_values and not all(_is_known(leaf, call, tree, path) for leaf in value.leaves()):
                raise Declined(f"the commit passes `{value.text}`, which this code does not have")


def _value_of(argument: Node) -> Node:
    value = argument.child("value")
    return value if value and argument.kind == "keyword_argument" else argument


def _is_known(leaf: Node, call: Node, tree: Tree, path: str) -> bool:
    if leaf.text in _OWN_OBJECT:
        return uses.class_around(call) is not None
    if not names.is_name(leaf):
        return True
    if names.is_member(leaf):
        return (names.owner_text(leaf) or "").rstrip(".") not in _OWN_OBJECT or any(tree.occurrences(leaf.text))
    visible = [each for each in names.definitions(tree, leaf.text) if names.is_visible(each, call)]
    in_time = [each for each in visible if each.start < call.start or not roles.function_around(each)]
    return any(not names.is_member(each) for each in in_time) or is_builtin(leaf.text, languages.of_file(path))


def _written(call: Node, arguments: list[_Argument]) -> str:
    """Keep the call's layout: what stands before the first argument, between two, and after the last."""
    nodes = call.named_children
    if not nodes or not arguments:
        return f"({', '.join(map(str, arguments))})"
    source = call.source
    gaps = [source[one.end : other.start] for one, other in pairwise(nodes)]
    if any(gap.strip() != "," for gap in gaps):
        raise Declined("the call has comments between its arguments")
    opening = source[call.start : nodes[0].start]
    usual_gap = gaps[0] if gaps else f",{opening[1:] or ' '}"
    text = opening + str(arguments[0])
    for position, argument in enumerate(arguments[1:]):
        text += (gaps[position] if position < len(gaps) else usual_gap) + str(argument)
    return text + source[nodes[-1].end : call.end]
