"""Which class of antipattern a linter's rule belongs to."""

import re
from functools import cache

from epl_run.kb.rule_families import FAMILIES
from epl_run.store.kb.classes import Class, class_by_keywords
from epl_run.syntax.regex_table import Entry, RegexTable

# A rule that is in no family is about formatting if its message, in lower case, has one of these.
FORMATTING_KEYWORDS = RegexTable(
    Entry("whitespace", r"whitespace", "trailing whitespace detected"),
    Entry("indentation", r"indent", "inconsistent indentation"),
    Entry("line length", r"line (?:is )?too long", "line is too long", "method is too long"),
    Entry("blank lines", r"blank lines?", "expected 2 blank lines", "the blank identifier"),
    Entry("trailing characters", r"trailing (?:comma|space)", "missing trailing comma", "trailing return"),
    Entry("semicolons", r"semicolon", "missing semicolon"),
    Entry("a formatter's verdict", r"formatted", "file is not properly formatted", "bad format string"),
)
_TOOLS_WITH_OWN_NAMES = ("mypy", "pylint")
# S324
_RUFF_SECURITY_RULE = r"S(?P<number>\d{3})"


def dialect_of(family: str, tool: str) -> str:
    """Return whose names for rules a tool uses. pylint's E1101 is not of flake8's family E1."""
    return tool if tool in _TOOLS_WITH_OWN_NAMES else family


@cache
def class_of(language: str, rule: str, message: str) -> Class | None:
    """Return the class of a rule, or None if it is no antipattern. `language` is as `dialect_of` gives it."""
    classes = _classes_by_fitting_family(language, rule)
    if classes:
        longest_family = max(classes, key=lambda family: len(family.strip("*")))
        return classes[longest_family]
    if FORMATTING_KEYWORDS.search(message.lower()):
        return None
    return class_by_keywords(f"{rule} {message}")


def plain_rule(language: str, rule: str) -> str:
    """Return one name for a rule that two tools share: ruff's S324 is bandit's B324."""
    if language != "python":
        return rule
    if found := re.fullmatch(_RUFF_SECURITY_RULE, rule):
        return f"B{found['number']}"
    return rule


def _classes_by_fitting_family(language: str, rule: str) -> dict[str, Class | None]:
    spellings = {rule, rule.removeprefix("@typescript-eslint/")}
    fitting = {}
    for class_, families in FAMILIES.get(language, {}).items():
        for family in families:
            if any(_is_in_family(spelling, family) for spelling in spellings):
                fitting[family] = class_
    return fitting


def _is_in_family(rule: str, family: str) -> bool:
    """Return whether the rule fits the family, in one of the forms that `rule_families` lists."""
    # fnmatch would compile an expression for each family, which is slow.
    stem = family.strip("*")
    if family.startswith("*") and family.endswith("*"):
        return stem in rule
    if family.startswith("*"):
        return rule.endswith(stem)
    if family.endswith("*"):
        return rule.startswith(stem)
    if rule == family:
        return True
    return family.isupper() and rule.startswith(family) and rule.removeprefix(family).isdecimal()
