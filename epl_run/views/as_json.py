"""Records as the JSON that scripts rely on. Keys may be added here, and never renamed or removed."""

import json
from collections.abc import Sequence

from epl_run.model import Error, Fix, Json, Pattern, Run, Suggestion, total
from epl_run.signatures.signature import signature
from epl_run.system import clock
from epl_run.views.headlines import commit_subject
from epl_run.views.text import output

MAX_INDENTED = 1000  # records; indenting uses a far slower encoder


def show(document: object, *, is_long: bool = False) -> None:
    """Print the document, indented unless it is long. The length of a list is noticed here."""
    if isinstance(document, list) and len(document) > MAX_INDENTED:
        is_long = True
    indent = None if is_long else 2
    output(json.dumps(document, indent=indent, default=str))


def fix(owner: Pattern, record: Fix) -> Json:
    return {
        "id": owner.fix_id(record),
        "summary": record.summary,
        "diff": record.diff,
        "files": record.files,
        "commands": record.commands,
        "command_folders": [command.stored_folder or None for command in record.placed_commands],
        "warning": _warning_of_stored(record),
        "learned_at": record.learned_at,
        "worked": total(record.worked),
        "failed": total(record.failed),
        "source": record.source,
        "project": record.project,
        "project_id": record.project_id,
        "kind": record.kind,
        "example": record.example or None,
        "commit_subject": commit_subject(record),
        "tried": record.tried,
        "proven": record.proven,
        "notes": record.notes,
        "full_diff": record.full_diff or record.diff,
    }


def _warning_of_stored(record: Fix) -> str | None:
    if not record.commands:
        return None
    from epl_run.toolchains.cautions import warning_of

    return warning_of(record.placed_commands)


def pattern(record: Pattern) -> Json:
    fix_summary = None
    fix_example = None
    if usual_fix := record.usual_fix:
        fix_summary = usual_fix.summary
        fix_example = usual_fix.example or None
    return {
        "id": record.id,
        "uid": record.uid,
        "category": record.category,
        "error_normalized": record.error_normalized,
        "error_raw_example": record.error_raw_example,
        "error_code": record.error_code,
        "fix_summary": fix_summary,
        "fix_example": fix_example,
        "command": record.command,
        "file_types": record.file_types,
        "language": record.language,
        "framework": record.framework,
        "occurrence_count": record.occurrence_count,
        "first_seen": record.first_seen,
        "last_seen": record.last_seen,
        "tags": record.tags,
        "archived": record.archived,
        "went_away": total(record.went_away),
        "fixes": [fix(record, each) for each in record.fixes],
    }


def error(record: Error) -> Json:
    return {
        "message": record.message,
        "normalized": signature(record.message).normalized,
        "code": record.code,
        "category": record.category,
        "file": record.file,
        "line": record.line,
        "column": record.column,
        "test": record.test,
        "tool": record.tool,
    }


def suggestion(record: Suggestion) -> Json:
    from epl_run.views.advice import warning_of, with_warning

    return {
        "id": record.pattern.id,
        "confidence": record.confidence,
        "matched_on": record.matched_on,
        "learned_for": record.learned_for,
        "fix": fix(record.pattern, record.fix),
        "shown": record.shown,
        "advice": with_warning(record),
        "patch": record.patch,
        "commands": record.commands,
        "warning": warning_of(record),
        "doubt": record.doubt,
        "guess": record.is_guess,
    }


def report(run: Run | None, suggestions: Sequence[Suggestion]) -> Json:
    return _run(run) | {"suggestions": [suggestion(each) for each in suggestions]}


def _run(run: Run | None) -> Json:
    if run is None:
        return {"command": [], "cwd": None, "started_at": None, "exit_code": None, "errors": []}
    started_at = None
    if run.started:  # the text given to `epl search` has no time
        started_at = clock.stamp(run.started)
    return {
        "command": run.command,
        "cwd": run.cwd,
        "started_at": started_at,
        "exit_code": run.exit_code,
        "errors": [error(each) for each in run.errors],
    }
