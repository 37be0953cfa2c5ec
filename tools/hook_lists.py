"""Write anew what the hooks in shell/ take from epl_run/toolchains/ and from the launchers in shell/.

Run it after changing either: python tools/hook_lists.py
"""

import re
import shlex
from pathlib import Path

from epl_run.fish.quoting import fish_quoted
from epl_run.toolchains import hook_lists, tools, wrapping
from epl_run.toolchains.wrapping import Rule

FOLDER = Path(__file__).parent.parent / "shell"
SCRIPTS = sorted(FOLDER.glob("epl.*sh"))
FIRST_LISTS = {
    "bash": ("__epl_usual", "__epl_launchers", "__epl_git_wrapped", "__epl_git_looking"),
    "zsh": ("__epl_usual", "__epl_launchers", "__epl_git_wrapped"),
}
OPENING = "# tools/hook_lists.py writes the lines from here to its closing mark.\n"
CLOSING = "# The closing mark of tools/hook_lists.py.\n"


def with_current_lists(script: str, shell: str) -> str:
    before, opening, rest = script.partition(OPENING)
    _, closing, after = rest.partition(CLOSING)
    if not closing:
        raise SystemExit(f"the {shell} hook has lost a mark of tools/hook_lists.py")
    if shell == "fish":
        lines = _fish_lines()
    else:
        before = _with_first_lists(before, shell)
        lines = _bash_and_zsh_lines(shell)
    return before + opening + "\n".join(lines) + "\n" + closing + after


def _lists() -> dict[str, list[str]]:
    lists = {
        "__epl_usual": [*hook_lists.wrapped_by_default(), wrapping.OWN_EXECUTABLES],
        "__epl_launchers": wrapping.launchers(),
        "__epl_git_wrapped": tools.tool_of("git").wrapped_with,
        "__epl_looking": hook_lists.always_looking(),
        "__epl_git_looking": hook_lists.git_looking(),
    }
    return {variable: sorted(set(names)) for variable, names in lists.items()}


def _rules_by_tools() -> dict[tuple[str, ...], tuple[Rule, ...]]:
    """Tools with the same rules share a branch."""
    tools_of: dict[tuple[Rule, ...], list[str]] = {}
    for tool, rules in wrapping.rules().items():
        tools_of.setdefault(tuple(rules), []).append(tool)
    return {tuple(names): rules for rules, names in tools_of.items()}


def _with_first_lists(script: str, shell: str) -> str:
    """bash and zsh need some of the lists at once, and the rest only later."""
    for variable in FIRST_LISTS[shell]:
        script, count = re.subn(rf"(?m)^{variable}=.*$", _assignment(variable, shell), script)
        if count != 1:
            raise SystemExit(f"a hook must set {variable} on one line of its own")
    return script


def _assignment(variable: str, shell: str) -> str:
    names = " ".join(_lists()[variable])
    if shell == "bash":
        names = f" {names} "  # bash is slow to add these spaces at each search
    return f"{variable}={shlex.quote(names)}"


def _bash_and_zsh_lines(shell: str) -> list[str]:
    """Each set of rules is a function of its own, since bash copies the whole of a function to call it."""
    lines = [_assignment(variable, shell) for variable in _lists() if variable not in FIRST_LISTS[shell]]
    lines.append(f"__epl_launcher_code={shlex.quote((FOLDER / 'launcher.py').read_text())}")
    branches = []
    for names, rules in _rules_by_tools().items():
        function = "__epl_rules_of_" + names[0].replace("*", "others").replace("-", "_")
        branches.append(f'    {_alternatives(names)}) {function} "$2" ;;')
        lines.append(f"function {function} {{ case $1 in")
        lines += [f"    {_alternatives(rule.words)}) meaning={rule.meaning} ;;" for rule in rules]
        lines.append("esac; }")
    lines += ["# Set `meaning` to what a word means to a tool.", "function __epl_look_up { case $1 in"]
    return [*lines, *branches, "esac; }"]


def _alternatives(patterns: tuple[str, ...]) -> str:
    """Quote all but the stars, or a global alias or an option of zsh could change a word."""
    quoted = [re.sub(r"[^*]+|^$", r"'\g<0>'", pattern) for pattern in patterns]
    return "|".join(quoted)


def _fish_lines() -> list[str]:
    # fish searches one string much faster than it expands a list.
    lines = [f"set -g {variable} ' {' '.join(names)} '" for variable, names in _lists().items()]
    lines.append(f"set -g __epl_looking_commands ',{','.join(_looking_commands())},'")
    launcher = (FOLDER / "fish_launcher.py").read_text() + "\n" + (FOLDER / "launcher.py").read_text()
    lines.append(f"set -g __epl_launcher_code {fish_quoted(launcher.rstrip())}")
    lines.append(f"set -g __epl_look_up_code {fish_quoted(_fish_look_up())}")
    return lines


def _looking_commands() -> list[str]:
    lists = _lists()
    git_commands = [f"git {subcommand}" for subcommand in lists["__epl_git_looking"]]
    return [*git_commands, *lists["__epl_looking"]]


def _fish_look_up() -> str:
    """It is hardly indented, since a new shell waits for each character to be read."""
    lines = ["function __epl_look_up --no-scope-shadowing", 'switch "$tool"']
    # fish tries the cases one by one, and every command starts with this tool.
    branches = sorted(_rules_by_tools().items(), key=lambda branch: wrapping.FIRST_TOOL not in branch[0])
    for names, rules in branches:
        lines.append(f'case {_fish_patterns(names)}; switch "$word"')
        lines += [f" case {_fish_patterns(rule.words)}; set meaning {rule.meaning}" for rule in rules]
        lines.append("end")
    return "\n".join([*lines, "end", "end"])


def _fish_patterns(patterns: tuple[str, ...]) -> str:
    return " ".join(f'"{pattern}"' for pattern in patterns)


if __name__ == "__main__":
    for path in SCRIPTS:
        path.write_text(with_current_lists(path.read_text(), shell=path.suffix[1:]))
