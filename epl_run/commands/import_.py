"""Import an errors.json, a backup of epl, a knowledge_base.yml or a SARIF report. A bad file changes nothing.

examples:
  epl import errors.json
  epl import backup.toml
  epl import results.sarif
"""

import argparse
import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from epl_run import config, redact
from epl_run.exchange import backup, importing, intake, kb_yaml, state_file
from epl_run.kb import habits
from epl_run.kb.sarif import results as sarif
from epl_run.model import Json, Pattern
from epl_run.options.flags import add_json, add_yes
from epl_run.problems import BadUsage, Problem
from epl_run.project import Project
from epl_run.records import dates, toml_text
from epl_run.records.plain import Invalid, from_plain, plain_key
from epl_run.store import pattern_file, whole_store
from epl_run.store.kb import book
from epl_run.store.opening import open_store
from epl_run.system import files
from epl_run.views import as_json, indexing, screen
from epl_run.views.text import plural, remark

SKILL_FILE = "~/.claude/skills/error-pattern-learner/state/errors.json"
# How the outcomes of `intake.take_in` are worded, after the number that were added.
_OTHER_OUTCOMES = {
    "updated": "updated",
    "unchanged": "there already",
    "forgotten": "skipped, as you had forgotten them",
}


class Result(NamedTuple):
    sentence: str
    json: Json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help=f"- for standard input; by default {SKILL_FILE}")
    add_yes(parser)
    add_json(parser)


def execute(options: argparse.Namespace) -> None:
    path = options.file or _offer_skill_file(options.yes)
    try:
        with screen.working(f"Reading {path}"):
            document = importing.document_in(path)
        result = _import(document, path)
    except Invalid as error:
        raise Problem(f"{path}: {error}; nothing was changed") from None
    if options.json:
        as_json.show(result.json)
    else:
        screen.say(result.sentence)


def _offer_skill_file(yes: bool) -> str:
    path = os.path.expanduser(SKILL_FILE)
    if not os.path.isfile(path):
        raise BadUsage(f"give a file to import; there is none at {SKILL_FILE}")
    if not yes and not screen.can_ask():
        raise Problem(f"found {path}; add --yes to import it")
    screen.confirm(f"Import {path}?", yes)
    return path


def _import(document: Any, path: str) -> Result:
    if sarif.is_report(document):
        return _import_findings(document)
    if backup.is_backup(document):
        return _import_backup(document, path)
    if isinstance(document, dict) and "patterns" in map(plain_key, document):
        return _import_state_file(document, path)
    if kb_yaml.is_knowledge_base(document):
        return _import_knowledge_base(document)
    if isinstance(document, list):
        return _import_state_file({"patterns": document}, path)
    raise Invalid("", "it has no `patterns`, `entries` or SARIF `runs`, so epl does not know what it is")


def _import_backup(document: Json, path: str) -> Result:
    saved = backup.from_document(pattern_file.without_version(document, path, backup.VERSION))
    result = _import_patterns(saved.patterns, len(saved.patterns), backup.comment_sources(saved))
    for name in backup.restore_the_rest(saved, open_store()):
        remark(f"you have a {name} already, so the backup's was not restored")
    return result


def _import_knowledge_base(document: Any) -> Result:
    with book.changing() as kb:
        added = kb_yaml.add_entries(kb, document)
    return Result(f"Added {plural(added, 'entry', 'entries')} to the knowledge base.", {"kind": "kb", "added": added})


def _import_state_file(document: Json, path: str) -> Result:
    content = pattern_file.without_version(document, path, state_file.VERSION)
    header = {plain_key(key): value for key, value in content.items()}
    entries = from_plain(list[object], header.pop("patterns"), "patterns")
    updated_text = from_plain(str, header.pop("updated_at", None) or "", "updated_at")
    updated_at = dates.plain_date(updated_text, "updated_at", day_first=True)
    result = _import_patterns(state_file.patterns_in(entries), len(entries), {})
    _remember_header(header, updated_at)
    return result


def _remember_header(header: Json, updated_at: str | None) -> None:
    """What an earlier file said stays, but for the date, where the later counts."""
    known = backup.load_header()
    update_dates = [date for date in (updated_at, known.get("updated_at")) if date]
    combined = header | known | {"updated_at": max(update_dates, default=None)}
    masked = toml_text.map_text(combined, redact.mask)
    if masked != known:
        files.write(backup.header_path(), json.dumps(masked, default=str).encode())


def _import_patterns(patterns: Iterable[Pattern], number: int, comments_from: Mapping[str, str]) -> Result:
    steps = 2 * number  # each is checked, and then stored
    with screen.progress("Importing", steps) as advance:
        checked = []
        for pattern in patterns:
            checked.append(intake.checked(pattern))
            advance(1)
        store = open_store()
        counts = intake.store_patterns(store, checked, comments_from, advance)
    whole_store.prepare(store, indexing.progress)
    clauses = [f"Added {plural(counts['added'], 'pattern')}"]
    as_data: Json = {"kind": "patterns", "added": counts["added"]}
    for outcome, wording in _OTHER_OUTCOMES.items():
        as_data[outcome] = counts[outcome]
        if counts[outcome]:
            clauses.append(f"{counts[outcome]:,} {wording}")
    return Result("; ".join(clauses) + ".", as_data)


def _import_findings(document: Json) -> Result:
    project = Project.here()
    found, unreadable = sarif.findings(document, project)
    if unreadable:
        remark(f"skipped {plural(len(unreadable), 'result')} with no message and no rule, from {unreadable[0]} on")
    is_private = project.is_among(config.load().local_only_projects)
    tools = sorted({sighting.tool for sighting in found})
    findings = habits.Findings(project, f"import {tools}", found, passed=False, gives_examples=not is_private)
    outcome = habits.observe(findings)
    if outcome.without_room:
        remark(f"the knowledge base is full, so {len(outcome.without_room)} got no entry; see `epl kb remove`")
    created = [entry.id for entry in outcome.created]
    matched = [entry.id for entry in outcome.matched]
    new_entries = plural(len(created), "new entry", "new entries")
    return Result(
        f"Read {plural(len(found), 'finding')}: {new_entries}, {len(matched)} counted again.",
        {
            "kind": "findings",
            "findings": len(found),
            "created": created,
            "matched": matched,
            "skipped": len(unreadable),
        },
    )
