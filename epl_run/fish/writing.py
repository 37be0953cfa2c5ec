"""Stored commands are in POSIX syntax. This words those that fish would refuse or misread, for a person to type."""

import re

from epl_run.system import context

# A stretch in quotes, or one character: an operator counts only outside quotes.
_QUOTED_OR_CHARACTER = r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^'"\\]"""
_STEP = rf"(?P<step>(?:(?!\s*(?:&&|\|\||;))(?:{_QUOTED_OR_CHARACTER}))*+)(?P<joint>\s*(?:&&|\|\||;)\s*|$)"
_WORD = rf"(?:(?!\s)(?:{_QUOTED_OR_CHARACTER}))+"
_ACTIVATE_SCRIPT = r"""(?P<path>(?:.*/)?bin/activate)(?P<quote>['"]?)"""
_BRACED_VARIABLE = r"\$\{(?P<name>\w+)\}(?!\w)"
# fish reads these otherwise, or they need more than a change of words.
_NOT_PLAIN = r"[`\\|<>]|\$\{"


def as_typed_here(command: str) -> str:
    """Return a stored command as it is typed in the shell whose hook is loaded."""
    if context.environment().get("EPL_HOOK", "").startswith("fish"):
        return in_fish(command)
    return command


def in_fish(command: str) -> str:
    """Reword `export`, `unset` and a virtualenv's activation. Any other step stays as it is."""
    steps = list(re.finditer(_STEP, command))
    if "".join(step[0] for step in steps) != command:  # a quote is not closed
        return command
    is_alone = not any(step["joint"] for step in steps)
    return "".join(_step_in_fish(step["step"], is_alone) + step["joint"] for step in steps)


def _step_in_fish(step: str, is_alone: bool) -> str:
    match re.findall(_WORD, step):
        case ["source" | ".", script] if found := re.fullmatch(_ACTIVATE_SCRIPT, script):
            return f"source {found['path']}.fish{found['quote']}"
        case ["unset", *names] if names and all(name.isidentifier() for name in names):
            return "set -e " + " ".join(names)
        case ["export", *settings] if settings:
            return _export_in_fish(settings, is_alone) or step
    return step


def _export_in_fish(settings: list[str], is_alone: bool) -> str | None:
    pairs = []
    for setting in settings:
        name, equals, value = setting.partition("=")
        value = _value_in_fish(value)
        if not equals or not name.isidentifier() or re.search(_NOT_PLAIN, value):
            return None
        pairs.append((name, value))
    if is_alone:
        return "; ".join(f"set -gx {name} {value}" for name, value in pairs)
    # `set` passes on the last status, so `set … && make` would stop after a failure. fish's `export` does not.
    return "export " + " ".join(f"{name}={_without_tilde(value)}" for name, value in pairs)


def _value_in_fish(value: str) -> str:
    """Outside quotes, fish would repeat `bin:$PATH` for each folder of the list."""
    pieces = []
    for piece in re.findall(r"""'[^']*'|"[^"]*"|[^'"]+""", value):
        if not piece.startswith("'"):
            piece = re.sub(_BRACED_VARIABLE, r"$\g<name>", piece)
        if not piece.startswith(("'", '"')) and re.search(r"[$*?{(]", piece):
            piece = f'"{_without_tilde(piece)}"'
        pieces.append(piece)
    return "".join(pieces) or "''"


def _without_tilde(value: str) -> str:
    return re.sub(r"(?:^|(?<=:))~(?=/|$)", "$HOME", value)
