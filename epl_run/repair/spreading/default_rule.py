"""A field that may be None, and that has to say so with a default since its library was upgraded."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from epl_run.model import Error
from epl_run.repair.rewriting.changes import changes_in
from epl_run.repair.spreading import breakage, origins
from epl_run.repair.spreading.origins import Origins
from epl_run.repair.spreading.rule import Grounds
from epl_run.repair.spreading.samples import Sample
from epl_run.repair.workspace import Workspace
from epl_run.syntax.nodes import Node

_ADMITS_NONE = r"(?:\w+\.)?Optional\[.*\]|.*\|\s*None|None\s*\|.*"


class DefaultRule(NamedTuple):
    error: Error
    path: str
    origin: None = None
    word: str = ":"
    may_mend_a_slip: bool = True  # one field may simply have been meant to be optional

    def at(self, error: Error, file: Origins, *, is_word_for_word: bool) -> "DefaultRule | None":
        is_named = any(breakage.is_required(field.children[0].text, error) for field in _without_defaults(file))
        return self if is_named else None

    def edited(self, files: list[Origins], grounds: Grounds, workspace: Workspace) -> Iterator[tuple[str, str]]:
        """Elsewhere than in an upgrade, to make one field optional says nothing of the others."""
        for file in files:
            text = file.tree.text
            for field in reversed(_without_defaults(file)):
                package, *_ = file.of_name(field.children[0]) or [""]
                if package in grounds.upgraded and breakage.mentions_package(self.error, package):
                    text = f"{text[: field.end]} = None{text[field.end :]}"
            yield file.path, text


def rules_in(sample: Sample, error: Error) -> Iterator[DefaultRule]:
    if not breakage.requires_something(error):
        return
    for excerpt in sample.excerpts:
        for change in changes_in(excerpt):
            adds_none = not change.removed and [node.text for node in change.added] == ["=", "None"]
            if adds_none and _may_be_none(change.parent):
                yield DefaultRule(error, sample.path)
                return


def _without_defaults(file: Origins) -> list[Node]:
    if not re.search(r"Optional\[|None", file.tree.text):
        return []
    fields = [node for node in file.tree.root.walk() if _may_be_none(node) and node.child("right") is None]
    return [field for field in fields if origins.is_setting(field.children[0])]


def _may_be_none(node: Node) -> bool:
    annotation = node.child("type") if node.kind == "assignment" else None
    return annotation is not None and re.fullmatch(_ADMITS_NONE, annotation.text, re.DOTALL) is not None
