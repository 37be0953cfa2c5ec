"""What a commit did to the names and files that other files depend on."""

from dataclasses import dataclass
from difflib import SequenceMatcher, get_close_matches
from pathlib import PurePosixPath

from benchmarks.faults.names import former_name

from .definitions import Definition, definitions, identifiers
from .history import ChangedFile

RENAMED = "renamed"
MOVED = "moved"
MODULE_MOVED = "module moved"
SIGNATURE = "signature"
DELETED = "deleted"
NEVER_EXISTED = "never existed"
KINDS = (RENAMED, MOVED, MODULE_MOVED, SIGNATURE, DELETED, NEVER_EXISTED)

_CONSTRUCTORS = ("__init__", "constructor")
_LEAST_LIKENESS_OF_A_RENAME = 0.7
# Between these two, a definition may have been renamed or deleted, so it makes no case.
_MOST_LIKENESS_OF_A_DELETION = 0.4
_FEWEST_WORDS_TO_COMPARE = 3

# A file's path after the commit, a method's class, and a name.
Place = tuple[str, str, str]


@dataclass
class Change:
    kind: str
    path: str  # where the thing was defined
    old_name: str
    new_name: str = ""


def changes_in(files: list[ChangedFile]) -> list[Change]:
    before: dict[Place, Definition] = {}
    after: dict[Place, Definition] = {}
    for file in files:
        path = file.new_path or file.old_path
        before |= _by_place(path, file.old_text)
        after |= _by_place(path, file.new_text)
    added = {place: after[place] for place in after if place not in before}

    changes = _moved_modules(files)
    for place, old in before.items():
        path = place[0]
        if place in after:
            changes += _changed_signature(path, old, after[place])
        else:
            changes += _fate(path, old, added)
    return changes


def made_up_changes(files: list[ChangedFile]) -> list[Change]:
    """Return a rename that never happened for each name in the files."""
    changes = []
    for file in files:
        for definition in definitions(file.new_path, file.new_text):
            made_up = former_name(definition.name, snake_case=file.new_path.endswith(".py"))
            if made_up != definition.name:
                changes.append(Change(NEVER_EXISTED, file.new_path, made_up, definition.name))
    return changes


def _by_place(path: str, text: str) -> dict[Place, Definition]:
    return {(path, found.owner, found.name): found for found in definitions(path, text)}


def _moved_modules(files: list[ChangedFile]) -> list[Change]:
    changes = []
    for file in files:
        if file.old_path and file.new_path and _module(file.old_path) != _module(file.new_path):
            changes.append(
                Change(MODULE_MOVED, file.new_path, _module(file.old_path).name, _module(file.new_path).name)
            )
    return changes


def _module(path: str) -> PurePosixPath:
    """Return what an import names, which is the file or its folder."""
    file = PurePosixPath(path)
    if file.suffix == ".go" or file.stem in ("__init__", "index"):
        return file.parent
    return file.with_suffix("")


def _changed_signature(path: str, old: Definition, new: Definition) -> list[Change]:
    if old.parameters == new.parameters:
        return []
    called = old.owner if old.name in _CONSTRUCTORS else old.name
    return [Change(SIGNATURE, path, called, called)]


def _fate(path: str, old: Definition, added: dict[Place, Definition]) -> list[Change]:
    """Tell what became of a definition that is no longer in its place."""
    for new_path, owner, name in added:
        if name == old.name:
            has_moved = not owner and _module(new_path) != _module(path)
            return [Change(MOVED, path, name, name)] if has_moved else []

    likenesses = [(_likeness(old, new), new.name) for new in added.values()]
    likeness, new_name = max(likenesses, default=(0.0, ""))
    if likeness >= _LEAST_LIKENESS_OF_A_RENAME:
        return [Change(RENAMED, path, old.name, new_name)]
    if likeness <= _MOST_LIKENESS_OF_A_DELETION and not _has_namesake(old, added):
        return [Change(DELETED, path, old.name)]
    return []


def _has_namesake(old: Definition, added: dict[Place, Definition]) -> bool:
    """A new name much like the old one may be a rename with a rewritten body."""
    names = [new.name.lower() for new in added.values()]
    return bool(get_close_matches(old.name.lower(), names, cutoff=_LEAST_LIKENESS_OF_A_RENAME))


def _likeness(old: Definition, new: Definition) -> float:
    old_words = identifiers(old.body)
    if len(old_words) < _FEWEST_WORDS_TO_COMPARE:
        return SequenceMatcher(None, old.name + old.body, new.name + new.body).ratio()
    return SequenceMatcher(None, old_words, identifiers(new.body)).ratio()
