"""The examples beside the formats' expressions are true.

A comment `# Example: TEXT` above an expression, or above an entry in a table of them, gives a line that it matches.
`# Near miss: TEXT` gives one that it does not. A tab is written as `\\t`.
"""

import ast
import inspect
import re
from importlib import import_module
from itertools import takewhile
from typing import NamedTuple

import pytest

from epl_run.diagnostics.formats import FORMATS, WARNING_FORMATS, shell
from epl_run.diagnostics.log import Log

MODULES = [*FORMATS, *WARNING_FORMATS, "javascript"]
SAMPLE = re.compile(r"# (?P<kind>Example|Near miss): ?(?P<text>.*)")


class Expression(NamedTuple):
    name: str
    pattern: str
    is_in_table: bool
    examples: list[str]
    near_misses: list[str]


def samples_above(node, source_lines, kind):
    lines_above = [line.lstrip() for line in source_lines[: node.lineno - 1]]
    samples = []
    for comment in takewhile(lambda line: line.startswith("#"), reversed(lines_above)):
        sample = SAMPLE.match(comment)
        if sample and sample["kind"] == kind:
            samples.append(sample["text"].replace(r"\t", "\t"))
    return samples


def constants_in(module):
    """Yield the name, value and syntax node of each constant, and of each entry in a table."""
    for statement in ast.parse(inspect.getsource(module)).body:
        if not isinstance(statement, ast.Assign):
            continue
        name = statement.targets[0].id
        value = getattr(module, name)
        if isinstance(statement.value, ast.Dict):
            for key in statement.value.keys:
                yield f"{name}[{key.value}]", value[key.value], key
        else:
            yield name, value, statement


def expressions_in(format_name):
    module = import_module(f"epl_run.diagnostics.formats.{format_name}")
    source_lines = inspect.getsource(module).split("\n")
    for name, value, node in constants_in(module):
        if isinstance(value, str):
            yield Expression(
                name=name,
                pattern=value,
                is_in_table=not isinstance(node, ast.Assign),
                examples=samples_above(node, source_lines, "Example"),
                near_misses=samples_above(node, source_lines, "Near miss"),
            )


@pytest.mark.parametrize("format_name", MODULES)
def test_examples_match_and_near_misses_do_not(format_name):
    for expression in expressions_in(format_name):
        for text in expression.examples:
            assert re.search(expression.pattern, text), expression.name
        for text in expression.near_misses:
            assert not re.search(expression.pattern, text), expression.name


@pytest.mark.parametrize("format_name", MODULES)
def test_table_entries_and_expressions_with_groups_have_an_example(format_name):
    for expression in expressions_in(format_name):
        if expression.is_in_table or "(?P<" in expression.pattern:
            assert expression.examples, expression.name


def test_the_prefix_of_a_bash_command_string_is_not_part_of_the_message():
    log = Log(["bash: -c: line 1: syntax error near unexpected token `)'"])
    assert [finding.message for finding in shell.read(log)] == ["syntax error near unexpected token `)'"]
