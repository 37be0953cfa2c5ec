"""The rules of docs/architecture.md on what may use what. Imports inside functions count like any other."""

import ast
import graphlib
import re

import pytest

from support import REPOSITORY

SOURCE = REPOSITORY / "epl_run"


def module_name(path):
    return ".".join(path.relative_to(REPOSITORY).with_suffix("").parts).removesuffix(".__init__")


TREES = {module_name(path): ast.parse(path.read_text()) for path in SOURCE.rglob("*.py")}


def documented_layers():
    """Return the names in the first column of the page's table of packages, from the top."""
    page = (REPOSITORY / "docs/architecture.md").read_text()
    table = page.partition("| In `epl_run/` |")[2].partition("\n\n")[0]
    return re.findall(r"(?m)^\| `(\w+)(?:/|\.py)` \|", table)


LAYERS = ["__main__", *documented_layers(), "epl_run"]


def layer_of(module):
    return module.removeprefix("epl_run.").partition(".")[0]


def is_beneath(module, layer):
    return LAYERS.index(layer_of(module)) > LAYERS.index(layer)


def imports_in(tree):
    """Return the modules of epl that a tree imports anywhere."""
    found = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "a relative import would escape these checks"
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                found.add(submodule if submodule in TREES else node.module)
    return found & TREES.keys()


def check_for_circles(trees):
    graphlib.TopologicalSorter({name: imports_in(tree) for name, tree in trees.items()}).prepare()


def uses_of(names):
    """Return the modules that use one of these dotted names, such as os.getcwd."""
    found = set()
    for module, tree in TREES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute) and ast.unparse(node) in names:
                found.add(module)
    return found


def test_every_package_has_its_row_in_the_table():
    assert sorted({layer_of(module) for module in TREES}) == sorted(LAYERS)


def test_no_import_runs_up_the_table():
    upward = []
    for module, tree in TREES.items():
        upward += [(module, other) for other in imports_in(tree) if is_beneath(module, layer_of(other))]
    assert upward == []


def test_no_imports_run_in_a_circle():
    check_for_circles(TREES)


def test_a_circle_through_a_function_is_found():
    trees = {
        "epl_run.store.cycles": ast.parse("from epl_run.store.spool import add"),
        "epl_run.store.spool": ast.parse("def add():\n    from epl_run.store import cycles"),
    }
    with pytest.raises(graphlib.CycleError):
        check_for_circles(trees)


def test_commands_holds_only_commands():
    from epl_run.cli.parsers import COMMANDS

    files = {path.stem.removesuffix("_") for path in (SOURCE / "commands").glob("[a-z]*.py")}
    assert files == {*COMMANDS, "hook"}


def test_sql_is_only_in_the_store():
    sql = re.compile(r"\b(?:SELECT .* FROM|INSERT .*INTO|UPDATE \w+ SET|DELETE FROM|PRAGMA)\b|\w = \?|import sqlite3")
    holders = {module for module, tree in TREES.items() if sql.search(ast.unparse(tree))}
    assert {layer_of(module) for module in holders} == {"store"}


def test_the_pipeline_and_all_beneath_it_leave_the_process_alone():
    """terminal/ runs commands for this very process, and system.context is where the rest ask."""
    of_the_process = {"os.getcwd", "os.chdir", "os.environ", "os.getenv", "sys.stdout", "sys.stderr"}
    of_the_process |= {"os.path.abspath", "os.path.expanduser", "os.path.expandvars"}
    users = {module for module in uses_of(of_the_process) if is_beneath(module, "views")}
    assert {module for module in users if layer_of(module) != "terminal"} == {"epl_run.system.context"}


def test_git_is_started_in_one_place_and_only_sync_may_let_it_write():
    starts_git = re.compile(r"(?:subprocess|os)\.\w+\([\[(]?'git\b")
    starters = {module for module, tree in TREES.items() if starts_git.search(ast.unparse(tree))}
    assert starters == {"epl_run.system.git_command"}
    assert uses_of({"git_command.run"}) == {"epl_run.exchange.remote"}
