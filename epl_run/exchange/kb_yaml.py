"""knowledge_base.yml: read one into the knowledge base, and give one back."""

import json
from contextlib import suppress
from typing import Any

import yaml

from epl_run import redact
from epl_run.model import Json
from epl_run.records import toml_text, yaml_limits
from epl_run.records.plain import Invalid, plain_key
from epl_run.store.kb import book
from epl_run.store.kb.antipattern import Antipattern, from_document, plain_class, to_document
from epl_run.store.kb.classes import CLASSES

# The keys under which a file may list its entries.
_LIST_KEYS = ("entries", "antipatterns", "knowledge_base")
# Keys that epl writes anew, and so does not keep.
_BOOKKEEPING_KEYS = ("version", "highest_number")
# For a field of an entry, the keys that may stand for it, the best first.
_SYNONYMS = {
    "first_seen": ("created_at", "created", "date_added", "added"),
    "last_seen": ("updated_at", "updated", "last_updated"),
    "example_before": ("example_before", "example_bad", "bad_example"),
    "example_after": ("example_after", "example_good", "good_example"),
}


def dumps(entries: list[Antipattern], other_keys: Json) -> str:
    tables = [_without_empty_values(to_document(entry)) for entry in entries]
    document = {"version": book.VERSION, **other_keys, "entries": tables}
    return yaml.safe_dump(document, sort_keys=False, width=120)


def _without_empty_values(table: Json) -> Json:
    return {key: value for key, value in table.items() if value not in (None, [])}


def loads(text: str) -> Any:
    """Return the document with only the types that JSON has."""
    if len(text) > book.MAX_BYTES:
        raise Invalid("", f"larger than the limit of {book.MAX_BYTES:,} bytes for YAML")
    try:
        yaml_limits.check(text)
        document = yaml.safe_load(text)
    except (yaml.YAMLError, ValueError) as error:
        message = str(error).replace('in "<unicode string>",', "at")
        raise Invalid("", " ".join(message.split())) from None
    return json.loads(json.dumps(document, default=_as_text, skipkeys=True))


def _as_text(value: Any) -> str:
    if hasattr(value, "isoformat"):
        return str(value.isoformat()).replace("+00:00", "Z")
    return str(value)


def is_knowledge_base(document: object) -> bool:
    if isinstance(document, dict):
        return any(plain_key(key) in _LIST_KEYS for key in document)
    if isinstance(document, list):
        return not document or _has_title(document[0])
    return False


def _has_title(item: object) -> bool:
    return isinstance(item, dict) and any(plain_key(key) == "title" for key in item)


def add_entries(kb: book.Book, document: Any) -> int:
    """Add the entries that are not there yet, as they are. Return their number."""
    masked = toml_text.map_text(document, redact.mask)
    entries, other_keys = _entries_and_other_keys(masked)
    new_entries = _not_yet_in(kb, entries)

    # Those that can keep their id go first, so that no new id takes a given one.
    taken_ids = {entry.id for entry in kb.entries}

    def needs_new_id(entry: Antipattern) -> bool:
        return not entry.id or entry.id in taken_ids

    for entry in sorted(new_entries, key=needs_new_id):
        kb.add(entry)
    kb.other_keys = other_keys | kb.other_keys
    return len(new_entries)


def _not_yet_in(kb: book.Book, entries: list[Antipattern]) -> list[Antipattern]:
    known_contents = {_content_of(entry) for entry in kb.entries}
    known_names = {(entry.id, entry.title) for entry in kb.entries}
    new_entries = []
    for entry in entries:
        is_known = _content_of(entry) in known_contents or (entry.id, entry.title) in known_names
        if not is_known:
            new_entries.append(entry)
    return new_entries


def _content_of(entry: Antipattern) -> tuple[str, ...]:
    return entry.class_, entry.language, entry.title, entry.description


def _entries_and_other_keys(document: Any) -> tuple[list[Antipattern], Json]:
    """Return the entries at any depth of a document, and the keys beside them that epl does not know."""
    if isinstance(document, list):
        return [_entry(item, f"entries[{number}]") for number, item in enumerate(document, start=1)], {}

    entries: list[Antipattern] = []
    other_keys: Json = {}
    for key, value in document.items():
        if plain_key(key) in _LIST_KEYS:
            inner_entries, inner_keys = _entries_and_other_keys(_inner_document(key, value))
            entries += inner_entries
            other_keys |= inner_keys
        elif plain_key(key) not in _BOOKKEEPING_KEYS:
            other_keys[key] = value
    return entries, other_keys


def _inner_document(key: str, value: object) -> Json | list[Any]:
    """Return what stands under a key such as `entries`, as a list or as a knowledge base of its own."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict):
        raise Invalid(key, "expected a list of entries")
    if is_knowledge_base(value):
        return value
    return _ungrouped(value)


def _ungrouped(table: Json) -> list[Any]:
    """List the entries that stand under their ids, or in lists under their class or language."""
    items = []
    for name, value in table.items():
        if isinstance(value, list):
            field = "class" if plain_class(name) in CLASSES else "language"
            items += [_with_default(item, field, name) for item in value]
        else:
            items.append(_with_default(value, "id", name))
    return items


def _with_default(item: object, field: str, value: str) -> object:
    if isinstance(item, dict):
        return {field: value} | item
    return item  # it is refused later, with its place in the list


def _entry(item: object, where: str) -> Antipattern:
    """Read one entry. Keys of other names stay as they are, and also fill in the fields that they plainly mean."""
    entry = from_document(item, where)
    unknown_keys = _unknown_keys_of(entry)
    for field, synonyms in _SYNONYMS.items():
        value = _first_given(unknown_keys, synonyms)
        if isinstance(value, str) and not getattr(entry, field):
            with suppress(Invalid):
                entry = from_document(to_document(entry) | {field: value}, where)
    return entry


def _unknown_keys_of(entry: Antipattern) -> Json:
    """Return them in their plain spelling, with `example: {bad: ...}` also as `example_bad`."""
    keys = {plain_key(key): value for key, value in entry.extra.items()}
    example = keys.get("example")
    if isinstance(example, dict):
        for key, value in example.items():
            keys[f"example_{key}"] = value
    return keys


def _first_given(table: Json, keys: tuple[str, ...]) -> object:
    for key in keys:
        if value := table.get(key):
            return value
    return None
