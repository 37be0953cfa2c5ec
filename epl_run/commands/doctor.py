"""Check for real that each part of epl works, and name the mend for what does not.

examples:
  epl doctor
  epl doctor --json
  epl doctor --scrub
"""

import argparse

from epl_run.health import secrets
from epl_run.health.checks import check_everything
from epl_run.options.flags import add_json, add_yes
from epl_run.store import scrubbing
from epl_run.store.opening import open_store
from epl_run.views import as_json
from epl_run.views import doctor as view


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scrub", action="store_true", help="mask the secrets that an older epl has stored")
    add_yes(parser)
    add_json(parser)


def execute(options: argparse.Namespace) -> int:
    if options.scrub:
        _scrub(options)
        return 0
    checkup = check_everything()
    if options.json:
        as_json.show(view.as_document(checkup))
    else:
        view.show(checkup)
    return 0 if checkup.ok else 1


def _scrub(options: argparse.Namespace) -> None:
    from epl_run.views import screen  # it needs rich, and a plain `epl doctor --json` must work where that is broken

    store = open_store()
    exposure = secrets.find(store)
    with screen.beside_json(options.json):
        view.show_exposure(exposure)
        if exposure.holders:
            screen.confirm("Mask them for good? A fix that adds a masked line can no longer be applied.", options.yes)
            scrubbing.scrub(store, exposure.holders)
            view.show_scrubbed(exposure)
        else:
            scrubbing.scrub_indexes()
    if options.json:
        as_json.show(view.scrubbed_as_document(exposure))
