"""Runs the table of each file in epl_run/toolchains/tools. docs/toolchains.md describes a table."""

import shlex
from pathlib import Path

import pytest

from epl_run.toolchains import tools
from epl_run.toolchains.invocation import Invocation

CASES = Path(__file__).parent / "cases"
TOOL_FILES = sorted(path.stem for path in Path(tools.__file__).parent.glob("[a-z]*.py"))
EFFECTS = {
    # only_looks, only_builds, may_change_state
    "looks": (True, False, False),
    "checks": (False, False, False),
    "compiles": (False, True, False),
    "builds": (False, True, True),
    "changes": (False, False, True),
}


def table_of(name):
    sections = {}
    for line in (CASES / f"{name}.txt").read_text().splitlines():
        if line.startswith("[") and line.endswith("]"):
            rows = sections.setdefault(line[1:-1], [])
        elif line and not line.startswith("#"):
            rows.append([cell.strip() for cell in line.split(" => ")])
    return sections


def invocation(line, root):
    folder = "."
    if line.startswith("cd "):
        folder, _, line = line.removeprefix("cd ").partition("; ")
    return Invocation(shlex.split(line), str(root / folder))


def closes(root, failed, passed):
    old, new = invocation(failed, root), invocation(passed, root)
    is_reached = old.program in new.programs_reached
    return new.covers(old) and is_reached and sorted(old.telling_words()) == sorted(new.telling_words())


def is_the_fix(root, failed, passed):
    old, new = invocation(failed, root), invocation(passed, root)
    return new.covers(old) and sorted(old.telling_words()) != sorted(new.telling_words())


def stays_open(root, failed, passed):
    return not invocation(passed, root).covers(invocation(failed, root))


def is_mistyped(root, failed, passed, message):
    return invocation(passed, root).corrects(invocation(failed, root), message)


def is_not_mistyped(root, *cells):
    return not is_mistyped(root, *cells)


def has_key(root, line, key):
    command = invocation(line, root)
    return command.key == key and key.startswith(command.job)


RULES = {
    "closes": closes,
    "is the fix": is_the_fix,
    "stays open": stays_open,
    "mistyped": is_mistyped,
    "not mistyped": is_not_mistyped,
    "keys": has_key,
    "moves work": lambda root, line: invocation(line, root).moves_work,
    "does more than move work": lambda root, line: not invocation(line, root).moves_work,
}


def holds(section, root, row):
    if section not in EFFECTS:
        return RULES[section](root, *row)
    command = invocation(row[0], root)
    return (command.only_looks, command.only_builds, command.may_change_state) == EFFECTS[section]


@pytest.mark.parametrize("name", sorted(path.stem for path in CASES.glob("*.txt")))
def test_every_row_holds(name, tmp_path):
    table = table_of(name)
    (tmp_path / ".git").mkdir()
    for path, *text in table.pop("files", []):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text("".join(text).replace("\\n", "\n"))
    wrong = []
    for section, rows in table.items():
        wrong += [f"[{section}] {' => '.join(row)}" for row in rows if not holds(section, tmp_path, row)]
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("name", TOOL_FILES)
def test_every_tool_has_cases(name, tmp_path):
    table = table_of(name)
    table.pop("files", None)
    first_words = {row[0].rpartition("; ")[2].split()[0] for rows in table.values() for row in rows}
    tried = {invocation(row[0], tmp_path).program for rows in table.values() for row in rows} | first_words
    assert [tool.programs for tool in tools.tools_in(name) if tried.isdisjoint(tool.programs)] == []


def test_the_table_names_every_file_and_its_programs():
    declared = {}
    for name in TOOL_FILES:
        declared[name] = sorted(program for tool in tools.tools_in(name) for program in tool.programs)
    everywhere = [program for programs in declared.values() for program in programs]
    assert len(everywhere) == len(set(everywhere))
    del declared["unix"]
    assert declared == {name: sorted(programs.split()) for name, programs in tools.FILES.items()}
