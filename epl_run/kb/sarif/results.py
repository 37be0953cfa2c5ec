"""A report's results, as findings for the knowledge base. One that cannot be read costs only itself."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from epl_run.diagnostics.locate import Locator
from epl_run.diagnostics.reading import MAX_MESSAGE
from epl_run.kb import sightings
from epl_run.kb.sarif import locations, messages
from epl_run.kb.sarif.rules import Rule, Rules
from epl_run.kb.sarif.values import at, items, text, unmasked
from epl_run.kb.sightings import MAX_RULE_LENGTH, Sighting
from epl_run.kb.wording import has_words
from epl_run.model import Error, Json
from epl_run.project import Project
from epl_run.records.plain import Invalid
from epl_run.system import context

MAX_RESULTS = 10_000
_KINDS_OF_FINDING = ("fail", "review", "open")  # the others are such as "pass" and "informational"
_NOT_ACCEPTED = ("rejected", "underReview")  # statuses of a suppression
_SECURITY_TOOLS = ("trivy", "snyk", "grype", "checkov", "gitleaks", "kics", "osv-scanner", "brakeman", "govulncheck")
# security, external/cwe/cwe-089, vulnerability
_SECURITY_TAG = r"security|\bcwe\b|vulnerab"
# 7.5, on a scale that ends at 10.0
_HIGH_SCORE = r"[7-9]\b|10"
# G104: Errors unhandled
_RULE_IN_MESSAGE = r"(?P<rule>[A-Z]{1,2}\d{3,4}): "


class Findings(NamedTuple):
    found: list[Sighting]
    unreadable: list[str]  # the results that were skipped, such as "runs[1].results[7]"


class _Reported(NamedTuple):
    """A result of the report, with what it refers to."""

    where: str
    result: Json
    run: Json
    rule: Rule
    rules: Rules


def is_report(document: object) -> bool:
    return isinstance(document, dict) and "runs" in document


def findings(document: Json, project: Project) -> Findings:
    live_results = list(_live_results(document))
    if len(live_results) > MAX_RESULTS:
        raise Invalid("", f"it has {len(live_results):,} results, and the limit is {MAX_RESULTS:,}")
    locator = Locator(project, context.cwd(), (), "")
    found, unreadable = [], []
    for reported in live_results:
        message = _message(reported)
        if not has_words(message):
            unreadable.append(reported.where)
        elif sighting := _as_sighting(reported, message, locator):
            found.append(sighting)
    return Findings(found, unreadable)


def _live_results(document: Json) -> Iterator[_Reported]:
    for run_number, run in enumerate(_list_under("runs", document, "runs"), start=1):
        if not isinstance(run, dict):
            raise Invalid("runs", "expected a list of objects")
        rules = Rules(run)
        where = f"runs[{run_number}].results"
        for number, given in enumerate(_list_under("results", run, where), start=1):
            result = given if isinstance(given, dict) else {}
            if _is_live(result):
                yield _Reported(f"{where}[{number}]", result, run, rules.of_result(result), rules)


def _list_under(key: str, table: Json, where: str) -> list[object]:
    """It is missing or null if the tool could not start."""
    if not isinstance(table.get(key), list | None):
        raise Invalid(where, "expected a list of objects")
    return items(table, key)


def _is_live(result: Json) -> bool:
    """Return whether a result is a finding that is neither suppressed nor already mended."""
    if _is_suppressed(result) or result.get("baselineState") == "absent":
        return False
    return (result.get("kind") or "fail") in _KINDS_OF_FINDING


def _is_suppressed(result: Json) -> bool:
    """A suppression with no status is in force, as a comment in the source is."""
    statuses = [at(suppression, "status") for suppression in items(result, "suppressions")]
    return bool(statuses) and not any(status in _NOT_ACCEPTED for status in statuses)


def _message(reported: _Reported) -> str:
    descriptor = reported.rule.descriptor
    candidates = (
        messages.text_of(reported.result.get("message"), reported.rule),
        text(descriptor, "shortDescription", "text"),
        text(descriptor, "id"),
    )
    return next(filter(has_words, candidates), "")[:MAX_MESSAGE]


def _as_sighting(reported: _Reported, message: str, locator: Locator) -> Sighting | None:
    file, line = locations.place_of(reported.result, reported.run, locator)
    tool = text(reported.run, "tool", "driver", "name").lower()[:MAX_RULE_LENGTH] or "sarif"
    error = Error(message=message, code=_code(reported, message), category="lint", file=file, line=line, tool=tool)
    is_security = _is_security(reported, tool)
    severity = _severity(reported)
    return sightings.of_error(error, severity, _advice(reported), is_security=is_security, needs_no_rule=True)


def _code(reported: _Reported, message: str) -> str | None:
    # Under golangci-lint a whole linter is one rule, and the linter's own rule starts the message.
    if found := re.match(_RULE_IN_MESSAGE, message):
        return found["rule"]
    return text(reported.rule.descriptor, "id")[:MAX_RULE_LENGTH] or None


def _severity(reported: _Reported) -> str:
    if re.match(_HIGH_SCORE, _security_score(reported)):
        return "high"
    return (
        text(reported.result, "level")
        or reported.rules.configured_level(reported.result, reported.rule)
        or text(reported.rule.descriptor, "defaultConfiguration", "level")
        or "warning"
    )


def _advice(reported: _Reported) -> str | None:
    """Return the first sentence of the proposed fix, or of the rule's help."""
    proposed = messages.text_of(at(reported.result, "fixes", 0, "description"), reported.rule)
    advice = proposed or messages.text_of(at(reported.rule.descriptor, "help"), reported.rule)
    is_markdown_page = advice.startswith("#")
    if not advice or is_markdown_page:
        return None
    first_sentence, *_ = re.split(r"(?<=\.) ", advice)
    return first_sentence


def _is_security(reported: _Reported, tool: str) -> bool:
    if _security_score(reported) or tool.startswith(_SECURITY_TOOLS):
        return True
    tags = [at(reported.rule.descriptor, "properties", "tags"), at(reported.result, "properties", "tags")]
    return bool(re.search(_SECURITY_TAG, str(tags).lower()))


def _security_score(reported: _Reported) -> str:
    return unmasked(reported.rule.descriptor, "properties", "security-severity")
