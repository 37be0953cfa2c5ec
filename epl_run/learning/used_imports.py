"""The import statements behind a fix's lines. A diff seldom shows them, and they tell whose `connect` it was."""

from collections.abc import Iterator, Sequence

from epl_run.changes.edits import Edit
from epl_run.syntax.tokens import identifiers, is_import

MAX_STATEMENTS = 20
MAX_STATEMENT_LINES = 60
MAX_EDITS_READ = 50
# A changed argument may stand a few lines below the name of its function.
LINES_ABOVE = 7
_KEYWORDS = {"import", "from", "as", "use", "const", "let", "var", "require", "type", "static", "pub"}


def behind(edits: Sequence[Edit]) -> tuple[str, ...]:
    """Return the statements that import a name which the edits' old or new code uses. The edits must be masked."""
    statements = []
    by_path: dict[str, list[str]] = {}
    for edit in edits[:MAX_EDITS_READ]:
        if edit.of_file:
            continue
        lines = edit.change.old
        nearby = [*lines[max(edit.start - LINES_ABOVE, 0) : edit.stop], *edit.added]
        code = "".join(line for line in nearby if not is_import(line))
        used = identifiers(code) - _KEYWORDS
        if edit.path not in by_path:
            by_path[edit.path] = list(_statements_in(lines))
        statements += [statement for statement in by_path[edit.path] if identifiers(statement) & used]
    return tuple(dict.fromkeys(statements))[:MAX_STATEMENTS]


def _statements_in(lines: Sequence[str]) -> Iterator[str]:
    for index, line in enumerate(lines):
        if is_import(line):
            yield _statement_from(lines[index : index + MAX_STATEMENT_LINES])


def _statement_from(lines: Sequence[str]) -> str:
    """Return the first line, with those up to the end of its brackets."""
    text = ""
    for line in lines:
        text += line
        has_open_bracket = text.count("(") + text.count("{") > text.count(")") + text.count("}")
        if not has_open_bracket:
            break
    return text.replace("\r\n", "\n").strip()
