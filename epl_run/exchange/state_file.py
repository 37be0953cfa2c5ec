"""errors.json, the state file of the error-pattern-learner skill: patterns from it, and to it."""

import hashlib
import re
from collections.abc import Iterator
from typing import Any

from epl_run.model import Fix, Json, Pattern, Tally, total
from epl_run.records import dates
from epl_run.records.plain import Invalid, from_plain, plain_key, to_plain
from epl_run.store import pattern_file

VERSION = 1
# What `epl export` adds or spells otherwise than a pattern's own file does.
_DERIVED = ("fix_summary", "fix_example", "occurrence_count", "went_away", "went_away_by_machine", "seen_by_machine")
_FIX_DERIVED = ("id", "worked", "failed", "worked_by_machine", "failed_by_machine", "project_path", "warning")
_IMPORTED = "imported"  # stands for a machine in the counts, so that one file on two machines counts once
_UID_LENGTH = 24
_MAX_ID_SHOWN = 40

_HANDLE = r"(?i)err-\d+"  # ERR-001
_TYPESCRIPT_CODE = r"TS\d{4,5}"  # error TS2304: Cannot find name 'Theme'.
_RUST_CODE = r"(?<=error\[)E\d{4}"  # error[E0425]: cannot find value `total` in this scope
_ERROR_CODE = rf"\b(?:{_TYPESCRIPT_CODE}|{_RUST_CODE})\b"


def entry_of(pattern: Pattern, public: Json) -> Json:
    """Return a pattern's entry: `public`, which is what `--json` shows, and what an import needs to lose nothing."""
    fixes = [_fix_entry(fix, public_fix) for fix, public_fix in zip(pattern.fixes, public["fixes"], strict=True)]
    return {
        **public,
        "scope": pattern.scope,
        "local_only": pattern.local_only,
        "merged_uids": pattern.merged_uids,
        "seen_by_machine": pattern.seen,
        "went_away_by_machine": pattern.went_away,
        "fixes": fixes,
        **pattern.extra,
    }


def _fix_entry(fix: Fix, public: Json) -> Json:
    return {
        **to_plain(fix._replace(project_path=None)),
        **public,
        "worked_by_machine": fix.worked,
        "failed_by_machine": fix.failed,
        "full_diff": fix.full_diff,
        "command_folders": fix.command_folders,  # as stored: a pattern's file has no null
    }


def patterns_in(entries: list[Any]) -> Iterator[Pattern]:
    """Yield the pattern of each entry, or raise Invalid with the name of the entry at fault."""
    tables = []
    for number, entry in enumerate(entries, start=1):
        tables.append(from_plain(dict[str, object], entry, f"patterns[{number}]"))
    day_first = dates.is_day_first(_dates_in(tables))

    taken_uids = set()
    for number, table in enumerate(tables, start=1):
        try:
            pattern = _pattern(table, day_first)
            if pattern.uid in taken_uids:  # the same id and error twice
                pattern = _pattern(table | {"uid": _uid(pattern.uid, number)}, day_first)
        except Invalid as error:
            raise Invalid(_entry_name(number, table), str(error)) from None
        taken_uids.add(pattern.uid)
        yield pattern


def _dates_in(tables: list[Json]) -> Iterator[object]:
    for table in tables:
        for key, value in table.items():
            if key.lower().endswith("seen"):
                yield value


def _entry_name(number: int, table: Json) -> str:
    for key, value in table.items():
        if plain_key(key) == "id":
            return f"pattern {number} ({str(value)[:_MAX_ID_SHOWN]})"
    return f"pattern {number}"


def _pattern(table: Json, day_first: bool | None) -> Pattern:
    """Read one entry. `table` has its keys as the file spells them, and `given` in their plain spelling."""
    given = {plain_key(key): value for key, value in table.items() if value is not None}
    _check_required(given)
    summary = from_plain(str, given.get("fix_summary", ""), "fix_summary")
    example = from_plain(str, given.get("fix_example", ""), "fix_example")
    count = from_plain(int, given.get("occurrence_count", 1), "occurrence_count")
    if count < 0:
        raise Invalid("occurrence_count", "must not be negative")

    pattern = pattern_file.from_document(_pattern_document(table, given, summary), day_first)
    pattern = _with_summarized_fix(pattern, summary, example)
    pattern = _seen_at_least(pattern, count)

    error_code = pattern.error_code or None
    is_from_epl = "uid" in given  # then it has a code if its error had one
    if not error_code and not is_from_epl:
        error_code = _error_code_in(pattern.error_raw_example)
    return pattern._replace(error_code=error_code)


def _check_required(given: Json) -> None:
    if _is_blank(given, "category"):
        raise Invalid("", "category is missing")
    for name in ("error_normalized", "error_raw_example"):
        if name not in given:
            raise Invalid("", f"{name} is missing")
    if "fixes" not in given and _is_blank(given, "fix_summary"):
        raise Invalid("", "fix_summary is missing")


def _is_blank(given: Json, name: str) -> bool:
    return not str(given.get(name, "")).strip()


def _pattern_document(table: Json, given: Json, summary: str) -> Json:
    """Return the entry as a pattern's own file would have it."""
    handle = str(given.get("id", "")).strip()
    if re.fullmatch(_HANDLE, handle):
        handle = handle.lower()
    fixes = from_plain(list[dict[str, object]], given.get("fixes", []), "fixes")
    translated = {
        "id": handle,
        "uid": given.get("uid") or _uid(handle or summary, given["error_normalized"]),
        "seen": given.get("seen_by_machine"),
        "went_away": given.get("went_away_by_machine"),
        "fixes": [_fix_document(fix) for fix in fixes],
        "project_path": None,
    }
    return _without_keys(table, (*_DERIVED, *translated)) | translated


def _fix_document(table: Json) -> Json:
    given = {plain_key(key): value for key, value in table.items()}
    tallies = {"worked": _tally(given, "worked"), "failed": _tally(given, "failed")}
    return _without_keys(table, _FIX_DERIVED) | tallies


def _tally(given: Json, name: str) -> Tally:
    by_machine: Tally | None = given.get(f"{name}_by_machine")
    if by_machine:
        return by_machine
    if count := given.get(name):
        return {_IMPORTED: count}
    return {}


def _without_keys(table: Json, plain_keys: tuple[str, ...]) -> Json:
    return {key: value for key, value in table.items() if plain_key(key) not in plain_keys}


def _with_summarized_fix(pattern: Pattern, summary: str, example: str) -> Pattern:
    """Add the fix that `fix_summary` and `fix_example` describe, unless the entry lists it under `fixes`."""
    if not summary or any(fix.summary == summary for fix in pattern.fixes):
        return pattern
    commands = []
    if example.startswith("Ran:"):
        commands.append(example.removeprefix("Ran:").strip())
    fix = Fix(
        summary,
        uid=_uid(pattern.uid, summary),
        example=example,
        source="imported",
        commands=tuple(commands),
        learned_at=pattern.last_seen,
    )
    return pattern.with_fix(fix)


def _seen_at_least(pattern: Pattern, count: int) -> Pattern:
    uncounted = count - total(pattern.seen)
    if uncounted <= 0:
        return pattern
    imported = pattern.seen.get(_IMPORTED, 0) + uncounted
    return pattern._replace(seen=pattern.seen | {_IMPORTED: imported})


def _error_code_in(message: str) -> str | None:
    if match := re.search(_ERROR_CODE, message):
        return match.group()
    return None


def _uid(*parts: object) -> str:
    """Make a uid from an entry's own text, so that importing it again, here or elsewhere, gives the same."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:_UID_LENGTH]
