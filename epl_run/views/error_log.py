"""The error log as text or Markdown, and an entry in the editor. Records come from `error_log.records_of`."""

from collections.abc import Sequence

from epl_run.insights import log_corrections
from epl_run.insights.wording import duration
from epl_run.model import Json
from epl_run.problems import Problem
from epl_run.records import toml_text
from epl_run.records.plain import Invalid
from epl_run.views import markdown
from epl_run.views.text import output


def show(records: Sequence[Json], left_out: int, *, log_is_empty: bool) -> None:
    from epl_run.views.insights import with_commands_whole
    from epl_run.views.screen import fields, say, text

    if left_out:
        say(text(f"{left_out:,} earlier entries are not shown; see --limit and --since.", "dim"), "")
    for position, record in enumerate(records):
        if position > 0:
            say("")
        say(text(record["id"], "bold cyan"))
        prevention = with_commands_whole(record["prevention"] or "")
        say(fields(_fields(record) | {"Prevention": prevention}), indent=2)
    if log_is_empty:
        say("The log is empty: no command has failed under epl.")
    elif not records:
        say("No entry is from that time and project.")


def show_markdown(records: Sequence[Json]) -> None:
    output("# Error log")
    for record in records:
        output(f"\n## {record['id']}\n")
        for name, value in _fields(record).items():
            if value:
                output(f"- {name}: {markdown.inline(value)}")


def _fields(record: Json) -> dict[str, str | None]:
    return {
        "Date": record["date"],
        "Command": _command(record),
        "Severity": record["severity"],
        "Taxonomy": record["taxonomy"],
        "What happened": _what_happened(record),
        "Root cause": _root_cause(record),
        "Tried": "; ".join(record["tried"]),
        "Resolution": _resolution(record),
        "Time lost": _time_lost(record),
        "Prevention": record["prevention"],
    }


def _command(record: Json) -> str | None:
    if not record["command"]:
        return None
    return f"{record['command']} (in {record['project']})"


def _what_happened(record: Json) -> str:
    what_happened: str = record["what_happened"] or "(forgotten)"
    if record["seen_before"]:
        what_happened += " (seen before)"
    return what_happened


def _root_cause(record: Json) -> str | None:
    root_cause: str | None = record["root_cause"]
    if record["needs_root_cause"]:
        return f'not given yet; add it with: epl log edit {record["id"]} --root-cause "..."'
    return root_cause


def _resolution(record: Json) -> str | None:
    resolution: str | None = record["resolution"]
    if not resolution and record["seconds_lost"] is None:
        return "not passed since"
    return resolution


def _time_lost(record: Json) -> str | None:
    if record["seconds_lost"] is None:
        return None
    return duration(record["seconds_lost"])


def corrections_from_editor(record: Json) -> Json:
    """Open the entry in the editor, and return the fields that the person changed."""
    from epl_run.views.editor import edited

    editable = {}
    for name in log_corrections.FIELDS:
        value = record[name]
        editable[name] = "" if value is None else value  # TOML has no null
    data = edited(f"{record['id']}.toml", toml_text.dumps(editable), _check_edit)
    corrections = log_corrections.checked(toml_text.loads(data or b""))
    return {name: value for name, value in corrections.items() if value != record[name]}


def _check_edit(data: bytes, path: str) -> None:
    try:
        log_corrections.checked(toml_text.loads(data))
    except Invalid as error:
        raise Problem(f"{path}: {toml_text.with_line(error, data)}") from None
