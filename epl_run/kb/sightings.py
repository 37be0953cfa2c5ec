"""A tool's finding, as the knowledge base sees it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from epl_run.diagnostics.reading import Reading
from epl_run.kb import common_rules, gate, rules
from epl_run.kb.advice import advice_for, where_to_read
from epl_run.kb.wording import capitalized, has_words
from epl_run.model import Error
from epl_run.project import short_key
from epl_run.signatures.signature import signature
from epl_run.store.kb.classes import Class
from epl_run.syntax import languages

# The rule that all failed tests share whose message says too little to tell them apart.
PLAIN_ASSERTION = "failed assertion"
# For a rule that is made from a message, or that an imported report names.
MAX_RULE_LENGTH = 150
# Possible hardcoded password: 'hunter2'
_SECRET_WORDS = r"(?i)hard.?coded|secret|credential|password"
_QUOTED_VALUE = r"(?<=: )'.*"
# 'total', "total", `total` or 12, but not the apostrophe of "isn't" or the digit of MD5
_NAME_OR_VALUE = r"""(?<!\w)(?:'[^']*'?|"[^"]*"?|`[^`]*`?|\d+)"""
# Unnecessary lambda (unnecessary-lambda)
_PYLINT_SYMBOL = r" \([a-z][a-z0-9-]+\)$"


class Sighting(NamedTuple):
    """One finding of a linter or scanner, or one failed test."""

    tool: str
    rule: str
    class_: Class
    language: str
    message: str
    advice: str
    file: str
    line: int | None = None
    test: str | None = None
    severity: str | None = None
    code: str | None = None  # the rule as the tool printed it
    also_from: tuple[str, ...] = ()  # other tools of the same run that reported it
    has_standard_wording: bool = False  # whether the message and advice are epl's, and so quote nothing

    @property
    def tools(self) -> tuple[str, ...]:
        return (self.tool, *self.also_from)

    def also_seen_by(self, tool: str) -> "Sighting":
        if tool in self.tools:
            return self
        return self._replace(also_from=(*self.also_from, tool))

    @property
    def habit(self) -> str:
        return habit_key(self.class_, self.language, self.rule)

    @property
    def is_about_a_secret(self) -> bool:
        return self.class_ == "security" and bool(re.search(_SECRET_WORDS, self.message))


def habit_key(class_: Class, language: str, rule: str) -> str:
    """Return the opaque key that all findings share which one entry would cover."""
    return short_key(f"{class_} {language} {rule}")


def in_output(reading: Reading) -> Iterator[Sighting]:
    for finding in reading.findings:
        if finding.tool not in gate.TOOLS:
            continue
        if sighting := of_error(reading.as_error(finding), finding.severity, finding.advice):
            yield sighting


def of_error(
    error: Error,
    severity: str | None = None,
    advice: str | None = None,
    *,
    is_security: bool = False,
    needs_no_rule: bool = False,
) -> Sighting | None:
    """Return None for what is no antipattern: formatting, a syntax error, or a failure outside any test.

    With `needs_no_rule`, an error with no code counts too, and its wording stands for the rule.
    """
    if not error.file:
        return None
    tool = error.tool or ""
    language = languages.of_error(error.file, tool) or "any"
    family = languages.family(language) or language
    if error.code and not error.test and not is_security and is_checker(tool):
        return _of_checkers_error(error, language, advice)
    class_ = _class_of(error, family, is_security)
    if class_ is None:
        return None
    rule = _rule_of(error, family)
    if not rule and needs_no_rule:
        rule = _rule_of_wording(error.message)
    if not rule:
        return None
    sighting = Sighting(
        tool=tool.replace("_", " "),
        rule=rule,
        class_=class_,
        language=language,
        message=_message_of(error),
        advice=advice_for(rule, class_, advice),
        file=error.file,
        line=error.line,
        test=error.test,
        severity=severity,
        code=error.code,
    )
    return _without_quoted_secret(sighting)


def is_checker(tool: str) -> bool:
    # The errors of rustc and clippy are read as cargo's.
    return tool in (*gate.CHECKERS, *gate.COMPILERS, "cargo")


def _of_checkers_error(error: Error, language: str, advice: str | None) -> Sighting | None:
    """The class goes by the rule alone, since the message is full of the person's own names."""
    tool = error.tool or ""
    code = error.code or ""
    if tool in gate.COMPILERS_OF_C and language != "c":  # C++ has many endings, such as .ipp and .hxx
        language = "c++"
    dialect = rules.dialect_of(languages.family(language) or language, tool)
    message = error.message.removeprefix("error: ")
    if rule := common_rules.find(dialect, code):
        sighting = Sighting(tool, rule.name, rule.class_, language, rule.title, rule.advice, error.file or "")
        return sighting._replace(line=error.line, code=code, has_standard_wording=True)
    class_ = rules.class_of(dialect, code, "")
    if class_ is None:
        return None
    title = capitalized(re.sub(_PYLINT_SYMBOL, "", message) if tool == "pylint" else message)
    advice = capitalized(advice) if advice else where_to_read(tool, code)
    return Sighting(tool, code, class_, language, title, advice, error.file or "", error.line, code=code)


def _class_of(error: Error, family: str, is_security: bool) -> Class | None:
    if error.test:
        return "testing"
    if error.tool in gate.TEST_RUNNERS:
        return None
    if is_security or error.tool in gate.SCANNERS:
        return "security"
    return rules.class_of(family, error.code or "", _message_of(error))


def _rule_of(error: Error, family: str) -> str:
    if error.tool == "npm_audit":  # one entry for a package, however many advisories it has
        rule, _, _ = _message_of(error).partition(": ")
    elif error.test:
        rule = _rule_of_failed_test(error.message)
    else:
        rule = error.code or ""
    if error.tool == "bandit":  # its names are the plain ones
        return rule
    return rules.plain_rule(family, rule)


def _rule_of_failed_test(message: str) -> str:
    """Return the message without its names and values, so that tests which fail alike share a rule."""
    error_signature = signature(message)
    if error_signature.vague:
        return PLAIN_ASSERTION
    return error_signature.loose[:MAX_RULE_LENGTH]


def _rule_of_wording(message: str) -> str:
    """Return the message without its names and values, so that findings which are worded alike share a rule."""
    return re.sub(_NAME_OR_VALUE, "…", message)[:MAX_RULE_LENGTH]


def _message_of(error: Error) -> str:
    """Return the message without the rule that a linter puts before it."""
    if error.test or not error.code:
        return error.message
    rest = error.message.removeprefix(error.code).lstrip(": ")
    return rest if has_words(rest) else error.message


def _without_quoted_secret(sighting: Sighting) -> Sighting:
    if not sighting.is_about_a_secret:
        return sighting
    return sighting._replace(message=re.sub(_QUOTED_VALUE, "'…'", sighting.message))
