"""The lints of rustc and clippy, whether they warn or are denied."""

import re
from collections.abc import Iterator

from epl_run.diagnostics.log import Finding, Log, first_match, place_of

_MAX_BODY_LINES = 200

# Example: warning: unused variable: `total`
# Example: error[E0382]: borrow of moved value: `name`
_HEADLINE = r"(?P<level>warning|error)(?P<code>\[\w+\])?: (?P<message>.+)"
_END_OF_BODY = r"$|(?:warning|error)\b"
# Example:  --> src/main.rs:4:20
_ARROW = r" *--> (?P<file>[^:]+\.rs):(?P<line>\d{1,9}):\d+"
# Example:   = help: for further information visit https://rust-lang.github.io/rust-clippy/master/index.html#len_zero
_CLIPPY_LINK = r"^ *= help: .*rust-clippy/\S+#(?P<lint>\w+)"
# Example:   = note: `#[warn(unused_variables)]` (part of `#[warn(unused)]`) on by default
# Example:   = note: `-D unused-variables` implied by `-D warnings`
# Example:   = note: requested on the command line with `-W unused-results`
_LEVEL_NOTE = r"^ *= note: (?:requested on .*?)?`(?:#\[(?:warn|deny|forbid)\(|-[WDF] )(?P<lint>[\w:-]+)"
_LEVEL_IS_IN_SOURCE = "note: the lint level is defined here"
# Example:   |         ^^^^^^^^^^^
_UNDERLINE = r" *\| +(?P<marks>\^+)$"
# Example:   = help: consider using a slice instead
# Near miss:   = help: to override `-D warnings` add `#[allow(dead_code)]`
_HELP = r"^ *= help: (?!for (?:further|more) information|to override |see )(?P<advice>.+)"
# Example: `total`
_QUOTED = r"`[^`]*`"

# rustc names a lint only the first time in a crate. These lints word their messages in several ways.
_WORDINGS = {
    # Example: fields `price` and `name` are never read
    # Near miss: value assigned to `total` is never read
    "dead_code": r"^(?!value |variable ).* (?:is|are) never (?:used|read|constructed)$",
    # Example: unused imports: `Read` and `Write`
    "unused_imports": r"^unused imports?: ",
    # Example: variable `total` is assigned to, but never used
    "unused_variables": r"^unused variable: |is assigned to, but never used$",
    # Example: value passed to `total` is never read
    "unused_assignments": r"^value .* is never read$",
    # Example: unused return value of `swap` that must be used
    "unused_must_use": r"^unused .* that must be used$",
    # Example: use of deprecated macro `try`: use the `?` operator instead
    "deprecated": r"^use of deprecated ",
    # Example: method `Save` should have a snake case name
    "non_snake_case": r"should have a snake case name$",
    # Example: variant `red` should have an upper camel case name
    "non_camel_case_types": r"should have an upper camel case name$",
    # Example: constant `limit` should have an upper case name
    "non_upper_case_globals": r"should have an upper case name$",
    # Example: unnecessary parentheses around `if` condition
    "unused_parens": r"^unnecessary parentheses around ",
    # Example: unreachable statement
    "unreachable_code": r"^unreachable (?:statement|expression|call)",
    # Example: missing documentation for a struct
    "missing_docs": r"^missing documentation for ",
}


def read(log: Log) -> Iterator[Finding]:
    """Yield each lint with its name as the code, and each plain error with no code."""
    lints_by_wording: dict[str, str] = {}
    for index, headline in log.matches(_HEADLINE, hint=": "):
        places = place_of(re.match(_ARROW, log.line(index + 1)))
        if not places:
            continue
        message = headline["message"]
        body = log.after(index, limit=_MAX_BODY_LINES, until=_END_OF_BODY)
        wording = re.sub(_QUOTED, "…", message)
        lint = _named_lint(body) or _lint_worded_like(message) or lints_by_wording.get(wording)
        if lint:
            lints_by_wording[wording] = lint
            yield Finding(index, message, "lint", lint, places, tool=_tool_of(lint), advice=_advice(body))
        elif headline["level"] == "error":
            yield Finding(index, message, "build", places=places, tool="rustc")


def _named_lint(body: list[str]) -> str | None:
    if link := first_match(_CLIPPY_LINK, body):
        return f"clippy::{link['lint']}"
    if note := first_match(_LEVEL_NOTE, body):
        return note["lint"].replace("-", "_")
    if _LEVEL_IS_IN_SOURCE in body:
        return _underlined_word(body[body.index(_LEVEL_IS_IN_SOURCE) :])
    return None


def _underlined_word(lines: list[str]) -> str | None:
    for position, line in enumerate(lines):
        if underline := re.match(_UNDERLINE, line):
            start, end = underline.span("marks")
            return lines[position - 1][start:end]
    return None


def _lint_worded_like(message: str) -> str | None:
    for lint, wording in _WORDINGS.items():
        if re.search(wording, message):
            return lint
    return None


def _tool_of(lint: str) -> str:
    return "clippy" if lint.startswith("clippy::") else "rustc"


def _advice(body: list[str]) -> str | None:
    if help_line := first_match(_HELP, body):
        return help_line["advice"]
    return None
