"""Refuse YAML that would cost far more than its size: aliases let a small file stand for any amount of data."""

from typing import NamedTuple

import yaml

from epl_run.records.plain import Invalid

MAX_VALUES = 200_000
MAX_CHARACTERS = 20_000_000
MAX_NESTING = 32
# PyYAML takes 1:2:3 for a number in base 60, in time that goes by the square of its length.
MAX_NUMBER_LENGTH = 10_000


class _Size(NamedTuple):
    values: int = 0
    characters: int = 0

    def plus(self, other: "_Size") -> "_Size":
        return _Size(self.values + other.values, self.characters + other.characters)

    def minus(self, other: "_Size") -> "_Size":
        return _Size(self.values - other.values, self.characters - other.characters)


def check(text: str) -> None:
    """Parse the text without building it. Raise Invalid as soon as it passes a limit, or YAMLError at a fault."""
    total = _Size()
    size_by_anchor: dict[str | None, _Size] = {}
    unfinished: list[tuple[str | None, _Size]] = []  # for each open list or mapping: its anchor, and the total before
    for event in yaml.parse(text):
        if isinstance(event, yaml.ScalarEvent):
            _check_number(event.value)
            size_by_anchor[event.anchor] = _Size(1, len(event.value))
            total = total.plus(size_by_anchor[event.anchor])
        elif isinstance(event, yaml.AliasEvent):
            is_within_itself = any(anchor == event.anchor for anchor, _ in unfinished)
            total = total.plus(_Size(MAX_VALUES) if is_within_itself else size_by_anchor.get(event.anchor, _Size(1)))
        elif isinstance(event, yaml.CollectionStartEvent):
            unfinished.append((event.anchor, total))
            total = total.plus(_Size(1))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = unfinished.pop()
            size_by_anchor[anchor] = total.minus(before)
        _check_limits(total, depth=len(unfinished))


def _check_number(value: str) -> None:
    if len(value) > MAX_NUMBER_LENGTH and not value.strip("0123456789:_.+-"):
        raise Invalid("", f"a number is longer than the limit of {MAX_NUMBER_LENGTH:,} characters")


def _check_limits(total: _Size, depth: int) -> None:
    if total.values >= MAX_VALUES:
        raise Invalid("", f"it holds more than the limit of {MAX_VALUES:,} values")
    if total.characters > MAX_CHARACTERS:
        raise Invalid("", f"it holds more than the limit of {MAX_CHARACTERS:,} characters")
    if depth > MAX_NESTING:
        raise Invalid("", f"it is nested too deeply: the limit is {MAX_NESTING}")
