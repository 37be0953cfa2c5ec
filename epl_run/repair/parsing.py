"""Whether a file still parses once it is patched. Nothing in it is run."""

import json
import warnings
from collections.abc import Callable

from epl_run.records import toml_text
from epl_run.repair.workspace import Contradicted, Workspace
from epl_run.syntax import trees

MAX_TRIALS = 20
_NO_FAULTS = (False, 0, 0)


def check(workspace: Workspace) -> None:
    """Raise Contradicted if the plan gives a file more faults than it has. Macros give many a file some."""
    for path in dict.fromkeys(splice.path for splice in workspace.splices):
        if _is_sound(workspace.planned_text(path), path):
            continue
        before = faults_in(workspace.text(path), path) if workspace.file(path) else _NO_FAULTS
        if faults_in(workspace.planned_text(path), path) > before:
            raise Contradicted(f"{path} would not parse with the fix's edit")


def _is_sound(text: str, path: str) -> bool:
    """Return whether the language's own parser takes it, so that no grammar need be loaded."""
    parsers = [parse for ending, parse in _STRICT_PARSERS.items() if path.endswith(ending)]
    return bool(parsers) and not _lines_from_first_fault(text, parsers[0])


def is_better(edited: str, text: str, path: str) -> bool:
    """Where the language's own parser finds a fault, that very fault has to go."""
    has_fault, lines_left, errors = faults_in(text, path)
    _, lines_left_after, errors_after = faults_in(edited, path)
    if has_fault:
        return lines_left_after < lines_left
    return not lines_left_after and errors_after < errors


def faults_in(text: str, path: str) -> tuple[bool, int, int]:
    """Return a value that is lower the better the text parses. A language's own parser has the first word."""
    lines_left = 0
    for ending, parse in _STRICT_PARSERS.items():
        if path.endswith(ending):
            lines_left = _lines_from_first_fault(text, parse)
    return lines_left > 0, lines_left, trees.parse(text, path).root.count_errors()


def _lines_from_first_fault(text: str, parse: Callable[[str], object]) -> int:
    """These parsers stop at the first fault, so a later first fault is the sign that one has gone."""
    try:
        parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as fault:  # the last is Python's "too complex"
        line = getattr(fault.__cause__ or fault, "lineno", None) or 1
        return max(text.count("\n") - line, 0) + 1
    return 0


def _compile_python(text: str) -> None:
    """This finds what the grammar lets pass, such as `await` in a plain function."""
    with warnings.catch_warnings(action="ignore"):
        compile(text, "<patched>", "exec", dont_inherit=True)


def _load_yaml(text: str) -> None:
    import yaml

    from epl_run.records import yaml_limits

    try:
        yaml_limits.check(text)
    except yaml.YAMLError as fault:
        raise ValueError from fault


_STRICT_PARSERS: dict[str, Callable[[str], object]] = {
    ".py": _compile_python,
    ".json": json.loads,
    ".toml": toml_text.parse,
    ".yaml": _load_yaml,
    ".yml": _load_yaml,
}
