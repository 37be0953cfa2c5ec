"""Find `import`, `export … from` and `require` statements, in a whole file or in a few lines cut out of one.

A default import has the name "default". One of a whole module has no name, and what it is called is its alias.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from epl_run.repair.importing import layout
from epl_run.repair.importing.layout import Span
from epl_run.repair.importing.rules import Import
from epl_run.syntax import trees

DEFAULT = "default"
# An import's style. That of a plain `import` is empty.
TYPE, REQUIRE, EXPORT = "type", "require", "export"

_START = r"(?m)^(?P<indent>[ \t]*)"
_MODULE = r"""(?P<quote>['"])(?P<module>[^'"\n]+)(?P=quote)"""
_LIST = r"\{(?P<list>[^{}]*)\}"
_END = r"(?:[ \t]*(?:with|assert)[ \t]*\{[^}]*\})?;?"
_REQUIRE = rf"require\({_MODULE}\)(?:\.(?P<member>[\w$]+))?(?:;|(?=[ \t]*(?://.*)?$))"
_IMPORT_CLAUSE = rf"(?:(?P<default>[\w$]+)\s*,?\s*)?(?:\*\s*as\s+(?P<whole>[\w$]+)|{_LIST})?"
# A diff's context may start inside the braces.
_REST_OF_A_LIST = r"\A(?P<indent>)(?P<list>[\w$\s,:]*)\}"

# Each form with the style of its imports.
_FORMS = {
    rf"{_START}import\b\s*(?P<type>type\b\s*(?!\s*from\b))?{_IMPORT_CLAUSE}\s*from\s*{_MODULE}{_END}": "",
    rf"{_START}import\s*{_MODULE}{_END}": "",
    rf"{_START}export\s+(?:type\s+)?(?:\*(?:\s*as\s+[\w$]+)?|{_LIST})\s*from\s*{_MODULE}{_END}": EXPORT,
    rf"{_START}(?:(?:const|let|var|import)\s+(?:(?P<whole>[\w$]+)|{_LIST})\s*=\s*)?{_REQUIRE}": REQUIRE,
    rf"{_REST_OF_A_LIST}\s*from\s*{_MODULE}{_END}": "",
    rf"{_REST_OF_A_LIST}\s*=\s*{_REQUIRE}": REQUIRE,
}
_ITEM = r"(?P<type>type\s+)?(?P<name>[\w$]+)(?:(?:\s+as\s+|\s*:\s*)(?P<alias>[\w$]+))?"


class Statement(NamedTuple):
    span: Span
    indent: str
    style: str
    module: Span  # without its quotes
    braces: Span | None  # what is between them
    items: dict[Import, Span]  # those between the braces
    outer: list[Import]  # a default import, one of the whole module, or one that is only for its effects

    @property
    def imports(self) -> list[Import]:
        return [*self.outer, *self.items]


@lru_cache(maxsize=256)
def statements_in(text: str, path: str) -> list[Statement]:
    found = []
    for form, style in _FORMS.items():
        for match in re.finditer(form, text):
            statement = _statement(match, style)
            if statement and not _is_in_a_comment_or_string(text, path, statement.span.start):
                found.append(statement)
    return sorted(found, key=lambda statement: statement.span)


def imports_in(text: str, path: str) -> list[Import]:
    return [imported for statement in statements_in(text, path) for imported in statement.imports]


def bound_name(imported: Import) -> str | None:
    if imported.style == EXPORT:
        return None
    return imported.alias or imported.name


def is_listed(imported: Import) -> bool:
    """Return whether the import is written between braces."""
    return imported.name not in (None, DEFAULT)


def _statement(match: re.Match[str], style: str) -> Statement | None:
    parts = match.groupdict()
    module = parts["module"]
    if parts.get("type"):
        style = TYPE

    outer = []
    if parts.get("default"):
        outer.append(Import(module, DEFAULT, parts["default"], style))
    if whole := parts.get("whole"):
        member = parts.get("member")
        outer.append(Import(module, member, None if member == whole else whole, style))

    items = {}
    braces = None
    if parts.get("list") is not None:
        braces = Span(*match.span("list"))
        for span in layout.items_in(match.string, braces):
            item = re.fullmatch(_ITEM, match.string[span.start : span.end])
            if item is None or parts.get("member"):
                return None
            items[Import(module, item["name"], item["alias"], TYPE if item["type"] and not style else style)] = span
    if not outer and not items:
        outer.append(Import(module, style=style))
    span = Span(match.end("indent"), match.end())
    return Statement(span, parts["indent"], style, Span(*match.span("module")), braces, items, outer)


def _is_in_a_comment_or_string(text: str, path: str, position: int) -> bool:
    if text.rfind("/*", 0, position) > text.rfind("*/", 0, position) and re.search(r"(?m)^[ \t]*/\*", text[:position]):
        # Comments are no nodes, so within one the innermost node is the one around it.
        node = trees.parse(text, path).root.at(position)
        return node.start != position
    if "`" not in text[:position]:
        return False
    return trees.parse(text, path).root.at(position).kind == "string_fragment"
