"""What a real fish notes while a cycle is open, and how the fix is told."""

import os

import pytest
from shell.fishes import FISHES, Fish, add_programs
from shell.shells import MAKEFILE

from epl_run.project import Project
from epl_run.store import typed_commands


@pytest.fixture
def project(sandbox):
    return sandbox.project(files={"Makefile": MAKEFILE, "sub/keep": ""}, git=True)


@pytest.fixture(params=FISHES)
def start(request, project):
    return lambda **options: Fish(request.param, project, **options)


def noted(project):
    """Each noted line, after its folder if that is not the project's root."""
    found = []
    for typed in typed_commands.records_between(Project(str(project.path)), 0, float("inf")):
        folder = os.path.relpath(typed.cwd, project.path) if typed.cwd else "?"
        found.append(typed.line if folder == "." else f"{folder}: {typed.line}")
    return found


def test_lines_are_noted_in_posix_syntax_or_not_at_all(project, start):
    add_programs(project, {"run": "#!/bin/sh\n"})
    shell = start(before="alias md 'mkdir -p'; alias m make")
    cases = {
        "make": [],
        "set -x CC clang": ["export CC=clang"],  # the status is still that of make
        "mkdir a; and touch a/b": ["mkdir a && touch a/b"],
        "md c": ["mkdir -p c"],
        "echo 1 >d": ["echo 1 > d"],
        "touch e; and make": ["touch e"],
        "touch f; m": ["touch f"],
        "touch g; and ./run": ["touch g", "./run"],
        "touch h && make | cat": ["touch h"],
        "make; or touch i": ["touch i"],
        "make; and touch j; true": [],
        "make 2>/dev/null; set -x A b; make": ["export A=b"],
        "touch (echo k)": [],
        "for n in l; touch $n; end": [],
        "not rmdir nothing": [],
        "rmdir nothing": [],
        "cd sub; and touch m": ["sub: touch m"],
    }
    for line, expected in cases.items():
        before = len(noted(project))
        shell.enter(line)
        assert noted(project)[before:] == expected, line


def test_a_variable_is_stored_for_any_shell_and_told_for_fish(sandbox, project, start):
    project.write({"Makefile": "all:\n\t@test -n \"$$MODE\" || { echo 'error: MODE is not set'; exit 1; }\n"})
    shell = start()
    for line in ("make", "set -x MODE fast", "make", "set -e MODE"):
        shell.enter(line)
    assert sandbox.only_fix()["commands"] == ["export MODE=fast"]
    assert "Run `set -gx MODE fast`" in shell.enter("make")
    assert "set -gx MODE fast" in shell.enter("epl show err-001")
    assert "`set -gx MODE fast` changes the shell itself" in shell.enter("epl apply")
    assert "$ set -gx MODE fast" in shell.enter("epl apply err-001.1 --dry-run")
    assert "Run `export MODE=fast`" in project.epl("last").stdout


def test_a_missing_command_gets_its_known_fix_once(project, start):
    project.epl("save", "--error", "bash: frobnicate: command not found", "--fix", "Ran: pipx install frobnicate")
    shell = start()
    assert "Run `pipx install frobnicate`" in shell.enter("frobnicate --all")
    assert (shell.enter("set a b"), shell.enter("echo $status")) == ("", "127")
