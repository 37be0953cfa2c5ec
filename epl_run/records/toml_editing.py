"""Change the values in TOML text with tomlkit, and leave its comments where they are.

Most functions take three things: a piece of the file; `before`, what epl read from that piece; and `after`, what it
is to hold. `before` has epl's own spelling of the keys, and the ids that a fix or entry written by hand lacks.

A key that is removed leaves its comments behind. A table that is removed from a list, such as a forgotten fix, takes
with it those inside it and those directly above it.
"""

import json
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import tomli_w
import tomlkit
from tomlkit.container import Container
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, Comment, InlineTable, Item, SingleKey, Table, Trivia

from epl_run.model import Json
from epl_run.records import toml_comments, toml_layout, toml_limits
from epl_run.records.plain import plain_key

_ID_KEYS = ("uid", "id")


def edit(text: str, before: Json, after: Json) -> str | None:
    """Return the text with the values of `after`, or None if tomlkit refuses it or would take too long."""
    if not toml_limits.suits_tomlkit(text):
        return None
    try:
        document = tomlkit.parse(toml_layout.fold_into_headers(text))
        _update_table(document, before, after)
        return toml_layout.unfold_from_headers(document.as_string())
    except (TOMLKitError, ValueError, RecursionError):
        return None


def is_same(one: object, other: object) -> bool:
    """Unlike ==, this tells true from 1, and finds nan equal to nan."""
    return _canonical(one) == _canonical(other)


def _canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True, default=lambda date: [date.isoformat()])


def _update_table(table: Any, before: Json, after: Json) -> None:
    missing = dict(after)
    for key in list(table):
        is_epls_spelling = key in before or key in after
        name = key if is_epls_spelling else plain_key(key)
        if name in missing:
            _update_value(table, key, before.get(name), missing.pop(name))
        elif name in before or name in after or table[key]:
            _remove_key(table, key)
        # What is left is an empty value that epl would not write, such as `archived = false`. It does no harm.
    for name, value in missing.items():
        new_key = SingleKey(name, original=_key_text(name))
        table[new_key] = _new_item(value, inline=isinstance(table, InlineTable))


def _update_value(table: Any, key: str, before: Any, after: Any) -> None:
    item = table[key]
    if is_same(_unwrap(item), after):
        return
    if isinstance(item, dict) and isinstance(after, dict):
        _update_table(item, before or {}, after)
    elif isinstance(item, AoT) and _is_list_of_tables(after):
        _update_tables(item, before, after)
    elif isinstance(item, Array) and isinstance(after, list):
        table[key] = _updated_array(item, before, after)
    else:
        table[key] = _new_item(after, inline=True)


def _update_tables(tables: AoT, before: list[Json], after: list[Json]) -> None:
    """Update a list of tables that each have a header, such as `[[fixes]]`."""
    updated = []
    for position, value in zip(_earlier_positions(before, after), after, strict=True):
        if position is None:
            updated.append(_new_table(value))
        else:
            _update_table(tables[position], before[position], value)
            updated.append(tables[position])
    tables.body[:] = updated


def _updated_array(array: Array, before: list[Any] | None, after: list[Any]) -> Item:
    """Return a bracketed array, such as `[1, 2]`, with its new items. They may be inline tables."""
    before = before or []
    layout = toml_layout.ArrayLayout(array)
    positions = _earlier_positions(before, after)
    items = []
    for position, value in zip(positions, after, strict=True):
        if position is None:
            items.append(_new_item(value, inline=True))
        else:
            items.append(_updated_item(array.item(position), before[position], value))
    return tomlkit.value(layout.render(items, positions))


def _updated_item(item: Item, before: Any, after: Any) -> Item:
    if is_same(item.unwrap(), after):
        return item
    if isinstance(item, InlineTable) and isinstance(after, dict):
        _update_table(item, before, after)
        return item
    if isinstance(item, Array) and isinstance(after, list):
        return _updated_array(item, before, after)
    return _new_item(after, inline=True)


def _earlier_positions(before: list[Any], after: list[Any]) -> list[int | None]:
    """Return for each item of `after` its position in `before`, or None if it is new."""
    old_index_of: dict[int, int] = {}  # by the index in `after`
    # A sync gives new ids to the fixes of a copied file, so an item is also known by the rest of it.
    for identity in (_id_or_value, _value_without_id):
        old_index_of |= _new_pairs(before, after, identity, old_index_of)
    # An item without an id that stands where another stood is that one, changed.
    paired_old = set(old_index_of.values())
    for index, (old, new) in enumerate(zip(before, after, strict=False)):
        both_are_unpaired = index not in old_index_of and index not in paired_old
        if both_are_unpaired and not _id_of(old) and not _id_of(new):
            old_index_of[index] = index
    return [old_index_of.get(new_index) for new_index in range(len(after))]


def _new_pairs(
    before: list[Any], after: list[Any], identity: Callable[[Any], object], paired: dict[int, int]
) -> dict[int, int]:
    """Pair up the remaining items that have the same identity. A pair leads from a new index to an old one."""
    paired_old = set(paired.values())
    free_old_indexes = defaultdict(list)
    for old_index, item in enumerate(before):
        if old_index not in paired_old:
            free_old_indexes[_canonical(identity(item))].append(old_index)
    pairs = {}
    for new_index, item in enumerate(after):
        if new_index in paired:
            continue
        if candidates := free_old_indexes[_canonical(identity(item))]:
            pairs[new_index] = candidates.pop(0)
    return pairs


def _id_of(item: object) -> Json | None:
    if isinstance(item, dict):
        for key in _ID_KEYS:
            if key in item:
                return {key: item[key]}
    return None


def _id_or_value(item: object) -> object:
    return _id_of(item) or item


def _value_without_id(item: object) -> object:
    if not isinstance(item, dict):
        return item
    return {key: value for key, value in item.items() if key not in _ID_KEYS}


def _remove_key(table: Any, key: str) -> None:
    container = table.value if isinstance(table, Table) else table
    if not isinstance(container, Container):  # an inline table, or one that is spread over dotted keys
        del table[key]
        return
    # tomlkit leaves a blank where the key was, and has no call that puts a comment there.
    comments = {}
    for position, (name, item) in enumerate(container.body):
        if name == key:
            comments[position] = _comments_to_keep(item)
    del table[key]
    for position, lines in comments.items():
        if lines:
            container.body[position] = (None, Comment(Trivia(comment="\n".join(lines))))


def _comments_to_keep(item: Item) -> list[str]:
    if isinstance(item, AoT):
        return []
    inside = item.as_string()
    if isinstance(item, Array):
        inside = toml_layout.ArrayLayout(item).render([], [])
    return toml_comments.find_all(f"{inside}\n{item.trivia.comment}")


def _new_item(value: Any, *, inline: bool) -> Item:
    if not inline and isinstance(value, dict):
        return _new_table(value)
    if not inline and _is_list_of_tables(value):
        return AoT([_new_table(each) for each in value], parsed=True)
    return tomlkit.value(_inline_text(value))


def _inline_text(value: Any) -> str:
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline_text, value)) + "]"
    if isinstance(value, dict):
        pairs = [f"{_key_text(key)} = {_inline_text(item)}" for key, item in value.items()]
        return "{ " + ", ".join(pairs) + " }"
    # tomlkit writes escapes that tomllib cannot read, and tomli-w turns CRLF into LF inside a multi-line string.
    line = tomli_w.dumps({"key": value}, multiline_strings="\r" not in str(value))
    return line.removeprefix("key = ").removesuffix("\n")


def _key_text(key: str) -> str:
    return tomli_w.dumps({key: 0}).removesuffix(" = 0\n")


def _new_table(values: Json) -> Table:
    table = tomlkit.table(is_super_table=False)
    _update_table(table, {}, values)
    table.trivia.indent = "\n"
    return table


def _is_list_of_tables(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _unwrap(item: Any) -> object:
    """tomlkit hands out a boolean as it is, and wraps everything else."""
    return item if isinstance(item, bool) else item.unwrap()
