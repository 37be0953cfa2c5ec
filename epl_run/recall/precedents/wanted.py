"""What an error says that the code asks for in vain."""

import os
import re
from typing import Literal, NamedTuple

from epl_run.model import Error
from epl_run.syntax import languages
from epl_run.syntax.regex_table import Entry, RegexTable

Kind = Literal["name", "module", "call"]
MIN_NAME_LENGTH = 2
_QUOTES = str.maketrans('‘’“”"`', "''''''")

# An entry's first group is the name, unless it has a group that ends in `_owner`: that is where it was looked for.
_MEMBERS = RegexTable(
    Entry(
        "Python's import", r"cannot import name '(\w+)' from '(?P<a_owner>[\w.]+)'", "cannot import name 'a' from 'b'"
    ),
    Entry(
        "Python's attribute",
        r"'(?P<b_owner>[\w.]+)[^']*'(?: object)? has no attribute '(\w+)'",
        "'Cart' object has no attribute 'total'",
    ),
    Entry("mypy's module", r"Module has no attribute '(\w+)'", "Module has no attribute 'total'"),
    Entry("pyright", r"'(\w+)' is unknown import symbol", "'total' is unknown import symbol"),
    Entry(
        "an export",
        r"(?:has no exported member|not provide an export|No matching export .* for import)(?: named)? '(\w+)'",
        "Module './cart' has no exported member 'total'",
    ),
    Entry("an import that is not passed on", r"declares '(\w+)' locally, but", "declares 'total' locally, but it"),
    Entry("Node's named export", r"Named export '(\w+)' not found", "Named export 'total' not found"),
    Entry(
        "tsc's property",
        r"Property '(\w+)' does not exist on type '(?:typeof )?(?P<c_owner>\w+\b(?!\())?",
        "Property 'total' does not exist on type 'Cart'",
    ),
    Entry("JavaScript's call", r"(\w+)\)? is not a (?:function|constructor)", "cart.total is not a function"),
    Entry("Go's package", r"undefined: (?P<d_owner>\w+)\.(\w+)", "undefined: cart.Total"),
    Entry(
        "Go's type",
        r"\(type \*?(?P<e_owner>[\w.]+)\S* has no field or method (\w+)",
        "c.Total undefined (type *Cart has no field or method Total)",
    ),
    Entry(
        "Go's literal",
        r"unknown field (\w+) in struct literal of type (?P<f_owner>[\w.]+)",
        "unknown field Size in struct literal of type Cart",
    ),
    Entry(
        "C's member",
        r"'(?:const )?(?:struct |class )?(?P<g_owner>\w+)'[^']*(?:'[^']*'})? has no member named '(\w+)'",
        "'struct cart' has no member named 'total'",
    ),
    Entry("the linker", r"undefined reference to '(\w+)", "undefined reference to 'total'"),
    Entry("rustc's import", r"unresolved import '[\w:]*::(\w+)'", "unresolved import 'crate::cart::total'"),
    Entry(
        "rustc's module",
        r"(?:cannot|could not) find [a-z ,]*'(\w+)' in (?:module |crate )?'",
        "could not find 'a' in 'b'",
    ),
    Entry("rustc's field", r"no field '(\w+)' on type", "no field 'total' on type 'Cart'"),
)
# The function is the one that is called on the error's line, where the message does not name it.
_CALLS = RegexTable(
    Entry(
        "Python",
        r"(\w+(?:\.__init__)?)\(\) (?:missing \d|takes |got (?:an unexpected|multiple|some))",
        "total() missing 1 required positional argument: 'rate'",
    ),
    Entry(
        "mypy",
        r"(?:Missing \w+ arguments?|Too (?:many|few) (?:\w+ )?arguments|Unexpected keyword).*? (?:to|for) '(\w+)'",
        "Missing positional argument 'rate' in call to 'total'",
    ),
    Entry("Go", r"(?:not enough|too many) arguments in call to (?:\S+\.)?(\w+)", "too many arguments in call to a.Sum"),
    Entry(
        "C", r"too (?:few|many) arguments to function '(?:[^'(]*[ *&:])?(\w+)", "too few arguments to function 'sum'"
    ),
    Entry(
        "javac", r"(?:method|constructor) (\w+) in \w+ \S+ cannot be applied", "method sum in class A cannot be applied"
    ),
    Entry(
        "tsc and rustc",
        r"(?:Expected [\d-]+ arguments, but got|takes \d+ arguments? but \d)()",
        "Expected 2 arguments, but got 1.",
    ),
)


class Wanted(NamedTuple):
    kind: Kind
    name: str  # of a module, only the last part. It is empty for a call that only its place tells.
    owner: str = ""  # the type or module that was to have it


def wanted_by(error: Error) -> Wanted | None:
    if not languages.of_file(error.file):
        return None
    if not error.line:  # Node gives none for an import
        return _module(error)
    message = error.message.translate(_QUOTES).replace("''", "'")
    if found := _CALLS.search(message):
        return Wanted("call", (found[found.lastindex or 0] or "").removesuffix(".__init__"))
    wanted = _member(message) or _module(error) or _name(error)
    return wanted if wanted and len(wanted.name) >= MIN_NAME_LENGTH else None


def _member(message: str) -> Wanted | None:
    found = _MEMBERS.search(message)
    if found is None:
        return None
    owner_groups = found.re.groupindex.values()
    owner = "".join(found[number] or "" for number in owner_groups)
    name = "".join(text or "" for number, text in enumerate(found.groups(), 1) if number not in owner_groups)
    return Wanted("name", name, owner.rpartition(".")[2])


def _module(error: Error) -> Wanted | None:
    from epl_run.repair.missing import missing_in

    missing = missing_in(error)
    if missing is None or missing.kind in ("other", "program", "permission", "library"):
        return None
    last_part = os.path.basename(missing.file_path.rstrip("/"))
    stem = re.match(r"[\w-]+", last_part)
    return Wanted("module", stem[0]) if stem else None


def _name(error: Error) -> Wanted | None:
    from epl_run.repair.importing.wording import missing_name

    name = missing_name(error)
    return Wanted("name", name) if name and re.fullmatch(r"\w+", name, re.ASCII) else None
