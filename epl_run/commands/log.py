"""Show the error log, an entry for every cycle, or correct an entry.

examples:
  epl log --since 7d
  epl log --format markdown > ERRORS.md
  epl log edit ERR-2026-1225-001 --root-cause "The schema had changed"
"""

import argparse

from epl_run.insights import error_log, history, log_corrections
from epl_run.insights.history import History
from epl_run.model import Json
from epl_run.options import period
from epl_run.options.flags import add_format
from epl_run.problems import BadUsage
from epl_run.records.plain import Invalid
from epl_run.store.history_reports import Reader
from epl_run.views import as_json
from epl_run.views import error_log as view
from epl_run.views.text import one_line, output

SHOWN_BY_DEFAULT = 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=["edit"], help="with no other option, in $EDITOR")
    parser.add_argument("id", nargs="?", metavar="ID")
    period.configure(parser)
    parser.add_argument("--limit", type=int, metavar="N", help=f"the latest N entries (as text, {SHOWN_BY_DEFAULT})")
    add_format(parser, "text", "markdown")
    for name in log_corrections.FIELDS:
        flag = "--" + name.replace("_", "-")
        parser.add_argument(flag, metavar="TEXT", help="with edit: its new value")


def execute(options: argparse.Namespace) -> None:
    if options.action == "edit":
        _edit(options)
    else:
        history.read(lambda reader: _show(reader, options))


def _show(reader: Reader, options: argparse.Namespace) -> None:
    chosen = History(reader, period.chosen(options, reader))
    found = chosen.cycles
    if options.limit:
        shown = found[-options.limit :]
    elif options.format == "text":
        shown = found[-SHOWN_BY_DEFAULT:]
    else:
        shown = found
    records = error_log.records_of(chosen, shown)
    if options.format == "json":
        as_json.show(records)
    elif options.format == "markdown":
        view.show_markdown(records)
    else:
        view.show(records, left_out=len(found) - len(shown), log_is_empty=not chosen.all_cycles)


def _edit(options: argparse.Namespace) -> None:
    if not options.id:
        raise BadUsage("name the entry to edit, as in `epl log edit ERR-2026-1225-001`")
    entry, record = history.read(lambda reader: error_log.find(History(reader), options.id))
    corrections = _corrections(record, options)
    log_corrections.save(entry, corrections)
    if corrections.get("severity") == "critical":
        from epl_run.guardrails import recurring

        recurring.learn_from_first_error(entry.text("fingerprint"), is_due=True)

    if options.format == "json":
        as_json.show(record | corrections)
    elif corrections:
        changed_fields = one_line(", ".join(corrections))
        output(f"Saved {entry.id}: {changed_fields}.")
    else:
        output(f"{entry.id} is unchanged.")


def _corrections(record: Json, options: argparse.Namespace) -> Json:
    """Return the corrections that the flags give. If there are none, open the editor."""
    given = {}
    for name in log_corrections.FIELDS:
        value = getattr(options, name)
        if value is not None:
            given[name] = value
    try:
        if given:
            return log_corrections.checked(given)
        return view.corrections_from_editor(record)
    except Invalid as error:
        raise BadUsage(str(error)) from None
