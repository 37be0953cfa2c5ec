"""Evidence that this error has another cause than the one that the fix mended."""

import re

from epl_run.records import diffs
from epl_run.repair import counterpart_files
from epl_run.repair.importing.wording import meant_names
from epl_run.repair.objections import calls, lookup
from epl_run.repair.rewriting.carrying import Rewrite
from epl_run.repair.rewriting.scene import statements_on
from epl_run.repair.situation import Situation
from epl_run.repair.workspace import Contradicted
from epl_run.syntax import names, roles, shapes
from epl_run.syntax.nodes import Node
from epl_run.syntax.trees import Tree
from epl_run.syntax.words import has_word

_WITH_KEYS = (".py", ".js", ".ts", ".mjs", ".rb", ".json", ".go", ".rs", ".java", ".yaml", ".yml", ".toml")


def check(situation: Situation, rewrites: list[Rewrite]) -> None:
    if found := slip_in(situation):
        name, meant = found
        if not _writes(rewrites, meant) and not _was_no_slip_there(situation, name, meant):
            raise Contradicted(f"{name} looks like a slip for {meant}")
    if not _writes(rewrites, "await") and (callee := _not_awaited(situation)):
        raise Contradicted(f"the result of the async function {callee} is not awaited")


def _was_no_slip_there(situation: Situation, name: str, meant: str) -> bool:
    """In `result.error.errors`, the two words stood side by side where the fix was learned too."""
    removed = [line for file in diffs.parse(situation.fix.diff) for block in file.blocks for line in block.removed]
    return any(has_word(line, name) and has_word(line, meant) for line in removed)


def _writes(rewrites: list[Rewrite], word: str) -> bool:
    """Return whether an edit brings the word, and does not just keep it."""
    for rewrite in rewrites:
        start, end, text = rewrite.edit
        replaced = rewrite.place.parent.source[start:end]
        if re.findall(r"\w+", text).count(word) > re.findall(r"\w+", replaced).count(word):
            return True
    return False


def slip_in(situation: Situation) -> tuple[str, str] | None:
    """Return a name at the error that looks mistyped, with the one that was probably meant."""
    error = situation.error
    if not error.file or not error.line or not situation.workspace.file(error.file):
        return None
    at_fault = [name for name in situation.slots.values() if re.fullmatch(r"\w+", name)]
    if hinted := _slip_hinted_at(situation, at_fault):
        return hinted
    if error.category in ("runtime", "test"):  # a mistyped member gives nothing, and the next step fails on that
        at_fault += re.findall(r"\w+", situation.chains[1])
    return _slip_on_line(situation, at_fault, situation.workspace.tree(error.file), error.line)


def _slip_hinted_at(situation: Situation, at_fault: list[str]) -> tuple[str, str] | None:
    """Go by the tool's "did you mean", unless it said the same of the learned error."""
    for meant in meant_names(situation.error):
        for name in at_fault:
            if name != meant and names.nearly_spelled(name, [meant]) and meant not in meant_names(situation.learned):
                return name, meant
    return None


def _slip_on_line(situation: Situation, at_fault: list[str], tree: Tree, line: int) -> tuple[str, str] | None:
    faults = statements_on(tree, line)
    for name in dict.fromkeys(at_fault):
        uses = [node for node in tree.occurrences(name) if any(fault.contains(node) for fault in faults)]
        if uses and not names.is_imported(uses[0]) and (meant := _meant_by(uses[0], faults, tree, situation)):
            return name, meant
    return None


def _meant_by(use: Node, faults: list[Node], tree: Tree, situation: Situation) -> str | None:
    """A variable is compared with those in view, and a member or a key with those in the files nearby."""
    name = use.text
    if names.is_variable(use) and tree.language:
        definitions = [node for node in names.definitions(tree, name) if node is not use]
        if any(names.is_visible(node, use) and not _is_plain_assignment(node) for node in definitions):
            return None
        near = _near_words(name, tree)
        return next((word for word in near if _is_defined_in_view(word, use, tree)), None)

    workspace = situation.workspace
    paths = counterpart_files.led_to(situation, workspace.paths)[: counterpart_files.MAX_FILES]
    keys = []
    for path in paths:
        text = workspace.text(path)
        if has_word(text, name) and any(map(_is_a_key, _others(workspace.tree(path), name, faults))):
            return None
        for word in _near_words(name, workspace.tree(path)) if path.endswith(_WITH_KEYS) else []:
            keys += [word for node in workspace.tree(path).occurrences(word) if _is_a_key(node)]
    return next(iter(keys), None)


def _is_plain_assignment(definition: Node) -> bool:
    """In a language that declares its variables, to assign to a name does not make it exist."""
    return definition.parent is not None and definition.parent.kind == "assignment_expression"


def _others(tree: Tree, name: str, faults: list[Node]) -> list[Node]:
    return [
        node
        for node in tree.occurrences(name)
        if not any(fault.contains(node) for fault in faults) or node.source != faults[0].source
    ]


def _near_words(name: str, tree: Tree) -> list[str]:
    words = dict.fromkeys(re.findall(r"\w+", tree.text))
    return [
        word
        for word in words
        if word != name and abs(len(word) - len(name)) <= 2 and names.nearly_spelled(name, [word])
    ]


def _is_defined_in_view(name: str, use: Node, tree: Tree) -> bool:
    return any(names.is_variable(node) and names.is_visible(node, use) for node in names.definitions(tree, name))


def _is_a_key(node: Node) -> bool:
    """Return whether this occurrence gives an object a member or an entry."""
    whole = node.parent if node.parent and roles.is_text(node) else node
    if whole.parent is None:
        return False
    owner = roles.statement_of(node).parent
    is_in_a_class = owner is not None and owner.parent is not None and not roles.function_around(owner)
    is_a_member = names.is_definition(node) and (names.is_member(node) or is_in_a_class)
    return roles.key_of(whole.parent) is whole or is_a_member or node.kind.startswith("shorthand_property")


def _not_awaited(situation: Situation) -> str | None:
    """Return the async function whose bare result a variable on the error's line holds, if there is one."""
    error = situation.error
    if not error.file or not error.line or not situation.workspace.file(error.file):
        return None
    tree = situation.workspace.tree(error.file)
    for fault in statements_on(tree, error.line):
        for variable in shapes.variables_in(error.source):
            for definition in names.definitions(tree, variable):
                value = definition.parent.child("value", "right") if definition.parent else None
                arguments = roles.arguments_of(value) if value and names.is_visible(definition, fault) else None
                callee = roles.callee_of(arguments) if arguments else None
                if callee and any(map(calls.is_async, lookup.functions(situation, callee.text))):
                    return callee.text
    return None
