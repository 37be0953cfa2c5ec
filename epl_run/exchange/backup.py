"""The full backup: everything in the store that cannot be made again, as one TOML document."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from epl_run import redact
from epl_run.model import Json, Pattern
from epl_run.problems import Problem
from epl_run.records import encoding, toml_comments, toml_text
from epl_run.records.plain import Invalid, from_plain, to_plain
from epl_run.store import guardrail_file, guardrail_state, hand_copies, history, pattern_file, remasking
from epl_run.store.forgetting import remove_traces
from epl_run.store.kb import book
from epl_run.store.patterns import PatternStore
from epl_run.store.whole_store import Outgoing
from epl_run.system import clock, files, places

VERSION = 1
KIND = "epl backup"
MAX_QUOTED_ID_LENGTH = 40


def header_path() -> str:
    """This file holds what imported state files said besides their patterns, for `epl export` to give back."""
    return places.data("imported.json")


def load_header() -> Json:
    with suppress(ValueError):
        return from_plain(dict[str, object], json.loads(files.read(header_path()) or b""))
    return {}


# These go in as text, so that comments and order survive.
_FILES: dict[str, Callable[[], str]] = {
    "config.toml": places.config_file,
    "knowledge_base.toml": book.path,
    "guardrails.toml": guardrail_state.source_path,
    "imported.json": header_path,
}


class Backup(NamedTuple):
    patterns: list[Pattern]
    comments: dict[str, str]  # by uid, without their places: all that the first release writes or reads
    commented_files: dict[str, str]  # by uid, the text of each pattern's file that has comments
    forgotten: list[str]
    files: dict[str, str]
    history: dict[str, list[str]]  # by table, a row a line
    warnings: dict[str, str]  # by guardrail, what came of each


def dumps(store: PatternStore, outgoing: Outgoing) -> bytes:
    patterns, known, without_comments = outgoing
    comments = {}
    commented_files = {}
    for pattern in patterns:
        if pattern.id in without_comments:
            continue
        text = store.text_of(pattern.id)
        if toml_comments.find_all(text):
            commented_files[pattern.uid] = remasking.toml_file(text, known)
            comments[pattern.uid] = toml_text.comments_in(commented_files[pattern.uid].encode())
    backup = Backup(
        patterns=patterns,
        comments=comments,
        commented_files=commented_files,
        forgotten=sorted(store.forgotten()),
        files=_texts_of_files(known),
        history=history.dump(known),
        warnings=_warnings(),
    )
    return toml_text.dumps({"version": VERSION, "kind": KIND, "made_at": clock.stamp()} | to_plain(backup))


def _texts_of_files(known: remasking.Known) -> dict[str, str]:
    texts = {}
    for name, path_of in _FILES.items():
        if data := files.read(path_of()):
            texts[name] = _masked(name, encoding.decode(data), known)
    return texts


def _masked(name: str, text: str, known: remasking.Known = ()) -> str:
    if name == "config.toml":
        return text  # epl captures nothing into it, and a mask would break a format's expression
    return remasking.json_file(text, known) if name.endswith(".json") else remasking.toml_file(text, known)


def _warnings() -> dict[str, str]:
    with suppress(Problem):  # a file with a typo still goes in as text
        return {
            each.id: guardrail_state.record_of(each.id).letters.decode(errors="replace")
            for each in guardrail_file.load()
        }
    return {}


def is_backup(document: object) -> bool:
    return isinstance(document, dict) and str(document.get("kind", "")).lower() == KIND


def from_document(document: Json) -> Backup:
    patterns = _patterns_in(document)
    empty: Json = {"comments": {}, "commented_files": {}, "forgotten": [], "files": {}, "history": {}, "warnings": {}}
    backup = from_plain(Backup, empty | document | {"patterns": []})
    history.check_dump(backup.history)
    return backup._replace(patterns=patterns)


def _patterns_in(document: Json) -> list[Pattern]:
    entries = from_plain(list[dict[str, object]], document.get("patterns", []), "patterns")
    patterns: dict[str, Pattern] = {}
    for number, entry in enumerate(entries, 1):
        try:
            pattern = pattern_file.from_document(entry)
        except Invalid as error:
            handle = str(entry.get("id"))[:MAX_QUOTED_ID_LENGTH]
            raise Invalid(f"pattern {number} ({handle})", str(error)) from None
        if pattern.uid in patterns:  # an older epl wrote a copied file with its original's uids
            pattern = hand_copies.as_pattern_of_its_own(pattern)
        patterns[pattern.uid] = pattern
    return list(patterns.values())


def comment_sources(backup: Backup) -> dict[str, str]:
    """Return, by uid, the text that a restored pattern's file takes its comments from."""
    sources = {uid: toml_text.comments_in(text.encode(errors="replace")) for uid, text in backup.comments.items()}
    for uid, text in backup.commented_files.items():
        plain_text = encoding.decode(text.encode(errors="replace"))
        sources[uid] = toml_comments.masked(plain_text, redact.mask)
    return sources


def restore_the_rest(backup: Backup, store: PatternStore) -> list[str]:
    """Restore all but the patterns. Return the files that were left as they are, since the store has its own."""
    _restore_forgotten(backup, store)
    history.restore(backup.history)
    not_restored = _restore_files(backup)
    _remove_traces_of_forgotten(backup, store.forgotten())
    return not_restored


def _restore_forgotten(backup: Backup, store: PatternStore) -> None:
    """Mark as forgotten what the backup lists, except for what this store holds."""
    with store.writing():
        names = {name for name in backup.forgotten if name.isprintable()}
        for pattern in store.all():
            names -= {pattern.id, *pattern.uids}
            names -= {fix.uid for fix in pattern.fixes}
        store.mark_forgotten(sorted(names - store.forgotten()))


def _restore_files(backup: Backup) -> list[str]:
    not_restored = []
    for name, path_of in _FILES.items():
        text = backup.files.get(name)
        if not text:
            continue
        text = _masked(name, text)
        path = path_of()
        if not os.path.exists(path):
            files.write(path, text.encode(errors="replace"), durable=True)
            if name == "guardrails.toml":
                _restore_warnings(backup)
        elif _masked(name, encoding.decode(files.read(path) or b"")) != text:
            not_restored.append(name)
    return not_restored


def _restore_warnings(backup: Backup) -> None:
    for guardrail_id, letters in backup.warnings.items():
        guardrail_state.delete_record(guardrail_id)
        guardrail_state.add_to_record(guardrail_id, letters.encode(errors="replace"))


def _remove_traces_of_forgotten(backup: Backup, forgotten: set[str]) -> None:
    """The backup's history and files may hold the text of what was forgotten since."""
    patterns = [pattern for pattern in backup.patterns if pattern.uid in forgotten]
    single_fixes = []
    for pattern in backup.patterns:
        single_fixes += [(pattern, fix) for fix in pattern.fixes if fix.uid in forgotten]
    if patterns or single_fixes:
        remove_traces(patterns, single_fixes)
