"""Write the store to standard output: as an errors.json, or as a full backup for `epl import`.

examples:
  epl export > errors.json
  epl export --format toml > backup.toml
"""

import argparse

from epl_run.exchange import backup, exporting
from epl_run.options.flags import add_format
from epl_run.store.whole_store import WholeStore
from epl_run.views import as_json, indexing
from epl_run.views import export as view


def configure(parser: argparse.ArgumentParser) -> None:
    add_format(parser, "json", "toml")


def execute(options: argparse.Namespace) -> None:
    whole = WholeStore(indexing.progress)
    outgoing = whole.outgoing()
    view.warn_of_left_out(whole.store.problems())
    if options.format == "toml":
        view.write_backup(backup.dumps(whole.store, outgoing))
    else:
        view.write_state_file(exporting.as_state_file(outgoing.patterns, as_json.pattern))
