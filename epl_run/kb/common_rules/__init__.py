"""The rules of compilers, mypy and pylint that come up most, each with its class, title and advice.

These tools' messages are mostly about one name or type, and so make poor titles.
"""

from functools import cache
from importlib import import_module

from epl_run.kb.common_rules.rule import Rule

# Each has a module of its name, with `RULES`.
DIALECTS = ("c", "rust", "mypy", "pylint")


def find(dialect: str, name: str) -> Rule | None:
    """`dialect` is as `rules.dialect_of` gives it."""
    if dialect not in DIALECTS:
        return None
    return _by_name(dialect).get(name)


@cache
def _by_name(dialect: str) -> dict[str, Rule]:
    rules = {}
    for rule in import_module(f"{__name__}.{dialect}").RULES:
        for name in rule.names.split():
            rules[name] = rule
    return rules
