"""Find the rule that a result means, among those of the tool and its extensions."""

from typing import Any, NamedTuple

from epl_run.kb.sarif.values import at, item, items, text, unmasked
from epl_run.model import Json


class Rule(NamedTuple):
    descriptor: Json  # only an id, if the report does not describe the rule
    component: Any  # the tool's driver, or the extension that has the rule


class Rules:
    """The rules of one run."""

    def __init__(self, run: Json) -> None:
        self._tool = run.get("tool")
        self._driver = at(self._tool, "driver")
        self._by_name: dict[str, list[Rule]] = {}  # a name is an id or a guid
        self._component_by_guid = {}
        for component in (self._driver, *items(self._tool, "extensions")):
            self._component_by_guid[unmasked(component, "guid").lower()] = component
            for descriptor in items(component, "rules"):
                for name in filter(None, [unmasked(descriptor, "id"), unmasked(descriptor, "guid").lower()]):
                    self._by_name.setdefault(name, []).append(Rule(descriptor, component))
        self._levels = [self._levels_set_by(invocation) for invocation in items(run, "invocations")]

    def of_result(self, result: Json) -> Rule:
        """A result may name its rule in `rule`, in two properties of its own, or in both."""
        reference = {"id": result.get("ruleId"), "index": result.get("ruleIndex")}
        if isinstance(result.get("rule"), dict):
            reference |= result["rule"]
        return self._named_by(reference)

    def configured_level(self, result: Json, rule: Rule) -> str:
        """Return the level that the rule was given when the tool was started, or ""."""
        index = at(result, "provenance", "invocationIndex")
        if index is None and len(self._levels) == 1:
            index = 0
        return text(item(self._levels, index), unmasked(rule.descriptor, "id"))

    def _levels_set_by(self, invocation: Any) -> dict[str, str]:
        levels = {}
        for override in items(invocation, "ruleConfigurationOverrides"):
            rule = self._named_by(at(override, "descriptor"))
            levels[unmasked(rule.descriptor, "id")] = unmasked(override, "configuration", "level")
        return levels

    def _named_by(self, reference: Any) -> Rule:
        component = self._component(at(reference, "toolComponent"))
        rule_id = unmasked(reference, "id")
        parent_id, _, _ = rule_id.rpartition("/")  # "R1/sub" is a case of the rule R1

        # Ids need not be unique, so the index goes first. But a tool that merges reports may leave it stale.
        indexed = item(items(component, "rules"), at(reference, "index"))
        if isinstance(indexed, dict) and _is_case_of(rule_id, unmasked(indexed, "id")):
            return Rule(indexed, component)
        for name in (unmasked(reference, "guid").lower(), rule_id, parent_id):
            if namesakes := self._by_name.get(name):
                return next((rule for rule in namesakes if rule.component is component), namesakes[0])
        return Rule({"id": rule_id}, component)

    def _component(self, reference: Any) -> Any:
        if extension := item(items(self._tool, "extensions"), at(reference, "index")):
            return extension
        if guid := unmasked(reference, "guid").lower():
            return self._component_by_guid.get(guid, self._driver)
        return self._driver


def _is_case_of(given_id: str, rule_id: str) -> bool:
    """With no id given, any rule will do."""
    return not given_id or f"{given_id}/".startswith(f"{rule_id}/")
