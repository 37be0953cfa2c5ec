"""Find stored text that today's rules would mask, and mask it when asked to.

The copies of source in open cycles and in the undo log are left out: they have to be exact, and they expire.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import NamedTuple

from epl_run import redact
from epl_run.model import Pattern
from epl_run.project import Project
from epl_run.records import encoding
from epl_run.store import (
    catalog,
    cycles,
    database,
    guardrail_file,
    guardrail_state,
    history_scrubbing,
    last_passes,
    remasking,
    shared,
    typed_commands,
)
from epl_run.store.kb import book, habit_counts
from epl_run.store.patterns import PatternStore
from epl_run.store.remasking import Known
from epl_run.system import files, places

_MAX_LEAD = 50

_Lock = Callable[[], AbstractContextManager[object]]

_FOLDERS_OF_JSON: dict[str, _Lock] = {"last": nullcontext, "shared": nullcontext, "findings": habit_counts.locked}


class Holder(NamedTuple):
    """A part of the store that holds a secret."""

    name: str
    excerpts: list[str]  # the lines that would change, as they would read
    scrub: Callable[[], None]
    pattern: Pattern | None = None


class _File(NamedTuple):
    path: str
    masked: Callable[[str, Known], str]
    locked: _Lock = nullcontext


def holders(store: PatternStore) -> list[Holder]:
    known = remasking.secrets_of(store.all())
    found = []
    for pattern_id in store.ids():
        file = _File(store.path(pattern_id), remasking.toml_file, store.writing)
        if holder := _as_holder(known, file):
            found.append(holder._replace(name=pattern_id, pattern=store.get(pattern_id)))
    found += filter(None, map(partial(_as_holder, known), _other_files()))
    if texts := history_scrubbing.masked_texts(known):
        excerpts = _newly_masked("", f"[{','.join(texts)}]")
        found.append(Holder("the history", excerpts, partial(history_scrubbing.scrub, known)))
    return found


def scrub(store: PatternStore, found: list[Holder]) -> None:
    for holder in found:
        holder.scrub()
    # These are made from what has just been scrubbed, or cannot be searched.
    last_passes.forget_all()
    files.remove(guardrail_state.cache_path())
    for name in ("index.db", "history.db"):
        files.remove(places.state(name + database.SET_ASIDE))
    store.refresh()
    scrub_indexes()


def scrub_indexes() -> None:
    """No holder names a secret that has been taken out of its file by hand, and is left only in an index."""
    shared.drop_indexes()
    catalog.erase_outdated_text()


def holds_a_secret(toml_path: str) -> bool:
    return _as_holder((), _File(toml_path, remasking.toml_file)) is not None


def _other_files() -> Iterator[_File]:
    yield _File(book.path(), remasking.toml_file, book.locked)
    yield _File(guardrail_state.source_path(), remasking.toml_file, guardrail_file.locked)
    yield _File(places.data("imported.json"), remasking.json_file)
    yield _File(places.state("habits.json"), remasking.json_file, habit_counts.locked)
    for name in ("epl.log", "epl.log.old"):
        yield _File(places.state(name), redact.mask)
    for folder, lock in _FOLDERS_OF_JSON.items():
        for name in files.names_in(places.state(folder)):
            if name.endswith(".json"):
                yield _File(places.state(folder, name), remasking.json_file, lock)

    open_cycles = cycles.everywhere()
    for cycle in open_cycles:
        yield _File(cycles.record_path(cycle.folder), remasking.json_file, partial(cycles.locked, cycle.project))
    for root in sorted({cycle.root for cycle in open_cycles}):
        yield _File(typed_commands.path(Project(root)), typed_commands.masked)


def _as_holder(known: Known, file: _File) -> Holder | None:
    text = _text_of(file.path)
    masked = file.masked(text, known) if text else text
    if masked == text:
        return None
    return Holder(file.path, _newly_masked(text, masked), partial(_scrub_file, known, file))


def _scrub_file(known: Known, file: _File) -> None:
    with file.locked():
        if text := _text_of(file.path):
            files.write(file.path, file.masked(text, known).encode(errors="surrogateescape"), durable=True)


def _text_of(path: str) -> str:
    return encoding.decode(files.read(path) or b"")


def _newly_masked(before: str, after: str) -> list[str]:
    """Return the lines that masking has changed, each from a little before its first mask."""
    known_lines = set(remasking.lines_in(before))
    excerpts = []
    for line in remasking.lines_in(after):
        if redact.MASK in line and line not in known_lines:
            lead, mask, rest = line.strip().partition(redact.MASK)
            if len(lead) > _MAX_LEAD:
                lead = "…" + lead[-_MAX_LEAD:]
            excerpts.append(lead + mask + rest)
    return list(dict.fromkeys(excerpts))
