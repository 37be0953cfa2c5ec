"""Keep your patterns the same on several machines, through any git remote. The remote is remembered.

examples:
  epl sync git@example.com:me/epl-store.git
  epl sync
"""

import argparse

from epl_run.exchange import sync, sync_state
from epl_run.exchange.remote import Remote, checked_address
from epl_run.model import Json
from epl_run.options.flags import add_json, add_yes
from epl_run.problems import BadUsage
from epl_run.views import as_json, screen
from epl_run.views import sync as view
from epl_run.views.text import remark


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("remote", nargs="?", metavar="REMOTE", help="a git URL, or the path of a repository")
    parser.add_argument("--dry-run", action="store_true", help="only show what may leave this machine")
    parser.add_argument(
        "--destructive", action="store_true", help="also send fixes whose commands destroy more than build output"
    )
    add_yes(parser)
    add_json(parser)


def execute(options: argparse.Namespace) -> None:
    remembered = sync_state.remembered_remote()
    address = checked_address(options.remote) if options.remote else remembered
    if not address:
        raise BadUsage("no remote is remembered yet; give one, as in `epl sync git@example.com:me/epl-store.git`")

    try:
        with sync.connect(address) as remote, screen.beside_json(options.json):
            if options.dry_run:
                result = _dry_run(remote, options)
            else:
                result = _exchange(remote, options, is_first=address != remembered)
    except KeyboardInterrupt:
        remark("interrupted; your store is whole, and `epl sync` will finish the job")
        raise

    view.show_held_back(result.held_back)
    if result.had_secrets:
        remark(f"warning: {address} held what looks like a secret; it is masked there now, but stays in its history")
    if options.json:
        document: Json = {"remote": address, **result.counts}
        if result.held_back:
            document["held_back"] = result.held_back
        as_json.show(document)
    elif not options.dry_run:
        view.show_counts(address, result.counts)


def _dry_run(remote: Remote, options: argparse.Namespace) -> sync.Result:
    plan = sync.preview(remote, screen.working, sends_destructive=options.destructive)
    view.show_plan(plan)
    return sync.Result({"may_send": len(plan.outgoing)}, plan.held_back, had_secrets=False)


def _exchange(remote: Remote, options: argparse.Namespace, *, is_first: bool) -> sync.Result:
    def approve(plan: sync.Plan) -> None:
        view.show_plan(plan)
        if plan.outgoing and screen.can_ask():
            screen.confirm("Send them?", options.yes)

    shows_the_plan = is_first or options.destructive
    approval = approve if shows_the_plan else None
    return sync.exchange(remote, screen.working, approval, sends_destructive=options.destructive)
